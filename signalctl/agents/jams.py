"""Junctions over capacity run a planned cycle.

There, choosing second by second goes wrong: time lost in a change is never made up, and a green that is held too
long squeezes those that the maximum cycle forces after it. A phase still ends early once nobody needs it, and leaves
its time to the next.
"""

import numpy as np
from numpy.typing import NDArray

from signalctl.agents.cycle_search import best_cycle
from signalctl.compiled import kernel, record
from signalctl.network.model import Network
from signalctl.network.signal import Signal
from signalctl.sensing.discharge import LEFT_OVER_VEH
from signalctl.sensing.observation import Observation
from signalctl.shield.changes import NEVER
from signalctl.shield.shield import packed
from signalctl.shield.tables import tables_of, tours

JAMMED = 2.5  # greens that left a queue on one lane
TIGHT = 0.35  # where less of the maximum cycle is forced, choosing second by second does better
REPLAN_AFTER = 50  # ticks
MARGIN = 3  # ticks under the maximum cycle, so that a green can move later as well as sooner
MOST_CARRIED = 50  # ticks that phases which ended early leave to the next
KEPT = 0.85  # of a phase's time, since most end early; the longest one takes up what the others leave
LEAST_KEPT = 12  # ticks
CATCH_UP = 0.5  # of the vehicles that the last green left
BLOCKING_WORTH = 3.0  # more, for a vehicle whose queue can block an unsignalled junction
COLLATERAL_WORTH = 2.0  # more, per vehicle bound elsewhere that it holds up at the signal before
FULL_DOWNSTREAM = 0.5  # less, for a vehicle whose road ahead is full
IDLE_VEH_S = 0.15  # a phase ends early if that stops less flow than this
FIRST = 1e3  # a score that no other reaches

PLAN = record("planned_at phase wanted ends_at", flags="tight")
# By phase. One that is not in the plan has no duration. `kept` is the part of it that the phases before must leave.
STAGE = record("duration kept following began_at", flags="starts_green")


class Jams:
    def __init__(self, network: Network, fixed_order: bool) -> None:
        self._network, self._fixed_order = network, fixed_order
        self.planned = np.zeros(len(network.signals), bool)
        """By signal: whether it is running a plan."""
        self._plans = np.zeros(len(network.signals), PLAN)
        self._plans["tight"] = [_forced_share(signal) >= TIGHT for signal in network.signals]
        self._stages = np.zeros(network.spans["phases"].sum(), STAGE)
        self._lights: dict[int, tuple] = {}

    def overrule(self, observation: Observation, scores: NDArray[np.float64]) -> None:
        """At each jammed signal, put the planned phase before all others."""
        seen = observation
        junctions = seen.signals, seen.phases, seen.spans, seen.lanes, seen.arrivals, seen.discharge
        while (due := _follow(seen.tick, self.planned, self._plans, self._stages, scores, *junctions)) >= 0:
            self.plan(due, seen)

    def plan(self, number: int, seen: Observation) -> None:
        """Give that signal a new plan, which begins with its present phase."""
        network, span = self._network, self._network.spans[number]
        signal, stages = network.signals[number], self._stages[network.phases_of(number)]
        if number not in self._lights:
            tables = tables_of(signal, network.tick_s)
            self._lights[number] = tables.max_cycle - MARGIN, tables.green, packed(tables)
        longest, green, lights = self._lights[number]

        lanes, present = seen.lanes[network.lanes_of(number)], seen.phase[number]
        cells = seen.discharge[span["first_service"] :][: span["phases"] * span["lanes"]]
        flows = cells["flow_veh_s"].reshape(span["phases"], -1) * network.tick_s
        # The mean of two estimates: counts at the stop line come in bursts, and an advance loop's stop under a queue.
        rates = (lanes["arrival_rate"] + lanes["announced_rate"] + lanes["stray_rate"]) / 2
        demand = (rates * longest + CATCH_UP * lanes["left_over"]) * ~lanes["is_crossing"]
        worth = 1 + np.where(lanes["blocks_others"], BLOCKING_WORTH, COLLATERAL_WORTH * lanes["collateral"])
        worth *= 1 - FULL_DOWNSTREAM * lanes["downstream_fullness"] ** 2

        if stages["duration"][present]:
            order = [present]
            while (following := stages["following"][order[-1]]) != present:
                order.append(following)
        else:
            own = range(len(signal.own_phases))
            order = [present, *own[present + 1 :], *own[:present]]
        found, durations = best_cycle(
            np.array(order), not self._fixed_order, longest, flows, demand, worth, green, lights
        )
        stages["duration"] = 0
        stages["duration"][found], stages["following"][found] = np.maximum(durations, 1), np.roll(found, -1)
        kept = np.where(durations < durations.max(), KEPT * durations, 0)
        stages["kept"][found] = np.maximum(kept, np.minimum(durations, LEAST_KEPT))
        stages["starts_green"][found] = (green[found] & ~green[np.roll(found, 1)]).any(axis=1)
        plan = self._plans[number]
        self.planned[number], plan["planned_at"], plan["phase"], plan["wanted"] = True, seen.tick, -1, present


