"""The report's tables, as numbers. The page formats them, and the CSV files keep them whole."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from signalctl.episode.details.file import Details
from signalctl.study.results import Results
from signalctl.study.statistics import half_width
from signalctl.study.verdict import baseline

LEVEL_LIMITS_S = (10, 20, 35, 55, 80)
PRECISIONS_PERCENT = (10, 5, 2)
DIFFERENCE_PRECISION_S = 1
MOST_SEEDS = 10_000


def level_of_service(delay_s: NDArray[np.float64]) -> NDArray[np.str_]:
    """Of the delay as it is printed, to a tenth of a second. Empty where there was no vehicle."""
    letters = np.array(list("ABCDEF"))[np.searchsorted(LEVEL_LIMITS_S, np.round(delay_s, 1))]
    return np.where(np.isnan(delay_s), "", letters)


def places(details: Details) -> pd.DataFrame:
    """A run's measures with their names: each junction, then each of its approaches followed by its movements."""
    movements = details.movements.rename_axis("movement").reset_index()
    levels = [
        movements.drop_duplicates(level)[[level, *names]].assign(level=level, number=lambda rows, key=level: rows[key])
        for level, names in {
            "junction": [],
            "approach": ["junction", "bound", "street"],
            "movement": ["junction", "approach", "bound", "street", "turn"],
        }.items()
    ]
    table = pd.concat(levels).sort_values(["junction", "approach", "movement"], na_position="first")
    table = table.assign(signal=details.junctions.name.to_numpy()[table.junction], junction=table.junction + 1)
    table = table[["level", "number", "junction", "signal", "bound", "street", "turn"]].fillna("")
    table = table.merge(details.measures, on=["level", "number"])
    after_delay = list(table.columns).index("control_delay_s") + 1
    table.insert(after_delay, "level_of_service", level_of_service(table.control_delay_s.to_numpy()))
    return table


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


def by_level(drawn: Sequence[tuple[Mapping[str, object], pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Each drawn run's `places` behind the columns that name the run, as one table per level."""
    if not drawn:
        return {}
    table = pd.concat(pd.DataFrame([run]).merge(rows, how="cross") for run, rows in drawn)
    unused = {"junction": ["bound", "street", "turn"], "approach": ["turn"], "movement": []}
    return {
        name: table[table.level == level].drop(columns=["level", "number", *unused[level]])
        for name, level in {"junctions": "junction", "approaches": "approach", "movements": "movement"}.items()
    }
