"""A design's junction as it was given, with the defaults filled in: lanes, volumes, phases and plans."""

from collections.abc import Callable, Sequence

from signalctl.design.model import Approach, Junction
from signalctl.design.timing import Plan
from signalctl.report.drawing import TURNS, Drawing
from signalctl.report.sheet import Rows, Sheet, joined, merged, tenths, whole

MOST_LISTED_PERIODS = 4
_REFERENCES = {
    "first_green": "first start of green",
    "last_green": "last start of green",
    "yellow": "start of yellow",
    "end": "end of red clearance",
    "flashing": "flashing don't-walk",
}


def sheets(drawings: Sequence[Drawing], name: str) -> list[Sheet]:
    parts: dict[str, Callable[[Drawing, Junction], Rows]] = {"Approach": _approaches, "Phase": _phases, "Plan": _plans}
    having = [(drawing, drawing.design.junctions[name]) for drawing in drawings if name in drawing.design.junctions]
    found = (merged(corner, [part(*each) for each in having]) for corner, part in parts.items())
    return [sheet for sheet in found if sheet.rows]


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
                f"Speed, {drawing.units.speed}": tenths(approach.speed),
                **{f"{word.capitalize()}, veh/h": whole(volumes.get(heading + turn)) for turn, word in TURNS.items()},
                "Trucks, %": "\N{EN DASH}".join(dict.fromkeys(map(tenths, trucks[:1] + trucks[-1:]))),
                "Crosswalk, people/h": whole(people.get(heading, drawing.usual_pedestrians)) * approach.crosswalk,
            }
    return rows


def _control(drawing: Drawing, junction: Junction, approach: Approach) -> str:
    return joined(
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
            "Protects": joined(phase.protects),
            "Permits": joined(phase.permits),
            "Crosswalks": joined(phase.crosswalks),
            "Recall": phase.recall * (phase.recall != "none"),
            "Min green, s": tenths(phase.min_green),
            "Passage, s": tenths(phase.passage),
            "Max green, s": tenths(phase.max_green) * runs_free,
            "Yellow, s": tenths(phase.yellow),
            "Red, s": tenths(phase.red),
            "Walk, s": tenths(phase.walk),
            "Ped clear, s": tenths(phase.ped_clearance),
            **{f"Split, {name}, s": tenths(splits[number]) for name, splits in plans.items()},
        }
        for number, phase in sorted(junction.phases.items())
    }


def _plans(drawing: Drawing, junction: Junction) -> Rows:
    if not junction.phases:
        return {}
    return {
        name: {
            "Runs": "free" if not plan.cycle else "pretimed" if plan.pretimed else "actuated, coordinated",
            "From": joined(clock for clock, own in junction.schedule.items() if own == name),
            "Rings": "  /  ".join(
                " | ".join(" ".join(map(str, side)) for side in ring) for ring in junction.sequence(plan)
            ),
            "Offset to": f"{_REFERENCES[plan.reference]} of {joined(map(str, junction.coordinated(plan)))}"
            * bool(plan.cycle),
            "Cycle, s": tenths(plan.cycle),
            "Offset, s": tenths(plan.offset) * bool(plan.cycle),
        }
        for name, plan in (junction.plans or {"all day": Plan()}).items()
    }
