"""One signal as a Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from signalctl.agents import AgentFactory
from signalctl.envs import spaces
from signalctl.envs.host import Host
from signalctl.envs.simulation import Options, Simulation, Step
from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.scenario.spec import Scenario, load


class SignalEnv(gymnasium.Env):
    """`signal` is an id, by default the first. The other signals keep their programs, or the agent `others` runs them.

    `options` are the fields of `Options`. An episode ends with the scenario, by truncation.
    """

    def __init__(
        self,
        scenario: str | Path | Scenario,
        signal: str | None = None,
        *,
        others: str | AgentFactory = "shipped",
        **options: Any,
    ) -> None:
        self.options = Options.of(options)
        scenario = load(scenario, self.options.overrides)
        ids = [found.id for found in Site.of(scenario).network.signals]
        self.signal = next(iter(ids), "") if signal is None else str(signal)
        if self.signal not in ids:
            raise InputError(f"{scenario.name}: no signal '{self.signal}' is under control ({', '.join(ids):.300})")
        if others == "actuated":
            raise InputError("others: SUMO runs `actuated` for a whole network only; give `shipped` or another agent")
        if others == "shipped":
            simulation = Simulation(scenario.model_copy(update={"signals": (self.signal,)}), self.options)
        else:
            simulation = Simulation(scenario, self.options, others, self.signal)
        self.simulation, self._host = simulation, Host(simulation)
        self._number = simulation.ids.index(self.signal)
        self.observation_space = spaces.observation_space(simulation, simulation.sizes[self._number])
        self.action_space = spaces.action_space(simulation, simulation.phase_counts[self._number])

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._host.reset(spaces.episode_seed(seed, self.np_random))
        return self._own(self._host.wait())

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        self._host.step(spaces.stacked(self.simulation, {self._number: action}))
        step = self._host.wait()
        observation, info = self._own(step)
        return observation, float(step.rewards[self._number]), False, step.trips is not None, info

    def action_masks(self) -> np.ndarray:
        """The phases that the shield would grant now, under the name that MaskablePPO looks for."""
        return self._mask.astype(bool)

    def close(self) -> None:
        self._host.close()

    def _own(self, step: Step) -> tuple[np.ndarray, dict[str, Any]]:
        info = self.simulation.infos(step)[self._number]
        self._mask = step.masks[self._number, : self.simulation.phase_counts[self._number]].copy()
        return step.observations[self._number, : self.simulation.sizes[self._number]], info
