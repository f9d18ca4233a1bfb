"""Scheduling changes of phase, and looking ahead through them. Compiled; time is in ticks since the run began.

A change is scheduled whole: each group gets the tick at which its green ends or starts. It schedules every walk that
the new phase brings, and the shield later drops those that nobody called. So looking ahead always sees the worst
case, and a button may be pressed at any time.
"""

import numpy as np

from signalctl.compiled import kernel, record

NEVER = 1 << 40
LONG_AGO = -(1 << 20)
AMPLE = 15  # slack that is not worth improving on; it is worked out again when it runs out

SIGNAL = record(
    # Constant: its part of the shared arrays, and its limit.
    "first_phase phases first_group groups first_crossing first_cell first_move first_length first_gap "
    "first_tour tours max_cycle "
    # State: the phase shown or being changed to, the one before, and when the change began and is complete.
    "phase previous changed_at settled_at deadline override overrides",
    flags="fixed_order",
)
GROUP = record(
    "min_green min_arrow yellow arrow_yellow red_revert red_amber yellow_letter "
    # `clear_at`: when the vehicles that conflict with it have cleared; `ended_before`: the end of the walk before.
    "started_at priority_at ended_at yellow_until clear_at ended_before deadline",
    flags="cycles pressed called walking",
)
TOUR = record("first length")
# What `Tables` says of a group in a phase and in a change, flattened into one array of flags.
GREEN, PRIORITY, LETTER_SHIFT = 1, 2, 2
ENDS, GIVES_WAY, STARTS, GAINS = 1, 2, 4, 8
# The kinds of `Tables.intergreens`.
PERMISSIVE, ARROW, ARROW_TO_PERMISSIVE = range(3)


@kernel
def _walks_clear_at(signal: np.void, groups: np.ndarray, table: np.ndarray, number: int, cell: int) -> int:
    """When the crossings let a group have the letter in `cell`."""
    count, clear_at = len(groups), LONG_AGO
    column = signal["first_gap"] + (ARROW if cell & PRIORITY else PERMISSIVE) * count * count + number
    for crossing in range(signal["first_crossing"], count):
        if table[column + crossing * count] >= 0:
            clear_at = max(clear_at, groups[crossing].ended_at + table[column + crossing * count])
    return clear_at


@kernel
def earliest(signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, source: int, target: int) -> int:
    """The first tick from `now` for a change. The green goes on while a crossing clears, as that costs nobody."""
    count, pair = len(groups), source * signal["phases"] + target
    before, after = signal["first_cell"] + source * count, signal["first_cell"] + target * count
    for number in range(count):
        move, group = table[signal["first_move"] + pair * count + number], groups[number]
        if move & ENDS:
            now = max(now, group.started_at + group.min_green)
        if move & (ENDS | GIVES_WAY) and table[before + number] & PRIORITY:
            now = max(now, group.priority_at + group.min_arrow)
        if move & (STARTS | GAINS):
            clear_at = _walks_clear_at(signal, groups, table, number, table[after + number])
            now = max(now, clear_at - table[signal["first_length"] + pair])
    return now


@kernel
def walk(signal: np.void, crossing: np.void, at: int) -> None:
    crossing["ended_before"] = crossing["ended_at"]
    crossing["started_at"], crossing["ended_at"] = at, at + crossing["min_green"]
    crossing["deadline"] = at + signal["max_cycle"]


@kernel
def change(
    signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, source: int, target: int
) -> tuple[int, int]:
    """Schedule a change in `groups`. Returns when it is complete, and the least time any group had to spare."""
    count = len(groups)
    move = signal["first_move"] + (source * signal["phases"] + target) * count
    before, after = signal["first_cell"] + source * count, signal["first_cell"] + target * count
    settled_at, slack = now, NEVER
    for number in range(signal["first_crossing"]):
        if not table[move + number] & (ENDS | GIVES_WAY):
            continue
        group, kind = groups[number], ARROW_TO_PERMISSIVE
        if table[move + number] & ENDS:
            kind = ARROW if table[before + number] & PRIORITY else PERMISSIVE
            group.ended_at, group.yellow_until = now, now + (group.arrow_yellow if kind == ARROW else group.yellow)
            settled_at = max(settled_at, group.yellow_until)
            if not group.cycles:
                group.deadline = now + signal["max_cycle"]
        row = signal["first_gap"] + (kind * count + number) * count
        for foe in range(count):
            if table[row + foe] >= 0:
                groups[foe].clear_at = max(groups[foe].clear_at, now + table[row + foe])
    for number in range(count):
        if not table[move + number] & (STARTS | GAINS):
            continue
        group = groups[number]
        at = max(now, group.clear_at, _walks_clear_at(signal, groups, table, number, table[after + number]))
        if table[move + number] & STARTS:
            red_from = max(group.yellow_until, group.ended_at)
            at = max(at, max(now, red_from) + group.red_amber, red_from + group.red_revert, group.ended_at + 1)
            slack = min(slack, group.deadline - at)
            if number >= signal["first_crossing"]:
                walk(signal, group, at)
            else:
                group.started_at, group.deadline = at, at + signal["max_cycle"] if group.cycles else NEVER
        if number < signal["first_crossing"]:
            group.priority_at = at
        settled_at = max(settled_at, at)
    return settled_at, slack


@kernel
def copy(groups: np.ndarray, into: np.ndarray) -> np.ndarray:
    for number in range(len(groups)):
        into[number] = groups[number]
    return into


@kernel
def measure_changes(signal: np.void, groups: np.ndarray, table: np.ndarray, work: np.ndarray) -> None:
    """Fill in how long each change takes when no earlier clearance is still running."""
    for pair in range(signal["phases"] ** 2):
        source, target = divmod(pair, signal["phases"])
        table[signal["first_length"] + pair] = change(signal, copy(groups, work), table, 0, source, target)[0]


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
            now = earliest(signal, groups, table, now, source, target)
            settled_at, spare = change(signal, groups, table, now, source, target)
            now, source, slack = settled_at + 1, target, min(slack, spare)
            if slack <= floor:
                break
    return slack


@kernel
def slack_of(
    signal: np.void, groups: np.ndarray, tours: np.ndarray, table: np.ndarray, now: int, target: int, work: np.ndarray
) -> int:
    """For how long a change to `target` at `now` could be put off and still meet every deadline; negative if not."""
    changed = copy(groups, work[0, : len(groups)])
    settled_at, own = change(signal, changed, table, now, signal["phase"], target)
    best = -1
    for tour in tours[signal["first_tour"] : signal["first_tour"] + signal["tours"]]:
        order = table[tour.first : tour.first + tour.length]
        for at in range(len(order)):
            if best >= min(own, AMPLE):
                return min(best, own)
            if not signal["fixed_order"] or order[at - 1] == target:
                toured = copy(changed, work[1, : len(groups)])
                best = max(best, tour_slack(signal, toured, table, order, at, settled_at + 1, target, 2, best))
    return min(best, own)


@kernel
def least_durations(
    signal: np.void, groups: np.ndarray, table: np.ndarray, order: np.ndarray, durations: np.ndarray
) -> None:
    """Fill in, for each phase of `order` run at minimum greens, the ticks of the change into it and until the next."""
    now, source = 1, order[0]
    for step in range(1, 3 * len(order) + 1):
        at = step % len(order)
        target = order[at]
        settled_at, _ = change(signal, groups, table, now, source, target)
        leaves_at = earliest(signal, groups, table, settled_at + 1, target, order[(at + 1) % len(order)])
        durations[0, at], durations[1, at] = settled_at - now, leaves_at - now
        now, source = leaves_at, target
