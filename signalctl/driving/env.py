"""The three-car task for Gymnasium, and many copies of it at once for Stable-Baselines3."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from stable_baselines3.common.vec_env import VecEnv

from signalctl.driving.events import Events
from signalctl.driving.motion import MAX_ACCELERATION
from signalctl.driving.platoon import FEATURE_LIMIT, FOLLOWERS, Platoons, observe
from signalctl.driving.rewards import AV_REWARDS, Reward
from signalctl.errors import InputError


class ThreeCarEnv(gymnasium.Env):
    """Drive the middle car through one randomly drawn event, at 10 Hz and behind the emergency brake.

    The action is the acceleration as a share of 3 m/s²; `platoon.observe` lists the observation. An episode terminates
    on a collision and is truncated where its event ends. `follower` is idm, fvdm, gipps, or mixed to draw one each
    episode. `weights` are those of `Reward`.
    """

    def __init__(
        self,
        events: Events,
        reward: str = "md",
        follower: str = "mixed",
        *,
        trapezoid: bool = True,
        copies: int = 1,
        **weights: float,
    ) -> None:
        if reward not in (*AV_REWARDS, "imitation"):
            raise InputError(f"unknown reward {reward!r}; choose from {', '.join(AV_REWARDS)}")
        if follower not in (*FOLLOWERS, "mixed"):
            raise InputError(f"unknown follower {follower!r}; choose from {', '.join(FOLLOWERS)}, mixed")
        self.platoons = Platoons(events, copies, trapezoid)
        self._reward = Reward.on(events, reward, **weights)
        self._followers = [index for index, name in enumerate(FOLLOWERS) if follower in (name, "mixed")]
        self.observation_space = Box(-FEATURE_LIMIT, FEATURE_LIMIT, self.observe_all().shape[1:])
        self.action_space = Box(-1, 1, (1,))

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.restart(np.arange(len(self.platoons.row)))
        return self.observe_all()[0], {}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict]:
        reward, collided, ended = self.step_all(np.asarray(action))
        info = {"emergency_brake": bool(self.platoons.braked[0])}
        return self.observe_all()[0], float(reward[0]), bool(collided[0]), bool(ended[0]), info

    def restart(self, copies: np.ndarray) -> None:
        events = self.np_random.integers(len(self.platoons.events), size=len(copies))
        self.platoons.restart(copies, events, self.np_random.choice(self._followers, len(copies)))

    def step_all(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        self.platoons.step(MAX_ACCELERATION * actions.reshape(-1).astype(float))
        return self._reward(self.platoons), self.platoons.collided, self.platoons.ended

    def observe_all(self) -> np.ndarray:
        car, recorded = self.platoons.car, self.platoons.recorded
        if self._reward.name != "imitation":
            return observe(car, self.platoons.acceleration, self.platoons.follower)
        # The errors are for the critic, which cannot foresee this reward without them. The actor is kept blind to them.
        errors = np.stack([car.gap / recorded.gap - 1, (car.speed - recorded.speed) / 2], -1)
        own = observe(car, self.platoons.acceleration)
        return np.hstack([own, errors.clip(-FEATURE_LIMIT, FEATURE_LIMIT)], dtype=np.float32)


class ThreeCarVecEnv(VecEnv):
    """An environment's copies in one NumPy step, which costs about as much as stepping one of them."""

    def __init__(self, env: ThreeCarEnv) -> None:
        self.env = env
        super().__init__(len(env.platoons.row), env.observation_space, env.action_space)

    def reset(self) -> np.ndarray:
        self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        return self.env.observe_all()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict]]:
        rewards, collided, ended = self.env.step_all(self._actions)
        observations, done = self.env.observe_all(), collided | ended
        infos: list[dict] = [{} for _ in done]
        if done.any():
            for copy in np.flatnonzero(done):
                infos[copy] = {"terminal_observation": observations[copy], "TimeLimit.truncated": not collided[copy]}
            self.env.restart(np.flatnonzero(done))
            observations = self.env.observe_all()
        return observations, rewards, done, infos

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list:
        raise NotImplementedError("the copies share one environment; call it through `.env`")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
