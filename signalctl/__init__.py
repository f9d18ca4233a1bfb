"""Traffic-signal control on SUMO: from induction loops, behind a safety shield."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signalctl.api import batch, compare, run

__all__ = ["batch", "compare", "run"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'signalctl' has no attribute '{name}'")
    from signalctl import api

    return getattr(api, name)
