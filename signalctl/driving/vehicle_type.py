"""An IDM as a SUMO vehicle type."""

from xml.etree import ElementTree

from signalctl.driving.classical import IDM


def idm_attributes(model: IDM) -> dict[str, str]:
    values = {
        "accel": model.acceleration_mps2,
        "decel": model.deceleration_mps2,
        "tau": model.time_gap_s,
        "minGap": model.min_gap_m,
        "maxSpeed": model.desired_speed_mps,
    }
    return {"carFollowModel": "IDM", **{name: f"{value:.4g}" for name, value in values.items()}}


def vehicle_type_xml(model: IDM, name: str = "calibrated_idm") -> str:
    root = ElementTree.Element("additional")
    ElementTree.SubElement(root, "vType", {"id": name, **idm_attributes(model)})
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode") + "\n"
