"""Volumes that bring a sketch to a degree of saturation, and the cycle and splits that suit them."""

import math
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
EVENING_PASSES, SCALING_PASSES = 3, 6


def loaded(sketch: Sketch, saturation: float, duration_s: int) -> Design:
    """The design in which the fullest phase of its own plan has this volume over capacity."""
    layout = Layout(sketch.design())
    signals = find_signals(layout)
    for signal in signals:
        fill_phases(signal, mend=False)
    traffic = _Traffic(sketch, layout)
    timed = {signal.name: _without_rare_walks(signal, sketch) for signal in signals}
    for remaining in reversed(range(EVENING_PASSES + SCALING_PASSES)):
        volumes = traffic.volumes()
        splitters = {name: _splitter(layout.design, signal, volumes) for name, signal in timed.items()}
        if remaining >= SCALING_PASSES // 2:  # then it stands, or the volumes would chase it
            cycle_s = max(_cycle_s(splitter, sketch.cycle_range_s) for splitter in splitters.values())
        splits = {name: splitter.splits(cycle_s) for name, splitter in splitters.items()}
        room = {name: saturation / splitters[name].volume_to_capacity(splits[name], cycle_s) for name in splits}
        if remaining >= SCALING_PASSES:
            traffic.even_out({place.name: room[signal.name] for signal in signals for place in signal.places})
        else:
            traffic.entering_vph *= min(room.values()) ** 0.85  # turns that give way fill faster than their volume
    design = sketch.design(duration_s, volumes)
    junctions = dict(design.junctions)
    for signal in signals:
        timing = {"cycle": float(cycle_s), "splits": splits[signal.name]}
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
            volumes[leg.junction] |= {leg.heading + turn: round(float(per_hour) * s, 2) for turn, s in shares.items()}
        return volumes

    def even_out(self, room: dict[str, float]) -> None:
        """Each entry grows by about the factor that the junctions on its vehicles' way have room for."""
        logs = np.log([room[leg.junction] for leg in self.legs])
        self.entering_vph *= np.exp(0.7 * logs @ self.passes / self.passes.sum(axis=0))


def _without_rare_walks(signal: Signal, sketch: Sketch) -> Signal:
    phases = dict(signal.timing.phases)
    for number, phase in phases.items():
        crosswalks = map(signal.locate, phase.crosswalks)
        if sum(sketch.people_per_hour[place.name, leg] for place, leg in crosswalks) < RARE_WALK_PER_HOUR:
            phases[number] = phase.model_copy(update={"crosswalks": ()})
    return replace(signal, timing=signal.timing.model_copy(update={"phases": phases}))


def _splitter(design: Design, signal: Signal, volumes: Volumes) -> Splitter:
    own = {signal.name_of(place, name): vph for place in signal.places for name, vph in volumes[place.name].items()}
    return Splitter(design, signal, own, Plan())


def _cycle_s(splitter: Splitter, range_s: tuple[int, int]) -> int:
    ratios, lost_s = ([each[number] for number in splitter.critical] for each in (splitter.ratios, splitter.lost_s))
    cycle_s = max(webster.cycle_s(ratios, sum(lost_s), *range_s), splitter.shortest_cycle_s(walks=True) + SPARE_S)
    return CYCLE_STEP_S * math.ceil(cycle_s / CYCLE_STEP_S)
