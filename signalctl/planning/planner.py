"""The plans of all signals, and which of them to think about in each tick."""

import numpy as np

from signalctl.compiled import Record, fast_kernel
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.planning import messages, records, search, streams
from signalctl.planning.records import MOST_STAGES, MOST_STREAMS, Lights, Traffic
from signalctl.planning.settings import Settings
from signalctl.sensing.observation import Observation
from signalctl.shield.changes import GROUP
from signalctl.shield.tables import group_of_links, tours

CALM_EVERY, BOUND_EVERY = 3, 5  # ticks between the plans of a signal with no news, and of one with no choice
MEMORY_S = 400  # over which mean flows are measured
MOST_WALKERS_S = 0.3
INTEREST = 1.5  # per tick, on a change that is put off
UNTRIED = 1e9  # the cost of a choice that no plan made
JAMMED_AFTER_S, JAMMED_FULLY_S = 100, 300  # for which a lane's queue has not cleared


class Planner:
    """After `update`, `choices` has each phase's `cost`, in seconds of one car's delay, and its `rating`, in vehicles
    served per second, with its signal's `load` from 0 to 1.

    `deciding` tells the signals that had a choice and weighed it; the others' costs say to hold.
    """

    def __init__(self, network: Network, fixed_order: bool, settings: Settings | None = None) -> None:
        spans = network.spans
        self.choices = np.zeros(spans["phases"].sum(), records.CHOICE)
        self.deciding = np.zeros(len(spans), bool)
        self.lanes = lanes = np.zeros(len(network.lanes), records.LANE)
        self.sent = np.zeros((len(lanes), records.RING), np.float32)
        self._groups = np.zeros(len(network.service), np.int64)
        plans = np.zeros(len(spans), records.PLAN)
        plans["tick_s"] = network.tick_s
        for number, signal in enumerate(network.signals):
            own = network.lanes_of(number)
            if len(network.lanes[own]) > MOST_STREAMS:
                raise InputError(f"signal '{signal.id}': more than the {MOST_STREAMS} lanes that one plan can cover")
            shares = np.array([lane.link_shares for lane in network.lanes[own]]).reshape(-1, signal.green.shape[1])
            groups, main = group_of_links(signal)[1], (signal.green[:, None] * shares).argmax(axis=2)
            lanes["group"][own] = groups[shares.argmax(axis=1)]
            self._groups[spans["first_service"][number] :][: main.size] = groups[main].ravel()
            shortest = list(tours(signal, fixed_order)[0])
            plans["least_cycle"][number] = (signal.change_s + signal.least_greens_s[shortest]).sum() / network.tick_s
        # The sensors keep the routes in the order of the approaches that they reach.
        reached = np.sort([approach for _, approach, _ in network.routes])
        for number, approach in enumerate(network.approaches):
            first = lanes[network.lane_numbers[approach.lanes[0].getID()]]
            first["first_route"], first["routes"] = np.searchsorted(reached, number), np.sum(reached == number)
        most_links = max((signal.green.shape[1] for signal in network.signals), default=0)
        self._state = (
            np.array([settings or Settings()], [(name, "f8") for name in Settings._fields]),
            *(plans, np.zeros((len(spans) + 2, MOST_STAGES), records.STAGE), lanes, self.sent),
            np.zeros(1, records.MODEL),
            np.zeros(spans["phases"].max(initial=0), records.FLOWS),
            *(np.zeros(most_links, GROUP), self.choices, self.deciding),
        )

    def update(self, observation: Observation) -> None:
        """Call it in every tick."""
        seen = observation
        lights = seen.tick, seen.spans, seen.signals, seen.phases, seen.groups, seen.table
        traffic = seen.lanes, seen.approaches, seen.routes, seen.expected, seen.service, seen.discharge, self._groups
        _update(*lights, traffic, self._state)


