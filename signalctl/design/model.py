"""The design: streets, volumes and timing, as an engineer writes them.

Lengths and speeds are in the design's `units`, durations in seconds, volumes in vehicles an hour. Whatever is None
is left to a default; `docs/design.md` lists them.
"""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_serializer,
    model_validator,
)

from signalctl.design import names
from signalctl.design.timing import ByPeriod, PeriodName, Timing
from signalctl.keys import Keys

MAX_LEGS = 6
MAX_LANES = 10
MAX_JUNCTIONS = 2000


class DesignError(ValueError):
    """A design cannot be built. The message starts with the dotted key at fault."""


def _span(text: str) -> str:
    return "-".join(map(names.clock, names.span_s(text)))


Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
GiveWay = BeforeValidator(lambda value: "yield" if value in ("give way", "give-way") else value)
Several = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(str.strip), Field(min_length=1, max_length=200)]
Length = Annotated[float, Field(gt=0, le=100_000)]
Point = tuple[Annotated[float, Field(ge=-1e8, le=1e8)], Annotated[float, Field(ge=-1e8, le=1e8)]]
"""East, then north."""
PerHour = Annotated[float, Field(ge=0, le=50_000)]
Percent = Annotated[float, Field(ge=0, le=100)]
SaturationFlow = Annotated[float, Field(ge=300, le=2600)]


class Lane(Keys):
    """Written as its turns and, for a bay, its length: `TR`, `L 250`."""

    turns: tuple[str, ...]
    bay: Length | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if isinstance(given, dict | Lane):
            return given
        found = re.fullmatch(r"((?:[UT]|[LR](?:2(?!\d))?)+)\s*(\d+\.?\d*)?", str(given).strip().upper())
        if not found:
            raise ValueError(f"'{given}' is not a lane; write its turns and any bay's length, as in `TR` or `L 250`")
        return {"turns": re.findall("[UT]|[LR]2?", found[1]), "bay": found[2]}

    @field_validator("turns")
    @classmethod
    def _in_order(cls, turns: tuple[str, ...]) -> tuple[str, ...]:
        if not turns:
            raise ValueError("a lane needs a turn")
        return tuple(sorted(set(map(names.turn, turns)), key=names.TURNS.index))

    @model_serializer
    def __str__(self) -> str:
        return "".join(self.turns) + (f" {self.bay:g}" if self.bay else "")


class Approach(Keys):
    """One leg of a junction, with the lanes that arrive on it."""

    model_config = ConfigDict(populate_by_name=True)

    street: str = ""
    origin: Name | Point | None = Field(default=None, alias="from")
    """The junction that the traffic comes from, or the point where the street leaves the design."""
    via: tuple[Point, ...] = ()
    """The bends, in the order that arriving traffic passes them."""
    length: Length | None = None
    """Of a leg that leads out of the design."""
    speed: Annotated[float, Field(ge=5, le=140)] | None = None
    lanes: Annotated[tuple[Lane, ...], Several, Field(max_length=MAX_LANES)] | None = None
    """From left to right as the driver sees them. Empty for a one-way street that leads away."""
    exit_lanes: Annotated[int, Field(ge=1, le=MAX_LANES)] | None = None
    """The lanes that leave the junction on this leg."""
    turns: Annotated[dict[str, Annotated[str, BeforeValidator(names.heading)]], names.keyed(names.turn)] = {}
    """The heading in which a turn leaves, where the angles do not tell: `{L: SW}` takes the leg of approach NE."""
    left_turn: Annotated[Literal["permitted", "protected", "protected-permitted", "split"], Lower] | None = Field(
        default=None, validation_alias=AliasChoices("left_turn", "right_turn")
    )
    """How default phasing treats the turn across oncoming traffic."""
    right_on_red: bool = Field(default=False, validation_alias=AliasChoices("right_on_red", "left_on_red"))
    channelised: Annotated[Literal["yield", "free", "stop", "signal"], GiveWay, Lower] | None = Field(
        default=None, validation_alias=AliasChoices("channelised", "channelized")
    )
    """What controls a kerbside turn that has its own slip lane."""
    sign: Annotated[Literal["stop", "yield"], GiveWay, Lower] | None = None
    crosswalk: bool = False
    """Whether one crosses this leg. Phases and pedestrian counts call it by the approach's name."""

    @field_validator("lanes")
    @classmethod
    def _paths_do_not_cross(cls, lanes: tuple[Lane, ...] | None) -> tuple[Lane, ...] | None:
        turning = [(lane, turns) for lane in lanes or () if (turns := [t for t in lane.turns if t != "U"])]
        for (left, its), (right, others) in pairwise(turning):
            if names.TURNS.index(its[-1]) > names.TURNS.index(others[0]):
                raise ValueError(f"the paths from {left} and {right} cross; list the lanes from left to right")
        return lanes


