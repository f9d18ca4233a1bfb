"""`signalctl compare`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from signalctl.agents import DEFAULT_AGENTS
from signalctl.cli.options import End, Out, Settings, Source, note_shadowed, scenario_from

WorkerCount = Annotated[int | None, typer.Option(min=1, help="Episodes at once.  [default: one per usable core]")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.")]
Reuse = Annotated[bool, typer.Option("--reuse", help="Reuse stored runs of your own agents too.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]


def compare(
    source: Source,
    agents: Annotated[
        str, typer.Option(metavar="A,B", help="Names, policies' folders or package.module:Class.")
    ] = ",".join(DEFAULT_AGENTS),
    seeds: Annotated[int, typer.Option(help="How many seeds each agent runs on.")] = 5,
    first_seed: int = 1,
    backend: Literal["libsumo", "traci"] = "libsumo",
    settings: Settings = None,
    end: End = None,
    out: Out = Path("results/compare"),
    workers: WorkerCount = None,
    cluster: Cluster = None,
    timeout: Annotated[float, typer.Option(help="Seconds after which an episode counts as hung.")] = 3600,
    reuse: Reuse = False,
    as_json: AsJson = False,
) -> None:
    """Run several agents on the same seeds and say which is best."""
    from signalctl.study.plan import Case, Study, labelled, seed_list

    case = Case(scenario_from(source, settings, end))
    study = Study([case], labelled(agents), seed_list(seeds, first_seed), timeout, backend, reuse=reuse)
    note_shadowed(study.agents)
    from signalctl.cli.study_output import run_and_print

    run_and_print(study, out, workers, cluster, as_json)
