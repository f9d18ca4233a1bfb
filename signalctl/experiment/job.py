"""Running an experiment: train the policies that are missing, run them beside the agents, and write it all up."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from signalctl.errors import SignalctlError
from signalctl.experiment.plan import Experiment
from signalctl.experiment.results import FILES, ExperimentResults, Trained, analyse
from signalctl.identity import code_digest, digest, files_in
from signalctl.output import Kind, Output
from signalctl.study import jobs
from signalctl.study.engine import Progress, all_runs, checked_inputs
from signalctl.study.store import Store, run_folder
from signalctl.training.run import train
from signalctl.workers.pool import Workers


def run_experiment(
    experiment: Experiment,
    out: Path,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> ExperimentResults:
    """As `run_study`. The runs of a policy whose training failed are listed as failed."""
    output, progress, study = Output(out, Kind.STUDY), progress or Progress(), experiment.study
    output.check(FILES)
    policies = _planned(experiment, workers)
    with output.locked(on_wait=partial(progress.waiting, out)):
        _train_missing(policies, Store(output), workers, cluster, progress)
        own: dict[str, dict[str, str]] = {case.label: {} for case in study.cases}
        for policy in (policy for policy in policies if not policy.error):
            own[policy.case.label][policy.label] = str(out.absolute() / policy.folder)
        study = replace(study, cases=[replace(case, policies=own[case.label]) for case in study.cases])
        with all_runs(study, output, workers, cluster, progress) as played, output.replacing() as draft:
            results = analyse(experiment, policies, played)
            results.write(draft)
    return results


def _planned(experiment: Experiment, workers: int | None) -> list[Trained]:
    """Every case and agent is checked first, so that no training is wasted."""
    with Workers(workers, fresh=True, preload=jobs.preload) as pool:
        case_inputs, _ = checked_inputs(experiment.study, pool)
    starts = {each.start_from: jobs.agent_inputs(each.start_from) for each in experiment.recipes if each.start_from}
    code, policies = code_digest(), []
    cases = zip(experiment.study.cases, case_inputs, strict=True)
    for (case, of_case), recipe, seed in product(cases, experiment.recipes, experiment.training_seeds):
        inputs = [of_case, starts[recipe.start_from]] if recipe.start_from else [of_case]
        identity = digest(code, [each.digest for each in inputs], recipe.arguments)
        folder = run_folder(case.scenario.name, recipe.label, seed, identity, "policies")
        policies.append(Trained(case, recipe, seed, inputs, folder))
    return policies


def _train_missing(
    policies: Sequence[Trained], store: Store, workers: int | None, cluster: str | None, progress: Progress
) -> None:
    missing = [policy for policy in policies if not store.result(policy.folder)]
    files = {file for policy in missing for inputs in policy.inputs for file in inputs.files}
    calls = (
        {"scenarios": policy.case.scenario, "seed": policy.seed, "start_from": policy.recipe.start_from}
        | dict(policy.recipe.arguments)
        | ({} if cluster else {"out": store.root.absolute() / policy.folder})
        for policy in missing
    )
    with Workers(workers, cluster, files=files, fresh=True) as pool:
        progress.training(len(policies), len(policies) - len(missing), pool.count)
        for outcome in pool.outcomes(_trained_files if cluster else _train, calls):
            policy = missing[outcome.index]
            if isinstance(outcome.error, OSError):  # A full disk would fail all others too.
                raise outcome.error
            for file in filter(None, (inputs.changed_file() for inputs in policy.inputs)):
                raise SignalctlError(f"{file} changed while the study ran; start it again")
            if outcome.error:
                policy.error = f"training failed: {outcome.error}"
            elif cluster:
                store.publish(policy.folder, outcome.value)
            progress.ended(f"{policy.case.label} {policy.label}", policy.error)


def _train(arguments: dict[str, Any]) -> None:
    """On one worker, so that neither the policy nor its training time depends on the number of cores."""
    train(**arguments, workers=1, test_seeds=0)


def _trained_files(arguments: dict[str, Any]) -> dict[str, bytes]:
    """For a node that does not see the study's folder."""
    with tempfile.TemporaryDirectory() as out:
        _train(arguments | {"out": out})
        return {str(path.relative_to(out)): path.read_bytes() for path in files_in(Path(out))}
