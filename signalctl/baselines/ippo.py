"""IPPO, from RESCO (Ault and Sharon 2021): each signal has an actor and a critic of its own, trained by PPO.

Its state, layers and reward are those of `idqn`, with the same departures. `training.ippo` trains it.

Further departures:
- The actor and the critic share no layer.
- Once trained it takes the likeliest phase, and draws none.
"""

from collections.abc import Mapping
from typing import Any

from signalctl.baselines.idqn import Idqn, perceptron, perceptron_shapes
from signalctl.baselines.neural import Shapes, Tensor, Tensors


class Ippo(Idqn):
    """Its scores are the actor's logits."""

    @staticmethod
    def shapes(layout: Mapping[str, Any]) -> Shapes:
        return Idqn.shapes(layout) | perceptron_shapes("value", layout, 1)

    @staticmethod
    def values(weights: Tensors, states: Tensor) -> Tensor:
        """[batch, signal]: the critic's."""
        return perceptron("value", weights, states)[..., 0]
