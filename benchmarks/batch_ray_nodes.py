"""A real Ray cluster on loopback, for the batch benchmarks."""

import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

# Ray reports to nobody, and takes 127.0.0.1 as its address instead of looking for the route to a public one.
OFFLINE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_USAGE_STATS_REPORT_URL": "", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def two_nodes() -> Iterator[tuple[str, Callable[[], None]]]:
    """Yield the address of a cluster of two one-core nodes, and a function that kills the one that is not its head."""
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    with (
        tempfile.TemporaryDirectory(prefix="ray") as home,
        mock.patch.dict(os.environ, OFFLINE | token, RAY_TMPDIR=home),
    ):
        from ray.cluster_utils import Cluster  # Reads the environment as it is imported.

        cluster = Cluster(shutdown_at_exit=False)
        node = {"num_cpus": 1, "object_store_memory": 100_000_000, "node_ip_address": "127.0.0.1"}
        # A head that lacks this file asks cloud metadata services where it is.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        try:
            with mock.patch.dict(os.environ, HOME=home):
                cluster.add_node(**node, include_dashboard=False)
                second = cluster.add_node(**node)
            yield cluster.address, lambda: cluster.remove_node(second, allow_graceful=False)
        finally:
            cluster.shutdown()
