"""Fitting a formula's parameters by differential evolution, a whole population per rollout."""

from dataclasses import fields

import numpy as np
from scipy.optimize import differential_evolution

from signalctl.driving.classical import Formula
from signalctl.driving.events import Events
from signalctl.driving.rollout import rollout, spacing_mse_m2

MAX_WINDOWS = 400  # plenty for six parameters, and it bounds time and memory
COLLISION_COST_M2 = 1000.0


def calibrate(formula: type[Formula], events: Events, seed: int) -> Formula:
    bounds = [field.metadata["bounds"] for field in fields(formula)]
    if not bounds:
        return formula()
    random = np.random.default_rng(seed)
    windows = events.tracks(random.permutation(events.window_rows)[:MAX_WINDOWS])
    recorded = windows.at((slice(None), None))  # time by candidate by window

    def cost(population: np.ndarray) -> np.ndarray:
        driven = rollout(formula(*population[..., None]), recorded)
        return (spacing_mse_m2(driven, recorded) + COLLISION_COST_M2 * (driven.gap.min(0) < 0)).mean(-1)

    best = differential_evolution(
        cost, bounds, popsize=10, maxiter=100, tol=1e-3, seed=random, polish=False, vectorized=True, updating="deferred"
    )
    return formula(*best.x.tolist())


def at_bounds(model: Formula) -> list[str]:
    """Parameters that the search pushed to the edge of the plausible, so the events say little about them."""
    names = []
    for field in fields(model):
        low, high = field.metadata["bounds"]
        if not 0.01 < (getattr(model, field.name) - low) / (high - low) < 0.99:
            names.append(field.name)
    return names
