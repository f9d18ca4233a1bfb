"""The lanes, volumes and phases of a junction that has SUMO's files and no design."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from signalctl.episode.details.file import Details
from signalctl.network.steps import YELLOW
from signalctl.report.drawing import TURNS
from signalctl.report.sheet import Rows, Sheet, joined, merged, tenths, whole

_LETTERS = {"U-turn": "U", "left": "L", "bear left": "L", "through": "T", "bear right": "R", "right": "R"}


def sheets(runs: Sequence[Details], places: pd.DataFrame, name: str) -> list[Sheet]:
    """SUMO's files have routes and no counts, so the volumes are those that came in the runs behind `places`."""
    came = places[(places.level == "movement") & (places.signal == name)]
    hours = max(runs[0].facts["end_s"] - runs[0].facts["from_s"], 1) / 3600
    came = came.join(runs[0].movements[["source", "target"]], "number")
    volumes = came.set_index(["source", "target"]).vehicles.fillna(0) / hours
    parts: dict[str, list[Rows]] = {"Approach": [], "Phase": [], "Program": []}
    for run in runs:
        for junction in run.junctions[run.junctions.name == name].itertuples():
            movements = run.movements[run.movements.junction == junction.Index].join(volumes, ["source", "target"])
            letter = movements.turn.str.partition(" to ")[0].map(_LETTERS)
            nth = movements.groupby("bound").approach.rank(method="dense").map("{:.0f}".format).replace("1", "")
            paths = run.paths.join(movements.assign(letter=letter, way=movements.bound + nth), "movement", how="inner")
            steps = run.steps[run.steps.junction == junction.Index]
            times = {"Cycle, s": tenths(steps.duration_s.sum()), "Offset, s": tenths(junction.offset_s)}
            parts["Approach"].append(_approaches(paths, run.facts["lefthand"]))
            parts["Phase"].append(_phases(paths, steps))
            parts["Program"].append({"own": {"Name": junction.program, "Type": junction.kind} | times})
    return [merged(corner, tables) for corner, tables in parts.items()]


def _approaches(paths: pd.DataFrame, lefthand: bool) -> Rows:
    rows = {}
    for way, own in _grouped(paths.itertuples(), "way").items():
        lanes = [
            joined((path.letter for path in lane), "") + f" {lane[0].bay_m:.0f}" * pd.notna(lane[0].bay_m)
            for _, lane in sorted(_grouped(own, "from_kerb").items(), reverse=not lefthand)
        ]
        turns = _grouped({path.movement: path for path in own}.values(), "letter")
        rows[way] = {
            "Street": own[0].street,
            "Lanes, from the left; bays in m": " | ".join(lanes),
            "Speed, km/h": whole(3.6 * own[0].speed_m_s),
            **{
                f"{TURNS[turn].capitalize()}, veh/h": whole(pd.Series([path.vehicles for path in turns[turn]]).sum())
                if turn in turns
                else ""
                for turn in "ULTR"
            },
        }
    return rows


def _phases(paths: pd.DataFrame, steps: pd.DataFrame) -> Rows:
    """A row for each green step, with the yellow and red that follow it."""
    links = list(zip(paths.link, paths.way + paths.letter, strict=True))
    is_yellow = steps.state.str.contains(f"[{YELLOW}]")
    is_green = steps.state.str.contains("[Gg]") & ~is_yellow & ~steps.state.str.contains("u")
    phase = is_green.cumsum().replace(0, is_green.sum())
    yellow_s, red_s = (
        steps.duration_s.where(own, 0).groupby(phase).sum() for own in (is_yellow, ~is_yellow & ~is_green)
    )
    return {
        str(number): {
            "Protects": joined(name for link, name in links if step.state[link] == "G"),
            "Permits": joined(name for link, name in links if step.state[link] == "g"),
            "Crosswalks, open": str(step.walks or ""),
            "Green, s": tenths(step.duration_s),
            "Min green, s": tenths(step.min_s),
            "Max green, s": tenths(step.max_s),
            "Yellow, s": tenths(yellow_s[number] or None),
            "Red, s": tenths(red_s[number] or None),
        }
        for number, step in enumerate(steps[is_green].itertuples(), 1)
    }


def _grouped(rows: Iterable[Any], key: str) -> dict[Any, list[Any]]:
    """Far quicker than a DataFrame's groups, for a few rows."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups
