"""The signal programs in a scenario's files, and which of them is active."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from signalctl.design.timing import Cabinet
from signalctl.network.rings import Rings
from signalctl.network.steps import YELLOW, Step
from signalctl.scenario.config import SumoConfig
from signalctl.xml_file import elements, reading, seconds

LONGEST_YELLOW_S = 10.0
LONGEST_CYCLE_S = 300.0
MOMENT_S = 0.001  # SUMO's shortest time: later than another switch, but within the same step


class Switches(NamedTuple):
    times_s: tuple[float, ...]
    period_s: float = 0
    gradual: bool = False
    """A procedure waits for the right moment in the cycle."""


@dataclass(frozen=True)
class Program:
    id: str
    kind: str
    offset_s: float
    steps: tuple[Step, ...]
    source: Element
    rings: Rings | None = None
    """Of a ring-and-barrier program, whose `steps` only show one cycle at full splits."""
    cabinet: Cabinet | None = None
    timetable: tuple["Program", ...] = ()
    """The programs that a timetable (WAUT) switches between."""
    switches: tuple[Switches, ...] = ()
    """When timetables or a saved state impose a program, even over one that is loaded later."""

    @property
    def successors(self) -> list[tuple[int, ...]]:
        return [step.next or ((at + 1) % len(self.steps),) for at, step in enumerate(self.steps)]

    def lap(self) -> list[Step]:
        """The steps in running order. Where `next` branches, the lap goes round until every branch is taken."""
        successors = self.successors
        taken: Counter[tuple[int, int]] = Counter()
        walk = [0]
        for _ in range(4 * sum(map(len, successors)) + 4):
            here = walk[-1]
            walk.append(min(successors[here], key=lambda there: taken[here, there]))
            taken[here, walk[-1]] += 1
            if walk[-1] == 0 and all(taken[at, there] for at in set(walk) for there in successors[at]):
                break
        # A program may open with steps that it never returns to.
        return [self.steps[at] for at in walk[walk.index(walk[-1]) : -1]]

    @property
    def cycle_s(self) -> float:
        if self.rings:
            return self.rings.cycle_s or sum(time_s for _, time_s in self.rings.lap())
        return sum({id(step): step.duration_s for step in self.lap()}.values())

    @property
    def is_placeholder(self) -> bool:
        """Written for another controller to take over, with times that nobody meant to run."""
        if self.rings:
            return False
        yellows_s = (step.duration_s for step in self.steps if set(step.state) & set(YELLOW))
        return self.cycle_s > LONGEST_CYCLE_S or max(yellows_s, default=0) > LONGEST_YELLOW_S


def read_programs(config: SumoConfig) -> dict[str, Program]:
    """The program of each signal at the start: the last loaded, unless a timetable or a saved state selects one."""
    if config.flag("tls.all-off"):
        return {}
    loaded: dict[tuple[str, str], Program] = {}
    active: dict[str, str] = {}
    timetables: dict[str, Element] = {}
    timetable_of: dict[str, Element] = {}
    switches: dict[str, list[Switches]] = defaultdict(list)
    for path in [config.net_file, *config.files("additional-files")]:
        with reading(path):
            for element in elements(path, ("tlLogic", "WAUT", "wautJunction")):
                if element.tag == "WAUT":
                    timetables[element.attrib["id"]] = element
                elif element.tag == "wautJunction":
                    signal = element.attrib["junctionID"]
                    timetable_of[signal] = timetables[element.attrib["wautID"]]
                    active[signal] = _selected_at(timetable_of[signal], config.begin_s)
                    switches[signal].append(_switches(timetable_of[signal], element))
                else:
                    signal, program = element.attrib["id"], _program(element, config.begin_s)
                    if not program.steps and (signal, program.id) in loaded:
                        loaded[signal, program.id] = replace(loaded[signal, program.id], offset_s=program.offset_s)
                    else:
                        loaded[signal, program.id], active[signal] = program, program.id
    for signal, name in _saved(config).items():
        times_s = (time_s for own in switches[signal] for time_s in own.times_s)
        overruled = any(0 < time_s - config.begin_s < config.step_s for time_s in times_s)
        if ((signal, name) in loaded or name == "off") and not overruled:
            active[signal] = name
        switches[signal].append(Switches((config.begin_s,)))
    programs = {}
    for signal, name in active.items():
        found = loaded.get((signal, name))
        if found and found.steps and "off" not in (name, found.kind):
            names = _named_in(timetable_of[signal]) if signal in timetable_of else []
            others = tuple(loaded[signal, other] for other in names if (signal, other) in loaded)
            programs[signal] = replace(found, timetable=others, switches=tuple(switches[signal]))
    return programs


def taking_over(signal: str, present: Program, name: str) -> list[Element]:
    """Timetables that keep a further program running: each selects it again just after something else has switched."""
    elements = []
    for number, switches in enumerate(present.switches):
        timetable = Element("WAUT", id=f"{signal}.{name}.{number}", startProg=name, refTime="0")
        timetable.attrib |= {"period": str(switches.period_s)} if switches.period_s else {}
        timetable.extend(Element("wautSwitch", time=f"{s + MOMENT_S:.3f}", to=name) for s in switches.times_s)
        elements += [timetable, Element("wautJunction", wautID=timetable.attrib["id"], junctionID=signal)]
    return elements


def _switches(timetable: Element, junction: Element) -> Switches:
    start_s, period_s = (seconds(timetable.get(key, "0")) for key in ("refTime", "period"))
    times_s = tuple(start_s + seconds(switch.attrib["time"]) for switch in timetable.iter("wautSwitch"))
    return Switches(times_s, period_s, junction.get("procedure") in ("GSP", "Stretch"))


def _saved(config: SumoConfig) -> dict[str, str]:
    """The program that each signal was running when the state was saved."""
    logics = (logic for path in config.files("load-state") for logic in elements(path, ("tlLogic",)))
    return {logic.attrib["id"]: logic.get("programID", "") for logic in logics if logic.get("active") in ("1", "true")}


def _named_in(timetable: Element) -> list[str]:
    switches = (switch.attrib["to"] for switch in timetable.iter("wautSwitch"))
    return list(dict.fromkeys([timetable.attrib["startProg"], *switches]))


def _selected_at(timetable: Element, time_s: float) -> str:
    since_s = time_s - seconds(timetable.get("refTime", "0"))
    if period_s := seconds(timetable.get("period", "0")):
        since_s %= period_s
    passed = [switch for switch in timetable.iter("wautSwitch") if seconds(switch.attrib["time"]) <= since_s]
    return passed[-1].attrib["to"] if passed else timetable.attrib["startProg"]


def _program(element: Element, begin_s: float) -> Program:
    kind, offset = element.get("type", "static"), element.get("offset", "0")
    steps, cabinet = [_step(phase) for phase in element.iter("phase")], Cabinet.of(element)
    if any(not 0 <= there < len(steps) for step in steps for there in step.next):
        raise ValueError(f"signal '{element.get('id')}' has a `next` beyond its phases")
    if len({len(step.state) for step in steps}) > 1:
        raise ValueError(f"signal '{element.get('id')}' has states of different lengths")
    rings = Rings.of_cabinet(cabinet, begin_s) if cabinet else None
    if kind == "NEMA" and steps:
        rings = Rings.of_nema(element)
        steps = rings.steps()
    offset_s = begin_s if offset == "begin" else seconds(offset)
    return Program(element.get("programID", ""), kind, offset_s, tuple(steps), element, rings, cabinet)


def _step(phase: Element) -> Step:
    min_s, max_s = (seconds(phase.attrib[key]) if key in phase.attrib else None for key in ("minDur", "maxDur"))
    following = tuple(map(int, phase.get("next", "").split()))
    return Step(phase.attrib["state"], seconds(phase.attrib["duration"]), min_s, max_s, following)
