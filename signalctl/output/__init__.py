"""Output folders: what in them is ours, and replacing a result only by a whole new one."""

from signalctl.output.folder import Output
from signalctl.output.kinds import Kind

__all__ = ["Kind", "Output"]
