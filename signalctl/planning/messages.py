"""Planned outflows, which each signal sends downstream, as in SURTRAC (Xie, Smith and Barlow 2012). Compiled.

`sent` is a ring for each lane: the vehicles that left it in each past tick, and those that are to in each coming one.
"""

import numpy as np

from signalctl.compiled import Record, fast_kernel
from signalctl.planning.records import FARTHEST, RING
from signalctl.sensing.neighbours import way_s

DISPERSION = 0.05  # of a platoon, per second of its way (Robertson 1969)


@fast_kernel
def pass_time(now: int, lanes: np.ndarray, kept: np.ndarray, sent: np.ndarray) -> None:
    """Counts replace what was planned, and the mean flow stands beyond every plan."""
    for at in range(len(lanes)):
        sent[at, (now + RING - 1) % RING] = lanes[at].count
        sent[at, (now + FARTHEST) % RING] = kept[at].rate


@fast_kernel
def send(now: int, model: Record, sent: np.ndarray) -> None:
    """From the rollout that the model noted, into its lanes' rings."""
    for stream in range(model.lanes):
        for tick in range(model.horizon):
            sent[stream, (now + tick) % RING] = model.sent[tick, stream]


@fast_kernel
def platoons(
    now: int,
    tick_s: float,
    routes: np.ndarray,
    kept: np.ndarray,
    sent: np.ndarray,
    trust: float,
    view_s: float,
    coming: np.ndarray,
) -> float:
    """Fills `coming` with how far these routes' arrivals will depart from their mean flow, and returns that."""
    total = 0.0
    coming[:] = 0
    for route in routes:
        mean = route.share * kept[route.lane].rate
        if mean < 0.003:
            continue
        way = min(int(way_s(route) / tick_s), RING - FARTHEST - 2)
        total, flow, trusted, mixing = total + mean, mean, trust, 1 / (1 + DISPERSION * way)
        for tick in range(min(len(coming), FARTHEST)):
            flow += mixing * (route.share * sent[route.lane, (now + RING + tick - way) % RING] - flow)
            coming[tick] += trusted * (flow - mean)
            trusted *= 1 - (tick > way) / view_s
    return total
