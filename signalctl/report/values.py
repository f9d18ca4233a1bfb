"""What time and fuel are worth, for the yearly figures."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AliasChoices, Field, ValidationError, model_validator

from signalctl.errors import InputError
from signalctl.keys import Keys
from signalctl.report.units import US
from signalctl.yaml_file import describe

PERSON_HOUR, GALLON = 21.10, 3.30
_SOURCES = {
    "time": "the US Department of Transportation's for all trip purposes, in 2023 dollars "
    "(Benefit-Cost Analysis Guidance for Discretionary Grant Programs, 2025 update, table A-2)",
    "fuel": "the mean US retail price of regular petrol in 2024 (Energy Information Administration)",
}
Price = Annotated[float, Field(ge=0, le=1e9)]


class Values(Keys):
    person_hour: Price = PERSON_HOUR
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
        if self.litre is not None:
            return self.litre
        return (GALLON if self.gallon is None else self.gallon) / US.fuel_litres

    @property
    def sources(self) -> str:
        return " ".join(
            f"The value of {what} {'was set for this study' if is_set else f'is {_SOURCES[what]}'}."
            for what, is_set in self._is_set.items()
        )

    @property
    def _is_set(self) -> dict[str, bool]:
        return {"time": "person_hour" in self.model_fields_set, "fuel": (self.litre, self.gallon) != (None, None)}

    def money(self, amount: str) -> str:
        return f"{self.currency}{chr(0xA0) * self.currency.isalpha()}{amount}"

    @model_validator(mode="after")
    def _prices_fit_together(self) -> Self:
        if self.litre is not None and self.gallon is not None:
            raise ValueError("give the price of a litre or of a gallon, not both")
        if self.currency not in ("$", "USD") and not all(self._is_set.values()):
            raise ValueError(
                "the default prices are in US dollars, so give person_hour and litre with another currency"
            )
        return self
