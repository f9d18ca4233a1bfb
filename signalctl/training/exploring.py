"""One episode of a learned baseline that explores, and its rewards. Workers run this, and so never load torch."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from signalctl.agents.policy import Arrays, Policy
from signalctl.baselines.neural import NeuralAgent
from signalctl.episode.loop import ControlLoop
from signalctl.episode.run import finish, play, trips_of
from signalctl.training.episodes import Episode
from signalctl.training.learner import Figures

Reward = Literal["delay", "queue", "pressure"]
Exploration = Callable[[np.ndarray, np.random.Generator], NDArray[np.int64]]
"""From scores, with -inf for each phase that is no option, to a phase for each signal."""

TYPICAL_COST_VEH = 40.0  # a reward is linear up to about this, and logarithmic in a jam


class Experience(NamedTuple):
    """Arrays are by decision and signal. The last decision has a state and options, but no action or reward."""

    states: np.ndarray
    options: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    graph: Arrays
    interval_s: float
    figures: Figures


def epsilon_greedy(epsilon: float, scores: np.ndarray, rng: np.random.Generator) -> NDArray[np.int64]:
    drawn = np.where(scores > -np.inf, rng.random(scores.shape), -1)
    return np.where(rng.random((len(scores), 1)) < epsilon, drawn, scores).argmax(axis=1)


def sampled(logits: np.ndarray, rng: np.random.Generator) -> NDArray[np.int64]:
    """A draw from their softmax."""
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def explore(
    agent_class: type[NeuralAgent], policy: Policy, exploration: Exploration, reward: Reward, episode: Episode
) -> Experience:
    with ControlLoop(episode.site, episode.seed, record=False) as loop:
        cost, decisions = cost_meter(loop, reward), []

        def choose(state: np.ndarray, scores: np.ndarray) -> NDArray[np.int64]:
            actions = exploration(scores, loop.agent_rng)
            decisions.append((state, scores > -np.inf, actions, cost()))
            return actions

        agent = agent_class(loop.network, loop.site.scenario, loop.agent_rng, policy, choose)
        play(loop, lambda *_: agent)
        figures = trips_of(loop, finish(loop))
    states, options, actions, costs = map(np.array, zip(*decisions, strict=True))
    rewards = -np.arcsinh(costs[1:] / TYPICAL_COST_VEH, dtype=np.float32)
    return Experience(states, options, actions[:-1], rewards, agent.graph, agent.ticks * loop.network.tick_s, figures)


def cost_meter(loop: ControlLoop, reward: Reward) -> Callable[[], np.ndarray]:
    """Reads each signal's present cost, in vehicles, from the simulator's truth."""
    if reward == "delay":
        return loop.truth.delay_rates
    network = loop.network
    terms = [(lane.signal, number, 1.0) for number, lane in enumerate(network.lanes)]
    for source, approach, route in network.routes if reward == "pressure" else ():
        onward = [network.lane_numbers[lane.getID()] for lane in network.approaches[approach].lanes]
        # A way back to the same signal, as between its joined junctions, would cancel its own queue.
        if (signal := network.lanes[source].signal) != network.lanes[onward[0]].signal:
            terms += [(signal, lane, -route.share / len(onward)) for lane in onward]
    signals, lanes, weights = map(np.array, zip(*terms, strict=True))
    return lambda: np.bincount(signals, weights * loop.truth.halting()[lanes], len(network.signals))
