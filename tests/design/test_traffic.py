from collections import Counter, defaultdict
from statistics import fmean

import pytest
import sumolib

from signalctl.design import hcm
from signalctl.design.defaults import completed
from signalctl.design.layout import Layout
from signalctl.design.routes import find_trips
from signalctl.design.writer import write_design

PAIR = """
units: metric
seed: 1
periods: {am: 07:00-07:20}
junctions:
  a: {at: [0, 0], volumes: {am: {EBT: 600, NBR: 120, SBL: 60, WBT: 300}}}
  b: {at: [400, 0], volumes: {am: {EBT: 660, EBR: 120, WBT: 300}}}
"""


def mid_block(trips):
    return [sum(trip.per_hour for trip in trips if getattr(trip, f"{end}_mid_block")) for end in ("starts", "ends")]


@pytest.mark.parametrize(("through", "appear", "leave"), [(660, 0, 0), (760, 100, 0), (600, 0, 60)])
def test_vehicles_appear_or_leave_only_where_counts_differ(design, through, appear, leave):
    trips = list(find_trips(Layout(design(PAIR.replace("EBT: 660", f"EBT: {through}"))), "am"))
    assert mid_block(trips) == pytest.approx([appear, leave])


def test_a_junction_without_counts_passes_traffic_on(design):
    trips = list(find_trips(Layout(design(PAIR + "  drive: {at: [200, 0], control: signs}")), "am"))
    assert mid_block(trips) == pytest.approx([0, 0])
    assert max(len(trip.turns) for trip in trips) == 3


def test_routes_through_a_grid_add_up_to_its_counts(design):
    counts = {
        heading + turn: count
        for heading in ("NB", "SB", "EB", "WB")
        for turn, count in zip("LTR", (40, 400, 90), strict=True)
    }
    rows = "".join(
        f"\n  j{x}{y}: {{at: [{300 * x}, {300 * y}], volumes: {{am: {counts}}}}}" for x in range(3) for y in range(3)
    )
    routed = Counter()
    for trip in find_trips(Layout(design(f"units: metric\njunctions:{rows}")), "am"):
        for leg, turn in trip.turns:
            routed[leg.junction, leg.heading + turn] += trip.per_hour
    assert len(routed) == 9 * 12
    assert all(volume == pytest.approx(counts[name], abs=3) for (_, name), volume in routed.items())


@pytest.mark.parametrize("side", ["right", "left"])
def test_sumo_carries_the_counted_volumes(design, drive, tmp_path, side):
    unbalanced = design(f"drive_on: {side}" + PAIR.replace("EBT: 660", "EBT: 780").replace("WBT: 300", "WBT: 210", 1))
    written = write_design(unbalanced, tmp_path)
    passed, _ = drive(written)
    assert (written.begin_s, written.warmup_s, written.end_s) == (7 * 3600 - 300, 300, 7 * 3600 + 1200)
    for name, junction in unbalanced.junctions.items():
        for movement, per_hour in junction.volumes["am"].items():
            assert passed[name, movement] == pytest.approx(per_hour / 3, rel=0.1, abs=5)
    net = sumolib.net.readNet(str(tmp_path / "scenario.net.xml"))
    assert net.getNode("a").getCoord()[0] < net.getNode("b").getCoord()[0]
    assert (net.getEdge("b~EB").getLane(0).getShape()[0][1] < 0) == (side == "right")


def test_buses_stop_and_people_cross(design, drive, tmp_path):
    text = PAIR.replace("b: {", "b: {pedestrians: {am: {EB: 120}}, trucks: {WBT: 50}, ")
    lines = "bus_lines: {7: {route: [a/EBT, b/EBR], headway: 300, stops: a, dwell: 25}}"
    _, trips = drive(write_design(design(text + lines), tmp_path))
    assert [float(trip.get("stopTime")) for trip in trips if trip.get("vType") == "bus"] == [25] * 5
    walks = [float(walk.get("routeLength")) for trip in trips for walk in trip.iter("walk")]
    assert len(walks) > 30
    assert max(walks) < 50
    westbound = [trip.get("vType").startswith("truck") for trip in trips if trip.get("id").startswith("b~WB")]
    assert fmean(westbound) == pytest.approx((0.5 + 0.02) / 2, abs=0.1)


