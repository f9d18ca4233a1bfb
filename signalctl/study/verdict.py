"""Which agent is best, by how much against the existing plan, and how surely."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from signalctl.study.statistics import paired_differences

EXISTING = "shipped"


@dataclass(frozen=True)
class Verdict:
    best: str | None
    significant: bool
    """Whether `best` beats every other ranked agent after correction, and also leads without lock-ups."""
    sentence: str
    beats_existing: bool = False
    """The same, against the existing plan."""
    lock_ups: str = ""
    """The part of `sentence` that counts them and says what holds without them."""
    hangs_on_lock_ups: bool = False
    """Whether `best` is another agent without them."""


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def baseline(agents: "pd.Series[str]") -> str:
    """The existing plan, or else the first agent listed."""
    return EXISTING if (agents == EXISTING).any() else agents.iloc[0]


def judge(runs: pd.DataFrame, differences: pd.DataFrame) -> Verdict:
    """One case's verdict.

    An agent that broke a safety rule is not ranked. Nor is one with a failed run: the runs that fail may be its worst.
    """
    unranked = caveats(runs)
    whole = runs[~runs.agent.isin(runs.agent[runs.status != "ok"])]
    ranked = pd.Index(runs.agent.unique()).drop(list(unranked))
    verdict = _ranking(whole, ranked, differences)
    opening = _opening(whole, verdict)
    sentence = (
        "; ".join([opening, *_per_person(whole[whole.agent.isin(ranked)], verdict.best), *unranked.values()]) + "."
    )
    locked = runs[runs.locked_up > 0]
    if locked.empty:
        return replace(verdict, sentence=sentence)

    remark, free = lock_up_count(runs), whole[~whole.seed.isin(locked.seed)]
    if free.empty:
        remark += ", and no seed is free of lock-ups."
        return replace(verdict, sentence=f"{sentence} {remark}", lock_ups=remark)
    without = _ranking(free, ranked, paired_differences(free))
    holds = without.best == verdict.best
    remark += "." if holds else ", which decides this verdict."
    remark += f" Without {'that seed' if locked.seed.nunique() == 1 else 'those seeds'}, {without.sentence}."
    sure, beats = verdict.significant and holds, verdict.beats_existing and holds
    return Verdict(verdict.best, sure, f"{sentence} {remark}", beats, remark, not holds)


def caveats(runs: pd.DataFrame) -> dict[str, str]:
    """By agent, why it is not ranked."""
    agents = runs.assign(failed=runs.status != "ok").groupby("agent", sort=False)[["failed", "violations"]].sum()
    found = {}
    for agent, failed, violations in agents.itertuples():
        causes = [f"{failed} of its runs failed"] * (failed > 0)
        causes += [f"it broke safety rules {violations:.0f} time(s)"] * (violations > 0)
        if causes:
            found[agent] = f"{agent} is not ranked, as {' and '.join(causes)}"
    return found


def lock_up_count(runs: pd.DataFrame) -> str:
    locked, seeds = Counter(runs.agent[runs.locked_up > 0]), runs.seed.nunique()
    return "Traffic locked up under " + " and ".join(f"{agent} in {n} of {seeds} runs" for agent, n in locked.items())


def _opening(runs: pd.DataFrame, verdict: Verdict) -> str:
    existing_s = runs.delay_s[runs.agent == EXISTING].mean()
    if verdict.best == EXISTING:
        return f"The existing plan ({EXISTING}){verdict.sentence.removeprefix(EXISTING)}"
    if pd.isna(existing_s):
        return verdict.sentence
    return f"The existing plan ({EXISTING}) has a delay of {existing_s:.1f} s per vehicle; {verdict.sentence}"


def _ranking(runs: pd.DataFrame, ranked: pd.Index, differences: pd.DataFrame) -> Verdict:
    """The sentence has no full stop."""
    delays_s = runs.groupby("agent", sort=False).delay_s.mean().dropna().sort_values(kind="stable")
    if delays_s.empty:
        return Verdict(None, False, "No agent has a delay for every seed")
    order = [agent for agent in delays_s.index if agent in ranked]
    if not order:
        return Verdict(None, False, "no agent can be named best")
    best, *others = order
    delay = f"{delays_s[best]:.1f} s per vehicle"
    if others and delays_s[others[0]] == delays_s[best]:
        return Verdict(None, False, f"{best} and {others[0]} tie for the least delay, {delay}")
    rival = EXISTING if EXISTING in delays_s and best != EXISTING else next(iter(others), None)
    if rival is None:
        return Verdict(best, False, f"{best} has a delay of {delay}")

    pairs = differences[(differences.agent == best) | (differences.versus == best)]
    pairs = pairs.set_axis(pairs.versus.where(pairs.agent == best, pairs.agent))
    gap_s, seeds = delays_s[best] - delays_s[rival], runs.seed.nunique()
    among = "" if best == delays_s.index[0] else " of those ranked"
    finding = f"{best} has the least delay{among}, {delay}, {abs(gap_s):.1f} s "
    finding += f"({100 * abs(gap_s) / max(delays_s[rival], 1e-9):.0f} %) {'over' if gap_s > 0 else 'under'} {rival}"
    finding += evidence(pairs.loc[rival], seeds)
    unbeaten = [agent for agent in others if not pairs.significant[agent]]
    if unbeaten and pairs.significant[rival]:
        finding += f", though its lead over {' and '.join(unbeaten)} is not significant"
    beats_existing = bool(rival == EXISTING and gap_s < 0 and pairs.significant[rival])
    return Verdict(best, bool(others) and not unbeaten, finding, beats_existing)


def evidence(pair: Any, seeds: int) -> str:
    if seeds < 2:
        return ", but one seed cannot show whether that is significant"
    outcome = "and the difference is" if pair.significant else "but the difference is not"
    return f", {outcome} significant over {seeds} seeds ({p_text(pair.p_holm)})"


def _per_person(runs: pd.DataFrame, best: str | None) -> list[str]:
    """Said only where counting people would name another agent."""
    delays_s = runs.groupby("agent", sort=False).person_delay_s.mean().dropna()
    if best not in delays_s or delays_s[best] == delays_s.min():
        return []
    return [f"per person, {delays_s.idxmin()} has less, {delays_s.min():.1f} s against {delays_s[best]:.1f} s"]


def overall(verdicts: Sequence[Verdict], runs: pd.DataFrame) -> str:
    if len(verdicts) == 1:
        return verdicts[0].sentence
    wins = Counter(verdict.best for verdict in verdicts if verdict.best)
    sure = Counter(verdict.best for verdict in verdicts if verdict.significant)
    findings = [
        f"{agent} has the least delay in {count} of {len(verdicts)} cases, significantly in {sure[agent]}"
        for agent, count in wins.most_common()
    ] or ["No case has a best agent"]
    if failed := (runs.status != "ok").sum():
        findings.append(f"{failed} of the runs failed, and their agents are not ranked in those cases")
    if unsafe := list(runs.agent[runs.violations > 0].unique()):
        findings.append(f"{' and '.join(unsafe)} broke safety rules, and no agent is ranked where it did")
    if locked := (runs.locked_up > 0).sum():
        decided = sum(verdict.hangs_on_lock_ups for verdict in verdicts)
        findings.append(f"{locked} of the runs locked up, and without them {decided} case(s) have another best agent")
    opening = ""
    if baseline(runs.agent) == EXISTING and runs.agent.nunique() > 1:
        beaten = sum(verdict.beats_existing for verdict in verdicts)
        opening = f"The existing plan ({EXISTING}) is beaten significantly in {beaten} of {len(verdicts)} cases. "
    return opening + "; ".join(findings) + "."
