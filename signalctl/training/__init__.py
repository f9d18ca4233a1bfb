"""Training signal policies: `train` in run.py drives one of the `METHODS`, each a `Learner` in a file of its own."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signalctl.training.run import train

__all__ = ["METHODS", "train"]

METHODS = {
    "neuroevolution": "signalctl.training.neuroevolution:Neuroevolution",
    "tmrl": "signalctl.training.tmrl.learner:TransferLearner",
    "genetic": "signalctl.training.genetic:Genetic",
    "q-learning": "signalctl.training.q_learning:QLearning",
    "ppo": "signalctl.training.baselines3:Ppo",
    "dqn": "signalctl.training.baselines3:Dqn",
    "idqn": "signalctl.training.deep_q:IdqnLearner",
    "ippo": "signalctl.training.ippo:IppoLearner",
    "mplight": "signalctl.training.deep_q:MpLightLearner",
    "colight": "signalctl.training.deep_q:CoLightLearner",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that listing the methods stays quick."""
    if name != "train":
        raise AttributeError(name)
    from signalctl.training.run import train

    return train
