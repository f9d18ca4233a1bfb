"""One controller's timing, as the records of [Timeplans], [Phases] and [Lanes]."""

from collections.abc import Iterator
from itertools import count, zip_longest
from typing import NamedTuple, Self

from signalctl.design.cycle import lay_out
from signalctl.design.signals import Signal
from signalctl.design.timing import Phase, Plan, Ring
from signalctl.importers.utdf.export.document import Cell, Document, Value
from signalctl.importers.utdf.streets import UNSIGNALLED
from signalctl.importers.utdf.timing import (
    ACTUATED,
    COORDINATED,
    PRETIMED,
    RECALL,
    REFERENCE,
    REST_IN_WALK,
    YIELD_POINT,
    usual_brp,
)

# These follow from one another, and Synchro lets `Start` override `Offset`, so they are only ever written together.
INTERLOCKED = {
    *("Cycle Length", "Reference Phase", "Referenced To", "Offset", "MinGreen", "MaxGreen", "Yellow", "AllRed"),
    *("Start", "End", "Yield", "Yield170", "LocalStart", "LocalYield", "LocalYield170", "ActGreen"),
}
SLOTS = 4


class Wiring(NamedTuple):
    """The phases of one movement."""

    protected: list[int]
    permitted: list[int]
    called: list[int]
    clearance_s: float


class Programmed(NamedTuple):
    """All that a file says of one controller."""

    plan: dict[str, Value]
    phases: dict[int, dict[str, Value]]
    rings: tuple[Ring, ...]
    movements: dict[tuple[int, str], Wiring]

    @classmethod
    def of(cls, signal: Signal, plan: Plan, ids: dict[str, int]) -> Self:
        timing, cycle = signal.timing, lay_out(signal.timing, plan)
        main = timing.coordinated(plan)[:2]
        nodes = [ids[place.name] for place in signal.places]
        settings: dict[str, Value] = {
            "Control Type": PRETIMED if plan.pretimed else COORDINATED if plan.cycle else ACTUATED,
            "Cycle Length": cycle.length_s,
            "Lock Timings": 0,
            "Referenced To": REFERENCE.index(plan.reference),
            "Reference Phase": 100 * main[0] + main[1] if len(main) == 2 else main[0],
            "Offset": plan.offset % cycle.length_s,
            "Master": 0,
            "Yield": YIELD_POINT.index(plan.yield_point),
            **{f"Node {slot}": node for slot, node in enumerate([*nodes, 0])},
        }
        phases = {}
        for number, phase in timing.phases.items():
            start_s, force_off_s, end_s = cycle.windows[number]
            green_s = round(timing.splits(plan)[number] - phase.clearance_s, 2)
            flashing_s = (phase.ped_clearance or 0) * (phase.recall in ("ped", "max") or phase.rest_in_walk)
            local = {"Start": start_s, "Yield": force_off_s, "Yield170": force_off_s - flashing_s}
            times = {"Start": start_s, "End": end_s} | local
            times |= {f"Local{record}": time_s - plan.offset for record, time_s in local.items()}
            phases[number] = (
                _settings(phase, plan, green_s)
                | {record: round(cycle.zero_s + time_s, 2) % cycle.length_s for record, time_s in times.items()}
                | {"ActGreen": green_s}
            )
        movements = {}
        for name in signal.movements:
            place, own = signal.locate(name)
            movements[ids[place.name], own] = _wiring(signal, name)
        for number, phase in timing.phases.items():
            for place, _ in map(signal.locate, () if phase.movements else phase.crosswalks):
                movements[ids[place.name], "PED"] = Wiring([number], [], [], phase.clearance_s)
        return cls(settings, phases, timing.sequence(plan), movements)


def _settings(phase: Phase, plan: Plan, green_s: float) -> dict[str, Value]:
    least_split_s = max(phase.min_green, phase.crossing_s) + phase.clearance_s
    return {
        "MinGreen": phase.min_green,
        "MaxGreen": green_s,
        "VehExt": phase.passage,
        "TimeBeforeReduce": phase.time_before_reduce,
        "TimeToReduce": phase.time_to_reduce,
        "MinGap": phase.passage if phase.min_gap is None else phase.min_gap,
        "Yellow": phase.yellow,
        "AllRed": phase.red,
        "Recall": REST_IN_WALK if phase.rest_in_walk else RECALL.index(phase.recall),
        "Walk": phase.walk,
        "DontWalk": phase.ped_clearance,
        "PedCalls": 0 if phase.walk else None,
        "MinSplit": least_split_s if phase.min_split is None else phase.min_split,
        "DualEntry": int(phase.dual_entry),
        "InhibitMax": int((phase.force_off or plan.force_off) == "fixed"),
    }


