"""A first guess at the offsets along a corridor, from travel times and volumes."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from signalctl.design.cycle import lay_out
from signalctl.design.layout import Layout
from signalctl.design.signals import Signal
from signalctl.design.timing import Plan

FARTHEST_M = 1600  # platoons are worth keeping together for about a mile
PLATOON_SPEED = 0.9  # of the speed limit


class Link(NamedTuple):
    """The street from one signal to the next, with the movements that lead into it and out of it."""

    start: Signal
    end: Signal
    entering: list[str]
    leaving: list[str]
    travel_s: float


def find_links(layout: Layout, signals: Sequence[Signal]) -> Iterator[Link]:
    signal_at = {place.name: signal for signal in signals for place in signal.places}
    for start in signals:
        for place in start.places:
            for leg in place.legs.values():
                length_m = travel_s = 0.0
                onward = leg if leg in layout.outbound else None
                first = layout.outbound.get(leg)
                while onward and onward.far and onward.far.lanes and length_m < FARTHEST_M:
                    road, arrives = layout.inbound[onward.far], onward.far
                    length_m += road.length_m
                    travel_s += road.length_m / (PLATOON_SPEED * road.speed_m_s)
                    end = signal_at.get(arrives.junction)
                    if end and end is not start and length_m < FARTHEST_M:
                        entering = [name for name, movement in start.movements.items() if movement.target is first]
                        leaving = [name for name, movement in end.movements.items() if movement.source is road]
                        yield from [Link(start, end, entering, leaving, travel_s)] if entering else []
                    onward = None if end else arrives.exits.get("T")


def best_step_s(cycle_s: float, wishes: Iterable[tuple[float, float]]) -> int:
    """The offset from one signal to the next that best suits several platoons, each with its wish and its weight."""
    wishes = list(wishes)

    def cost(step_s: int) -> float:
        return sum(weight * ((step_s - wish_s + cycle_s / 2) % cycle_s - cycle_s / 2) ** 2 for wish_s, weight in wishes)

    return min(range(math.ceil(cycle_s)), key=cost)


def find_offsets(
    plans: Mapping[Signal, Plan], links: Iterable[Link], volume_vph: Mapping[Signal, Mapping[str, float]]
) -> dict[Signal, float]:
    """Offsets that stand, and others grown from them along the busiest links.

    A platoon that leaves in the middle of one green should arrive in the middle of the next.
    """

    def middle_s(signal: Signal, movements: list[str]) -> float:
        """After the signal's offset."""
        busiest = max(movements, key=lambda n: (volume_vph[signal].get(n, 0), signal.movements[n].turn == "straight"))
        cycle = lay_out(signal.timing, plans[signal].model_copy(update={"offset": 0}))
        greens = [cycle.windows[n] for n, phase in signal.timing.phases.items() if busiest in phase.movements]
        green = max(greens, key=lambda window: window.force_off_s - window.start_s, default=None)
        return cycle.zero_s + (green.start_s + green.force_off_s) / 2 if green else 0

    wishes: dict[tuple[Signal, Signal], list[tuple[float, float]]] = {}
    for start, end, entering, leaving, travel_s in links:
        if start in plans and end in plans and plans[start].cycle == plans[end].cycle:
            wish_s = middle_s(start, entering) + travel_s - middle_s(end, leaving)
            weight = 1 + max(volume_vph[start].get(name, 0) for name in entering)
            wishes.setdefault((start, end), []).append((wish_s, weight))
            wishes.setdefault((end, start), []).append((-wish_s, weight))
    busiest_first = sorted(wishes, key=lambda pair: -sum(weight for _, weight in wishes[pair]))
    offsets = {signal: plan.offset for signal, plan in plans.items() if "offset" in plan.model_fields_set}
    while len(offsets) < len(plans):
        if pair := next(((a, b) for a, b in busiest_first if a in offsets and b not in offsets), None):
            cycle_s = plans[pair[1]].cycle or 1
            offsets[pair[1]] = (offsets[pair[0]] + best_step_s(cycle_s, wishes[pair])) % cycle_s
        else:
            offsets[next(signal for signal in plans if signal not in offsets)] = 0
    return offsets
