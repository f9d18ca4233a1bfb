"""Where a simulation runs. libsumo allows one per process, so a second one moves to a worker process."""

import weakref
from functools import partial
from typing import Any

import cloudpickle
import numpy as np

from signalctl.envs.simulation import Simulation, Step
from signalctl.errors import SignalctlError
from signalctl.simulator.simulator import Simulator
from signalctl.workers.process import Setup, Worker

_hosted: list[Simulation] = []  # in a worker: its one simulation


def _reset_hosted(arguments: tuple[Any, ...], seed: int) -> Step:
    if not _hosted:
        _hosted.append(Simulation(*arguments))
    return _hosted[0].reset(seed)


def _step_hosted(actions: np.ndarray) -> Step:
    return _hosted[0].step(actions)


class Host:
    """`reset` and `step` start the work and `wait` returns it, so that several hosts can run side by side."""

    def __init__(self, simulation: Simulation, own_process: bool = False) -> None:
        self.simulation, self._in_worker, self._running = simulation, own_process, False
        self._worker = Worker(Setup())
        self._cleanup = weakref.finalize(self, _close, simulation, self._worker)

    def reset(self, seed: int) -> None:
        self.simulation.close()
        self._in_worker |= not Simulator.libsumo_is_free()
        self._begin(partial(_reset_hosted, self.simulation.arguments), self.simulation.reset, seed)
        # An environment that is never closed must still let go of libsumo. At exit the newest finaliser runs first,
        # and this one has to come before that of the episode's folder.
        self._cleanup.detach()
        self._cleanup = weakref.finalize(self, _close, self.simulation, self._worker)

    def step(self, actions: np.ndarray) -> None:
        if not self._running:
            raise SignalctlError("no episode is running: call reset()")
        self._begin(_step_hosted, self.simulation.step, actions)

    def _begin(self, remote: Any, local: Any, argument: Any) -> None:
        self._running = False
        if self._in_worker:
            self._worker.send(cloudpickle.dumps((remote, argument)))
        else:
            self._step = local(argument)

    def wait(self) -> Step:
        if self._in_worker:
            while not (reply := self._worker.receive()):
                self._worker.connection.poll(None)
            self._step, error = reply
            if error:
                raise error
        self._running = not self._step.trips
        return self._step

    def close(self) -> None:
        self._running = False
        _close(self.simulation, self._worker)


def _close(simulation: Simulation, worker: Worker) -> None:
    simulation.close()
    worker.close()
