"""`signalctl batch`."""

from pathlib import Path
from typing import Annotated

import typer

from signalctl.cli.compare import AsJson, Cluster, Reuse, WorkerCount, YearlyValues
from signalctl.cli.options import End, Out, Settings, overrides_from


def batch(
    file: Annotated[Path, typer.Argument(metavar="STUDY.yaml", help="Lists scenarios, agents, seeds and a sweep.")],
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
    from signalctl.study.study_file import read_study

    study = read_study(file, overrides_from(settings, end), reuse)
    from signalctl.cli.study_output import run_and_print

    run_and_print(study, out, workers, cluster, as_json, values)
