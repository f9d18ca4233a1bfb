"""What the three environments share of Gymnasium's conventions: spaces, actions and seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from gymnasium import spaces

from signalctl.agents import AgentFactory
from signalctl.envs.observations import WHOLE, Shapes
from signalctl.envs.simulation import Options
from signalctl.episode.loop import FIRST_TRAINING_SEED, MAX_SEED


class Interface(NamedTuple):
    """How an environment deals with a model, which is all that an agent needs to do the same."""

    options: Options
    layout: Literal["one", "named", "rows"]
    """Observations and actions are one signal's, a dictionary by signal, or arrays with a row for each."""
    shapes: Shapes | None
    """None if the signals' spaces differ."""
    phases: int
    bounds: tuple[float, float]
    pad: bool = True
    signal: str | None = None
    others: str | AgentFactory | None = None
    """The agent that runs every signal but that one."""


def observation_space(bounds: tuple[float, float], shapes: Shapes) -> spaces.Space:
    boxes = {key: spaces.Box(*bounds, shape, np.float32) for key, shape in shapes.items()}
    return boxes[WHOLE] if WHOLE in boxes else spaces.Dict(dict(boxes))


def action_space(options: Options, phases: int) -> spaces.Space:
    if options.action == "phase":
        return spaces.Discrete(int(phases))
    return spaces.Box(-1, 1, (int(phases),), np.float32)


def stacked(options: Options, ids: Sequence[str], counts: Sequence[int], actions: Mapping[int, Any]) -> np.ndarray:
    """The array that a simulation takes, from actions by signal number. Raises ValueError for one that is no action."""
    splits = options.action == "split"
    rows = np.zeros((len(counts), max(counts))) if splits else np.zeros(len(counts), np.int64)
    for number, action in actions.items():
        given, count = np.asarray(action), counts[number]
        if splits and given.shape == (count,) and given.dtype.kind in "iuf" and np.isfinite(given).all():
            rows[number, :count] = given
        elif not splits and given.size == 1 and given.dtype.kind in "iu" and 0 <= given.item() < count:
            rows[number] = given.item()
        else:
            expected = f"{count} finite numbers" if splits else f"a phase from 0 to {count - 1}"
            raise ValueError(f"signal '{ids[number]}': expected {expected}, not {action!r:.80}")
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
