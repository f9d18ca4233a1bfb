"""One signal's lanes, crossings and buses as the streams of its model: their queues, arrivals and costs. Compiled."""

import numpy as np

from signalctl.compiled import Record, fast_kernel
from signalctl.planning.messages import platoons
from signalctl.planning.records import FARTHEST, MOST_STREAMS, TICKS, Lights, Traffic

STALE_S = 100  # of red, after which the maximum cycle is about to force even an empty lane's green
IMPATIENT_S = 40  # of waiting, after which a pedestrian counts double
UNSIGNALLED_VEH_S = 0.25  # assumed through a junction that has no loops
LOADED_S = 60  # of longer view


@fast_kernel
def fill(
    lights: Lights,
    span: Record,
    traffic: Traffic,
    kept: np.ndarray,
    sent: np.ndarray,
    plan: Record,
    model: Record,
    flows: np.ndarray,
    settings: Record,
) -> None:
    """`kept` is the planner's own record of every lane."""
    first, lanes = span.first_lane, traffic.lanes[span.first_lane : span.first_lane + span.lanes]
    model.lanes, model.streams, model.turners, model.crossings = span.lanes, span.lanes, 0, 0
    _fill_flows(span, traffic, plan.tick_s, flows)
    _set_view(lanes, kept[first:], plan, model, flows[: span.phases], settings)
    coming, upstream_rate = model.coming[: model.horizon + TICKS - FARTHEST], 0.0
    for stream in range(span.lanes):
        at, lane, own = first + stream, lanes[stream], kept[first + stream]
        if lane.is_crossing:
            _add_crossing(stream, own, model, settings)
            continue
        approach = traffic.approaches[lane.approach]
        if at == approach.first_lane:
            routes = traffic.routes[own.first_route : own.first_route + own.routes]
            upstream_rate = platoons(
                lights.now, plan.tick_s, routes, kept, sent, settings.neighbours, model.view_s, coming
            )
        _set_costs(stream, at, traffic, kept, model, settings)
        approach_rate = 0.01
        for beside in kept[approach.first_lane : approach.first_lane + approach.lanes]:
            approach_rate += beside.rate
        expected = own.rate / (own.rate + settings.sparse_veh_s) + settings.hidden_demand * own.jam
        rate, part = expected * own.rate, own.rate / max(upstream_rate, approach_rate)
        _set_arrivals(stream, lane, traffic.expected[0, at], rate, part, model)
        _add_turner(stream, lane, span, traffic.approaches, model)
        if lane.priority > 0.5 and model.streams < MOST_STREAMS:
            _add_turner(model.streams, lane, span, traffic.approaches, model)
            _add_priority(stream, lane, plan.tick_s, model, flows[: span.phases], settings)
    model.width, waiting = -(-model.streams // 8) * 8, 3.0
    for stream in range(model.streams, model.width):
        model.waiting[stream] = model.weight[stream] = model.stop[stream] = model.spillback[stream] = 0
    for stream in range(model.streams):
        waiting += model.weight[stream] * model.waiting[stream]
    model.lateness, model.least_cycle = settings.lateness * waiting, plan.least_cycle


@fast_kernel
def _fill_flows(span: Record, traffic: Traffic, tick_s: float, flows: np.ndarray) -> None:
    for stream in range(span.lanes):
        lane = traffic.lanes[span.first_lane + stream]
        # The longer a lane has stalled, the less likely it is to start again by itself.
        stuck = min(1.0, 0.7 + lane.stalled_s / 50)
        for phase in range(span.phases):
            row, cell = flows[phase], span.first_service + phase * span.lanes + stream
            flow = traffic.discharge[cell].flow_veh_s * tick_s * (not lane.is_crossing)
            row.flow[0, stream], row.flow[1, stream] = flow * (1 - stuck * traffic.discharge[cell].blocked), flow
            row.opposed[stream], row.group[stream] = traffic.service[cell].opposed, traffic.groups[cell]


@fast_kernel
def _set_arrivals(stream: int, lane: Record, tracked: np.ndarray, rate: float, part: float, model: Record) -> None:
    """The vehicles that are tracked. Beyond the advance loop, the mean `rate` and the lane's `part` of the platoons."""
    total = 0.0
    for tick in range(model.horizon + TICKS - FARTHEST):
        model.due[tick, stream] = total
        total += tracked[tick] if tick < len(tracked) else 0.0
        total += lane.stray_rate if tick < lane.lookahead else max(0.0, rate + 0.002 + part * model.coming[tick])


@fast_kernel
def _set_view(
    lanes: np.ndarray, kept: np.ndarray, plan: Record, model: Record, flows: np.ndarray, settings: Record
) -> None:
    """A choice is felt for as long as the queues take to clear, so a busy junction looks further ahead."""
    queued, capacity, jam = 0.0, 0.0, 0.0
    for stream in range(len(lanes)):
        lane = lanes[stream]
        queued += (lane.queue + lane.overflow) * (not lane.is_crossing)
        jam = max(jam, kept[stream].jam * min(1.0, 20 * kept[stream].rate))
        for row in flows[: len(flows) * (kept[stream].rate > 0.01)]:
            capacity += row.flow[1, stream] / len(flows)
    plan.work_s += 0.03 * (queued / max(capacity, 0.3) - plan.work_s)
    longer_s = settings.view_per_work * plan.work_s + settings.view_per_jam_s * jam
    plan.load = min(1.0, longer_s / LOADED_S)
    model.view_s = min(settings.view_s + settings.view_per_cycle * plan.least_cycle + longer_s, FARTHEST)
    model.horizon, worth = min(FARTHEST, int(2 * model.view_s)), 1.0
    for tick in range(model.horizon + 1):
        model.discounted[tick + 1] = model.discounted[tick] + worth
        worth *= 1 - 1 / model.view_s


@fast_kernel
def _set_costs(stream: int, at: int, traffic: Traffic, kept: np.ndarray, model: Record, settings: Record) -> None:
    lane, own = traffic.lanes[at], kept[at]
    queue = lane.queue + lane.overflow
    model.waiting[stream] = max(queue, settings.stale_veh * min(1.0, lane.red_s / STALE_S) ** 2)
    # A queue that outgrows its lane holds up those behind it who are bound elsewhere.
    others = UNSIGNALLED_VEH_S * lane.blocks_others + lane.collateral * own.rate
    alike, approach = 0.03, traffic.approaches[lane.approach]
    for beside in range(approach.first_lane, approach.first_lane + approach.lanes):
        same = 1.0 if kept[beside].group == own.group else min(1.0, kept[beside].jam / (own.jam + 0.01))
        alike += same * kept[beside].rate
        others += (1 - same) * kept[beside].rate
    model.weight[stream] = 1 + own.jam * (settings.jam + settings.held_up * others / alike)
    model.spillback[stream] = settings.spillback if lane.blocks_others else lane.collateral
    model.room[stream], model.oncoming[stream] = lane.storage, 1 - lane.turning
    model.stop[stream] = settings.stop_s * min(lane.speed_limit_m_s, 22) / 14


@fast_kernel
def _add_turner(stream: int, lane: Record, span: Record, approaches: np.ndarray, model: Record) -> None:
    first = approaches[lane.oncoming].first_lane - span.first_lane
    if lane.oncoming >= 0 and 0 <= first < span.lanes:
        at, model.turners = model.turners, model.turners + 1
        model.turner[at], model.first_oncoming[at] = stream, first
        model.last_oncoming[at] = first + approaches[lane.oncoming].lanes


@fast_kernel
def _add_crossing(stream: int, own: Record, model: Record, settings: Record) -> None:
    """A button tells of one person, and others join them at the crossing's usual rate."""
    at, model.crossings = model.crossings, model.crossings + 1
    model.crossing[at], model.button[at] = stream, own.group
    model.waiting[stream] = (own.busy_s > 0) * (1 + own.rate * own.busy_s)
    model.weight[stream] = settings.pedestrian * (1 + own.busy_s / IMPATIENT_S)
    model.stop[stream] = model.spillback[stream] = 0
    for tick in range(model.horizon + TICKS - FARTHEST):
        model.due[tick, stream] = own.rate * tick


@fast_kernel
def _add_priority(stream: int, lane: Record, tick_s: float, model: Record, flows: np.ndarray, settings: Record) -> None:
    """A copy of the lane with only the bus and those ahead of it, who share its weight."""
    copy, model.streams = model.streams, model.streams + 1
    ahead = min(lane.priority_behind, lane.queue + lane.approaching)
    model.waiting[copy], model.weight[copy] = ahead, settings.priority * lane.priority / (1 + ahead)
    model.stop[copy], model.spillback[copy] = model.stop[stream] * model.weight[copy], 0
    for tick in range(model.horizon + TICKS - FARTHEST):
        model.due[tick, copy] = tick * tick_s > lane.priority_due_s
    for row in flows:
        row.flow[0, copy], row.flow[1, copy] = row.flow[0, stream], row.flow[1, stream]
        row.opposed[copy], row.group[copy] = row.opposed[stream], row.group[stream]
