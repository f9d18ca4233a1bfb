"""Neural drivers. The same lines run on NumPy arrays to drive and on torch tensors to learn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from signalctl.driving.motion import AV_REACTION_S, MAX_ACCELERATION, STEP_S, Array, State, with_emergency_brake
from signalctl.driving.rollout import HISTORY_STEPS, Driver

Weights = dict[str, Array]

NETWORKS = ("mlp", "lstm")
FEATURES = 8
HIDDEN = 16


def layer_sizes(kind: str) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs."""
    if kind == "lstm":
        return {"gates": (FEATURES + HIDDEN, 4 * HIDDEN), "hidden": (FEATURES + HIDDEN, HIDDEN), "output": (HIDDEN, 1)}
    return {"input": (FEATURES, HIDDEN), "hidden": (FEATURES + HIDDEN, HIDDEN), "output": (HIDDEN, 1)}


def dense(weights: Weights, layer: str, inputs: Array) -> Array:
    return inputs @ weights[f"{layer}.weight"] + weights[f"{layer}.bias"]


@dataclass(frozen=True)
class Network:
    """An `mlp` or `lstm` that corrects speed matching, behind the emergency brake."""

    kind: str
    weights: Weights
    xp: Any = np  # or torch
    emergency_brake: bool = True

    def take_over(self, history: State) -> Driver:
        xp, before = self.xp, history.at(0)
        memory = cell = xp.zeros((*before.gap.shape, HIDDEN))
        # Drivers differ most in the gap that they like, which the history shows.
        usual_gap, last_gap = history.gap.mean(0), history.gap[-1]

        def observe(now: State) -> Array:
            nonlocal before, memory, cell
            features = xp.stack(
                [
                    xp.log(now.gap.clip(1, 100) / 15) * 2,
                    now.speed / 5 - 2,
                    now.relative_speed,
                    (now.speed - before.speed) / STEP_S,
                    (now.leader_speed - before.leader_speed) / STEP_S,
                    (now.gap / (now.speed + 1)).clip(0, 5) - 1.5,
                    (now.gap - usual_gap) / 3,
                    (now.gap - last_gap) / 3,
                ],
                -1,
            )
            before = now
            if self.kind == "lstm":
                gates = xp.tanh(dense(self.weights, "gates", xp.concatenate([features, memory], -1)))
                sigmoids = (gates + 1) / 2
                keep, admit, show = (sigmoids[..., part * HIDDEN : (part + 1) * HIDDEN] for part in range(3))
                cell = keep * cell + admit * gates[..., 3 * HIDDEN :]
                memory = show * xp.tanh(cell)
            else:
                memory = xp.tanh(dense(self.weights, "input", features))
            return features

        def drive(now: State) -> Array:
            leader_braking = ((before.leader_speed - now.leader_speed) / STEP_S).clip(min=MAX_ACCELERATION)
            features = observe(now)
            hidden = xp.tanh(dense(self.weights, "hidden", xp.concatenate([features, memory], -1)))
            wanted = now.relative_speed + dense(self.weights, "output", hidden)[..., 0]
            wanted = MAX_ACCELERATION * xp.tanh(wanted / MAX_ACCELERATION)
            return with_emergency_brake(now, wanted, AV_REACTION_S, leader_braking) if self.emergency_brake else wanted

        for step in range(1 if self.kind == "lstm" else HISTORY_STEPS - 2, HISTORY_STEPS - 1):
            observe(history.at(step))
        return drive
