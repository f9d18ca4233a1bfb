"""Training a policy in the three-car task with Stable-Baselines3's DDPG."""

from dataclasses import dataclass

import numpy as np
import torch
from stable_baselines3 import DDPG
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.noise import NormalActionNoise, VectorizedActionNoise

from signalctl.driving.env import ThreeCarEnv, ThreeCarVecEnv
from signalctl.driving.events import Events
from signalctl.driving.policy import HIDDEN, Policy, layer_sizes


@dataclass(frozen=True)
class Settings:
    """One set for every reward, so that rewards are compared fairly."""

    updates: int = 8000
    copies: int = 32  # platoons stepped for each update
    gamma: float = 0.99  # at the paper's 0.9, or one second, no change of gap repays MD's cost of accelerating
    n_steps: int = 10
    learning_rate: float = 2e-3  # falls to zero
    tau: float = 0.02
    batch_size: int = 256
    noise: float = 0.15  # as a share of 3 m/s²
    critic: tuple[int, ...] = (64, 64)


class _Noise(VectorizedActionNoise):
    """One draw for all copies; the library's own loops over them."""

    def __call__(self) -> np.ndarray:
        return self.base_noise().reshape(-1, 1)


def train_policy(events: Events, reward: str, follower: str, seed: int, settings: Settings, **weights: float) -> Policy:
    env = ThreeCarVecEnv(ThreeCarEnv(events, reward, follower, trapezoid=True, copies=settings.copies, **weights))
    warm_up = 100 * settings.copies
    steps = warm_up + settings.updates * settings.copies
    noise = NormalActionNoise(np.zeros(settings.copies), np.full(settings.copies, settings.noise))
    learner = DDPG(
        "MlpPolicy",
        env,
        learning_rate=lambda remaining: settings.learning_rate * remaining,
        buffer_size=min(steps, 1_000_000),
        learning_starts=warm_up,
        batch_size=settings.batch_size,
        tau=settings.tau,
        gamma=settings.gamma,
        n_steps=settings.n_steps,
        action_noise=_Noise(noise, settings.copies),
        policy_kwargs={"net_arch": {"pi": [HIDDEN], "qf": list(settings.critic)}, "optimizer_kwargs": {"fused": True}},
        seed=seed,
        device="cpu",
    )
    learner.set_logger(Logger(None, []))  # the default one leaves a folder behind
    kind = "ddpg" if reward == "imitation" else "av"
    inputs = layer_sizes(kind)["hidden"][0]
    _limit_actor_to(inputs, learner)
    learner.learn(steps, log_interval=None)  # type: ignore[arg-type]

    learned, actor = learner.actor.mu.state_dict(), {}
    for name, layer in (("hidden", 0), ("output", 2)):
        actor[f"{name}.weight"] = learned[f"{layer}.weight"].numpy().T
        actor[f"{name}.bias"] = learned[f"{layer}.bias"].numpy()
    actor["hidden.weight"] = actor["hidden.weight"][:inputs]
    slow, fast = np.quantile(events.car.speed, [0.001, 0.999]).tolist()
    far = float(np.quantile(events.car.gap, 0.999))
    return Policy(kind, actor, slow, fast, far)


def _limit_actor_to(inputs: int, learner: DDPG) -> None:
    """Hold the weights of any further inputs at zero: those are for the critic alone."""
    weight, target = (next(actor.parameters()) for actor in (learner.actor, learner.actor_target))
    visible = torch.arange(weight.shape[1]) < inputs
    weight.data *= visible
    target.data *= visible
    weight.register_hook(lambda gradient: gradient * visible)
