"""Which runs of a study are recorded in detail, for the report's tables and diagrams."""

from itertools import product

import pandas as pd

from signalctl.study.plan import Study
from signalctl.study.results import Results
from signalctl.study.verdict import baseline

MOST_DRAWN_CASES = 3
MOST_DRAWN_ALTERNATIVES = 3
MOST_RECORDED_SEEDS = 50


def drawn_runs(results: Results) -> dict[str, pd.DataFrame]:
    """By case, rows of `results.runs`: the baseline, then the best of the others, on one seed without a lock-up.

    Each scenario gets a case before any gets a second.
    """
    return {label: _on_one_seed(runs) for label, runs in recorded_runs(results).items()}


def recorded_runs(results: Results) -> dict[str, pd.DataFrame]:
    """The same agents' runs on every seed."""
    cases = results.cases(results.runs[results.runs.delay_s.notna()])
    chosen = _chosen({label: runs.scenario.iloc[0] for label, runs in cases.items()})
    room = MOST_DRAWN_ALTERNATIVES if results.of_alternatives else 1
    return {label: _best(runs, room) for label, runs in cases.items() if label in chosen}


def foreseen(study: Study) -> set[tuple[str, int]]:
    """The cases and seeds on which every agent is recorded, since any may turn out best."""
    scenarios = {case.label: case.scenario.name for case in study.cases}
    return set(product(scenarios if study.alternatives else _chosen(scenarios), study.seeds[:MOST_RECORDED_SEEDS]))


def _chosen(scenarios: dict[str, str]) -> list[str]:
    """From each case's scenario, by its label."""
    names = pd.Series(scenarios, dtype=object)
    return list(names.groupby(names).cumcount().sort_values(kind="stable").index[:MOST_DRAWN_CASES])


def _best(runs: pd.DataFrame, room: int) -> pd.DataFrame:
    first = baseline(runs.agent)
    others = runs.assign(safe=~(runs.violations > 0))[runs.agent != first].groupby("agent", sort=False)
    merits = others.agg(size=("seed", "size"), safe=("safe", "all"), delay_s=("delay_s", "mean"))
    best = merits.sort_values(["size", "safe", "delay_s"], ascending=[False, False, True]).index[:room]
    agents = [first, *(agent for agent in merits.index if agent in best)]
    return pd.concat(runs[runs.agent == agent].head(MOST_RECORDED_SEEDS) for agent in agents)


def _on_one_seed(runs: pd.DataFrame) -> pd.DataFrame:
    seeds = (~(runs.locked_up > 0)).groupby(runs.seed, sort=False).agg(["size", "sum"])
    return runs[runs.seed == seeds.sort_values(["size", "sum"], ascending=False).index[0]]
