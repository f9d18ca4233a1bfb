"""A run's details, and their file."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self
from zipfile import is_zipfile

import numpy as np
import pandas as pd

FILE_NAME = "details.npz"
FORMAT_VERSION = 2
RED, YELLOW, PERMISSIVE, PROTECTED = range(4)


def is_recorded(folder: Path) -> bool:
    """Whether a run's folder holds whole details, with every table that a report needs."""
    if not is_zipfile(folder / FILE_NAME):
        return False
    with np.load(folder / FILE_NAME, allow_pickle=False) as stored:
        return bool(json.loads(str(stored["facts"]))["format_version"] == FORMAT_VERSION)


@dataclass(frozen=True)
class Details:
    """Junctions, approaches, movements and vehicles are numbered from 0. Times are simulation times."""

    facts: dict[str, Any]
    junctions: pd.DataFrame
    """name, x, y, the limits in force, and its own program's id, kind and offset_s."""
    movements: pd.DataFrame
    """junction, approach, bound, street, turn, the source and target edges, speed_m_s, lanes, and bay_m or NaN."""
    paths: pd.DataFrame
    """A row for each lane of each movement: movement, link, and from_kerb, the lane's index."""
    steps: pd.DataFrame
    """Of each signal's own program, in running order: junction, state, duration_s, min_s, max_s, and open walks."""
    roads: pd.DataFrame
    """The map's points: road, x, y, and the approach that the road belongs to, or -1."""
    measures: pd.DataFrame
    """A row per junction, approach and movement: level, number, its measures, and the counts behind them."""
    cycles: pd.DataFrame
    """A row per cycle of each movement: movement, and back_m, the farthest that its queue reached."""
    greens: pd.DataFrame
    """Means per cycle: movement, cycle_s, green_s, greens, arrow_s, arrows."""
    trips: pd.DataFrame
    """due_s, delay_s."""
    queue: pd.DataFrame
    """time_s, vehicles queued at all signals together."""
    hops: pd.DataFrame
    """From a movement to the next one: first, second, vehicles, length_m, and of those that finished it, their
    number `timed`, total travel_s and total stops."""
    lights: pd.DataFrame
    """In and around the window: movement, begin_s, end_s, light."""
    tracks: pd.DataFrame
    """In the window: vehicle, time_s, odometer_m."""
    stop_lines: pd.DataFrame
    """For the vehicles in `tracks`: vehicle, movement, and line_m, the odometer's reading at its stop line."""

    def save(self, path: Path) -> None:
        tables = {name: table for name, table in vars(self).items() if name != "facts"}
        arrays: dict[str, Any] = {
            f"{name}.{column}": cells.to_numpy(None if pd.api.types.is_numeric_dtype(cells) else object)
            for name, table in tables.items()
            for column, cells in table.items()
        }
        arrays = {key: cells.astype(str) if cells.dtype == object else cells for key, cells in arrays.items()}
        np.savez_compressed(path, facts=json.dumps({"format_version": FORMAT_VERSION, **self.facts}), **arrays)

    @classmethod
    def load(cls, path: Path, tracks: bool = True) -> Self:
        """The tracks are most of the file, and few runs' are drawn."""
        columns: dict[str, dict[str, Any]] = {field.name: {} for field in fields(cls)[1:]}
        with np.load(path, allow_pickle=False) as stored:
            for key in (key for key in stored.files if key != "facts" and (tracks or not key.startswith("tracks."))):
                table, column = key.split(".")
                columns[table][column] = stored[key]
            return cls(json.loads(str(stored["facts"])), *map(pd.DataFrame, columns.values()))
