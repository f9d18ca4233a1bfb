"""TM-RL's arrays as version 0.1 stored them, in today's shapes."""

import numpy as np

from signalctl.agents.features import LANE_FEATURES
from signalctl.agents.neighbourhood import NEIGHBOURHOOD
from signalctl.agents.policy import Arrays

LANE_BLOCKS = {"lane": 1, "critic_lane": 1, "local": 3}
"""By layer: how many times its inputs begin with a lane's features."""


def upgraded(arrays: Arrays) -> Arrays:
    """The new inputs get no weight. Only that version has a `rule`, whose place the planner has taken."""
    if "rule" not in arrays:
        return arrays
    widened = {}
    for name, array in arrays.items():
        # An optimiser's moments are named `adam/LAYER/KIND`.
        blocks = LANE_BLOCKS.get(name.split("/")[name.count("/") // 2], 0) * (array.ndim > 1)
        ends = np.repeat(len(LANE_FEATURES) * np.arange(1, blocks + 1), len(NEIGHBOURHOOD))
        widened[name] = np.insert(array, ends, 0, axis=-2) if blocks else array
    del widened["rule"]
    return widened
