"""From a junction's columns of counts, by class, to its vehicles, trucks, buses and pedestrians."""

from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from signalctl.importers.counts.labels import ALL, BICYCLE, BUS, CAR, ON_RED, PCU, PEDESTRIAN, TRUCK
from signalctl.importers.counts.tables import CROSSING, Key

VEHICLES, TRUCKS, BUSES, PEDESTRIANS = "vehicles", "trucks", "buses", "pedestrians"
_WIDE_NAMES = {"heavy", "heavies", "hv", "hgv", "ogv", "truck", "light", "lights", "lv"}

Columns = dict[Key, pd.Series]


@dataclass(frozen=True)
class Tally:
    table: pd.DataFrame
    """A row per bin and a column per (measure, movement). Trucks and buses are among the vehicles.

    Pedestrians go by the approach whose leg they cross. A gap in the vehicles is NaN.
    """
    notes: list[str]


def tally(columns: Columns, left_hand: bool) -> Tally:
    """Raises ValueError if the columns contradict each other."""
    columns = _without_subtotals(_ranked_turns(columns))
    parts: dict[str, dict[str, pd.Series]] = defaultdict(dict)
    for key, counts in columns.items():
        kinds = parts[key.approach + key.turn]
        kinds[key.kind] = kinds.get(key.kind, 0) + (counts.fillna(0) if key.turn in ("U", ON_RED, CROSSING) else counts)
    table: dict[tuple[str, str], pd.Series] = {}
    notes = {}
    across, near = "RL" if left_hand else "LR"
    for name, kinds in sorted(parts.items(), key=lambda part: part[0][2:] in ("U", ON_RED)):
        approach, turn = name[:2], name[2:]
        if turn == CROSSING:
            table[PEDESTRIANS, approach] = kinds[PEDESTRIAN]
        elif turn and (measures := _measures(name, kinds)):
            if turn in ("U", ON_RED):  # they share that turn's lane
                if not measures[VEHICLES].any():
                    continue
                name = approach + (across if turn == "U" else near)
                side = "left" if name[2] == "L" else "right"
                notes[f"{'U-turns' if turn == 'U' else 'Turns on red'} are added to the {side} turns."] = True
            if kinds.keys() & {PCU, ALL, CAR} == {PCU}:
                notes["The sheet gives passenger-car units, and each is taken for a car."] = True
            for measure, counts in measures.items():
                table[measure, name] = table.get((measure, name), 0) + counts
    if any(key.kind == BICYCLE and counts.any() for key, counts in columns.items()):
        notes["Bicycles are not simulated."] = True
    for approach in (name for name in parts if len(name) == 2):
        _share_out(approach, parts[approach], table)
    if table and not any(kinds.keys() & {ALL, CAR, PCU} for kinds in parts.values()):
        raise ValueError("has counts of other classes, but none of cars or of all vehicles")
    return Tally(pd.DataFrame(table), list(notes))


def _ranked_turns(columns: Columns) -> Columns:
    """Of two turns to one side, such as "Left" and "Hard Left", the sharper is `L2`."""
    sides: dict[str, set[str]] = defaultdict(set)
    for key in (key for key in columns if key.turn[:1] in ("L", "R")):
        sides[key.approach + key.turn[0]].add(key.turn)
    names: dict[tuple[str, str], str] = {}
    for side, turns in sides.items():
        if len(turns) > 2:
            raise ValueError(f"has three kinds of {side} turn, and at most two can be modelled")
        ranked = sorted(turns, key=lambda turn: ("-", "", "+").index(turn[1:]))
        names |= {(side[:2], turn): side[2] + "2" * rank for rank, turn in enumerate(ranked)}
    return {key._replace(turn=names.get((key.approach, key.turn), key.turn)): counts for key, counts in columns.items()}


def _measures(movement: str, kinds: dict[str, pd.Series]) -> dict[str, pd.Series]:
    heavy = {measure: kinds[kind] for measure, kind in ((TRUCKS, TRUCK), (BUSES, BUS)) if kind in kinds}
    if ALL not in kinds and CAR not in kinds and PCU in kinds:
        return {VEHICLES: kinds[PCU]}
    classes = [*heavy.values(), *([kinds[CAR]] if CAR in kinds else [])]
    if ALL not in kinds:
        return {VEHICLES: sum(classes), **{name: each.fillna(0) for name, each in heavy.items()}} if classes else {}
    vehicles, classified = kinds[ALL], sum(each.fillna(0) for each in classes)
    if (over := classified > vehicles + 0.01).any():
        raise ValueError(
            f"has more {movement} vehicles by class than in all at {over.idxmax():%H:%M}."
            ' If the counts without a class are cars, call them "Cars"'
        )
    if CAR in kinds and BICYCLE in kinds:  # some totals include them
        vehicles = (vehicles - kinds[BICYCLE].fillna(0)).clip(lower=classified)
    if CAR in kinds:  # the totals may cover only the peak hours
        vehicles = vehicles.fillna(sum(classes))
    return {VEHICLES: vehicles, **{name: each.fillna(0) for name, each in heavy.items()}}


def _without_subtotals(columns: Columns) -> Columns:
    """Beside "Trucks" and "Buses", a class "Heavy" may be their sum. Only the numbers tell."""
    for name in sorted({key.name for key in columns} & _WIDE_NAMES):
        wide = [key for key in columns if key.name == name and key.turn]
        for kinds in ({TRUCK, BUS}, {TRUCK}, {CAR}):
            others = {
                key: [
                    counts.fillna(0)
                    for other, counts in columns.items()
                    if other[:2] == key[:2] and other.name != name and other.kind in kinds
                ]
                for key in wide
                if key.kind in kinds
            }
            is_sum = all((columns[key].fillna(0) == sum(parts)).all() for key, parts in others.items())
            if is_sum and any(len(parts) > 1 for parts in others.values()):
                columns = {key: counts for key, counts in columns.items() if key not in others}
                break
    return columns


def _share_out(approach: str, kinds: dict[str, pd.Series], table: dict[tuple[str, str], pd.Series]) -> None:
    """Counts of a whole approach: heavy vehicles are shared among its turns, and any other must be their sum."""
    turns = {name: counts for (measure, name), counts in table.items() if measure == VEHICLES and name[:2] == approach}
    total = sum(turns.values())
    for kind, counts in kinds.items():
        measure = {TRUCK: TRUCKS, BUS: BUSES}.get(kind)
        if measure and turns:
            if not any((measure, name) in table for name in turns):
                for name, vehicles in turns.items():
                    table[measure, name] = (counts * vehicles / total).fillna(0).clip(upper=vehicles)
        elif counts.any() and (not turns or (kind == ALL and ((counts - total).abs() > 0.01).any())):
            raise ValueError(f"has a column of {approach} counts that names no turn, and is not the sum of the turns")
