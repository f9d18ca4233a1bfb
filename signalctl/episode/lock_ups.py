"""Finding lock-ups: vehicles that wait only for each other, so that no light can free them."""

from collections import Counter, defaultdict
from itertools import product
from typing import Any

from sumolib.net import Net

STANDSTILL_S = 300  # SUMO's own measure of a vehicle that is stuck
LOOK_EVERY_S = 23  # shares no factor with the usual cycles, so some look falls in every green
CLOSE_M = 3.0  # a gap, beyond the one that the driver keeps anyway, which leaves no room to move up
STOP_LINE_M = 15.0
ACROSS_M = 80.0  # far enough to see the queue beyond a junction that the driver keeps clear
_BLOCKERS = [4 | ahead | right for ahead, right in product((0, 2), (0, 1))]  # modes of SUMO's getNeighbors


class LockUps:
    """Asks each vehicle that has long stood still what it waits for.

    It is not locked if that leads, from vehicle to vehicle, to a red light, to traffic with the right of way, to a
    planned stop or an incident, or to anyone who has moved lately. Queues of any length therefore do not count.
    """

    def __init__(self, net: Net, api: Any, begin_s: float) -> None:
        self._net, self._vehicle, self._lane = net, api.vehicle, api.lane
        self._look_at_s = begin_s + STANDSTILL_S
        self._found: dict[str, dict[str, Any]] = {}
        self._junction_of: dict[str, str] = {}
        """By locked vehicle: where its lock-up lies."""

    def figures(self) -> dict[str, Any]:
        caught = Counter(self._junction_of.values())
        found = [place | {"vehicles": caught[junction]} for junction, place in self._found.items()]
        return {"locked_up": bool(found), "lock_ups": found}

    def watch(self, time_s: float) -> None:
        if time_s < self._look_at_s:
            return
        self._look_at_s += LOOK_EVERY_S
        names = self._vehicle.getIDList()
        waits_s = zip(names, map(self._vehicle.getWaitingTime, names), strict=True)
        stood_s = {name: wait_s for name, wait_s in waits_s if wait_s >= STANDSTILL_S}
        locked = _without_way_out({name: self._awaited(name) for name in stood_s})
        for name in sorted(locked, key=stood_s.__getitem__, reverse=True):
            chain = [name]
            while chain[-1] not in self._junction_of and locked[chain[-1]] and chain[-1] not in chain[:-1]:
                chain.append(locked[chain[-1]][0])
            head = chain[-1]
            junction = self._junction_of.get(head) or self._place(head, time_s - stood_s[head])
            self._junction_of |= dict.fromkeys(chain, junction)

    def _awaited(self, name: str) -> list[str] | None:
        """The vehicles in its way, or None if it waits for its turn."""
        vehicle = self._vehicle
        leader, gap_m = vehicle.getLeader(name, ACROSS_M) or ("", 0)
        if leader and gap_m < CLOSE_M:
            return [leader]
        foes = [foe for foe, *_ in vehicle.getJunctionFoes(name, STOP_LINE_M)]
        to_end_m = self._lane.getLength(vehicle.getLaneID(name)) - vehicle.getLanePosition(name)
        if any(light in "ruyY" and to_m < STOP_LINE_M for _, _, to_m, light in vehicle.getNextTLS(name)[:1]):
            return None
        for _, has_priority, is_open, *_ in vehicle.getNextLinks(name)[:1] if to_end_m < STOP_LINE_M else ():
            if not is_open or (not has_priority and any(map(vehicle.getSpeed, foes))):
                return None
        ahead = [leader] if leader and gap_m < ACROSS_M else []
        across = [foe for foe in foes if vehicle.getRoadID(foe).startswith(":")]
        beside = [other for mode in _BLOCKERS for other, _ in vehicle.getNeighbors(name, mode)]
        # On an open street with nobody in the way it is the scenario that holds it: a closure, or a full car park.
        return ahead + across + beside or ([] if vehicle.getRoadID(name).startswith(":") else None)

    def _place(self, name: str, since_s: float) -> str:
        lane = self._vehicle.getLaneID(name)
        node = self._net.getLane(lane).getEdge().getToNode()
        signal = next(filter(None, (movement.getTLSID() for movement in node.getConnections())), None)
        self._found.setdefault(
            node.getID(), {"junction": node.getID(), "signal": signal, "lane": lane, "time_s": since_s}
        )
        return str(node.getID())


def _without_way_out(awaited: dict[str, list[str] | None]) -> dict[str, list[str]]:
    """Those of whom no chain of waiting leads to a vehicle that is free to go, or soon will be."""
    waiting_for = defaultdict(list)
    locked = {name: others for name, others in awaited.items() if others is not None}
    for name, others in locked.items():
        for other in others:
            waiting_for[other].append(name)
    free = [name for name in waiting_for if name not in locked]
    for name in free:
        free += [behind for behind in waiting_for[name] if locked.pop(behind, None) is not None]
    return locked


def in_words(lock_up: dict[str, Any]) -> str:
    hours, minutes = divmod(int(lock_up["time_s"] // 60), 60)
    return f"at junction {lock_up['junction']} from {lock_up['time_s']:.0f} s ({hours}:{minutes:02})"
