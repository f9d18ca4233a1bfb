"""Synchro's phases and timing plan, as a controller's timing."""

import re
from collections import Counter, defaultdict
from typing import Any

from signalctl.design.cycle import lay_out
from signalctl.design.timing import SPLIT_TOLERANCE_S, Phase, Plan, Ring, Timing
from signalctl.importers.utdf.file import Utdf
from signalctl.importers.utdf.lanes import volume
from signalctl.importers.utdf.notes import Notes
from signalctl.importers.utdf.streets import SIGNAL, UNSIGNALLED, Streets

PRETIMED, ACTUATED, SEMI_ACTUATED, COORDINATED = range(4)
RECALL = ("none", "min", "ped", "max", "ped")
REST_IN_WALK = 4
REFERENCE = ("last_green", "yellow", "end", "first_green", "flashing")
YIELD_POINT = ("single", "flexible", "by_phase")
_SLOTS = range(1, 5)


def phase_numbers(utdf: Utdf, node: int) -> list[int]:
    """A phase exists where it has a maximum green."""
    records = utdf.phases[node]
    columns = [column for column in records.columns("MaxGreen") if re.fullmatch(r"D[1-9]\d?", column)]
    return [int(each[1:]) for each in columns if records.number("MaxGreen", each) or records.number("Yellow", each)]


