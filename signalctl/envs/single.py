"""One signal as a Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle

from signalctl.agents import AgentFactory
from signalctl.envs import observations, spaces
from signalctl.envs.host import Host
from signalctl.envs.screen import RENDERING, Screen
from signalctl.envs.simulation import Options, Simulation, Step
from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.scenario.spec import Scenario, load


class SignalEnv(gymnasium.Env, EzPickle):
    """`signal` is an id, by default the first. The other signals keep their programs, or the agent `others` runs them.

    `options` are the fields of `Options`. An episode ends with the scenario, by truncation.
    """

    metadata = RENDERING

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
        EzPickle.__init__(self, scenario, signal, others=others, **options)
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
        self._screen, self.render_mode = Screen(simulation, self.signal), self.options.render_mode
        self._shapes, self._counts = simulation.shapes[self._number], simulation.phase_counts.tolist()
        phases, agent = self._counts[self._number], None if others == "shipped" else others
        self.observation_space = spaces.observation_space(simulation.bounds, self._shapes)
        self.action_space = spaces.action_space(self.options, phases)
        self.interface = spaces.Interface(
            self.options, "one", self._shapes, phases, simulation.bounds, signal=self.signal, others=agent
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict]:
        super().reset(seed=seed)
        self._host.reset(spaces.episode_seed(seed, self.np_random))
        return self._own(self._host.wait())

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._host.step(spaces.stacked(self.options, self.simulation.ids, self._counts, {self._number: action}))
        step = self._host.wait()
        observation, info = self._own(step)
        return observation, float(step.rewards[self._number]), False, step.trips is not None, info

    def action_masks(self) -> np.ndarray:
        """The phases that the shield would grant now, under the name that MaskablePPO looks for."""
        return self._mask.astype(bool)

    def render(self) -> Any:
        return self._screen.render()

    def close(self) -> None:
        self._screen.close()
        self._host.close()

    def _own(self, step: Step) -> tuple[Any, dict[str, Any]]:
        info = self.simulation.infos(step)[self._number]
        self._mask = step.masks[self._number, : self.simulation.phase_counts[self._number]].copy()
        self._screen.show(step)
        return observations.one(step.observations, self._number, self._shapes), info