def _wiring(signal: Signal, name: str) -> Wiring:
    phases = signal.timing.phases
    protected, permitted, called = (
        [number for number, phase in phases.items() if name in getattr(phase, key)]
        for key in ("protects", "permits", "called_by")
    )
    if name in signal.slips or (len(permitted) > SLOTS and len(permitted) == len(phases)):
        return Wiring([], [UNSIGNALLED], [], 0)
    own = (protected or permitted) if signal.movements[name].turn in ("left", "back") else (permitted or protected)
    called += [] if {*protected, *permitted}.intersection(called) else own
    return Wiring(protected, permitted, called, phases[own[0]].clearance_s if own else 0)


def write_timing(document: Document, node: int, new: Programmed, old: Programmed | None) -> None:
    """`old` is what the document holds now. A setting that is the same in both stays as the file has it."""
    old = old or Programmed({}, {}, (), {})
    # An import reads force-offs only where they apply, so another control type may bring any to light.
    always = INTERLOCKED | ({"InhibitMax"} if new.plan["Control Type"] != old.plan.get("Control Type") else set())

    def write(cell: Cell, value: Value, was: dict[str, Value]) -> None:
        if cell.record in always or cell.record not in was or was[cell.record] != value:
            document[cell] = value

    for record, value in new.plan.items():
        write(Cell("Timeplans", node, record), value, old.plan)
    if new.rings != old.rings:
        _write_sequence(document, node, new.rings)
    for number in sorted(old.phases | new.phases):
        for record, value in (new.phases.get(number) or dict.fromkeys(old.phases[number])).items():
            write(Cell("Phases", node, record, f"D{number}"), value, old.phases.get(number, {}))
    for (at, movement), wiring in new.movements.items():
        was = old.movements.get((at, movement))
        for record, value in _lane_records(document, Cell("Lanes", at, "", movement), wiring, was):
            document[Cell("Lanes", at, record, movement)] = value


def _lane_records(document: Document, group: Cell, new: Wiring, old: Wiring | None) -> Iterator[tuple[str, Value]]:
    for at, (kind, numbers) in enumerate(zip(("Phase", "PermPhase", "DetectPhase"), new[:3], strict=True)):
        if not old or numbers != old[at]:
            for slot, number in zip_longest(range(1, SLOTS + 1), numbers[:SLOTS]):
                if number or document.number(group._replace(record=f"{kind}{slot}")):
                    yield f"{kind}{slot}", number
    if new.clearance_s and (not old or new.clearance_s != old.clearance_s):
        yield "LostTime", new.clearance_s + (document.number(group._replace(record="Lost Time Adjust")) or 0)


def _write_sequence(document: Document, node: int, rings: tuple[Ring, ...]) -> None:
    """`BRP` is barrier, ring and position. Unused phases have one too, and no two are alike."""

    def present(number: int) -> int:
        return round(document.number(Cell("Phases", node, "BRP", f"D{number}")) or usual_brp(number))

    sides = {(b, r): side for r, ring in enumerate(rings) for b, side in enumerate(ring)}
    # Phases that only change their order swap their codes, so that the file's barriers and rings keep their numbers.
    codes = {n: code for side in sides.values() for n, code in zip(side, sorted(map(present, side)), strict=True)}
    barrier_digits = sorted({code // 100 for code in codes.values()})
    ring_digits = sorted({code // 10 % 10 for code in codes.values()})
    if len(set(codes.values())) < len(codes) or any(
        (barrier_digits.index(codes[n] // 100), ring_digits.index(codes[n] // 10 % 10)) != place
        for place, side in sides.items()
        for n in side
    ):
        codes = {n: 111 + 100 * b + 10 * r + at for (b, r), side in sides.items() for at, n in enumerate(side)}
    for number in (int(name[1:]) for name in document.columns("Phases") if name[0] == "D" and name[1:].isdecimal()):
        codes.setdefault(number, next(code for code in count(present(number)) if code not in codes.values()))
    for number in sorted(codes):
        document[Cell("Phases", node, "BRP", f"D{number}")] = codes[number]
