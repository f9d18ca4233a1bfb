"""The control loop stepped decision by decision, as arrays over its signals. All three environments wrap this."""

from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from signalctl.agents import AgentFactory, find_agent
from signalctl.agents.actions import ACTIONS
from signalctl.envs.observations import Batch, Observe, Observer
from signalctl.envs.rewards import REWARDS, SAMPLE_TICKS, LoopView, Reward
from signalctl.episode.loop import ControlLoop
from signalctl.episode.run import check, finish, trips_of
from signalctl.errors import InputError, SignalctlError
from signalctl.picture.snapshot import Snapshot
from signalctl.scenario.spec import Scenario
from signalctl.shield.timing import Override
from signalctl.yaml_file import describe

_REASONS = np.array([reason for reason in Override if reason])
_REASON_NAMES = [reason.name.lower() for reason in Override if reason]


class Options(BaseModel):
    """The keyword arguments that every environment takes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    action: Literal["phase", "split"] = "phase"
    interval_s: Annotated[float, Field(gt=0, le=3600)] | None = None
    """Between decisions: 5 s by default. For splits it is the cycle: 90 s by default, if the rules allow that."""
    observation: Literal["phases", "lanes", "phase-matrix", "lane-matrix", "dict"] | Observe = "phases"
    """Or a function of the observation, the network and a signal's number that gives that signal's array, or a dict."""
    reward: Literal["delay", "queue", "fuel"] | Reward = "delay"
    """Or a function of the control loop that gives each signal's reward. Its `reset`, if any, starts each episode."""
    reward_per: Literal["second", "decision"] = "second"
    """Whether the reward is a rate that is summed over the step, or is read once at its end."""
    render_mode: Literal["human", "rgb_array"] | None = None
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
    observations: Batch
    masks: np.ndarray
    phases: np.ndarray
    rewards: np.ndarray
    cut_green_s: np.ndarray
    overridden_s: np.ndarray
    """[signal, reason]."""
    trips: dict[str, Any] | None
    """The episode's figures, on its last step."""
    snapshot: Snapshot | None
    """If the environment renders."""


class Simulation:
    """Starts no SUMO until `reset`. With `others`, that agent runs every signal except `signal`."""

    def __init__(
        self, scenario: Scenario, options: Options, others: str | AgentFactory | None = None, signal: str | None = None
    ) -> None:
        self.arguments = scenario, options, others, signal
        self.options, self.site = options, check(scenario, [others or "random"])
        network = self.site.network
        if not network.signals:
            raise InputError(f"{scenario.name}: has no signal to control")
        self.ids = [signal.id for signal in network.signals]
        self._others = others and find_agent(others)
        self._ours = np.array([signal in (None, id) for id in self.ids])
        self._reward = options.reward if callable(options.reward) else REWARDS[options.reward]
        self._observe = Observer(options.observation, network, scenario)
        self.shapes, self.bounds = self._observe.shapes, self._observe.bounds
        self.phase_counts = network.spans["phases"].copy()
        self.interval_s = ACTIONS[options.action](network, options.interval_s).ticks * network.tick_s
        self._has_phase = np.arange(self.phase_counts.max()) < self.phase_counts[:, None]
        self._loop: ControlLoop | None = None
        """While an episode runs in this process."""

    def reset(self, seed: int) -> Step:
        self.close()
        self._loop = loop = ControlLoop(self.site, seed, record=False)
        self._action = ACTIONS[self.options.action](loop.network, self.options.interval_s)
        self._agent = self._others(loop.network, self.site.scenario, loop.agent_rng) if self._others else None
        if hasattr(self._reward, "reset"):
            self._reward.reset(LoopView(loop))
        return self._outcome(loop, np.zeros(len(self.ids)), np.zeros(len(self.ids)), np.zeros((0, len(self.ids))))

    def step(self, actions: np.ndarray) -> Step:
        loop, action = self._loop, self._action
        if loop is None:
            raise SignalctlError("no episode is running: call reset()")
        observation, override = loop.observation, loop.shield.signals["override"]
        cut_green_s = action.take(actions, observation)
        reasons = np.zeros((action.ticks, len(self.ids)), np.int64)
        rewards, sampled_s, is_rate = np.zeros(len(self.ids)), loop.time_s, self.options.reward_per == "second"
        with loop.simulator.explained():
            for tick in range(1, action.ticks + 1):
                requests = action.requests(observation)
                loop.step(np.where(self._ours, requests, self._agent.act(observation)) if self._agent else requests)
                reasons[tick - 1] = override
                if loop.done or tick == action.ticks or (is_rate and tick % SAMPLE_TICKS == 0):
                    rewards += np.multiply(self._reward(LoopView(loop)), loop.time_s - sampled_s if is_rate else 1)
                    sampled_s = loop.time_s
                if loop.done:
                    break
        return self._outcome(loop, rewards, cut_green_s, reasons)

    def _outcome(self, loop: ControlLoop, rewards: np.ndarray, cut_green_s: np.ndarray, reasons: np.ndarray) -> Step:
        observation, masks = loop.observation, np.zeros(self._has_phase.shape, np.int8)
        masks[self._has_phase] = observation.allowed
        overridden_s = (reasons[:, :, None] == _REASONS).sum(axis=0) * loop.network.tick_s
        seen, trips = self._observe(observation), None
        snapshot = Snapshot.of(loop.simulator.api) if self.options.render_mode else None
        if loop.done:
            trips = trips_of(loop, finish(loop)) | {"seed": loop.seed}
            del trips["fuel_kg"], trips["co2_kg"]  # Only `run` measures these.
            self.close()
        phases = observation.phase.copy()
        return Step(loop.time_s, seen, masks, phases, rewards, cut_green_s, overridden_s, trips, snapshot)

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
