"""A run's details, and their file."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

FILE_NAME = "details.npz"
FORMAT_VERSION = 1
RED, YELLOW, PERMISSIVE, PROTECTED = range(4)


@dataclass(frozen=True)
class Details:
    """Junctions, approaches, movements and vehicles are numbered from 0. Times are simulation times."""

    facts: dict[str, Any]
    junctions: pd.DataFrame
    """name, x, y, and the limits in force."""
    movements: pd.DataFrame
    """junction, approach, bound, street, turn."""
    roads: pd.DataFrame
    """The map's points: road, x, y, and the approach that the road belongs to, or -1."""
    measures: pd.DataFrame
    """A row per junction, approach and movement: level, number, and its measures."""
    trips: pd.DataFrame
    """due_s, delay_s."""
    queue: pd.DataFrame
    """time_s, vehicles queued at all signals together."""
    hops: pd.DataFrame
    """From a movement to the next one: first, second, vehicles, length_m."""
    lights: pd.DataFrame
    """In the window: movement, begin_s, end_s, light."""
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
    def load(cls, path: Path) -> Self:
        columns: dict[str, dict[str, Any]] = {field.name: {} for field in fields(cls)[1:]}
        with np.load(path, allow_pickle=False) as stored:
            for key in (key for key in stored.files if key != "facts"):
                table, column = key.split(".")
                columns[table][column] = stored[key]
            return cls(json.loads(str(stored["facts"])), *map(pd.DataFrame, columns.values()))
