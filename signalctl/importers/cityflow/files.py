"""CityFlow's road network and flow files, with the keys that we use."""

import json
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from signalctl.design.model import MAX_LANES
from signalctl.errors import InputError
from signalctl.yaml_file import describe

MAX_BYTES = 200_000_000

Content = TypeVar("Content")
Id = Annotated[str, Field(min_length=1)]
Index = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0, le=1000)]
Seconds = Annotated[float, Field(ge=0, le=1e7)]


class _Keys(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, allow_inf_nan=False, coerce_numbers_to_str=True)


class Point(_Keys):
    x: Annotated[float, Field(ge=-1e8, le=1e8)]
    y: Annotated[float, Field(ge=-1e8, le=1e8)]


class Lane(_Keys):
    max_speed: Positive


class Road(_Keys):
    id: Id
    start_intersection: Id
    end_intersection: Id
    points: list[Point] = []
    lanes: Annotated[list[Lane], Field(min_length=1, max_length=2 * MAX_LANES)]


class LaneLink(_Keys):
    """Lane 0 is the innermost."""

    start_lane_index: Index
    end_lane_index: Index


class RoadLink(_Keys):
    type: Literal["go_straight", "turn_left", "turn_right", "turn_u"]
    start_road: Id
    end_road: Id
    lane_links: list[LaneLink]


class LightPhase(_Keys):
    time: Seconds
    available_road_links: frozenset[Index]


class TrafficLight(_Keys):
    lightphases: list[LightPhase] = []


class Intersection(_Keys):
    id: Id
    point: Point
    virtual: bool = False
    """It has no signal, and is mostly the end of a street."""
    road_links: list[RoadLink] = []
    traffic_light: TrafficLight | None = None


class Roadnet(_Keys):
    intersections: list[Intersection]
    roads: Annotated[list[Road], Field(min_length=1)]


class Vehicle(_Keys):
    """The defaults are those of the published data sets."""

    length: Positive = 5
    width: Positive = 2
    max_pos_acc: Positive = 2
    usual_neg_acc: Positive = 4.5
    min_gap: Annotated[float, Field(ge=0, le=1000)] = 2.5
    max_speed: Positive = 11.111
    headway_time: Annotated[float, Field(ge=0, le=1000)] = 2


class Flow(_Keys):
    vehicle: Vehicle = Vehicle()
    route: Annotated[tuple[Id, ...], Field(min_length=1)]
    interval: Seconds
    start_time: Seconds = 0
    end_time: Annotated[float, Field(ge=-1, le=1e7)] = -1
    """Included. -1 is never."""


def read_roadnet(path: Path) -> Roadnet:
    return _read(path, TypeAdapter(Roadnet), dict, "road network, with `intersections` and `roads`")


def read_flows(path: Path) -> list[Flow]:
    return _read(path, TypeAdapter(list[Flow]), list, "list of flows")


def _read(path: Path, model: TypeAdapter[Content], outermost: type, what: str) -> Content:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from None
    if not isinstance(content, outermost):
        raise InputError(f"{path}: expected CityFlow's {what}; give the road network first, and then the flows")
    try:
        return model.validate_python(content)
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None
