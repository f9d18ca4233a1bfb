"""One PPO policy for every signal, in RLlib.

pip install 'signalctl[train]' 'ray[rllib]'
"""

import numpy as np
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
from ray.tune import register_env

import signalctl
from signalctl.envs import as_agent, parallel_env

ROUNDS = 2  # enough to see it run; a good policy takes a hundred times as many
SHORT = {"end_s": 600}


def signals():
    return parallel_env("corridor", pad=True, overrides=SHORT)


register_env("corridor", lambda _: ParallelPettingZooEnv(signals()))
algorithm = (
    PPOConfig()
    .environment("corridor")
    .env_runners(num_env_runners=1)
    .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
    .training(train_batch_size_per_learner=256, minibatch_size=128, num_epochs=4, gamma=0.9)
    .build_algo()
)
for number in range(ROUNDS):
    print(f"round {number}: reward {algorithm.train()['env_runners']['episode_return_mean']:.1f}")
module = algorithm.get_module("shared")
algorithm.stop()


def rllib(observations):
    scores = module.forward_inference({"obs": torch.tensor(np.stack(list(observations.values())))})
    return dict(zip(observations, scores["action_dist_inputs"].argmax(-1).tolist(), strict=True))


print(signalctl.compare("corridor", [as_agent(rllib, signals()), "shipped"], seeds=2, overrides=SHORT))
