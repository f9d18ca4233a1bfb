"""Our best hand-written rule: give the green to the phase that would move vehicles fastest.

A phase is rated by the vehicles it could serve per second, the change into it included, over the length of green that
suits it best, as in self-organised priority rules. Each lane discharges at its measured flow. Its vehicles count for
more when its queue is long, and for less when the road beyond is full or the lane has stalled.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signalctl.agents.attention import find_deciding
from signalctl.agents.base import Agent
from signalctl.agents.choice import choose
from signalctl.agents.jams import Jams
from signalctl.compiled import fast_kernel, record
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation
from signalctl.sensing.records import HORIZON, SATURATION_VEH_S
from signalctl.shield.shield import least_durations_s

GREENS = (2, 4, 6, 9, 13, 18, 26)  # the lengths of green that are rated, in ticks
DUE_SOON_S = 50
STALE_S = 100  # of red, after which the maximum cycle is about to force even an empty lane's green
JAM_BACKLOG = 2.0
OPTION = record(
    # By phase: the signal's usual change, its least green, and the least time that a fixed order takes to pass it.
    reals="change least_green passage "
    # Now: the time until its green could start, the present flow that it would keep, and its long-red empty lanes.
    "wait kept stale"
)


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
    spillback: float = 0.8
    """Per green that failed to clear a queue which can grow back into an unsignalled junction."""
    waiting: float = 0.01
    full_downstream: float = 0.9
    blocked: float = 1.0
    measured_flow: float = 0.95
    pedestrian: float = 1.0
    kept_green: float = 0.65
    """Of what a lane that stays green serves during the change."""
    due_soon: float = 0.09
    """For a phase that the maximum cycle will soon force anyway."""
    stale: float = 0.3
    """Per empty lane whose forced green a phase would get over with."""
    kept_flow: float = 1.0
    """Of the present phase's advantage, for a phase that stops nobody who is moving."""
    hold_in_jam: float = 1.5
    """More of that advantage: over capacity, the time that a change loses is never made up."""
    long_queue_in_jam: float = 0.08
    jam_per_overflow: float = 0.15


class Adaptive(Agent):
    def __init__(
        self, network: Network, scenario: Scenario, rng: np.random.Generator, weights: Weights | None = None
    ) -> None:
        super().__init__(network, scenario, rng)
        self._weights = np.array([weights or Weights()], [(name, "f8") for name in Weights._fields])
        self._options = np.zeros(network.spans["phases"].sum(), OPTION)
        for number, signal in enumerate(network.signals):
            own = self._options[network.phases_of(number)]
            own["change"], own["least_green"] = signal.change_s, signal.least_greens_s
            if scenario.rules.phase_order == "fixed":
                own["passage"] = least_durations_s(signal, network.tick_s)[1]
        self.jams = Jams(network, scenario.rules.phase_order == "fixed")
        self._deciding = np.zeros(len(network.signals), bool)
        rows = len(self._options), len(GREENS)
        self._work = np.empty(HORIZON), np.empty(len(GREENS)), np.empty(rows), np.empty(len(self._options))

    def scores(self, observation: Observation, deciding: NDArray[np.bool_]) -> np.ndarray:
        """By phase, in vehicles per second, for the `deciding` signals; renewed in place."""
        seen = observation
        lights, lanes = (
            (seen.signals, seen.phases, seen.spans),
            (seen.lanes, seen.expected, seen.service, seen.discharge),
        )
        _rate(seen.tick, deciding, *lights, *lanes, self._options, self._weights, *self._work)
        return self._work[-1]

    def act(self, observation: Observation) -> np.ndarray:
        find_deciding(observation, self._deciding)
        scores = self.scores(observation, self._deciding)
        self.jams.overrule(observation, scores)
        return choose(observation, scores, self.jams.planned)


