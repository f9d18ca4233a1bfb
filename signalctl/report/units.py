"""The units in which the page is written: a design's own, or else metric. The CSV files are always metric."""

from typing import NamedTuple

PETROL_KG_PER_LITRE = 0.742  # as in SUMO's emission model


class Units(NamedTuple):
    length: str
    length_m: float
    distance: str
    distance_m: float
    speed: str
    fuel: str
    fuel_litres: float

    @property
    def speed_m_s(self) -> float:
        return self.distance_m / 3600

    @property
    def fuel_kg(self) -> float:
        return self.fuel_litres * PETROL_KG_PER_LITRE


METRIC = Units("m", 1, "km", 1000, "km/h", "litre", 1)
US = Units("ft", 0.3048, "mi", 1609.344, "mph", "gallon", 3.785411784)
