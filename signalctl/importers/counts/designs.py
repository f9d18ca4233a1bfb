"""Counts in a design: a whole design from a sheet, or a sheet's volumes for a design that names it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from signalctl.design import names
from signalctl.design.defaults import complete
from signalctl.design.file import parse_design
from signalctl.design.model import Design
from signalctl.errors import InputError
from signalctl.importers.counts import corridor
from signalctl.importers.counts.sheet import UNNAMED, Sheet, listed, read_sheet
from signalctl.importers.counts.window import When, Window, choose_window

MOST_JUNCTIONS = 30
SPACING = {"us": 1300, "metric": 400}


@dataclass(frozen=True)
class CountSource:
    path: Path
    junctions: Sequence[str] = ()
    """Each is `ID`, or `ID=NETWORK_ID` if a network knows it by another id."""
    when: When = field(default_factory=When)
    day_first: bool | None = None
    left_hand: bool = False


@dataclass(frozen=True)
class Street:
    """What a sheet cannot say, as typed."""

    units: str = "metric"
    spacings: Sequence[float] = ()
    towards: str | None = None
    """The heading from the first junction to the last."""


def design_from_counts(source: CountSource, street: Street, layout: Design | None = None) -> Design:
    """On the streets and with the timing of `layout`, or else with lanes that can carry the day's busiest hour."""
    sheet = read_sheet(source.path, source.day_first)
    if layout:
        pairs = _paired(sheet, layout, [*layout.junctions], source.junctions)
        junctions = list(dict.fromkeys(pairs.values()))
    else:
        junctions = list(dict.fromkeys(map(sheet.find, source.junctions))) or list(sheet.runs)
        pairs = dict(zip(junctions, junctions, strict=True))
    if len(junctions) > MOST_JUNCTIONS and not source.junctions and not layout:
        raise sheet.error(f"choose one junction, or those of a corridor, with --junction. It has {listed(junctions)}")
    window = choose_window(sheet, junctions, source.when, layout.drive_on == "left" if layout else source.left_hand)
    said = [f"Demand is the turning counts of {window.label}.", *window.notes]
    if layout is None:
        layout, assumed = _assumed(sheet, window, street, source)
        said += assumed
    name = source.path.stem + f" {junctions[0]}" * (junctions[0] != UNNAMED and len(junctions) == 1)
    keys = {"name": layout.name or name, "description": " ".join(said), "simulate": (), "counts": None}
    return _counted(layout.model_copy(update=keys), pairs, _bins(window), [window])


def with_counts(design: Design, folder: Path) -> Design:
    """The design with the volumes of the sheet that it names. A junction with `volumes` of its own keeps them."""
    if (counts := design.counts) is None:
        return design
    when = When(counts.date, counts.begin, counts.end, counts.fill_gaps, bool(counts.blanks))
    named = [] if counts.begin or counts.end else [*design.simulate] or [*design.periods | design.spans_s]
    try:
        sheet = read_sheet(folder / counts.file, counts.day_first)
        pairs = _paired(
            sheet, design, [n for n, each in design.junctions.items() if "volumes" not in each.model_fields_set]
        )
        if not pairs:
            raise sheet.error("is not used, since every junction has `volumes` of its own")
        junctions, left_hand = list(dict.fromkeys(pairs.values())), design.drive_on == "left"
        spans = [[names.clock(time_s % names.DAY_S) for time_s in design.span_s(period)] for period in named]
        whens = [replace(when, start=start, end=end) for start, end in spans] or [when]
        windows = [choose_window(sheet, junctions, each, left_hand) for each in whens]
    except InputError as error:
        raise InputError(_in_keys(str(error))) from None
    periods = {period: (window, window.counts.index) for period, window in zip(named, windows, strict=False)}
    return _counted(design.model_copy(update={"counts": None}), pairs, periods or _bins(windows[0]), windows)


def _in_keys(message: str) -> str:
    """The advice names options, where a design has keys under `counts`."""
    keys = {"--fill-gaps": "fill_gaps: true", "--blanks zero": "blanks: zero"}
    keys |= {"--day-first": "day_first: true", "--month-first": "day_first: false"}
    return re.sub(r"--(blanks zero|[a-z-]+)", lambda option: f"`counts.{keys.get(option[0], option[1])}`", message)


def _paired(sheet: Sheet, design: Design, wanted: list[str], chosen: Sequence[str] = ()) -> dict[str, str]:
    """The sheet's name for each of these junctions of the design."""
    given = [sheet.find(name) for name in chosen]
    if list(sheet.runs) == [UNNAMED] and len(wanted) > 1:
        raise sheet.error(f"names no junction, but the design takes the counts of {listed(wanted)} from it")
    pairs = {}
    for name in wanted:
        junction = design.junctions[name]
        if (
            len(wanted) == 1
            and (name == UNNAMED or not chosen)
            and len(given or sheet.runs) == 1
            and not junction.counted_as
        ):
            pairs[name] = next(iter(given or sheet.runs))
        elif junction.controlled_by == "signal" or junction.counted_as or name in sheet.runs:
            pairs[name] = sheet.find(
                junction.counted_as or name, ". Give a junction's name in the sheet as `counted_as`"
            )
    if others := set(given) - set(pairs.values()):
        raise sheet.error(f"the layout describes junction {listed(wanted)}, not {min(others)}")
    return pairs


