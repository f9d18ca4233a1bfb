"""What one search is given: a scenario, and what each of its signals may run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

from signalctl.design import capacity, names
from signalctl.design.defaults import Completed
from signalctl.design.demand import PEDESTRIANS_PER_HOUR
from signalctl.design.model import Design
from signalctl.design.signals import Signal
from signalctl.design.timing import Cabinet
from signalctl.episode.loop import Site
from signalctl.retiming.model import Stated
from signalctl.retiming.plan import AnyTiming, Plan, present_timing
from signalctl.retiming.rings import Phasing
from signalctl.retiming.sequences import Sequence, sequences_of
from signalctl.retiming.survey import Movement

Choices = list[Sequence] | Phasing
"""A fixed-time signal's sequences, the nearest to its present program first, or a controller's phases."""


class Freedom(NamedTuple):
    shortest_cycle_s: int = 30
    permit_lefts: bool = False
    keep_pretimed: bool = False
    most_plans: int = 1


@dataclass(frozen=True)
class Problem:
    site: Site
    sequences: list[Choices]
    present: Plan
    stated: dict[tuple[str, int], Stated]
    counted_veh_s: dict[Movement, float]
    shortest_cycle_s: int

    @classmethod
    def of(cls, site: Site, freedom: Freedom, whole: Completed | None = None) -> Self:
        """`whole` is the scenario's design, if it has one."""
        designed = {names.sumo_id(signal.name): signal for signal in whole.signals} if whole else {}
        fixed_order = site.scenario.rules.phase_order == "fixed"
        sequences: list[Choices] = []
        present: list[AnyTiming] = []
        stated: dict[tuple[str, int], Stated] = {}
        counted_veh_s: dict[Movement, float] = {}
        for signal in site.network.signals:
            if not (cabinet := signal.program.cabinet):
                sequences.append(found := sequences_of(site.network, signal, fixed_order, freedom.permit_lefts))
                present.append(present_timing(signal, found[0], freedom.shortest_cycle_s))
                continue
            people_s, counted = {}, True
            if whole and (own := designed.get(signal.id)):
                people_s = _people_s(whole.design, own, site.scenario.demand_scale)
                flows_veh_s = dict(_counted_veh_s(site, whole.design, own))
                counted_veh_s, counted = counted_veh_s | flows_veh_s, any(flows_veh_s.values())
                stated |= {(signal.id, link): facts for link, facts in _stated(whole.design, own, cabinet)}
            plan = cabinet.plan_at(site.scored_from_s)
            sequences.append(phasing := Phasing(cabinet, plan, signal.links, people_s, counted, freedom.keep_pretimed))
            present.append(phasing.found)
        return cls(site, sequences, tuple(present), stated, counted_veh_s, freedom.shortest_cycle_s)


def _people_s(design: Design, signal: Signal, scale: float) -> dict[int, float]:
    def per_hour(crosswalk: str) -> float:
        place, heading = signal.locate(crosswalk)
        counts = (place.junction.pedestrians.get(period, {}) for period in design.simulated_s)
        return fmean(count.get(heading, PEDESTRIANS_PER_HOUR) for count in counts)

    phases = signal.timing.phases.items()
    return {n: scale * sum(map(per_hour, phase.crosswalks)) / 3600 for n, phase in phases if phase.crosswalks}


def _counted_veh_s(site: Site, design: Design, signal: Signal) -> Iterator[tuple[Movement, float]]:
    """The means over the time that is simulated."""
    spans_s = design.simulated_s.items()
    lengths_s = {period: max(0, min(end_s, site.closing_s) - begin_s) + 1e-6 for period, (begin_s, end_s) in spans_s}
    for name, movement in signal.movements.items():
        place, own = signal.locate(name)
        per_hour = fmean([place.junction.volumes.get(p, {}).get(own, 0) for p in lengths_s], list(lengths_s.values()))
        yield (movement.source.edges[-1], movement.target.edges[0]), site.scenario.demand_scale * per_hour / 3600


def _stated(design: Design, signal: Signal, cabinet: Cabinet) -> Iterator[tuple[int, Stated]]:
    for name, movement in signal.movements.items():
        place, own = signal.locate(name)
        lanes = [lane for lane in place.legs[own[:2]].approach.lanes or () if own[2:] in lane.turns]
        bay_m = max((lane.bay or math.inf for lane in lanes), default=math.inf) * design.unit_m
        headway_s = 3600 / capacity.saturation_vph(design, place.junction, own, movement.turn)
        yield from ((link, Stated(headway_s, bay_m)) for link in cabinet.links.get(name, ()))
