"""The timing rules that a scenario may set."""

from typing import Annotated, Literal

from pydantic import Field

from signalctl.keys import Keys, Seconds


class Rules(Keys):
    """Each key replaces the limit that is otherwise taken from the scenario's own programs."""

    min_green_s: Annotated[Seconds, Field(ge=3)] | None = None
    yellow_s: Annotated[Seconds, Field(ge=3)] | None = None
    red_clearance_s: Seconds | None = None
    max_cycle_s: Annotated[Seconds, Field(gt=0)] | None = None
    walk_speed_m_s: Annotated[float, Field(ge=0.5, le=1.5)] = 1.07
    phase_order: Literal["free", "fixed"] = "free"
    combine_phases: bool = False
    """Whether each signal gets further phases, made of compatible movements that its program keeps apart."""
