"""The traffic model of one scenario: its lanes with their surveyed demand, and their delay under a plan."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sumolib.net.connection import Connection

from signalctl.network import roads
from signalctl.network.model import Network
from signalctl.retiming import profiles
from signalctl.retiming.plan import Plan, Timing
from signalctl.retiming.sequences import Sequence
from signalctl.retiming.survey import Movement, Survey

REACTION_S, SPACING_M = 1.35, 7.5  # a saturation headway is this time, and this distance at the turn's speed
LEAST_PLATOON_VEH_H = 15
FARTHEST_PLATOON_S = 120
LEAST_STORAGE_VEH = 2
_COLOURS = dict.fromkeys("yY", profiles.YELLOW) | dict.fromkeys("gso", profiles.YIELD)
_COLOURS |= dict.fromkeys("GO", profiles.PRIORITY)


class _Turn(NamedTuple):
    """A movement from one of its lanes."""

    signal: int
    road: str
    link: int
    movement: Movement
    headway_s: float


class Model:
    """Lanes are those with demand, signal after signal."""

    def __init__(self, network: Network, survey: Survey) -> None:
        self.signals, self.period_s = network.signals, survey.period_s
        self._turns = _turns_with_demand(network, survey)
        lane_of = np.unique([f"{turn.signal:09} {turn.road}" for turn in self._turns], return_inverse=True)[1]
        self._turns_of = defaultdict(list)
        for number, turn in enumerate(self._turns):
            self._turns_of[turn.movement].append(number)

        self.turns = np.zeros(len(self._turns), profiles.TURN)
        self.turns["lane"], self.turns["link"] = lane_of, [turn.link for turn in self._turns]
        self.turns["headway_s"] = [turn.headway_s for turn in self._turns]
        self.lanes = np.zeros(lane_of.max() + 1, profiles.LANE)
        self.lanes["signal"][lane_of] = [turn.signal for turn in self._turns]
        self.lanes["first_turn"], self.lanes["end_turn"] = _ranges(lane_of, len(self.lanes))
        self.first_lanes = np.searchsorted(self.lanes["signal"], np.arange(len(self.signals) + 1))

        flows_veh_s = np.array([survey.vehicles[turn.movement] for turn in self._turns]) / survey.period_s
        self._lane_use = self._balanced(flows_veh_s)
        self.lanes["flow_veh_s"] = np.bincount(lane_of, flows_veh_s * self._lane_use)
        self.turns["share"] = flows_veh_s * self._lane_use / self.lanes["flow_veh_s"][lane_of]
        self.foes, self.feeds = self._foes(), self._feeds(survey)

        self.between_veh_s = np.zeros((len(self.signals), len(self.signals)))
        """[from signal, to signal]: the flow that arrives in platoons."""
        fed = np.repeat(self.lanes["signal"], self.lanes["end_feed"] - self.lanes["first_feed"])
        np.add.at(self.between_veh_s, (self.lanes["signal"][self.feeds["lane"]], fed), self.feeds["flow_veh_s"])

    def measured_delay_s(self, survey: Survey) -> NDArray[np.float64]:
        """By lane, per vehicle."""
        means_s = [survey.delay_s[turn.movement] / max(survey.vehicles[turn.movement], 1) for turn in self._turns]
        return np.bincount(self.turns["lane"], self.turns["share"] * means_s).astype(float)

    def flow_ratios(self, signal: int, sequence: Sequence) -> NDArray[np.float64]:
        """By interval: Webster's flow ratio. A lane's is shared among the greens that serve it, as they are now."""
        ratios = np.zeros(len(sequence.states))
        greens_s = np.zeros(len(ratios))
        greens_s[list(sequence.greens)] = np.take(sequence.present_s, sequence.greens)
        for lane in self.lanes[self.first_lanes[signal] : self.first_lanes[signal + 1]]:
            turns = self.turns[lane["first_turn"] : lane["end_turn"]]
            served_s = greens_s * (colours(sequence)[:, turns["link"]] >= profiles.YIELD).all(axis=1)
            ratio = lane["flow_veh_s"] * turns["share"] @ turns["headway_s"]
            ratios = np.maximum(ratios, ratio * served_s / max(served_s.sum(), 1))
        return ratios

    def _balanced(self, flows_veh_s: NDArray[np.float64]) -> NDArray[np.float64]:
        """By turn: the part of its movement that takes its lane, when drivers even out the lanes' loads."""
        movement_of = np.array([self._turns_of[turn.movement][0] for turn in self._turns])
        use = np.ones(len(self._turns))
        for _ in range(12):
            use /= np.bincount(self.turns["lane"], use * flows_veh_s * self.turns["headway_s"])[self.turns["lane"]]
            use /= np.bincount(movement_of, use)[movement_of]
        return use

    def _foes(self) -> NDArray[np.int64]:
        """For each turn that ever gives way, the turns that it may give way to."""
        at_signal, pairs = self.lanes["signal"][self.turns["lane"]], []
        for number, turn in enumerate(self._turns):
            signal, others = self.signals[turn.signal], np.flatnonzero(at_signal == turn.signal)
            giving_way = np.isin(signal.lap_letters[:, turn.link], list("gso"))
            against = signal.links.foes[turn.link] & (signal.lap_letters[giving_way] == "G").any(axis=0)
            pairs += [(number, other) for other in others[against[self.turns["link"][others]]]]
        owners, foes = np.array(pairs, np.int64).reshape(-1, 2).T
        self.turns["first_foe"], self.turns["end_foe"] = _ranges(owners, len(self.turns))
        return foes.copy()

    def _feeds(self, survey: Survey) -> np.ndarray:
        """The platoons from lane to lane, and the room that each lane has for them."""
        totals: dict[tuple[int, int], NDArray[np.float64]] = defaultdict(lambda: np.zeros(3))
        for (start, end), leg in survey.legs.items():
            for before, after in product(self._turns_of[start], self._turns_of[end]):
                part = self._lane_use[before] * self._lane_use[after] / survey.period_s
                lanes = self.turns["lane"][after], self.turns["lane"][before]
                totals[lanes] += part * np.array([leg.vehicles, leg.free_s, leg.length_m])
        self.lanes["storage_veh"] = 1e9
        fed, feeds = [], []
        for (lane, source), (flow_veh_s, free_s, length_m) in sorted(totals.items()):
            if flow_veh_s * 3600 >= LEAST_PLATOON_VEH_H and free_s / flow_veh_s <= FARTHEST_PLATOON_S:
                fed.append(lane)
                feeds.append((source, flow_veh_s, free_s / flow_veh_s))
                storage_veh = max(length_m / flow_veh_s / SPACING_M, LEAST_STORAGE_VEH)
                self.lanes["storage_veh"][lane] = min(self.lanes["storage_veh"][lane], storage_veh)
        self.lanes["first_feed"], self.lanes["end_feed"] = _ranges(np.array(fed), len(self.lanes))
        return np.array(feeds, profiles.FEED)


