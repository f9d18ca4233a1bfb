"""`signalctl train`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from signalctl.cli.options import End, Out, Settings, overrides_from, scenario_from
from signalctl.training import METHODS

_TESTED = {"trained": "trained policy", "start": "before training", "shipped": "own program"}


def train(
    sources: Annotated[list[str], typer.Argument(metavar="SCENARIO...", help="Bundled names, .sumocfg or YAML files.")],
    method: Annotated[str, typer.Option(help=f"One of {', '.join(METHODS)}.")] = "neuroevolution",
    minutes: Annotated[float | None, typer.Option(help="Budget in wall time.  [default: 10]")] = None,
    steps: Annotated[int | None, typer.Option(help="Budget in simulated seconds.")] = None,
    rounds: Annotated[
        int | None, typer.Option("--rounds", "--generations", help="Budget in generations or batches.")
    ] = None,
    options: Annotated[
        list[str] | None, typer.Option("--option", metavar="KEY=VALUE", help="Set one of the method's settings.")
    ] = None,
    start_from: Annotated[str | None, typer.Option(metavar="POLICY", help="A policy's folder or name.")] = None,
    networks: Annotated[
        int | None, typer.Option(help="Train on this many networks from each generated scenario's generator.")
    ] = None,
    seed: int = 1,
    validation_seeds: Annotated[int, typer.Option(help="Episodes per scenario that choose the policy to keep.")] = 3,
    validation_share: Annotated[float, typer.Option(help="The part of all simulated time that they take.")] = 0.1,
    test_seeds: Annotated[int, typer.Option(help="Episodes per scenario in the final report.")] = 3,
    settings: Settings = None,
    end: End = None,
    out: Out = Path("results/policy"),
    workers: Annotated[int | None, typer.Option(min=1, help="Episodes at once.  [default: one per core]")] = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run episodes on this Ray cluster.")] = None,
) -> None:
    """Train a policy, which then runs with --agent DIR. The same command resumes an interrupted run."""
    scenarios = [scenario_from(source, settings, end) for source in sources]
    from signalctl.training import run

    with _progress() as show:
        result = run.train(
            scenarios,
            method,
            out,
            minutes=minutes,
            steps=steps,
            rounds=rounds,
            options=overrides_from(options, None, "--option"),
            start_from=start_from,
            networks=networks,
            seed=seed,
            validation_seeds=validation_seeds,
            validation_share=validation_share,
            test_seeds=test_seeds,
            workers=workers,
            cluster=cluster,
            progress=show,
        )
    _print_report(result, test_seeds)
    print(f"Saved in {out}; run it with --agent {out if out.name != str(out) else f'./{out}'}")


@contextmanager
def _progress() -> Iterator[Callable[[dict[str, float]], None]]:
    """A bar on a terminal, and a line for each validation anywhere."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task, said = bar.add_task("Training", total=1), set()

        def show(row: dict[str, float]) -> None:
            bar.update(task, completed=row["spent"], description=f"Round {row['round']}")
            if "validation" in row and row["round"] not in said:
                said.add(row["round"])
                costs = ", ".join(f"{name} {row[name]:.2f}" for name in ("training", "validation") if name in row)
                where = f"[{row['spent']:.0%}, {row['minutes']:.1f} min] round {row['round']}, {row['steps']:,} steps"
                print(f"{where}: {costs}", file=sys.stderr, flush=True)

        yield show


def _print_report(result: dict[str, Any], test_seeds: int) -> None:
    kept, run = result["kept"], result["run"]
    print(f"Kept the policy of round {kept['round']} of {run['round']}: {kept['validation']:.2f} ({result['cost']})")
    if not kept["round"]:
        print("  No round improved on the starting policy; a larger budget goes on from here.")
    if result["test"]:
        print(f"On {test_seeds} seed(s) that played no part in training or in that choice:")
    for name, figures in result["test"].items():
        times = f"delay {figures['delay_s']:6.1f} s, travel time {figures['travel_time_s']:6.1f} s"
        print(f"  {_TESTED[name]:16} {times}, {figures['unfinished']:.0f} unfinished")
