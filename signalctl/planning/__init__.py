"""A look-ahead planner that any agent can use: `Planner.update` gives the cost of each choice that a signal has now.

Each signal keeps a plan of its next phases and their durations, and judges it on a model of its queues.
`streams.py` builds that model from the loops and from the neighbours' `messages.py`, `rollout.py` plays a plan on it,
and `search.py` tries other plans.
"""

from signalctl.planning.planner import Planner
from signalctl.planning.settings import Settings

__all__ = ["Planner", "Settings"]
