"""Filling in what a design leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pydantic import ValidationError

from signalctl.design.layout import Layout, Place
from signalctl.design.model import Design, DesignError, Junction
from signalctl.design.phasing import fill_phases
from signalctl.design.plans import fill_plans
from signalctl.design.signals import Signal, find_signals
from signalctl.design.timing import Timing
from signalctl.errors import InputError
from signalctl.yaml_file import describe


class Completed(NamedTuple):
    design: Design
    """With every lane, phase, clearance, cycle, split and offset stated."""
    notes: list[str]
    """What had to be changed, and what will not work well."""
    layout: Layout
    signals: list[Signal]


def complete(design: Design, origin: str = "design", mend: bool = False) -> Design:
    return completed(design, origin, mend).design


def completed(design: Design, origin: str = "design", mend: bool = False) -> Completed:
    """`origin` is named in any error. With `mend`, phases that cannot be right are changed and noted, not refused."""
    with blaming(origin):
        layout = Layout(design)
        signals = find_signals(layout)
        assumed = {signal for signal in signals if not signal.timing.phases}
        notes = [note for signal in signals if signal not in assumed for note in _drop_unused_splits(signal)]
        notes += [note for signal in signals for note in fill_phases(signal, mend)]
        for signal in signals:
            _check(signal)
        notes += fill_plans(layout, signals, assumed)
        for signal in signals:
            _check(signal)
    timings = {signal.name: dict(signal.timing) for signal in signals}
    junctions = {name: _stated(place).model_copy(update=timings.get(name)) for name, place in layout.places.items()}
    return Completed(design.model_copy(update={"junctions": junctions}), notes, layout, signals)


@contextmanager
def blaming(origin: str) -> Iterator[None]:
    try:
        yield
    except DesignError as error:
        raise InputError(f"{origin}: {error}") from None


def _drop_unused_splits(signal: Signal) -> list[str]:
    timing, notes, plans = signal.timing, [], {}
    for name, plan in timing.plans.items():
        for number in sorted(plan.splits.keys() & timing.unused):
            notes.append(f"Junction {signal.name} has no phase {number}, so its split in plan {name} is left out.")
        plans[name] = plan.model_copy(update={"splits": {n: s for n, s in plan.splits.items() if n in timing.phases}})
    signal.timing = timing.model_copy(update={"plans": plans})
    return notes


def _check(signal: Signal) -> None:
    """What was filled in must agree with what was given."""
    try:
        signal.timing = Timing.model_validate(dict(signal.timing))
    except ValidationError as error:
        raise DesignError(f"{signal.key}.{describe(error)}") from None


def _stated(place: Place) -> Junction:
    approaches = {
        heading: leg.approach.model_copy(update={"crosswalk": heading in place.crosswalks})
        for heading, leg in place.legs.items()
        if leg.lanes or leg.approach.crosswalk or heading in place.junction.approaches
    }
    people = {
        period: {heading: count for heading, count in counts.items() if heading in place.crosswalks}
        for period, counts in place.junction.pedestrians.items()
    }
    return place.junction.model_copy(update={"approaches": approaches, "pedestrians": people})
