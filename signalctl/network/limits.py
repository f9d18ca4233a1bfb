"""The timing limits of each link: the program's own, unless a rule replaces them."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signalctl.network.links import Links
from signalctl.network.programs import GREEN, YELLOW, Program, Step
from signalctl.scenario.rules import Rules

MIN_GREEN_S = 5.0
MAX_CYCLE_S = 120.0
BRAKING_M_S2 = 3.0
WALKING_M_S = 1.07
LONGEST_CLEARANCE_S = 6.0  # a longer gap after a yellow holds a whole phase
LONGEST_CROSSING_GAP_S = 30.0


@dataclass(frozen=True)
class Limits:
    """Arrays are by link, or by pair of links."""

    min_green_s: NDArray[np.float64]
    yellow_s: NDArray[np.float64]
    red_amber_s: NDArray[np.float64]
    clearance_s: NDArray[np.float64]
    """[i, j]: from the end of i's yellow (a crossing's green) to the start of conflicting j's green."""
    max_cycle_s: float


class Spell(NamedTuple):
    """An unbroken run of steps in which a link shows one colour."""

    start_s: float
    end_s: float
    steps: list[Step]


def own_limits(program: Program, links: Links) -> Limits:
    lap = program.lap()
    count = len(links.movements)
    columns = ["".join(step.state[link] for step in lap) for link in range(count)]
    # Many links switch alike, so each sequence of letters is worked out once.
    sequences, kinds = np.unique(columns, return_inverse=True)
    greens, yellows, red_ambers = (
        [spells(lap, [letter in colour for letter in sequence]) for sequence in sequences]
        for colour in (GREEN, YELLOW, "u")
    )
    gaps_s = _gaps_s(greens, yellows, sum(step.duration_s for step in lap))
    gaps_s = np.where(links.foes, gaps_s[kinds][:, kinds], np.inf)
    vehicles = np.flatnonzero(links.used & ~links.is_crossing)
    all_reds = spells(lap, [not any(step.state[link] in GREEN + YELLOW for link in vehicles) for step in lap])
    all_red_s = _shortest_s(all_reds) if _shortest_s(all_reds) <= LONGEST_CROSSING_GAP_S else 0.0

    min_green_s, yellow_s = np.zeros((2, count))
    clearance_s = np.zeros((count, count))
    for link, (kind, crossing) in enumerate(zip(kinds, links.is_crossing, strict=True)):
        movements, shortest_gap_s = links.movements[link], gaps_s[link].min()
        yellow_s[link] = _shortest_s(yellows[kind])
        if crossing:
            min_green_s[link] = _shortest_s(greens[kind])
            walk_s = max(movement.getToLane().getLength() for movement in movements) / WALKING_M_S
            clearance_s[link] = shortest_gap_s if shortest_gap_s <= LONGEST_CROSSING_GAP_S else walk_s
        elif movements:
            min_green_s[link] = max([MIN_GREEN_S] + [step.min_s or 0 for spell in greens[kind] for step in spell.steps])
            if not yellow_s[link]:
                speed_m_s = max(movement.getFromLane().getSpeed() for movement in movements)
                yellow_s[link] = np.clip(1 + speed_m_s / (2 * BRAKING_M_S2), 3, 6)
            usual_s = shortest_gap_s if shortest_gap_s <= LONGEST_CLEARANCE_S else all_red_s
            clearance_s[link] = np.where(gaps_s[link] <= LONGEST_CLEARANCE_S, gaps_s[link], usual_s)
    red_amber_s = np.array([_shortest_s(found) for found in red_ambers])[kinds]
    return Limits(min_green_s, yellow_s, red_amber_s, clearance_s * links.foes, max(MAX_CYCLE_S, program.cycle_s))


def under_rules(own: Limits, links: Links, rules: Rules) -> Limits:
    """Rules are about vehicles: a crossing keeps its walk and its clearance."""
    vehicle = links.used & ~links.is_crossing

    def replaced(values: NDArray[np.float64], where: NDArray[np.bool_], rule: float | None) -> NDArray[np.float64]:
        return values if rule is None else np.where(where, rule, values)

    return Limits(
        replaced(own.min_green_s, vehicle, rules.min_green_s),
        replaced(own.yellow_s, vehicle, rules.yellow_s),
        own.red_amber_s,
        replaced(own.clearance_s, vehicle[:, None] & links.foes, rules.red_clearance_s),
        rules.max_cycle_s or own.max_cycle_s,
    )


def spells(lap: list[Step], shown: list[bool]) -> list[Spell]:
    """The runs of steps marked in `shown`. One that wraps round the lap's end starts before time 0."""
    found: list[Spell] = []
    time_s = 0.0
    for marked, run in groupby(zip(shown, lap, strict=True), key=lambda pair: pair[0]):
        steps = [step for _, step in run]
        start_s, time_s = time_s, time_s + sum(step.duration_s for step in steps)
        if marked:
            found.append(Spell(start_s, time_s, steps))
    if len(found) > 1 and shown[0] and shown[-1]:
        last = found.pop()
        found[0] = Spell(last.start_s - time_s, found[0].end_s, last.steps + found[0].steps)
    return found


def _shortest_s(found: list[Spell]) -> float:
    return min((spell.end_s - spell.start_s for spell in found), default=0.0)


def _gaps_s(greens: list[list[Spell]], yellows: list[list[Spell]], lap_s: float) -> NDArray[np.float64]:
    """[i, j]: the shortest time from the end of i's yellow to the next start of j; infinite if none."""

    def after(time_s: float, since_s: float) -> float:
        return round(time_s - since_s, 3) % round(lap_s, 3)

    gaps_s = np.full((len(greens), len(greens)), np.inf)
    changing = [[spell for spell in found if spell.end_s - spell.start_s < lap_s] for found in greens]
    for link, foe in np.ndindex(gaps_s.shape):
        for green in changing[link]:
            yellow_s = _shortest_s([spell for spell in yellows[link] if not after(spell.start_s, green.end_s)])
            for rival in changing[foe]:
                gaps_s[link, foe] = min(gaps_s[link, foe], max(0, after(rival.start_s, green.end_s) - yellow_s))
    return gaps_s
