"""Deep Q-learning (Mnih et al. 2015), which trains `idqn`, `mplight` and `colight`. Their files are in `baselines`.

Departures from those papers, so that an episode teaches more and costs less:
- Targets are double Q-learning's (van Hasselt et al. 2016), over `n_steps` decisions, among phases the shield allows.
- Workers play whole episodes, and the updates follow, fewer and in larger batches.
- The target network is the network as it was at most `TARGET_UPDATES` updates ago, within the same round.
"""

import math
from collections import defaultdict, deque
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch.nn.functional import huber_loss

from signalctl.agents.policy import Arrays, Policy
from signalctl.training.exploring import Experience, Reward, epsilon_greedy
from signalctl.training.learner import Rollouts
from signalctl.training.neural import NeuralLearner, NeuralSettings, penalties

TARGET_UPDATES = 50
EXPLORING_PART = 0.4  # of the budget
LEAST_MOMENTS = 4  # in a batch, however many signals each one has


class DeepQSettings(NeuralSettings):
    exploration: float = Field(default=0.02, ge=0, le=1)
    """The chance of a random phase, which falls to this from 1 over the first 40 % of the budget."""
    n_steps: int = Field(default=3, ge=1, le=100)
    """The decisions whose rewards a target sums."""
    batch: int = Field(default=128, ge=1, le=10_000)
    """The transitions that each network learns from in an update."""
    updates: float = Field(default=0.5, gt=0, le=100)
    """For each time that the signals decide."""
    replay: int = Field(default=50, ge=1, le=10_000)
    """The episodes that are kept to learn from. A resumed run gathers them anew."""


class MpLightSettings(DeepQSettings):
    reward: Reward = "pressure"


class CoLightSettings(DeepQSettings):
    reward: Reward = "queue"


class Transitions(NamedTuple):
    """By moment and signal. `returns` and `discounts` span the decisions up to the `following` state."""

    states: np.ndarray
    actions: np.ndarray
    returns: np.ndarray
    discounts: np.ndarray
    following: np.ndarray
    """Counted from each moment's own place in `states`."""
    penalties: np.ndarray


def transitions_of(experience: Experience, discount: float, n_steps: int) -> Transitions:
    """An episode ends by the clock, not in a final state, so its last moment has only a value, and `following` 0."""
    moments = len(experience.states)
    rewards = np.pad(experience.rewards, ((0, n_steps), (0, 0)))
    following = np.minimum(n_steps, np.arange(moments)[::-1])
    return Transitions(
        experience.states,
        np.pad(experience.actions, ((0, 1), (0, 0)))[..., None],
        np.sum([discount**step * rewards[step : step + moments] for step in range(n_steps)], axis=0),
        (discount**following).astype(np.float32)[:, None],
        following,
        penalties(experience.options),
    )


class DeepQ(NeuralLearner):
    settings: DeepQSettings
    shares_network = True

    def __init__(self, rollouts: Rollouts, settings: DeepQSettings, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        self._first_epsilon = settings.exploration if start else 1.0
        self._replay: deque[tuple[str, Arrays, Transitions]] = deque(maxlen=settings.replay)

    def improve(self) -> dict[str, float]:
        settings = self.settings
        epsilon = max(settings.exploration, self._first_epsilon * (1 - self.rollouts.spent / EXPLORING_PART))
        played, figures = self.explore(partial(epsilon_greedy, epsilon))
        for episode, own in played:
            transitions = transitions_of(own, settings.discount**own.interval_s, settings.n_steps)
            self._replay.append((episode.scenario.model_dump_json(), own.graph, transitions))
        if played:
            figures["loss"] = self._learn(math.ceil(settings.updates * sum(len(own.actions) for _, own in played)))
        return figures | {"exploration": epsilon}

    def _learn(self, updates: int) -> float:
        """Each batch is from one scenario, since their arrays differ in shape. Returns the mean loss."""
        graphs, episodes = {}, defaultdict(list)
        for scenario, graph, transitions in self._replay:
            graphs[scenario] = {name: torch.tensor(array) for name, array in graph.items()}
            episodes[scenario].append(transitions)
        pools = [Transitions(*map(np.concatenate, zip(*own, strict=True))) for own in episodes.values()]
        sources = [(g, pool, np.flatnonzero(pool.following)) for g, pool in zip(graphs.values(), pools, strict=True)]
        rng, total = self.rollouts.rng, 0.0
        for update in range(updates):
            if update % TARGET_UPDATES == 0:
                target = {name: weight.detach().clone() for name, weight in self.weights.items()}
            tensors, pool, acted = sources[rng.integers(len(sources))]
            size = self.settings.batch // (pool.states.shape[1] if self.shares_network else 1)
            loss = self._loss(target, tensors, pool, acted[rng.integers(len(acted), size=max(size, LEAST_MOMENTS))])
            self.descend(loss)
            total += loss.item()
        return total / updates

    def _loss(self, target: dict, graph: dict, pool: Transitions, moments: np.ndarray) -> torch.Tensor:
        q_values, tensor, later = self.agent_class.scores, torch.from_numpy, moments + pool.following[moments]
        with torch.no_grad():
            following = tensor(pool.states[later])
            best = (q_values(self.weights, graph, following).numpy() + pool.penalties[later]).argmax(-1, keepdims=True)
            values = q_values(target, graph, following).gather(-1, tensor(best))[..., 0].numpy()
        targets = pool.returns[moments] + pool.discounts[moments] * values
        taken = q_values(self.weights, graph, tensor(pool.states[moments])).gather(-1, tensor(pool.actions[moments]))
        return huber_loss(taken[..., 0], tensor(targets))


class IdqnLearner(DeepQ):
    method, settings_class, shares_network = "idqn", DeepQSettings, False


class MpLightLearner(DeepQ):
    method, settings_class = "mplight", MpLightSettings


class CoLightLearner(DeepQ):
    method, settings_class = "colight", CoLightSettings
