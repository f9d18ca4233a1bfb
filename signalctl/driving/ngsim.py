"""Car-following events from trajectories in NGSIM's format: feet, 10 Hz, `Local_Y` at the front bumper."""

from pathlib import Path

import numpy as np
import pandas as pd

from signalctl.driving.events import FOLLOWER_COLUMNS, MAX_GAP_M, MAX_SPEED_MPS, PAIR_COLUMNS
from signalctl.driving.motion import STEP_S
from signalctl.driving.rollout import EVENT_STEPS
from signalctl.driving.tables import read_table
from signalctl.errors import InputError

FOOT_M = 0.3048
COLUMNS = ("vehicle_id", "frame_id", "local_y", "v_length", "v_vel", "lane_id", "preceding")
# The original files have no header. Those of the arterials have six columns more than those of the freeways.
_VEHICLE = (
    *("vehicle_id", "frame_id", "total_frames", "global_time", "local_x", "local_y", "global_x", "global_y"),
    *("v_length", "v_width", "v_class", "v_vel", "v_acc", "lane_id"),
)
_ROUTE = ("o_zone", "d_zone", "int_id", "section_id", "direction", "movement")
_NEIGHBOURS = ("preceding", "following", "spacing", "headway")
TEXT_FILES = ((*_VEHICLE, *_NEIGHBOURS), (*_VEHICLE, *_ROUTE, *_NEIGHBOURS))
_CAR = ["recording", "vehicle_id", "frame_id"]


def read_trajectories(path: Path) -> pd.DataFrame:
    rows = read_table(path, COLUMNS, ("global_time", "location"), ("location",), TEXT_FILES)
    # The data portal joins recordings that each count vehicles and frames from 1. Their clocks tell them apart.
    marks = pd.DataFrame({"location": rows.get("location", ""), "start": 0}, index=rows.index)
    if "global_time" in rows:
        start_ms = rows["global_time"] - 100 * rows["frame_id"]
        if start_ms.nunique() * 10 < rows["frame_id"].nunique():  # else the clock was rounded, or is not in ms
            marks["start"] = start_ms
    rows = rows[list(COLUMNS)].assign(recording=marks.groupby(["location", "start"]).ngroup()).drop_duplicates()
    if (twice := rows.duplicated(_CAR)).any():
        row = rows[twice].iloc[0]
        raise InputError(
            f"{path}: line {row.name}: vehicle {row['vehicle_id']:.0f} has two different rows for frame "
            f"{row['frame_id']:.0f}; keep one recording to a file, or keep Global_Time unrounded"
        )
    return rows


def extract(trajectories: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tables of pairs and of three-car events, each event being 15 s or more in one lane with the same neighbours."""
    leaders = trajectories.drop(columns="preceding").rename(columns={"vehicle_id": "preceding"})
    cars = trajectories[trajectories["preceding"] != 0]
    pairs = cars.merge(leaders, on=["recording", "preceding", "frame_id", "lane_id"], suffixes=("", "_leader"))
    # Local_Y falls along the way for southbound traffic on the arterials.
    travel = trajectories.sort_values(_CAR).groupby(_CAR[:2])["local_y"].agg(["first", "last"])
    pairs = pairs.join((travel["last"] < travel["first"]).rename("reverse"), on=_CAR[:2])
    ahead_ft = (pairs["local_y_leader"] - pairs["local_y"]) * np.where(pairs["reverse"], -1, 1)
    pairs = pairs.assign(
        gap=((ahead_ft - pairs["v_length_leader"]) * FOOT_M).round(4),
        speed=(pairs["v_vel"] * FOOT_M).round(4),
        leader_speed=(pairs["v_vel_leader"] * FOOT_M).round(4),
    )
    plausible = pairs["gap"].between(0, MAX_GAP_M, "right")
    pairs = pairs[
        plausible & pairs["speed"].between(0, MAX_SPEED_MPS) & pairs["leader_speed"].between(0, MAX_SPEED_MPS)
    ]

    behind = pairs[["recording", "preceding", "frame_id", "vehicle_id", "gap", "speed"]]
    triples = pairs.merge(behind.set_axis([*_CAR, "follower_id", *FOLLOWER_COLUMNS], axis=1), on=_CAR)
    return (
        _unbroken_runs(pairs, ["preceding", "vehicle_id"], PAIR_COLUMNS),
        _unbroken_runs(triples, ["preceding", "vehicle_id", "follower_id"], PAIR_COLUMNS + FOLLOWER_COLUMNS),
    )


def _unbroken_runs(rows: pd.DataFrame, cars: list[str], columns: tuple[str, ...]) -> pd.DataFrame:
    """In order of their start, and named recording-frame-cars, front car first."""
    same = ["recording", *cars, "lane_id"]
    rows = rows.sort_values([*same, "frame_id"])
    rows["run"] = (rows[same].diff().ne(0).any(axis=1) | rows["frame_id"].diff().ne(1)).cumsum()
    rows = rows[rows.groupby("run")["run"].transform("size") >= EVENT_STEPS]
    starts = rows.groupby("run")[["recording", "frame_id", *cars]].first().astype(int)
    names = pd.Series(
        ["r{}-f{}-{}".format(*row[:2], "-".join(map(str, row[2:]))) for row in starts.to_numpy()], starts.index
    )
    rows = rows.assign(event=rows["run"].map(names), start=rows["run"].map(starts["frame_id"]))
    rows["time"] = ((rows["frame_id"] - rows["start"]) * STEP_S).round(1)
    return rows.sort_values(["recording", "start", "run", "time"])[list(columns)].reset_index(drop=True)
