"""The figures that judge a car-following model. Intervals are 95 % and treat events as independent."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from signalctl.driving.braking import braking_leaders
from signalctl.driving.classical import SpeedMatching
from signalctl.driving.disturbance import drive_platoons
from signalctl.driving.events import Events
from signalctl.driving.motion import MAX_ACCELERATION, State, time_to_collision_s
from signalctl.driving.networks import Network
from signalctl.driving.platoon import FOLLOWERS
from signalctl.driving.policy import Policy
from signalctl.driving.rollout import Model, rollout, spacing_mse_m2

Figures = dict[str, Any]


def following_figures(names: list[str], driven: State, recorded: State, trapezoid: bool = True) -> Figures:
    error = spacing_mse_m2(driven, recorded)
    reference = spacing_mse_m2(rollout(SpeedMatching(), recorded, trapezoid), recorded)
    collided, min_ttc_s = _collided(driven), time_to_collision_s(driven).min(0)
    return {
        "events": len(names),
        "spacing_mse_m2": error.mean(),
        "spacing_mse_interval_m2": mean_interval(error),
        "speed_matching_mse_m2": reference.mean(),
        "mse_less_speed_matching_interval_m2": mean_interval(error - reference),
        "collision_rate": collided.mean(),
        "collision_rate_interval": list(stats.binomtest(int(collided.sum()), len(names)).proportion_ci()),
        **_ttc_figures(min_ttc_s),
        "by_event": {
            name: {"spacing_mse_m2": mse, "collided": bool(hit), "min_ttc_s": _finite(ttc)}
            for name, mse, hit, ttc in zip(names, error, collided, min_ttc_s, strict=True)
        },
    }


def braking_figures(model: Model, recorded: State, trapezoid: bool = True) -> Figures:
    """Collisions when every leader brakes to a stop from 4 s on, as hard as the model itself can."""
    braking = braking_leaders(recorded, MAX_ACCELERATION)
    figures = {"braking_collision_rate": _collided(rollout(model, braking, trapezoid)).mean()}
    if isinstance(model, Network):
        unaided = rollout(replace(model, emergency_brake=False), braking, trapezoid)
        figures["braking_collision_rate_without_emergency_brake"] = _collided(unaided).mean()
    return figures


def av_figures(policy: Policy, events: Events, against: Policy | None) -> Figures:
    """By follower model, over whole events. The follower is compared with itself behind `against`, else the human."""
    figures = {}
    for follower in FOLLOWERS:
        driven = drive_platoons(events, policy, follower)
        disturbance = driven["follower_acceleration_mps2"].to_numpy()
        reference = drive_platoons(events, against, follower)["follower_acceleration_mps2"].to_numpy()
        scale = max(reference.mean(), 1e-9)
        figures[follower] = {
            **{name: _finite(mean) for name, mean in driven.drop(columns=["min_ttc_s", "collided"]).mean().items()},
            **_ttc_figures(driven["min_ttc_s"].to_numpy()),
            "collision_rate": driven["collided"].mean(),
            "disturbance_reduction": (reference - disturbance).mean() / scale,
            "disturbance_reduction_interval": mean_interval((reference - disturbance) / scale),
        }
    return figures


def mean_interval(values: np.ndarray) -> list[float] | None:
    """By the bootstrap, since a few events carry most of the error."""
    if len(values) < 2:
        return None
    result = stats.bootstrap((values,), np.mean, n_resamples=2000, batch=200, method="percentile", random_state=1)
    return list(result.confidence_interval)


def _collided(driven: State) -> np.ndarray:
    return driven.gap.min(0) < 0


def _ttc_figures(min_ttc_s: np.ndarray) -> Figures:
    """Over the events in which the gap ever closes."""
    closing = pd.Series(min_ttc_s[np.isfinite(min_ttc_s)])
    return {
        "min_ttc_mean_s": _finite(closing.mean()),
        "min_ttc_median_s": _finite(closing.median()),
        "min_ttc_lowest_s": _finite(closing.min()),
    }


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
