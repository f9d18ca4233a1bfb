"""A fixed-time plan, and its form as SUMO programs."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import ArrayLike

from signalctl.design import webster
from signalctl.design.sumo_files import element, tl_logic, to_xml
from signalctl.episode.loop import Site
from signalctl.files import write_text
from signalctl.network.programs import taking_over
from signalctl.network.signal import Signal
from signalctl.retiming.sequences import Sequence
from signalctl.scenario.spec import Scenario


class Timing(NamedTuple):
    """One signal's part of a plan. Its first interval starts at offset + k x cycle."""

    sequence: Sequence
    durations_s: tuple[int, ...]
    offset_s: int = 0

    @property
    def cycle_s(self) -> int:
        return sum(self.durations_s)

    def shifted(self, by_s: int) -> "Timing":
        return self._replace(offset_s=(self.offset_s + by_s) % self.cycle_s)


Plan = tuple[Timing, ...]
"""In the order of the network's signals."""


def split(sequence: Sequence, cycle_s: int, weights: ArrayLike) -> Timing:
    """Fill a cycle with greens in proportion to `weights`, which are by interval, and none under its least."""
    greens, durations_s = list(sequence.greens), np.array(sequence.least_s)
    green_s = cycle_s - durations_s.sum() + durations_s[greens].sum()
    durations_s[greens] = webster.greens_s(np.asarray(weights)[greens].tolist(), green_s, durations_s[greens].tolist())
    return Timing(sequence, tuple(durations_s.tolist()))


def present_timing(signal: Signal, own: Sequence, shortest_cycle_s: int) -> Timing:
    """The present program, as far as it can run in fixed time within the limits."""
    timing = Timing(own, own.present_s)
    cycle_s = min(max(timing.cycle_s, shortest_cycle_s), int(signal.limits.max_cycle_s))
    timing = timing if cycle_s == timing.cycle_s else split(own, cycle_s, own.present_s)
    # A green that runs over the program's end into its start is one interval here, and begins that much earlier.
    wrapped = takewhile(lambda step: step.state == own.states[0], reversed(signal.program.lap()))
    return timing.shifted(round(signal.program.offset_s - sum(step.duration_s for step in wrapped)))


def write_plan(path: Path, signals: Iterable[Signal], plan: Plan) -> None:
    elements = []
    for signal, timing in zip(signals, plan, strict=True):
        # SUMO refuses a second program of one name, and a retimed scenario may be retimed again.
        name = f"{signal.program.id}-retimed"
        steps = [
            {"duration": s, "state": state} for state, s in zip(timing.sequence.states, timing.durations_s, strict=True)
        ]
        elements += [tl_logic(signal.id, steps, program=name, offset_s=timing.offset_s)]
        elements += taking_over(signal.id, signal.program, name)
    write_text(path, to_xml(element("additional", elements)))


def with_plan(site: Site, path: Path) -> Scenario:
    """The scenario with the plan loaded last, which makes it the active one."""
    files = ",".join(quote(str(file.absolute())) for file in [*site.config.files("additional-files"), path])
    return site.scenario.model_copy(update={"sumo_options": site.config.overrides | {"additional-files": files}})
