"""All signals as a PettingZoo parallel environment."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from signalctl.envs import graph, observations, spaces
from signalctl.envs.host import Host
from signalctl.envs.screen import RENDERING, Screen
from signalctl.envs.simulation import Options, Simulation, Step
from signalctl.errors import SignalctlError
from signalctl.scenario.spec import Scenario, load

BySignal = dict[str, Any]


class parallel_env(ParallelEnv, EzPickle):
    """Each signal is an agent, named by its id. Its spaces have its own size, or with `pad` the largest junction's.

    `options` are the fields of `Options`.
    """

    metadata = {"name": "signalctl_v0", **RENDERING}

    def __init__(self, scenario: str | Path | Scenario, *, pad: bool = False, **options: Any) -> None:
        self.options = Options.of(options)
        self.simulation = simulation = Simulation(load(scenario, self.options.overrides), self.options)
        EzPickle.__init__(self, simulation.site.scenario, pad=pad, **options)
        self._host, self._rng = Host(simulation), np.random.default_rng()
        self._screen, self.render_mode = Screen(simulation), self.options.render_mode
        self.possible_agents = list(simulation.ids)
        self.agents: list[str] = []
        self._step: Step | None = None
        self._shapes, self._counts = simulation.shapes, simulation.phase_counts.tolist()
        shapes, phases, signals = observations.largest(self._shapes), max(self._counts), len(self._counts)
        if pad:
            self._shapes, self._counts = [shapes] * signals, [phases] * signals
        are_alike = (self._shapes, self._counts) == ([shapes] * signals, [phases] * signals)
        self.interface = spaces.Interface(
            self.options, "named", shapes if are_alike else None, phases, simulation.bounds, pad
        )
        self.observation_spaces = self._named(spaces.observation_space(simulation.bounds, own) for own in self._shapes)
        self.action_spaces = self._named(spaces.action_space(self.options, count) for count in self._counts)
        size = sum(int(np.prod(shape)) for own in self._shapes for shape in own.values())
        self.state_space = spaces.observation_space(simulation.bounds, {observations.WHOLE: (size,)})

    @cached_property
    def adjacency(self) -> np.ndarray:
        """[from, to], in the order of `possible_agents`: the metres to each neighbouring signal, and else 0."""
        return graph.adjacency(self.simulation.site.network)

    def state(self) -> np.ndarray:
        """Every signal's observation in one vector, for a central critic."""
        if self._step is None:
            raise SignalctlError("no episode has run: call reset()")
        batch, shapes = self._step.observations, enumerate(self._shapes)
        return np.concatenate(
            [batch[key][n][observations.corner(own[key])].ravel() for n, own in shapes for key in own]
        )

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[BySignal, BySignal]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._host.reset(spaces.episode_seed(seed, self._rng))
        self.agents = list(self.possible_agents)
        seen, infos = self._seen(self._host.wait())
        return seen, self._named(map(_FirstInfo, infos.values()))

    def step(self, actions: Mapping[str, Any]) -> tuple[BySignal, BySignal, BySignal, BySignal, BySignal]:
        ids = self.simulation.ids
        if self.agents and actions.keys() != self.action_spaces.keys():
            raise ValueError(f"expected one action for each signal, which does not hold for {set(ids) ^ set(actions)}")
        by_number = {number: actions[id] for number, id in enumerate(self.agents)}
        self._host.step(spaces.stacked(self.options, ids, self._counts, by_number))
        step = self._host.wait()
        if over := step.trips is not None:
            self.agents = []
        seen, infos = self._seen(step)
        return (
            seen,
            self._named(step.rewards.tolist()),
            dict.fromkeys(ids, False),
            dict.fromkeys(ids, over),
            infos,
        )

    def render(self) -> np.ndarray | None:
        return self._screen.render()

    def close(self) -> None:
        self._screen.close()
        self.agents = []
        self._host.close()

    def _seen(self, step: Step) -> tuple[BySignal, BySignal]:
        self._step = step
        self._screen.show(step)
        seen = (observations.one(step.observations, number, own) for number, own in enumerate(self._shapes))
        return self._named(seen), self._named(self.simulation.infos(step, padded=self.interface.pad))

    def _named(self, by_signal: Any) -> BySignal:
        return dict(zip(self.simulation.ids, by_signal, strict=True))


class _FirstInfo(dict):
    """Lists only the mask, and gives the other entries when asked for by name.

    TorchRL makes a tensor for each entry that `reset` lists, and then fails on a step's nested or added entries.
    SuperSuit writes those that it lists over the last step's.
    """

    def __init__(self, info: dict[str, Any]) -> None:
        super().__init__({key: info[key] for key in info.keys() & {"action_mask"}})
        self._whole = info

    def __missing__(self, key: str) -> Any:
        return self._whole[key]

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self._whole.get(key, default))
