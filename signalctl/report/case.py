"""One case's part of the page: its agents compared, and two of their runs in detail."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zipfile import is_zipfile

import numpy as np
import pandas as pd
from markupsafe import Markup

from signalctl.episode.details.file import FILE_NAME, Details
from signalctl.report import charts, maps, tables, timing
from signalctl.report.selection import Stop, corridors
from signalctl.report.style import PAGE_IN, PAIR
from signalctl.study.results import Results, read_result


@dataclass(frozen=True)
class Case:
    results: Results
    label: str
    pair: pd.DataFrame
    """The rows of `results.runs` that are drawn, the baseline first."""

    @cached_property
    def runs(self) -> pd.DataFrame:
        return self._own(self.results.runs)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self._own(self.results.summary).sort_values("delay_s", kind="stable")

    @cached_property
    def means(self) -> list[dict[str, Any]]:
        """The rows of `summary` for the agents that are drawn."""
        return self.summary.set_index("agent", drop=False).loc[self.pair.agent].to_dict("records")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Those that involve a drawn agent."""
        pairs = self._own(self.results.differences)
        return pairs[pairs.agent.isin(self.pair.agent) | pairs.versus.isin(self.pair.agent)]

    @cached_property
    def setup(self) -> dict[str, Any]:
        """The baseline's `result.json`."""
        return self._result(self.pair.folder.iloc[0])

    @cached_property
    def inputs(self) -> list[tuple[str, str]]:
        """File names and hashes. The two drawn agents may have run on different files, such as two plans."""
        return list(
            dict.fromkeys(item for folder in self.pair.folder for item in self._result(folder)["inputs"].items())
        )

    @cached_property
    def broken_rules(self) -> dict[str, Counter[str]]:
        """By agent, over all its runs."""
        broken: dict[str, Counter[str]] = {}
        for run in self.runs[self.runs.violations > 0].itertuples():
            broken.setdefault(run.agent, Counter()).update(self._result(run.folder)["violations_by_rule"])
        return broken

    @cached_property
    def details(self) -> dict[str, Details]:
        """By agent."""
        files = {run.agent: self.results.out / run.folder / FILE_NAME for run in self.pair.itertuples()}
        return {agent: Details.load(file) for agent, file in files.items() if is_zipfile(file)}

    @cached_property
    def unrepeated(self) -> list[tuple[str, float, float]]:
        """Agents whose detailed run did not repeat the scored one, with the delay of each."""
        scored_s = self.pair.set_index("agent").delay_s
        delays_s = [(agent, scored_s[agent], run.trips.delay_s.mean()) for agent, run in self.details.items()]
        return [found for found in delays_s if not np.isclose(found[1], found[2])]

    @cached_property
    def places(self) -> dict[str, pd.DataFrame]:
        """By agent, with the same rows for each."""
        return {agent: tables.places(run) for agent, run in self.details.items()}

    @cached_property
    def junctions(self) -> dict[int, list[tuple[Any, ...]]]:
        """By junction: its own row and those of its approaches and movements, each once per agent."""
        rows: dict[int, list[tuple[Any, ...]]] = {}
        for row in zip(*(table.itertuples() for table in self.places.values()), strict=True):
            rows.setdefault(row[0].junction, []).append(row)
        return rows

    @property
    def first(self) -> Details:
        return next(iter(self.details.values()))

    @cached_property
    def worst_junction(self) -> Any:
        """The one at which the baseline's vehicles lose most time in all."""
        own_rows = (rows[0][0] for rows in self.junctions.values())
        return max(own_rows, key=lambda row: np.nan_to_num(row.volume_veh_h * row.control_delay_s))

    @cached_property
    def corridors(self) -> list[list[Stop]]:
        return corridors(self.first)

    def maps(self) -> list[tuple[str, int, Markup]]:
        """Each map's title, its width in sixths of the page, and the map. The last shows the change."""
        width_m, height_m = np.ptp(maps.extent_m(self.first), axis=0)
        wide, few = width_m > 2.2 * height_m, len(self.first.junctions) <= 4
        sixths = 6 if wide else 2 if few and len(self.places) > 1 else 3 if few or len(self.places) > 1 else 6
        drawn = [
            (agent, sixths, maps.delay_map(self.first, places, PAGE_IN * sixths / 6))
            for agent, places in self.places.items()
        ]
        if len(self.places) > 1:
            sixths, (before, after) = 2 if sixths == 2 else 6, self.places.values()
            drawn.append(
                ("Change in control delay", sixths, maps.change_map(self.first, before, after, PAGE_IN * sixths / 6))
            )
        return drawn

    def agents_chart(self) -> Markup:
        colours = dict(zip(self.pair.agent, PAIR, strict=False))
        return charts.agents(self.summary.dropna(subset="delay_s"), self.runs, colours)

    def time_chart(self) -> Markup:
        return charts.over_time(self.details)

    def progression_chart(self) -> Markup:
        return charts.progression(self.places)

    def phase_chart(self) -> Markup:
        return timing.phases(self.details, self.worst_junction.number)

    def time_space_chart(self) -> Markup:
        return timing.time_space(self.details, self.corridors)

    def _own(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = self.results.case_columns
        return table[(table[columns] == self.pair[columns].iloc[0]).all(axis=1)]

    def _result(self, folder: str) -> dict[str, Any]:
        return read_result(self.results.out / folder)
