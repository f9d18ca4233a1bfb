"""Transfer-aware constrained RL: one policy shared by all junctions, and a gated local one where it was trained."""

import hashlib
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from signalctl.agents import neighbourhood, tmrl_network
from signalctl.agents.base import Agent
from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES, Features
from signalctl.agents.neighbourhood import NEIGHBOURHOOD
from signalctl.agents.policy import Policy
from signalctl.agents.timing_plan import TimingPlan
from signalctl.agents.tmrl_network import LOCAL, SHARED, packed
from signalctl.agents.tmrl_upgrade import upgraded
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.planning import Planner
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

INPUTS = {"lane": LANE_FEATURES + NEIGHBOURHOOD, "service": SERVICE_FEATURES, "phase": PHASE_FEATURES}
SPLIT_NOISE = 0.25  # of a green's logarithm, while training


def junction_keys(network: Network) -> list[str]:
    """What a local policy belongs to. Ids recur between networks, so lanes and phases are part of it."""
    shapes = (
        repr([[lane.id for lane in network.lanes[network.lanes_of(number)]], [own.state for own in signal.own_phases]])
        for number, signal in enumerate(network.signals)
    )
    digests = (hashlib.sha256(shape.encode()).hexdigest()[:12] for shape in shapes)
    return [f"{signal.id} {digest}" for signal, digest in zip(network.signals, digests, strict=True)]


def current(policy: Policy) -> Policy:
    """The policy in this release's format."""
    if "rule" not in policy.arrays:
        return policy
    inputs = {name: policy.layout["inputs"][name] for name in INPUTS}
    inputs["lane"] = [*inputs["lane"], *NEIGHBOURHOOD]
    layout = policy.layout | {"inputs": inputs, "messages": True}
    return replace(policy, arrays=upgraded(policy.arrays), layout=layout)


class Tmrl(Agent):
    """After `act`, `features`, `hints` and `action` (by phase) hold the decision of each `features.deciding` signal.

    With `explore` it draws its actions, as training needs; otherwise it takes the likeliest.
    """

    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy, explore: bool = False
    ) -> None:
        super().__init__(network, scenario, rng)
        policy = current(policy)
        policy.expect("inputs", INPUTS)
        layout = policy.layout
        known = {key: number for number, key in enumerate(layout["junctions"])}
        local_of = np.array([known.get(key, -1) for key in junction_keys(network)], np.int64)
        if not layout["transfer"] and (local_of < 0).any():
            stranger = network.signals[local_of.argmin()].id
            raise InputError(
                f"{policy.source} does not fit: it has no shared policy, and never saw signal '{stranger}'"
            )
        shared = packed({name: policy.array(name, *shape) for name, shape in SHARED.items()}, 1)
        local = packed({name: policy.array(name, len(known), *shape) for name, shape in LOCAL.items()}, len(known))
        self.plan = TimingPlan(network) if layout["action"] == "split" else None
        self._masked, self._explore = bool(layout["masks"]) and not self.plan, explore
        self._model: tuple = self._masked, not self.plan, bool(layout["transfer"]), local_of, shared, local
        self._planner = Planner(network, scenario.rules.phase_order == "fixed")
        self._advised, self._listening = layout["warm_start"] and not self.plan, bool(layout["messages"])
        self._no_advice = self._planner.choices.copy()
        self.features = Features(network, spare=len(NEIGHBOURHOOD))
        self.hints = np.zeros((len(self.features.phases), 2), np.float32)
        self.action = np.zeros(len(self.hints))
        self._signal_of_lane = np.repeat(np.arange(len(network.signals)), network.spans["lanes"])
        self._signal_of_phase = np.repeat(np.arange(len(network.signals)), network.spans["phases"])
        self._last_phase = np.full(len(network.signals), -1)

    def act(self, observation: Observation) -> NDArray[np.int64]:
        if not self.network.signals:
            return np.zeros(0, np.int64)
        return self._split(observation, self.plan) if self.plan else self._choose(observation)

    def scores(self, observation: Observation, deciding: NDArray[np.bool_] | bool | None = None) -> np.ndarray:
        """By phase, for the `deciding` signals: by default those that the planner weighed. Call it once a tick."""
        seen, features, planner = observation, self.features, self._planner
        planner.update(seen)
        features.deciding[:] = planner.deciding if deciding is None else deciding
        scores = np.zeros(len(self.hints))
        features.update(seen)
        around = (seen.lanes, seen.approaches, seen.routes), (planner.lanes, planner.sent)
        wanted, spare = features.deciding[self._signal_of_lane], features.lanes[:, len(LANE_FEATURES) :]
        neighbourhood.fill(seen.tick, *around, wanted, self._listening, spare)
        rows = features.lanes, features.service, features.phases, features.deciding
        choices = planner.choices if self._advised else self._no_advice
        tmrl_network.scores(seen.spans, seen.signals, seen.phases, *rows, choices, self.hints, scores, *self._model)
        return scores

    def _choose(self, observation: Observation) -> NDArray[np.int64]:
        scores = self.scores(observation, None if self._masked else True)
        if self._explore:
            scores += self.rng.gumbel(size=len(scores)) * self.features.deciding[self._signal_of_phase]
        granted = observation.best(scores)
        if self._masked and not self._explore:
            return granted
        first = self.network.spans["first_phase"]
        self.action = scores == np.maximum.reduceat(scores, first)[self._signal_of_phase]
        if self._masked:
            return granted
        # Without masks, a forbidden favourite goes to the shield as it is.
        favourite = np.maximum.reduceat(self.action * np.arange(len(scores)), first)
        return np.where(observation.allowed[favourite], granted, favourite - first)

    def _split(self, observation: Observation, plan: TimingPlan) -> NDArray[np.int64]:
        """As a cycle's last phase begins, stretch or shrink each of the program's greens for the next cycle."""
        last = plan.counts - 1
        due = (observation.phase == last) & (self._last_phase != last)
        self._last_phase = observation.phase.copy()
        scores = self.scores(observation, due)
        if due.any():
            self.action = scores + self._explore * self.rng.normal(0, SPLIT_NOISE, len(scores))
            wanted_s = plan.change_s + np.minimum(plan.own_green_s, 60) * np.exp(self.action.clip(-3, 3))
            plan.durations_s = np.where(due[self._signal_of_phase], wanted_s, plan.durations_s)
        return plan.requests(observation)
