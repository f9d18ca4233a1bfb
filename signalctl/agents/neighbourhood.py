"""What `tmrl` knows of each lane beyond its own loops. Compiled.

Each lane gets the sum of its neighbours' states over the road graph, by the share of traffic that links them. The
policy's first layer weighs those sums, so it is a graph convolution whose messages are learned.
"""

import numpy as np

from signalctl.compiled import fast_kernel
from signalctl.planning.records import FARTHEST, RING
from signalctl.sensing.neighbours import way_s

OWN = ("jam", "priority")
FROM_UPSTREAM = ("planned_10s", "planned_30s", "upstream_jam", "upstream_priority", "upstream_waiting")
FROM_DOWNSTREAM = ("opens_ahead", "downstream_jam", "downstream_overflow", "downstream_spillback", "second_fullness")
NEIGHBOURHOOD = OWN + FROM_UPSTREAM + FROM_DOWNSTREAM


@fast_kernel
def fill(
    now: int,
    sensed: tuple[np.ndarray, np.ndarray, np.ndarray],
    planned: tuple[np.ndarray, np.ndarray],
    wanted: np.ndarray,
    listening: bool,
    rows: np.ndarray,
) -> None:
    """The rows of the `wanted` lanes, in the order of NEIGHBOURHOOD. The messages are zero unless `listening`."""
    (lanes, approaches, routes), (kept, planned_out) = sensed, planned
    for at in range(len(lanes)):
        if wanted[at]:
            rows[at] = 0
            rows[at, 0], rows[at, 1] = kept[at].jam, np.sqrt(max(lanes[at].priority, 0.0)) / 3
    for route in routes[: len(routes) * listening]:
        approach, source = approaches[route.approach], lanes[route.lane]
        soon = later = 0.0
        for tick in range(30 * wanted[approach.first_lane]):
            leaving = planned_out[route.lane, (now + tick) % RING]
            soon, later = soon + leaving * (tick < 10), later + leaving * (tick >= 10)
        arriving = (now + min(int(way_s(route)), FARTHEST)) % RING
        share = route.share / approach.lanes
        for at in range(approach.first_lane, approach.first_lane + approach.lanes):
            if wanted[at]:
                sent = soon / 2, later / 4, kept[route.lane].jam, source.priority / 12, source.waiting_s / 60
                for column in range(len(sent)):
                    rows[at, len(OWN) + column] += share * min(sent[column], 4.0)
            if wanted[route.lane]:
                lane = lanes[at]
                spills = kept[at].jam * lane.blocks_others
                moving = 3 * planned_out[at, arriving]
                told = moving, kept[at].jam, np.sqrt(lane.overflow) / 4, spills, lane.downstream_fullness
                for column in range(len(told)):
                    rows[route.lane, len(OWN) + len(FROM_UPSTREAM) + column] += share * told[column]