def test_a_bay_has_its_length_and_a_roundabout_its_traffic(design, drive, tmp_path):
    text = PAIR.replace("a: {", "a: {approaches: {SB: {lanes: [L 70, T]}}, ").replace(
        "b: {", "b: {control: roundabout, "
    )
    written = write_design(design(text), tmp_path)
    net = sumolib.net.readNet(str(tmp_path / "scenario.net.xml"))
    bay = net.getEdge(written.turns["a", "SBL"][0])
    assert (bay.getLength(), bay.getLaneNumber(), net.getEdge("a~SB").getLaneNumber()) == (70, 2, 1)
    assert len(net.getRoundabouts()) == 1
    exits = Counter(trip.get("arrivalLane").rpartition("_")[0] for trip in drive(written)[1])
    assert exits[written.turns["b", "EBR"][1]] == pytest.approx(120 * 25 / 60, abs=8)


QUEUE = """
units: metric
trucks: 0
warmup: 100
drivers: {{{drivers}}}
junctions:
  J:
    approaches: {{NB: {{speed: {speed}, lanes: [{turn}]}}, SB: {{speed: {speed}, lanes: [T]}}}}
    volumes: {{07:00-07:15: {{NB{turn}: 1500}}}}
    saturation_flow: {{{own}}}
    phases: {{2: {{protects: NB{turn}, yellow: 4, red: 1}}, 4: {{protects: SBT}}}}
    plans: {{am: {{cycle: 100, splits: {{2: 35, 4: 65}}, pretimed: true}}}}
"""


@pytest.mark.parametrize(
    ("turn", "speed", "drivers", "own", "per_hour", "green_s"),
    [
        ("T", 40, "", "", 1900, 30),
        ("T", 80, "", "", 1900, 30),
        ("L", 60, "", "", 1810, 30),
        ("R", 60, "", "", 1610, 30),
        ("T", 60, "", "NBT: 1500", 1500, 30),
        ("T", 60, "saturation_flow: 2100, start_up_loss: 4", "", 2100, 28),
    ],
)
def test_a_queue_leaves_at_its_saturation_flow(design, drive, tmp_path, turn, speed, drivers, own, per_hour, green_s):
    written = write_design(design(QUEUE.format(turn=turn, speed=speed, drivers=drivers, own=own)), tmp_path)
    assert drive(written)[0]["J", f"NB{turn}"] / 9 == pytest.approx(per_hour * green_s / 3600, rel=0.05)


def test_an_empty_crosswalk_slows_no_turner(design, drive, tmp_path):
    text = QUEUE.format(turn="L", speed=60, drivers="", own="") + "    pedestrians: {07:00-07:15: {EB: 0}}"
    written = write_design(design(text.replace("{NB: {", "{EB: {lanes: [], crosswalk: true}, NB: {")), tmp_path)
    assert drive(written)[0]["J", "NBL"] / 9 == pytest.approx(1810 * 30 / 3600, rel=0.05)


LEFTS = """
units: us
trucks: 0
drivers: {{critical_gap: {gap}}}
junctions:
  J:
    approaches: {{NB: {{speed: 40, lanes: [L, T, T]}}, SB: {{lanes: [L, T, T]}}, EB: {{lanes: T}}, WB: {{lanes: T}}}}
    volumes: {{07:00-07:30: {{NBL: 900, SBT: {oncoming}}}}}
    phases: {{2: {{protects: [NBT, SBT], permits: [NBL, SBL]}}, 4: {{protects: [EBT, WBT]}}}}
    plans: {{am: {{cycle: 90, splits: {{2: 50, 4: 40}}, pretimed: true}}}}
"""


