"""A design's junction by the Highway Capacity Manual's method (chapter 19), from `transportations-library`."""

import json
from collections import defaultdict
from collections.abc import Mapping
from itertools import permutations
from typing import Any, NamedTuple

from signalctl.design import capacity, names
from signalctl.design.demand import pedestrians_per_hour
from signalctl.design.layout import Place
from signalctl.design.legs import Leg
from signalctl.design.model import Design
from signalctl.design.signals import Signal
from signalctl.design.timing import Plan

MPH_M_S = 0.44704
FEWEST_GREENS = (
    0.25  # a cycle. A phase that is seldom called has a mean green near zero, which says nothing of its capacity
)
_SIDES = {"back": "left", "left": "left", "straight": "through", "right": "right"}
_STREETS = (("EB", "WB"), ("NB", "SB"))
_SHARED_LANE = {
    **dict.fromkeys(
        ("volume_left", "volume_rtor", "exclusive_left_lanes", "through_lanes", "exclusive_right_lanes"), 0
    ),
    **{"volume_through": 1, "volume_right": 1, "shared_left_through_lane": False, "shared_right_through_lane": True},
    **{"left_turn_mode": "NotPresent", "left_turn_sequence": "PermPerm", "left_phase": None},
}
_UNADJUSTED = {
    **dict.fromkeys(("volume_rtor", "initial_queue_through_veh", "initial_queue_left_veh", "grade_pct"), 0),
    **dict.fromkeys(("bike_flow_ph", "parking_maneuvers_h", "bus_stops_h"), 0),
    "upstream_filtering_i": 1,
    "parking_present": False,
    "opposing_right_turn_influences_gaps": True,
    "lane_width_ft": 12,
    "receiving_lanes": 2,
}


class Service(NamedTuple):
    """What one movement brings and gets. Seconds, greens and arrows are means per cycle."""

    volume_vph: float
    green_s: float
    arrow_s: float
    """The protected part of the green."""
    greens: float = 1
    arrows: float = 1
    platoon_ratio: float = 1


class Estimate(NamedTuple):
    delay_s: float
    volume_to_capacity: float


