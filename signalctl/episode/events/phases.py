"""The events of one signal's phases: as its controller timed them, or else as its lights show them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from signalctl.design.controller.rings import Controller
from signalctl.design.timing import Cabinet
from signalctl.episode.details.file import PERMISSIVE, PROTECTED, YELLOW
from signalctl.episode.details.lights import Lights
from signalctl.episode.events import codes
from signalctl.episode.events.codes import Event
from signalctl.episode.events.numbering import Numbered
from signalctl.network.limits import LONGEST_CLEARANCE_S
from signalctl.network.signal import Signal

PRESS_S, STAMP_S = 0.2, 0.1


def _service(number: int, green_s: float, yellow_s: float, red_s: float, clear_s: float) -> Iterator[Event]:
    """The codes that real controllers stamp together."""
    for time_s, *stamped in (
        (green_s, codes.PHASE_ON, codes.GREEN),
        (yellow_s, codes.GREEN_END, codes.YELLOW),
        (red_s, codes.YELLOW_END, codes.RED_CLEARANCE),
        (clear_s, codes.RED_CLEARANCE_END, codes.INACTIVE),
    ):
        yield from ((time_s, int(code), number) for code in stamped)


def as_timed(controller: Controller) -> Iterator[Event]:
    for green in controller.greens:
        yield from _service(green.phase, green.start_s, green.end_s, green.red_s, green.clear_s)
        yield green.end_s, codes.TERMINATION[green.reason], green.phase
    for number, start_s in controller.green_since_s.items():
        yield from _service(number, start_s, inf, inf, inf)


def plan_changes(cabinet: Cabinet, begin_s: float) -> Iterator[Event]:
    plans = list(cabinet.timing.plans.values())
    times_s = begin_s, *(start_s for start_s, _ in cabinet.schedule if start_s > begin_s)
    for plan, (time_s, *_) in groupby(times_s, cabinet.plan_at):
        yield time_s, codes.PATTERN, plans.index(plan) + 1 if plan.cycle else codes.FREE
        yield time_s, codes.CYCLE, round(plan.cycle or 0)
        yield time_s, codes.OFFSET, round(plan.offset)


def as_shown(signal: Signal, lights: Lights, number: int, phase: Numbered) -> Iterator[Event]:
    """Why a green ended cannot be seen, so no reason is given."""
    links, least = (phase.protects, PROTECTED) if phase.protects else (phase.permits or phase.crossings, PERMISSIVE)
    if not links:
        return
    shown, limits = lights.shown[:, links], signal.limits
    greens, yellows = (
        _spells(lights, (shown >= least).all(axis=1)),
        dict(_spells(lights, (shown == YELLOW).any(axis=1))),
    )
    foes = lights.shown[:, signal.links.foes[links].any(axis=0)]
    foes_go_s = lights.changes_s[1:-1][((foes[1:] >= PERMISSIVE) & (foes[1:] > foes[:-1])).any(axis=1)]
    clearance_s = limits.clearance_s[links].clip(0, LONGEST_CLEARANCE_S).max()
    for (begin_s, end_s), again_s in zip(greens, [*(begin_s for begin_s, _ in greens[1:]), inf], strict=False):
        foe_s = min([again_s, *foes_go_s[np.searchsorted(foes_go_s, end_s) :][:1]])
        # SUMO has no letter for the yellow arrow before a permissive green.
        unseen_s = limits.arrow_yellow_s[links].max() if phase.protects else 0
        red_s = yellows.get(end_s, min(end_s + unseen_s, foe_s))
        clear_s = max(red_s, min(red_s + clearance_s, foe_s))
        # Some programs go from yellow straight to green, and tools cannot order what has one stamp.
        yield from _service(number, begin_s, end_s, *np.minimum((red_s, clear_s), again_s - STAMP_S))


def walks(signal: Signal, lights: Lights, number: int, phase: Numbered, flashing_s: float | None) -> Iterator[Event]:
    """Without a `flashing_s` of the controller's, that is the time that the rules give people to get across."""
    if flashing_s is None:
        flashing_s = signal.limits.clearance_s[phase.crossings].max(initial=0)
    spells = _spells(lights, (lights.shown[:, phase.crossings] >= PERMISSIVE).any(axis=1))
    for (begin_s, end_s), again_s in zip(spells, [*(begin_s for begin_s, _ in spells[1:]), inf], strict=False):
        yield begin_s, codes.WALK, number
        yield end_s, codes.FLASHING, number
        if end_s + flashing_s < again_s:
            yield end_s + flashing_s, codes.DONT_WALK, number


def presses(lights: Lights, number: int, phase: Numbered, times_s: Iterable[float]) -> Iterator[Event]:
    """`times_s` are all the ticks at which someone waited. The first before each walk counts as the press."""
    spells = _spells(lights, (lights.shown[:, phase.crossings] >= PERMISSIVE).any(axis=1))
    answered_s = -inf
    for time_s in sorted(times_s):
        if time_s > answered_s:
            begin_s, answered_s = next((spell for spell in spells if spell[1] >= time_s), (inf, inf))
            if time_s < begin_s:
                yield time_s, codes.PEDESTRIAN_CALL, number
                yield time_s, codes.BUTTON_ON, number
                yield time_s + PRESS_S, codes.BUTTON_OFF, number


def _spells(lights: Lights, holds: ArrayLike) -> list[tuple[float, float]]:
    return [(begin_s, end_s) for begin_s, end_s, held in zip(*lights.spells(np.asarray(holds)), strict=True) if held]
