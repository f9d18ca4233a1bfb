"""The report's tables, as numbers. The page formats them, and the CSV files keep them whole."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from signalctl.episode.details.file import Details
from signalctl.report.drawing import Drawing
from signalctl.study.results import Results
from signalctl.study.statistics import half_width
from signalctl.study.verdict import baseline

LEVEL_LIMITS_S = (10, 20, 35, 55, 80)
PRECISIONS_PERCENT = (10, 5, 2)
DIFFERENCE_PRECISION_S = 1
MOST_SEEDS = 10_000
LONGEST_TAG = 3
NAMES = ("level", "signal", "bound", "street", "turn", "place", "name")
MEASURES = (
    *("volume_veh_h", "control_delay_s", "level_of_service", "volume_to_capacity", "queue_mean_veh", "queue_p95_veh"),
    *("queue_p95_m", "bay_m", "arrivals_on_green_percent", "split_failures_percent"),
)
_COUNTED_BY = {
    "control_delay_s": "vehicles",
    "arrivals_on_green_percent": "arrivals",
    "split_failures_percent": "greens",
}


def level_of_service(delay_s: NDArray[np.float64]) -> NDArray[np.str_]:
    """Of the delay as it is printed, to a tenth of a second. Empty where there was no vehicle."""
    letters = np.array(list("ABCDEF"))[np.searchsorted(LEVEL_LIMITS_S, np.round(delay_s, 1))]
    return np.where(np.isnan(delay_s), "", letters)


def places(*runs: Details, drawing: Drawing | None = None) -> pd.DataFrame:
    """The runs' measures together: each junction, then each of its approaches followed by its movements.

    The index names a row in a way that holds for another network too: signal, approach and turn.
    """
    movements = runs[0].movements.rename_axis("movement").reset_index()
    signals = runs[0].junctions.name.to_numpy()[movements.junction]
    movements = movements.assign(rank=movements.junction, leg=0, signal=signals, place="", name="")
    movements = drawing.named(movements) if drawing else movements
    nth = movements.groupby(["junction", "bound"]).approach.rank(method="dense")
    movements["way"] = movements.bound + nth.map(" {:.0f}".format)
    levels = [
        movements.drop_duplicates(level)[[level, "rank", "signal", *names]].assign(
            level=level, number=lambda rows, key=level: rows[key]
        )
        for level, names in {
            "junction": [],
            "approach": ["leg", "way", "bound", "street"],
            "movement": ["leg", "approach", "way", "bound", "street", "turn", "place", "name", "bay_m"],
        }.items()
    ]
    table = pd.concat(levels).sort_values(["rank", "leg", "approach", "movement"], na_position="first")
    table = table.fillna(dict.fromkeys(("way", *NAMES), "")).merge(_pooled(runs), on=["level", "number"])
    table.index = pd.MultiIndex.from_frame(table[["signal", "way", "turn"]], names=[None] * 3)
    table["level_of_service"] = level_of_service(table.control_delay_s.to_numpy())
    return table[["number", *NAMES, *MEASURES, "vehicles"]]


def _pooled(runs: Sequence[Details]) -> pd.DataFrame:
    """A mean per vehicle or per green is over those of all the runs, so that the levels add up as in one run."""
    measures = pd.concat((run.measures for run in runs), ignore_index=True)
    keys = [measures.level, measures.number]
    table = measures.groupby(["level", "number"]).mean()
    for name, count in _COUNTED_BY.items():
        total = measures[count].groupby(keys).sum()
        table[name] = (measures[name] * measures[count]).groupby(keys).sum() / total.where(total > 0)
    cycles = pd.concat(run.cycles for run in runs)
    back_m = cycles.groupby("movement").back_m.quantile(0.95, interpolation="higher")
    groups = {level: runs[0].movements[level] for level in ("junction", "approach")}
    longest_m = {level: back_m.groupby(group).max() for level, group in groups.items()}
    table["queue_p95_m"] = pd.concat(longest_m | {"movement": back_m})
    return table.reset_index()


def aligned(tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Several `places` with the same rows. Each junction gets a number, and a `tag`: its name, if all are short."""
    names = pd.concat(table[list(NAMES)] for table in tables)
    names = names[~names.index.duplicated()]
    signal, approach = pd.factorize(names.signal)[0], pd.factorize(names.index.droplevel(2))[0]
    names = names.assign(junction=signal + 1).iloc[np.lexsort((approach, signal))]
    names["tag"] = names.signal if names.signal.str.len().max() <= LONGEST_TAG else names.junction.astype(str)
    names["title"] = names.signal.where(names.signal != names.tag, "")
    names["called"] = "Junction " + names.tag
    tables = [names.join(table.drop(columns=list(NAMES))).reset_index(drop=True) for table in tables]
    return [
        table.fillna({"level_of_service": "", "hcm_level_of_service": "", "hcm_disagrees": False}) for table in tables
    ]


def safety(results: Results) -> pd.DataFrame:
    """Over all the finished runs of each agent."""
    groups = results.runs[results.runs.status == "ok"].groupby([*results.case_columns, "agent"], sort=False)
    totals = {name: (name, "sum") for name in ("violations", "locked_up", "collisions", "teleports")}
    worst = {"longest_red_s": ("longest_red_s", "max"), "override_rate": ("override_rate", "mean")}
    return groups.agg(runs=("seed", "size"), **totals, **worst).reset_index()


def seeds_for(deviation: ArrayLike, precision: ArrayLike) -> NDArray[np.float64]:
    """The fewest seeds that bring a 95 % interval's half-width down to `precision`. Infinite past `MOST_SEEDS`."""
    counts = np.arange(2, MOST_SEEDS + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.where(np.equal(deviation, 0), 0, np.divide(deviation, precision))
    needed = np.append(counts, np.inf)[np.searchsorted(1 / half_width(1, counts), spread)]
    return np.where(np.isnan(spread), np.nan, needed)


def seeds_needed(results: Results) -> pd.DataFrame:
    """For each agent's mean delay, and for its paired difference from the baseline."""
    keys, runs = results.case_columns, results.runs
    first = baseline(runs.agent)
    runs = runs.merge(
        runs.loc[runs.agent == first, [*keys, "seed", "delay_s"]],
        on=[*keys, "seed"],
        how="left",
        suffixes=("", "_baseline"),
    )
    runs["difference_s"] = (runs.delay_s - runs.delay_s_baseline).where(runs.agent != first)
    table = runs.groupby([*keys, "agent"], sort=False).agg(
        seeds=("delay_s", "count"),
        delay_s=("delay_s", "mean"),
        deviation_s=("delay_s", "std"),
        difference_deviation_s=("difference_s", "std"),
    )
    for percent in PRECISIONS_PERCENT:
        table[f"seeds_for_{percent}_percent"] = seeds_for(table.deviation_s, table.delay_s * percent / 100)
    table["seeds_for_difference_1_s"] = seeds_for(table.difference_deviation_s, DIFFERENCE_PRECISION_S)
    return table.reset_index()


def by_level(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Rows of `places`, as one table per level."""
    inner = ["level", "number", "tag", "title", "called", "place", "name", "vehicles"]
    unused = {"junction": ["bound", "street", "turn", "bay_m"], "approach": ["turn", "bay_m"], "movement": []}
    table = table.copy()
    table.insert(list(table).index("level"), "junction", table.pop("junction"))
    return {
        name: table[table.level == level].drop(columns=[*inner, *unused[level]])
        for name, level in {"junctions": "junction", "approaches": "approach", "movements": "movement"}.items()
    }
