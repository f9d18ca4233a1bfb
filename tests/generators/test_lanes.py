import pytest

from signalctl.design.stages import Signal, stage
from signalctl.design.streets import Node, Road, conflict
from signalctl.generators.capacity import Following, best_split
from signalctl.generators.lanes import connect


def crossroads(lanes=1, **reserved):
    centre = Node("centre", 0, 0)
    for end in (Node("north", 0, 99), Node("east", 99, 0), Node("south", 0, -99), Node("west", -99, 0)):
        Road(end, centre, lanes, 14)
        Road(centre, end, lanes, 14)
    for road in centre.incoming:
        connect(road, **reserved)
    return centre, {f"{movement.source.start.id} {movement.turn}": movement for movement in centre.movements}


def test_a_left_turn_meets_what_it_crosses_and_joins():
    _, by_name = crossroads()
    met = {name for name, other in by_name.items() if conflict(by_name["north left"], other)}
    assert met == {"south straight", "south right", "east straight", "east left", "west straight", "west left"}


def test_reserved_lanes_are_not_shared():
    _, by_name = crossroads(3, left_lanes=1)
    assert [by_name[f"north {turn}"].lanes for turn in ("right", "straight", "left")] == [[0], [0, 1], [2]]
    assert by_name["north left"].has_own_lanes
    assert not by_name["north right"].has_own_lanes


def test_saturation_is_the_critical_flow_over_its_capacity():
    centre, by_name = crossroads()
    north, east, south, west = (road.movements for road in centre.incoming)
    signal = Signal([centre], [stage(north + south), stage(east + west)], [], yellow_s=3, all_red_s=1)
    flows = dict.fromkeys(centre.movements, 0) | {by_name["north straight"]: 800, by_name["east straight"]: 400}
    greens_s, saturation = best_split(signal, 90, flows, Following(time_gap_s=2, spacing_m=0))
    # 1800 vehicles per hour of green, and 80 s of the 90 are useful.
    assert saturation == pytest.approx(1200 / 1800 * 90 / 80, abs=0.02)
    assert greens_s == pytest.approx([54.3, 27.7], abs=1)