def _forced_share(signal: Signal) -> float:
    """The part of the maximum cycle that it takes to give every link its least green."""
    shortest = list(tours(signal, False)[0])
    return float((signal.change_s + signal.least_greens_s[shortest]).sum() / signal.limits.max_cycle_s)


@kernel
def _follow(
    now: int,
    planned: np.ndarray,
    plans: np.ndarray,
    all_stages: np.ndarray,
    scores: np.ndarray,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    all_lanes: np.ndarray,
    arrivals: np.ndarray,
    discharge: np.ndarray,
) -> int:
    """Returns a signal that first needs a new plan, or else -1. Plans begin and end as a phase does."""
    for number in range(len(signals)):
        signal, span, plan = signals[number], spans[number], plans[number]
        if not plan.tight:
            continue
        first, present = span.first_phase, signal.phase
        stages, lanes = all_stages[first:], all_lanes[span.first_lane : span.first_lane + span.lanes]
        stages[present].began_at = signal.changed_at
        if signal.changed_at == now - 1 and (not planned[number] or now > plan.planned_at + REPLAN_AFTER):
            planned[number] = False
            for lane in lanes:
                if lane.backlog >= JAMMED and lane.left_over > LEFT_OVER_VEH:
                    return number
        if not planned[number]:
            continue
        if present != plan.phase and stages[present].duration:
            carried = min(max(plan.ends_at - signal.changed_at, 0), MOST_CARRIED) * (present == plan.wanted)
            plan.ends_at = signal.changed_at + stages[present].duration + carried
            plan.ends_at = min(plan.ends_at, _latest_end(signal, stages, phases[first:]))
            plan.wanted = present
        plan.phase, following = present, stages[plan.wanted].following
        if plan.wanted == present and phases[first + following].allowed:
            needed = _needed(span, present, following, all_lanes, arrivals, discharge)
            if now >= plan.ends_at or needed < IDLE_VEH_S or not phases[first + present].allowed:
                plan.wanted = following
        # A planned phase that a deadline rules out leaves the choice to the scores as they are.
        if plan.wanted != present or now < max(plan.ends_at, phases[first + following].earliest):
            scores[first + plan.wanted] = FIRST
    return -1


@kernel
def _latest_end(signal: np.void, stages: np.ndarray, phases: np.ndarray) -> int:
    """Of the present phase, if each that follows is to have its time and still start within the maximum cycle."""
    latest, between, phase = NEVER, 0, stages[signal["phase"]].following
    while phase != signal["phase"]:
        stage = stages[phase]
        if stage.starts_green:
            due = max(stage.began_at + signal["max_cycle"], phases[phase].deadline - phases[phase].change)
            latest = min(latest, due - between)
        between, phase = between + stage.kept, stage.following
    return min(latest, signal["changed_at"] + signal["max_cycle"] - between)


@kernel
def _needed(
    span: np.void, present: int, following: int, lanes: np.ndarray, arrivals: np.ndarray, discharge: np.ndarray
) -> float:
    """The flow that a change would stop."""
    flow = 0.0
    for offset in range(span["lanes"]):
        at, column = span["first_lane"] + offset, span["first_service"] + offset
        now, then = discharge[column + present * span["lanes"]], discharge[column + following * span["lanes"]]
        near = lanes[at].queue + arrivals[at, 1:4].sum()
        flow += max(0.0, now.expected_veh_s - then.expected_veh_s) * (1 - now.blocked) * min(1.0, near)
    return flow
