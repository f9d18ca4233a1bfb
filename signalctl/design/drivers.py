"""Vehicles that discharge and take gaps as a design says."""

from xml.etree.ElementTree import Element

from signalctl.design import capacity
from signalctl.design.layout import Layout, Place
from signalctl.design.model import Design
from signalctl.design.sumo_files import element

TURNING_M_S = {"left": 10.0, "right": 7.5, "back": 5.0}
SPACING_M = 7.5


def tune_junctions(layout: Layout) -> None:
    for place in layout.places.values():
        for movement in place.movements.values() if place.junction.controlled_by != "roundabout" else ():
            if movement.turn != "straight":
                movement.driving["speed"] = min(TURNING_M_S[movement.turn], movement.source.speed_m_s)


def time_gap_s(design: Design, place: Place, name: str) -> float:
    movement = place.movements[name]
    trucks = capacity.truck_share(design, place.junction, name)
    headway_s = (
        3600 / capacity.saturation_vph(design, place.junction, name, movement.turn) * (1 - capacity.TRUCK_LOSS * trucks)
    )
    return headway_s - SPACING_M / min(movement.driving.get("speed", 12), movement.source.speed_m_s)


def vehicle_mix(design: Design, name: str, gap_s: float, trucks: float) -> Element:
    driver = {"tau": max(gap_s, 1.0), "sigma": 0.2, "speedDev": 0.05}
    types = [
        element("vType", (), id=f"car.{name}", probability=1 - trucks, **driver),
        element("vType", (), id=f"truck.{name}", vClass="truck", probability=trucks, **driver),
    ]
    return element("vTypeDistribution", types, id=name)
