"""A lone junction's lanes, speeds and left-turn phasing: assumed from its counts, then the user's to edit."""

import math
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from signalctl.errors import InputError
from signalctl.importers.movements import APPROACHES, OPPOSING, TURNS
from signalctl.yaml_file import describe, read_yaml

MAX_LANES = 10
LANE_VPH = 450
LEFT_LANE_VPH = 250
RIGHT_LANE_FROM_VPH = 150
# The Highway Capacity Manual's planning rules for protecting a left turn.
PROTECT_FROM_VPH = 240
PROTECT_FROM_PRODUCT = (50_000, 90_000, 110_000)  # left x opposing flow, against 1, 2 and more lanes

PREAMBLE = """\
# A count sheet gives no geometry, so all of this is ASSUMED from the volumes. Edit it to match the street and run
# the same import again: your edits are kept, and the network and the signal plan are rebuilt from them.
#   lanes      left to right as the driver sees them, each with the turns it serves (L, T, R), such as [L, T, TR]
#   left_turn  permitted (yields to oncoming traffic) or protected (moves on its own arrow only)
"""


class Approach(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lanes: list[str] = Field(min_length=1, max_length=MAX_LANES)
    left_turn: Literal["permitted", "protected"] = "permitted"
    speed_kmh: float = Field(50, ge=10, le=130)
    length_m: float = Field(300, ge=50, le=5000)

    @field_validator("lanes")
    @classmethod
    def _lanes_do_not_cross(cls, lanes: list[str]) -> list[str]:
        if not all(re.fullmatch("[LTR]+", lane.upper()) for lane in lanes):
            raise ValueError("a lane is written with the letters L, T and R")
        lanes = ["".join(turn for turn in TURNS if turn in lane.upper()) for lane in lanes]
        for left, right in pairwise(lanes):
            if TURNS.index(left[-1]) > TURNS.index(right[0]):
                raise ValueError(f"the paths from {left} and {right} cross; list the lanes from left to right")
        return lanes

    def lanes_for(self, turn: str) -> list[int]:
        """As SUMO numbers them: 0 is the rightmost."""
        return [index for index, lane in enumerate(reversed(self.lanes)) if turn in lane]


class Layout(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1] = 1
    junction: Annotated[str, BeforeValidator(str)]
    approaches: dict[Literal["NB", "SB", "EB", "WB"], Approach] = Field(min_length=1)

    def get(self, approach: str) -> Approach | None:
        return next((each for name, each in self.approaches.items() if name == approach), None)

    @property
    def movements(self) -> dict[str, Approach]:
        return {name + turn: each for name, each in self.approaches.items() for turn in TURNS if each.lanes_for(turn)}

    def to_yaml(self) -> str:
        return PREAMBLE + yaml.safe_dump(self.model_dump(), sort_keys=False, default_flow_style=None)


def assume_layout(junction: str, flow_vph: Mapping[str, float]) -> Layout:
    """Enough lanes for these flows. A movement that is not among them gets none."""
    lanes = {name: _lanes(*(flow_vph.get(name + turn) for turn in TURNS)) for name in APPROACHES}
    approaches = {}
    for name in filter(lanes.get, APPROACHES):
        left_vph = flow_vph.get(name + "L", 0)
        oncoming_vph = sum(flow_vph.get(OPPOSING[name] + turn, 0) for turn in "TR")
        oncoming_lanes = sum("T" in lane for lane in lanes[OPPOSING[name]])
        limit = PROTECT_FROM_PRODUCT[min(max(oncoming_lanes, 1), 3) - 1]
        protect = oncoming_vph and (left_vph > PROTECT_FROM_VPH or left_vph * oncoming_vph > limit)
        approaches[name] = {"lanes": lanes[name], "left_turn": "protected" if protect else "permitted"}
    return Layout.model_validate({"junction": junction, "approaches": approaches})


def _lanes(left_vph: float | None, through_vph: float | None, right_vph: float | None) -> list[str]:
    def needed(flow_vph: float | None, per_lane_vph: int, most: int) -> int:
        return 0 if flow_vph is None else min(max(math.ceil(flow_vph / per_lane_vph), 1), most)

    lanes = ["L"] * needed(left_vph, LEFT_LANE_VPH, 3)
    if through_vph is not None and right_vph is not None and right_vph < RIGHT_LANE_FROM_VPH:
        return lanes + ["T"] * (needed(through_vph + right_vph, LANE_VPH, 5) - 1) + ["TR"]
    return lanes + ["T"] * needed(through_vph, LANE_VPH, 5) + ["R"] * needed(right_vph, LANE_VPH, 2)


def read_layout(path: Path, junction: str, flow_vph: Mapping[str, float]) -> Layout:
    try:
        layout = Layout.model_validate(read_yaml(path))
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None
    if layout.junction != junction:
        raise InputError(f"{path}: describes junction {layout.junction}, not {junction}")
    for movement, flow in flow_vph.items():
        if flow and movement not in layout.movements:
            raise InputError(f"{path}: no lane serves {movement}, which has {flow:.0f} vehicles an hour")
    return layout