class Traffic:
    """The model under a plan that changes signal by signal. An untimed signal sends its traffic on evenly.

    `efficiency` is each lane's saturation flow over the textbook's.
    """

    def __init__(self, model: Model, efficiency: NDArray[np.float64], plan: Plan = (), period_s: float = 0) -> None:
        self.model, count = model, len(model.signals)
        longest_s = int(max(*(s.limits.max_cycle_s for s in model.signals), *(t.cycle_s for t in plan), 0))
        self.timings: dict[int, Timing] = {}
        self.delay_s = np.zeros(len(model.lanes))
        """By lane, per vehicle."""
        self._cycles_s = np.zeros(count, np.int64)
        self._lights = np.zeros((count, max(len(s.links.movements) for s in model.signals), longest_s), np.int8)
        self._arrays = (
            *(model.first_lanes, model.lanes, model.turns, model.foes, model.feeds, float(period_s or model.period_s)),
            *(efficiency, self._cycles_s, self._lights, np.ones((len(model.lanes), longest_s)), self.delay_s),
        )
        self._reach = [
            np.array([signal, *(other for other in np.flatnonzero(sent) if other != signal)])
            for signal, sent in enumerate(model.between_veh_s)
        ]
        for signal, timing in enumerate(plan):
            self._show(signal, timing)
        self.total()

    @property
    def plan(self) -> Plan:
        return tuple(self.timings[signal] for signal in range(len(self._reach)))

    def cost(self, signal: int, timing: Timing) -> float:
        """Give a signal this timing. Returns the vehicles delayed there and at the signals that it feeds."""
        self._show(signal, timing)
        return profiles.update(self._reach[signal], *self._arrays)

    def total(self) -> float:
        """The vehicles delayed at all signals, once platoons have passed along the network both ways."""
        every = np.arange(len(self._reach))
        profiles.update(every[::-1].copy(), *self._arrays)
        return profiles.update(every, *self._arrays)

    def _show(self, signal: int, timing: Timing) -> None:
        self.timings[signal], self._cycles_s[signal] = timing, timing.cycle_s
        profiles.paint(self._lights[signal], colours(timing.sequence), np.array(timing.durations_s), timing.offset_s)


@cache
def colours(sequence: Sequence) -> NDArray[np.int8]:
    """[interval, link]."""
    return np.array([[_COLOURS.get(letter, profiles.RED) for letter in state] for state in sequence.states], np.int8)


def _ranges(owners: np.ndarray, count: int) -> Iterable[NDArray[np.int64]]:
    """Where each owner's entries start and end, in a list sorted by owner."""
    return (np.searchsorted(owners, np.arange(count) + past) for past in (0, 1))


def _turns_with_demand(network: Network, survey: Survey) -> list[_Turn]:
    by_movement: dict[Movement, list[tuple[int, int, Connection]]] = defaultdict(list)
    for number, signal in enumerate(network.signals):
        for link in np.flatnonzero(signal.green.any(axis=0)).tolist():
            for way in signal.links.movements[link]:
                by_movement[way.getFrom().getID(), way.getTo().getID()].append((number, link, way))
    turns = {}
    for movement in survey.vehicles:
        ways = by_movement[movement]
        # A bus lane beside the cars' lanes takes few of the movement's vehicles.
        for_cars = [
            found
            for found in ways
            if all(lane.allows("passenger") for lane in (found[2].getFromLane(), found[2].getToLane()))
        ]
        for number, link, way in for_cars or ways:
            speed_m_s = min(lane.getSpeed() for lane in [way.getFromLane(), *roads.inner_lanes(network.net, way)])
            road = way.getFromLane().getID()
            turns[road, movement] = _Turn(number, road, link, movement, REACTION_S + SPACING_M / max(speed_m_s, 1))
    return sorted(turns.values())
