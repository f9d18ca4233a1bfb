"""Training the networks by gradient descent through the closed-loop rollout."""

from dataclasses import dataclass

import numpy as np
import torch

from signalctl.driving.braking import braking_leaders
from signalctl.driving.events import Events
from signalctl.driving.motion import State
from signalctl.driving.networks import Network, Weights, layer_sizes
from signalctl.driving.rollout import rollout, spacing_mse_m2


@dataclass(frozen=True)
class Settings:
    updates: int = 120
    recorded_windows: int = 112  # per update, each 15 s from anywhere in an event
    braking_windows: int = 16  # the same with a leader that stops, scored only on the room left
    learning_rate: float = 8e-3
    weight_decay: float = 5.0  # a few hundred events are soon learned by heart
    wanted_room_m: float = 2.0


def train_network(kind: str, events: Events, seed: int, settings: Settings) -> Network:
    random = np.random.default_rng(seed)
    weights = _initial_weights(kind, random)
    # Left to lean on the emergency brake, a network would never learn to stop by itself.
    network = Network(kind, weights, torch, emergency_brake=False)
    optimiser = torch.optim.AdamW(weights.values(), settings.learning_rate, weight_decay=settings.weight_decay)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, settings.updates)
    rows, split = events.window_rows, settings.recorded_windows

    for _ in range(settings.updates):
        recorded = events.tracks(random.choice(rows, split))
        braking = events.tracks(random.choice(rows, settings.braking_windows))
        braking = braking_leaders(braking, random.uniform(1, 3, settings.braking_windows))
        batch = State(*(torch.tensor(np.hstack(both)).float() for both in zip(recorded, braking, strict=True)))
        driven = rollout(network, batch, stack=torch.stack)
        # The root keeps a few erratic drivers from deciding every update.
        imitation = (spacing_mse_m2(driven, batch)[:split] + 4).sqrt().mean()
        intrusion = (settings.wanted_room_m - driven.gap.amin(0)).relu()
        optimiser.zero_grad()
        (imitation + intrusion.mean()).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
    return Network(kind, {name: weight.detach().numpy() for name, weight in weights.items()})


def _initial_weights(kind: str, random: np.random.Generator) -> Weights:
    """With its output layer at zero, a network starts as speed matching."""
    weights = {}
    for layer, (inputs, outputs) in layer_sizes(kind).items():
        spread = 0 if layer == "output" else 0.5 / np.sqrt(inputs)
        weights[f"{layer}.weight"] = random.normal(0, spread, (inputs, outputs))
        weights[f"{layer}.bias"] = np.zeros(outputs)
    if kind == "lstm":
        weights["gates.bias"][: layer_sizes(kind)["hidden"][1]] = 1  # remember by default
    return {name: torch.tensor(value, dtype=torch.float32, requires_grad=True) for name, value in weights.items()}
