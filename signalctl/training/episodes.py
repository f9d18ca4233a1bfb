"""The episodes that a training run learns from, chooses on and reports on. The three share no seed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean
from typing import NamedTuple

import numpy as np

from signalctl.episode.loop import FIRST_TRAINING_SEED, MAX_SEED, Site
from signalctl.scenario.spec import Scenario

FIRST_TEST_SEED = 1  # as in `compare`, whose seeds a policy has therefore never seen
FIRST_VALIDATION_SEED = 900_000
KEPT_SITES = 200

_sites: dict[str, Site] = {}


def site_of(scenario: Scenario) -> Site:
    """Read once in each worker."""
    key = scenario.model_dump_json()
    _sites[key] = site = _sites.pop(key, None) or Site.of(scenario)
    if len(_sites) > KEPT_SITES:
        del _sites[next(iter(_sites))]
    return site


class Episode(NamedTuple):
    scenario: Scenario
    seed: int

    @property
    def site(self) -> Site:
        return site_of(self.scenario)


@dataclass(frozen=True)
class Episodes:
    """The scenarios take turns. With `networks`, a generated scenario stands for a family: training goes round that
    many networks from its generator, and each validation or test episode is on a further one."""

    scenarios: Sequence[Scenario]
    seed: int
    networks: int | None = None

    def training(self, number: int) -> Episode:
        """The run's `number`th. It depends on nothing else, so a resumed run goes on as it would have."""
        lap, turn = divmod(number, len(self.scenarios))
        seed = int(np.random.default_rng([self.seed, number]).integers(FIRST_TRAINING_SEED, MAX_SEED))
        return Episode(self._member(self.scenarios[turn], FIRST_TRAINING_SEED + lap % (self.networks or 1)), seed)

    def held_out(self, first_seed: int, seeds: int) -> list[Episode]:
        """Every scenario on each of these seeds."""
        chosen = range(first_seed, first_seed + seeds)
        return [Episode(self._member(scenario, seed), seed) for scenario in self.scenarios for seed in chosen]

    def _member(self, scenario: Scenario, seed: int) -> Scenario:
        if not (self.networks and scenario.generate):
            return scenario
        return scenario.model_copy(update={"generate": scenario.generate.model_copy(update={"seed": seed})})


def overall(episodes: Sequence[Episode], costs: Sequence[float]) -> float:
    """The mean over each scenario's seeds, then the geometric mean, so that no congested scenario drowns the others."""
    by_scenario = defaultdict(list)
    for episode, cost in zip(episodes, costs, strict=True):
        by_scenario[episode.scenario.model_dump_json()].append(cost)
    return geometric_mean([max(fmean(own), 1e-3) for own in by_scenario.values()])
