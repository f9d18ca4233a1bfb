"""No approach is sacrificed: each has a ceiling on its delay, and a plan pays dearly for passing it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from signalctl.retiming.profiles import LEAST_VOICE_VEH_S, SACRIFICE_WEIGHT
from signalctl.retiming.survey import Survey

MOST_GROWTH_S, MOST_GROWTH = 20, 0.25  # whichever is more


def allowed_s(present_s: Any) -> Any:
    """The ceiling, for one present delay or an array of them."""
    return present_s + np.maximum(MOST_GROWTH * present_s, MOST_GROWTH_S)


def ceilings_s(present: Survey) -> dict[str, float]:
    """By approach."""
    return {edge: float(allowed_s(delay_s)) for edge, (_, delay_s) in present.approaches().items()}


def sacrifice_s(survey: Survey, ceiling_s: Mapping[str, float], vehicles: int) -> float:
    """The penalty on a run, for each of its `vehicles`. An excess within about one standard error may be chance."""
    least = LEAST_VOICE_VEH_S * survey.period_s
    over_s = sum(
        max(0, delay_s * (1 - count**-0.5) - ceiling_s.get(edge, np.inf)) * max(count, least)
        for edge, (count, delay_s) in survey.approaches().items()
    )
    return SACRIFICE_WEIGHT * over_s / max(vehicles, 1)
