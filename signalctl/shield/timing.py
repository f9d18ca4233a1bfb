"""The shield's decisions, compiled. Time is in ticks since the run began.

A change of phase is scheduled whole: each group gets the tick at which its green ends or starts. The maximum cycle
is kept by looking ahead. A change is allowed only while some tour of phases, run afterwards at minimum greens, would
still start every group in time; holding is allowed only while some change will be.
"""

from enum import IntEnum

import numpy as np

from signalctl.compiled import kernel, record

NEVER = 1 << 40
LONG_AGO = -(1 << 20)
AMPLE = 15  # slack that is not worth improving on; it is worked out again when it runs out


class Override(IntEnum):
    NONE = 0
    CLEARANCE = 1
    MIN_GREEN = 2
    MAX_CYCLE = 3
    PHASE_ORDER = 4


SIGNAL = record(
    # Constant: its part of the shared arrays, and its limit.
    "first_phase phases first_group groups first_cell first_move first_gap first_tour tours max_cycle "
    # State: the phase shown or being changed to, the one before, and when the change began and is complete.
    "phase previous changed_at settled_at deadline override overrides",
    flags="fixed_order",
)
GROUP = record(
    "min_green yellow yellow_letter red_amber started_at ended_at cleared_at priority_at deadline", flags="cycles"
)
# `change`: how long a change to it takes; `ready_at`: when a clearance that is already running lets that be complete.
PHASE = record("earliest latest deadline change ready_at", flags="allowed")
TOUR = record("first length")
# What `Tables` says of a group in a phase and in a change, flattened into one array of flags.
GREEN, PRIORITY, LETTER_SHIFT = 1, 2, 2
ENDS, GIVES_WAY = 1, 2
RED, RED_AMBER, MINOR_GREEN = b"rug"


@kernel
def _earliest(signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, source: int, target: int) -> int:
    """The first tick from `now` at which every group that the change ends has had its minimum green."""
    move = signal["first_move"] + (source * signal["phases"] + target) * len(groups)
    for number in range(len(groups)):
        if table[move + number] & ENDS:
            now = max(now, groups[number].started_at + groups[number].min_green)
    return now


@kernel
def _change(
    signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, source: int, target: int
) -> tuple[int, int]:
    """Schedule a change in `groups`. Returns when it is complete, and the least time any group had to spare."""
    count = len(groups)
    move = signal["first_move"] + (source * signal["phases"] + target) * count
    before, after = signal["first_cell"] + source * count, signal["first_cell"] + target * count
    settled_at, slack = now, NEVER
    for number in range(count):
        group = groups[number]
        if table[move + number]:
            group.cleared_at = now
        if table[move + number] & ENDS:
            group.ended_at = now
            settled_at = max(settled_at, now + group.yellow)
            if not group.cycles:
                group.deadline = now + signal["max_cycle"]
    for number in range(count):
        group = groups[number]
        starts = table[after + number] & GREEN and (table[move + number] & ENDS or not table[before + number] & GREEN)
        if not starts and not table[after + number] & ~table[before + number] & PRIORITY:
            continue
        clear_at = now
        for foe in range(count):
            intergreen = table[signal["first_gap"] + foe * count + number]
            if intergreen >= 0:
                clear_at = max(clear_at, groups[foe].cleared_at + intergreen)
        if starts:
            # A crossing has no yellow, but it must still be seen to end.
            clear_at = max(clear_at, max(now, group.ended_at + max(group.yellow, 1)) + group.red_amber)
            slack = min(slack, group.deadline - clear_at)
            group.started_at = clear_at
            group.deadline = clear_at + signal["max_cycle"] if group.cycles else NEVER
        group.priority_at = clear_at
        settled_at = max(settled_at, clear_at)
    return settled_at, slack


@kernel
def tour_slack(
    signal: np.void,
    groups: np.ndarray,
    table: np.ndarray,
    order: np.ndarray,
    at: int,
    now: int,
    source: int,
    laps: int,
    floor: int,
) -> int:
    """The least time to spare in running `order` from position `at`; gives up on falling to `floor`."""
    slack = NEVER
    for step in range(laps * len(order)):
        target = order[(at + step) % len(order)]
        if target != source:
            now = _earliest(signal, groups, table, now, source, target)
            settled_at, spare = _change(signal, groups, table, now, source, target)
            now, source, slack = settled_at + 1, target, min(slack, spare)
            if slack <= floor:
                break
    return slack