class Junction(Timing):
    at: Point | None = None
    """Only a lone junction can do without."""
    control: Annotated[Literal["signal", "signs", "roundabout"], Lower] | None = None
    """By default `signs` if an approach has a sign, and else `signal`."""
    controller: Name | None = None
    """The junction whose controller runs this one too. Its phases name a movement here as `THIS/NBL`."""
    approaches: Annotated[dict[str, Approach], names.keyed(names.heading), Field(max_length=MAX_LEGS)] = {}
    counted_as: Name | None = None
    """Its name in the count sheet, if that is another."""
    volumes: Annotated[dict[Name, Annotated[dict[str, PerHour], names.keyed(names.movement)]], ByPeriod] = {}
    """By period and movement, with the trucks."""
    pedestrians: Annotated[dict[Name, Annotated[dict[str, PerHour], names.keyed(names.heading)]], ByPeriod] = {}
    """By period and crosswalk, both ways together."""
    trucks: Annotated[dict[str, Percent], names.keyed(names.movement)] = {}
    buses: Annotated[dict[str, Percent], names.keyed(names.movement)] = {}
    """Those among the volumes, which make no stops."""
    saturation_flow: Annotated[dict[str, SaturationFlow], names.keyed(names.movement)] = {}
    """Vehicles an hour of protected green for each lane, after every adjustment."""

    @property
    def controlled_by(self) -> str:
        return self.control or ("signs" if any(each.sign for each in self.approaches.values()) else "signal")

    @model_validator(mode="after")
    def _one_kind_of_control(self) -> Self:
        timed = next((key for key in Timing.model_fields if getattr(self, key)), None)
        if self.controlled_by != "signal" and (timed or self.controller):
            raise ValueError(f"{timed or 'controller'}: only a signal has this, and `control` is {self.controlled_by}")
        if self.controller and timed:
            raise ValueError(f"{timed}: belongs to junction {self.controller}, whose controller runs this one")
        return self


class Drivers(Keys):
    """What the vehicles are calibrated to. The defaults are the Highway Capacity Manual's."""

    saturation_flow: Annotated[float, Field(ge=1200, le=2400)] = 1900
    """Cars an hour of green in a through lane, before any adjustment."""
    start_up_loss: Annotated[float, Field(ge=1, le=4)] = 2
    critical_gap: Annotated[float, Field(ge=3.5, le=7)] = 4.5
    """The shortest gap in oncoming traffic that a permitted turn takes."""


class BusLine(Keys):
    route: Annotated[tuple[Name, ...], Several, Field(min_length=1)]
    """Movements as `JUNCTION/EBT`. Between two of them the bus takes the shortest way."""
    headway: Annotated[float, Field(ge=30, le=names.DAY_S)] = 600
    stops: Annotated[tuple[Name, ...], Several] = ()
    """The junctions just past which it stops."""
    dwell: Annotated[float, Field(ge=0, le=600)] = 20


class Counts(Keys):
    """A count sheet that supplies the volumes, with the choices of `signalctl import counts`."""

    model_config = ConfigDict(populate_by_name=True)

    file: str
    date: Annotated[str, BeforeValidator(str)] | None = None
    begin: str | None = Field(default=None, alias="from")
    end: str | None = Field(default=None, alias="to")
    blanks: Annotated[Literal["zero"], Lower] | None = None
    fill_gaps: bool = False
    day_first: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"file": given} if isinstance(given, str) else given


