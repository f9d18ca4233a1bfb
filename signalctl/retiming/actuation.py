"""The average cycle of an actuated controller, in which phases are skipped or gap out and pass their time on.

As in the Highway Capacity Manual, a green lasts until its queue has cleared and a gap has come.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signalctl.design.splits import ARROW_SHARE
from signalctl.retiming import profiles
from signalctl.retiming.rings import Phasing, RingTiming

START_UP_S = 2.0
OTHER_RING_S = 2.5  # rings cross a barrier together, so each waits for whichever has the longer queue this time
OVER_LOOP_M_S, CAR_M = 12.0, 5.0
LONGEST_EXTENSION_S = 60.0
PERMITTED_SHARE = 0.3  # what a second of permitted green is worth to a turn across traffic
PERSON_VEH = 1 / 1.2
SURE_PART = 0.5  # of the time that earlier phases leave on average: in some cycles they leave none
FREE_ROUNDS = 5
# A green that may last this many times its mean has all that it can use. More would only let a faulty loop waste time.
AMPLE, IDLE_COST = 1.6, 0.01  # the cost is the delay to each vehicle for each second more


class Lights(NamedTuple):
    colours: NDArray[np.int8]
    """[link, second of the cycle]."""
    reserve_s: NDArray[np.float64] | float = 0
    """By link: the further green that it could have if its queue needed it."""
    cost_veh: float = 0
    """The pedestrians who wait and the splits that are too long, as so many vehicles."""
    responsive: bool = False
    """Whether every green, and so the cycle, follows its queue."""


class _Green(NamedTuple):
    start_s: float
    length_s: float
    """When the phase is served."""
    most_s: float
    chance: float
    """That it comes up in a cycle."""


class Actuation:
    """One controller under one demand. `flows_veh_s` and `loads` (flow ratios) are by [lane, link]."""

    def __init__(self, phasing: Phasing, flows_veh_s: NDArray[np.float64], loads: NDArray[np.float64]) -> None:
        self._phasing, self._phases, cabinet = phasing, phasing.phases, phasing.cabinet
        self._colours = np.zeros((len(self._phases), len(cabinet.at_rest)), np.int8)
        for row, phase in zip(self._colours, self._phases.values(), strict=True):
            row[cabinet.links_of(phase.permits)] = profiles.YIELD
            row[cabinet.links_of(phase.protects)] = profiles.PRIORITY
        self._at_rest = np.array([profiles.COLOURS.get(letter, profiles.RED) for letter in cabinet.at_rest])
        self._yellows_s = np.array([math.ceil(phase.yellow or 0) for phase in self._phases.values()])
        self._change_s = {n: math.ceil(p.yellow or 0) + math.ceil(p.red or 0) for n, p in self._phases.items()}
        served, protected = self._colours > 0, self._colours == profiles.PRIORITY
        across = phasing.links.opposed.any(axis=1)
        self._worth = np.where(across & ~protected, PERMITTED_SHARE, 1) * served
        # The part of each link's traffic that waits for each phase.
        shares = served / np.maximum(served.sum(axis=0), 1)
        both = across & protected.any(axis=0) & (served & ~protected).any(axis=0)
        shares[:, both] = (np.where(protected, ARROW_SHARE, 1 - ARROW_SHARE) * served)[:, both]
        shares[:, self._at_rest > 0] *= ARROW_SHARE
        self.ratios = dict(zip(self._phases, (loads @ shares.T).max(axis=0, initial=0).tolist(), strict=True))
        """By phase: the flow ratio of its busiest lane."""
        self._flows_veh_s = dict(zip(self._phases, (flows_veh_s @ shares.T).sum(axis=0).tolist(), strict=True))
        self._all_veh_s = flows_veh_s.sum()
        self._known: dict[RingTiming, Lights] = {}

    def lights(self, timing: RingTiming) -> Lights:
        if (timing := timing._replace(offset_s=0)) not in self._known:
            self._known[timing] = self._painted(timing, *(self._free if timing.free else self._in_step)(timing))
        return self._known[timing]

    def _until_gap_s(self, number: int, together: list[int]) -> float:
        """The mean wait for a gap in the traffic of all these phases at once."""
        phase, flow_veh_s = self._phases[number], sum(self._flows_veh_s[other] for other in together) + 1e-6
        headway_s = phase.passage + (phase.detection_m + CAR_M) / OVER_LOOP_M_S
        waited_s = math.expm1(min(flow_veh_s * headway_s, 10)) / flow_veh_s - headway_s
        return min(waited_s + phase.passage, LONGEST_EXTENSION_S)

    def _free(self, timing: RingTiming) -> tuple[int, dict[int, _Green]]:
        cycle_s = 0.6 * timing.cycle_s
        for _ in range(FREE_ROUNDS):
            greens: dict[int, _Green] = {}
            time_s = 0.0
            for barrier in range(len(timing.rings[0])):
                time_s = self._side(timing, barrier, time_s, cycle_s, {}, greens)
            cycle_s = max(time_s, *(green.length_s + self._change_s[n] for n, green in greens.items()))
        # A phase that runs on makes the cycle longer too.
        return round(cycle_s), {
            number: green._replace(most_s=green.most_s * round(cycle_s) / (cycle_s + green.most_s - green.length_s))
            for number, green in greens.items()
        }

    def _in_step(self, timing: RingTiming) -> tuple[int, dict[int, _Green]]:
        splits, barriers = timing.splits, list(zip(*timing.rings, strict=True))
        last = next(at for at, sides in enumerate(barriers) if any(self._phasing.coordinated[0] in s for s in sides))
        ends_s, barrier_s = {}, [0.0]
        for at, sides in enumerate(barriers):
            for side in sides:
                end_s = barrier_s[at] + timing.cycle_s * (at <= last)
                for number in side:
                    ends_s[number] = end_s = end_s + splits[number]
            barrier_s.append(barrier_s[at] + max(sum(splits[number] for number in side) for side in sides))
        greens: dict[int, _Green] = {}
        time_s = barrier_s[last + 1]
        for _ in range(2):  # lagging arrows that gap out start the next cycle early
            for barrier in (*range(last + 1, len(barriers)), *range(last + 1)):
                time_s = self._side(timing, barrier, time_s, timing.cycle_s, ends_s, greens)
            time_s -= timing.cycle_s
            if time_s > barrier_s[last + 1] - 0.5:
                break
        return timing.cycle_s, greens

    def _side(
        self,
        timing: RingTiming,
        barrier: int,
        start_s: float,
        cycle_s: float,
        ends_s: dict[int, float],
        greens: dict[int, _Green],
    ) -> float:
        """Add the greens up to the next barrier, and return when that is reached. `ends_s` are the splits' ends."""
        phasing, splits, crossed_s = self._phasing, timing.splits, start_s
        sides = [ring[barrier] for ring in timing.rings if ring[barrier]]
        chances: dict[int, float] = {}
        for side in sides:
            time_s = start_s
            for number in side:
                change_s, most_s = self._change_s[number], splits[number] - self._change_s[number]
                main = bool(ends_s) and number in phasing.coordinated
                if main or (ends_s and (self._phases[number].force_off or timing.force_off) == "fixed"):
                    most_s += (1 if main else SURE_PART) * max(0, ends_s[number] - change_s - time_s - most_s)
                together = [each[-1] for each in sides] if number == side[-1] else [number]
                chances[number], green_s = (
                    (1, most_s) if main else self._served(timing, number, together, most_s, cycle_s)
                )
                greens[number] = _Green(time_s, green_s, max(most_s, green_s), chances[number])
                time_s += chances[number] * (green_s + change_s)
            crossed_s = max(crossed_s, time_s)
        for side in sides:
            # A green stays on until the barrier if it is the last, or if the one after it has no call.
            for number, stays in [(side[-1], 1.0), *((n, 1 - chances[later]) for n, later in pairwise(side[-2:]))]:
                from_s, green_s, most_s, chance = greens[number]
                green_s += stays * max(0, crossed_s - self._change_s[number] - from_s - green_s)
                greens[number] = _Green(from_s, green_s, max(most_s, green_s), chance)
        return crossed_s

    def _runs_in_full(self, timing: RingTiming, number: int) -> bool:
        phasing = self._phasing
        extended = timing.free and not timing.as_found and number in phasing.extendable
        pretimed = phasing.present.pretimed if timing.as_found else phasing.pretimed
        return pretimed or (self._phases[number].recall == "max" and not extended)

    def _served(
        self, timing: RingTiming, number: int, together: list[int], most_s: float, cycle_s: float
    ) -> tuple[float, float]:
        """The chance that a phase comes up, and its mean green if it does. It ends `together` with these phases."""
        phasing, phase, ratio = self._phasing, self._phases[number], min(self.ratios[number], 0.9)
        if self._runs_in_full(timing, number):
            return 1, most_s
        gap_s = self._until_gap_s(number, together) + OTHER_RING_S * (len(together) > 1)
        calls_veh_s = sum(self._flows_veh_s[other] for other in (together if phase.dual_entry else [number]))
        walks = phase.recall == "ped" or phase.rest_in_walk
        no_walk = 0 if walks else math.exp(-phasing.people_s.get(number, 0) * cycle_s)
        red_s = max(cycle_s - max(phase.min_green, ratio * cycle_s + gap_s), 0.2 * cycle_s)
        chance = 1 if phase.recall != "none" else 1 - no_walk * math.exp(-calls_veh_s * red_s)
        queue_s = ratio * red_s / (1 - ratio) / max(chance, 0.01)
        # With random arrivals and headways of about 2 s, this is the spread of the time that a queue takes.
        spread_s = math.sqrt(2 * queue_s) / (1 - ratio) + 0.5 * gap_s + 0.1
        needed_s = START_UP_S + queue_s + gap_s
        least_s = min(phase.min_green, most_s)
        green_s = least_s + _excess(needed_s - least_s, spread_s) - _excess(needed_s - most_s, spread_s)
        return chance, green_s + (1 - no_walk) / max(chance, 0.01) * max(0, phase.crossing_s - green_s)

    def _painted(self, timing: RingTiming, cycle_s: int, greens: dict[int, _Green]) -> Lights:
        starts_s, lengths_s, most_s, chances = np.array([greens[number] for number in self._phases]).T
        # In a cycle with no other call, the main street rests in green and is spared its yellow and red.
        main = np.isin(list(self._phases), self._phasing.coordinated)
        rest_s = main * chances * np.prod(1 - chances[~main]) * list(self._change_s.values())
        lengths_s, most_s = lengths_s + rest_s, most_s + rest_s
        first = np.rint(starts_s).astype(np.int64)
        seconds = np.maximum(np.rint(starts_s + lengths_s).astype(np.int64) - first, 1)
        colours = np.empty((len(self._at_rest), cycle_s), np.int8)
        profiles.paint(colours, self._at_rest, self._colours, first, seconds, self._yellows_s)
        waiting = sum(
            people_s * max(0, cycle_s - (self._phases[number].walk or 0)) ** 2 / (2 * cycle_s)
            for number, people_s in self._phasing.people_s.items()
        )
        idle_s = sum(
            max(
                0,
                split_s - max(self._phasing.least_s[number], AMPLE * greens[number].length_s + self._change_s[number]),
            )
            for number, split_s in timing.splits.items()
        )
        cost_veh = PERSON_VEH * waiting + IDLE_COST * self._all_veh_s * idle_s
        responsive = timing.free and not any(self._runs_in_full(timing, number) for number in self._phases)
        return Lights(colours, (most_s - seconds) @ self._worth, cost_veh, responsive)


def _excess(mean: float, spread: float) -> float:
    """The mean of the positive part of a normal variable."""
    z = mean / spread
    return spread * (math.exp(-z * z / 2) / math.sqrt(2 * math.pi) + z * (1 + math.erf(z / math.sqrt(2))) / 2)
