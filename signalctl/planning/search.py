"""Improving one signal's plan a little in each tick. Compiled.

It tries the last plan, some fresh starts and some random variations, and keeps whichever costs least.
"""

import numpy as np

from signalctl.compiled import Record, fast_kernel
from signalctl.planning.records import MOST_STAGES, OPEN, Lights
from signalctl.planning.rollout import play, rating

HOLDS = (1, 4, 10)  # ticks
TRIED = 3  # of the phases that could come now, the best rated


@fast_kernel
def move_on(signal: Record, plan: Record, stages: np.ndarray) -> None:
    """Bring the plan up to this tick, whether the signal followed it or not."""
    plan.put_off *= stages[0].phase == signal.phase
    if plan.stages > 1 and stages[1].phase == signal.phase:
        plan.stages = _delete(stages, plan.stages, 0)
    elif stages[0].phase != signal.phase:
        stages[0].phase, stages[0].duration = signal.phase, OPEN
    stages[0].duration -= stages[0].duration > 0


@fast_kernel
def improve(
    lights: Lights,
    model: Record,
    flows: np.ndarray,
    plan: Record,
    stages: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
    settings: Record,
    choices: np.ndarray,
) -> None:
    """Fills each of `choices` with that phase's rating, and the cost of the best plan that asks for it now."""
    trial, played, groups = scratch
    present, count, plan.cost = lights.signal.phase, len(choices), np.finfo(np.float32).max
    for stream in range(model.width):
        model.queue[stream] = model.waiting[stream]
    for phase in range(count):
        choices[phase].rating, choices[phase].load = rating(lights, 0, present, phase, model, flows), plan.load

    def attempt(length: int) -> None:
        cost, length = play(lights, model, flows, trial[:length], played, groups, settings, False)
        asked = choices[played[1].phase if length > 1 and not played[0].duration else present]
        asked.cost = min(asked.cost, cost)
        if cost < plan.cost:
            plan.cost, plan.stages = cost, _copy(played, length, stages)

    attempt(_copy(stages, plan.stages, trial))
    trial[0].phase = present
    for hold in HOLDS:
        trial[0].duration = hold
        attempt(1)
    for phase in range(count):
        if phase != present and lights.phases[phase].allowed and _rank(lights, choices, phase) < TRIED:
            for stay in (OPEN, 0):
                trial[0].duration, trial[1].phase, trial[1].duration = 0, phase, stay
                attempt(2)
    for _ in range(int(settings.variations + settings.variations_under_load * plan.load)):
        attempt(_vary(plan, trial, _copy(stages, plan.stages, trial), count))
    play(lights, model, flows, stages[: plan.stages], played, groups, settings, True)


@fast_kernel
def _rank(lights: Lights, choices: np.ndarray, phase: int) -> int:
    """How many of the changes that are allowed rate higher."""
    rank = 0
    for other in range(len(choices)):
        open = lights.phases[other].allowed and other != lights.signal.phase
        rank += open and choices[other].rating > choices[phase].rating
    return rank


@fast_kernel
def _vary(plan: Record, stages: np.ndarray, count: int, phases: int) -> int:
    """Change one stage, most often an early one. Returns the new number of stages."""
    at, kind = min(_draw(plan, count), _draw(plan, count)), _draw(plan, 10)
    ticks = 1 + _draw(plan, 3) if _draw(plan, 2) else 2 + _draw(plan, 8 + int(12 * plan.load))
    stage = stages[at]
    if kind < 5:
        # Longer or shorter: with all the rest moved along, or at the expense of a later stage.
        ticks = max(ticks * (1 - 2 * _draw(plan, 2)), -stage.duration)
        stage.duration += ticks
        other = at + 1 + (kind == 4) * _draw(plan, 4)
        if kind > 1 and other < count:
            stages[other].duration = max(0, stages[other].duration - ticks)
    elif kind == 5 and at + 1 < count:
        stages[at + 1].phase = _draw(plan, phases)
    elif kind == 6 and at + 1 < count:
        stage.duration += stages[at + 1].duration * _draw(plan, 2)
        count = _delete(stages, count, at + 1)
    elif kind == 7 and at + 2 < count:
        first, second = stages[at + 1], stages[at + 2]
        first.phase, second.phase = second.phase, first.phase
        first.duration, second.duration = second.duration, first.duration
    elif count < MOST_STAGES - 1:
        # A new stage: cut from this one, or added after it.
        for later in range(count, at, -1):
            stages[later] = stages[later - 1]
        count, cut = count + 1, _draw(plan, stage.duration + 1) * (kind == 8)
        stage.duration -= cut
        stages[at + 1].phase, stages[at + 1].duration = _draw(plan, phases), cut or OPEN * _draw(plan, 2)
    # What follows was fitted to the old stage, so half the time it is left to the rule of thumb.
    tail = _draw(plan, 4)
    for later in range(at + 1, count * (tail == 1)):
        stages[later].duration = OPEN
    return count if tail else min(count, at + 2)


@fast_kernel
def _draw(plan: Record, below: int) -> int:
    """From the signal's own stream (Knuth's MMIX generator), so that no other agent in the process can disturb it."""
    plan.draws = plan.draws * 6364136223846793005 + 1442695040888963407
    return ((plan.draws >> 33) & 0x7FFFFFFF) % below


@fast_kernel
def _copy(stages: np.ndarray, count: int, into: np.ndarray) -> int:
    for at in range(count):
        into[at] = stages[at]
    return count


@fast_kernel
def _delete(stages: np.ndarray, count: int, at: int) -> int:
    return at + _copy(stages[at + 1 :], count - at - 1, stages[at:])