@kernel
def _slack(
    signal: np.void, groups: np.ndarray, tours: np.ndarray, table: np.ndarray, now: int, target: int, work: np.ndarray
) -> int:
    """For how long a change to `target` at `now` could be put off and still meet every deadline; negative if not."""
    changed, toured = work[0, : len(groups)], work[1, : len(groups)]
    for number in range(len(groups)):
        changed[number] = groups[number]
    settled_at, own = _change(signal, changed, table, now, signal["phase"], target)
    best = -1
    for tour in tours[signal["first_tour"] : signal["first_tour"] + signal["tours"]]:
        order = table[tour.first : tour.first + tour.length]
        for at in range(len(order)):
            if best >= min(own, AMPLE):
                return min(best, own)
            if signal["fixed_order"] and order[at - 1] != target:
                continue
            for number in range(len(groups)):
                toured[number] = changed[number]
            best = max(best, tour_slack(signal, toured, table, order, at, settled_at + 1, target, 2, best))
    return min(best, own)


@kernel
def step(
    now: int,
    requests: np.ndarray,
    signals: np.ndarray,
    all_groups: np.ndarray,
    all_phases: np.ndarray,
    tours: np.ndarray,
    table: np.ndarray,
    work: np.ndarray,
    letters: np.ndarray,
    redraw: np.ndarray,
) -> int:
    """Act on each request at `now`, and work out what may be asked at the next tick.

    Updates each group's letter, fills `redraw` with the signals whose lights change and returns their number. Returns
    -1, with nothing changed, if a request names no phase.
    """
    for number in range(len(signals)):
        if not 0 <= requests[number] < signals[number].phases:
            return -1
    redrawn = 0
    for number in range(len(signals)):
        signal = signals[number]
        groups = all_groups[signal.first_group : signal.first_group + signal.groups]
        phases = all_phases[signal.first_phase : signal.first_phase + signal.phases]
        target = _grant(signal, phases, now, requests[number]) if now >= 0 else signal.phase
        changing = target != signal.phase
        if changing:
            signal.settled_at, _ = _change(signal, groups, table, now, signal.phase, target)
            signal.previous, signal.phase, signal.changed_at = signal.phase, target, now
        if changing or now < 0:
            _open_options(signal, groups, phases, table, work[0, : len(groups)])
        if 0 <= now <= signal.settled_at and _draw(signal, groups, table, now, letters[signal.first_group :]):
            redraw[redrawn] = number
            redrawn += 1
        _update_mask(signal, groups, phases, tours, table, now + 1, work)
    return redrawn


@kernel
def _draw(signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, letters: np.ndarray) -> bool:
    """Set each group's letter for this tick of a change. Returns whether any is new."""
    changed = False
    for number in range(len(groups)):
        group = groups[number]
        before = table[signal["first_cell"] + signal["previous"] * len(groups) + number]
        after = table[signal["first_cell"] + signal["phase"] * len(groups) + number]
        letter = after >> LETTER_SHIFT
        if now < group.ended_at + group.yellow:
            letter = group.yellow_letter
        elif not after & GREEN:
            # A letter such as `s` lets traffic move, so it waits for the change to end unless both phases show it.
            if now < signal["settled_at"] and before != after:
                letter = RED
        elif now < group.started_at:
            waiting = RED if before & GREEN else before >> LETTER_SHIFT
            letter = RED_AMBER if now >= group.started_at - group.red_amber else waiting
        elif now < group.priority_at:
            letter = MINOR_GREEN
        changed |= letters[number] != letter
        letters[number] = letter
    return changed


