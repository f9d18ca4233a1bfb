"""`signalctl.run`, `signalctl.compare` and `signalctl.batch`."""

import atexit
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from signalctl.errors import InputError, SignalctlError
from signalctl.scenario.spec import Scenario, load
from signalctl.study import jobs, plan
from signalctl.study.study_file import is_experiment, read_study
from signalctl.workers.pool import Workers

if TYPE_CHECKING:
    from signalctl.experiment.results import ExperimentResults
    from signalctl.study.results import Results

Agent = plan.Contender | Path


def run(
    scenario: str | Path | Scenario,
    agent: Agent = "adaptive",
    seed: int = 1,
    *,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    backend: Literal["libsumo", "traci"] = "libsumo",
    gui: bool = False,
    events: bool = False,
) -> dict[str, Any]:
    """Run one episode in a fresh process and return what its `result.json` holds.

    `overrides` are scenario keys as for `--set`, such as `{"end_s": 900, "rules.yellow_s": 4}`.
    `events` adds a controller event log to `out`.
    """
    if events and out is None:
        raise InputError("events: give `out`, the folder for the event log")
    episode = jobs.Run(load(scenario, overrides), plan.contender(agent), seed, backend)
    with Workers(1, fresh=True, preload=jobs.preload) as workers, tempfile.TemporaryDirectory() as scratch:
        [result] = workers.map(partial(jobs.episode_in, Path(out or scratch), gui=gui, events=events), [episode])
    return result


def compare(
    scenario: str | Path | Scenario | Sequence[str | Path | Scenario],
    agents: Agent | Iterable[Agent] | Mapping[str, Agent] | None = None,
    seeds: int | Iterable[int] = plan.DEFAULT_SEEDS,
    *,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    timeout_s: float = plan.DEFAULT_TIMEOUT_S,
    backend: Literal["libsumo", "traci"] = "libsumo",
    reuse: bool = False,
    values: Mapping[str, Any] | None = None,
) -> "Results":
    """Run each agent on the same seeds, on all cores. `runs`, `summary` and `differences` are DataFrames.

    A mapping of agents gives their labels. With `out`, files are kept there and finished runs are reused,
    those of your own agents only with `reuse`. Without `out`, they last until Python exits.
    Several scenarios are compared with the first, by default under `shipped`. `values` are for the report's yearly
    figures, such as `{"person_hour": 25, "days": 260}`.
    """
    sources = [scenario] if isinstance(scenario, str | Path | Scenario) else list(scenario)
    study = plan.comparison(
        sources, overrides, agents, seeds=plan.seed_list(seeds), timeout_s=timeout_s, backend=backend, reuse=reuse
    )
    return _run_study(study, out, workers, cluster, values)


def batch(
    study: str | Path,
    *,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    reuse: bool = False,
    values: Mapping[str, Any] | None = None,
) -> "Results | ExperimentResults":
    """Run a study file's scenarios x agents x seeds x swept settings. Otherwise as `compare`.

    A file with `methods` trains them first. Its results have `runs`, `summary`, `policies` and `curves`.
    """
    if not is_experiment(path := Path(study)):
        return _run_study(read_study(path, overrides, reuse), out, workers, cluster, values)
    from signalctl.experiment.job import run_experiment
    from signalctl.experiment.plan import read_experiment

    results = run_experiment(read_experiment(path, overrides, reuse, values), _folder(out), workers, cluster)
    _tell_of_failures(results)
    return results


def _run_study(
    study: plan.Study,
    out: str | Path | None,
    workers: int | None,
    cluster: str | None,
    values: Mapping[str, Any] | None,
) -> "Results":
    from signalctl.report import Values, preload, write_report
    from signalctl.study.engine import run_study

    report = partial(write_report, values=Values.of(values))
    results = run_study(study, _folder(out), workers, cluster, report=report, meanwhile=preload)
    _tell_of_failures(results, stacklevel=4)
    return results


def _folder(out: str | Path | None) -> Path:
    if out is None:
        out = tempfile.mkdtemp(prefix="signalctl-")
        atexit.register(shutil.rmtree, out, ignore_errors=True)
    return Path(out)


def _tell_of_failures(results: "Results | ExperimentResults", stacklevel: int = 3) -> None:
    if failed := len(results.failures):
        message = f"{failed} of {len(results.runs)} runs failed, the first with: {results.failures.error.iloc[0]}"
        if failed == len(results.runs):
            raise SignalctlError(message)
        warnings.warn(message, stacklevel=stacklevel)
