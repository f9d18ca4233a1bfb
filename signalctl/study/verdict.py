"""Which agent is best, by how much and how surely, in one sentence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Verdict:
    best: str | None
    significant: bool
    """Whether `best` beats every other ranked agent after correction."""
    sentence: str


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def judge(summary: pd.DataFrame, differences: pd.DataFrame) -> Verdict:
    """One case's verdict. An agent with a failed run is not ranked: the runs that fail may be its worst."""
    caveats = [f"{row.agent} is not ranked, as {row.failed} of its runs failed" for row in _rows(summary, "failed")]
    caveats += [f"{row.agent} broke timing rules" for row in _rows(summary, "violations")]
    ranked = summary[summary.failed == 0].dropna(subset="delay_s").sort_values("delay_s", kind="stable")
    if ranked.empty:
        return Verdict(None, False, "; ".join(["No agent has a delay for every seed", *caveats]) + ".")
    best, *others = ranked.itertuples()
    if not others:
        finding = f"{best.agent} has a delay of {best.delay_s:.1f} s per vehicle"
        return Verdict(best.agent, False, "; ".join([finding, *caveats]) + ".")

    pairs = differences[differences.agent.isin(ranked.agent) & differences.versus.isin(ranked.agent)]
    pairs = pairs[(pairs.agent == best.agent) | (pairs.versus == best.agent)]
    pairs = pairs.set_axis(pairs.versus.where(pairs.agent == best.agent, pairs.agent))
    second = others[0].agent
    gap = pairs.loc[second]
    finding = f"{best.agent} has the least delay, {best.delay_s:.1f} s per vehicle, {abs(gap.difference):.1f} s "
    finding += f"({abs(gap.difference_percent):.0f} %) under {second}"
    unbeaten = pairs[~pairs.significant]
    if gap.difference == 0:
        finding = f"{best.agent} and {second} tie for the least delay, {best.delay_s:.1f} s per vehicle"
        return Verdict(None, False, "; ".join([finding, *caveats]) + ".")
    if best.runs < 2:
        finding += ", but one seed cannot show whether that is significant"
    elif not gap.significant:
        finding += f", but the difference is not significant over {best.runs} seeds ({p_text(gap.p_holm)})"
    else:
        finding += f", and the difference is significant over {best.runs} seeds ({p_text(gap.p_holm)})"
        if not unbeaten.empty:
            finding += f", though its lead over {' and '.join(unbeaten.index)} is not significant"
    return Verdict(best.agent, unbeaten.empty, "; ".join([finding, *caveats]) + ".")


def _rows(summary: pd.DataFrame, count: str) -> list:
    return list(summary[summary[count] > 0].itertuples())


def overall(verdicts: Sequence[Verdict], failed_runs: int) -> str:
    if len(verdicts) == 1:
        return verdicts[0].sentence
    wins = Counter(verdict.best for verdict in verdicts if verdict.best)
    sure = Counter(verdict.best for verdict in verdicts if verdict.significant)
    findings = [
        f"{agent} has the least delay in {count} of {len(verdicts)} cases, significantly in {sure[agent]}"
        for agent, count in wins.most_common()
    ]
    if failed_runs:
        findings.append(f"{failed_runs} of the runs failed, and their agents are not ranked in those cases")
    return ("; ".join(findings) or "No case has a best agent") + "."