@kernel
def _grant(signal: np.void, phases: np.ndarray, now: int, request: int) -> int:
    current = signal["phase"]
    if phases[request].allowed:
        signal["override"] = Override.NONE
        return request
    following = (current + 1) % len(phases)
    out_of_order = signal["fixed_order"] and request != current and request != following
    if now <= signal["settled_at"]:
        signal["override"] = Override.CLEARANCE
    elif out_of_order:
        signal["override"] = Override.PHASE_ORDER
    else:
        signal["override"] = (
            Override.MIN_GREEN if request != current and now < phases[request].earliest else Override.MAX_CYCLE
        )
    signal["overrides"] += 1
    if out_of_order and phases[following].allowed:
        return following
    if phases[current].allowed:
        return current
    best = -1
    for step in range(1, len(phases)):
        other = (current + step) % len(phases)
        if phases[other].allowed and (best < 0 or phases[other].deadline < phases[best].deadline):
            best = other
    if best < 0:
        raise RuntimeError("the shield found no phase that keeps the rules")
    return best


@kernel
def _complete_at(
    signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, target: int, work: np.ndarray
) -> int:
    for number in range(len(groups)):
        work[number] = groups[number]
    return _change(signal, work, table, now, signal["phase"], target)[0]


@kernel
def _open_options(signal: np.void, groups: np.ndarray, phases: np.ndarray, table: np.ndarray, work: np.ndarray) -> None:
    signal["deadline"] = NEVER
    for number in range(len(groups)):
        signal["deadline"] = min(signal["deadline"], groups[number].deadline)
    for target in range(len(phases)):
        phase = phases[target]
        phase.earliest = _earliest(signal, groups, table, signal["settled_at"] + 1, signal["phase"], target)
        in_order = not signal["fixed_order"] or target == (signal["phase"] + 1) % len(phases)
        # An option whose `latest` is just before its `earliest` is yet to be worked out; any sooner, it is closed.
        phase.latest = phase.earliest - 1 if in_order and target != signal["phase"] else LONG_AGO
        phase.ready_at = _complete_at(signal, groups, table, phase.earliest, target, work)
        later = phase.earliest + signal["max_cycle"]
        phase.change = _complete_at(signal, groups, table, later, target, work) - later
        phase.deadline = NEVER
        for number in range(len(groups)):
            cell = signal["first_cell"] + number
            if table[cell + target * len(groups)] & ~table[cell + signal["phase"] * len(groups)] & GREEN:
                phase.deadline = min(phase.deadline, groups[number].deadline)


@kernel
def _update_mask(
    signal: np.void,
    groups: np.ndarray,
    phases: np.ndarray,
    tours: np.ndarray,
    table: np.ndarray,
    now: int,
    work: np.ndarray,
) -> None:
    can_hold = signal["deadline"] == NEVER
    for target in range(len(phases)):
        phase = phases[target]
        for tick in (max(now, phase.earliest), max(now + 1, phase.earliest)):
            if phase.latest == tick - 1:
                phase.latest = tick + _slack(signal, groups, tours, table, tick, target, work)
                if phase.latest < phase.earliest:
                    phase.latest = LONG_AGO
        phase.allowed = phase.earliest <= now <= phase.latest
        can_hold |= phase.latest > now
    phases[signal["phase"]].allowed = can_hold


@kernel
def least_durations(
    signal: np.void, groups: np.ndarray, table: np.ndarray, order: np.ndarray, durations: np.ndarray
) -> None:
    """Fill in, for each phase of `order` run at minimum greens, the ticks of the change into it and until the next.

    Leaves `groups` as they stand in that cycle when its first phase is reached, which becomes tick 0.
    """
    now, source = 1, order[0]
    for step in range(1, 3 * len(order) + 1):
        at = step % len(order)
        target = order[at]
        settled_at, _ = _change(signal, groups, table, now, source, target)
        leaves_at = _earliest(signal, groups, table, settled_at + 1, target, order[(at + 1) % len(order)])
        durations[0, at], durations[1, at] = settled_at - now, leaves_at - now
        now, source = leaves_at, target
    for group in groups:
        group.started_at, group.priority_at = group.started_at - settled_at, group.priority_at - settled_at
        group.ended_at, group.cleared_at = group.ended_at - settled_at, group.cleared_at - settled_at
        group.deadline -= settled_at * (group.deadline < NEVER)
