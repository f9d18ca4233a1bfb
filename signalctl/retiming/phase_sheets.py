"""A controller's timing sheet: its settings and plans by phase number, as a technician keys them in."""

from typing import NamedTuple

import pandas as pd

from signalctl.design.cycle import lay_out
from signalctl.design.timing import Cabinet, Plan, Timing
from signalctl.retiming.designs import name_at


class Change(NamedTuple):
    """One new plan of one controller."""

    name: str
    plan: Plan
    present: Plan
    """The one that now runs at its first start."""


class Bar(NamedTuple):
    """One phase in a ring diagram."""

    ring: int
    phase: int
    coordinated: bool
    serves: str
    start_s: float
    split_s: float
    green_s: float
    red_s: float
    crossing_s: float


class Diagram(NamedTuple):
    cycle_s: float
    rings: int
    barriers_s: list[float]
    bars: list[Bar]


def changes(present: Cabinet, new: Cabinet, from_s: float) -> list[Change]:
    """The plans that run from `from_s` on, in order."""
    starts_s: dict[str, float] = {}
    for time_s in [from_s, *(time_s for time_s, _ in new.schedule if time_s > from_s)]:
        starts_s.setdefault(name_at(new, time_s) or "", time_s)
    return [Change(name, new.plan_at(time_s), present.plan_at(time_s)) for name, time_s in starts_s.items()]


def mode(plan: Plan) -> str:
    return "pretimed" if plan.pretimed else "coordinated" if plan.cycle else "free"


def settings(timing: Timing) -> pd.DataFrame:
    """A row per phase: what holds under every plan."""
    rows = [
        {
            "phase": number,
            "protects": " ".join(phase.protects),
            "permits": " ".join(phase.permits),
            "crosswalks": " ".join(phase.crosswalks),
            "min_green_s": phase.min_green,
            "passage_s": phase.passage,
            "yellow_s": phase.yellow,
            "red_s": phase.red,
            "walk_s": phase.walk,
            "ped_clearance_s": phase.ped_clearance,
            "recall": phase.recall + ", rest in walk" * phase.rest_in_walk,
            "dual_entry": "yes" if phase.dual_entry else "no",
        }
        for number, phase in sorted(timing.phases.items())
    ]
    return pd.DataFrame(rows).astype({"walk_s": float, "ped_clearance_s": float})


def splits(present: Timing, timing: Timing, change: Change) -> pd.DataFrame:
    """A row per phase. The times at which a green starts and is forced off count from the offset."""
    plan, cycle = change.plan, lay_out(timing, change.plan)

    def local_s(time_s: float) -> float | None:
        return round(round(cycle.zero_s + time_s - plan.offset, 2) % cycle.length_s, 2) if plan.cycle else None

    rows = [
        {
            "phase": number,
            "present_split_s": round(present.splits(change.present)[number], 2),
            "split_s": round(split_s := timing.splits(plan)[number], 2),
            "max_green_s": round(split_s - phase.clearance_s, 2),
            "start_s": local_s(cycle.windows[number].start_s),
            "force_off_s": local_s(cycle.windows[number].force_off_s),
            "force_off_mode": _force_off(timing, plan, number),
        }
        for number, phase in sorted(timing.phases.items())
    ]
    return pd.DataFrame(rows)


def diagram(timing: Timing, plan: Plan) -> Diagram:
    """From the first barrier, with every phase running in full."""
    (cycle_s, _, windows), rings, bars = lay_out(timing, plan), timing.sequence(plan), []
    for at, number in ((at, number) for at, ring in enumerate(rings) for side in ring for number in side):
        phase, (start_s, force_off_s, end_s) = timing.phases[number], windows[number]
        main = bool(plan.cycle) and number in timing.coordinated(plan)
        serves = " ".join(phase.protects or phase.permits) or "walk" * bool(phase.crosswalks)
        times_s = start_s, end_s - start_s, force_off_s - start_s, phase.red or 0
        bars.append(Bar(at, number, main, serves, *times_s, phase.crossing_s * bool(phase.crosswalks)))
    barriers_s = sorted({0, *(round(windows[side[-1]].end_s, 2) for ring in rings for side in ring if side)})
    return Diagram(cycle_s, len(rings), barriers_s, bars)


def sheet(present: Cabinet, new: Cabinet, from_s: float) -> pd.DataFrame:
    """All of it in one table, with a row per plan and phase."""
    tables = []
    for change in changes(present, new, from_s):
        plan = change.plan
        heading = {"plan": change.name, "mode": mode(plan), "cycle_s": plan.cycle}
        heading |= {"offset_s": plan.cycle and plan.offset, "reference": plan.cycle and plan.reference}
        heading |= {"rings": "; ".join(sequence(new.timing, plan))}
        by_phase = splits(present.timing, new.timing, change).merge(settings(new.timing))
        tables.append(pd.DataFrame([heading]).merge(by_phase, "cross"))
    return pd.concat(tables)


def sequence(timing: Timing, plan: Plan) -> list[str]:
    return Timing.model_construct(rings=timing.sequence(plan)).model_dump(include={"rings"})["rings"]


def to_check(present: Cabinet, new: Cabinet, from_s: float) -> list[str]:
    """What changes other than cycle, splits and offset, and what the street must allow."""
    found = []
    for number, phase in new.timing.phases.items():
        if (was := present.timing.phases[number].recall) != phase.recall:
            found.append(f"Phase {number} goes from {was} to {phase.recall} recall, so its loops must work.")
    for _, plan, old in changes(present, new, from_s):
        if old.pretimed and not plan.pretimed:
            found.append("At present it is pretimed. The new timing needs stop-line loops, and buttons for any walks.")
        for ring, was_ring in zip(new.timing.sequence(plan), present.timing.sequence(old), strict=True):
            turned = (side for side, was_side in zip(ring, was_ring, strict=True) if side != was_side)
            found += [f"Phase {side[0]} comes before phase {side[1]}, where it now follows." for side in turned]
        for number, split_s in new.timing.splits(plan).items() if plan.cycle else ():
            phase = new.timing.phases[number]
            if phase.crosswalks and split_s < phase.crossing_s + phase.clearance_s - 0.01:
                found.append(f"As now, the walk of phase {number} is longer than its split, and overruns it on call.")
    return list(dict.fromkeys(found))


def _force_off(timing: Timing, plan: Plan, number: int) -> str:
    if not plan.cycle:
        return ""
    return "coordinated" if number in timing.coordinated(plan) else timing.phases[number].force_off or plan.force_off
