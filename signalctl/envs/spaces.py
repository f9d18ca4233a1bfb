"""What the three environments share of Gymnasium's conventions: spaces, actions and seeds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from signalctl.envs.simulation import Simulation
from signalctl.episode.loop import FIRST_TRAINING_SEED, MAX_SEED


def observation_space(simulation: Simulation, size: int) -> spaces.Box:
    return spaces.Box(*simulation.bounds, (int(size),), np.float32)


def action_space(simulation: Simulation, phases: int) -> spaces.Space:
    if simulation.options.action == "phase":
        return spaces.Discrete(int(phases))
    return spaces.Box(-1, 1, (int(phases),), np.float32)


def stacked(simulation: Simulation, actions: Mapping[int, Any]) -> np.ndarray:
    """The array that a simulation takes, from actions by signal number. Raises ValueError for one that is no action."""
    counts, splits = simulation.phase_counts.tolist(), simulation.options.action == "split"
    rows = np.zeros((len(counts), max(counts))) if splits else np.zeros(len(counts), np.int64)
    for number, action in actions.items():
        given, count = np.asarray(action), counts[number]
        if splits and given.shape == (count,) and given.dtype.kind in "iuf" and np.isfinite(given).all():
            rows[number, :count] = given
        elif not splits and given.size == 1 and given.dtype.kind in "iu" and 0 <= given.item() < count:
            rows[number] = given.item()
        else:
            expected = f"{count} finite numbers" if splits else f"a phase from 0 to {count - 1}"
            raise ValueError(f"signal '{simulation.ids[number]}': expected {expected}, not {action!r:.80}")
    return rows


def episode_seed(seed: int | None, rng: np.random.Generator) -> int:
    """A given seed goes to SUMO, as in `run`. Others are drawn far from those that comparisons use."""
    return int(rng.integers(FIRST_TRAINING_SEED, MAX_SEED) if seed is None else seed % (MAX_SEED + 1))


def for_training(seed: int | None) -> int | None:
    """A seed that comparisons may use is moved up among the training seeds."""
    if seed is None:
        return None
    seed %= MAX_SEED + 1
    return seed if seed >= FIRST_TRAINING_SEED else FIRST_TRAINING_SEED + seed
