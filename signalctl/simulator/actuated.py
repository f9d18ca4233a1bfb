"""The `actuated` reference: SUMO's gap-out logic on a fixed program, set up as an engineer would.

Yellows, red clearances, walks and their clearances stay as they are. Each stage has one interval that can gap out,
down to the minimum greens, or be extended to a maximum in proportion to its fixed green.
"""

from dataclasses import replace
from itertools import groupby
from xml.etree.ElementTree import Element

import numpy as np

from signalctl.design.sumo_files import tl_logic
from signalctl.network.limits import MIN_GREEN_S
from signalctl.network.programs import Program, taking_over
from signalctl.network.reading import read_times
from signalctl.network.signal import Signal
from signalctl.network.steps import GREEN, among, letters_of

NAME = "online"  # no timetable switches away from a program of this name
MAX_GREEN_SHARE = 1.5  # of the fixed green; the Signal Timing Manual suggests 1.25 to 1.5
LEAST_EXTENSION_S = 10.0
LONGEST_GREEN_S = 60.0  # for a placeholder
SETTINGS = {"max-gap": "2", "detector-gap": "1", "jam-threshold": "5"}


def as_actuated(signal: Signal) -> Signal:
    """A program that is actuated already, or that a cabinet runs, stays as it is."""
    if signal.program.kind != "static" or signal.program.rings:
        return signal
    program = _ranged(signal)
    return replace(signal, program=program, reading=read_times(program, signal.links, signal.shown))


def actuated_elements(signal: Signal) -> list[Element]:
    if signal.program.kind != "static" or signal.program.rings:
        return []
    program = _ranged(signal)
    steps = [{"duration": s.duration_s, "state": s.state, "minDur": s.min_s, "maxDur": s.max_s} for s in program.steps]
    params = [Element("param", key=key, value=value) for key, value in SETTINGS.items()]
    # SUMO's gap-out logic crashes at an unregulated junction, where its delay-based one does the same job.
    nodes = {movement.getJunction() for movements in signal.links.movements for movement in movements}
    kind = "delay_based" if any("unregulated" in node.getType() for node in nodes) else "actuated"
    logic = tl_logic(signal.id, steps, program=NAME, kind=kind, offset_s=program.offset_s, params=params)
    return [logic, *taking_over(signal.id, signal.program, NAME)]


def _ranged(signal: Signal) -> Program:
    links, rules, own = signal.links, signal.own_limits, signal.program
    steps = [replace(step, min_s=None, max_s=None, next=()) for step in own.lap()]
    if own.is_placeholder:
        yellow_s = float(np.ceil(rules.yellow_s.max()))
        steps = [replace(s, duration_s=min(s.duration_s, yellow_s if s.is_change else LONGEST_GREEN_S)) for s in steps]
    program = replace(own, id=NAME, kind="actuated", steps=tuple(steps), timetable=())
    fixed = read_times(program, links, signal.shown).kept

    def shortfall_s(trial: Program) -> float:
        """The most by which it cuts a time below both the rules and the fixed program."""
        kept, worst_s = read_times(trial, links, signal.shown).kept, 0.0
        for name in ("min_green_s", "min_arrow_s", "clearance_s", "after_arrow_s"):
            needed_s = np.minimum(getattr(fixed, name), getattr(rules, name))
            short = getattr(kept, name) < needed_s
            worst_s = max(worst_s, (needed_s[short] - getattr(kept, name)[short]).max(initial=0))
        return float(np.ceil(worst_s))

    traffic = np.where(links.used & ~links.is_crossing, letters_of(step.state for step in steps), "r")
    for _, run in groupby(range(len(steps)), key=lambda at: "".join(traffic[at])):
        stage = list(run)
        # The longest interval takes up the slack. Beside a crossing, that is its walk or the green that follows it.
        at = max(stage, key=lambda at: steps[at].duration_s)
        step, stated = steps[at], own.lap()[at]
        if step.is_change or not among(traffic[at], GREEN).any() or step.duration_s <= MIN_GREEN_S:
            continue
        min_s = min(step.duration_s, stated.min_s or MIN_GREEN_S)
        extension_s = max(LEAST_EXTENSION_S, (MAX_GREEN_SHARE - 1) * sum(steps[own].duration_s for own in stage))
        max_s = stated.max_s or round(step.duration_s + extension_s)
        steps[at] = replace(step, min_s=min_s, max_s=max(min_s, max_s))
        steps[at] = replace(
            steps[at], min_s=min(step.duration_s, min_s + shortfall_s(replace(program, steps=tuple(steps))))
        )
    return replace(program, steps=tuple(steps))
