"""Our best hand-written rule: give the green to the phase that would move vehicles fastest.

A phase is rated by the vehicles it could serve per second, the change into it included, over the length of green that
suits it best, as in self-organised priority rules. Each lane discharges at its measured flow. Its vehicles count for
more when its queue is long, and for less when the road beyond is full or the lane has stalled.
"""

from typing import NamedTuple

import numpy as np

from signalctl.agents.base import Agent
from signalctl.agents.clearing import clearing_first
from signalctl.compiled import fast_kernel, record
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.estimator import HORIZON, SATURATION_VEH_S
from signalctl.sensing.observation import Observation
from signalctl.shield.shield import least_durations_s

GREENS = (2, 4, 6, 9, 13, 18, 26)  # the lengths of green that are rated, in ticks
# By phase: the signal's usual change, its least green, the least time that a fixed order takes to pass through it, and
# the time from now until its green could start.
TIMING = record(reals="change least_green passage wait")


class Weights(NamedTuple):
    hold: float = 1.2
    """The present phase's advantage."""
    hold_per_queue: float = 0.02
    """More of it per queued vehicle that is moving off: lost time costs most when a junction is busy."""
    hold_s: float = 0.65
    """Added to every rated green of the present phase, so that one passing vehicle does not hold it."""
    switch_s: float = 2.5
    """Time lost by a change, beyond its clearance."""
    lead_s: float = 0.65
    """Drivers brake this long before a red light, so they count as due that much sooner."""
    moving: float = 1.15
    """A vehicle that need not stop, against one that stands."""
    platoon: float = 0.35
    unseen: float = 0.3
    """Of the usual arrival rate, for the time beyond what the advance loop sees."""
    commitment: float = 0.75
    """Of a phase's minimum green: no shorter green is rated."""
    long_queue: float = 0.055
    spillback: float = 0.3
    """Per green that failed to clear a queue which can grow back into another junction."""
    waiting: float = 0.01
    full_downstream: float = 0.9
    blocked: float = 1.0
    measured_flow: float = 0.95
    pedestrian: float = 1.0
    kept_green: float = 0.65
    """Of what a lane that stays green serves during the change."""
    due_soon: float = 0.09
    """For a phase that the maximum cycle will soon force anyway."""


class Adaptive(Agent):
    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, weights: Weights | None = None
    ) -> None:
        super().__init__(network, scenario, rng)
        self._weights = np.array([weights or Weights()], [(name, "f8") for name in Weights._fields])
        self._timing_s = np.zeros(network.spans["phases"].sum(), TIMING)
        for number, signal in enumerate(network.signals):
            own = self._timing_s[network.phases_of(number)]
            own["change"], own["least_green"] = signal.change_s, signal.least_greens_s
            if scenario.rules.phase_order == "fixed":
                own["passage"] = least_durations_s(signal, network.tick_s)[1]
        self._work = np.empty(HORIZON), np.empty((len(self._timing_s), len(GREENS))), np.empty(len(self._timing_s))

    def scores(self, observation: Observation) -> np.ndarray:
        """By phase, in vehicles per second; renewed in place."""
        seen = observation
        lanes = seen.lanes, seen.expected, seen.service, seen.discharge
        _rate(seen.tick, seen.signals, seen.phases, seen.spans, *lanes, self._timing_s, self._weights, *self._work)
        return self._work[-1]

    def act(self, observation: Observation) -> np.ndarray:
        return clearing_first(observation, self.scores(observation))


@fast_kernel
def _rate(
    now: int,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    lanes: np.ndarray,
    expected: np.ndarray,
    service: np.ndarray,
    discharge: np.ndarray,
    timing_s: np.ndarray,
    settings: np.ndarray,
    demand: np.ndarray,
    served: np.ndarray,
    scores: np.ndarray,
) -> None:
    weights = settings[0]
    scores[:] = 0
    for number in range(len(signals)):
        signal, span = signals[number], spans[number]
        first, options = span.first_phase, 0
        for phase in range(span.phases):
            options += phases[first + phase].allowed
        if options < 2:
            continue
        served[first : first + span.phases] = 0
        moving_off, passed_s = 0.0, 0.0
        for step in range(1, span.phases):
            at = first + (signal.phase + step) % span.phases
            timing_s[at].wait = passed_s + timing_s[at].change
            passed_s += timing_s[at].passage
        for at in range(span.first_lane, span.first_lane + span.lanes):
            lane = lanes[at]
            total = standing = (lane.queue + lane.overflow) * (weights.pedestrian if lane.is_crossing else 1.0)
            unseen = weights.unseen * lane.arrival_rate
            for slot in range(HORIZON):
                total += (
                    expected[0, at, slot] + weights.platoon * expected[1, at, slot] + unseen * (slot >= lane.lookahead)
                )
                demand[slot] = total
            if total < 0.02:
                continue
            worth = 1 + weights.long_queue * standing + weights.waiting * lane.waiting_s
            worth *= 1 + weights.spillback * lane.backlog * lane.blocks_others
            worth *= max(0.02, 1 - weights.full_downstream * lane.downstream_fullness**2)
            column = span.first_service + at - span.first_lane
            for phase in range(span.phases):
                cell, holding = discharge[column + phase * span.lanes], phase == signal.phase
                if not cell.expected_veh_s or not (phases[first + phase].allowed or signal.fixed_order):
                    continue
                flow = cell.expected_veh_s + weights.measured_flow * (cell.flow_veh_s - cell.expected_veh_s)
                value = worth * (1 - weights.blocked * cell.blocked) * min(1.0, 1.25 * flow / SATURATION_VEH_S)
                moving_off += holding * lane.green * (1 - cell.blocked) * standing
                wait = 0.0 if holding else timing_s[first + phase].wait
                for option in range(len(GREENS)):
                    due = demand[min(HORIZON - 1, int(wait + GREENS[option] + weights.lead_s))]
                    green_s = GREENS[option] + weights.kept_green * lane.green * wait
                    cleared = min(due, SATURATION_VEH_S * green_s + (not lane.present))
                    unstopped = max(0.0, cleared - standing) * (weights.moving - 1) * (not lane.present)
                    served[first + phase, option] += value * (cleared + unstopped)
        for phase in range(span.phases):
            holding = phase == signal.phase
            lost_s = weights.hold_s if holding else timing_s[first + phase].wait + weights.switch_s
            for option in range(len(GREENS)):
                green_s = max(
                    GREENS[option], 0.0 if holding else weights.commitment * timing_s[first + phase].least_green
                )
                scores[first + phase] = max(scores[first + phase], served[first + phase, option] / (green_s + lost_s))
            if holding:
                scores[first + phase] = (
                    scores[first + phase] * (weights.hold + weights.hold_per_queue * moving_off) + 0.005
                )
            elif phases[first + phase].deadline - now < 50:
                scores[first + phase] += weights.due_soon * (1 - (phases[first + phase].deadline - now) / 50)
        if signal.fixed_order:
            # The next phase is the way to all the others.
            following = first + (signal.phase + 1) % span.phases
            for phase in range(span.phases):
                if phase != signal.phase and first + phase != following:
                    scores[following], scores[first + phase] = max(scores[following], scores[first + phase]), 0.0
