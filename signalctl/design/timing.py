"""A ring-and-barrier controller's timing, as an engineer keys it in. Times are in seconds."""

from typing import Literal, Self
from xml.etree.ElementTree import Element

from signalctl.keys import Keys, Seconds

PARAM = "signalctl.cabinet"


class Phase(Keys):
    """A movement that several phases serve is an overlap: it stays green through a change between them."""

    protects: tuple[str, ...] = ()
    permits: tuple[str, ...] = ()
    """The movements that go but give way."""
    crosswalks: tuple[str, ...] = ()
    min_green: Seconds = 5
    passage: Seconds = 3
    max_green: Seconds | None = None
    yellow: Seconds | None = None
    red: Seconds | None = None
    walk: Seconds | None = None
    ped_clearance: Seconds | None = None
    """The flashing don't-walk, which ends as the yellow begins."""
    recall: Literal["none", "min", "max", "ped"] = "none"
    dual_entry: bool = False


class Plan(Keys):
    """Without a cycle, the controller runs free."""

    cycle: Seconds | None = None
    offset: Seconds = 0
    splits: dict[int, Seconds] = {}
    coordinated: tuple[int, ...] = ()


class Timing(Keys):
    phases: dict[int, Phase] = {}
    rings: tuple[tuple[tuple[int, ...], ...], ...] = ()
    """[ring][barrier]: the phases in their order. Every ring has the same number of barriers, some perhaps empty."""
    plans: dict[str, Plan] = {}


class Cabinet(Keys):
    """A timing with every default filled in, wired to one SUMO signal. It travels as a parameter of the `tlLogic`."""

    timing: Timing
    links: dict[str, tuple[int, ...]]
    """The signal's link indices, by movement or crosswalk."""
    at_rest: str
    """Each link's letter while no phase serves it: `r`, `s` for right on red, or `g` where it is not signalled."""
    schedule: tuple[tuple[float, str], ...] = ()
    """The simulation time from which each plan runs, in order."""

    @classmethod
    def of(cls, logic: Element) -> Self | None:
        found = logic.find(f"param[@key='{PARAM}']")
        return None if found is None else cls.model_validate_json(found.attrib["value"])

    def as_param(self) -> Element:
        return Element("param", key=PARAM, value=self.model_dump_json(exclude_defaults=True))
