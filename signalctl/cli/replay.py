"""`signalctl replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from signalctl.cli.options import Out, time_s

Time = Annotated[
    float | None, typer.Option(parser=time_s, metavar="TIME", help="In simulation time: seconds, or as 07:30.")
]


def replay(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Of a study or a retiming, or of one or two runs.")
    ],
    show: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A study's agent or scenario. Give it twice for two.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="One of a study's seeds. By default the most typical.")] = None,
    begin: Time = None,
    end: Time = None,
    out: Out = Path("results/replay"),
) -> None:
    """Animate a run, or two side by side, as a GIF."""
    from signalctl.design.names import clock
    from signalctl.replay.runs import chosen, window_s

    runs = chosen(folders, show or (), seed)
    begin_s, end_s = window_s(runs, begin, end)
    shown = " beside ".join(f"{run.label} (seed {run.result['seed']})" for run in runs)
    print(f"{shown}, from {clock(begin_s)} to {clock(end_s)}", flush=True)
    from signalctl.replay import job

    for run in job.replay(runs, begin_s, end_s, out):
        made_by = run.result.get("versions", {})
        print(
            f"signalctl: the traffic of {run.label} did not repeat itself exactly, and the replay says so. The run was"
            f" made with signalctl {made_by.get('signalctl')} and SUMO {made_by.get('sumo')}; run it again to match.",
            file=sys.stderr,
        )
    print(f"Saved in {out / job.FILE_NAME} ({(out / job.FILE_NAME).stat().st_size / 1e3:,.0f} kB)")