def lane_groups(inputs: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The library's results for inputs in its own terms.

    At a junction with no shared lane, version 0.3.7 stops iterating before a permitted left turn has been given any
    gaps. So each street is analysed by itself, across from a stand-in that has one; the method keeps streets apart.
    """
    from transportations_library import SignalizedIntersection

    groups = []
    for street, across in permutations(_STREETS):
        if own := [approach for approach in inputs["approaches"] if approach["direction"] in street]:
            stand_in = own[0] | _SHARED_LANE | {"direction": across[0]}
            junction = SignalizedIntersection(json.dumps({**inputs, "approaches": [*own, stand_in]}))
            junction.analyze()
            groups += [group for group in json.loads(junction.lane_groups_json()) if group["direction"] in street]
    return groups


def estimates(
    design: Design, signal: Signal, place: Place, services: Mapping[str, Service], cycle_s: float, hours: float
) -> dict[str, Estimate]:
    """By movement. Empty for a junction of more than two streets, or if an approach with traffic gets no green."""
    junction = _Junction(design, signal, place, services)
    directions = _directions([leg for leg in place.legs.values() if any(junction.sides(leg).values())])
    approaches = [junction.approach(leg, direction) for direction, leg in directions.items()]
    if not approaches or None in approaches:
        return {}
    is_pretimed = any(plan.pretimed for plan in signal.timing.plans.values())
    inputs = {
        "cycle_length_s": cycle_s,
        "analysis_period_h": hours,
        "base_saturation_flow": junction.base_vph,
        "area_type_cbd": False,
        "control": "PretimedSignal" if is_pretimed else "ActuatedSignal",
        "sneakers_per_cycle": capacity.SNEAKERS,
        "approaches": approaches,
    }
    shares: dict[str, list[tuple[float, dict[str, Any]]]] = defaultdict(list)
    for group in (group for group in lane_groups(inputs) if group["control_delay_s"] is not None):
        left, right = group["p_left_shared"] or 0, group["p_right_shared"] or 0
        exclusive = {"ExclusiveLeft": {"left": 1}, "ExclusiveRight": {"right": 1}}
        parts = exclusive.get(group["kind"], {"left": left, "through": 1 - left - right, "right": right})
        for side, own in junction.sides(directions[group["direction"]]).items():
            if (flow_vph := parts.get(side, 0) * group["flow_rate"]) > 0:
                for name in own:
                    shares[name].append((flow_vph, group))
    return {
        name: Estimate(
            sum(flow_vph * group["control_delay_s"] for flow_vph, group in own) / sum(flow for flow, _ in own),
            max(float("inf") if group["vc_ratio"] is None else group["vc_ratio"] for _, group in own),
        )
        for name, own in shares.items()
        if services[name].volume_vph > 0 and services[name].greens >= FEWEST_GREENS
    }


def _directions(legs: list[Leg]) -> dict[str, Leg]:
    """The manual knows two streets, and needs to be told only which approaches face each other."""
    streets: list[list[Leg]] = []
    for leg in legs:
        facing = (own for own in streets if len(own) == 1 and _face(own[0], leg))
        if street := next(facing, None):
            street.append(leg)
        else:
            streets.append([leg])
    if len(streets) > 2:
        return {}
    return {
        name: leg for own, pair in zip(streets, _STREETS, strict=False) for name, leg in zip(pair, own, strict=False)
    }


def _face(one: Leg, other: Leg) -> bool:
    return other is one.exits.get("T") or one is other.exits.get("T") or names.OPPOSITE[one.heading] == other.heading


class _Junction:
    """Left and right are as where traffic keeps right: a left turn crosses oncoming traffic."""

    def __init__(self, design: Design, signal: Signal, place: Place, services: Mapping[str, Service]) -> None:
        self._design, self._signal, self._place, self._services = design, signal, place, services
        self._through_vph = {
            name: capacity.saturation_vph(design, place.junction, name, own.turn) * capacity.THROUGH_CARS[own.turn]
            for name, own in place.movements.items()
        }
        self.base_vph = max(design.drivers.saturation_flow, *self._through_vph.values())

    def sides(self, leg: Leg) -> dict[str, list[str]]:
        """The signalled movements that the manual counts as left, through and right."""
        found: dict[str, list[str]] = {"left": [], "through": [], "right": []}
        for name, movement in self._place.movements.items():
            if name[:2] == leg.heading and name in self._services and self._named(name) not in self._signal.slips:
                found[_SIDES[movement.turn]].append(name)
        # The library has no lane for both a left and a right turn, so there the right turn counts as going through.
        if self._lanes(found["left"]) & self._lanes(found["right"]):
            found["through"], found["right"] = found["through"] + found["right"], []
        return found

    def approach(self, leg: Leg, direction: str) -> dict[str, Any] | None:
        sides = self.sides(leg)
        left, through, right = (self._lanes(own) for own in sides.values())
        busiest = {
            side: max(own, key=lambda name: self._services[name].volume_vph) for side, own in sides.items() if own
        }
        # On the stem of a T, the left turn's phase is the approach's own.
        main = busiest.get("through") or busiest.get("left") or busiest["right"]
        turn, ahead = busiest.get("left"), self._services[main]
        if ahead.green_s <= 0:
            return None
        phases = self._signal.timing.phases.values()
        permitted = bool(turn) and any(self._named(turn or "") in phase.permits for phase in phases)
        protected = bool(turn) and self._services[turn or ""].arrow_s > 0
        if turn and not (permitted or protected) and self._services[turn].volume_vph > 0:
            return None
        kerb = next((leg.exits[name[2:]].heading for name in sides["right"]), "")
        people = [pedestrians_per_hour(self._place, kerb, period) for period in self._design.simulated_s]
        return _UNADJUSTED | {
            "direction": direction,
            **{f"volume_{side}": sum(self._services[name].volume_vph for name in own) for side, own in sides.items()},
            "pct_heavy_vehicles_left": self._heavy_percent(turn or main),
            "pct_heavy_vehicles_through": self._heavy_percent(main),
            "platoon_ratio_left": self._services[turn or main].platoon_ratio,
            "platoon_ratio_through": ahead.platoon_ratio,
            "ped_flow_ph": sum(people) / max(len(people), 1),
            "exclusive_left_lanes": len(left - through),
            "through_lanes": len(through - left - right),
            "exclusive_right_lanes": len(right - through),
            "shared_left_through_lane": bool(left & through),
            "shared_right_through_lane": bool(right & through),
            "speed_limit_mph": (leg.approach.speed or 0) * self._design.unit_m_s / MPH_M_S,
            "left_turn_mode": "Protected" * protected + "Permitted" * permitted or "NotPresent",
            "left_turn_sequence": self._sequence(leg),
            "left_phase": self._phase(turn, arrow=True) if turn and protected else None,
            "through_phase": self._phase(main, arrow=False),
        }

    def _named(self, name: str) -> str:
        return self._signal.name_of(self._place, name)

    def _lanes(self, movements: list[str]) -> set[int]:
        return {lane for name in movements for lane in self._place.movements[name].lanes}

    def _heavy_percent(self, name: str) -> float:
        """That which gives the design's saturation flow: the library takes only one base rate for a junction."""
        return 100 * (1 - self._through_vph[name] / self.base_vph) / capacity.HEAVY_LOSS

    def _phase(self, name: str, arrow: bool) -> dict[str, Any]:
        service, phases = self._services[name], self._signal.timing.phases
        serving = [number for number, phase in phases.items() if self._named(name) in phase.protects]
        serving += [number for number, phase in phases.items() if self._named(name) in phase.permits]
        number = serving[0] if serving else min(phases)
        green_s, served = (service.arrow_s, service.arrows) if arrow else (service.green_s, service.greens)
        phase, served = phases[number], min(1, served)
        is_fixed = phase.recall == "max" or any(
            plan.pretimed or (plan.cycle and number in self._signal.timing.coordinated(plan))
            for plan in self._signal.timing.plans.values()
        )
        return {
            "phase_no": number,
            "duration_s": green_s + served * phase.clearance_s,
            "yellow_s": served * (phase.yellow or 0),
            "red_clearance_s": served * (phase.red or 0),
            "max_green_s": None if is_fixed else max(green_s, self._longest_s(number)),
            "passage_time_s": None if is_fixed else phase.passage,
        }

    def _longest_s(self, number: int) -> float:
        timing = self._signal.timing
        splits_s = [timing.splits(plan)[number] for plan in timing.plans.values() or [Plan()]]
        return max(splits_s) - timing.phases[number].clearance_s

    def _sequence(self, leg: Leg) -> str:
        """When this left turn's arrow comes, and the oncoming one's."""
        oncoming = next((other for other in self._place.legs.values() if other is not leg and _face(leg, other)), None)
        own, other = self._order(leg), self._order(oncoming) if oncoming else "Perm"
        # The manual puts an arrow against none in the row for lead-lag.
        return {"LeadPerm": "LeadLag", "LagPerm": "LagLead"}.get(own + other, own + other)

    def _order(self, leg: Leg) -> str:
        timing = self._signal.timing
        arrows = {self._named(name) for name in self.sides(leg)["left"] if self._services[name].arrow_s > 0}
        for side in (side for ring in timing.sequence(next(iter(timing.plans.values()), None)) for side in ring):
            for position, number in enumerate(side):
                if arrows & set(timing.phases[number].protects):
                    return "Lag" if position else "Lead"
        return "Perm"
