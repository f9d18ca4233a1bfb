"""A junction's lanes, volumes, phases and plans: from its design with the defaults filled in, or from SUMO's files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from signalctl.design.model import Approach, Junction
from signalctl.design.timing import Plan
from signalctl.episode.details.file import Details
from signalctl.network.steps import YELLOW
from signalctl.report.drawing import TURNS, Drawing

MOST_LISTED_PERIODS = 4
Rows = dict[str, dict[str, str]]
"""Text by row and heading. A heading's unit follows a comma."""
_LETTERS = {"U-turn": "U", "left": "L", "bear left": "L", "through": "T", "bear right": "R", "right": "R"}
_REFERENCES = {
    "first_green": "first start of green",
    "last_green": "last start of green",
    "yellow": "start of yellow",
    "end": "end of red clearance",
    "flashing": "flashing don't-walk",
}


class Sheet(NamedTuple):
    corner: str
    headings: list[str]
    rows: dict[str, list[list[str]]]
    """A cell has one text, or two where the designs differ."""

    @property
    def differs(self) -> bool:
        return any(len(cell) > 1 for cells in self.rows.values() for cell in cells)


def sheets(drawings: Sequence[Drawing], name: str) -> list[Sheet]:
    parts: dict[str, Callable[[Drawing, Junction], Rows]] = {"Approach": _approaches, "Phase": _phases, "Plan": _plans}
    having = [(drawing, drawing.design.junctions[name]) for drawing in drawings if name in drawing.design.junctions]
    merged = (_merged(corner, [part(*each) for each in having]) for corner, part in parts.items())
    return [sheet for sheet in merged if sheet.rows]


def sumo_sheets(runs: Sequence[Details], places: pd.DataFrame, name: str) -> list[Sheet]:
    """SUMO's files have routes and no counts, so the volumes are those that came in the runs behind `places`."""
    came = places[(places.level == "movement") & (places.signal == name)]
    hours = max(runs[0].facts["end_s"] - runs[0].facts["from_s"], 1) / 3600
    came = came.join(runs[0].movements[["source", "target"]], "number")
    volumes = came.set_index(["source", "target"]).vehicles.fillna(0) / hours
    parts: dict[str, list[Rows]] = {"Approach": [], "Phase": [], "Program": []}
    for run in runs:
        for junction in run.junctions[run.junctions.name == name].itertuples():
            movements = run.movements[run.movements.junction == junction.Index].join(volumes, ["source", "target"])
            letter = movements.turn.str.partition(" to ")[0].map(_LETTERS)
            nth = movements.groupby("bound").approach.rank(method="dense").map("{:.0f}".format).replace("1", "")
            paths = run.paths.join(movements.assign(letter=letter, way=movements.bound + nth), "movement", how="inner")
            steps = run.steps[run.steps.junction == junction.Index]
            times = {"Cycle, s": _number(steps.duration_s.sum()), "Offset, s": _number(junction.offset_s)}
            parts["Approach"].append(_sumo_approaches(paths, run.facts["lefthand"]))
            parts["Phase"].append(_sumo_phases(paths, steps))
            parts["Program"].append({"own": {"Name": junction.program, "Type": junction.kind} | times})
    return [_merged(corner, tables) for corner, tables in parts.items()]


def _sumo_approaches(paths: pd.DataFrame, lefthand: bool) -> Rows:
    rows = {}
    for way, own in _grouped(paths.itertuples(), "way").items():
        lanes = [
            _joined((path.letter for path in lane), "") + f" {lane[0].bay_m:.0f}" * pd.notna(lane[0].bay_m)
            for _, lane in sorted(_grouped(own, "from_kerb").items(), reverse=not lefthand)
        ]
        turns = _grouped({path.movement: path for path in own}.values(), "letter")
        rows[way] = {
            "Street": own[0].street,
            "Lanes, from the left; bays in m": " | ".join(lanes),
            "Speed, km/h": _count(3.6 * own[0].speed_m_s),
            **{
                f"{TURNS[turn].capitalize()}, veh/h": _count(pd.Series([path.vehicles for path in turns[turn]]).sum())
                if turn in turns
                else ""
                for turn in "ULTR"
            },
        }
    return rows


def _sumo_phases(paths: pd.DataFrame, steps: pd.DataFrame) -> Rows:
    """A row for each green step, with the yellow and red that follow it."""
    links = list(zip(paths.link, paths.way + paths.letter, strict=True))
    is_yellow = steps.state.str.contains(f"[{YELLOW}]")
    is_green = steps.state.str.contains("[Gg]") & ~is_yellow & ~steps.state.str.contains("u")
    phase = is_green.cumsum().replace(0, is_green.sum())
    yellow_s, red_s = (
        steps.duration_s.where(own, 0).groupby(phase).sum() for own in (is_yellow, ~is_yellow & ~is_green)
    )
    return {
        str(number): {
            "Protects": _joined(name for link, name in links if step.state[link] == "G"),
            "Permits": _joined(name for link, name in links if step.state[link] == "g"),
            "Crosswalks, open": str(step.walks or ""),
            "Green, s": _number(step.duration_s),
            "Min green, s": _number(step.min_s),
            "Max green, s": _number(step.max_s),
            "Yellow, s": _number(yellow_s[number] or None),
            "Red, s": _number(red_s[number] or None),
        }
        for number, step in enumerate(steps[is_green].itertuples(), 1)
    }


