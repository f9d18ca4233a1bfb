"""A random network before it has a load."""

from dataclasses import dataclass, field
from typing import Any

from signalctl.design import names
from signalctl.design.model import Design

Keys = dict[str, Any]
"""A part of a design file."""
Way = tuple[str, str]
"""A junction and the heading of one of its approaches."""


@dataclass
class Sketch:
    """Lengths are in metres and speeds in km/h."""

    cycle_range_s: tuple[int, int]
    trucks_percent: float
    saturation_vph: float
    junctions: dict[str, Keys] = field(default_factory=dict)
    """With their phases and a plan, but without volumes, cycle, splits or offset."""
    turning: dict[Way, dict[str, float]] = field(default_factory=dict)
    """The weight of each turn."""
    entering_vph: dict[Way, float] = field(default_factory=dict)
    """Only the proportions count, and only on the approaches that come from outside."""
    people_per_hour: dict[Way, float] = field(default_factory=dict)
    """On each crosswalk."""
    bus_lines: dict[str, Keys] = field(default_factory=dict)

    def design(self, duration_s: int = 3600, volumes: dict[str, dict[str, float]] | None = None) -> Design:
        period = f"00:00-{names.clock(duration_s)}"
        people: dict[str, dict[str, float]] = {name: {} for name in self.junctions}
        for (name, heading), per_hour in self.people_per_hour.items():
            people[name][heading] = per_hour
        junctions = {
            name: keys | {"volumes": {period: volumes[name] if volumes else {}}, "pedestrians": {period: people[name]}}
            for name, keys in self.junctions.items()
        }
        traffic = {"trucks": self.trucks_percent, "drivers": {"saturation_flow": self.saturation_vph}, "warmup": 0}
        return Design.model_validate({"units": "metric", "junctions": junctions, "bus_lines": self.bus_lines} | traffic)
