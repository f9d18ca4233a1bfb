"""One agent or alternative, as the page shows it: its runs on every seed, and the one that is drawn."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from signalctl.episode.details.file import FILE_NAME, Details, is_recorded
from signalctl.report import manual, tables
from signalctl.report.drawing import Drawing
from signalctl.study.drawn import MOST_RECORDED_SEEDS
from signalctl.study.results import read_result


@dataclass(frozen=True, eq=False)
class Side:
    label: str
    runs: pd.DataFrame
    """Its finished rows of `results.runs`."""
    seed: int
    out: Path

    @cached_property
    def by_seed(self) -> pd.DataFrame:
        return self.runs.set_index("seed")

    @cached_property
    def setup(self) -> dict[str, Any]:
        """The drawn run's `result.json`."""
        return read_result(self.out / self.by_seed.folder[self.seed])

    @property
    def scored_s(self) -> tuple[float, float]:
        return self.setup["begin_s"] + self.setup["settings"]["warmup_s"], self.setup["end_s"]

    @property
    def scored_h(self) -> float:
        return max(self.scored_s[1] - self.scored_s[0], 1) / 3600

    @cached_property
    def recorded(self) -> dict[int, Details]:
        """By seed."""
        folders = {seed: self.out / folder for seed, folder in self.by_seed.folder.head(MOST_RECORDED_SEEDS).items()}
        if not is_recorded(folders[self.seed]):
            return {}
        found = {seed: folder for seed, folder in folders.items() if is_recorded(folder)}
        return {seed: Details.load(folder / FILE_NAME, tracks=seed == self.seed) for seed, folder in found.items()}

    @property
    def drawn(self) -> Details:
        return self.recorded[self.seed]

    @cached_property
    def unrepeated(self) -> tuple[float, float] | None:
        """The mean delay as scored and as recorded, if the runs came out differently when they were repeated."""
        scored_s = self.by_seed.delay_s[list(self.recorded)].mean()
        recorded_s = pd.Series([run.trips.delay_s.mean() for run in self.recorded.values()], dtype=float).mean()
        return (scored_s, recorded_s) if abs(scored_s - recorded_s) >= 0.005 else None

    @cached_property
    def drawing(self) -> Drawing | None:
        return Drawing(self.drawn.facts) if self.recorded and self.drawn.facts["design"] else None

    @cached_property
    def places(self) -> pd.DataFrame:
        """Over all seeds."""
        runs = list(self.recorded.values())
        table = tables.places(*runs, drawing=self.drawing)
        return manual.beside(table, runs, self.drawing) if self.drawing else table
