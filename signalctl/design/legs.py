"""What a design leaves unsaid about its streets: lanes, implied legs, where each turn leads and which legs meet."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from signalctl.design import names
from signalctl.design.model import MAX_LEGS, Approach, Design, DesignError, Junction, Lane
from signalctl.design.streets import Point, bearing_deg

SPEED = {"us": 30, "metric": 50}
LANE_VPH, LEFT_LANE_VPH, RIGHT_LANE_FROM_VPH = 450, 250, 150
THROUGH_WITHIN_DEG, FACING_WITHIN_DEG = 50, 30
NEAREST_M = 10
_BEND_DEG = {"U": 180, "L2": 135, "L": 90, "T": 0, "R": -90, "R2": -135}


@dataclass(eq=False)
class Leg:
    junction: str
    heading: str
    approach: Approach
    """With its lanes and speed."""
    line: list[Point]
    """From the junction outwards, in the design's units. Only the direction counts if it has no `far` end."""
    far: "Leg | None" = None
    """The same street, at the next junction."""
    exits: dict[str, "Leg"] = field(default_factory=dict)
    """By turn."""

    @property
    def key(self) -> str:
        return f"junctions.{self.junction}.approaches.{self.heading}"

    @property
    def lanes(self) -> tuple[Lane, ...]:
        return self.approach.lanes or ()

    @property
    def bearing_deg(self) -> float:
        return bearing_deg(*self.line[:2])

    def bend_deg(self, onto: "Leg") -> float:
        """How far a driver turns to leave by `onto`; positive is left."""
        return (onto.bearing_deg - self.bearing_deg) % 360 - 180


Legs = dict[str, Leg]
"""By the heading of the traffic that arrives."""


def find_legs(design: Design) -> dict[str, Legs]:
    legs = {name: _own_legs(design, name, junction) for name, junction in design.junctions.items()}
    for leg in [leg for own in legs.values() for leg in own.values() if isinstance(leg.approach.origin, str)]:
        if not leg.far:
            _join(design, leg, _named_partner(design, leg, legs[str(leg.approach.origin)]))
    for name, own in legs.items():
        _lead_turns(design, name, own)
    facing = {leg: _facing(leg, legs) for own in legs.values() for leg in own.values() if _is_loose(leg)}
    for leg, other in facing.items():
        if other and facing.get(other) is leg and not leg.far:
            _join(design, leg, other)
    return legs


def peak_volumes(junction: Junction) -> dict[str, float]:
    counts = junction.volumes.values()
    return {name: max(count.get(name, 0) for count in counts) for count in counts for name in count}


def assumed_lanes(volume_vph: Mapping[str, float], drive_on: str = "right") -> list[str]:
    """Enough lanes for these volumes, which are by turn. A turn that is not among them gets none."""
    across, kerb = ("L", "R") if drive_on == "right" else ("R", "L")

    def lanes(turns: list[str], per_lane_vph: int, most: int) -> list[str]:
        counted = [turn for turn in turns if turn in volume_vph]
        needed = min(max(math.ceil(sum(volume_vph[turn] for turn in counted) / per_lane_vph), 1), most)
        # Only the outermost lane serves the sharper turns.
        return ["".join(counted), *[counted[-1]] * (needed - 1)] if counted else []

    inner = lanes([*["U"] * bool(volume_vph.get("U")), f"{across}2", across], LEFT_LANE_VPH, 3)
    outer = lanes([f"{kerb}2", kerb], LANE_VPH, 2)[::-1]
    if "T" in volume_vph and outer and volume_vph.get(kerb, 0) + volume_vph.get(f"{kerb}2", 0) < RIGHT_LANE_FROM_VPH:
        outwards = inner + lanes([f"{kerb}2", kerb, "T"], LANE_VPH, 5)[::-1]
    else:
        outwards = inner + lanes(["T"], LANE_VPH, 5) + outer
    return outwards if drive_on == "right" else outwards[::-1]


