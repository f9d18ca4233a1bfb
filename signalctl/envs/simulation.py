"""The control loop stepped decision by decision, as arrays over its signals. All three environments wrap this."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from signalctl.agents import AgentFactory, find_agent
from signalctl.agents.actions import ACTIONS
from signalctl.agents.views import HIGHEST, VIEWS
from signalctl.envs.rewards import REWARDS, SAMPLE_TICKS, LoopView, Reward
from signalctl.episode.loop import ControlLoop
from signalctl.episode.run import check, finish, trips_of
from signalctl.errors import InputError, SignalctlError
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation
from signalctl.sensing.sensors import Sensors
from signalctl.shield.timing import Override
from signalctl.yaml_file import describe

Observe = Callable[[Observation, Network, int], ArrayLike]

_REASONS = np.array([reason for reason in Override if reason])
_REASON_NAMES = [reason.name.lower() for reason in Override if reason]


class Options(BaseModel):
    """The keyword arguments that every environment takes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    action: Literal["phase", "split"] = "phase"
    interval_s: Annotated[float, Field(gt=0, le=3600)] | None = None
    """Between decisions: 5 s by default. For splits it is the cycle: 90 s by default, if the rules allow that."""
    observation: Literal["phases", "lanes"] | Observe = "phases"
    """Or a function of the observation, the network and a signal's number that gives that signal's vector."""
    reward: Literal["delay", "queue", "fuel"] | Reward = "delay"
    """Or a function of the control loop that gives each signal's reward per second."""
    overrides: dict[str, Any] | None = None
    """Scenario keys, as for `--set`."""

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            raise InputError(f"environment options: {describe(error)}") from None


class Step(NamedTuple):
    """Its arrays have a row per signal."""

    time_s: float
    observations: np.ndarray
    masks: np.ndarray
    phases: np.ndarray
    rewards: np.ndarray
    cut_green_s: np.ndarray
    overridden_s: np.ndarray
    """[signal, reason]."""
    trips: dict[str, Any] | None
    """The episode's figures, on its last step."""


class _OwnView:
    """A user's function as a view. It is first shown the empty network, to learn each signal's size."""

    def __init__(self, observe: Observe, network: Network, blank: Observation) -> None:
        self._observe, self._network = observe, network
        self.sizes = np.array([np.size(observe(blank, network, number)) for number in range(len(network.signals))])

    def __call__(self, observation: Observation, width: int) -> np.ndarray:
        rows = np.zeros((len(self.sizes), width), np.float32)
        for number, size in enumerate(self.sizes):
            rows[number, :size] = np.reshape(self._observe(observation, self._network, number), size)
        return rows


class Simulation:
    """Starts no SUMO until `reset`. With `others`, that agent runs every signal except `signal`."""

    def __init__(
        self, scenario: Scenario, options: Options, others: str | AgentFactory | None = None, signal: str | None = None
    ) -> None:
        self.arguments = scenario, options, others, signal
        self.options, self.site = options, check(scenario, [others or "random"])
        network, shield = self.site.network, self.site.shield()
        if not network.signals:
            raise InputError(f"{scenario.name}: has no signal to control")
        self.ids = [signal.id for signal in network.signals]
        self._others = others and find_agent(others)
        self._ours = np.array([signal in (None, id) for id in self.ids])
        self._reward = options.reward if callable(options.reward) else REWARDS[options.reward]
        if callable(options.observation):
            blank = Observation(network, Sensors(network, shield.signals), shield)
            self._view: Any = _OwnView(options.observation, network, blank)
            self.bounds = float(np.finfo(np.float32).min), float(np.finfo(np.float32).max)
        else:
            self._view, self.bounds = VIEWS[options.observation](network), (0.0, HIGHEST)
        self.sizes, self.phase_counts = self._view.sizes, network.spans["phases"].copy()
        self.interval_s = ACTIONS[options.action](network, options.interval_s).ticks * network.tick_s
        self._width = int(self.sizes.max())
        self._has_phase = np.arange(self.phase_counts.max()) < self.phase_counts[:, None]
        self._loop: ControlLoop | None = None
        """While an episode runs in this process."""

    def reset(self, seed: int) -> Step:
        self.close()
        self._loop = loop = ControlLoop(self.site, seed, record=False)
        self._action = ACTIONS[self.options.action](loop.network, self.options.interval_s)
        self._agent = self._others(loop.network, self.site.scenario, loop.agent_rng) if self._others else None
        return self._outcome(loop, np.zeros(len(self.ids)), np.zeros(len(self.ids)), np.zeros((0, len(self.ids))))

    def step(self, actions: np.ndarray) -> Step:
        loop, action = self._loop, self._action
        if loop is None:
            raise SignalctlError("no episode is running: call reset()")
        observation, override = loop.observation, loop.shield.signals["override"]
        cut_green_s = action.take(actions, observation)
        reasons = np.zeros((action.ticks, len(self.ids)), np.int64)
        rewards, sampled_s = np.zeros(len(self.ids)), loop.time_s
        with loop.simulator.explained():
            for tick in range(1, action.ticks + 1):
                requests = action.requests(observation)
                loop.step(np.where(self._ours, requests, self._agent.act(observation)) if self._agent else requests)
                reasons[tick - 1] = override
                if loop.done or tick == action.ticks or tick % SAMPLE_TICKS == 0:
                    rewards += np.multiply(self._reward(LoopView(loop)), loop.time_s - sampled_s)
                    sampled_s = loop.time_s
                if loop.done:
                    break
        return self._outcome(loop, rewards, cut_green_s, reasons)

    def _outcome(self, loop: ControlLoop, rewards: np.ndarray, cut_green_s: np.ndarray, reasons: np.ndarray) -> Step:
        observation, masks = loop.observation, np.zeros(self._has_phase.shape, np.int8)
        masks[self._has_phase] = observation.allowed
        overridden_s = (reasons[:, :, None] == _REASONS).sum(axis=0) * loop.network.tick_s
        seen, trips = self._view(observation, self._width), None
        if loop.done:
            trips = trips_of(loop, finish(loop)) | {"seed": loop.seed}
            del trips["fuel_kg"], trips["co2_kg"]  # Only `run` measures these.
            self.close()
        return Step(loop.time_s, seen, masks, observation.phase.copy(), rewards, cut_green_s, overridden_s, trips)

    def infos(self, step: Step, padded: bool = False) -> list[dict[str, Any]]:
        """Each signal's `info`. A split has no mask, since the shield bends any split to the rules."""
        infos = []
        columns = step.phases.tolist(), step.cut_green_s.tolist(), step.overridden_s.tolist()
        for phase, cut_green_s, overridden_s in zip(*columns, strict=True):
            overrides = dict(zip(_REASON_NAMES, overridden_s, strict=True))
            costs = {"min_green_s": cut_green_s, "max_cycle_s": overrides["max_cycle"]}
            infos.append({"time_s": step.time_s, "phase": phase, "overrides": overrides, "costs": costs})
        if self.options.action == "phase":
            for info, mask, count in zip(infos, step.masks, self.phase_counts.tolist(), strict=True):
                info["action_mask"] = mask if padded else mask[:count]
        return [info | {"trips": step.trips} for info in infos] if step.trips else infos

    def close(self) -> None:
        if self._loop:
            self._loop.close()
        self._loop = None