Periods = Mapping[str, tuple[Window, pd.DatetimeIndex]]
"""The bins of each."""


def _bins(window: Window) -> Periods:
    starts = window.counts.index
    times_s = (starts - starts[0].normalize()).total_seconds()
    return {
        f"{names.clock(time_s)}-{names.clock(time_s + 60 * window.bin_min)}": (window, starts[row : row + 1])
        for row, time_s in enumerate(times_s)
    }


def _counted(design: Design, pairs: Mapping[str, str], periods: Periods, windows: list[Window]) -> Design:
    def per_hour(measure: str, junction: str) -> dict[str, dict[str, float]]:
        return {
            period: {
                name: round(count * 60 / window.bin_min, 2)
                for (at, name), count in getattr(window, measure).loc[bins].mean().items()
                if at == junction
            }
            for period, (window, bins) in periods.items()
        }

    def percent(measure: str, junction: str) -> dict[str, float]:
        part, whole = (pd.concat([getattr(w, name) for w in windows]).sum() for name in (measure, "counts"))
        shares = {
            key[1]: round(100 * part.get(key, 0) / whole[key], 1)
            for key in whole.index
            if key[0] == junction and whole[key]
        }
        return {name: share for name, share in shares.items() if share}

    keys = design.model_dump(by_alias=True, exclude_defaults=True)
    classified = set()
    for name, junction in pairs.items():
        own = keys["junctions"][name]
        own["volumes"] = per_hour("counts", junction)
        moving = {movement for count in own["volumes"].values() for movement in count if count[movement]}
        legs = {leg for m in moving for leg in (m[:2], names.OPPOSITE[corridor.leaves(m)])} | {
            *own.get("approaches", ())
        }
        walking = {
            period: {leg: n for leg, n in count.items() if leg in legs}
            for period, count in per_hour("pedestrians", junction).items()
        }
        if any(walking.values()):
            own["pedestrians"] = walking
        if any(junction in table.columns.unique(0) for w in windows for table in (w.trucks, w.buses)):
            classified.add(name)
            own |= {
                "trucks": dict.fromkeys(sorted(moving), 0) | percent("trucks", junction),
                "buses": percent("buses", junction),
            }
    if classified == design.junctions.keys():  # then no movement needs to say that it has none
        keys["trucks"] = 0
        for own in keys["junctions"].values():
            own["trucks"] = {movement: share for movement, share in own["trucks"].items() if share}
    return parse_design(keys, "the counts")


def _assumed(sheet: Sheet, window: Window, street: Street, source: CountSource) -> tuple[Design, list[str]]:
    """Streets with no volumes, and what was assumed of them."""
    junctions = list(window.counts.columns.unique(0))
    whole: dict[str, Any] = {"units": street.units, "drive_on": "left" if source.left_hand else "right"}
    placed: dict[str, dict[str, Any]] = {name: {} for name in junctions}
    said = []
    if len(junctions) > 1 and sheet.positions.keys() >= set(junctions) and not (street.spacings or street.towards):
        unit_m = 0.3048 if street.units == "us" else 1
        at = corridor.from_coordinates({name: sheet.positions[name] for name in junctions}, unit_m)
        placed, said = {name: {"at": at[name]} for name in junctions}, ["The junctions lie at the sheet's coordinates."]
    elif len(junctions) > 1:
        links = corridor.Links(window.flow_vph)
        order = junctions if source.junctions or street.towards or len(street.spacings) > 1 else links.order(junctions)
        placed, sentence = corridor.in_a_row(links, order, street.spacings or [SPACING[street.units]], street.towards)
        assumed = f"Their spacing is ASSUMED, at {SPACING[street.units]} {'ft' if street.units == 'us' else 'm'}."
        said = [sentence] + [assumed] * (not street.spacings)
    busiest = {
        name: keys | {"volumes": {"am": window.busiest_hour_vph[name].to_dict()}} for name, keys in placed.items()
    }
    sized = complete(parse_design(whole | {"junctions": busiest}, str(sheet.path)), str(sheet.path))
    streets = {
        name: each.model_dump(by_alias=True, include={"at", "approaches"}) for name, each in sized.junctions.items()
    }
    said.append(
        "Lanes and speeds were assumed from the volumes, and the signal plan is Webster's, not the one on the street."
    )
    return parse_design(whole | {"junctions": streets}, str(sheet.path)), said
