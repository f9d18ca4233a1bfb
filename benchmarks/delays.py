"""Every agent's delay on the real networks."""

from pathlib import Path

import pandas as pd
from real_scenarios import RESCO, corridors, real_scenarios

from signalctl.scenario.spec import Scenario, load
from signalctl.study import plan
from signalctl.study.engine import run_study
from signalctl.study.results import Results
from signalctl.training.tmrl.experience import FAULTS

SEEDS = range(301, 306)
FEWER_SEEDS = SEEDS[:3]
AGENTS = ["shipped", "actuated", "fixed-cycle", "max-pressure", "neuroevolution", "adaptive", "tmrl"]
HEADLINE = ["shipped", "actuated", "max-pressure", "adaptive", "tmrl"]


def study(scenarios: dict[str, Scenario], agents: list[str], seeds: range, out: Path) -> Results:
    cases = [plan.Case(scenario) for scenario in scenarios.values()]
    results = run_study(plan.Study(cases, plan.labelled(agents), seeds), out)
    assert results.failures.empty, results.failures
    return results


def by_agent(summary: pd.DataFrame, cells: pd.Series) -> pd.DataFrame:
    table = summary.assign(cell=cells.to_numpy()).pivot(index="scenario", columns="agent", values="cell")
    return table.loc[summary.scenario.unique(), summary.agent.unique()].rename_axis(index="Scenario")


def seconds(values: pd.Series) -> pd.Series:
    return values.map(lambda value: f"{value:.{int(value < 100)}f}", na_action="ignore")


def agents(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    results = study(real_scenarios(folder), AGENTS, SEEDS, out / "delay")
    summary, runs = results.summary, results.runs.groupby(["scenario", "agent"], sort=False)
    assert not results.runs.violations.any(), "an agent broke a rule"
    worst_s, locked = runs.delay_s.max(), runs.locked_up.sum().map(lambda count: f", {count:.0f} locked" * bool(count))
    return {
        "headline": by_agent(summary, seconds(summary.delay_s))[HEADLINE],
        "delay": by_agent(summary, seconds(summary.delay_s) + summary.delay_s_ci95.map(" ± {:.1f}".format)),
        "worst": by_agent(
            summary, seconds(worst_s) + (worst_s / runs.delay_s.median()).map(" ({:.2f})".format) + locked
        ),
        "buses": by_agent(summary, seconds(summary.bus_delay_s)).dropna(),
    }


def people(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    """The agencies' corridors, and the other networks that have pedestrians."""
    scenarios = corridors(folder.parent / "utdf", out / "designs") | {"junction": load("junction")}
    scenarios |= real_scenarios(folder, ["bologna-acosta-persons"])
    results = study(scenarios, ["shipped", "tmrl"], FEWER_SEEDS, out / "people")
    assert not results.runs.violations.any(), "an agent broke a rule"
    summary, figures = (
        results.summary,
        {"vehicles": "delay_s", "pedestrians": "pedestrian_delay_s", "buses": "bus_delay_s"},
    )
    tables = (by_agent(summary, seconds(summary[figure])).add_prefix(f"{who}, ") for who, figure in figures.items())
    return {"people": pd.concat(tables, axis=1)}


def failed_loops(folder: Path, out: Path) -> dict[str, pd.DataFrame]:
    scenarios = real_scenarios(folder, RESCO, detector_faults=[fault.model_dump() for fault in FAULTS])
    summary = study(scenarios, ["shipped", "tmrl"], FEWER_SEEDS, out / "faults").summary
    return {"faults": by_agent(summary, seconds(summary.delay_s) + summary.delay_s_ci95.map(" ± {:.1f}".format))}
