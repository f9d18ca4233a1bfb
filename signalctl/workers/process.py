"""Worker processes on this machine, each making one call at a time and restarted when it dies."""

import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any

import cloudpickle

from signalctl.errors import SignalctlError

# Each worker has one core, and text must hash alike in all of them.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}

Reply = tuple[Any, Exception | None]


class WorkerLost(SignalctlError):
    """A call crashed, hung or was killed, so another attempt may succeed."""


@dataclass(frozen=True)
class Setup:
    fresh: bool = False
    preload: Callable[[], object] | None = None
    timeout_s: float | None = None


def usable_cpus(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores this process may use, within a container's CPU limit."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroups v2, then v1
        with suppress(OSError):
            quota_us, period_us = " ".join((cgroup / name).read_text() for name in names).split()
            if quota_us.isdigit():
                return max(1, min(cpus, int(quota_us) // int(period_us)))
    return cpus


def _preload(setup: Setup) -> None:
    if setup.preload:
        setup.preload()


class Worker:
    """One process that starts on its first call."""

    connection: Connection

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.keeper: subprocess.Popen[bytes] | None = None
        self.waiting_request: bytes | None = None
        self.deadline = math.inf

    def send(self, request: bytes) -> None:
        if self.keeper and self.connection.poll():  # It died while idle.
            self.close()
        self.deadline = time.monotonic() + (self.setup.timeout_s or math.inf)
        if not self.keeper:
            self._start()
            self.deadline = math.inf
            self.waiting_request, request = request, cloudpickle.dumps((_preload, self.setup))
        with suppress(OSError):  # A death shows up in `receive`.
            self.connection.send_bytes(request)

    def surroundings(self, scratch: Path) -> tuple[Path, list[str]]:
        """The working directory and import path of a new process, whose `scratch` folder goes when it ends."""
        return Path.cwd(), [*sys.path, str(Path.cwd())]

    def _start(self) -> None:
        scratch = tempfile.mkdtemp(prefix="signalctl-")
        folder, import_path = self.surroundings(Path(scratch))
        self.connection, theirs = Pipe()
        mode = "fresh" if self.setup.fresh else "persistent"
        with theirs:
            self.keeper = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", "signalctl.workers.serve", str(theirs.fileno()), mode, scratch],
                cwd=folder,
                env={**os.environ, **ENVIRONMENT, "PYTHONPATH": os.pathsep.join(import_path)},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=2,  # An agent's prints must not end up in the caller's JSON.
                start_new_session=True,  # Ctrl-C is for the caller to handle.
            )

    def receive(self) -> Reply | None:
        """The call's reply, or None while it is under way."""
        if not self.connection.poll():
            if time.monotonic() < self.deadline:
                return None
            self.close()
            return None, WorkerLost(f"still running at its time limit of {self.setup.timeout_s:g} s")
        try:
            value, error = pickle.loads(self.connection.recv_bytes())
        except (EOFError, OSError):
            return None, WorkerLost(_cause(self.close()))
        request, self.waiting_request = self.waiting_request, None
        if request and not error:
            self.send(request)
            return None
        if request or isinstance(error, MemoryError):
            self.close()
        return value, WorkerLost("out of memory") if isinstance(error, MemoryError) else error

    def call(self, request: bytes) -> Reply:
        self.send(request)
        while not (reply := self.receive()):
            _wait([self])
        return reply

    def close(self) -> int:
        """End the process and everything that it started. Returns its exit status."""
        keeper, self.keeper = self.keeper, None
        if not keeper:
            return 0
        keeper.communicate(b"\n")
        self.connection.close()
        return keeper.returncode


def _wait(workers: Collection[Worker]) -> None:
    left_s = min(worker.deadline for worker in workers) - time.monotonic()
    wait([worker.connection for worker in workers], min(max(left_s, 0), 3600))


def _cause(status: int) -> str:
    if status == 128 + signal.SIGKILL:
        return "its process was killed (SIGKILL), which often means that memory ran out"
    if status - 128 in signal.valid_signals():
        return f"its process died ({signal.strsignal(status - 128)})"
    return f"its process ended with status {status}"


class LocalPool:
    def __init__(self, size: int, setup: Setup) -> None:
        self.size = size
        self.workers = [Worker(setup) for _ in range(size)]
        self.tickets: dict[Worker, int] = {}

    def submit(self, ticket: int, function: Callable[[Any], Any], item: object) -> None:
        request = cloudpickle.dumps((function, item))
        worker = next(worker for worker in self.workers if worker not in self.tickets)
        self.tickets[worker] = ticket
        worker.send(request)

    def next_reply(self) -> tuple[int, Reply]:
        while True:
            for worker in self.tickets:
                if reply := worker.receive():
                    return self.tickets.pop(worker), reply
            _wait(self.tickets)

    def cancel(self) -> None:
        while self.tickets:
            self.tickets.popitem()[0].close()

    def close(self) -> None:
        self.tickets.clear()
        for worker in self.workers:
            worker.close()