@fast_kernel
def _update(
    now: int,
    spans: np.ndarray,
    signals: np.ndarray,
    phases: np.ndarray,
    groups: np.ndarray,
    table: np.ndarray,
    sensed: tuple,
    state: tuple,
) -> None:
    all_settings, plans, stages, kept, sent, models, flows, scratch, choices, deciding = state
    traffic, settings, model = Traffic(*sensed), all_settings[0], models[0]
    messages.pass_time(now, traffic.lanes, kept, sent)
    for number in range(len(signals)):
        signal, span, plan = signals[number], spans[number], plans[number]
        own = slice(span.first_phase, span.first_phase + span.phases)
        lights = Lights(now, signal, phases[own], groups[signal.first_group :][: signal.groups], table)
        for at in range(span.first_lane, span.first_lane + span.lanes):
            if traffic.lanes[at].is_crossing:
                _watch_button(lights.groups[kept[at].group], kept[at])
            else:
                _watch_lane(traffic.lanes[at], kept[at])
        search.move_on(signal, plan, stages[number])
        options = 0
        for phase in range(span.phases):
            choices[span.first_phase + phase].cost = UNTRIED * (1 - 0.5 * (phase == signal.phase))
            options += lights.phases[phase].allowed
        news = _has_news(lights, traffic.lanes[span.first_lane :][: span.lanes], stages[number, 0])
        due = span.phases > 1 and (now + number) % (BOUND_EVERY if options < 2 else 1 if news else CALM_EVERY) == 0
        deciding[number] = due and options > 1
        if due:
            streams.fill(lights, span, traffic, kept, sent, plan, model, flows, settings)
            work = stages[-1], stages[-2], scratch
            search.improve(lights, model, flows, plan, stages[number], work, settings, choices[own])
            if deciding[number]:
                _add_put_off(plan, choices[span.first_phase + signal.phase])
            messages.send(now, model, sent[span.first_lane :])


@fast_kernel
def _add_put_off(plan: Record, holding: Record) -> None:
    """Putting a change off by one more second always costs little, so an agent that does runs up a growing debt."""
    debt = min(INTEREST * plan.put_off + holding.cost - plan.cost, UNTRIED / 2)
    plan.put_off = debt if holding.cost > plan.cost else 0.0
    holding.cost = plan.cost + plan.put_off


@fast_kernel
def _count(came: float, kept: Record) -> None:
    kept.watched_s += 1
    kept.rate += (came - kept.rate) / min(MEMORY_S, kept.watched_s / 2 + 60)


@fast_kernel
def _watch_button(walk: Record, kept: Record) -> None:
    """Only the first to come presses it, so a crossing's rate shows in how soon they do."""
    if not (kept.busy_s or walk.walking):
        _count(1.0 * walk.called, kept)
        kept.rate = min(kept.rate, MOST_WALKERS_S)
    kept.busy_s = (kept.busy_s + 1) * walk.called


@fast_kernel
def _watch_lane(lane: Record, kept: Record) -> None:
    _count(lane.count, kept)
    # A queue that has stood for long is likely to stand as long again, and so to delay many more than it shows.
    kept.busy_s = min(kept.busy_s + 1, 2 * JAMMED_FULLY_S)
    if lane.failed or (lane.gap_s > 2 and lane.queue + lane.overflow < 1.5):
        kept.busy_s *= 0.85
    elif lane.red_s == 4 and lane.left_over < 2:
        kept.busy_s *= 0.5
    kept.jam = min(max(kept.busy_s - JAMMED_AFTER_S, 0) / (JAMMED_FULLY_S - JAMMED_AFTER_S), 2)


@fast_kernel
def _has_news(lights: Lights, lanes: np.ndarray, stage: Record) -> bool:
    """Whether the green is about to end, or somebody is the first to come to a red."""
    news = stage.duration <= CALM_EVERY or not lights.phases[lights.signal.phase].allowed
    for lane in lanes:
        news |= lane.green < 0.9 and lane.queue < 1.5 and (lane.announced > 0.3 or lane.waiting_s == 1)
    return news