def test_permitted_turns_take_gaps_and_two_leave_as_the_green_ends(design, drive, tmp_path):
    def per_cycle(oncoming, gap=4.5):
        return drive(write_design(design(LEFTS.format(oncoming=oncoming, gap=gap)), tmp_path))[0]["J", "NBL"] / 20

    assert per_cycle(oncoming=2600) == pytest.approx(2, abs=0.3)
    # By the HCM the oncoming queue takes 12 s of the 44, and then 700 turn an hour: 6.2, and the two at the end.
    assert per_cycle(oncoming=800) == pytest.approx(8.2, rel=0.2)
    assert per_cycle(oncoming=800, gap=7) < 0.85 * per_cycle(oncoming=800)


FAST_STREET = """
units: metric
junctions:
  J:
    approaches:
      NB: &main {lanes: [L, T, TR], left_turn: permitted, speed: 72}
      SB: *main
      EB: &side {lanes: [L, TR], left_turn: protected}
      WB: *side
    volumes:
      07:00-10:00: {NBL: 70, NBT: 500, NBR: 150, SBL: 60, SBT: 950, SBR: 100,
                    EBL: 70, EBT: 120, EBR: 60, WBL: 80, WBT: 100, WBR: 40}
"""


def test_a_street_with_permitted_lefts_has_the_highway_capacity_manuals_delays(design, drive, tmp_path):
    street = design(FAST_STREET)
    written, [signal] = write_design(street, tmp_path), completed(street).signals
    [plan], [volumes] = signal.timing.plans.values(), street.junctions["J"].volumes.values()
    services = {}
    for number, phase in signal.timing.phases.items():
        green_s = plan.splits[number] - phase.clearance_s
        services |= {m: hcm.Service(volumes[m], green_s, green_s * (m in phase.protects)) for m in phase.movements}
    manual = hcm.estimates(street, signal, signal.places[0], services, plan.cycle, 1)
    delays_s = defaultdict(list)
    for trip in drive(written)[1]:
        turn = tuple(trip.get(lane).rpartition("_")[0] for lane in ("departLane", "arrivalLane"))
        delays_s[turn].append(float(trip.get("timeLoss")) + float(trip.get("departDelay")))
    for name in ("NBL", "NBT", "NBR", "SBL", "SBT", "SBR"):
        assert fmean(delays_s[written.turns["J", name]]) == pytest.approx(manual[name].delay_s, rel=0.2, abs=5)


def test_turns_into_a_long_link_keep_to_their_own_side(design):
    text = PAIR.replace("a: {", "a: {approaches: {EB: {lanes: [T, T, T]}}, ")
    movements = Layout(design(text)).places["a"].movements
    assert [[to for _, to in movements[name].links] for name in ("NBR", "SBL")] == [[0], [2]]


@pytest.mark.parametrize(
    ("side", "lanes", "kerbside", "exit_leg"), [("right", "T, R 50", "R", "SB"), ("left", "L 50, T", "L", "NB")]
)
def test_a_slip_lane_waits_clear_of_the_traffic_that_it_joins(design, drive, tmp_path, side, lanes, kerbside, exit_leg):
    text = f"""
units: metric
drive_on: {side}
junctions:
  a:
    approaches: {{WB: {{lanes: [{lanes}], channelised: yield}}, {exit_leg}: {{crosswalk: true}}}}
    volumes: {{"07:00-07:10": {{WB{kerbside}: 300, WBT: 200, EBT: 200, NBT: 400, SBT: 400}}}}
"""
    options = ("--collision.check-junctions", "--collision-output", "collisions.xml")
    passed, _ = drive(write_design(design(text), tmp_path), *options)
    assert passed["a", f"WB{kerbside}"] > 30
    assert "<collision " not in (tmp_path / "collisions.xml").read_text()
