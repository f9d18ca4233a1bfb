"""Which signals are neighbours, for graph networks."""

import numpy as np
from sumolib.net.connection import Connection
from sumolib.net.edge import Edge

from signalctl.network import roads
from signalctl.network.model import Network


def adjacency(network: Network) -> np.ndarray:
    """[from, to]: the shortest drive between two signals' stop lines in metres, or 0 if they are no neighbours.

    Traffic reaches a neighbour without passing another signal: by any likely way if it is near, or else straight on.
    """
    signal_of = {lane.road.getEdge(): lane.signal for lane in network.lanes}
    lengths_m = np.full((len(network.signals),) * 2, np.inf, np.float32)
    ways = [(network.lanes[lane].signal, route.edge, route.length_m) for lane, _, route in network.routes]
    for lane in (lane for lane in network.lanes if not lane.is_crossing):
        turns = (turn for turn in roads.exits(lane.road) if turn.getDirection() not in "tT")
        ways += [(lane.signal, *_straight_on(network, turn, signal_of)) for turn in turns]
    for source, edge, length_m in ways:
        if signal_of.get(edge, source) != source:
            lengths_m[source, signal_of[edge]] = min(length_m, lengths_m[source, signal_of[edge]])
    return np.where(np.isfinite(lengths_m), lengths_m, 0)


def _straight_on(network: Network, turn: Connection, signalled: dict[Edge, int]) -> tuple[Edge, float]:
    """The last edge of the street that the turn leads into, and the way to its end."""
    length_m, passed = 0.0, set()
    while True:
        edge = turn.getTo()
        length_m += roads.inner_length_m(network.net, turn) + edge.getLength()
        turns = [
            way for lane in roads.vehicle_lanes(edge) for way in roads.exits(lane) if way.getDirection() not in "tT"
        ]
        onward = {way.getTo(): way for way in [way for way in turns if way.getDirection() == "s"] or turns}
        if edge in signalled or edge in passed or len(onward) != 1:
            return edge, length_m
        passed.add(edge)
        [turn] = onward.values()
