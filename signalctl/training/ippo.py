"""PPO (Schulman et al. 2017) at each signal, which trains `baselines.ippo`.

Departures from RESCO's settings, so that an episode teaches more: an update follows each round of episodes, with a
wider clip range, a higher learning rate and more epochs. Phases that the shield does not allow are masked. Gradients
are not clipped, which would tie the signals' learning together.
"""

import math

import numpy as np
import torch
from pydantic import Field
from torch.nn.functional import huber_loss

from signalctl.baselines.ippo import Ippo
from signalctl.training.exploring import Experience, sampled
from signalctl.training.neural import NeuralLearner, NeuralSettings, penalties


class IppoSettings(NeuralSettings):
    learning_rate: float = Field(default=0.003, gt=0, le=1)
    gae_lambda: float = Field(default=0.8, ge=0, le=1)
    clip_range: float = Field(default=0.2, gt=0, le=1)
    entropy: float = Field(default=0.01, ge=0)
    """The weight of the entropy bonus."""
    epochs: int = Field(default=8, ge=1, le=1000)
    batch: int = Field(default=128, ge=1, le=10_000)
    """The most transitions that each signal learns from in an update."""


class IppoLearner(NeuralLearner):
    method, settings_class = "ippo", IppoSettings
    settings: IppoSettings

    def improve(self) -> dict[str, float]:
        played, figures = self.explore(sampled)
        if not played:
            return figures
        settings = self.settings
        with torch.no_grad():
            parts = zip(*(self._samples(own) for _, own in played), strict=True)
            states, masks, actions, advantages, returns = (torch.from_numpy(np.concatenate(part)) for part in parts)
            old = self._log_chances(states, masks).gather(-1, actions)[..., 0]
            advantages = (advantages - advantages.mean(0)) / (advantages.std(0, correction=0) + 1e-8)
        for _ in range(settings.epochs):
            order = torch.from_numpy(self.rollouts.rng.permutation(len(states)))
            for batch in order.tensor_split(math.ceil(len(order) / settings.batch)):
                log_chances = self._log_chances(states[batch], masks[batch])
                log_ratio = log_chances.gather(-1, actions[batch])[..., 0] - old[batch]
                ratio, advantage = log_ratio.exp(), advantages[batch]
                clipped = ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
                surrogate = torch.minimum(ratio * advantage, clipped * advantage).mean()
                entropy = -(log_chances.exp() * log_chances).sum(-1).mean()
                value_loss = huber_loss(Ippo.values(self.weights, states[batch]), returns[batch])
                self.descend(value_loss - surrogate - settings.entropy * entropy)
        approx_kl = (ratio - 1 - log_ratio).mean()
        return figures | {"entropy": entropy.item(), "value_loss": value_loss.item(), "approx_kl": approx_kl.item()}

    def _log_chances(self, states: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        return (Ippo.scores(self.weights, {}, states) + masks).log_softmax(-1)

    def _samples(self, own: Experience) -> tuple[np.ndarray, ...]:
        """With generalised advantage estimates. An episode ends by the clock, so its last state's value counts."""
        values = Ippo.values(self.weights, torch.from_numpy(own.states)).numpy()
        discount = self.settings.discount**own.interval_s
        advantages = own.rewards + discount * values[1:] - values[:-1]
        for step in reversed(range(len(advantages) - 1)):
            advantages[step] += discount * self.settings.gae_lambda * advantages[step + 1]
        masks = penalties(own.options[:-1])
        return own.states[:-1], masks, own.actions[..., None], advantages, advantages + values[:-1]
