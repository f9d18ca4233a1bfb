"""Rewards per second, by signal. They may use what only the simulator knows, since a trained policy needs none."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from signalctl.episode.loop import ControlLoop


class LoopView:
    """What a reward sees of the control loop: all but the shield, the sensors and the means to step it."""

    def __init__(self, loop: ControlLoop) -> None:
        self.site, self.network, self.observation = loop.site, loop.network, loop.observation
        self.truth, self.simulator = loop.truth, loop.simulator
        self.seed, self.time_s, self.done = loop.seed, loop.time_s, loop.done


Reward = Callable[[LoopView], ArrayLike]

SAMPLE_TICKS = 5  # a reward is read this often, and at each decision
_UNIT = 100  # vehicle-seconds or grams, which keeps returns near 1


def delay(loop: LoopView) -> NDArray[np.float64]:
    """Time being lost by the vehicles nearest the signal, those that cannot yet enter the network included."""
    return loop.truth.delay_rates() / -_UNIT


def queue(loop: LoopView) -> NDArray[np.float64]:
    """Vehicles standing on the signal's approaches."""
    standing = np.concatenate(([0], loop.truth.halting().cumsum()))
    spans = loop.network.spans
    return (standing[spans["first_lane"]] - standing[spans["first_lane"] + spans["lanes"]]) / _UNIT


def fuel(loop: LoopView) -> NDArray[np.float64]:
    return loop.truth.fuel_rates_mg_s() / (-1000 * _UNIT)


REWARDS: dict[str, Reward] = {"delay": delay, "queue": queue, "fuel": fuel}
