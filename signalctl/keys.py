"""What the models of users' YAML files have in common."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

Seconds = Annotated[float, Field(ge=0, le=1e8)]
Share = Annotated[float, Field(ge=0, le=1)]


class Keys(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @field_validator("phase_order", "kind", "loops", "sensing", "recall", mode="before", check_fields=False)
    @classmethod
    def _choices_in_any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value
