"""One PPO policy for every signal, through SuperSuit's vector environment.

pip install 'signalctl[train]' supersuit
"""

import supersuit
from stable_baselines3 import PPO

import signalctl
from signalctl.envs import as_agent, parallel_env

STEPS = 2_000  # enough to see it run; a good policy takes a hundred times as many
SHORT = {"end_s": 600}

env = parallel_env("corridor", pad=True, overrides=SHORT)
copies = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2, base_class="stable_baselines3")
model = PPO("MlpPolicy", copies, n_steps=64, gamma=0.9, verbose=1).learn(STEPS)
copies.close()

print(signalctl.compare("corridor", [as_agent(model, env), "shipped"], seeds=2, overrides=SHORT))
