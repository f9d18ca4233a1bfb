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
    lane_vph = capacity.saturation_vph(design, place.junction, name, movement.turn)
    headway_s = 3600 / lane_vph * capacity.heavy_factor(design, place.junction, name)
    return headway_s - SPACING_M / min(movement.driving.get("speed", 12), movement.source.speed_m_s)


def vehicle_mix(design: Design, name: str, gap_s: float, trucks: float, buses: float) -> Element:
    driver = {"tau": max(gap_s, 1.0), "sigma": 0.2, "speedDev": 0.05}
    shares = {"passenger": 1 - trucks - buses, "truck": trucks, "bus": buses}
    types = [
        element("vType", (), id=f"{kind}.{name}", vClass=kind, probability=share, **driver)
        for kind, share in shares.items()
        if share > 0
    ]
    return element("vTypeDistribution", types, id=name)
