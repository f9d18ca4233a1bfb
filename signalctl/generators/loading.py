"""Volumes that bring a sketch to a degree of saturation, and the cycle and splits that suit them."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from signalctl.design import webster
from signalctl.design.layout import Layout
from signalctl.design.model import Design
from signalctl.design.phasing import fill_phases
from signalctl.design.signals import Signal, find_signals
from signalctl.design.splits import CYCLE_STEP_S, Splitter
from signalctl.design.timing import Plan
from signalctl.generators.sketch import Sketch

Volumes = dict[str, dict[str, float]]
"""Vehicles an hour, by junction and movement."""

RARE_WALK_PER_HOUR = 15  # with fewer people a phase's split need not cover its walk, as most cycles go without
SPARE_S = 10  # of a cycle, beyond its minimum greens and walks
USUAL_CYCLE_S = 100
EVENING_PASSES, BISECTIONS = 3, 9


def loaded(sketch: Sketch, saturation: float, duration_s: int) -> Design:
    """The design whose fullest phase has this volume over capacity, with walks as often as people call for them."""
    layout = Layout(sketch.design())
    signals = find_signals(layout)
    for signal in signals:
        fill_phases(signal, mend=False)
    traffic = _Traffic(sketch, layout)
    planned = [_with_walks(signal, sketch, lambda per_hour: per_hour >= RARE_WALK_PER_HOUR) for signal in signals]
    called = [_with_walks(s, sketch, lambda per_hour: 1 - math.exp(-per_hour * USUAL_CYCLE_S / 3600)) for s in signals]

    def splitters(timed: list[Signal], volumes: Volumes) -> dict[str, Splitter]:
        return {signal.name: Splitter(layout.design, signal, volumes[signal.name], Plan()) for signal in timed}

    def common_cycle_s(volumes: Volumes) -> int:
        return max(_cycle_s(splitter, sketch.cycle_range_s) for splitter in splitters(planned, volumes).values())

    def room(volumes: Volumes) -> dict[str, float]:
        cycle_s = common_cycle_s(volumes)
        return {
            n: saturation / s.volume_to_capacity(s.splits(cycle_s), cycle_s)
            for n, s in splitters(called, volumes).items()
        }

    for _ in range(EVENING_PASSES):
        traffic.even_out(room(traffic.volumes()))
    for step in range(BISECTIONS):
        has_room = min(room(traffic.volumes()).values()) > 1
        traffic.entering_vph *= 2 ** ((1 if has_room else -1) / 2**step)

    volumes = traffic.volumes()
    design, cycle_s = sketch.design(duration_s, volumes), common_cycle_s(volumes)
    junctions = dict(design.junctions)
    for signal, splitter in zip(signals, splitters(planned, volumes).values(), strict=True):
        timing = {"cycle": float(cycle_s), "splits": splitter.splits(cycle_s)}
        plans = {name: plan.model_copy(update=timing) for name, plan in signal.timing.plans.items()}
        junctions[signal.name] = junctions[signal.name].model_copy(update=dict(signal.timing) | {"plans": plans})
    return design.model_copy(update={"junctions": junctions})


class _Traffic:
    """Vehicles enter from outside and turn in the sketch's proportions, so every link's volumes balance."""

    def __init__(self, sketch: Sketch, layout: Layout) -> None:
        self.legs = [leg for place in layout.places.values() for leg in place.legs.values() if leg.lanes]
        weights = [sketch.turning[leg.junction, leg.heading] for leg in self.legs]
        self.shares = [{turn: weight / sum(own.values()) for turn, weight in own.items()} for own in weights]
        onward = np.zeros((len(self.legs), len(self.legs)))
        for number, leg in enumerate(self.legs):
            for turn, share in self.shares[number].items():
                if far := leg.exits[turn].far:
                    onward[self.legs.index(far), number] += share
        self.passes = np.linalg.inv(np.eye(len(self.legs)) - onward)
        """[approach, entry]: how often a vehicle from that entry comes along that approach."""
        self.entering_vph = np.array(
            [0.0 if leg.far else sketch.entering_vph[leg.junction, leg.heading] for leg in self.legs]
        )

    def volumes(self) -> Volumes:
        volumes: Volumes = {leg.junction: {} for leg in self.legs}
        for leg, shares, per_hour in zip(self.legs, self.shares, self.passes @ self.entering_vph, strict=True):
            volumes[leg.junction] |= {leg.heading + turn: float(per_hour) * s for turn, s in shares.items()}
        return volumes

    def even_out(self, room: dict[str, float]) -> None:
        """Each entry grows by about the factor that the junctions on its vehicles' way have room for."""
        logs = np.log([room[leg.junction] for leg in self.legs])
        self.entering_vph *= np.exp(0.7 * logs @ self.passes / self.passes.sum(axis=0))


def _with_walks(signal: Signal, sketch: Sketch, share: Callable[[float], float]) -> Signal:
    """A copy to time, in which each phase needs a share of its walk that depends on the people an hour who use it."""
    phases = {}
    for number, phase in signal.timing.phases.items():
        per_hour = sum(sketch.people_per_hour[signal.name, heading] for heading in phase.crosswalks)
        phases[number] = phase.model_copy(update={"walk": share(per_hour) * phase.crossing_s, "ped_clearance": 0})
    return replace(signal, timing=signal.timing.model_copy(update={"phases": phases}))


def _cycle_s(splitter: Splitter, range_s: tuple[int, int]) -> int:
    ratios, lost_s = ([each[number] for number in splitter.critical] for each in (splitter.ratios, splitter.lost_s))
    cycle_s = max(webster.cycle_s(ratios, sum(lost_s), *range_s), splitter.shortest_cycle_s(walks=True) + SPARE_S)
    return CYCLE_STEP_S * math.ceil(cycle_s / CYCLE_STEP_S)
