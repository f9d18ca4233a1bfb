"""What the learners of the baselines share: weights, their optimiser, episodes on the workers, and checkpoints."""

import pkgutil
from functools import partial
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import Field

from signalctl.agents.policy import AGENTS, Arrays, Policy
from signalctl.baselines.neural import NeuralAgent, Shapes
from signalctl.errors import InputError
from signalctl.training.episodes import Episode, overall, site_of
from signalctl.training.exploring import Experience, Exploration, Reward, explore
from signalctl.training.learner import Learner, Rollouts, Settings

NO_OPTION = -1e9  # added to a score; an infinity would make gradients undefined


class NeuralSettings(Settings):
    interval_s: float = Field(default=5, gt=0, le=3600)
    """Between decisions."""
    reward: Reward = "delay"
    discount: float = Field(default=0.98, ge=0, lt=1)
    """Per second."""
    learning_rate: float = Field(default=0.002, gt=0, le=1)
    """At the start. It falls to a tenth of this by the end of the budget."""
    episodes: int | None = Field(default=None, ge=1, le=10_000)
    """In a round; by default one per worker."""


class NeuralLearner(Learner):
    method: ClassVar[str]

    def __init__(self, rollouts: Rollouts, settings: Any, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        torch.set_num_threads(1)  # The networks are too small to share out.
        self.settings, episodes = settings, rollouts.episodes
        self.agent_class: type[NeuralAgent] = pkgutil.resolve_name(AGENTS[self.method])
        if episodes.networks and not self.agent_class.fits_any_network:
            raise InputError(f"networks: a policy of {self.method} is tied to the junctions that it is trained on")
        layout = start.layout if start else self.agent_class.layout([site_of(s).network for s in episodes.scenarios])
        self.layout = layout | {"interval_s": settings.interval_s}
        shapes = self.agent_class.shapes(layout)
        arrays = start.arrays if start else _initial(shapes, np.random.default_rng([episodes.seed, 0, 2]))
        self.weights = {name: torch.tensor(arrays[name], dtype=torch.float32, requires_grad=True) for name in shapes}
        self.optimiser = torch.optim.Adam(self.weights.values(), settings.learning_rate, eps=1e-5, fused=True)

    def explore(self, exploration: Exploration) -> tuple[list[tuple[Episode, Experience]], dict[str, float]]:
        """A round's episodes, but for any too short to learn from, and its figures."""
        rollouts, settings = self.rollouts, self.settings
        episodes = rollouts.draw(settings.episodes or rollouts.workers.count)
        played = rollouts.map(partial(explore, self.agent_class, self.policy(), exploration, settings.reward), episodes)
        figures = {
            "steps": sum(own.figures["steps"] for own in played),
            "training": overall(episodes, [self.cost(own.figures) for own in played]),
        }
        return [pair for pair in zip(episodes, played, strict=True) if len(pair[1].actions)], figures

    def descend(self, loss: torch.Tensor) -> None:
        self.optimiser.param_groups[0]["lr"] = self.settings.learning_rate * (1 - 0.9 * self.rollouts.spent)
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()

    def policy(self) -> Policy:
        return Policy(self.method, {name: w.detach().numpy().copy() for name, w in self.weights.items()}, self.layout)

    def state(self) -> Arrays:
        state = self.policy().arrays
        for name, weight in self.weights.items():
            state |= {f"adam/{name}/{part}": moment.numpy() for part, moment in self.optimiser.state[weight].items()}
        return state

    def restore(self, state: Arrays) -> None:
        for name, weight in self.weights.items():
            weight.detach().numpy()[:] = state[name].reshape(weight.shape)
        for key in (key for key in state if key.startswith("adam/")):
            _, name, part = key.split("/")
            self.optimiser.state[self.weights[name]][part] = torch.tensor(state[key])


def penalties(options: np.ndarray) -> np.ndarray:
    return np.where(options, 0, NO_OPTION).astype(np.float32)


def _initial(shapes: Shapes, rng: np.random.Generator) -> Arrays:
    """LeCun's normal weights. Biases and last layers start at zero, so that all phases start level."""
    return {
        name: np.zeros(shape) if name.endswith((".bias", "out.weight")) else rng.normal(0, shape[-2] ** -0.5, shape)
        for name, shape in shapes.items()
    }
