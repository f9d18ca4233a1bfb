"""What runs inside a worker (see process.py): a keeper, the server that it guards and, if asked, a fork per call.

multiprocessing's own fork server re-runs the caller's script, and its pools share one queue that a killed worker can
leave locked. Here a worker shares nothing but one socket with its caller.
"""

import os
import pickle
import select
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import cloudpickle

from signalctl.errors import SignalctlError

ANSWERED = 113  # A fork's exit status. Not 0, with which a call could quit before it answers.


def answer(connection: Connection) -> None:
    """Make one call and send back (value, None) or (None, error)."""
    request = connection.recv_bytes()
    try:
        function, item = pickle.loads(request)
        reply = cloudpickle.dumps((function(item), None))
    except Exception as error:
        reply = pickle.dumps((None, _portable(error)))
    connection.send_bytes(reply)


def _portable(error: Exception) -> Exception:
    """Some errors, libsumo's among them, cannot be pickled."""
    if isinstance(error, SignalctlError | MemoryError) or type(error) is OSError:
        return error
    plain = SignalctlError(f"{type(error).__name__}: {error}")
    plain.add_note(traceback.format_exc())
    return plain


def _exit_status(pid: int) -> int:
    """As a shell gives it: 128 plus the signal for a process that was killed."""
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return code if code >= 0 else 128 - code


def serve(connection: Connection, fresh: bool) -> NoReturn:
    status = 1
    try:
        with suppress(OSError):  # Short of memory, Linux should take a worker and not the caller.
            Path("/proc/self/oom_score_adj").write_text("1000")
        answer(connection)  # The preload.
        while not fresh:
            answer(connection)
        # Only the forks read requests, so each starts from the same heap: SUMO's results can depend on it.
        while pid := os.fork():
            if (ended := _exit_status(pid)) != ANSWERED:
                os._exit(ended)
        answer(connection)
        status = ANSWERED
    finally:
        os._exit(status)


def keep(connection: Connection, fresh: bool, scratch: str) -> int:
    """Start the server, and see to its end however busy or stuck it is. Returns its exit status."""
    tempfile.tempdir = f"{scratch}/tmp"
    Path(tempfile.tempdir).mkdir()
    if not (server := os.fork()):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        serve(connection, fresh)
    os.setpgid(server, server)
    connection.close()
    # A twin does the same, in case the keeper is killed: Ray kills a departing process's children, for one.
    twin = os.fork()
    _clear_away_when_dismissed(server, scratch)
    if not twin:
        os._exit(0)
    os.waitpid(twin, 0)
    return _exit_status(server)


def _clear_away_when_dismissed(server: int, scratch: str) -> None:
    """Standard input becomes readable when the caller writes to it or dies."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    select.select([0], [], [])
    with suppress(OSError):
        os.killpg(server, signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[1]), False)
    sys.exit(keep(Connection(int(sys.argv[1])), fresh=sys.argv[2] == "fresh", scratch=sys.argv[3]))
