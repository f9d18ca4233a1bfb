"""Playing a plan forward on the shield's own schedule, and adding up its cost. Compiled.

Each stream is a fluid queue. Where the plan leaves off, a rule of thumb takes over: it goes to the phase that would
serve most per second, or to one that the maximum cycle is about to force.
"""

import numpy as np

from signalctl.compiled import Record, fast_kernel
from signalctl.planning.records import MOST_STAGES, OPEN, Lights
from signalctl.shield.changes import ENDS, LONG_AGO, STARTS, change, copy, earliest

STALLS_LAST = 25  # ticks
RATED_GREEN, GAP = 8, 3  # ticks
HOLD = 1.6  # the present phase's advantage
RESERVE = 0.35  # of the least cycle: a green that is due this soon comes next
NO_GAPS_VEH_S = 0.75  # of oncoming traffic
F = np.float32


@fast_kernel
def play(
    lights: Lights,
    model: Record,
    flows: np.ndarray,
    plan: np.ndarray,
    played: np.ndarray,
    scratch: np.ndarray,
    settings: Record,
    noting: bool,
) -> tuple[float, int]:
    """Returns the cost and the number of stages, which it writes to `played` as they ran.

    With `noting`, the model keeps what each stream sent in each tick.
    """
    now, signal, table = lights.now, lights.signal, lights.table
    groups = copy(lights.groups, scratch[: len(lights.groups)])
    for stream in range(model.width):
        model.queue[stream] = model.waiting[stream]
    previous, phase, began_at, settled_at = signal.previous, signal.phase, signal.changed_at, signal.settled_at
    tick, stage, read, cost, late = 0, 0, 0, 0.0, 0
    while True:
        lasting = int(tick > STALLS_LAST)
        _open(now, model, flows[previous], flows[phase], lasting, groups, began_at, settled_at, stage > 0, settings)
        duration, following, read = _next_stage(lights, plan, read, phase, stage == 0)
        started, ends = tick, max(tick, settled_at + 1 - now)
        if following != OPEN:
            ends = earliest(signal, groups, table, now + ends, phase, following) - now
        if stage or lights.phases[phase].allowed:
            ends = max(ends, tick + duration)
        decided = duration != OPEN and following != OPEN
        while tick < model.horizon and not (decided and tick >= ends):
            if tick >= ends:
                other = _rule_of_thumb(lights, tick, phase, groups, model, flows, stage == 0, duration)
                decided, ends = other != phase, tick + 2 + 2 * (tick > 24)
                if decided:
                    following = other if following == OPEN else following
                    ends = earliest(signal, groups, table, now + tick, phase, following) - now
                    continue
            # Steps lengthen as the forecast blurs.
            step = min(1 + (tick >= 14) + 2 * (tick >= 40), ends - tick, model.horizon - tick)
            cost += _advance(now, tick, step, model, flows[phase], lasting, groups)
            for at in range(tick, (tick + step) * noting):
                for stream in range(model.lanes):
                    model.sent[at, stream] = model.served[stream] / step
            tick += step
        played[stage].phase, played[stage].duration = phase, tick - started
        stage += 1
        if tick >= model.horizon or stage == MOST_STAGES - 1:
            return cost + _left_over(lights, groups, model) + model.lateness * late, stage
        if stage == 1 and now + tick > lights.phases[following].latest:
            late += now + tick - lights.phases[following].latest + 60 * (tick < 2)
        began_at = now + tick
        settled_at, spare = change(signal, groups, table, began_at, phase, following)
        _drop_idle_walks(signal, groups, table, phase, following, model)
        previous, phase, late = phase, following, late + max(0, -spare)


