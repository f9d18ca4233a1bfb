"""The scenario: a SUMO configuration, and the keys that a YAML file or `--set` adds to it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from signalctl.errors import InputError
from signalctl.generators import Recipe
from signalctl.keys import Keys, Seconds, Share
from signalctl.scenario.cached import built_design, design_files
from signalctl.scenario.rules import Rules
from signalctl.yaml_file import describe, read_yaml

# The wheel carries the bundled scenarios inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent.parent
BUNDLED = (_PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent) / "scenarios"


class Timed(Keys):
    """Something that holds between two simulation times."""

    begin_s: Seconds = 0
    end_s: Seconds = 1e8

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end_s <= self.begin_s:
            raise ValueError("end_s must come after begin_s")
        return self


class Incident(Timed):
    lane: str | None = None
    edge: str | None = None
    closed: bool = False
    speed_m_s: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _one_place_and_effect(self) -> Self:
        if (self.lane is None) == (self.edge is None):
            raise ValueError("give either lane or edge")
        if self.closed == (self.speed_m_s is not None):
            raise ValueError("give either `closed: true` or speed_m_s")
        return self


class DetectorFault(Timed):
    kind: Literal["dead", "stuck", "missed"]
    loops: tuple[str, ...] = ()
    share: Share | None = None
    miss_rate: Share = 0.3

    @model_validator(mode="after")
    def _one_choice(self) -> Self:
        if bool(self.loops) == (self.share is not None):
            raise ValueError("give either loops or share")
        return self


class FixedCycle(Keys):
    """Settings of the `fixed-cycle` agent; splits and offsets are by signal id."""

    cycle_s: Annotated[Seconds, Field(gt=0)] | None = None
    splits: dict[str, tuple[Annotated[float, Field(gt=0)], ...]] = {}
    offsets_s: dict[str, float] = {}


class Occupants(Keys):
    """People in a vehicle, by which person delay weighs it."""

    car: Annotated[float, Field(gt=0)] = 1.2
    bus: Annotated[float, Field(ge=0)] = 30


class Priority(Keys):
    """The people that agents count a vehicle as. A bus counts as its occupants unless it is given here."""

    bus: Annotated[float, Field(ge=0, le=10_000)] | None = None
    emergency: Annotated[float, Field(ge=0, le=10_000)] = 200


class Fleet(Keys):
    """Who drives the passenger cars: folders written by `signalctl driving`."""

    driver: Path | None = None
    av_policy: Path | None = None
    av_share: Share = 0

    @model_validator(mode="after")
    def _avs_have_a_policy(self) -> Self:
        if self.av_share and not self.av_policy:
            raise ValueError("av_share needs av_policy")
        return self

    @property
    def files(self) -> list[Path]:
        return [path / "model.json" if path.is_dir() else path for path in (self.driver, self.av_policy) if path]


FLEET_PATHS = ("fleet.driver", "fleet.av_policy")


class Scenario(Keys):
    format_version: Literal[1] = 1
    name: str
    description: str = ""
    sumocfg: Path | None = None
    design: Path | None = None
    generate: Recipe | None = None
    end_s: Seconds | None = None
    warmup_s: Seconds = 0
    demand_scale: Annotated[float, Field(gt=0, le=100)] = 1
    signals: tuple[str, ...] | None = None
    rules: Rules = Rules()
    loops: Literal["auto", "own"] = "auto"
    sensing: Literal["loops", "ideal"] = "loops"
    incidents: tuple[Incident, ...] = ()
    detector_faults: tuple[DetectorFault, ...] = ()
    fixed_cycle: FixedCycle = FixedCycle()
    occupants: Occupants = Occupants()
    priority: Priority = Priority()
    fleet: Fleet | None = None
    sumo_options: dict[str, bool | int | float | str] = {}

    @property
    def worth_in_cars(self) -> dict[str, float]:
        """By the classes of vehicle that a loop can tell from cars."""
        bus = self.occupants.bus if self.priority.bus is None else self.priority.bus
        people = {"bus": bus, "coach": bus, "emergency": self.priority.emergency}
        return {kind: count / self.occupants.car for kind, count in people.items()}

    @property
    def notes(self) -> list[str]:
        """What its design says will not work well."""
        return built_design(self.design).notes if self.design else []

    @property
    def sources(self) -> list[Path]:
        """The user's files that it depends on, other than SUMO's."""
        return (design_files(self.design) if self.design else []) + (self.fleet.files if self.fleet else [])

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.sumocfg, self.design, self.generate].count(None) != 2:
            raise ValueError("give one of sumocfg, design and generate")
        return self


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.yaml"))


def load(source: str | Path | Scenario, overrides: Mapping[str, Any] | None = None) -> Scenario:
    """A scenario from a bundled name, a `.sumocfg`, a design or a YAML file, with dotted keys overridden."""
    if isinstance(source, Scenario):
        origin, folder, keys = source.name, Path.cwd(), source.model_dump()
    else:
        origin, path = str(source), _locate(source)
        folder = path.parent
        keys = read_yaml(path) if path.suffix.lower() in (".yaml", ".yml") else {"sumocfg": path.name}
        if "junctions" in keys:
            keys = {"design": path.name} | {key: keys[key] for key in ("name", "description") if keys.get(key)}
        # Many projects give their file the same name, and tell them apart by folder.
        generic = path.stem.lower() in ("run", "osm", "scenario", "sumo", "config", "design")
        keys = {"name": folder.name if generic and folder.name else path.stem} | keys
    _anchor_fleet(keys, folder)
    for dotted, value in (overrides or {}).items():
        _assign(keys, dotted.split("."), value)
    _anchor_fleet(keys, Path.cwd())
    given = {key: value for key, value in keys.items() if value is not None or key not in Scenario.model_fields}
    try:
        scenario = Scenario.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{origin}: {describe(error)}") from None
    if scenario.design:
        design = folder / scenario.design.expanduser()
        # The design knows how long its streets take to fill.
        usual = {} if "warmup_s" in given else {"warmup_s": built_design(design).warmup_s}
        return scenario.model_copy(update={"design": design, **usual})
    if scenario.sumocfg is None:
        return scenario
    return scenario.model_copy(update={"sumocfg": folder / scenario.sumocfg.expanduser()})


def _anchor_fleet(keys: dict[str, Any], folder: Path) -> None:
    for head, name in (dotted.split(".") for dotted in FLEET_PATHS):
        if isinstance(keys.get(head), dict) and isinstance(path := keys[head].get(name), str | Path):
            _assign(keys, [head, name], folder / Path(path).expanduser())


def _locate(source: str | Path) -> Path:
    if Path(source).is_file():
        return Path(source).absolute()
    if str(source) in bundled_names():
        if Path(source, "scenario.yaml").exists():
            raise InputError(f"{source}: is both a bundled scenario and a folder here; for yours, give ./{source}")
        return BUNDLED / f"{source}.yaml"
    for inside in (Path(source, name) for name in ("scenario.yaml", "design.yaml")):
        if inside.is_file():
            return inside.absolute()
    raise InputError(f"{source}: no such file, and not a bundled scenario ({', '.join(bundled_names())})")


def _assign(keys: dict[str, Any], path: list[str], value: Any) -> None:
    head, *rest = path
    if not rest:
        keys[head] = value
        return
    inner = keys[head] = dict(keys[head]) if isinstance(keys.get(head), dict) else {}
    # SUMO's option names have dots of their own.
    _assign(inner, [".".join(rest)] if head == "sumo_options" else rest, value)
