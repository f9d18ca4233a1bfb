"""The parallel map that runs a study's episodes, for users' own experiments too."""

from signalctl.workers.pool import Workers

__all__ = ["Workers"]
