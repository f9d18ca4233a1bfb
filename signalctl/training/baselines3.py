"""PPO and DQN from Stable-Baselines3. One network is shared by every signal of every scenario."""

import math
from abc import abstractmethod
from typing import Any, Literal

import numpy as np
import torch
from pydantic import Field, PositiveInt
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecNormalize

from signalctl.agents.policy import Arrays, Policy
from signalctl.envs.export import actor_layers, policy_of
from signalctl.envs.vector import SignalVecEnv
from signalctl.episode.loop import FIRST_TRAINING_SEED, MAX_SEED
from signalctl.errors import InputError
from signalctl.training.learner import Learner, Rollouts, Settings
from signalctl.workers.process import usable_cpus


class NetworkSettings(Settings):
    observation: Literal["phases", "lanes"] = "phases"
    reward: Literal["delay", "queue", "fuel"] = "delay"
    interval_s: float | None = Field(default=None, gt=0, le=3600)
    """Between decisions, as in the environments."""
    layers: tuple[PositiveInt, ...] = (64, 64)
    learning_rate: float = Field(default=1e-3, gt=0)
    discount: float = Field(default=0.9, ge=0, lt=1)
    """Per decision."""
    decisions: int = Field(default=128, ge=2, le=100_000)
    """Of each signal in a round."""


class PpoSettings(NetworkSettings):
    action: Literal["phase", "split"] = "phase"
    entropy: float = Field(default=0.01, ge=0)
    """The weight of the bonus that keeps it exploring."""


class DqnSettings(NetworkSettings):
    replay: int = Field(default=100_000, ge=100, le=10_000_000)
    """Transitions kept. They are not in the checkpoint, so a resumed run gathers them again."""
    exploration: float = Field(default=0.03, ge=0, le=1)
    """The chance of a random action, which falls to this over the first third of the budget."""


class _Baseline(Learner):
    """Its simulations run on this machine, since they step together; a cluster takes only validation and the test."""

    def __init__(self, rollouts: Rollouts, settings: NetworkSettings, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        episodes, self.settings = rollouts.episodes, settings
        if episodes.networks:
            raise InputError("networks: ppo and dqn need the same junctions throughout; list the scenarios instead")
        torch.set_num_threads(1)  # The other cores simulate.
        copies = math.ceil(min(rollouts.workers.count, usable_cpus()) / len(episodes.scenarios))
        options = settings.model_dump(include={"observation", "reward", "interval_s", "action"})
        self.env = SignalVecEnv(episodes.scenarios, copies, **options)
        self.scaled = VecNormalize(self.env, norm_obs=False, gamma=settings.discount)
        shared = {"learning_rate": settings.learning_rate, "gamma": settings.discount, "device": "cpu"}
        self.model = self._model(
            seed=episodes.seed % MAX_SEED, policy_kwargs={"net_arch": [*settings.layers]}, **shared
        )
        self.model.set_logger(Logger(None, []))
        self._seeded = False
        if start:
            self._start_from(start)

    @abstractmethod
    def _model(self, **shared: Any) -> PPO | DQN: ...

    def _start_from(self, start: Policy) -> None:
        own = self.policy()
        for key, value in own.layout.items():
            start.expect(key, value)
        if {name: a.shape for name, a in start.arrays.items()} != {name: a.shape for name, a in own.arrays.items()}:
            raise InputError(f"{start.source}: its network has other sizes than these scenarios and `layers` give")
        for number, layer in enumerate(actor_layers(self.model)):
            layer.load_state_dict({name: torch.tensor(start.arrays[f"{number}.{name}"]) for name in ("weight", "bias")})

    def improve(self) -> dict[str, float]:
        if not self._seeded:
            self.env.seed(int(self.rollouts.rng.integers(FIRST_TRAINING_SEED, MAX_SEED // 2)))
            self._seeded = True
        delays_s: list[float] = []

        def note_episodes(variables: dict[str, Any], _: object) -> bool:
            delays_s.extend(info["trips"]["person_delay_s"] or 0 for info in variables["infos"] if "trips" in info)
            return True

        self.model.learn(self.settings.decisions * self.env.num_envs, note_episodes, reset_num_timesteps=False)
        logged = self.model.logger.name_to_value.items()
        figures = {name: value for name, value in logged if name.startswith("train/") and np.isfinite(value)}
        figures["steps"] = self.settings.decisions * sum(own.interval_s for own in self.env.simulations)
        return figures | ({"training": float(np.mean(delays_s))} if delays_s else {})

    def policy(self) -> Policy:
        return policy_of(self.model)

    def state(self) -> Arrays:
        network, returns = self.model.policy, self.scaled.ret_rms
        tensors = {f"network/{name}": values for name, values in network.state_dict().items()}
        for number, moments in network.optimizer.state_dict()["state"].items():
            tensors |= {f"optimiser/{number}/{name}": values for name, values in moments.items()}
        scale = np.array([returns.mean, returns.var, returns.count], float)
        return {name: values.numpy() for name, values in tensors.items()} | {"returns": scale}

    def restore(self, state: Arrays) -> None:
        network, returns = self.model.policy, self.scaled.ret_rms
        network.load_state_dict({name: torch.tensor(state[f"network/{name}"]) for name in network.state_dict()})
        optimiser = network.optimizer.state_dict()
        for key in (key for key in state if key.startswith("optimiser/")):
            _, number, name = key.split("/")
            optimiser["state"].setdefault(int(number), {})[name] = torch.tensor(state[key])
        network.optimizer.load_state_dict(optimiser)
        returns.mean, returns.var, returns.count = state["returns"]

    def close(self) -> None:
        self.env.close()


class Ppo(_Baseline):
    settings_class = PpoSettings
    settings: PpoSettings

    def _model(self, **shared: Any) -> PPO:
        decisions = self.settings.decisions
        # Four batches to an epoch, or any number that divides a round evenly.
        batch = max(2, decisions * self.env.num_envs // math.gcd(4, decisions))
        return PPO(
            "MlpPolicy", self.scaled, n_steps=decisions, batch_size=batch, ent_coef=self.settings.entropy, **shared
        )


class Dqn(_Baseline):
    settings_class = DqnSettings
    settings: DqnSettings
    model: DQN

    def _model(self, **shared: Any) -> DQN:
        signals = self.env.num_envs
        pace = {"train_freq": 1, "batch_size": 64 * math.ceil(signals / 8), "target_update_interval": 100 * signals}
        return DQN("MlpPolicy", self.scaled, buffer_size=self.settings.replay, **pace, **shared)  # type: ignore[arg-type]

    def _start_from(self, start: Policy) -> None:
        super()._start_from(start)
        self.model.q_net_target.load_state_dict(self.model.q_net.state_dict())

    def improve(self) -> dict[str, float]:
        chance = max(self.settings.exploration, 1 - 3 * self.rollouts.spent)
        self.model.exploration_schedule = lambda _: chance
        return super().improve() | {"exploration": chance}
