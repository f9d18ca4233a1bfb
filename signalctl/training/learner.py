"""What a training method implements (`Learner`), and what the run lends it (`Rollouts`)."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import Any, ClassVar, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict

from signalctl.agents import AgentFactory
from signalctl.agents.policy import Arrays, Policy
from signalctl.episode.run import score
from signalctl.training.episodes import Episode, Episodes, overall
from signalctl.workers.pool import Workers

Item = TypeVar("Item")
Value = TypeVar("Value")
Figures = dict[str, Any]


class OutOfTime(Exception):
    """The time budget ended during a round, which is then dropped."""


class Rollouts:
    """New training episodes, and workers to play them."""

    def __init__(self, episodes: Episodes, workers: Workers) -> None:
        self.episodes, self.workers = episodes, workers
        self.drawn = 0
        self.rng = np.random.default_rng([episodes.seed])
        """Seeded anew for each round, so a learner that takes it from here needs to save no random state."""
        self.spent = 0.0
        """The part of the budget used before this round, from 0 to 1: for schedules."""
        self.deadline = math.inf

    def draw(self, count: int) -> list[Episode]:
        """Episodes that the run has not used before."""
        self.drawn += count
        return [self.episodes.training(number) for number in range(self.drawn - count, self.drawn)]

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """`Workers.map`, which raises OutOfTime at the deadline. Let that pass."""
        items, values = list(items), {}
        with closing(self.workers.outcomes(function, items)) as outcomes:
            for outcome in outcomes:
                if outcome.error:
                    raise outcome.error
                values[outcome.index] = outcome.value
                if time.monotonic() > self.deadline and len(values) < len(items):
                    raise OutOfTime
        return [values[index] for index in range(len(items))]

    def play(self, agents: Sequence[str | AgentFactory], episodes: Sequence[Episode]) -> list[list[Figures]]:
        """[agent][episode]: trip figures and `steps`. Every agent meets the same traffic."""
        played = self.map(_play, [(agent, episode) for episode in episodes for agent in agents])
        return [played[first :: len(agents)] for first in range(len(agents))]


def _play(job: tuple[str | AgentFactory, Episode]) -> Figures:
    agent, episode = job
    return score(episode.site, agent, episode.seed)


class Settings(BaseModel):
    """The base of each method's settings, which `--option key=value` sets. A docstring under a field is its help."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Learner(ABC):
    """One training method. The run calls `improve` until the budget ends, and does everything else.

    `start` is the policy to begin from, if any. It has this learner's method, and it fits every scenario.
    """

    settings_class: ClassVar[type[Settings]]
    cost_name = "person delay, s"

    def __init__(self, rollouts: Rollouts, settings: Any, start: Policy | None) -> None:
        self.rollouts = rollouts

    @abstractmethod
    def improve(self) -> dict[str, float]:
        """One round: a generation, or a batch of episodes and its updates.

        Returns figures to log. They include `steps`, the simulated seconds that it took, and, if known, `training`,
        the cost on its own episodes. It should change nothing that `state` returns until its rollouts are back.
        """

    @abstractmethod
    def policy(self) -> Policy:
        """The present policy, with arrays that later rounds leave alone."""

    @abstractmethod
    def state(self) -> Arrays:
        """All that `restore` needs to go on from here, for the checkpoint."""

    @abstractmethod
    def restore(self, state: Arrays) -> None:
        """Called on a new learner that has the same settings."""

    def cost(self, figures: Figures) -> float:
        """Of one episode, from its trip figures: positive, and lower is better. Validation chooses by it."""
        return figures["person_delay_s"] or 0.0

    def costs(self, policies: Sequence[Policy], episodes: Sequence[Episode]) -> tuple[np.ndarray, int]:
        """Each policy's cost over the same episodes, and the steps that all of them took."""
        played = self.rollouts.play(policies, episodes)
        costs = [overall(episodes, [self.cost(figures) for figures in own]) for own in played]
        return np.array(costs), sum(figures["steps"] for own in played for figures in own)

    def close(self) -> None:  # noqa: B027 (most learners hold nothing)
        """Release any process or simulation of its own."""
