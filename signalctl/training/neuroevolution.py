"""CMA-ES (Hansen 2016) on the shared phase scorer, starting from a rule that weighs queues against arrivals."""

import warnings

import numpy as np
from pydantic import Field

from signalctl.agents.phase_scorer import INPUTS
from signalctl.agents.policy import Arrays, Policy
from signalctl.training.learner import Learner, Rollouts, Settings

with warnings.catch_warnings(action="ignore"):
    import cma

# By input: its weight (for a change, for the phase that is showing), and how far the search first strays from that.
_START = {
    "lane": {
        "queue": (2.0, 4.0, 1.0),
        "queue_root": (1.0, 2.0, 0.7),
        "overflow": (1.0, 2.0, 0.7),
        "due_2s": (0.5, 2.5, 0.5),
        "due_4s": (0.5, 2.0, 0.5),
        "due_7s": (0.5, 1.0, 0.4),
        "due_11s": (0.4, 0.4, 0.3),
        "due_later": (0.2, 0.1, 0.2),
        "platoon_10s": (0.3, 0.5, 0.3),
        "platoon_18s": (0.2, 0.2, 0.2),
        "downstream_fullness": (-0.5, -1.0, 0.5),
        "waiting": (0.3, 0.0, 0.3),
        "stalled": (0.0, -1.0, 0.5),
    },
    "service": {"flow": (1.0, 1.0, 0.2)},
    "phase": {"is_present": (0.0, 0.1, 0.2), "due_soon": (0.2, 0.0, 0.3)},
}
_UNLISTED = (0.0, 0.0, 0.1)


class NeuroevolutionSettings(Settings):
    population: int = Field(default=12, ge=4, le=10_000)
    episodes: int = Field(default=1, ge=1, le=10_000)
    """Per candidate, for each scenario. All candidates of a generation play the same ones; the next plays new ones."""
    step_size: float = Field(default=1.0, gt=0, le=100)
    """How far the first generation strays from the starting weights."""
    learning_rate: float = Field(default=0.4, gt=0, le=1)
    """How far the centre moves towards a generation's best. Under 1, it averages out the luck of single episodes."""


class Neuroevolution(Learner):
    settings_class = NeuroevolutionSettings

    def __init__(self, rollouts: Rollouts, settings: NeuroevolutionSettings, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        self.settings = settings
        tables = {name: np.array([_START[name].get(i, _UNLISTED) for i in INPUTS[name]]).T for name in INPUTS}
        self.origin = np.concatenate([start.arrays[name] if start else tables[name][:2] for name in INPUTS], axis=1)
        self.spread = np.concatenate([tables[name][2] for name in INPUTS])
        noise = np.random.default_rng(rollouts.episodes.seed)
        options: dict[str, object] = {
            "popsize": settings.population,
            "CMA_cmean": settings.learning_rate,
            "verbose": -9,
        }
        options |= {"seed": np.nan, "randn": lambda *shape: noise.standard_normal(shape)}
        self.search = cma.CMAEvolutionStrategy(np.zeros(self.origin.size), settings.step_size, options)
        self.past_costs: list[np.ndarray] = []

    def improve(self) -> dict[str, float]:
        candidates = self.search.ask()
        episodes = self.rollouts.draw(self.settings.episodes * len(self.rollouts.episodes.scenarios))
        costs, steps = self.costs([self._policy(candidate) for candidate in candidates], episodes)
        self._tell(candidates, costs)
        return {"steps": steps, "training": float(np.median(costs)), "step_size": self.search.sigma}

    def policy(self) -> Policy:
        """The centre of the search. The best candidate of a generation is mostly the luckiest."""
        return self._policy(self.search.mean)

    def state(self) -> Arrays:
        return {"costs": np.array(self.past_costs).reshape(-1, self.settings.population)}

    def restore(self, state: Arrays) -> None:
        """The search is seeded, so telling it the same costs again brings it back, with nothing to unpickle."""
        for costs in state["costs"]:
            self._tell(self.search.ask(), costs)

    def _tell(self, candidates: list[np.ndarray], costs: np.ndarray) -> None:
        self.search.tell(candidates, costs.tolist())
        self.past_costs.append(costs)

    def _policy(self, offsets: np.ndarray) -> Policy:
        weights = self.origin + self.spread * offsets.reshape(self.origin.shape)
        parts = np.split(
            weights.astype(np.float32), np.cumsum([len(inputs) for inputs in INPUTS.values()])[:-1], axis=1
        )
        return Policy(
            "neuroevolution", dict(zip(INPUTS, parts, strict=True)), {"inputs": {k: list(v) for k, v in INPUTS.items()}}
        )
