"""Which stored runs to show, and when."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from signalctl.design.names import clock
from signalctl.errors import InputError
from signalctl.xml_file import elements

if TYPE_CHECKING:
    import pandas as pd

USUAL_S = 180
FILLING_S = 600  # by when the streets have filled
BUSY = 0.8  # of the most departures


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    label: str
    result: dict[str, Any]

    @classmethod
    def read(cls, folder: Path, label: str = "") -> Self:
        for file in (folder / name for name in ("result.json", "tripinfo.xml") if not (folder / name).is_file()):
            raise InputError(f"{folder}: has no {file.name}; give a folder that run, compare, batch or retime wrote")
        try:
            result = json.loads((folder / "result.json").read_bytes())
            if missing := {"scenario", "agent", "seed", "settings", "inputs", "begin_s", "end_s"} - result.keys():
                raise ValueError(f"it lacks {min(missing)}")
        except (ValueError, AttributeError) as error:
            raise InputError(f"{folder / 'result.json'}: is not a run's result ({error})") from None
        return cls(folder, label or _short(result["agent"]), result)


def chosen(folders: Sequence[Path], only: Sequence[str] = (), seed: int | None = None) -> list[StoredRun]:
    """One or two runs, from runs' own folders or a study's."""
    if len(folders) > 2 or len(only) > 2:
        raise InputError("a replay shows one run, or two side by side")
    for study in (folder for folder in folders if (folder / "runs.csv").is_file()):
        if len(folders) > 1:
            raise InputError(f"{study}: holds many runs; give it alone, or give one of the folders under its runs/")
        return _of_study(study, only, seed)
    runs = [StoredRun.read(folder) for folder in folders]
    if only or seed is not None:
        raise InputError(f"{folders[0]}: holds one run, so there is nothing for --show or --seed to choose")
    for labels in ([run.label for run in runs], [run.result["scenario"] for run in runs], list(map(str, folders))):
        if len(set(labels)) == len(runs):
            break
    return [StoredRun(run.folder, label, run.result) for run, label in zip(runs, labels, strict=True)]


def _of_study(folder: Path, only: Sequence[str], seed: int | None) -> list[StoredRun]:
    """The baseline and the best other agent, or else the best other case, on the seed that is most like their means."""
    from signalctl.study.verdict import baseline

    runs = _finished(folder / "runs.csv")
    for name in (name for name in only if name not in set(runs.label) | set(runs.agent)):
        raise InputError(f"{folder}: has no run of '{name}'; it has {', '.join(runs.label.unique()):.300}")
    labels = [runs.label[(runs.label == name) | (runs.agent == name)].iloc[0] for name in only]
    if not labels:
        own = runs[runs.case == runs.case.iloc[0]]
        first = own.label[own.agent == baseline(own.agent)].iloc[0]
        others = (own if own.label.nunique() > 1 else runs).query("label != @first").groupby("label", sort=False)
        labels = [first, *others.agg({"unsafe": "any", "delay_s": "mean"}).sort_values(["unsafe", "delay_s"]).index[:1]]
    runs = runs[runs.label.isin(labels)].set_index(["seed", "label"])
    delays_s = runs.delay_s.unstack().dropna()
    if seed is None and len(delays_s):
        unusual = {"locked": runs.locked.groupby("seed").any(), "off_s": (delays_s - delays_s.mean()).abs().sum(axis=1)}
        seed = min(delays_s.index, key=lambda seed: [by_seed[seed] for by_seed in unusual.values()])
    if seed not in delays_s.index:
        raise InputError(f"{folder}: has no finished runs of {' and '.join(labels)} on seed {seed or 'in common'}")
    return [StoredRun.read(folder / runs.folder[seed, label], _short(label)) for label in labels]


def _finished(table: Path) -> "pd.DataFrame":
    import pandas as pd

    from signalctl.csv_file import as_typed

    try:
        runs = pd.read_csv(table, dtype=str, keep_default_na=False).map(as_typed)
        runs = runs[(runs["folder"] != "") & (runs["delay_s"] != "")]
        keys = runs.loc[:, :"agent"]
        figures = runs.reindex(columns=["seed", "delay_s", "violations", "locked_up"]).apply(pd.to_numeric)
    except (ValueError, KeyError) as error:
        raise InputError(f"{table}: must be as its study wrote it, with commas and all columns ({error})") from None
    if runs.empty:
        raise InputError(f"{table}: lists no finished run with traffic")
    # A label says only what tells the runs apart.
    telling = [key for key in keys if keys[key].nunique() > 1] or ["agent"]
    words = pd.DataFrame({key: keys[key] if key in ("scenario", "agent") else f"{key}=" + keys[key] for key in telling})
    return runs[["agent", "folder"]].assign(
        case=keys.iloc[:, :-1].agg(", ".join, axis=1),
        label=words.agg(", ".join, axis=1),
        seed=figures.seed,
        delay_s=figures.delay_s,
        unsafe=figures.violations > 0,
        locked=figures.locked_up > 0,
    )


def _short(agent: str) -> str:
    return Path(agent).name if Path(agent).is_absolute() else agent


def window_s(runs: Sequence[StoredRun], begin_s: float | None, end_s: float | None) -> tuple[float, float]:
    """By default, the first busy minutes once the streets have filled."""
    first_s, last_s = max(run.result["begin_s"] for run in runs), min(run.result["end_s"] for run in runs)
    if first_s >= last_s:
        raise InputError(f"{runs[0].folder} and {runs[-1].folder}: the runs cover different times of day")
    if begin_s is None:
        begin_s = _busy_s(runs[0], first_s, last_s) if end_s is None else max(first_s, end_s - USUAL_S)
    end_s = min(last_s, begin_s + USUAL_S if end_s is None else end_s)
    if not first_s <= begin_s < end_s:
        span = f"{clock(first_s)} to {clock(last_s)} ({first_s:g} to {last_s:g} s)"
        raise InputError(f"{runs[0].folder}: --begin and --end must be in order, and within the run's {span}")
    return begin_s, end_s


def _busy_s(run: StoredRun, first_s: float, last_s: float) -> float:
    departures_s = np.sort(
        [float(trip.attrib["depart"]) for trip in elements(run.folder / "tripinfo.xml", ("tripinfo",))]
    )
    latest_s = max(first_s, min(last_s, departures_s.max(initial=0)) - USUAL_S)
    filled_s = first_s + max(FILLING_S, run.result["settings"].get("warmup_s", 0) + FILLING_S / 2)
    begins_s = np.arange(min(filled_s, latest_s), latest_s + 1, 60)
    departures = np.searchsorted(departures_s, begins_s + USUAL_S) - np.searchsorted(departures_s, begins_s)
    return float(begins_s[np.argmax(departures >= BUSY * departures.max())])
