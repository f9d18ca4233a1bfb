"""The shield's decisions in each tick. Compiled.

The maximum cycle is kept by looking ahead. A change is allowed only while some tour of phases, run afterwards at
minimum greens, would still start every group in time; holding is allowed only while some change will be.
"""

from enum import IntEnum

import numpy as np

from signalctl.compiled import kernel, record
from signalctl.shield.changes import (
    GREEN,
    LETTER_SHIFT,
    LONG_AGO,
    NEVER,
    STARTS,
    change,
    copy,
    earliest,
    slack_of,
    walk,
)


class Override(IntEnum):
    NONE = 0
    CLEARANCE = 1
    MIN_GREEN = 2
    MAX_CYCLE = 3
    PHASE_ORDER = 4


# `change`: how long a change to it takes; `ready_at`: when the earliest one would be complete.
PHASE = record("earliest latest deadline change ready_at", flags="allowed")
RED, RED_AMBER, MINOR_GREEN = b"rug"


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
        has_crossings = signal.first_crossing < signal.groups
        renewed = now < 0 or (has_crossings and _take_calls(signal, groups, now))
        target = _grant(signal, phases, now, requests[number]) if now >= 0 else signal.phase
        if target != signal.phase:
            signal.settled_at, _ = change(signal, groups, table, now, signal.phase, target)
            signal.previous, signal.phase, signal.changed_at, renewed = signal.phase, target, now, True
        if has_crossings and now >= 0:
            renewed |= _serve_calls(signal, groups, tours, table, now, requests[number] == signal.phase, work)
        if renewed:
            _open_options(signal, groups, phases, table, now + 1, work[0, : len(groups)])
        drawing = now >= 0 and (has_crossings or now <= signal.settled_at)
        if drawing and _draw(signal, groups, table, now, letters[signal.first_group :]):
            redraw[redrawn] = number
            redrawn += 1
        _update_mask(signal, groups, phases, tours, table, now + 1, work)
    return redrawn


@kernel
def _take_calls(signal: np.void, groups: np.ndarray, now: int) -> bool:
    """A walk is due within the maximum cycle of its call. Returns whether there is a new one."""
    fresh = False
    for crossing in groups[signal["first_crossing"] :]:
        crossing.walking &= now < crossing.ended_at
        if not crossing.called:
            crossing.deadline = max(crossing.deadline, now + signal["max_cycle"])
            crossing.called = crossing.pressed and not crossing.walking
            fresh |= crossing.called
    return fresh


@kernel
def _serve_calls(
    signal: np.void, groups: np.ndarray, tours: np.ndarray, table: np.ndarray, now: int, staying: bool, work: np.ndarray
) -> bool:
    """Start the walks that are called, and drop the others. Returns whether the schedule has changed.

    A later call is answered in the same phase if the agent is `staying` in it.
    """
    altered = False
    for number in range(signal["first_crossing"], len(groups)):
        crossing = groups[number]
        if crossing.started_at == now and crossing.called:
            crossing.called, crossing.walking = False, True
        elif crossing.started_at == now or (
            staying and crossing.called and _may_walk(signal, groups, table, now, number)
        ):
            tried = copy(groups, work[2, : len(groups)])
            if crossing.called:
                walk(signal, tried[number], now)
                tried[number].called, tried[number].walking = False, True
            else:
                tried[number].started_at, tried[number].ended_at = LONG_AGO, crossing.ended_before
            # Even dropping a walk can break a tight cycle, as the greens that then start early are due again early.
            if _can_go_on(signal, tried, tours, table, max(now, signal["settled_at"]) + 1, work):
                groups[number], altered = tried[number], True
    return altered


@kernel
def _may_walk(signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, number: int) -> bool:
    crossing, cell = groups[number], table[signal["first_cell"] + signal["phase"] * len(groups) + number]
    ready_at = max(signal["settled_at"] + 1, crossing.clear_at, crossing.ended_at + crossing.red_revert)
    return cell & GREEN and now >= ready_at


@kernel
def _in_order(signal: np.void, target: int) -> bool:
    following = (signal["phase"] + 1) % signal["phases"]
    return target != signal["phase"] and (target == following or not signal["fixed_order"])


@kernel
def _can_go_on(
    signal: np.void, groups: np.ndarray, tours: np.ndarray, table: np.ndarray, now: int, work: np.ndarray
) -> bool:
    for target in range(signal["phases"]):
        at = earliest(signal, groups, table, now, signal["phase"], target)
        if _in_order(signal, target) and slack_of(signal, groups, tours, table, at, target, work) >= 0:
            return True
    return False


@kernel
def _draw(signal: np.void, groups: np.ndarray, table: np.ndarray, now: int, letters: np.ndarray) -> bool:
    """Set each group's letter for this tick. Returns whether any is new."""
    changed = False
    for number in range(len(groups)):
        group = groups[number]
        before = table[signal["first_cell"] + signal["previous"] * len(groups) + number]
        after = table[signal["first_cell"] + signal["phase"] * len(groups) + number]
        letter = after >> LETTER_SHIFT
        if number >= signal["first_crossing"]:
            letter = letter if group.walking else RED
        elif now < group.yellow_until:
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
def _open_options(
    signal: np.void, groups: np.ndarray, phases: np.ndarray, table: np.ndarray, now: int, work: np.ndarray
) -> None:
    signal["deadline"] = NEVER
    for group in groups:
        signal["deadline"] = min(signal["deadline"], group.deadline)
    for target in range(len(phases)):
        phase, pair = phases[target], signal["phase"] * len(phases) + target
        phase.earliest = earliest(signal, groups, table, max(now, signal["settled_at"] + 1), signal["phase"], target)
        # An option whose `latest` is just before its `earliest` is yet to be worked out; any sooner, it is closed.
        phase.latest = phase.earliest - 1 if _in_order(signal, target) else LONG_AGO
        phase.ready_at = change(signal, copy(groups, work), table, phase.earliest, signal["phase"], target)[0]
        phase.change, phase.deadline = table[signal["first_length"] + pair], NEVER
        for number in range(len(groups)):
            due = number < signal["first_crossing"] or groups[number].called
            shown = table[signal["first_cell"] + signal["phase"] * len(groups) + number] & GREEN
            if due and not shown and table[signal["first_move"] + pair * len(groups) + number] & STARTS:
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
    latest = NEVER if signal["deadline"] == NEVER else LONG_AGO
    for target in range(len(phases)):
        phase = phases[target]
        for tick in (max(now, phase.earliest), max(now + 1, phase.earliest)):
            if phase.latest == tick - 1:
                phase.latest = tick + slack_of(signal, groups, tours, table, tick, target, work)
                if phase.latest < phase.earliest:
                    phase.latest = LONG_AGO
        latest = max(latest, phase.latest)
    for phase in phases:
        phase.allowed = phase.earliest <= now <= phase.latest
    phases[signal["phase"]].allowed = latest > now
