"""`signalctl batch`."""

from pathlib import Path
from typing import Annotated

import typer

from signalctl.cli.compare import AsJson, Cluster, Reuse, WorkerCount, YearlyValues
from signalctl.cli.options import End, Out, Settings, overrides_from


def batch(
    file: Annotated[
        Path, typer.Argument(metavar="STUDY.yaml", help="Scenarios, agents, seeds, a sweep, methods to train.")
    ],
    settings: Settings = None,
    end: End = None,
    out: Out = Path("results/batch"),
    workers: WorkerCount = None,
    cluster: Cluster = None,
    reuse: Reuse = False,
    values: YearlyValues = None,
    as_json: AsJson = False,
) -> None:
    """Run a study unattended; the same command resumes it."""
    from signalctl.study.study_file import is_experiment, read_study

    overrides = overrides_from(settings, end)
    if is_experiment(file):
        from signalctl.cli.experiment_output import train_and_print
        from signalctl.experiment.plan import read_experiment

        return train_and_print(read_experiment(file, overrides, reuse, values), out, workers, cluster, as_json)
    study = read_study(file, overrides, reuse)
    from signalctl.cli.study_output import run_and_print

    run_and_print(study, out, workers, cluster, as_json, values)
