"""`signalctl compare`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from signalctl.agents import DEFAULT_AGENTS
from signalctl.cli.options import End, Out, Settings, note_shadowed, overrides_from

WorkerCount = Annotated[int | None, typer.Option(min=1, help="Episodes at once.  [default: one per usable core]")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.")]
Reuse = Annotated[bool, typer.Option("--reuse", help="Reuse stored runs of your own agents too.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]
YearlyValues = Annotated[
    list[str] | None,
    typer.Option("--value", metavar="KEY=VALUE", help="For the report's yearly figures, as in person_hour=25."),
]


def compare(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SCENARIO...",
            help="A bundled name, a .sumocfg or a YAML file. Several are compared with the first.",
        ),
    ],
    agents: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Names, policies' folders or package.module:Class.  "
            f"[default: {','.join(DEFAULT_AGENTS)}; for several scenarios, shipped]",
        ),
    ] = None,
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
    values: YearlyValues = None,
    as_json: AsJson = False,
) -> None:
    """Run several agents, or several scenarios, on the same seeds and say which is best."""
    from signalctl.study.plan import comparison, seed_list

    rest = {"seeds": seed_list(seeds, first_seed), "timeout_s": timeout, "backend": backend, "reuse": reuse}
    study = comparison(sources, overrides_from(settings, end), agents, **rest)
    note_shadowed(study.agents)
    from signalctl.cli.study_output import run_and_print

    run_and_print(study, out, workers, cluster, as_json, values)
