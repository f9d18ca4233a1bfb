"""The run that checks an imported design. It is here because importers lie below the control loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from signalctl.importers.fit import ROUTE_OUTPUT, ROUTES


@contextmanager
def run_shipped(sumocfg: Path, seed: int) -> Iterator[Path]:
    """The signals run the design's own timing, as in `signalctl run --agent shipped`."""
    from signalctl.episode.loop import ControlLoop, Site
    from signalctl.episode.run import play
    from signalctl.scenario.spec import load

    with ControlLoop(Site.of(load(sumocfg)), seed, control="shipped", record=False, options=ROUTE_OUTPUT) as loop:
        play(loop, "shipped")
        loop.finish()
        yield loop.folder / ROUTES
