"""One case's part of the page: its agents compared, and two of them in detail."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from signalctl.report import charts, gains, inputs, maps, progression, sumo_inputs, tables, timing
from signalctl.report.drawing import Drawing
from signalctl.report.selection import Stop, closest_part, corridors
from signalctl.report.sheet import Sheet
from signalctl.report.side import Side
from signalctl.report.style import PAGE_IN, PAIR, shortened
from signalctl.report.units import METRIC, Units
from signalctl.report.values import Values
from signalctl.study.drawn import drawn_runs
from signalctl.study.results import Results, read_result


def drawn_cases(results: Results, values: Values) -> Iterator["Case"]:
    """A case in which several alternatives are drawn comes once for each."""
    finished = results.cases(results.runs[results.runs.delay_s.notna()])
    for label, drawn in drawn_runs(results).items():
        runs = finished[label]
        first, *others = (
            Side(run.agent, runs[runs.agent == run.agent], run.seed, results.out) for run in drawn.itertuples()
        )
        units = next((side.drawing.units for side in (first, *others) if side.drawing), METRIC)
        for pair in [[first, other] for other in others] or [[first]]:
            yield Case(results, label, pair, values, units)


@dataclass(frozen=True)
class Case:
    results: Results
    label: str
    pair: Sequence[Side]
    """The baseline, and the one that is set beside it, if any."""
    values: Values
    units: Units

    @property
    def agents(self) -> list[str]:
        return [side.label for side in self.pair]

    @cached_property
    def runs(self) -> pd.DataFrame:
        return self._own(self.results.runs)

    @cached_property
    def summary(self) -> pd.DataFrame:
        own = self._own(self.results.summary)
        return own if self.results.of_alternatives else own.sort_values("delay_s", kind="stable")

    @cached_property
    def means(self) -> list[dict[str, Any]]:
        """The rows of `summary` for the agents that are drawn."""
        return self.summary.set_index("agent", drop=False).loc[self.agents].to_dict("records")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Those that involve a drawn agent."""
        pairs = self._own(self.results.differences)
        return pairs[pairs.agent.isin(self.agents) | pairs.versus.isin(self.agents)]

    @property
    def setup(self) -> dict[str, Any]:
        return self.pair[0].setup

    @cached_property
    def broken_rules(self) -> dict[str, Counter[str]]:
        """By agent, over all its runs."""
        broken: dict[str, Counter[str]] = {}
        for run in self.runs[self.runs.violations > 0].itertuples():
            broken.setdefault(run.agent, Counter()).update(
                read_result(self.results.out / run.folder)["violations_by_rule"]
            )
        return broken

    @cached_property
    def sides(self) -> list[Side]:
        """Those of the pair whose signals were recorded."""
        return [side for side in self.pair if side.recorded]

    @cached_property
    def drawings(self) -> list[Drawing]:
        return [side.drawing for side in self.sides if side.drawing]

    @cached_property
    def groups(self) -> pd.DataFrame:
        return gains.groups(*self.pair) if len(self.pair) > 1 else pd.DataFrame()

    @cached_property
    def yearly(self) -> pd.DataFrame:
        return gains.yearly(self.pair[0], self.pair[1], self.values) if len(self.pair) > 1 else pd.DataFrame()

    @cached_property
    def main_street(self) -> str:
        """Its name, if it has the same one at every junction."""
        streets = gains.main_approaches(self.sides[0].places).street.unique() if self.sides else []
        is_named = len(streets) == 1 and streets[0] not in self.sides[0].drawn.movements.source.to_numpy()
        return streets[0] if is_named else ""

    @property
    def main_bounds(self) -> str:
        """Its directions, if they are the same at every junction."""
        bounds = gains.main_approaches(self.sides[0].places).bound.unique()
        return " and ".join(bounds) if len(bounds) <= 2 else ""

    @property
    def gains_in_words(self) -> str:
        before, after = self.pair[0], self.pair[-1]
        who = gains.groups_in_words(self.groups, self.main_street)
        year = gains.yearly_in_words(self.yearly, before, after, self.values, self.units)
        year = year and f"{'In a year that is' if who else 'a year has'} {year}"
        return (who or year) and f"With {after.label} in place of {before.label}, {f'{who} {year}'.strip()}"

    @property
    def year_in_words(self) -> str:
        return gains.stated(self.values, self.units, self.pair[0].scored_h)

    @cached_property
    def places(self) -> dict[str, pd.DataFrame]:
        """By agent, with the same rows for each."""
        aligned = tables.aligned([side.places for side in self.sides]) if self.sides else []
        for table in aligned if self.drawings else ():
            streets = table[table.street != ""].groupby("signal").street.agg(lambda own: " & ".join(own.unique()))
            crossing = table.signal.map(streets).astype(object).fillna("")
            table["title"] = (table.title + ", " + crossing.where(crossing != table.signal, "")).str.strip(", ")
            table["called"] = table.called.where(table.signal == table.tag, table.signal)
        return {side.label: table for side, table in zip(self.sides, aligned, strict=True)}

    @cached_property
    def junctions(self) -> dict[str, list[tuple[Any, ...]]]:
        """By signal: its own row and those of its approaches and movements, each once per agent."""
        rows: dict[str, list[tuple[Any, ...]]] = {}
        for row in zip(*(table.itertuples() for table in self.places.values()), strict=True):
            rows.setdefault(row[0].signal, []).append(row)
        return rows

    @cached_property
    def pages(self) -> list[str]:
        """The junctions that get one: every signal, and a design's other junctions."""
        designed = (name for drawing in self.drawings for name in drawing.design.junctions)
        return list(dict.fromkeys([*designed, *self.junctions]))

    def sheets(self, name: str) -> list[Sheet]:
        if self.drawings:
            return inputs.sheets(self.drawings, name)
        return sumo_inputs.sheets([side.drawn for side in self.sides], self.sides[0].places, name)

    def assumed(self, name: str) -> list[str]:
        """The sides whose design gives this signal no timing."""
        return [side.label for side in self.sides if side.drawing and name in side.drawing.untimed]

    @cached_property
    def agreement(self) -> dict[str, tuple[int, int]]:
        """By agent: on how many movements the manual agrees, and of how many."""
        checked = {
            agent: table[table.level == "movement"].dropna(subset=["hcm_delay_s", "control_delay_s"]).hcm_disagrees
            for agent, table in self.places.items()
            if "hcm_delay_s" in table
        }
        return {agent: (len(own) - own.sum(), len(own)) for agent, own in checked.items() if len(own)}

    @cached_property
    def worst_junction(self) -> Any:
        """The one at which the baseline's vehicles lose most time in all."""
        own_rows = (rows[0][0] for rows in self.junctions.values())
        return max(own_rows, key=lambda row: np.nan_to_num(row.vehicles * row.control_delay_s))

    @cached_property
    def corridors(self) -> list[list[Stop]]:
        return corridors(self.sides[0].drawn)

    @cached_property
    def travel_times(self) -> pd.DataFrame:
        """A row per direction of the corridor."""
        rows = []
        for stops in (stops for stops in self.corridors if stops[0].junction != stops[-1].junction):
            journeys = [
                pd.DataFrame(
                    [progression.journey(run, self._own_stops(side, stops)) for run in side.recorded.values()],
                    list(side.recorded),
                    ["time_s", "stops"],
                )
                for side in self.sides
            ]
            first, last = self._movement(stops[0]), self._movement(stops[-1])
            way = {
                "bound": self._bound(stops),
                "street": first.street,
                "first": first.tag,
                "last": last.tag,
            }
            stopping = {"stops_before": journeys[0].stops.mean(), "stops_after": journeys[-1].stops.mean()}
            times_s = gains.change(journeys[0].time_s, journeys[-1].time_s)
            if pd.notna(times_s["before"]):
                rows.append(way | {"length_m": stops[-1].distance_m} | times_s | stopping)
        return pd.DataFrame(rows)

    def maps(self) -> list[tuple[str, int, Markup]]:
        """Each map's title, its width in sixths of the page, and the map. The last shows the change."""
        first = self.sides[0].drawn
        width_m, height_m = np.ptp(maps.extent_m(first), axis=0)
        wide, few = width_m > 2.2 * height_m, len(first.junctions) <= 4
        sixths = 6 if wide else 2 if few and len(self.places) > 1 else 3 if few or len(self.places) > 1 else 6
        drawn = [
            (side.label, sixths, maps.delay_map(side.drawn, self.places[side.label], PAGE_IN * sixths / 6, self.units))
            for side in self.sides
        ]
        if len(self.places) > 1:
            sixths, (before, after) = 2 if sixths == 2 else 6, self.places.values()
            change = maps.change_map(first, before, after, PAGE_IN * sixths / 6, self.units)
            drawn.append(("Change in control delay", sixths, change))
        return drawn

    def agents_chart(self) -> Markup:
        colours = dict(zip(self.agents, PAIR, strict=False))
        return charts.agents(self.summary.dropna(subset="delay_s"), self.runs, colours)

    def time_chart(self) -> Markup:
        label = "Time of day" if self.drawings else "Simulation time (h:mm)"
        return charts.over_time([list(side.recorded.values()) for side in self.sides], label)

    def progression_chart(self) -> Markup:
        return charts.progression(self.places)

    def phase_chart(self) -> Markup:
        first = self.places[self.sides[0].label]
        rows = (first.level == "movement") & (first.signal == self.worst_junction.signal)
        return timing.phases({side.label: (side.drawn, self.places[side.label][rows]) for side in self.sides})

    def time_space_chart(self) -> Markup:
        part = closest_part(self.corridors[0])
        shown = {stop.junction for stop in part}
        rows = []
        for whole in (part, *self.corridors[1:]):
            stops = [stop for stop in whole if stop.junction in shown or len(whole) == 1]
            if not stops:
                continue
            stops = [stop._replace(distance_m=stop.distance_m - stops[0].distance_m) for stop in stops]
            first, tags = self._movement(stops[0]), [self._movement(stop).tag for stop in stops]
            way = self._bound(stops) + f" {shortened(first.turn)}" * (len(stops) == 1)
            own = {side: [stop for stop in self._own_stops(side, stops) if stop.movement >= 0] for side in self.sides}
            rows.append([timing.Panel(f"{shortened(side.label)}, {way}", side.drawn, own[side], tags) for side in own])
        return timing.time_space(rows, self.units)

    def _movement(self, stop: Stop) -> Any:
        """Its row among the first side's places."""
        table = self.places[self.sides[0].label]
        return next(table[(table.level == "movement") & (table.number == stop.movement)].itertuples())

    def _bound(self, stops: Sequence[Stop]) -> str:
        return mode(self._movement(stop).bound for stop in stops)

    def _own_stops(self, side: Side, stops: Sequence[Stop]) -> list[Stop]:
        """An alternative numbers its movements in its own way. One that it lacks is -1."""
        numbers = self.places[side.label].number.fillna(-1)
        return [stop._replace(movement=int(numbers[self._movement(stop).Index])) for stop in stops]

    def _own(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = self.results.case_columns
        return table[(table[columns] == self.pair[0].runs[columns].iloc[0]).all(axis=1)]
