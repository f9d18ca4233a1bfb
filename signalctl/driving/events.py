"""Car-following events, and the table that holds them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from signalctl.driving.motion import STEP_S, State
from signalctl.driving.rollout import EVENT_STEPS
from signalctl.driving.tables import read_table
from signalctl.errors import InputError

PAIR_COLUMNS = ("event", "time", "gap", "speed", "leader_speed")
FOLLOWER_COLUMNS = ("follower_gap", "follower_speed")
MAX_SPEED_MPS = 100
MAX_GAP_M = 10_000


@dataclass(frozen=True)
class Events:
    """Events of any length, laid end to end at 10 Hz."""

    names: list[str]
    lengths: np.ndarray
    car: State
    follower: State | None  # the car behind, in three-car events

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> "Events":
        """From a table whose rows are in order of event, then time."""
        lengths = table.groupby("event", sort=False).size()
        car = State(*table[["gap", "speed", "leader_speed"]].to_numpy(float).T)
        follower = None
        if "follower_gap" in table:
            follower = State(*table[[*FOLLOWER_COLUMNS, "speed"]].to_numpy(float).T)
        return cls([str(name) for name in lengths.index], lengths.to_numpy(), car, follower)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def first_rows(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths

    @property
    def window_rows(self) -> np.ndarray:
        """Every row at which 15 s of one event begin."""
        ends = np.repeat(np.cumsum(self.lengths), self.lengths)
        return np.flatnonzero(np.arange(len(ends)) + EVENT_STEPS <= ends)

    @property
    def accelerations(self) -> np.ndarray:
        """Per row, the acceleration that led to it; zero in an event's first row."""
        change = np.diff(self.car.speed, prepend=0) / STEP_S
        change[self.first_rows] = 0
        return change

    def tracks(self, rows: np.ndarray | None = None) -> State:
        """The 15 s from each of `rows`, by default from each event's start, as arrays of time by event."""
        return self.car.at(np.add.outer(np.arange(EVENT_STEPS), self.first_rows if rows is None else rows))

    def select(self, chosen: np.ndarray) -> "Events":
        """The events marked True."""
        rows = np.repeat(chosen, self.lengths)
        names = [name for name, keep in zip(self.names, chosen, strict=True) if keep]
        return Events(names, self.lengths[chosen], self.car.at(rows), self.follower and self.follower.at(rows))


def read_events(path: Path) -> Events:
    return Events.from_table(read_event_table(path))


def read_event_table(path: Path) -> pd.DataFrame:
    table = read_table(path, PAIR_COLUMNS, optional=FOLLOWER_COLUMNS, text=("event",))
    if ("follower_gap" in table) != ("follower_speed" in table):
        raise InputError(f"{path}: three-car events need both follower_gap and follower_speed")
    order = np.lexsort((table["time"], pd.factorize(table["event"])[0]))
    table = table.iloc[order].reset_index(drop=True)

    def refuse(rows: pd.Series, cause: str) -> None:
        if rows.any():
            row = table[rows].iloc[0]
            raise InputError(f"{path}: event {row['event']} at {row['time']:g} s: {cause}")

    times = table.groupby("event", sort=False)["time"]
    refuse((times.diff() - STEP_S).abs() > 0.01, "rows must be 0.1 s apart, with none missing or repeated")
    refuse(times.transform("size") < EVENT_STEPS, f"an event needs at least 15 s ({EVENT_STEPS} rows)")
    for column in table.filter(like="speed"):
        refuse(~table[column].between(0, MAX_SPEED_MPS), f"{column} must be between 0 and {MAX_SPEED_MPS} m/s")
    for column in table.filter(like="gap"):
        refuse(~table[column].between(0, MAX_GAP_M, "right"), f"{column} must be above 0 and at most {MAX_GAP_M} m")
    return table
