"""A signal's phases by number: the controller's own, or NEMA's for a program that has none."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from sumolib.net.edge import Edge

from signalctl.network.links import OPPOSITE_DEG, heading_deg
from signalctl.network.rings import Rings
from signalctl.network.signal import Signal

THROUGH_NUMBERS = ((2, 6), (4, 8))
LEFT_BESIDE = {2: 5, 6: 1, 4: 7, 8: 3}
FIRST_FURTHER = 9


@dataclass
class Numbered:
    """One phase's links."""

    protects: list[int] = field(default_factory=list)
    """It is green while all of these show `G`."""
    permits: list[int] = field(default_factory=list)
    """If it protects none, it is green while all of these show either green."""
    crossings: list[int] = field(default_factory=list)


def numbered(signal: Signal) -> dict[int, Numbered]:
    phases = _of_rings(signal, signal.program.rings) if signal.program.rings else _of_program(signal)
    return dict(sorted(phases.items()))


def _of_rings(signal: Signal, rings: Rings) -> dict[int, Numbered]:
    letters = np.array([list(state) for state in rings.states.values()])
    walks, free = signal.links.is_crossing, np.isin(letters, ["G", "g"]).all(axis=0)
    vehicles = signal.links.used & ~walks & ~free
    return {
        number: Numbered(
            *(np.flatnonzero(shown).tolist() for shown in (vehicles & go, vehicles & give_way, walks & go))
        )
        for number, go, give_way in zip(rings.states, letters == "G", letters == "g", strict=True)
    }


def _of_program(signal: Signal) -> dict[int, Numbered]:
    """The links of one approach that are always green together are one phase, and an arrow is another."""
    links, green, arrow = signal.links, signal.green.T, (signal.letters == "G").T
    changing = green.any(axis=1) & ~green.all(axis=1)
    if len(signal.phases) == 1:
        changing = green[:, 0]
    green_s = green @ [phase.green_s for phase in signal.phases]
    approaches: dict[Edge, list[int]] = defaultdict(list)
    for link in np.flatnonzero(changing & ~links.is_crossing).tolist():
        approaches[links.movements[link][0].getFrom()].append(link)
    further = count(FIRST_FURTHER)
    phases: dict[int, Numbered] = defaultdict(Numbered)
    timed_by: dict[int, np.ndarray] = {}
    for edge, through in _through_numbers({edge: green_s[own].sum() for edge, own in approaches.items()}, further):
        across = {link: bool(links.opposed[link].any()) for link in approaches[edge]}
        ordered = sorted(across, key=lambda link: (links.movements[link][0].getDirection() != "s", across[link]))
        numbers: dict[bytes, int] = {}
        for link in ordered:
            has_arrow = bool(numbers) and across[link] and arrow[link].any() and (arrow[link] != green[link]).any()
            when = arrow[link] if has_arrow else green[link]
            if when.tobytes() not in numbers:
                left = LEFT_BESIDE.get(through) if across[link] else None
                numbers[when.tobytes()] = (
                    through if not numbers else left if left and left not in phases else next(further)
                )
            number = numbers[when.tobytes()]
            timed_by[number] = when
            (phases[number].protects if has_arrow and number != through else phases[number].permits).append(link)
            if has_arrow and number != through:
                phases[through].permits += [link] * bool((timed_by[through] <= green[link]).all())
    for link in np.flatnonzero(changing & links.is_crossing).tolist():
        beside = [number for number, when in timed_by.items() if (green[link] <= when).all()]
        number = min(beside, key=lambda n: (n % 2, len(phases[n].crossings), n)) if beside else next(further)
        timed_by.setdefault(number, green[link])
        phases[number].crossings.append(link)
    return phases


def _through_numbers(green_s: dict[Edge, float], further: "count[int]") -> list[tuple[Edge, int]]:
    """The street with the most green has 2 and 6. Of two facing approaches, the north- or eastbound comes first."""
    heading = {edge: heading_deg(edge.getLane(0)) for edge in green_s}
    waiting = sorted(green_s, key=lambda edge: -green_s[edge])
    found: list[tuple[Edge, int]] = []
    for numbers in THROUGH_NUMBERS:
        street = waiting[:1]
        street += [e for e in waiting if abs((heading[e] - heading[street[0]] + 180) % 360 - 180) > OPPOSITE_DEG][:1]
        found += zip(sorted(street, key=lambda edge: (heading[edge] + 45) % 360), numbers, strict=False)
        waiting = [edge for edge in waiting if edge not in street]
    return found + [(edge, next(further)) for edge in waiting]
