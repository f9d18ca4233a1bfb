"""`signalctl run`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from signalctl.cli.options import End, Out, Settings, Source, note_shadowed, scenario_from


def run(
    source: Source,
    agent: Annotated[str, typer.Option(help="A name, a policy's folder or package.module:Class.")] = "adaptive",
    seed: int = 1,
    backend: Literal["libsumo", "traci"] = "libsumo",
    gui: Annotated[bool, typer.Option("--gui", help="Watch in sumo-gui.")] = False,
    events: Annotated[bool, typer.Option("--events", help="Write a controller event log for ATSPM tools.")] = False,
    settings: Settings = None,
    end: End = None,
    out: Out = Path("results/run"),
) -> None:
    """Run one episode of one agent."""
    scenario = scenario_from(source, settings, end)
    note_shadowed([agent])
    from signalctl.cli.run_output import lines
    from signalctl.episode.run import run_episode

    # This process is fresh and runs nothing else, so it needs no child.
    result = run_episode(scenario, agent, seed, out, backend, gui, events=events)
    print(f"{scenario.name}, {agent}, seed {seed}")
    for line in lines(result):
        print(f"  {line}")
    print(f"Saved in {out}")
