"""Which runs of a study are repeated in detail, for the report to draw."""

import pandas as pd

from signalctl.study.results import Results
from signalctl.study.verdict import baseline

MOST_DRAWN_CASES = 3


def drawn_runs(results: Results) -> dict[str, pd.DataFrame]:
    """By case, rows of `results.runs`: the baseline, then the best of the others, on one seed without a lock-up.

    Each scenario gets a case before any gets a second.
    """
    cases = results.cases(results.runs[results.runs.delay_s.notna()])
    scenarios = pd.Series({label: runs.scenario.iloc[0] for label, runs in cases.items()}, dtype=object)
    chosen = scenarios.groupby(scenarios).cumcount().sort_values(kind="stable").index[:MOST_DRAWN_CASES]
    return {label: _pair(runs) for label, runs in cases.items() if label in chosen}


def _pair(runs: pd.DataFrame) -> pd.DataFrame:
    runs, first = runs.assign(safe=~(runs.violations > 0), flowing=~(runs.locked_up > 0)), baseline(runs.agent)
    others = runs[runs.agent != first].groupby("agent", sort=False)
    merits = others.agg(size=("seed", "size"), safe=("safe", "all"), delay_s=("delay_s", "mean"))
    agents = [first, *merits.sort_values(["size", "safe", "delay_s"], ascending=[False, False, True]).index[:1]]
    pair = pd.concat(runs[runs.agent == agent] for agent in agents)
    seeds = pair.groupby("seed", sort=False).flowing.agg(["size", "sum"])
    return pair[pair.seed == seeds.sort_values(["size", "sum"], ascending=False).index[0]]