@fast_kernel
def _rate(
    now: int,
    deciding: np.ndarray,
    signals: np.ndarray,
    all_phases: np.ndarray,
    spans: np.ndarray,
    all_lanes: np.ndarray,
    expected: np.ndarray,
    service: np.ndarray,
    discharge: np.ndarray,
    all_options: np.ndarray,
    settings: np.ndarray,
    demand: np.ndarray,
    cleared: np.ndarray,
    served: np.ndarray,
    scores: np.ndarray,
) -> None:
    weights = settings[0]
    scores[:] = 0
    for number in range(len(signals)):
        if not deciding[number]:
            continue
        signal, span = signals[number], spans[number]
        own = slice(span.first_phase, span.first_phase + span.phases)
        phases, options, lanes = all_phases[own], all_options[own], all_lanes[span.first_lane :][: span.lanes]
        jam, moving_off, passed_s = _jam(lanes, weights), 0.0, 0.0
        for step in range(span.phases):
            option = options[(signal.phase + step) % span.phases]
            option.wait, option.kept, option.stale = (passed_s + option.change) * (step > 0), 0.0, 0.0
            passed_s += option.passage * (step > 0)
        served[: span.phases] = 0
        for offset in range(span.lanes):
            lane, column = lanes[offset], span.first_service + offset
            standing = (lane.queue + lane.overflow) * (weights.pedestrian if lane.is_crossing else 1.0)
            if lane.queue < 0.5 and lane.red_s:
                for phase in range(span.phases):
                    entry = service[column + phase * span.lanes]
                    options[phase].stale += (entry.protected + entry.permissive) * min(1.0, lane.red_s / STALE_S) ** 2
            if _demand(lane, standing, expected, span.first_lane + offset, weights, demand) < 0.02:
                continue
            shown, worth, wait = (
                discharge[column + signal.phase * span.lanes],
                _worth(lane, standing, jam, weights),
                -1.0,
            )
            moving_off += lane.green * (1 - shown.blocked) * standing
            flowing = min(lane.queue + lane.approaching, 3.0) * (1 - shown.blocked)
            for phase in range(span.phases):
                cell = discharge[column + phase * span.lanes]
                options[phase].kept += flowing * min(cell.flow_veh_s, shown.flow_veh_s)
                if not cell.expected_veh_s or not (phases[phase].allowed or signal.fixed_order):
                    continue
                if options[phase].wait != wait:
                    wait = options[phase].wait
                    _clear(lane, standing, wait, demand, weights, cleared)
                flow = cell.expected_veh_s + weights.measured_flow * (cell.flow_veh_s - cell.expected_veh_s)
                value = worth * (1 - weights.blocked * cell.blocked) * min(1.0, 1.25 * flow / SATURATION_VEH_S)
                for green in range(len(GREENS)):
                    served[phase, green] += value * cleared[green]
        hold = weights.hold + weights.hold_per_queue * moving_off + weights.hold_in_jam * jam
        _score(now, signal, phases, options, served, hold, weights, scores[own])


@fast_kernel
def _jam(lanes: np.ndarray, weights: np.void) -> float:
    """From 0 to 1: how surely the junction is over capacity."""
    jam = 0.0
    for lane in lanes:
        jam = max(jam, lane.backlog / JAM_BACKLOG, weights["jam_per_overflow"] * lane.overflow)
    return min(1.0, jam)


@fast_kernel
def _demand(
    lane: np.void, standing: float, expected: np.ndarray, at: int, weights: np.void, demand: np.ndarray
) -> float:
    """Fill in the vehicles that are due by each second, and return the last."""
    total, unseen = standing, weights["unseen"] * lane["arrival_rate"]
    for slot in range(HORIZON):
        total += (
            expected[0, at, slot] + weights["platoon"] * expected[1, at, slot] + unseen * (slot >= lane["lookahead"])
        )
        demand[slot] = total
    return total


@fast_kernel
def _worth(lane: np.void, standing: float, jam: float, weights: np.void) -> float:
    """Of serving one of a lane's vehicles. In a jam everyone has waited long, which says nothing."""
    per_vehicle = weights["long_queue"] + weights["long_queue_in_jam"] * jam
    worth = 1 + per_vehicle * standing + weights["waiting"] * lane["waiting_s"] * (1 - jam)
    worth *= 1 + weights["spillback"] * (lane["backlog"] + lane["overflow"] / 3) * lane["blocks_others"]
    return worth * max(0.02, 1 - weights["full_downstream"] * lane["downstream_fullness"] ** 2)


@fast_kernel
def _clear(
    lane: np.void, standing: float, wait_s: float, demand: np.ndarray, weights: np.void, cleared: np.ndarray
) -> None:
    """Fill in the vehicles that each length of green would serve, if it began after `wait_s`."""
    for green in range(len(GREENS)):
        due = demand[min(HORIZON - 1, int(wait_s + GREENS[green] + weights["lead_s"]))]
        green_s = GREENS[green] + weights["kept_green"] * lane["green"] * wait_s
        vehicles = min(due, SATURATION_VEH_S * green_s + (not lane["present"]))
        cleared[green] = vehicles + max(0.0, vehicles - standing) * (weights["moving"] - 1) * (not lane["present"])


@fast_kernel
def _score(
    now: int,
    signal: np.void,
    phases: np.ndarray,
    options: np.ndarray,
    served: np.ndarray,
    hold: float,
    weights: np.void,
    scores: np.ndarray,
) -> None:
    present = signal["phase"]
    for phase in range(len(phases)):
        option, holding = options[phase], phase == present
        lost_s = weights["hold_s"] if holding else option.wait + weights["switch_s"]
        least_s = 0.0 if holding else weights["commitment"] * option.least_green
        for green in range(len(GREENS)):
            scores[phase] = max(scores[phase], served[phase, green] / (max(GREENS[green], least_s) + lost_s))
        if holding:
            scores[phase] = scores[phase] * hold + 0.005
            continue
        kept = option.kept / (options[present].kept + 1e-3)
        scores[phase] *= (1 + (hold - 1) * weights["kept_flow"] * kept**2) * (1 + weights["stale"] * option.stale)
        scores[phase] += weights["due_soon"] * max(0.0, 1 - (phases[phase].deadline - now) / DUE_SOON_S)
    if signal["fixed_order"]:
        # The next phase is the way to all the others.
        following = (present + 1) % len(phases)
        for phase in range(len(phases)):
            if phase != present and phase != following:
                scores[following], scores[phase] = max(scores[following], scores[phase]), 0.0
