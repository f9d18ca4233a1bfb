"""Synchro's nodes and links, as junctions and the streets between them."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any

from signalctl.design.legs import NEAREST_M
from signalctl.design.names import BEARING_DEG, HEADINGS, OPPOSITE, TURNS
from signalctl.design.streets import Point
from signalctl.errors import InputError
from signalctl.importers.utdf.file import Utdf
from signalctl.importers.utdf.lanes import approach_lanes, volume

SIGNAL, BEND, SIGNS, ROUNDABOUT = 0, 2, 3, 4
CONTROL = {SIGNAL: "signal", SIGNS: "signs", ROUNDABOUT: "roundabout"}
CHANNELISED = {1: "yield", 2: "free", 3: "stop", 4: "signal"}
SIGN = {1: "stop", 2: "yield"}
UNSIGNALLED = -1
SLOWEST, FASTEST = 5, 140  # what a design takes, in either unit
_USUAL_EIGHTHS = {"U": 4, "L": -2, "T": 0, "R": 2}


@dataclass
class Leg:
    heading: str
    nodes: list[int]
    """From its junction outwards, through bends, to another junction or the end of the street."""
    exits: dict[str, str]
    """By turn, the leg that it leaves by."""
    lanes: list[tuple[list[str], float | None]] = field(default_factory=list)

    @property
    def turns(self) -> list[str]:
        return [turn for turn in self.exits if any(turn in served for served, _ in self.lanes)]


class Streets:
    def __init__(self, utdf: Utdf, chosen: Collection[int]) -> None:
        self.utdf = utdf
        self._legs_at = {node: self._legs(node) for node in chosen}
        self.legs = {node: legs for node, legs in self._legs_at.items() if len(legs) > 1 and self.movements(node)}
        """Of the chosen nodes that anything can drive through."""
        for node, legs in self.legs.items():
            for leg in legs.values():
                leg.nodes = self._trace(node, leg.nodes[1])

    def at(self, node: int) -> Point:
        x, y = (self.utdf.nodes[node].number("Node", axis) for axis in "XY")
        if x is None or y is None:
            raise InputError(f"{self.utdf.path}: node {node} has no X and Y")
        return x, y

    def movements(self, node: int) -> list[str]:
        return [heading + turn for heading, leg in self._legs_at[node].items() for turn in leg.turns]

    def far(self, leg: Leg) -> Leg | None:
        """The same street at the next junction."""
        theirs = () if self.is_too_short(leg) else self.legs.get(leg.nodes[-1], {}).values()
        return next((other for other in theirs if other.nodes == leg.nodes[::-1]), None)

    def is_too_short(self, leg: Leg) -> bool:
        return math.dist(self.at(leg.nodes[0]), self.at(leg.nodes[-1])) * self.utdf.unit_m < NEAREST_M

    def _neighbours(self, node: int) -> dict[str, int]:
        links = self.utdf.links[node]
        found = {heading: links.code("Up ID", heading) for heading in links.columns("Up ID") if heading in HEADINGS}
        return {heading: other for heading, other in found.items() if other != node and other in self.utdf.nodes}

    def _heading_from(self, node: int, other: int) -> str:
        return next((heading for heading, each in self._neighbours(node).items() if each == other), "")

    def _link_lanes(self, start: int, end: int) -> float:
        return self.utdf.links[end].number_or("Lanes", self._heading_from(end, start), 1)

    def _legs(self, node: int) -> dict[str, Leg]:
        neighbours, groups = self._neighbours(node), self.utdf.lanes[node]
        legs = {heading: Leg(heading, [node, other], {}) for heading, other in neighbours.items()}
        for heading, leg in legs.items():
            # Of two turns into one street, the busier is kept.
            for turn in sorted(TURNS, key=lambda turn: -volume(groups, heading + turn)):
                exit_ = self._exit(node, heading, turn)
                used = volume(groups, heading + turn) or groups.code("Lanes", heading + turn)
                if exit_ in legs.keys() - leg.exits.values() and (used or self._link_lanes(node, neighbours[exit_])):
                    leg.exits[turn] = exit_
            leg.exits = {turn: leg.exits[turn] for turn in TURNS if turn in leg.exits}
            leg.lanes = approach_lanes(groups, heading, leg.exits)
            if not groups.columns("Lanes") and (turns := [turn for turn in leg.exits if turn != "U"]):
                leg.lanes = _even_lanes(turns, round(self._link_lanes(neighbours[heading], node)))
        taken = {leg.exits[turn] for leg in legs.values() for turn in leg.turns}
        return {heading: leg for heading, leg in legs.items() if leg.lanes or heading in taken}

    def _exit(self, node: int, heading: str, turn: str) -> str:
        groups = self.utdf.lanes[node]
        if groups.columns("Dest Node"):
            return self._heading_from(node, groups.code("Dest Node", heading + turn))
        return _usual_exit(heading, turn)

    def _trace(self, node: int, following: int) -> list[int]:
        """Through bends, and straight through unsignalised junctions that were not chosen."""
        nodes = [node, following]
        while nodes[-1] not in self.legs and (onward := self._onward(*nodes[-2:])) is not None:
            if onward in nodes:
                break
            nodes.append(onward)
        if nodes[-1] in self.legs:
            return nodes
        return nodes[: 2 + len(list(takewhile(lambda each: self.utdf.kind(each) == BEND, nodes[1:])))]

    def _onward(self, before: int, node: int) -> int | None:
        neighbours = self._neighbours(node)
        if self.utdf.kind(node) == BEND:
            others = [other for other in neighbours.values() if other != before]
            return others[0] if len(others) == 1 else None
        heading = self._heading_from(node, before)
        if self.utdf.kind(node) == SIGNS and heading and not self.utdf.lanes[node].code("SignControl", f"{heading}T"):
            return neighbours.get(self._exit(node, heading, "T"))
        return None

    def line(self, leg: Leg) -> list[Point]:
        """From the junction outwards. A curved link is a Bézier curve, with a control point near either end."""
        points = [self.at(leg.nodes[0])]
        for start, end in pairwise(leg.nodes):
            ends = self.at(start), self.at(end)
            controls = self._control_point(start, end), self._control_point(end, start)
            if sum(math.dist(*step) for step in pairwise((ends[0], *controls, ends[1]))) > 1.001 * math.dist(*ends):
                points += [_bezier(ends[0], *controls, ends[1], share) for share in (0.25, 0.5, 0.75)]
            points.append(ends[1])
        return points

    def _control_point(self, node: int, other: int) -> Point:
        x, y = (self.utdf.links[node].number(f"Curve Pt {axis}", self._heading_from(node, other)) for axis in "XY")
        return self.at(node) if x is None or y is None or x == y == 0 else (x, y)

    def stated_length(self, leg: Leg) -> float:
        return sum(
            self.utdf.links[start].number("Distance", self._heading_from(start, end))
            or math.dist(self.at(start), self.at(end))
            for start, end in pairwise(leg.nodes)
        )

    def approach(self, leg: Leg) -> dict[str, Any]:
        """Its keys in a design."""
        node, heading, line, far = leg.nodes[0], leg.heading, self.line(leg), self.far(leg)
        if self.is_too_short(leg):
            (x, y), angle, length = line[0], math.radians(BEARING_DEG[heading]), 2 * NEAREST_M / self.utdf.unit_m
            line = [(x, y), (round(x - length * math.sin(angle)), round(y - length * math.cos(angle)))]
        links, groups, control = self.utdf.links[node], self.utdf.lanes[node], self.utdf.kind(node)
        leaving = self.utdf.links[leg.nodes[1]], self._heading_from(leg.nodes[1], node)
        speed = links.number("Speed", heading) if leg.lanes else leaving[0].number("Speed", leaving[1])
        keys: dict[str, Any] = {
            "street": links.text("Name", heading),
            "from": str(leg.nodes[-1]) if far else line[-1],
            "via": line[-2:0:-1],
            "speed": min(max(speed, SLOWEST), FASTEST) if speed else None,
            "lanes": [{"turns": turns, "bay": bay} for turns, bay in leg.lanes],
            "turns": {t: OPPOSITE[leg.exits[t]] for t in leg.turns if leg.exits[t] != _usual_exit(heading, t)},
        }
        if rights := [heading + turn for turn in leg.turns if turn[0] == "R"]:
            keys["right_on_red"] = control == SIGNAL and bool(groups.code("Allow RTOR", rights[0]))
            free = UNSIGNALLED in (groups.code("Phase1", rights[-1]), groups.code("PermPhase1", rights[-1]))
            slip = CHANNELISED.get(groups.code("Right Channeled", rights[-1]), "free" if free else None)
            keys["channelised"] = slip if control != ROUNDABOUT else None
        if control == SIGNS and leg.lanes:
            keys["sign"] = SIGN.get(max(groups.code("SignControl", heading + turn) for turn in TURNS))
        return keys

    def leg_to_the_right(self, node: int, heading: str) -> str | None:
        """The leg whose crosswalk runs beside this approach's traffic."""
        legs = self.legs[node]
        if "R" in legs[heading].turns:
            return legs[heading].exits["R"]
        beside = [HEADINGS[(HEADINGS.index(heading) - eighths) % 8] for eighths in (2, 1, 3)]
        return next((other for other in beside if other in legs and other != legs[heading].exits.get("T")), None)


def _usual_exit(heading: str, turn: str) -> str:
    eighths = _USUAL_EIGHTHS.get(turn)
    return "" if eighths is None else HEADINGS[(HEADINGS.index(heading) + eighths + 4) % 8]


def _even_lanes(turns: list[str], count: int) -> list[tuple[list[str], float | None]]:
    """For a junction with links but no lane groups: the outer lanes take the turns."""
    main = "T" if "T" in turns else turns[0]
    lanes = [[main] for _ in range(min(count, 20))]
    for turn in turns if lanes else ():
        if turn != main:
            lanes[0 if TURNS.index(turn) < TURNS.index(main) else -1].append(turn)
    return [(lane, None) for lane in lanes]


def _bezier(a: Point, b: Point, c: Point, d: Point, share: float) -> Point:
    weights = (1 - share) ** 3, 3 * share * (1 - share) ** 2, 3 * share**2 * (1 - share), share**3
    x, y = (round(sum(w * point[axis] for w, point in zip(weights, (a, b, c, d), strict=True))) for axis in (0, 1))
    return x, y
