"""A plan for every signal, and its form as SUMO programs."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import permutations, takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from signalctl.design import webster
from signalctl.design.controller.fixed import fixed_steps
from signalctl.design.sumo_files import element, tl_logic, to_xml
from signalctl.design.timing import Cabinet
from signalctl.episode.loop import Site
from signalctl.files import write_text
from signalctl.network.programs import taking_over
from signalctl.network.signal import Signal
from signalctl.retiming.rings import RingTiming
from signalctl.retiming.sequences import Sequence
from signalctl.scenario.spec import Scenario


class Timing(NamedTuple):
    """One fixed-time signal's part of a plan. Its first interval starts at offset + k x cycle."""

    sequence: Sequence
    durations_s: tuple[int, ...]
    offset_s: int = 0

    @property
    def cycle_s(self) -> int:
        return sum(self.durations_s)

    @property
    def free(self) -> bool:
        return False

    @property
    def move_count(self) -> int:
        return len(self.sequence.greens) ** 2

    def shifted(self, by_s: int) -> "Timing":
        return self._replace(offset_s=(self.offset_s + by_s) % self.cycle_s)

    def refitted(self, cycle_s: int) -> "Timing":
        return split(self.sequence, cycle_s, self.durations_s)

    def moves(self, step_s: int, longest_s: int) -> Iterator[Callable[["Timing"], "Timing"]]:
        """Time goes from one green to another."""
        return (partial(_moved, *pair, step_s) for pair in permutations(self.sequence.greens, 2))


AnyTiming = Timing | RingTiming
Plan = tuple[AnyTiming, ...]
"""In the order of the network's signals."""
Program = Timing | Cabinet
"""What a signal is given to run."""


def split(sequence: Sequence, cycle_s: int, weights: ArrayLike) -> Timing:
    """Fill a cycle with greens in proportion to `weights`, which are by interval, and none under its least."""
    greens, durations_s = list(sequence.greens), np.array(sequence.least_s)
    green_s = cycle_s - durations_s.sum() + durations_s[greens].sum()
    durations_s[greens] = webster.greens_s(np.asarray(weights)[greens].tolist(), green_s, durations_s[greens].tolist())
    return Timing(sequence, tuple(durations_s.tolist()))


def _moved(giver: int, taker: int, step_s: int, timing: Timing) -> Timing:
    durations_s = list(timing.durations_s)
    moved_s = min(step_s, durations_s[giver] - timing.sequence.least_s[giver])
    durations_s[giver] -= moved_s
    durations_s[taker] += moved_s
    return Timing(timing.sequence, tuple(durations_s), timing.offset_s)


def present_timing(signal: Signal, own: Sequence, shortest_cycle_s: int) -> Timing:
    """The present program, as far as it can run in fixed time within the limits."""
    timing = Timing(own, own.present_s)
    cycle_s = min(max(timing.cycle_s, shortest_cycle_s), int(signal.limits.max_cycle_s))
    timing = timing if cycle_s == timing.cycle_s else split(own, cycle_s, own.present_s)
    # A green that runs over the program's end into its start is one interval here, and begins that much earlier.
    wrapped = takewhile(lambda step: step.state == own.states[0], reversed(signal.program.lap()))
    return timing.shifted(round(signal.program.offset_s - sum(step.duration_s for step in wrapped)))


def programs_of(plan: Plan) -> list[Program]:
    return [timing if isinstance(timing, Timing) else timing.cabinet() for timing in plan]


def write_plan(path: Path, signals: Iterable[Signal], programs: Iterable[Program]) -> None:
    elements = []
    for signal, program in zip(signals, programs, strict=True):
        # SUMO refuses a second program of one name, and a retimed scenario may be retimed again.
        name = f"{signal.program.id}-retimed"
        elements += [_logic(signal.id, name, program), *taking_over(signal.id, signal.program, name)]
    write_text(path, to_xml(element("additional", elements)))


def _logic(signal: str, name: str, program: Program) -> Element:
    offset_s: float
    steps: Iterable[tuple[str, float]]
    if isinstance(program, Timing):
        offset_s, steps, params = program.offset_s, zip(program.sequence.states, program.durations_s, strict=True), []
    else:
        (offset_s, steps), params = fixed_steps(program, program.plan_at(0)), [program.as_param()]
    rows = [{"duration": duration_s, "state": state} for state, duration_s in steps]
    return tl_logic(signal, rows, program=name, offset_s=offset_s, params=params)


def with_plan(site: Site, path: Path) -> Scenario:
    """The scenario with the plan loaded last, which makes it the active one."""
    files = ",".join(quote(str(file.absolute())) for file in [*site.config.files("additional-files"), path])
    return site.scenario.model_copy(update={"sumo_options": site.config.overrides | {"additional-files": files}})
