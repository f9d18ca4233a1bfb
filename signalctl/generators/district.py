"""A random European district: signals with stages, busy crossings and bus lines, mostly near its capacity."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean
from xml.etree.ElementTree import Element

from signalctl.design import webster
from signalctl.design.offsets import PLATOON_SPEED, best_step_s
from signalctl.design.stages import Signal
from signalctl.design.streets import JUNCTION_REACH_M, Movement, Node, Road
from signalctl.design.sumo_files import element
from signalctl.design.sumo_network import write_scenario
from signalctl.design.traffic import edges, pedestrians
from signalctl.generators.capacity import Flows, Following, best_split
from signalctl.generators.district_streets import District
from signalctl.generators.draws import Draws
from signalctl.generators.random_scenario import SATURATION
from signalctl.generators.random_signals import random_signals
from signalctl.generators.random_traffic import Demand, arrivals, flows_of, random_demand, random_fleet, scaled
from signalctl.generators.recipes import Built, DistrictRecipe, Load

LOADS: dict[Load, int] = {"light": 8, "moderate": 22, "heavy": 45, "oversaturated": 25}
CYCLE_S: dict[Load, int] = {"light": 60, "moderate": 72, "heavy": 90, "oversaturated": 100}
PLANS = {"coordinated": 75, "actuated": 15, "uncoordinated": 10}
RING_PER_HOUR = {1: 900, 2: 1200}  # entering and circulating at one entry, by the ring's lanes
BUS_STOP_M, BUS_STOP_ROAD_M = (20, 35), 70  # past the junction, on a road with this much room before any pocket
STAGING_TRIES, OFFSET_PASSES = 24, 4


def build_district(recipe: DistrictRecipe, folder: Path) -> Built:
    draws = Draws(f"district {recipe.seed}")
    drawn_load = draws.pick(LOADS)  # even when given, so that one seed is the same district at every load
    load = recipe.load or drawn_load
    district, demand = _district_with_traffic(draws)
    plan = draws.pick(PLANS)
    signals = _signals(district, demand, plan == "actuated", draws)
    fleet, following = random_fleet(draws)
    buses, stops = _bus_lines(demand, len(signals), recipe.duration_s, draws)
    busiest_per_hour = draws.log_uniform(100, 700)
    walkers = [
        walk
        for node in district.signalised
        if node.crossings
        for walk in pedestrians(node, recipe.duration_s, busiest_per_hour * draws.uniform(0.2, 1))
    ]

    # A quarter of the signals may need a longer cycle than the others share.
    needed_s = sorted(_time(signal, 0, flows_of(demand), following) for signal in signals)
    cycle_s = max(CYCLE_S[load], needed_s[len(signals) * 3 // 4])
    demand = _loaded(demand, signals, draws.uniform(*SATURATION[load]), cycle_s, following)
    flows = flows_of(demand)
    in_step = [signal for signal in signals if _time(signal, cycle_s, flows, following) == cycle_s]
    for signal in signals:
        signal.offset_s = int(draws.random() * cycle_s)
    if plan == "coordinated":
        _coordinate(in_step, demand, cycle_s)

    timed = [*walkers, *arrivals(demand, recipe.duration_s, draws), *buses]
    traffic = [fleet, *sorted(timed, key=lambda each: int(each.get("begin", -1)))]
    programs = [signal.program() for signal in signals]
    lenient = [element("ignore-route-errors", value="true")]  # for walks, as in a random town
    sumocfg = write_scenario(folder, "district", district.nodes, programs, traffic, recipe.duration_s, stops, lenient)
    return Built(sumocfg, load=load)


def _district_with_traffic(draws: Draws) -> tuple[District, Demand]:
    while True:
        district = District(draws)
        demand = random_demand(district.nodes, draws)
        used = {movement.source for movement in flows_of(demand)}
        if all(len(used.intersection(node.incoming)) > 1 for node in district.signalised):
            return district, demand


def _signals(district: District, demand: Demand, actuated: bool, draws: Draws) -> list[Signal]:
    signals = [_flowing(signal, demand, draws) for signal in random_signals(district.signalised, draws)]
    all_red_s = draws.choice((1, 2, 2, 3))
    for signal in signals:
        signal.yellow_s = round(max(webster.yellow_s(movement.source.speed_m_s) for movement in signal.movements))
        signal.all_red_s, signal.min_green_s, signal.turn_on_red = all_red_s, 7 if actuated else None, []
    return signals


def _flowing(signal: Signal, demand: Demand, draws: Draws) -> Signal:
    """Of several sets of stages for joined junctions, the one that stops the fewest vehicles between them."""
    if len(signal.nodes) == 1:
        return signal
    own = set(signal.movements)
    through = [(*pair, per_hour) for trip, per_hour in demand.items() for pair in pairwise(trip) if own >= set(pair)]

    def stopped_vph(tried: Signal) -> float:
        return sum(
            per_hour * fmean(leaves not in stage for stage in tried.stages if enters in stage)
            for enters, leaves, per_hour in through
        )

    others = (other for _ in range(STAGING_TRIES) for other in random_signals(signal.nodes, draws))
    return min([signal, *(other for other in others if len(other.nodes) == len(signal.nodes))], key=stopped_vph)


def _loaded(demand: Demand, signals: list[Signal], saturation: float, cycle_s: int, following: Following) -> Demand:
    """The signals are to be the bottleneck, so each roundabout gets no more than it can carry."""
    demand = scaled(demand, dict.fromkeys(signals, saturation), cycle_s, following)
    ring_vph: dict[Road, float] = defaultdict(float)
    for movement, per_hour in flows_of(demand).items():
        if movement.target.circulates:
            ring_vph[movement.target] += per_hour
    room = {road: RING_PER_HOUR[road.lanes] / per_hour for road, per_hour in ring_vph.items()}
    return {trip: per_hour * min(1, *(room.get(m.target, 1) for m in trip)) for trip, per_hour in demand.items()}


def _time(signal: Signal, cycle_s: int, flows: Flows, following: Following) -> int:
    """Give it its best greens in whole seconds. Returns its cycle, which is longer if this one has no room."""
    ends_s = accumulate(best_split(signal, cycle_s, flows, following)[0], initial=0.0)
    signal.greens_s = [round(end_s) - round(start_s) for start_s, end_s in pairwise(ends_s)]
    return sum(phase.duration_s for phase in signal.phases())


def _coordinate(signals: list[Signal], demand: Demand, cycle_s: int) -> None:
    """A platoon that leaves in the middle of one green should arrive in the middle of the next."""
    signal_at: dict[Node, Signal] = {node: signal for signal in signals for node in signal.nodes}
    middle_s = {movement: _middle_s(signal, movement) for signal in signals for movement in signal.movements}
    platoons: dict[tuple[Movement, Movement, float], float] = defaultdict(float)
    for trip, per_hour in demand.items():
        times_s = accumulate(m.source.length_m / (PLATOON_SPEED * m.source.speed_m_s) for m in trip)
        passes = [(movement, time_s) for movement, time_s in zip(trip, times_s, strict=True) if movement in middle_s]
        for (leaves, left_s), (arrives, arrived_s) in pairwise(passes):
            platoons[leaves, arrives, round(arrived_s - left_s)] += per_hour
    wishes: dict[Signal, list[tuple[Signal, float, float]]] = {signal: [] for signal in signals}
    for (leaves, arrives, travel_s), per_hour in platoons.items():
        start, end = signal_at[leaves.source.end], signal_at[arrives.source.end]
        if start is not end:
            step_s = middle_s[leaves] + travel_s - middle_s[arrives]
            wishes[end].append((start, step_s, per_hour))
            wishes[start].append((end, -step_s, per_hour))
    placed: set[Signal] = set()
    for signal in signals * OFFSET_PASSES:
        known = [(other.offset_s + step_s, per_hour) for other, step_s, per_hour in wishes[signal] if other in placed]
        signal.offset_s = best_step_s(cycle_s, known)
        placed.add(signal)


def _middle_s(signal: Signal, movement: Movement) -> float:
    """Of the movement's longest green, which may run on over the end of the cycle."""
    clock_s = green_s = 0
    longest = (0, 0.0)
    for phase in signal.phases() * 2:
        clock_s += phase.duration_s
        green_s = green_s + phase.duration_s if phase.letters.get(movement, "r") in "Gg" else 0
        longest = max(longest, (green_s, clock_s - green_s / 2))
    return longest[1]


