"""Signal programs: stages of streams that move together, and the clearances between them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from signalctl.design.streets import RIGHT_OF_WAY, Crossing, Movement, Node, Road, Stream, conflict
from signalctl.design.sumo_files import tl_logic
from signalctl.design.sumo_network import Program

WALKING_SPEED_M_S = 1.2
MAX_GREEN_S = 60

Stage = dict[Stream, str]  # G or g for each stream that moves


class Phase(NamedTuple):
    duration_s: int
    letters: Stage
    is_stage: bool = False


def stage(movements: Iterable[Movement], crossings: Iterable[Crossing] = ()) -> Stage:
    """Let these streams move. One that meets a stream with a better right of way yields to it."""
    letters: Stage = dict.fromkeys(crossings, "G")
    for movement in sorted(movements, key=lambda movement: RIGHT_OF_WAY.index(movement.turn)):
        letters[movement] = "g" if any(conflict(movement, other) for other in letters) else "G"
    return letters


def left_turns(roads: Iterable[Road]) -> list[Movement]:
    return [movement for road in roads for movement in road.movements if movement.turn in ("left", "back")]


def ahead_and_right(roads: Iterable[Road]) -> list[Movement]:
    return [movement for road in roads for movement in road.movements if movement.turn in ("straight", "right")]


@dataclass(eq=False)
class Signal:
    """One controller, for one junction or several joined ones."""

    nodes: list[Node]
    stages: list[Stage]
    greens_s: list[int]
    yellow_s: int = 3
    all_red_s: int = 2
    offset_s: int = 0
    min_green_s: int | None = None  # stated as minDur, which makes the program an actuated one
    turn_on_red: list[Movement] = field(default_factory=list)

    @property
    def id(self) -> str:
        return "_".join(node.id for node in self.nodes)

    @property
    def movements(self) -> list[Movement]:
        return [movement for node in self.nodes for movement in node.movements]

    @property
    def crossings(self) -> list[Crossing]:
        return [crossing for node in self.nodes for crossing in node.crossings]

    def phases(self) -> list[Phase]:
        phases = []
        for green_s, letters, change in zip(self.greens_s, self.stages, self.changes(), strict=True):
            phases += [Phase(green_s, letters, is_stage=True), *change]
        return phases

    def changes(self) -> list[list[Phase]]:
        """The phases that follow each stage."""
        return [self._change(now, then) for now, then in pairwise([*self.stages, self.stages[0]])]

    def _change(self, now: Stage, then: Stage) -> list[Phase]:
        """A protected green that becomes permissive shows yellow too."""
        ending = [stream for stream in now if stream not in then or (now[stream], then[stream]) == ("G", "g")]
        if not ending:
            return []
        staying = {stream: letter for stream, letter in now.items() if stream not in ending}
        vehicles = {stream: now[stream] for stream in ending if isinstance(stream, Movement)}
        walk_off_m = max((stream.length_m for stream in ending if isinstance(stream, Crossing)), default=0)
        walk_off_s = math.ceil(walk_off_m / WALKING_SPEED_M_S) - self.yellow_s - self.all_red_s
        phases = [
            Phase(walk_off_s, staying | vehicles),
            Phase(self.yellow_s, staying | dict.fromkeys(vehicles, "y")),
            Phase(self.all_red_s, staying),
        ]
        return [phase for phase in phases if phase.duration_s > 0]

    def state(self, phase: Phase) -> str:
        """One letter per lane-to-lane link, then one per crossing."""
        vehicles = (
            phase.letters.get(movement, "s" if movement in self.turn_on_red else "r") * len(movement.links)
            for movement in self.movements
        )
        return "".join([*vehicles, *(phase.letters.get(crossing, "r") for crossing in self.crossings)])

    def program(self) -> Program:
        steps = []
        for phase in self.phases():
            step: dict[str, object] = {"duration": phase.duration_s, "state": self.state(phase)}
            if phase.is_stage and self.min_green_s:
                step |= {"minDur": self.min_green_s, "maxDur": max(MAX_GREEN_S, phase.duration_s)}
            steps.append(step)
        kind = "actuated" if self.min_green_s else "static"  # netconvert drops a static program's limits
        return Program(self.nodes, tl_logic(self.id, steps, kind=kind, offset_s=self.offset_s))
