"""The traffic model of one scenario: its lanes with their surveyed demand, and the platoons between them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sumolib.net.connection import Connection

from signalctl.network import roads
from signalctl.network.model import Network
from signalctl.retiming import profiles
from signalctl.retiming.actuation import Actuation
from signalctl.retiming.fairness import allowed_s
from signalctl.retiming.rings import Phasing
from signalctl.retiming.sequences import Sequence
from signalctl.retiming.survey import Movement, Survey

REACTION_S, SPACING_M = 1.35, 7.5  # a saturation headway is this time, and this distance at the turn's speed
LEAST_PLATOON_VEH_H = 15
FARTHEST_PLATOON_S = 120
STARTING_S = 2  # a platoon loses this after the stop line, as it gathers speed
LEAST_STORAGE_VEH, NO_BAY_VEH = 2, 1e9
CLOSE_M = 500  # platoons hardly spread over this distance, and a queue can fill much of it


class Stated(NamedTuple):
    """What a design says of a link."""

    headway_s: float
    bay_m: float


class _Turn(NamedTuple):
    """A movement from one of its lanes."""

    signal: int
    road: str
    link: int
    movement: Movement
    headway_s: float
    bay_m: float


class Model:
    """Lanes are those with demand, signal after signal. `stated` is by signal id and link."""

    def __init__(
        self, network: Network, survey: Survey, stated: Mapping[tuple[str, int], Stated] | None = None
    ) -> None:
        self.signals, self.period_s = network.signals, survey.period_s
        self._turns = _turns_with_demand(network, survey, stated or {})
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
        weights = [survey.weights.get(t.movement, 0) / survey.vehicles[t.movement] or 1 for t in self._turns]
        self.lanes["weight"] = np.bincount(lane_of, self.turns["share"] * weights)
        self.lanes["ceiling_s"] = np.inf
        self.lanes["storage_veh"][lane_of] = [min(turn.bay_m / SPACING_M, NO_BAY_VEH) for turn in self._turns]
        self._flare()
        self.close: set[tuple[int, int]] = set()
        """The pairs of signals that must keep in step."""
        self.foes, self.feeds = self._foes(), self._feeds(survey)

        self.free_bias_veh = np.zeros(len(self.signals))
        """By signal: how much worse running free has proved to be, against keeping step, than the model makes it."""
        self.between_veh_s = np.zeros((len(self.signals), len(self.signals)))
        """[from signal, to signal]: the flow that arrives in platoons."""
        fed = np.repeat(self.lanes["signal"], self.lanes["end_feed"] - self.lanes["first_feed"])
        np.add.at(self.between_veh_s, (self.lanes["signal"][self.feeds["lane"]], fed), self.feeds["flow_veh_s"])

    def measured_delay_s(self, survey: Survey) -> NDArray[np.float64]:
        """By lane, per vehicle."""
        means_s = [survey.delay_s[turn.movement] / max(survey.timed[turn.movement], 1) for turn in self._turns]
        return np.bincount(self.turns["lane"], self.turns["share"] * means_s).astype(float)

    def drawn(self, survey: Survey) -> NDArray[np.float64]:
        """By lane: its flow in this run over the model's."""
        flows_veh_s = np.array([survey.vehicles.get(turn.movement, 0) for turn in self._turns]) / survey.period_s
        return np.bincount(self.turns["lane"], flows_veh_s * self._lane_use) / self.lanes["flow_veh_s"]

    def protect(self, present: Survey, modelled_s: NDArray[np.float64]) -> None:
        """Give each lane a ceiling, as far over its modelled delay as its measured one may grow."""
        approaches, allowed = present.approaches(), np.zeros(len(self.lanes))
        allowed[self.turns["lane"]] = [allowed_s(approaches[turn.movement[0]][1]) for turn in self._turns]
        # An arrow's lane waits longer than its approach, and need not be made better than it is.
        measured_s = self.measured_delay_s(present)
        self.lanes["ceiling_s"] = modelled_s + np.maximum(allowed, allowed_s(measured_s)) - measured_s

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

    def actuation(self, signal: int, phasing: Phasing, efficiency: NDArray[np.float64]) -> Actuation:
        first, end = self.first_lanes[signal : signal + 2]
        turns = self.turns[(first <= self.turns["lane"]) & (self.turns["lane"] < end)]
        flows_veh_s, loads = np.zeros((2, end - first, len(phasing.cabinet.at_rest)))
        at = turns["lane"] - first, turns["link"]
        flows_veh_s[at] = turns["share"] * self.lanes["flow_veh_s"][turns["lane"]]
        loads[at] = flows_veh_s[at] * turns["headway_s"] / efficiency[turns["lane"]]
        return Actuation(phasing, flows_veh_s, loads)

    def _balanced(self, flows_veh_s: NDArray[np.float64]) -> NDArray[np.float64]:
        """By turn: the part of its movement that takes its lane, when drivers even out the lanes' loads."""
        movement_of = np.array([self._turns_of[turn.movement][0] for turn in self._turns])
        use = np.ones(len(self._turns))
        for _ in range(12):
            use /= np.bincount(self.turns["lane"], use * flows_veh_s * self.turns["headway_s"])[self.turns["lane"]]
            use /= np.bincount(movement_of, use)[movement_of]
        return use

    def _flare(self) -> None:
        """Where an approach widens into bays, all of its traffic must first pass along the lanes that it had."""
        lanes, flows_veh_s = self.lanes, self.lanes["flow_veh_s"]
        approach_of, across = np.zeros(len(lanes), object), np.ones(len(lanes), bool)
        for lane, turn in zip(self.turns["lane"], self._turns, strict=True):
            approach_of[lane] = turn.movement[0]
            across[lane] &= self.signals[turn.signal].links.opposed[turn.link].any()
        lanes["flare_share"], is_bay = 1, lanes["storage_veh"] < NO_BAY_VEH
        for approach in set(approach_of[is_bay]):
            own = approach_of == approach
            if full := np.count_nonzero(own & ~is_bay):
                # A turn across traffic leaves at other times than the rest, from its own store.
                shares = full * flows_veh_s[own & ~across] / flows_veh_s[own].sum()
                lanes["flare_share"][own & ~across] = np.minimum(shares, 1)
                bays = own & is_bay
                lanes["flare_veh"][own] = np.average(lanes["storage_veh"][bays], weights=flows_veh_s[bays])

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
        fed, feeds = [], []
        for (lane, source), (flow_veh_s, free_s, length_m) in sorted(totals.items()):
            if flow_veh_s * 3600 >= LEAST_PLATOON_VEH_H and free_s / flow_veh_s <= FARTHEST_PLATOON_S:
                fed.append(lane)
                feeds.append((source, flow_veh_s, free_s / flow_veh_s + STARTING_S))
                if length_m / flow_veh_s <= CLOSE_M:
                    self.close.add((int(self.lanes["signal"][source]), int(self.lanes["signal"][lane])))
                storage_veh = max(length_m / flow_veh_s / SPACING_M, LEAST_STORAGE_VEH)
                self.lanes["storage_veh"][lane] = min(self.lanes["storage_veh"][lane], storage_veh)
        self.lanes["first_feed"], self.lanes["end_feed"] = _ranges(np.array(fed), len(self.lanes))
        return np.array(feeds, profiles.FEED)


@cache
def colours(sequence: Sequence) -> NDArray[np.int8]:
    """[interval, link]."""
    rows = [[profiles.COLOURS.get(letter, profiles.RED) for letter in state] for state in sequence.states]
    return np.array(rows, np.int8)


def _ranges(owners: np.ndarray, count: int) -> Iterable[NDArray[np.int64]]:
    """Where each owner's entries start and end, in a list sorted by owner."""
    return (np.searchsorted(owners, np.arange(count) + past) for past in (0, 1))


def _turns_with_demand(network: Network, survey: Survey, stated: Mapping[tuple[str, int], Stated]) -> list[_Turn]:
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
            usual = Stated(REACTION_S + SPACING_M / max(speed_m_s, 1), math.inf)
            turns[road, movement] = _Turn(
                number, road, link, movement, *stated.get((network.signals[number].id, link), usual)
            )
    return sorted(turns.values())