def _bus_lines(demand: Demand, signals: int, duration_s: int, draws: Draws) -> tuple[list[Element], list[Element]]:
    """The buses and their stops. Lines follow the long and busy trips."""
    weights = {trip: per_hour * len(trip) ** 3 for trip, per_hour in demand.items()}
    buses, stops = [], {}
    for number in range(draws.randint(1, 3) + signals // 3):
        trip = draws.pick(weights)
        plan = [element("route", edges=edges([trip[0].source, *(movement.target for movement in trip)]))]
        for road in _stopping_at([movement.target for movement in trip], draws):
            where = {"lane": f"{road.edges[0]}_{road.sidewalk:d}", "startPos": BUS_STOP_M[0], "endPos": BUS_STOP_M[1]}
            stops[road] = element("busStop", (), id=road.edges[0], friendlyPos="true", **where)
            plan.append(element("stop", busStop=road.edges[0], duration=draws.randint(10, 25)))
        headway_s = draws.choice((180, 240, 300, 450, 600))
        times = {"begin": draws.randrange(min(headway_s, duration_s)), "end": duration_s, "period": headway_s}
        buses.append(element("flow", plan, id=f"bus.{number}", type="bus", departLane="best", **times))
    return buses, list(stops.values())


def _stopping_at(roads: list[Road], draws: Draws) -> Iterator[Road]:
    for road in roads:
        room_m = road.length_m - 2 * JUNCTION_REACH_M - sum(piece.length_m for piece in road.pieces)
        if room_m >= BUS_STOP_ROAD_M and draws.chance(0.6):
            yield road
