"""Workers on a Ray cluster. Ray places the calls; on each node they run in the same kind of worker as locally."""

import logging
import signal
import socket
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from signalctl.errors import InputError, SignalctlError
from signalctl.identity import code_digest
from signalctl.workers import shipping
from signalctl.workers.process import Reply, Setup, WorkerLost

try:
    import ray
except ModuleNotFoundError:
    raise InputError("a cluster needs Ray: install signalctl's `cluster` extra (pip install '.[cluster]')") from None

CONNECT_TIMEOUT_S = 10

# In each of Ray's worker processes: the worker of the pool that it last served.
_workers: dict[str, shipping.MirrorWorker] = {}


def _call_on_node(pool: str, boxed: list[Any], request: bytes) -> Reply:
    """`boxed` holds a reference, which Ray does not fetch until it is asked to."""
    if pool not in _workers:
        while _workers:
            _workers.popitem()[1].close()
        setup, shipment = ray.get(boxed[0])
        if shipment.code_digest != code_digest():
            return None, SignalctlError(f"node {socket.gethostname()} has another version of signalctl or SUMO")
        _workers[pool] = shipping.MirrorWorker(setup, shipment)
    try:
        return _workers[pool].call(request)
    except BaseException:  # Such as Ray's cancellation.
        _workers.pop(pool).close()
        raise


def _connect(address: str) -> None:
    try:
        if address != "auto":  # Ray itself would keep trying for many minutes.
            url = urlsplit(f"//{address}")
            if not (url.hostname and url.port):
                raise ValueError("expected the head's HOST:PORT, or auto")
            socket.create_connection((url.hostname, url.port), CONNECT_TIMEOUT_S).close()
        on_terminate = signal.getsignal(signal.SIGTERM)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cluster {address}: cannot connect ({str(error).splitlines()[0]})") from None
    with suppress(ValueError):  # Ray took the signal over, unless this is not the main thread.
        signal.signal(signal.SIGTERM, on_terminate)


class RayPool:
    def __init__(self, address: str, count: int | None, setup: Setup, files: Iterable[Path]) -> None:
        shipment = shipping.Shipment.of(files)
        self.owns_connection = not ray.is_initialized()
        if self.owns_connection:
            _connect(address)
        self.count = count
        self.name = uuid.uuid4().hex
        self.places = shipment.places()
        self.boxed = [ray.put((setup, shipment))]
        # Ray repeats a call whose node is lost, so that costs the call none of its own attempts.
        self.task = ray.remote(num_cpus=1, max_retries=3)(_call_on_node)
        self.tickets: dict[Any, int] = {}

    @property
    def size(self) -> int:
        """Nodes come and go."""
        return self.count or max(1, int(ray.cluster_resources().get("CPU", 0)))

    def submit(self, ticket: int, function: Callable[[Any], Any], item: object) -> None:
        self.tickets[self.task.remote(self.name, self.boxed, shipping.request(function, item, self.places))] = ticket

    def next_reply(self) -> tuple[int, Reply]:
        [done], _ = ray.wait(list(self.tickets))
        ticket = self.tickets.pop(done)
        try:
            return ticket, ray.get(done)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None) or str(error).strip().splitlines()[0]
            return ticket, (None, WorkerLost(f"its node failed: {cause}"))

    def cancel(self) -> None:
        while self.tickets:
            ray.cancel(self.tickets.popitem()[0], force=True)

    def close(self) -> None:
        self.cancel()
        if self.owns_connection:
            ray.shutdown()
