"""Judging a plan against the present programs, on seeds that the search never saw."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from signalctl.episode.loop import Site
from signalctl.errors import SignalctlError
from signalctl.retiming.plan import with_plan
from signalctl.shield.audit import audit, audit_reference, read_log
from signalctl.study.plan import Case, Study
from signalctl.study.results import Results, analyse
from signalctl.study.verdict import p_text

PRESENT, RETIMED = "present", "retimed"


@dataclass(frozen=True)
class Finding:
    recommended: bool
    sentence: str
    present_delay_s: float
    retimed_delay_s: float
    p_value: float
    violations: int


def check_study(site: Site, file: Path, seeds: int) -> Study:
    """Both plans run by themselves, with no agent or shield. `file` is the new design, or else the new programs."""
    retimed = site.scenario.model_copy(update={"design": file}) if site.scenario.design else with_plan(site, file)
    cases = [Case(site.scenario, {"plan": PRESENT}), Case(retimed, {"plan": RETIMED})]
    return Study(cases, {"shipped": "shipped"}, range(1, seeds + 1))


def side_by_side(site: Site, results: Results) -> Results:
    """The two cases as two agents of one, so that they are compared seed by seed."""
    for failure in results.failures.itertuples():
        raise SignalctlError(f"the check failed, with the {failure.plan} plan on seed {failure.seed}: {failure.error}")
    runs = results.runs.assign(agent=results.runs.plan).drop(columns="plan")
    # A run takes its limits from the program that it runs, so alone the new plan would be its own judge.
    retimed = runs.agent == RETIMED
    runs.loc[retimed, "violations"] = [_violations(site, folder) for folder in results.folders[retimed]]
    return analyse(runs.to_dict("records"), ["scenario"], results.out, results.reused)


def judge(results: Results) -> Finding:
    present, retimed = (results.summary.set_index("agent").loc[name] for name in (PRESENT, RETIMED))
    test, seeds = results.differences.iloc[0], int(present.runs)
    broken = int(results.runs.violations[results.runs.agent == RETIMED].sum())
    better = bool(test.significant and test.agent == RETIMED)
    change = f"{100 * (retimed.delay_s / present.delay_s - 1):+.0f} %".replace("-", "\N{MINUS SIGN}")
    figures = f"from {present.delay_s:.1f} to {retimed.delay_s:.1f} s per vehicle ({change})"
    evidence = f"over {seeds} fresh seeds ({p_text(test.p_value)})"
    (verdict,) = results.verdicts.values()
    recommended = better and not broken and not verdict.hangs_on_lock_ups
    if broken:
        sentence = f"Keep the present plan: the new one broke the timing rules {broken} times in SUMO."
    elif recommended:
        sentence = f"The new plan is recommended: it cuts delay {figures}, which is significant {evidence}."
    elif better:
        sentence = f"Keep the present plan: the new one cuts delay {figures}, but only through lock-ups."
    elif retimed.delay_s > present.delay_s:
        sureness = "significant" if test.significant else "not significant"
        sentence = f"Keep the present plan: the best one found is worse. It raises delay {figures}, "
        sentence += f"which is {sureness} {evidence}."
    else:
        sentence = f"Keep the present plan: the best one found takes delay {figures}, no significant gain {evidence}."
    delays_s = float(present.delay_s), float(retimed.delay_s)
    return Finding(recommended, f"{sentence} {verdict.lock_ups}".strip(), *delays_s, float(test.p_value), broken)


def _violations(site: Site, folder: Path) -> int:
    return violations(site, folder / "signals.xml", json.loads((folder / "result.json").read_bytes())["end_s"])


def violations(site: Site, log: Path, end_s: float) -> int:
    """In any run's signal log, against the limits of this site's programs."""
    logs = read_log(log)
    # A controller skips phases that have no call, so it is held to its present timings, which have no maximum cycle.
    own = partial(audit_reference, step_s=site.config.step_s)
    audits = ((own if s.program.cabinet else audit)(s, logs[s.id], end_s) for s in site.network.signals)
    return sum(len(found.violations) for found in audits)
