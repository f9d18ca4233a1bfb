"""Transfer-aware constrained RL: one policy shared by all junctions, and a gated local one where it was trained."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from signalctl.agents import tmrl_network
from signalctl.agents.adaptive import Adaptive, Weights
from signalctl.agents.attention import find_deciding
from signalctl.agents.base import Agent
from signalctl.agents.choice import choose
from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES, Features
from signalctl.agents.jams import JAMMED
from signalctl.agents.policy import Policy
from signalctl.agents.timing_plan import TimingPlan
from signalctl.agents.tmrl_network import LOCAL, SHARED, packed
from signalctl.compiled import kernel
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

INPUTS = {"lane": LANE_FEATURES, "service": SERVICE_FEATURES, "phase": PHASE_FEATURES, "rule": Weights._fields}
SPLIT_NOISE = 0.25  # of a green's logarithm, while training


def junction_keys(network: Network) -> list[str]:
    """What a local policy belongs to. Ids recur between networks, so lanes and phases are part of it."""
    shapes = (
        repr([[lane.id for lane in network.lanes[network.lanes_of(number)]], [own.state for own in signal.own_phases]])
        for number, signal in enumerate(network.signals)
    )
    digests = (hashlib.sha256(shape.encode()).hexdigest()[:12] for shape in shapes)
    return [f"{signal.id} {digest}" for signal, digest in zip(network.signals, digests, strict=True)]


@kernel
def _leave_jams_to_rule(
    spans: np.ndarray,
    lanes: np.ndarray,
    planned: np.ndarray,
    rule: np.ndarray,
    deciding: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Over capacity, the harm of a poor choice comes minutes later and streets away, beyond what training sees."""
    for number in range(len(spans)):
        span = spans[number]
        for lane in lanes[span.first_lane : span.first_lane + span.lanes]:
            if planned[number] or lane.backlog >= JAMMED:
                deciding[number] = False
                for phase in range(span.first_phase, span.first_phase + span.phases):
                    scores[phase] = rule[phase]


class Tmrl(Agent):
    """After `act`, `features`, `hints` and `action` (by phase) hold the decision of each `features.deciding` signal.

    With `explore` it draws its actions, as training needs; otherwise it takes the likeliest.
    """

    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy, explore: bool = False
    ) -> None:
        super().__init__(network, scenario, rng)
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
        weights = Weights(*policy.array("rule", len(Weights._fields)))
        self._rule = Adaptive(network, scenario, rng, weights) if layout["warm_start"] and not self.plan else None
        self.features = Features(network)
        self.hints = np.zeros((len(self.features.phases), 2), np.float32)
        self.action = np.zeros(len(self.hints))
        self._no_rule = np.zeros(len(self.hints))
        self._signal_of_phase = np.repeat(np.arange(len(network.signals)), network.spans["phases"])
        self._last_phase = np.full(len(network.signals), -1)

    def act(self, observation: Observation) -> NDArray[np.int64]:
        if not self.network.signals:
            return np.zeros(0, np.int64)
        return self._split(observation, self.plan) if self.plan else self._choose(observation)

    def scores(self, observation: Observation, deciding: NDArray[np.bool_] | bool | None = None) -> np.ndarray:
        """By phase, for the `deciding` signals: by default those that are worth a decision."""
        features = self.features
        if deciding is None:
            find_deciding(observation, features.deciding)
        else:
            features.deciding[:] = deciding
        rule = self._rule.scores(observation, features.deciding) if self._rule else self._no_rule
        scores = np.zeros(len(rule))
        if self._rule and self._masked:
            self._rule.jams.overrule(observation, rule)
            _leave_jams_to_rule(
                observation.spans, observation.lanes, self._rule.jams.planned, rule, features.deciding, scores
            )
        features.update(observation)
        rows = features.lanes, features.service, features.phases, features.deciding
        lights = observation.spans, observation.signals, observation.phases
        tmrl_network.scores(*lights, *rows, rule, self.hints, scores, *self._model)
        return scores

    def _choose(self, observation: Observation) -> NDArray[np.int64]:
        scores = self.scores(observation, None if self._masked else True)
        if self._explore:
            scores += self.rng.gumbel(size=len(scores)) * self.features.deciding[self._signal_of_phase]
        granted = choose(observation, scores, self._rule.jams.planned if self._rule else None)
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
        self.features.deciding[:] = due
        if due.any():
            self.action = self.scores(observation, due) + self._explore * self.rng.normal(
                0, SPLIT_NOISE, len(self.hints)
            )
            wanted_s = plan.change_s + np.minimum(plan.own_green_s, 60) * np.exp(self.action.clip(-3, 3))
            plan.durations_s = np.where(due[self._signal_of_phase], wanted_s, plan.durations_s)
        return plan.requests(observation)
