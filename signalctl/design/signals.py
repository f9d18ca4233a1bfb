"""One controller of a design: the streams that it runs, and how they are wired to SUMO's links."""

from dataclasses import dataclass, field

from signalctl.design import names
from signalctl.design.layout import Layout, Place
from signalctl.design.streets import Crossing, Movement, Stream
from signalctl.design.timing import Cabinet, Timing


@dataclass(eq=False)
class Signal:
    places: list[Place]
    """Its own junction, then any others that it runs."""
    timing: Timing
    movements: dict[str, Movement] = field(default_factory=dict)
    crosswalks: dict[str, Crossing] = field(default_factory=dict)
    at_rest: dict[str, str] = field(default_factory=dict)
    """The letters of those movements that may go without a green."""
    slips: set[str] = field(default_factory=set)
    """The movements that pass the signal by."""

    def __post_init__(self) -> None:
        for place in self.places:
            self.crosswalks |= {self.name_of(place, name): walk for name, walk in place.crosswalks.items()}
            for own, movement in place.movements.items():
                name, approach = self.name_of(place, own), place.legs[own[:2]].approach
                self.movements[name] = movement
                if movement.turn == "right" and approach.channelised in ("yield", "free", "stop"):
                    self.slips.add(name)
                    self.at_rest[name] = "s" if approach.channelised == "stop" else "g"
                elif movement.turn == "right" and approach.right_on_red:
                    self.at_rest[name] = "s"
        if self.slips == self.movements.keys():  # a signal must have something to control
            self.slips, self.at_rest = set(), {}

    @property
    def name(self) -> str:
        return self.places[0].name

    @property
    def key(self) -> str:
        return f"junctions.{self.name}"

    @property
    def streams(self) -> dict[str, Stream]:
        return {**self.movements, **self.crosswalks}

    def name_of(self, place: Place, name: str) -> str:
        return name if place is self.places[0] else f"{place.name}/{name}"

    def locate(self, name: str) -> tuple[Place, str]:
        junction, own = names.located(name, self.name)
        return next(place for place in self.places if place.name == junction), own

    def cabinet(self, schedule: tuple[tuple[float, str], ...]) -> Cabinet:
        """Links are numbered as the network writer does it: node by node, and the crossings last."""
        name_of = {stream: name for name, stream in self.streams.items()}
        order = [name_of[m] for place in self.places for m in place.node.movements for _ in m.links]
        order += [name_of[crossing] for place in self.places for crossing in place.node.crossings]
        links = {name: tuple(index for index, each in enumerate(order) if each == name) for name in order}
        at_rest = "".join(self.at_rest.get(name, "r") for name in order)
        return Cabinet(timing=self.timing, links=links, at_rest=at_rest, schedule=schedule)


def find_signals(layout: Layout) -> list[Signal]:
    run_by: dict[str, list[Place]] = {}
    for place in sorted(layout.places.values(), key=lambda place: place.junction.controller is not None):
        if place.junction.controlled_by == "signal":
            run_by.setdefault(place.junction.controller or place.name, []).append(place)
    timing = {name: {key: getattr(run_by[name][0].junction, key) for key in Timing.model_fields} for name in run_by}
    return [Signal(places, Timing.model_construct(**timing[name])) for name, places in run_by.items()]
