"""The `junction.yaml` of version 0.1, which held a lone junction's lanes, as a design."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationError

from signalctl.design.file import parse_design
from signalctl.design.model import Design
from signalctl.errors import InputError
from signalctl.keys import Keys
from signalctl.yaml_file import describe, read_yaml

LAYOUT = "junction.yaml"


class Approach(Keys):
    lanes: list[str]
    left_turn: Literal["permitted", "protected"] = "permitted"
    speed: float = Field(50, alias="speed_kmh")
    length: float = Field(300, alias="length_m")


class Layout(Keys):
    format_version: Literal[1] = 1
    junction: Annotated[str, BeforeValidator(str)]
    approaches: dict[Literal["NB", "SB", "EB", "WB"], Approach] = Field(min_length=1)


def read_layout(path: Path) -> Design:
    """From a design file too, which has taken the layout's place."""
    keys = read_yaml(path)
    if "junction" in keys:
        try:
            layout = Layout.model_validate(keys)
        except ValidationError as error:
            raise InputError(f"{path}: {describe(error)}") from None
        keys = {"units": "metric", "junctions": {layout.junction: layout.model_dump(include={"approaches"})}}
    return parse_design(keys, str(path))
