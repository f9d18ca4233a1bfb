"""Scenarios compared with the first, seed by seed, as agents are compared within one."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from signalctl.study.results import Results
from signalctl.study.statistics import paired_differences, summarise
from signalctl.study.verdict import Verdict, baseline, caveats, evidence, lock_up_count

SAME_DEMAND_WITHIN = 0.05


@dataclass(frozen=True, repr=False)
class Alternatives(Results):
    """`runs` and `summary` are as in any study. `differences` sets each row of `summary` against the first."""

    view: Results | None = None

    @property
    def side_by_side(self) -> Results:
        return self.view or self

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        return _named(table, self.runs, self.side_by_side.runs)


def against_the_first(results: Results) -> Alternatives:
    """Existing conditions are the first scenario under `shipped`, or else under the first agent."""
    runs, summary = results.runs, results.summary
    is_first = (runs.scenario == runs.scenario.iloc[0]) & (runs.agent == baseline(runs.agent))
    labels = runs.scenario if runs.agent.nunique() == 1 else runs.scenario + " under " + runs.agent
    first, title = labels[is_first].iloc[0], ", ".join(runs.scenario.unique())
    # The word would otherwise make a later scenario the baseline.
    labels = labels.mask((labels == "shipped") & ~is_first, "shipped (scenario)")
    together = runs.assign(scenario=title, agent=labels).loc[is_first.sort_values(ascending=False, kind="stable").index]
    figures = [name.removesuffix("_ci95") for name in summary if name.endswith("_ci95")]
    differences = paired_differences(together, versus=first)
    verdicts = {title: _judge(together, differences, first)}
    differences.insert(0, "scenario", title)
    means = summarise(together, ["scenario", "agent"], figures)
    view = replace(results, runs=together, summary=means, differences=differences, verdicts=verdicts, whole=results)
    own = _named(differences, runs, together).assign(versus=baseline(runs.agent))
    own.insert(2, "versus_scenario", runs.scenario.iloc[0])
    return Alternatives(runs, summary, own, verdicts, results.case_columns, results.out, results.reused, view=view)


def _named(table: pd.DataFrame, runs: pd.DataFrame, together: pd.DataFrame) -> pd.DataFrame:
    names = runs[["scenario", "agent"]].assign(label=together.agent).drop_duplicates("label").set_index("label")
    return table.assign(scenario=table.agent.map(names.scenario), agent=table.agent.map(names.agent))


def _judge(runs: pd.DataFrame, differences: pd.DataFrame, first: str) -> Verdict:
    unranked = caveats(runs)
    whole = runs[~runs.agent.isin(runs.agent[runs.status != "ok"])]
    means = whole.groupby("agent", sort=False)[["delay_s", "vehicles"]].mean().dropna()
    if first not in means.index:
        return Verdict(None, False, "; ".join([f"Nothing can be compared with {first}", *unranked.values()]) + ".")
    pairs = differences.set_index("agent").loc[means.index.drop(first)]
    changes = [_change(pair, means, first) for pair in pairs.itertuples()]
    named = "" if first.lower() == "existing" else f" ({first})"
    opening = f"Existing conditions{named} have a delay of {means.delay_s[first]:.1f} s per vehicle"
    changes += ["one seed cannot show what is significant"] * bool((pairs.pairs < 2).any())
    sentence = "; ".join([opening, *changes, *unranked.values()]) + "."
    ranked = means.delay_s.drop(list(unranked), errors="ignore")
    best = None if ranked.empty else str(ranked.idxmin())
    beats = bool(best in pairs.index and pairs.significant[best])
    remark, locked = "", runs.seed[runs.locked_up > 0]
    if len(locked):
        free_s = whole[~whole.seed.isin(locked)].groupby("agent", sort=False).delay_s.mean().dropna()
        without = " and ".join(f"{delay_s:.1f} s for {label}" for label, delay_s in free_s.items())
        remark = lock_up_count(runs) + (f". On the other seeds, delay is {without}." if without else ", on every seed.")
    return Verdict(best, beats, f"{sentence} {remark}".strip(), beats, remark)


def _change(pair: Any, means: pd.DataFrame, first: str) -> str:
    own, before = means.loc[pair.Index], means.loc[first]
    growth = own.vehicles / before.vehicles - 1
    traffic = f", with {100 * abs(growth):.0f} % {'more' if growth > 0 else 'less'} traffic,"
    subject = f"{pair.Index}{traffic * bool(abs(growth) > SAME_DEMAND_WITHIN)}"
    if pair.difference == 0:
        return f"{subject} leaves it as it is"
    change = f"{abs(pair.difference):.1f} s ({100 * abs(pair.difference) / max(before.delay_s, 1e-9):.0f} %)"
    verb = "raises" if pair.difference > 0 else "cuts"
    return f"{subject} {verb} it by {change} to {own.delay_s:.1f} s{evidence(pair, pair.pairs) * (pair.pairs > 1)}"
