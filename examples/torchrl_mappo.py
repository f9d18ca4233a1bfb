"""Multi-agent PPO in TorchRL: one actor for every signal, and a central critic that sees the whole state.

pip install 'signalctl[train]' torchrl
"""

import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.envs import ExplorationType, PettingZooWrapper, set_exploration_type
from torchrl.modules import ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import signalctl
from signalctl.envs import as_agent, parallel_env

EPISODES = 3  # enough to see it run; a good policy takes a hundred times as many
SHORT = {"end_s": 600}

signals = parallel_env("corridor", pad=True, overrides=SHORT)
ids = signals.possible_agents
env = PettingZooWrapper(signals, group_map={"signals": ids}, return_state=True)

inputs, phases = signals.observation_space(ids[0]).shape[0], int(signals.action_space(ids[0]).n)
scorer = nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, phases))
actor = ProbabilisticActor(
    TensorDictModule(scorer, [("signals", "observation")], [("signals", "logits")]),
    in_keys=[("signals", "logits")],
    out_keys=[env.action_key],
    distribution_class=torch.distributions.Categorical,
    return_log_prob=True,
)
values = nn.Sequential(
    nn.Linear(signals.state_space.shape[0], 64), nn.Tanh(), nn.Linear(64, len(ids)), nn.Unflatten(-1, (len(ids), 1))
)
loss = ClipPPOLoss(actor, TensorDictModule(values, ["state"], [("signals", "value")]), normalize_advantage=False)
ends = {key: ("signals", key) for key in ("value", "done", "terminated")}
loss.set_keys(reward=env.reward_key, action=env.action_key, **ends)
loss.make_value_estimator(ValueEstimators.GAE, gamma=0.9, lmbda=0.95)
optimiser = torch.optim.Adam(loss.parameters(), 1e-3)

for episode in range(EPISODES):
    with torch.no_grad(), set_exploration_type(ExplorationType.RANDOM):
        batch = env.rollout(10_000, actor)
        loss.value_estimator(batch, params=loss.critic_network_params, target_params=loss.target_critic_network_params)
    for _ in range(4):
        parts = loss(batch)
        optimiser.zero_grad()
        (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
        optimiser.step()
    print(f"episode {episode}: reward {batch['next', 'signals', 'reward'].sum():.1f}")
env.close()

print(signalctl.compare("corridor", [as_agent(scorer, signals, "mappo"), "shipped"], seeds=2, overrides=SHORT))
