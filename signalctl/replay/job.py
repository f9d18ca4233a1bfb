"""A replay from start to finish."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from signalctl.output import Kind, Output
from signalctl.replay import clip, film
from signalctl.replay.runs import StoredRun
from signalctl.workers.pool import Workers

FILE_NAME = "replay.gif"


def replay(runs: Sequence[StoredRun], begin_s: float, end_s: float, out: Path) -> list[StoredRun]:
    """Returns the runs whose traffic did not repeat itself exactly."""
    output = Output(out, Kind.REPLAY)
    output.check([FILE_NAME])
    with Workers(len(runs)) as workers:
        clips = workers.map(partial(clip.record, begin_s, end_s), runs)
    with output.replacing() as draft:
        film.save(draft / FILE_NAME, runs, clips)
    return [run for run, own in zip(runs, clips, strict=True) if not own.is_faithful]