class Design(Keys):
    format_version: Literal[1] = 1
    name: str = ""
    description: str = ""
    units: Annotated[Literal["us", "metric"], Lower]
    """Feet and miles an hour, or metres and kilometres an hour."""
    drive_on: Annotated[Literal["right", "left"], Lower] = "right"
    periods: Annotated[dict[Name, Annotated[str, AfterValidator(_span)]], ByPeriod] = {}
    """Clock times by name, as `07:00-08:00`. A period that is named by its times needs no entry."""
    simulate: Annotated[tuple[PeriodName, ...], Several] = ()
    """The periods to run; by default all."""
    warmup: Annotated[float, Field(ge=0, le=7200)] | None = None
    seed: Annotated[int, Field(ge=0)] | None = None
    """Gives each period exactly its vehicles, at times drawn from this. Without it, each run draws its own arrivals."""
    counts: Counts | None = None
    trucks: Percent = 2
    drivers: Drivers = Drivers()
    junctions: Annotated[dict[Name, Junction], Field(min_length=1, max_length=MAX_JUNCTIONS)]
    bus_lines: dict[Name, BusLine] = {}

    @property
    def unit_m(self) -> float:
        return 0.3048 if self.units == "us" else 1.0

    @property
    def unit_m_s(self) -> float:
        return 0.44704 if self.units == "us" else 1 / 3.6

    def span_s(self, period: str) -> tuple[int, int]:
        return names.span_s(self.periods.get(period) or names.USUAL_PERIODS.get(period, period))

    @property
    def spans_s(self) -> dict[str, tuple[int, int]]:
        """When each period with a count begins and ends, in order."""
        counted = {period: None for each in self.junctions.values() for period in (*each.volumes, *each.pedestrians)}
        return {period: self.span_s(period) for period in sorted(counted, key=self.span_s)}

    @property
    def simulated_s(self) -> dict[str, tuple[int, int]]:
        """The periods that run. A design without volumes runs empty for the morning hour."""
        chosen = {period: span for period, span in self.spans_s.items() if period in self.simulate or not self.simulate}
        return chosen or {"am": self.span_s("am")}

    def is_named(self, period: str) -> bool:
        return period in self.periods or period in names.USUAL_PERIODS

    @model_validator(mode="after")
    def _junctions_fit_together(self) -> Self:
        ids: dict[str, str] = {}
        for name, junction in self.junctions.items():
            if (other := ids.setdefault(names.sumo_id(name), name)) != name:
                raise ValueError(f"junctions.{name}: SUMO could not tell this name from '{other}'")
            if junction.at is None and len(self.junctions) > 1:
                raise ValueError(f"junctions.{name}.at: give its position, as [east, north]")
            host = self.junctions.get(junction.controller or name)
            if junction.controller and (not host or host.controller or host.controlled_by != "signal"):
                raise ValueError(f"junctions.{name}.controller: '{junction.controller}' has no controller of its own")
            for heading, approach in junction.approaches.items():
                origin = approach.origin
                if isinstance(origin, str) and (origin == name or origin not in self.junctions):
                    raise ValueError(f"junctions.{name}.approaches.{heading}.from: no other junction is '{origin}'")
        return self

    @model_validator(mode="after")
    def _periods_have_times(self) -> Self:
        for name, junction in self.junctions.items():
            for key in ("volumes", "pedestrians"):
                for period in getattr(junction, key):
                    try:
                        self.span_s(period)
                    except ValueError:
                        advice = f"give its times, as in `periods: {{{period}: 07:00-08:00}}`"
                        raise ValueError(f"junctions.{name}.{key}.{period}: {advice}") from None
        for unknown in (period for period in self.simulate if period not in self.spans_s and not self.counts):
            raise ValueError(f"simulate: no junction has volumes for '{unknown}'")
        return self
