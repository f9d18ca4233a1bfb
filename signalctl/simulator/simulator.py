"""One running SUMO simulation, in this process (libsumo) or behind a socket (TraCI)."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from itertools import compress
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from signalctl import sumo_tools
from signalctl.errors import InputError, SignalctlError
from signalctl.scenario.config import SumoConfig
from signalctl.simulator import namesakes
from signalctl.simulator.additions import loop_name
from signalctl.simulator.launch import as_arguments

Backend = Literal["libsumo", "traci"]
SELECTED = ("bus", "coach", "emergency")  # the classes that selective detection tells from cars


def import_libsumo() -> ModuleType:
    os.environ["SUMO_HOME"] = str(sumo_tools.home())
    try:
        # Its import prints advice about pyarrow, which we do not use with it.
        with redirect_stdout(None):
            import libsumo
    except ImportError as error:
        raise SignalctlError(sumo_tools.MISSING_LIBRARY.format(cause=str(error).split(":")[0])) from None
    return libsumo


def getter(api: Any, domain: str, name: str) -> Callable[[str], Any]:
    """With libsumo, the binding itself: its Python wrapper would add a third to the cost of a call."""
    return (
        getattr(api._libsumo, f"{domain}_{name}")
        if isinstance(api, ModuleType)
        else attrgetter(f"{domain}.{name}")(api)
    )


class Simulator:
    """`api` has TraCI's domains (`api.vehicle`, ...) on either backend. It is for rewards and metrics, never agents."""

    api: Any = None
    _in_process: ClassVar["Simulator | None"] = None

    def __init__(
        self, config: SumoConfig, options: Mapping[str, str], log: Path, loops: int, backend: Backend, gui: bool
    ) -> None:
        self.time_s = config.begin_s
        self.stepping_s = 0.0
        """Wall time spent inside SUMO's own steps."""
        self._config, self._log = config, log
        self._step_s, self._steps = config.step_s, config.steps_per_tick
        self._loops = [loop_name(number) for number in range(loops)]
        self._numbers = range(loops)
        self._process: subprocess.Popen[bytes] | None = None
        self._open = False
        arguments = as_arguments(namesakes.renamed(options, config, log.parent))
        if backend == "libsumo" and not gui:
            self._start_libsumo(arguments)
        else:
            self._start_traci(arguments, gui)
        with self.explained():
            self.time_s = self.api.simulation.getTime()
        self._class_of = cache(self._vehicle_class)
        self.selected: list[tuple[int, str, bool]] = []
        """The last tick's buses and emergency vehicles on loops: the loop, the class and whether it has left."""

    def _vehicle_class(self, kind: str) -> str:
        # A type that SUMO copied for one vehicle may be gone with it.
        return str(self.api.vehicletype.getVehicleClass(kind.partition("@")[0]))

    @classmethod
    def libsumo_is_free(cls) -> bool:
        return cls._in_process is None

    def _start_libsumo(self, arguments: list[str]) -> None:
        if not self.libsumo_is_free():
            raise SignalctlError("libsumo runs one simulation per process; close the other, or use the traci backend")
        self.api = libsumo = import_libsumo()
        self._errors: tuple[type[Exception], ...] = (libsumo.TraCIException, libsumo.FatalTraCIError)
        read = getter(libsumo, "inductionloop", "getVehicleData")
        self._read_loops: Callable[[], list[Any]] = lambda: list(map(read, self._loops))
        self._open, Simulator._in_process = True, self
        # Once SUMO runs, it writes warnings to the log and nothing to the terminal.
        quiet = ["--no-warnings", "true", "--error-log", self._log.with_suffix(".warnings").name, "--remote-port", "0"]
        with self.explained(), _output_to(self._log):
            libsumo.start(["sumo", *arguments, *quiet])

    def _start_traci(self, arguments: list[str], gui: bool) -> None:
        import sumolib
        import traci

        port = sumolib.miscutils.getFreeSocketPort()
        program = [sumo_tools.binary("sumo-gui"), "--start", "--quit-on-end"] if gui else [sumo_tools.binary("sumo")]
        with self._log.open("ab") as log:
            command = [*program, *arguments, "--remote-port", str(port)]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, env=sumo_tools.environment())
        self._errors = (traci.TraCIException, traci.FatalTraCIError, traci.exceptions.TraCIException, ConnectionError)
        self._open = True
        with self.explained(), redirect_stdout(None):
            self.api = traci.connect(
                port, numRetries=12_000, host="127.0.0.1", proc=self._process, waitBetweenRetries=0.05
            )
            self.api.getVersion()
            variable, loops = traci.constants.LAST_STEP_VEHICLE_DATA, self.api.inductionloop
            for name in self._loops:
                loops.subscribe(name, [variable])
        self._read_loops = lambda: [loops.getSubscriptionResults(name)[variable] for name in self._loops]

    def advance(self) -> NDArray[np.float64]:
        """Run one tick. Returns the loop events, flat: loop, entry time, leave time (-1 while still there)."""
        events: list[float] = []
        self.selected = []
        for remaining in range(self._steps - 1, -1, -1):
            before_s, started = self.time_s, time.perf_counter()
            try:
                self.api.simulationStep()
            except self._errors as error:
                raise self._failure(error) from None
            self.stepping_s += time.perf_counter() - started
            self.time_s = round(before_s + self._step_s, 3)
            readings = self._read_loops()
            for number in compress(self._numbers, readings):
                for _, _, entry_s, leave_s, kind in readings[number]:
                    if leave_s > before_s or (leave_s < 0 and not remaining):
                        events += number, entry_s, leave_s
                        if (found := self._class_of(kind)) in SELECTED:
                            self.selected.append((number, found, leave_s >= 0))
        return np.array(events, float)

    def show(self, signal: str, state: str) -> None:
        self.api.trafficlight.setRedYellowGreenState(signal, state)

    def is_empty(self) -> bool:
        return bool(self.api.simulation.getMinExpectedNumber() == 0)

    def close(self) -> None:
        """Let SUMO finish its output files. Safe to repeat."""
        if not self._open:
            return
        self._open = False
        if Simulator._in_process is self:
            Simulator._in_process = None
        if self.api:
            with suppress(*self._errors), _output_to(self._log):
                self.api.close()
        if self._process:
            self._process.kill()
            self._process.wait()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SUMO's exceptions, which say little and cannot be pickled, into ours."""
        try:
            yield
        except self._errors as error:
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> SignalctlError:
        self.close()
        log = self._log.read_text(errors="replace")
        if self._process and "rror" not in log:
            return SignalctlError(f"{self._config.path}: SUMO stopped at {self.time_s:g} s ({error})")
        cause = sumo_tools.explain(log if "rror" in log else str(error))
        if not isinstance(cause, InputError):
            return cause
        about_routes = "route" in str(cause).lower() and "In file" not in str(cause)
        files = (about_routes and self._config.files("route-files")) or [self._config.path]
        return InputError(f"{', '.join(map(str, files))}: {cause}")


@contextmanager
def _output_to(path: Path) -> Iterator[None]:
    """libsumo gives the reason for a failed start on the process's own output streams, and nowhere else."""
    sys.stdout.flush()
    sys.stderr.flush()
    saved = [os.dup(stream) for stream in (1, 2)]
    try:
        with path.open("ab") as log:
            for stream in (1, 2):
                os.dup2(log.fileno(), stream)
        yield
    finally:
        for stream, original in enumerate(saved, 1):
            os.dup2(original, stream)
            os.close(original)
