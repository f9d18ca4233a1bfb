"""All signals as a PettingZoo parallel environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import Space
from pettingzoo import ParallelEnv

from signalctl.envs import spaces
from signalctl.envs.host import Host
from signalctl.envs.simulation import Options, Simulation, Step
from signalctl.scenario.spec import Scenario, load

BySignal = dict[str, Any]


class parallel_env(ParallelEnv):
    """Each signal is an agent, named by its id, with spaces of its own size. `options` are the fields of `Options`."""

    metadata = {"name": "signalctl_v0", "render_modes": []}
    render_mode = None

    def __init__(self, scenario: str | Path | Scenario, **options: Any) -> None:
        self.options = Options.of(options)
        self.simulation = simulation = Simulation(load(scenario, self.options.overrides), self.options)
        self._host, self._rng = Host(simulation), np.random.default_rng()
        self.possible_agents = list(simulation.ids)
        self.agents: list[str] = []
        self._sizes = simulation.sizes.tolist()
        self.observation_spaces = self._named(spaces.observation_space(simulation, size) for size in self._sizes)
        self.action_spaces = self._named(spaces.action_space(simulation, count) for count in simulation.phase_counts)

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[BySignal, BySignal]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._host.reset(spaces.episode_seed(seed, self._rng))
        self.agents = list(self.possible_agents)
        return self._seen(self._host.wait())

    def step(self, actions: Mapping[str, Any]) -> tuple[BySignal, BySignal, BySignal, BySignal, BySignal]:
        ids = self.simulation.ids
        if self.agents and actions.keys() != self.action_spaces.keys():
            raise ValueError(f"expected one action for each signal, which does not hold for {set(ids) ^ set(actions)}")
        self._host.step(spaces.stacked(self.simulation, {n: actions[id] for n, id in enumerate(self.agents)}))
        step = self._host.wait()
        if over := step.trips is not None:
            self.agents = []
        observations, infos = self._seen(step)
        return (
            observations,
            self._named(step.rewards.tolist()),
            dict.fromkeys(ids, False),
            dict.fromkeys(ids, over),
            infos,
        )

    def close(self) -> None:
        self.agents = []
        self._host.close()

    def _seen(self, step: Step) -> tuple[BySignal, BySignal]:
        observations = (row[:size] for row, size in zip(step.observations, self._sizes, strict=True))
        return self._named(observations), self._named(self.simulation.infos(step))

    def _named(self, by_signal: Any) -> BySignal:
        return dict(zip(self.simulation.ids, by_signal, strict=True))
