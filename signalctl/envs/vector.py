"""Every signal of several simulations as one Stable-Baselines3 vector environment, so that all share a policy."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.utils import EzPickle
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from signalctl.envs import graph, observations, spaces
from signalctl.envs.host import Host
from signalctl.envs.screen import RENDERING, Screen
from signalctl.envs.simulation import Options, Simulation, Step
from signalctl.errors import InputError
from signalctl.scenario.spec import Scenario, load

Source = str | Path | Scenario


class SignalVecEnv(VecEnv, EzPickle):
    """One slot per signal, padded to the largest junction. A phase that a signal lacks keeps its present one.

    Each scenario runs `copies` times, in parallel and on different seeds, and starts again when it ends.
    `options` are the fields of `Options`.
    """

    def __init__(self, scenarios: Source | Sequence[Source], copies: int = 1, **options: Any) -> None:
        self.options = Options.of(options)
        sources = ([scenarios] if isinstance(scenarios, Source) else list(scenarios)) * copies
        if not sources:
            raise InputError("a vector environment needs at least one copy of one scenario")
        self.simulations = [Simulation(load(source, self.options.overrides), self.options) for source in sources]
        EzPickle.__init__(self, [own.site.scenario for own in self.simulations], **options)
        # The last runs in this process, once the others have been set going.
        self._hosts = [Host(own, own is not self.simulations[-1]) for own in self.simulations]
        edges = list(accumulate((len(own.ids) for own in self.simulations), initial=0))
        self._slots = [slice(*pair) for pair in pairwise(edges)]
        self._shapes = observations.largest([shapes for own in self.simulations for shapes in own.shapes])
        phases = max(int(own.phase_counts.max()) for own in self.simulations)
        self._observations = observations.zeros(edges[-1], self._shapes)
        self._masks = np.zeros((edges[-1], phases), np.int8)
        self._rng = np.random.default_rng()
        first = self.simulations[0]
        self._screen, self.render_mode = Screen(first), self.options.render_mode
        self.interface = spaces.Interface(self.options, "rows", self._shapes, phases, first.bounds)
        self.num_envs = edges[-1]
        seen = spaces.observation_space(first.bounds, self._shapes)
        super().__init__(edges[-1], seen, spaces.action_space(self.options, phases))
        self.metadata = RENDERING

    @cached_property
    def adjacency(self) -> np.ndarray:
        """[from, to], by slot: the metres to each neighbouring signal in the same simulation, and else 0."""
        lengths_m = np.zeros((self.num_envs,) * 2, np.float32)
        for own, slots in zip(self.simulations, self._slots, strict=True):
            lengths_m[slots, slots] = graph.adjacency(own.site.network)
        return lengths_m

    def reset(self) -> Any:
        """Learners pass their own seed to `seed(n)`, so the simulations start on training seeds n, n + 1, ..."""
        if self._seeds[0] is not None:
            self._rng = np.random.default_rng(self._seeds[0])
        for host, seed in zip(self._hosts, self._seeds, strict=False):
            host.reset(spaces.episode_seed(spaces.for_training(seed), self._rng))
        for host, slots in zip(self._hosts, self._slots, strict=True):
            self.reset_infos[slots] = self._store(host, host.wait(), slots)
        self._reset_seeds()
        return self._seen()

    def step_async(self, actions: np.ndarray) -> None:
        actions, phases = np.asarray(actions), self._masks.shape[1]
        if self.options.action == "split":
            valid = actions.shape == self._masks.shape and np.isfinite(actions).all()
        else:
            valid = actions.shape == (self.num_envs,) and actions.dtype.kind in "iu"
            valid = valid and ((actions >= 0) & (actions < phases)).all()
        if not valid:
            raise ValueError(f"expected {self.num_envs} actions in {self.action_space}, not {actions!r:.80}")
        for host, slots in zip(self._hosts, self._slots, strict=True):
            host.step(actions[slots] if actions.ndim == 2 else actions[slots].astype(np.int64))

    def step_wait(self) -> tuple[Any, np.ndarray, np.ndarray, list[dict]]:
        rewards, dones, infos = np.zeros(self.num_envs, np.float32), np.zeros(self.num_envs, bool), []
        for host, slots in zip(self._hosts, self._slots, strict=True):
            step = host.wait()
            rewards[slots], dones[slots] = step.rewards, step.trips is not None
            infos += self._store(host, step, slots)
            if step.trips:
                for slot, info in enumerate(infos[slots], slots.start):
                    last = observations.one(self._observations, slot, self._shapes)
                    info |= {"terminal_observation": last, "TimeLimit.truncated": True}
                host.reset(spaces.episode_seed(None, self._rng))
                self.reset_infos[slots] = self._store(host, host.wait(), slots)
        return self._seen(), rewards, dones, infos

    def action_masks(self) -> np.ndarray:
        return self._masks.astype(bool)

    def render(self, mode: str | None = None) -> np.ndarray | None:
        """The first simulation."""
        return self._screen.render()

    def close(self) -> None:
        self._screen.close()
        for host in self._hosts:
            host.close()

    def _seen(self) -> Any:
        return observations.plain({key: part.copy() for key, part in self._observations.items()})

    def _store(self, host: Host, step: Step, slots: slice) -> list[dict[str, Any]]:
        if host is self._hosts[0]:
            self._screen.show(step)
        for key, part in step.observations.items():
            self._observations[key][slots][observations.corner(part.shape)] = part
        self._masks[slots, : step.masks.shape[1]] = step.masks
        return host.simulation.infos(step._replace(masks=self._masks[slots].copy()), padded=True)

    # The slots are not environments of their own, so these four act on the whole.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        by_slot = getattr(self, method_name)(*args, **kwargs)
        return [None if by_slot is None else by_slot[slot] for slot in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
