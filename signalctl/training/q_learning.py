"""Tabular Q-learning (Watkins 1989). Workers explore with the present table, and their transitions then update it."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from signalctl.agents.policy import Arrays, Policy
from signalctl.agents.q_table import BINS, NO_CHOICE, SHAPE, QTable
from signalctl.compiled import jit, record
from signalctl.episode.loop import ControlLoop
from signalctl.episode.run import finish, play, trips_of
from signalctl.training.episodes import Episode, overall
from signalctl.training.learner import Figures, Learner, Rollouts, Settings

TRANSITION = record("state action following", "reward discount")


class QLearningSettings(Settings):
    interval_s: float = Field(default=3, gt=0, le=3600)
    """Between decisions."""
    discount: float = Field(default=0.97, ge=0, lt=1)
    """Per second."""
    learning_rate: float = Field(default=0.02, gt=0, le=1)
    """The least: a value that has had few updates moves faster."""
    exploration: float = Field(default=0.05, ge=0, le=1)
    """The chance of a random action, which falls to this from one half over the first half of the budget."""
    episodes: int | None = Field(default=None, ge=1, le=10_000)
    """In a round; by default one per worker."""


class QLearning(Learner):
    settings_class = QLearningSettings

    def __init__(self, rollouts: Rollouts, settings: QLearningSettings, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        self.settings = settings
        self.values = start.arrays["values"].astype(float) if start else np.zeros(SHAPE)
        self.updates = np.full(SHAPE, 1 / settings.learning_rate**2 if start else 0.0)

    def improve(self) -> dict[str, float]:
        rollouts, settings = self.rollouts, self.settings
        chance = max(settings.exploration, 0.5 - rollouts.spent)
        episodes = rollouts.draw(settings.episodes or rollouts.workers.count)
        played = rollouts.map(partial(_explore, self.policy(), chance, settings.discount), episodes)
        transitions = rollouts.rng.permutation(np.concatenate([own for own, _ in played]))
        _update(self.values.reshape(-1, 2), self.updates.reshape(-1, 2), transitions, settings.learning_rate)
        cost = overall(episodes, [self.cost(figures) for _, figures in played])
        return {"steps": sum(figures["steps"] for _, figures in played), "training": cost, "exploration": chance}

    def policy(self) -> Policy:
        layout = {"bins": {name: list(edges) for name, edges in BINS.items()}, "interval_s": self.settings.interval_s}
        return Policy("q-learning", {"values": self.values.copy()}, layout)

    def state(self) -> Arrays:
        return {"values": self.values, "updates": self.updates}

    def restore(self, state: Arrays) -> None:
        self.values[:], self.updates[:] = state["values"], state["updates"]


class _Explorer(QTable):
    """Acts at random now and then, and keeps each signal's transitions from one free choice to its next."""

    def __init__(self, loop: ControlLoop, policy: Policy, chance: float, discount: float) -> None:
        super().__init__(loop.network, loop.site.scenario, loop.agent_rng, policy)
        self._loop, self._chance = loop, chance
        self._discount = discount ** (self._ticks * loop.network.tick_s)
        self._open = np.zeros(len(loop.network.signals), TRANSITION)
        self._open["state"], self._lost = NO_CHOICE, np.zeros(len(self._open))
        self.transitions = [self._open[:0]]

    def choose(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        explores = self.rng.random(len(states)) < self._chance
        actions = np.where(explores, self.rng.integers(2, size=len(states)), super().choose(states))
        # The reward is the fall in the rate of delay. Summed with the discount it ranks policies as delay does, but
        # without the level of congestion, which the bins cannot tell and which would drown the action's part.
        lost, under_way = self._loop.truth.delay_rates(), self._open
        under_way["reward"] += under_way["discount"] * (self._lost - lost)
        under_way["discount"] *= self._discount
        under_way["following"], self._lost, choosing = states, lost, states != NO_CHOICE
        self.transitions.append(under_way[choosing & (under_way["state"] != NO_CHOICE)])
        for name, value in (("state", states), ("action", actions), ("reward", 0), ("discount", 1)):
            np.copyto(under_way[name], value, where=choosing)
        return actions


def _explore(policy: Policy, chance: float, discount: float, episode: Episode) -> tuple[np.ndarray, Figures]:
    with ControlLoop(episode.site, episode.seed, record=False) as loop:
        explorer = _Explorer(loop, policy, chance, discount)
        play(loop, lambda *_: explorer)
        return np.concatenate(explorer.transitions), trips_of(loop, finish(loop))


@jit
def _update(values: np.ndarray, updates: np.ndarray, transitions: np.ndarray, least_rate: float) -> None:
    for step in transitions:
        updates[step.state, step.action] += 1
        rate = max(least_rate, updates[step.state, step.action] ** -0.7)
        target = step.reward + step.discount * values[step.following].max()
        values[step.state, step.action] += rate * (target - values[step.state, step.action])
