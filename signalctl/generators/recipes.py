"""What a scenario's `generate` key may say, and what comes of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Seed = Annotated[int, Field(ge=0, lt=2**63)]
Duration = Annotated[int, Field(ge=60, le=86_400)]
Load = Literal["light", "moderate", "heavy", "oversaturated"]


class GridRecipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["grid"] = "grid"
    rows: int = Field(default=4, ge=1, le=30)
    columns: int = Field(default=4, ge=1, le=30)
    demand: Literal["off-peak", "two-peak", "incident"] = "two-peak"
    duration_s: Duration = 3600
    spacing_m: float = Field(default=300, ge=100, le=2000)
    seed: Seed = 1


class _Drawn(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str
    seed: Seed = 1
    duration_s: Duration = 900
    load: Load | None = None  # drawn from the seed when not given


class RandomRecipe(_Drawn):
    kind: Literal["random"] = "random"
    duration_s: Duration = 1200


class ArterialRecipe(_Drawn):
    kind: Literal["arterial"] = "arterial"


class DistrictRecipe(_Drawn):
    kind: Literal["district"] = "district"


Recipe = Annotated[GridRecipe | RandomRecipe | ArterialRecipe | DistrictRecipe, Field(discriminator="kind")]


@dataclass(frozen=True)
class Built:
    sumocfg: Path
    incidents: list[dict[str, Any]] = field(default_factory=list)  # as in a scenario YAML
    load: Load | None = None  # of a random scenario
