"""A plan laid out in time: when each phase runs if all are called throughout."""

from typing import NamedTuple

from signalctl.design.timing import Plan, Timing


class Window(NamedTuple):
    """Seconds from the first barrier."""

    start_s: float
    force_off_s: float
    end_s: float


class Cycle(NamedTuple):
    length_s: float
    zero_s: float
    """When the first barrier is crossed by the master clock, within the cycle."""
    windows: dict[int, Window]


def lay_out(timing: Timing, plan: Plan) -> Cycle:
    """A plan that runs free is laid out by its maximum greens."""
    splits, lengths = timing.splits(plan), timing.barrier_lengths(plan)
    length_s = plan.cycle or sum(lengths)
    lengths[lengths.index(max(lengths))] += length_s - sum(lengths)
    windows = {}
    for ring in timing.sequence(plan):
        for barrier, side in enumerate(ring):
            start_s = sum(lengths[:barrier])
            for number in side:
                end_s = sum(lengths[: barrier + 1]) if number == side[-1] else start_s + splits[number]
                windows[number] = Window(start_s, end_s - timing.phases[number].clearance_s, end_s)
                start_s = end_s
    main = [(windows[number], timing.phases[number]) for number in timing.coordinated(plan)]
    reference_s = {
        "first_green": min(window.start_s for window, _ in main),
        "last_green": max(window.start_s for window, _ in main),
        "yellow": min(window.force_off_s for window, _ in main),
        "end": min(window.end_s for window, _ in main),
        "flashing": min(window.force_off_s - (phase.ped_clearance or 0) for window, phase in main),
    }[plan.reference]
    return Cycle(length_s, round(plan.offset - reference_s, 3) % length_s, windows)