def _own_legs(design: Design, name: str, junction: Junction) -> Legs:
    peaks = peak_volumes(junction)
    walked = [heading for count in junction.pedestrians.values() for heading in count if count[heading]]
    headings = list(dict.fromkeys([*junction.approaches, *(movement[:2] for movement in peaks if peaks[movement])]))
    headings = headings or ["NB", "SB", "EB", "WB"]
    legs = {}
    for heading in dict.fromkeys(headings + walked):
        approach = junction.approaches.get(heading, Approach())
        # A count of nothing is no reason to build a leg.
        volumes = {
            m[2:]: v for m, v in peaks.items() if m[:2] == heading and (v or _leg_of(heading, m[2:]) in headings)
        }
        lanes = approach.lanes
        if lanes is None:
            open_turns = "".join(turn for turn in "LTR" if _leg_of(heading, turn) in headings) or "T"
            texts = assumed_lanes(volumes, design.drive_on) or [open_turns] * (heading in headings)
            lanes = tuple(map(Lane.model_validate, texts))
        if lanes and volumes.get("U") and not any("U" in lane.turns for lane in lanes):
            inner = 0 if design.drive_on == "right" else len(lanes) - 1
            lanes = tuple(Lane(turns=(*e.turns, "U"), bay=e.bay) if n == inner else e for n, e in enumerate(lanes))
        for turn in (turn for turn in volumes if volumes[turn] and not any(turn in lane.turns for lane in lanes)):
            cause = f"none serves {heading}{turn}, which has {volumes[turn]:.0f} vehicles an hour"
            raise DesignError(f"junctions.{name}.approaches.{heading}.lanes: {cause}")
        opposite = junction.approaches.get(names.OPPOSITE[heading], approach)
        filled = {
            "lanes": lanes,
            "speed": approach.speed or opposite.speed or SPEED[design.units],
            "crosswalk": approach.crosswalk or heading in walked,
        }
        legs[heading] = _leg(design, name, heading, approach.model_copy(update=filled))
    return legs


