"""From a Stable-Baselines3 model to a policy file, which runs without torch."""

from pathlib import Path

from stable_baselines3 import DQN, PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecFrameStack, unwrap_vec_wrapper
from torch import nn

from signalctl.agents.perceptron import ACTIVATIONS
from signalctl.agents.policy import POLICY_FILE, Policy
from signalctl.agents.views import VIEWS
from signalctl.errors import InputError
from signalctl.output import Kind, Output


def save_policy(model: PPO | DQN, folder: str | Path) -> None:
    """Write the policy of a PPO or DQN model with an `MlpPolicy`, trained in one of our environments, for `--agent`."""
    policy, output = policy_of(model), Output(Path(folder), Kind.POLICY)
    output.check([POLICY_FILE])
    with output.replacing() as draft:
        policy.save(draft)


def actor_layers(model: PPO | DQN) -> list[nn.Linear]:
    if isinstance(model, DQN):
        layers = [*model.q_net.q_net]
    else:
        layers = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    return [layer for layer in layers if isinstance(layer, nn.Linear)]


def policy_of(model: PPO | DQN) -> Policy:
    if type(model) not in (PPO, DQN) or model.env is None:
        raise InputError("a policy can be saved from a PPO or DQN model that has its environment")
    [options], activation = model.env.get_attr("options", 0), model.policy.activation_fn.__name__
    if model.policy.features_extractor_class is not FlattenExtractor or activation not in ACTIVATIONS:
        raise InputError(f"a policy can be saved from an MlpPolicy with {' or '.join(ACTIVATIONS)} only")
    normalised = (scaler := model.get_vec_normalize_env()) and scaler.norm_obs
    if options.observation not in [*VIEWS] or normalised or unwrap_vec_wrapper(model.env, VecFrameStack):
        raise InputError("a policy can be saved on `phases` or `lanes` as they are; give any other model to as_agent")
    arrays = {
        f"{number}.{name}": values.detach().cpu().numpy().copy()
        for number, layer in enumerate(actor_layers(model))
        for name, values in layer.named_parameters()
    }
    layout = options.model_dump(include={"observation", "action", "interval_s"})
    layout |= {"inputs": list(VIEWS[options.observation].inputs), "activation": activation}
    training = {"decisions": model.num_timesteps, "reward": getattr(options.reward, "__name__", str(options.reward))}
    return Policy(type(model).__name__.lower(), arrays, layout, training)
