"""Vehicles that discharge, start and take gaps as a design says.

The constants were fitted to queues and permitted turns in SUMO, with Krauss's model and steps of one second.
`benchmarks/hcm.py` measures the outcome.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Self
from xml.etree.ElementTree import Element

from signalctl.design import capacity
from signalctl.design.layout import Layout, Place
from signalctl.design.model import Design
from signalctl.design.signals import Signal
from signalctl.design.sumo_files import element

TURNING_M_S = {"left": 10.0, "right": 7.5, "back": 5.0}
WAITING_M = 9.5  # past the stop line: room for the two turners that leave as the green ends, clear of oncoming lanes
# A discharging queue has headways of the time gap, plus a length over its speed, plus a little for dawdling.
SPACING_M, DAWDLING_S = 8.5, 0.04
STANDING_GAP_M = 2.5
# Little dawdling and spread of speeds, which would count as delay. People are passed once they are 2 m off.
DRIVER = {"sigma": 0.2, "speedDev": 0.05, "jmCrossingGap": 2}
SIGHT_M = 60  # a turner who sees no oncoming traffic or pedestrian from here does not slow for them
SHORTEST_TIME_GAP_S = 1.0  # SUMO's step
HEAVY_EXTRA_S = 1.1
# SUMO's turner wants the junction to itself for this long, plus `jmTimegapMinor`, though the paths meet only briefly.
CROSSING_S = 5.25
# Such a driver darts off, and uses the start of the yellow.
GAP_TAKER = {"accel": 3.5, "sigma": 0, "jmDriveAfterYellowTime": 2}


class Driver(NamedTuple):
    """What one movement calls for."""

    headway_s: float
    """Of cars in a discharging queue."""
    crossing_m_s: float
    street_m_s: float
    turns_across: bool
    """Through oncoming traffic, at a signal."""
    trucks: float
    buses: float

    @classmethod
    def of(cls, design: Design, place: Place, name: str) -> Self:
        movement = place.movements[name]
        street_m_s = movement.source.speed_m_s
        lane_vph = capacity.saturation_vph(design, place.junction, name, movement.turn)
        return cls(
            3600 / lane_vph * capacity.heavy_factor(design, place.junction, name),
            movement.driving.get("speed", street_m_s),
            street_m_s,
            movement.waiting_m is not None,
            *capacity.heavy_shares(design, place.junction, name),
        )


def tune_junctions(layout: Layout, signals: Sequence[Signal]) -> None:
    for place in layout.places.values():
        for movement in place.movements.values() if place.junction.controlled_by != "roundabout" else ():
            if movement.turn != "straight":
                movement.driving["speed"] = min(TURNING_M_S[movement.turn], movement.source.speed_m_s)
    for signal in signals:
        for name in signal.slips:
            signal.movements[name].is_slip = True
        for movement in (signal.movements[name] for phase in signal.timing.phases.values() for name in phase.permits):
            if movement.turn in ("left", "back"):
                movement.waiting_m = WAITING_M
                movement.driving["visibility"] = SIGHT_M


class Mix(NamedTuple):
    """Vehicle types in SUMO's terms, rounded so that many trips share them."""

    tau: float
    gap_m: float
    accel: float
    critical_gap_s: float | None
    """Only of those who make a permitted turn."""
    trucks: float
    buses: float

    @classmethod
    def of(cls, design: Design, movements: Sequence[Driver]) -> Self:
        """A vehicle keeps its type all the way, so it gets the mean of what its trip's movements call for."""
        tau = fmean(each.headway_s - DAWDLING_S - SPACING_M / each.crossing_m_s for each in movements)
        # Where even the shortest time gap is too long, drivers stand closer.
        closer_m = max(SHORTEST_TIME_GAP_S - tau, 0) * fmean(each.crossing_m_s for each in movements)
        # Reaching a higher speed loses more time, unless it is done more briskly.
        brisk = 1.3 + 0.085 * fmean(each.street_m_s for each in movements)
        accel = 1 / max(1 / brisk + (design.drivers.start_up_loss - 2) / 8, 0.25)
        return cls(
            _round(max(tau, SHORTEST_TIME_GAP_S), 0.02),
            _round(max(STANDING_GAP_M - closer_m, 1), 0.25),
            _round(accel, 0.2),
            design.drivers.critical_gap if any(each.turns_across for each in movements) else None,
            _round(fmean(each.trucks for each in movements), 0.01),
            _round(fmean(each.buses for each in movements), 0.01),
        )

    def vehicle_types(self, name: str) -> Element:
        car = {"tau": self.tau, "minGap": self.gap_m, "accel": self.accel, **DRIVER}
        if self.critical_gap_s:
            # At the usual gap, a turner counts on oncoming drivers to ease up if need be. SUMO allows none shorter.
            impatience = min(max(1 + capacity.CRITICAL_GAP_S - self.critical_gap_s, 0), 1)
            car |= GAP_TAKER | {"jmTimegapMinor": self.critical_gap_s - CROSSING_S, "impatience": impatience}
        heavy = car | {"tau": self.tau + HEAVY_EXTRA_S, "accel": 0.6 * car["accel"], "length": 12}
        kinds = {
            "passenger": (1 - self.trucks - self.buses, car),
            "truck": (self.trucks, heavy),
            "bus": (self.buses, heavy),
        }
        types = [
            element("vType", (), id=f"{kind}.{name}", vClass=kind, probability=share, **driver)
            for kind, (share, driver) in kinds.items()
            if share > 0
        ]
        return element("vTypeDistribution", types, id=name)


def _round(value: float, step: float) -> float:
    return round(step * round(value / step), 2)