@fast_kernel
def _next_stage(lights: Lights, plan: np.ndarray, read: int, phase: int, first: bool) -> tuple[int, int, int]:
    """The duration of the stage at `read`, the phase after it, and where that stands in the plan."""
    if read == len(plan):
        return OPEN, OPEN, read
    duration, read = plan[read].duration, read + 1
    while read < len(plan) and plan[read].phase == phase:
        duration = OPEN if OPEN in (duration, plan[read].duration) else duration + plan[read].duration
        read += 1
    if read == len(plan) or not _may_follow(lights.signal, phase, plan[read].phase):
        return duration, OPEN, len(plan)
    if first and lights.phases[plan[read].phase].latest < lights.now:
        return duration, OPEN, len(plan)
    return duration, plan[read].phase, read


@fast_kernel
def _may_follow(signal: Record, phase: int, other: int) -> bool:
    return other != phase and (not signal.fixed_order or other == (phase + 1) % signal.phases)


@fast_kernel
def _move(signal: Record, table: np.ndarray, phase: int, other: int, group: int) -> int:
    return table[signal.first_move + (phase * signal.phases + other) * signal.groups + group]


@fast_kernel
def _open(
    now: int,
    model: Record,
    before: Record,
    after: Record,
    lasting: int,
    groups: np.ndarray,
    began_at: int,
    settled_at: int,
    in_yellow: bool,
    settings: Record,
) -> None:
    """Set each stream's flow for a new stage."""
    yellow_s, sneakers_veh = F(settings.yellow_used_s * in_yellow), F(settings.sneakers_veh * in_yellow)
    for stream in range(model.width):
        old, new = before.flow[lasting, stream], after.flow[lasting, stream]
        kept = min(old, new)
        model.kept[stream], model.gained[stream], model.ease[stream] = kept, new - kept, 1
        model.last[stream] = (old - kept) * yellow_s + sneakers_veh * before.opposed[stream] * F(new < F(0.05))
    for stream in range(model.streams):
        if model.gained[stream]:
            opens_at = groups[after.group[stream]].priority_at
            model.gained_at[stream] = (opens_at if opens_at >= began_at else settled_at) - now + settings.start_loss_s


@fast_kernel
def _advance(now: int, tick: int, step: int, model: Record, flows: Record, lasting: int, groups: np.ndarray) -> float:
    """Move the queues on by `step` ticks, and return their cost."""
    span, end, zero = F(step), F(tick + step), F(0)
    for at in range(model.turners):
        opposed = flows.opposed[model.turner[at]]
        if opposed:
            oncoming = zero
            for other in range(model.first_oncoming[at], model.last_oncoming[at]):
                near = max(model.queue[other], zero) + model.due[tick + step + 2, other] - model.due[tick, other]
                oncoming += model.oncoming[other] * min(flows.flow[lasting, other], near / (span + F(2)))
            # Turners have twice their mean flow when nobody is coming, and next to none against a full stream.
            gaps = max(0.2, 1 - float(oncoming) / NO_GAPS_VEH_S)
            model.ease[model.turner[at]] = 1 + opposed * (2 * gaps * gaps - 1)
    waits, stops = zero, zero
    due, then = model.due[tick], model.due[tick + step]
    for stream in range(model.width):
        arrived, green = then[stream] - due[stream], min(max(end - model.gained_at[stream], zero), span)
        capacity = (model.kept[stream] * span + model.gained[stream] * green) * model.ease[stream] + model.last[stream]
        # An idle green saves up some capacity, so that a lone vehicle passes whole.
        floor = -min(capacity, F(0.5))
        queue = max(max(model.queue[stream], floor) + arrived - capacity, floor)
        before, after = max(model.queue[stream], zero), max(queue, zero)
        served, mean = before + arrived - after, F(0.5) * (before + after)
        model.queue[stream], model.served[stream], model.last[stream] = queue, served, zero
        waits += model.weight[stream] * mean + model.spillback[stream] * max(mean - model.room[stream], zero)
        stops += model.stop[stream] * min(arrived, after)
    for at in range(model.crossings):
        walk = groups[model.button[at]]
        if walk.started_at <= now + tick + step and now + tick <= walk.ended_at:
            model.queue[model.crossing[at]] = 0
    return (model.discounted[tick + step] - model.discounted[tick]) * (waits + stops / span)