def usual_brp(number: int) -> int:
    """A phase's barrier, ring and position in NEMA's layout."""
    barrier, position = divmod((number - 1) % 4, 2)
    return 100 * (1 + barrier + 2 * ((number - 1) // 8)) + 10 * (1 + (number - 1) // 4 % 2) + 1 + position


def _coded(choices: tuple[str, ...], code: int) -> Any:
    return choices[code] if 0 <= code < len(choices) else choices[0]


class Controller:
    """One that runs `nodes`. Node `filed` holds its records."""

    def __init__(self, streets: Streets, filed: int, nodes: list[int], notes: Notes) -> None:
        self._streets, self._nodes, self._notes = streets, nodes, notes
        self._host = nodes[0]
        self._records, self._plan = streets.utdf.phases[filed], streets.utdf.plans[filed]
        self._numbers = phase_numbers(streets.utdf, filed)
        self.pedestrians: dict[int, dict[str, float]] = defaultdict(dict)
        """By node and crosswalk, each hour."""

    def timing(self, period: str) -> Timing:
        wired: dict[int, dict[str, Any]] = {number: defaultdict(tuple) for number in self._numbers}
        for node in self._nodes:
            for movement in self._streets.movements(node):
                self._wire(wired, node, movement)
        phases = {number: self._phase(number, dict(keys)) for number, keys in wired.items()}
        timing = Timing(phases=phases, rings=self._rings())
        plan = self._timed_plan(timing)
        if plan.cycle and not plan.pretimed:
            phases = {n: self._with_force_off(n, phase, plan) for n, phase in phases.items()}
        return Timing(phases=phases, rings=timing.rings, plans={period: plan})

    def _name(self, node: int, name: str) -> str:
        return name if node == self._host else f"{node}/{name}"

    def _listed(self, node: int, record: str, movement: str) -> list[int]:
        groups = self._streets.utdf.lanes[node]
        return list(dict.fromkeys(n for slot in _SLOTS if (n := groups.code(f"{record}{slot}", movement))))

    def _wire(self, wired: dict[int, dict[str, Any]], node: int, movement: str) -> None:
        groups, name = self._streets.utdf.lanes[node], self._name(node, movement)
        protected, permitted, called = (
            self._listed(node, kind, movement) for kind in ("Phase", "PermPhase", "DetectPhase")
        )
        if UNSIGNALLED in protected + permitted:
            # A right turn gets a slip lane instead.
            protected, permitted, called = [], [] if movement[2] == "R" else self._numbers, []
        for number in {*protected, *permitted} - wired.keys():
            self._notes.add(
                "Cannot be true: a movement is given a phase that has no timing", f"{node} {movement} ({number})"
            )
        serving = [number for number in wired if number in protected or number in permitted]
        for number in serving:
            wired[number]["protects" if number in protected else "permits"] += (name,)
        for number in filter(wired.__contains__, called):
            if serving != [number]:
                wired[number]["called_by"] += (name,)
            if (reach := groups.number_or("FirstDetect", movement, 0)) > 0:
                reach_m = min(max(round(reach * self._streets.utdf.unit_m, 1), 1), 300)
                wired[number]["detection_m"] = max(reach_m, wired[number]["detection_m"] or 0)
            elif groups.number("numDetects", movement) == 0 and self._is_actuated(number) and volume(groups, movement):
                self._notes.add("Actuated phases with no detector in the file were given stop-line loops", node)

    def _is_actuated(self, number: int) -> bool:
        return self._plan.code("Control Type") != PRETIMED and self._records.code("Recall", f"D{number}") != 3

    def _phase(self, number: int, keys: dict[str, Any]) -> Phase:
        records, defaults, column, place = (
            self._records,
            self._streets.utdf.network,
            f"D{number}",
            f"{self._host} phase {number}",
        )
        for key, record in {"min_green": "MinGreen", "passage": "VehExt", "min_split": "MinSplit"}.items():
            if (seconds := records.number(record, column)) is not None:
                keys[key] = seconds
        recall = records.code("Recall", column)
        keys |= {
            "max_green": max(records.number_or("MaxGreen", column, 0), 0.1),
            "yellow": records.number_or("Yellow", column, defaults.number_or("yellowTime", "DATA", 3.5)),
            "red": records.number_or("AllRed", column, defaults.number_or("allRedTime", "DATA", 1)),
            "recall": _coded(RECALL, recall),
            "dual_entry": bool(records.code("DualEntry", column)),
        }
        moving = keys.get("protects", ()) + keys.get("permits", ())
        if moving and not keys["yellow"]:
            keys["yellow"] = 3
            self._notes.add("Cannot be true: a phase for vehicles has no yellow, and was given 3 s", place)
        if keys.get("min_green", 0) > keys["max_green"]:
            keys["min_green"] = keys["max_green"]  # as Synchro's own mean greens show
            self._notes.add("Cannot be true: the minimum green is over the maximum, and was cut to it", place)
        if reduce_s := records.number("TimeToReduce", column):
            keys["time_to_reduce"], keys["min_gap"] = reduce_s, records.number("MinGap", column)
            keys["time_before_reduce"] = records.number_or("TimeBeforeReduce", column, 0)
        if walk_s := records.number("Walk", column):
            keys |= {"walk": walk_s, "ped_clearance": records.number_or("DontWalk", column, 0)}
            keys |= {"rest_in_walk": recall == REST_IN_WALK, "crosswalks": self._crosswalks(number)}
        if not moving and not keys.get("crosswalks") and keys["recall"] == "none":
            self._notes.add(
                "Not modelled: calls for phases that serve no road or crosswalk, such as a railway's", self._host
            )
        return Phase(**keys)

    def _crosswalks(self, number: int) -> tuple[str, ...]:
        """UTDF has no crosswalks. People walk beside a phase's through traffic, or everywhere in a `PED` phase."""
        streets, found = self._streets, []
        for node in self._nodes:
            legs = streets.legs[node]
            if number in self._listed(node, "Phase", "PED"):
                found += [(node, heading) for heading in list(legs)[: 1 if len(legs) == 2 else None]]
                continue
            moving = [
                movement
                for movement in streets.movements(node)
                if number in self._listed(node, "Phase", movement) + self._listed(node, "PermPhase", movement)
            ]
            # The stem of a T has no through movement.
            leading = [m for m in moving if m[2] == "T" or (m[2] == "L" and "T" not in legs[m[:2]].turns)]
            beside = (streets.leg_to_the_right(node, movement[:2]) for movement in leading)
            found += [(node, heading) for heading in dict.fromkeys(beside) if heading]
        calls = self._records.number_or("PedCalls", f"D{number}", 0)
        if calls and not found:
            self._notes.add(
                "Not modelled: pedestrian calls with no crosswalk beside the phase", f"{self._host} phase {number}"
            )
        for node, heading in found:
            people = self._people_met(node, heading) or round(calls / len(found), 1)
            self.pedestrians[node][heading] = max(people, self.pedestrians[node].get(heading, 0))
        return tuple(self._name(node, heading) for node, heading in found)

    def _people_met(self, node: int, crosswalk: str) -> float:
        """Synchro counts the pedestrians that each turn meets."""
        groups, legs = self._streets.utdf.lanes[node], self._streets.legs[node].values()
        into = [leg.heading + turn for leg in legs for turn, exit_ in leg.exits.items() if exit_ == crosswalk]
        return max((groups.number_or("Peds", movement, 0) for movement in into), default=0)

    def _rings(self) -> tuple[Ring, ...]:
        """`BRP` is barrier, ring and position."""
        places = {number: self._records.code("BRP", f"D{number}") or usual_brp(number) for number in self._numbers}
        ordered = sorted(places, key=places.__getitem__)
        return tuple(
            tuple(
                tuple(number for number in ordered if places[number] // 10 == 10 * barrier + ring)
                for barrier in sorted({place // 100 for place in places.values()})
            )
            for ring in sorted({place // 10 % 10 for place in places.values()})
        )

    def _timed_plan(self, timing: Timing) -> Plan:
        records, control = self._plan, round(self._plan.number_or("Control Type", "DATA", ACTUATED))
        main = [number for number in divmod(records.code("Reference Phase"), 100) if number in timing.phases]
        main = main[:1] if len(main) == 2 and not timing.concurrent(*main) else main
        plan = Plan(
            coordinated=tuple(main),
            reference=_coded(REFERENCE, records.code("Referenced To")),
            pretimed=control == PRETIMED,
        )
        cycle_s = records.number("Cycle Length")
        if control not in (PRETIMED, COORDINATED) or not cycle_s:
            return plan
        minor = [n for n in timing.phases if n not in timing.coordinated(plan)]
        usual = Counter(map(self._force_off, minor)).most_common(1)
        keys = {
            "cycle": cycle_s,
            "offset": records.number_or("Offset", "DATA", 0) % cycle_s,
            "splits": {n: round((phase.max_green or 0) + phase.clearance_s, 2) for n, phase in timing.phases.items()},
            "force_off": usual[0][0] if usual else "fixed",
            "yield_point": _coded(YIELD_POINT, records.code("Yield")),
        }
        return self._on_the_clock(timing, self._adding_up(timing, Plan.model_validate(dict(plan) | keys)))

    def _force_off(self, number: int) -> str:
        """With its maximum inhibited, a phase that starts early may run on to its force-off."""
        return "fixed" if self._records.number_or("InhibitMax", f"D{number}", 1) else "floating"

    def _with_force_off(self, number: int, phase: Phase, plan: Plan) -> Phase:
        own = self._force_off(number)
        return (
            phase
            if own == plan.force_off or number in plan.coordinated
            else phase.model_copy(update={"force_off": own})
        )

    def _adding_up(self, timing: Timing, plan: Plan) -> Plan:
        """Where the splits miss the cycle, the coordinated phases make up the difference, or else the cycle gives."""
        lengths_s = timing.barrier_lengths(plan)
        spare_s = round((plan.cycle or 0) - sum(lengths_s), 1)
        if abs(spare_s) <= SPLIT_TOLERANCE_S:
            return plan
        main, splits = timing.coordinated(plan)[0], dict(plan.splits)
        sides = next(each for each in zip(*timing.rings, strict=True) if any(main in side for side in each))
        for side in filter(None, sides):
            longest = max(side, key=lambda number: (number in timing.coordinated(plan), splits[number]))
            splits[longest] = round(splits[longest] + spare_s, 1)
        place = f"{self._host} ({sum(lengths_s):g} s for {plan.cycle:g} s)"
        if all(splits[number] > phase.clearance_s for number, phase in timing.phases.items()):
            self._notes.add("Cannot be true: the splits miss the cycle, so the main street's were changed", place)
            return plan.model_copy(update={"splits": splits})
        self._notes.add("Cannot be true: the splits are far over the cycle, so it was lengthened", place)
        return plan.model_copy(update={"cycle": round(sum(lengths_s), 1)})

    def _on_the_clock(self, timing: Timing, plan: Plan) -> Plan:
        """As in Synchro, the coordinated phase's `Start` overrides an offset that disagrees with it."""
        main, cycle = timing.coordinated(plan)[0], lay_out(timing, plan)
        if (start_s := self._records.number("Start", f"D{main}")) is None:
            return plan
        half_s = cycle.length_s / 2
        late_s = (start_s - cycle.zero_s - cycle.windows[main].start_s + half_s) % cycle.length_s - half_s
        if abs(late_s) <= SPLIT_TOLERANCE_S:
            return plan
        offset_s = round((plan.offset + late_s) % cycle.length_s, 1)
        finding = "Cannot be true: the offset disagrees with the phases' start times, which were followed"
        self._notes.add(finding, f"{self._host} ({offset_s:g} s for {plan.offset:g} s)")
        return plan.model_copy(update={"offset": offset_s})


def shared_controllers(utdf: Utdf) -> dict[int, list[int]]:
    """For every signal with timing: itself, then the other signals that its controller runs."""
    taken, found = set[int](), {}
    signals = [node for node in utdf.nodes if utdf.kind(node) == SIGNAL]
    for host in signals:
        if host not in taken and phase_numbers(utdf, host):
            listed = (utdf.plans[host].code(f"Node {slot}") for slot in range(32))
            guests = [node for node in listed if node in signals and node not in taken]
            found[host] = list(dict.fromkeys([host, *guests]))
            taken.update(found[host])
    return found
