"""What time and fuel are worth, for the yearly figures."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AliasChoices, Field, ValidationError, model_validator

from signalctl.errors import InputError
from signalctl.keys import Keys
from signalctl.report.units import US
from signalctl.yaml_file import describe

LITRE_PRICE = 0.9
Price = Annotated[float, Field(ge=0, le=1e9)]


class Values(Keys):
    person_hour: Price = 20
    litre: Price | None = Field(default=None, validation_alias=AliasChoices("litre", "liter"))
    gallon: Price | None = None
    days: Annotated[float, Field(gt=0, le=366)] = 250
    hours: Annotated[float, Field(gt=0, le=24)] | None = None
    """Those of each day that are like the simulated period. By default, only that period."""
    currency: Annotated[str, Field(max_length=10)] = "$"

    @classmethod
    def of(cls, keys: Mapping[str, Any] | None) -> Self:
        try:
            return cls.model_validate(dict(keys or {}))
        except ValidationError as error:
            raise InputError(f"values: {describe(error)} (the keys are {', '.join(cls.model_fields)})") from None

    @property
    def litre_price(self) -> float:
        if self.gallon is not None:
            return self.gallon / US.fuel_litres
        return LITRE_PRICE if self.litre is None else self.litre

    def money(self, amount: str) -> str:
        return f"{self.currency}{chr(0xA0) * self.currency.isalpha()}{amount}"

    @model_validator(mode="after")
    def _one_fuel_price(self) -> Self:
        if self.litre is not None and self.gallon is not None:
            raise ValueError("give the price of a litre or of a gallon, not both")
        return self
