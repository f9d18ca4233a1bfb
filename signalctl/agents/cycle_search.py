"""The phases, order and greens that get most through a junction which is over capacity. Compiled.

Every lane is a tank, filled at its arrival rate and drained at its measured flow. Spare seconds go to the phase that
drains most with them. The order starts from the last one, and is improved a phase at a time.
"""

import numpy as np

from signalctl.compiled import jit
from signalctl.shield import changes

STEP = 2  # ticks of green that are handed out at a time
START_LOSS_S = 2.5
RESERVE, RESERVE_VEH, RESERVE_WORTH = 0.15, 1.0, 0.08  # capacity beyond the mean demand, for a busy cycle
SECOND_COST = 0.01  # vehicles; of two cycles that serve everyone, the shorter is better
LEAST_GAIN = 0.5  # vehicles, for which the order is changed
UNFIT = -1e6  # the value of an order that is too long; one that leaves a link out is worse still
MOST_CHANGES = 4


@jit
def best_cycle(
    order: np.ndarray,
    reorder: bool,
    longest: int,
    flows: np.ndarray,
    demand: np.ndarray,
    worth: np.ndarray,
    green: np.ndarray,
    lights: tuple,
) -> tuple[np.ndarray, np.ndarray]:
    """An order that starts as `order` does, and its phases' durations, each with the change into it.

    `flows` is [phase, lane] in vehicles per tick, and `demand` is for the `longest` cycle. `green` and `lights` are
    the shield's tables.
    """
    best, durations = _shared_out(order, longest, flows, demand, worth, green, lights)
    for _ in range(MOST_CHANGES * reorder):
        floor = before = best + LEAST_GAIN
        for other in _neighbours(order, len(flows)):
            value, shares = _shared_out(other, longest, flows, demand, worth, green, lights)
            if value > floor:
                best, floor, order, durations = value, value, other, shares
        if floor == before:
            break
    return order, durations


@jit
def _neighbours(order: np.ndarray, phases: int) -> list[np.ndarray]:
    """With one phase dropped, put in, moved or replaced. The first stays."""
    found = [np.delete(order, at) for at in range(1, len(order))]
    for phase in range(phases):
        rest = order[order != phase]
        for at in range(1, (len(rest) + 1) * (phase != order[0])):
            found.append(np.concatenate((rest[:at], np.array([phase]), rest[at:])))
            if at < len(rest) == len(order):
                found.append(np.concatenate((rest[:at], np.array([phase]), rest[at + 1 :])))
    return found


@jit(fastmath=True)
def _shared_out(
    order: np.ndarray,
    longest: int,
    flows: np.ndarray,
    demand: np.ndarray,
    worth: np.ndarray,
    green: np.ndarray,
    lights: tuple,
) -> tuple[float, np.ndarray]:
    """The worth of the vehicles that this order can serve, and the durations with which it does."""
    signal, groups, table = lights
    least = np.zeros((2, len(order)))
    if len(order) < 2 or (green[order].sum(0) > 0).sum() < (green.sum(0) > 0).sum():
        return 2 * UNFIT, least[1]
    changes.least_durations(signal, groups.copy(), table, order, least)
    durations, spare = least[1], longest - least[1].sum()
    if spare < 0:
        return UNFIT + spare, durations
    capacity = np.zeros(len(demand))
    for at in range(len(order)):
        for lane in range(len(demand)):
            flow = flows[order[at], lane]
            kept = min(flow, flows[order[at - 1], lane])
            capacity[lane] += kept * durations[at] + (flow - kept) * (durations[at] - least[0, at] - START_LOSS_S)
    while spare >= STEP:
        most, neediest = STEP * SECOND_COST, -1
        for at in range(len(order)):
            gain = 0.0
            for lane in range(len(demand)):
                more = capacity[lane] + STEP * flows[order[at], lane]
                gain += worth[lane] * (_served(more, demand[lane]) - _served(capacity[lane], demand[lane]))
            if gain > most:
                most, neediest = gain, at
        if neediest < 0:
            break
        for lane in range(len(demand)):
            capacity[lane] += STEP * flows[order[neediest], lane]
        durations[neediest], spare = durations[neediest] + STEP, spare - STEP
    value = SECOND_COST * spare
    for lane in range(len(demand)):
        value += worth[lane] * _served(capacity[lane], demand[lane])
    return value, durations


@jit(fastmath=True)
def _served(capacity: float, demand: float) -> float:
    reserve = min(max(capacity - demand, 0.0), RESERVE * demand + min(demand, RESERVE_VEH))
    return min(capacity, demand) + RESERVE_WORTH * reserve