def _grouped(rows: Iterable[Any], key: str) -> dict[Any, list[Any]]:
    """Far quicker than a DataFrame's groups, for a few rows."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups


def _merged(corner: str, tables: Sequence[Rows]) -> Sheet:
    rows = [row for table in tables for row in table.values()]
    headings = [
        heading
        for heading in dict.fromkeys(key for row in rows for key in row)
        if any(row.get(heading) for row in rows)
    ]
    cells = {
        label: [list(dict.fromkeys(table.get(label, {}).get(heading, "") for table in tables)) for heading in headings]
        for label in dict.fromkeys(label for table in tables for label in table)
    }
    return Sheet(corner, headings, cells)


def _approaches(drawing: Drawing, junction: Junction) -> Rows:
    listed = 1 < len(drawing.periods_s) <= MOST_LISTED_PERIODS
    rows = {}
    for heading, approach in junction.approaches.items():
        for period in drawing.periods_s if listed else [None]:
            volumes, people = drawing.hourly(junction.volumes, period), drawing.hourly(junction.pedestrians, period)
            own = [name for name in volumes if name[:2] == heading]
            trucks = sorted({round(junction.trucks.get(name, drawing.design.trucks), 1) for name in own})
            rows[f"{heading}, {period}" if period else heading] = {
                "Street": approach.street,
                f"Lanes, from the left; bays in {drawing.units.length}": " | ".join(map(str, approach.lanes or ())),
                "Control": _control(drawing, junction, approach),
                f"Speed, {drawing.units.speed}": _number(approach.speed),
                **{f"{word.capitalize()}, veh/h": _count(volumes.get(heading + turn)) for turn, word in TURNS.items()},
                "Trucks, %": "\N{EN DASH}".join(dict.fromkeys(map(_number, trucks[:1] + trucks[-1:]))),
                "Crosswalk, people/h": _count(people.get(heading, drawing.usual_pedestrians)) * approach.crosswalk,
            }
    return rows


def _control(drawing: Drawing, junction: Junction, approach: Approach) -> str:
    return _joined(
        [
            f"signal of {junction.controller}" * bool(junction.controller),
            approach.sign or "roundabout" * (junction.controlled_by == "roundabout"),
            f"{drawing.design.drive_on} on red" * (approach.right_on_red and junction.controlled_by == "signal"),
            f"slip lane ({approach.channelised})" * bool(approach.channelised),
        ]
    )


def _phases(drawing: Drawing, junction: Junction) -> Rows:
    plans = {name: junction.splits(plan) for name, plan in junction.plans.items() if plan.cycle}
    runs_free = len(plans) < max(1, len(junction.plans))
    return {
        str(number): {
            "Protects": _joined(phase.protects),
            "Permits": _joined(phase.permits),
            "Crosswalks": _joined(phase.crosswalks),
            "Recall": phase.recall * (phase.recall != "none"),
            "Min green, s": _number(phase.min_green),
            "Passage, s": _number(phase.passage),
            "Max green, s": _number(phase.max_green) * runs_free,
            "Yellow, s": _number(phase.yellow),
            "Red, s": _number(phase.red),
            "Walk, s": _number(phase.walk),
            "Ped clear, s": _number(phase.ped_clearance),
            **{f"Split, {name}, s": _number(splits[number]) for name, splits in plans.items()},
        }
        for number, phase in sorted(junction.phases.items())
    }


def _plans(drawing: Drawing, junction: Junction) -> Rows:
    if not junction.phases:
        return {}
    return {
        name: {
            "Runs": "free" if not plan.cycle else "pretimed" if plan.pretimed else "actuated, coordinated",
            "From": _joined(clock for clock, own in junction.schedule.items() if own == name),
            "Rings": "  /  ".join(
                " | ".join(" ".join(map(str, side)) for side in ring) for ring in junction.sequence(plan)
            ),
            "Offset to": f"{_REFERENCES[plan.reference]} of {_joined(map(str, junction.coordinated(plan)))}"
            * bool(plan.cycle),
            "Cycle, s": _number(plan.cycle),
            "Offset, s": _number(plan.offset) * bool(plan.cycle),
        }
        for name, plan in (junction.plans or {"all day": Plan()}).items()
    }


def _number(value: float | None) -> str:
    return "" if value is None or pd.isna(value) else f"{round(value, 1):g}"


def _count(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}"


def _joined(texts: Iterable[str], between: str = ", ") -> str:
    return between.join(dict.fromkeys(filter(None, texts)))
