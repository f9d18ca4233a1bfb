"""What the planner keeps. Time is in ticks, and costs are in seconds of one car's delay."""

from typing import NamedTuple

import numpy as np

from signalctl.compiled import Record, record

FARTHEST = 150  # ticks that a plan can cover
TICKS = FARTHEST + 20  # and those that its last choices look at
RING = 256  # ticks of messages, past and to come
MOST_STAGES = 28
MOST_STREAMS = 200
OPEN = -1  # a stage's duration or phase that is left to the rule of thumb

# By signal. `least_cycle`: at minimum greens; `work_s`: what its queues lately needed to clear; `load`: 0 to 1;
# `put_off`: what it has cost so far to hold this phase against the plan.
PLAN = record("stages least_cycle draws", "tick_s work_s load cost put_off")
# A stage runs from the start of the change into its phase. The first is the present one, and runs from now.
STAGE = record("phase duration")
CHOICE = record(reals="cost rating load")
# By lane; an approach's first has the routes that reach it. `busy_s`: since its queue last cleared, or its button was
# pressed; `jam`: 0 to 2; `rate`: its vehicles or people per tick, over the `watched_s` in which they could be counted.
LANE = record("first_route routes group", "busy_s jam rate watched_s")


def _by_stream(kind: str, names: str, *rows: int) -> list[tuple]:
    return [(name, kind, (*rows, MOST_STREAMS)) for name in names.split()]


# One signal's queues. A stream is a lane, a crossing or a bus. Fields of a fixed width let the compiler take eight
# streams at a time, so `width` is their count rounded up, with idle ones to fill it.
MODEL = np.dtype(
    [
        *((name, "i8") for name in ("lanes", "streams", "width", "horizon", "turners", "crossings", "least_cycle")),
        ("view_s", "f8"),
        ("lateness", "f8"),
        ("coming", "f4", TICKS),  # scratch
        ("discounted", "f4", TICKS),  # the ticks up to each, discounted
        # Per queued vehicle, per stop, and per vehicle beyond `room`. `oncoming`: the part that turners give way to.
        *_by_stream("f4", "waiting weight stop spillback room oncoming"),
        *_by_stream("i4", "turner first_oncoming last_oncoming crossing button"),
        *_by_stream("f4", "due", TICKS),  # the arrivals up to each tick
        # A rollout's state: the flow that a change keeps, what it adds and when, and what gets through its yellow.
        *_by_stream("f4", "queue kept gained gained_at last ease served"),
        *_by_stream("f4", "sent", TICKS),
    ]
)
# By phase: each stream's flow while stalls last and after them, the part that is opposed, and the group that frees it.
FLOWS = np.dtype([*_by_stream("f4", "flow", 2), *_by_stream("f4", "opposed"), *_by_stream("i4", "group")])


class Lights(NamedTuple):
    """One signal's part of the shield's state."""

    now: int
    signal: Record
    phases: np.ndarray
    groups: np.ndarray
    table: np.ndarray


class Traffic(NamedTuple):
    """What the loops tell of the whole network, as in `Observation`."""

    lanes: np.ndarray
    approaches: np.ndarray
    routes: np.ndarray
    expected: np.ndarray
    service: np.ndarray
    discharge: np.ndarray
    groups: np.ndarray
    """By service entry: the signal group that frees most of the lane."""
