"""Argument parsing and printing only. Commands import their work when called, so that `--help` stays quick."""

import atexit
import errno
import gc
import signal
import sys

import typer

from signalctl.cli import batch, compare, driving, imports, inspect, replay, retime, run, train
from signalctl.errors import SignalctlError

app = typer.Typer(
    help="Traffic-signal control on SUMO: from induction loops, behind a safety shield.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(driving.app, name="driving")
app.add_typer(imports.app, name="import")
app.command()(run.run)
app.command()(compare.compare)
app.command()(batch.batch)
app.command()(inspect.inspect)
app.command()(train.train)
app.command()(retime.retime)
app.command()(replay.replay)


class _Stopped(BaseException):
    """By a signal. Not SystemExit, which from inside an agent counts as its failure."""


def _stop(number: int, _frame: object) -> None:
    raise _Stopped(number)


def main() -> None:
    signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    # Imports make a million objects and no garbage; searching them again and again costs a tenth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app()
    except _Stopped as stop:
        print("signalctl: interrupted; finished work is kept", file=sys.stderr)
        sys.exit(128 + stop.args[0])
    except (SignalctlError, OSError) as error:
        # A failed write does not say which file it was to.
        nameless = isinstance(error, OSError) and error.errno == errno.ENOSPC and not error.filename
        print(f"signalctl: {error}{', for --out or temporary files (TMPDIR)' if nameless else ''}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
