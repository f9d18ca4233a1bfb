"""Means with 95 % intervals, and paired t-tests corrected for the number of comparisons."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit  # scipy.stats takes a second longer to import

ALPHA = 0.05


def half_width(deviation: ArrayLike, count: ArrayLike) -> NDArray[np.float64]:
    """Half the width of Student's 95 % interval for a mean; NaN for fewer than two values."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return stdtrit(np.subtract(count, 1), 1 - ALPHA / 2) * deviation / np.sqrt(count)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's correction. A NaN stands for a test that could not be made, and does not count."""
    corrected = np.array(p_values, dtype=float)
    order = np.argsort(corrected)[: np.isfinite(corrected).sum()]
    corrected[order] = np.minimum(1, np.maximum.accumulate(corrected[order] * np.arange(len(order), 0, -1)))
    return corrected


def summarise(runs: pd.DataFrame, keys: Sequence[str], figures: Sequence[str]) -> pd.DataFrame:
    """For each group of runs: how many finished, failed and locked up, and each figure's mean and `_ci95`."""
    counted = {"runs": runs.status == "ok", "failed": runs.status != "ok", "locked_up": runs.locked_up > 0}
    groups = runs.assign(**counted).groupby(list(keys), sort=False)
    columns = dict(groups[list(counted)].sum().items())
    for figure in figures:
        columns[figure] = groups[figure].mean()
        columns[f"{figure}_ci95"] = half_width(groups[figure].std(), groups[figure].count())
    return pd.DataFrame(columns).reset_index()


def paired_differences(runs: pd.DataFrame, figure: str = "delay_s", versus: str | None = None) -> pd.DataFrame:
    """Every pair of agents in one case, over the seeds that both finished. `agent` has the lower mean of the two.

    All pairs are tested and corrected together, since the best agent is only known after looking at them all.
    With `versus`, each other agent is set against that one only.
    """
    table = runs.pivot(index="seed", columns="agent", values=figure)
    if versus is None:
        table = table[table.mean().sort_values(kind="stable").index]
        first, second = np.triu_indices(len(table.columns), 1)
    else:
        table = table[runs.agent.unique()]
        first = np.flatnonzero(table.columns != versus)
        second = np.full(len(first), table.columns.get_loc(versus))
    values = table.to_numpy(float)
    differences = pd.DataFrame(values[:, first] - values[:, second])
    baseline = pd.DataFrame(values[:, second]).where(differences.notna()).mean()
    mean, deviation, pairs = differences.mean(), differences.std(), differences.count()
    t = (mean / (deviation / np.sqrt(pairs))).mask((mean == 0) & (deviation == 0), 0)
    p_value = 2 * stdtr(pairs - 1, -t.abs())
    p_holm = holm(p_value)
    return pd.DataFrame(
        {
            "agent": table.columns[first],
            "versus": table.columns[second],
            "figure": figure,
            "pairs": pairs,
            "difference": mean,
            "difference_ci95": half_width(deviation, pairs),
            "difference_percent": 100 * mean / baseline.where(baseline != 0),
            "p_value": p_value,
            "p_holm": p_holm,
            "significant": p_holm < ALPHA,
        }
    )