@fast_kernel
def _drop_idle_walks(
    signal: Record, groups: np.ndarray, table: np.ndarray, phase: int, following: int, model: Record
) -> None:
    """A change schedules every walk, but only those that are called, or likely to be by then, will run."""
    for at in range(model.crossings):
        if _move(signal, table, phase, following, model.button[at]) & STARTS:
            walk = groups[model.button[at]]
            if not walk.called and model.queue[model.crossing[at]] < 0.5:
                walk.started_at, walk.ended_at = LONG_AGO, walk.ended_before
            walk.called = False


@fast_kernel
def _left_over(lights: Lights, groups: np.ndarray, model: Record) -> float:
    """The cost of the queues that stand at the horizon, and of the greens that are overdue by then."""
    waits, end = F(0), model.horizon
    for stream in range(model.width):
        queue = max(model.queue[stream], F(0))
        waits += model.weight[stream] * queue + model.spillback[stream] * max(queue - model.room[stream], F(0))
    overdue = lights.now + end - _most_urgent(lights.signal, groups, lights.now + end)[1]
    return waits * (model.discounted[end + 1] - model.discounted[end]) * model.view_s + model.lateness * overdue


@fast_kernel
def _most_urgent(signal: Record, groups: np.ndarray, before: int) -> tuple[int, int]:
    """The group whose green is due first and its deadline, or -1 if none is due before that tick."""
    urgent = -1
    for group in range(len(groups)):
        if groups[group].deadline < before and (group < signal.first_crossing or groups[group].called):
            urgent, before = group, groups[group].deadline
    return urgent, before


@fast_kernel
def rating(lights: Lights, tick: int, phase: int, other: int, model: Record, flows: np.ndarray) -> float:
    """What going from `phase` to `other`, or staying if they are one, would serve per second."""
    signal, lasting, staying = lights.signal, int(tick > STALLS_LAST), other == phase
    green = GAP if staying else RATED_GREEN
    lost = 0 if staying else lights.table[signal.first_length + phase * signal.phases + other] + 1
    old, new = flows[phase].flow[lasting], flows[other].flow[lasting]
    served, due, then = F(0), model.due[tick], model.due[tick + green]
    for stream in range(model.width):
        capacity = new[stream] * F(green) + min(old[stream], new[stream]) * F(lost)
        served += model.weight[stream] * min(capacity, max(model.queue[stream], F(0)) + then[stream] - due[stream])
    for at in range(model.crossings):
        if _move(signal, lights.table, phase, other, model.button[at]) & STARTS:
            served += model.weight[model.crossing[at]] * model.queue[model.crossing[at]]
    return float(served) / (green + lost)


@fast_kernel
def _rule_of_thumb(
    lights: Lights,
    tick: int,
    phase: int,
    groups: np.ndarray,
    model: Record,
    flows: np.ndarray,
    first: bool,
    duration: int,
) -> int:
    """The phase to be in. It may be the present one only if the plan left its `duration` open."""
    signal, now = lights.signal, lights.now + tick
    urgent, _ = _most_urgent(signal, groups, now + int(RESERVE * model.least_cycle) + 4)
    best, most = -1, -1e9
    if urgent < 0 and duration == OPEN:
        best, most = phase, 0.01 + HOLD * rating(lights, tick, phase, phase, model, flows)
    for other in range(signal.phases):
        if _may_follow(signal, phase, other):
            value = max(rating(lights, tick, phase, other, model, flows), 0.1 * signal.fixed_order)
            value += 1e3 * (urgent >= 0 and _move(signal, lights.table, phase, other, urgent) & (STARTS | ENDS) > 0)
            value -= 1e6 * (first and lights.phases[other].latest < now)
            if value > most:
                best, most = other, value
    return best