def _leg_of(heading: str, turn: str) -> str:
    """The leg that a turn would take if every leg lay exactly as it is named."""
    return names.HEADINGS[(names.HEADINGS.index(heading) + 4 - _BEND_DEG[turn] // 45) % 8]


def _leg(design: Design, name: str, heading: str, approach: Approach) -> Leg:
    x, y = design.junctions[name].at or (0, 0)
    end = design.junctions[approach.origin].at if isinstance(approach.origin, str) else approach.origin
    line = [(x, y)]
    for point in [*approach.via[::-1], *([end] if end else [])]:
        if math.dist(point, line[-1]) * design.unit_m >= 1:
            line.append(point)
    if end and math.dist(end, (x, y)) * design.unit_m < NEAREST_M:
        raise DesignError(f"junctions.{name}.approaches.{heading}.from: lies within {NEAREST_M} m of the junction")
    if len(line) == 1:
        angle = math.radians(names.BEARING_DEG[heading])
        line.append((x - math.sin(angle), y - math.cos(angle)))
    return Leg(name, heading, approach, line)


def _imply(design: Design, name: str, legs: Legs, heading: str, like: Leg) -> Leg:
    """A leg that only leads away."""
    if len(legs) == MAX_LEGS:
        raise DesignError(f"{like.key}: needs a further leg at junction {name}, which has the limit of {MAX_LEGS}")
    like = legs.get(names.OPPOSITE[heading], like)
    legs[heading] = _leg(design, name, heading, Approach(lanes=(), speed=like.approach.speed))
    return legs[heading]


def _is_loose(leg: Leg) -> bool:
    return leg.far is None and leg.approach.origin is None


def _apart_deg(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _named_partner(design: Design, leg: Leg, theirs: Legs) -> Leg:
    """The other end of a street whose `from` names a junction."""
    leaves_deg = bearing_deg(leg.line[-1], leg.line[-2])

    def miss_deg(other: Leg) -> float:
        return _apart_deg(other.bearing_deg, leaves_deg)

    naming = [other for other in theirs.values() if other.approach.origin == leg.junction and not other.far]
    loose = [other for other in theirs.values() if _is_loose(other) and miss_deg(other) <= THROUGH_WITHIN_DEG]
    if naming or loose:
        return min(naming or loose, key=miss_deg)
    free = [heading for heading in names.HEADINGS if heading not in theirs]
    heading = min(free, key=lambda heading: _apart_deg(270 - names.BEARING_DEG[heading], leaves_deg))
    return _imply(design, str(leg.approach.origin), theirs, heading, leg)


def _facing(leg: Leg, legs: Mapping[str, Legs]) -> Leg | None:
    """The leg that points back from the nearest junction in this leg's direction, unless both end before they meet."""
    here, ahead_deg = leg.line[0], leg.bearing_deg
    centres = {name: next(iter(own.values())).line[0] for name, own in legs.items() if name != leg.junction}
    ahead = [name for name, at in centres.items() if _apart_deg(bearing_deg(here, at), ahead_deg) <= FACING_WITHIN_DEG]
    if not ahead:
        return None
    nearest = min(ahead, key=lambda name: math.dist(here, centres[name]))
    other = legs[nearest].get(names.OPPOSITE[leg.heading])
    lengths = [each.approach.length for each in (leg, other) if each and each.approach.length]
    return other if not lengths or 2 * sum(lengths) / len(lengths) >= math.dist(here, centres[nearest]) else None


def _join(design: Design, leg: Leg, other: Leg) -> None:
    if other.approach.via and not leg.approach.via:
        leg, other = other, leg
    leg.far, other.far = other, leg
    named = leg.approach.model_copy(update={"origin": other.junction})
    leg.line = _leg(design, leg.junction, leg.heading, named).line
    other.line = leg.line[::-1]


def _lead_turns(design: Design, name: str, legs: Legs) -> None:
    """Give every turn the leg that it leaves by, adding legs that the design only implies."""
    for leg in list(legs.values()):
        turns = {turn for lane in leg.lanes for turn in lane.turns}
        # Stated turns first, then the through movement, which parts the left from the right.
        for turn in sorted(turns, key=lambda turn: (turn not in leg.approach.turns, turn != "T", -len(turn), turn)):
            stated = leg.approach.turns.get(turn)
            heading = names.OPPOSITE[stated] if stated else _leg_of(leg.heading, turn)
            found = legs.get(heading) if stated or turn == "U" else _likeliest(leg, turn, legs) or legs.get(heading)
            found = found or _imply(design, name, legs, heading, leg)
            for same in (other for other in leg.exits if leg.exits[other] is found):
                advice = "say where each leaves, as in `turns: {L: WB}`"
                raise DesignError(f"{leg.key}.turns: {same} and {turn} lead into the same street; {advice}")
            leg.exits[turn] = found
    if len(legs) < 2 or not any(leg.lanes for leg in legs.values()):
        raise DesignError(f"junctions.{name}.approaches: a junction needs two legs, and lanes on one of them")
    if len(legs) > MAX_LEGS:
        raise DesignError(f"junctions.{name}.volumes: they name more than the limit of {MAX_LEGS} legs")


def _likeliest(leg: Leg, turn: str, legs: Legs) -> Leg | None:
    named = legs.get(_leg_of(leg.heading, turn))
    free = [other for other in legs.values() if other is not leg and other not in leg.exits.values()]
    if named in free:
        return named
    if turn == "T":
        fitting = [other for other in free if abs(leg.bend_deg(other)) <= THROUGH_WITHIN_DEG]
    else:
        side = math.copysign(1, _BEND_DEG[turn])
        fitting = [other for other in free if side * leg.bend_deg(other) > 20]
    return min(fitting, key=lambda other: abs(leg.bend_deg(other) - _BEND_DEG[turn]), default=None)
