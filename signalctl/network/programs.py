"""The signal programs in a scenario's files, and which of them is active."""

from collections import Counter
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from signalctl.scenario.config import SumoConfig
from signalctl.xml_file import elements, reading, seconds

GREEN = "Gg"
YELLOW = "yY"


@dataclass(frozen=True)
class Step:
    """One `<phase>` of a SUMO program. In this package a "phase" is a green one."""

    state: str
    duration_s: float
    min_s: float | None = None
    max_s: float | None = None
    next: tuple[int, ...] = ()

    @property
    def is_change(self) -> bool:
        return any(letter in "yYu" for letter in self.state)


@dataclass(frozen=True)
class Program:
    id: str
    kind: str
    offset_s: float
    steps: tuple[Step, ...]
    source: Element

    def lap(self) -> list[Step]:
        """The steps in running order. Where `next` branches, the lap goes round until every branch is taken."""
        successors = [step.next or ((at + 1) % len(self.steps),) for at, step in enumerate(self.steps)]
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
        return sum({id(step): step.duration_s for step in self.lap()}.values())


def read_programs(config: SumoConfig) -> dict[str, Program]:
    """The program of each signal at the start: the last loaded, or the one that a timetable (WAUT) selects."""
    loaded: dict[tuple[str, str], Program] = {}
    active: dict[str, str] = {}
    timetables: dict[str, str] = {}
    for path in [config.net_file, *config.files("additional-files")]:
        with reading(path):
            for element in elements(path, ("tlLogic", "WAUT", "wautJunction")):
                if element.tag == "WAUT":
                    timetables[element.attrib["id"]] = _selected_at(element, config.begin_s)
                elif element.tag == "wautJunction":
                    active[element.attrib["junctionID"]] = timetables[element.attrib["wautID"]]
                else:
                    signal, program = element.attrib["id"], _program(element, config.begin_s)
                    if not program.steps and (signal, program.id) in loaded:
                        loaded[signal, program.id] = replace(loaded[signal, program.id], offset_s=program.offset_s)
                    else:
                        loaded[signal, program.id], active[signal] = program, program.id
    running = {signal: loaded.get((signal, name)) for signal, name in active.items() if name != "off"}
    if config.flag("tls.all-off"):
        return {}
    return {signal: found for signal, found in running.items() if found and found.steps and found.kind != "off"}


def _selected_at(timetable: Element, time_s: float) -> str:
    since_s = time_s - seconds(timetable.get("refTime", "0"))
    if period_s := seconds(timetable.get("period", "0")):
        since_s %= period_s
    passed = [switch for switch in timetable.iter("wautSwitch") if seconds(switch.attrib["time"]) <= since_s]
    return passed[-1].attrib["to"] if passed else timetable.attrib["startProg"]


def _program(element: Element, begin_s: float) -> Program:
    kind, offset = element.get("type", "static"), element.get("offset", "0")
    steps = _nema_steps(element) if kind == "NEMA" else [_step(phase) for phase in element.iter("phase")]
    if any(not 0 <= there < len(steps) for step in steps for there in step.next):
        raise ValueError(f"signal '{element.get('id')}' has a `next` beyond its phases")
    if len({len(step.state) for step in steps}) > 1:
        raise ValueError(f"signal '{element.get('id')}' has states of different lengths")
    offset_s = begin_s if offset == "begin" else seconds(offset)
    return Program(element.get("programID", ""), kind, offset_s, tuple(steps), element)


def _step(phase: Element) -> Step:
    min_s, max_s = (seconds(phase.attrib[key]) if key in phase.attrib else None for key in ("minDur", "maxDur"))
    following = tuple(map(int, phase.get("next", "").split()))
    return Step(phase.attrib["state"], seconds(phase.attrib["duration"]), min_s, max_s, following)


def _nema_steps(element: Element) -> list[Step]:
    """A ring-and-barrier program as plain steps: its two rings side by side, each pair with its clearances."""
    movements = {phase.get("name"): phase for phase in element.iter("phase")}
    settings = {param.get("key"): param.attrib["value"] for param in element.iter("param")}
    rings = [[name.strip() for name in settings[ring].split(",")] for ring in ("ring1", "ring2")]
    steps = []
    for names in zip(*rings, strict=False):
        if not (pair := [movements[name] for name in names if name in movements]):
            continue
        columns = zip(*(phase.attrib["state"] for phase in pair), strict=True)
        state = "".join(max(letters, key="sgG".find) for letters in columns)
        longest = {
            key: max(seconds(phase.get(key, "0")) for phase in pair) for key in ("minDur", "maxDur", "yellow", "red")
        }
        steps += [
            Step(state, longest["maxDur"] or seconds(pair[0].attrib["duration"]), longest["minDur"], longest["maxDur"]),
            Step(state.translate(str.maketrans(GREEN, "yy")), longest["yellow"]),
            Step(state.translate(str.maketrans(GREEN, "rr")), longest["red"]),
        ]
    return [step for step in steps if step.duration_s]
