"""Which cases and runs a report draws in detail."""

import pandas as pd

from signalctl.study.results import Results

MOST_DRAWN_CASES = 3


def drawn_runs(results: Results) -> dict[str, pd.DataFrame]:
    """By case, rows of `results.runs`: the first agent listed, then the best of the others, on one seed.

    Each scenario gets a case before any gets a second.
    """
    finished = results.runs[(results.runs.status == "ok") & results.runs.delay_s.notna()]
    cases = results.cases(finished)
    earlier = pd.Series({label: runs.scenario.iloc[0] for label, runs in cases.items()}, dtype=object)
    chosen = earlier.groupby(earlier).cumcount().sort_values(kind="stable").index[:MOST_DRAWN_CASES]
    return {label: _pair(runs) for label, runs in cases.items() if label in chosen}


def _pair(runs: pd.DataFrame) -> pd.DataFrame:
    baseline = runs.agent.iloc[0]
    others = runs[runs.agent != baseline].groupby("agent", sort=False).delay_s.agg(["size", "mean"])
    agents = [baseline, *others.sort_values(["size", "mean"], ascending=[False, True]).index[:1]]
    pair = runs[runs.agent.isin(agents)]
    return pair[pair.seed == pair.groupby("seed", sort=False).size().idxmax()]
