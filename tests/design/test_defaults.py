import pytest

from signalctl.design.cycle import lay_out
from signalctl.design.defaults import complete, completed
from signalctl.design.legs import find_legs
from signalctl.design.timing import Cabinet
from signalctl.design.writer import write_design
from signalctl.xml_file import elements

BUSY = "{NBL: 300, NBT: 700, NBR: 50, SBL: 40, SBT: 600, SBR: 200, EBL: 30, EBT: 200, EBR: 30, WBT: 200}"


def lone(volumes, keys="", top=""):
    return f"{{units: metric, {top} junctions: {{J: {{volumes: {volumes}, {keys}}}}}}}"


def test_volumes_alone_give_lanes_phases_and_a_plan(design):
    junction = complete(design(lone(f"{{am: {BUSY}}}"))).junctions["J"]
    assert [str(lane) for lane in junction.approaches["NB"].lanes] == ["L", "L", "T", "TR"]
    assert junction.rings == (((2,), (4,)), ((5, 6), (8,)))
    assert (junction.phases[5].protects, junction.phases[6].permits) == (("NBL",), ("SBL",))
    splits, cycle = junction.plans["am"].splits, junction.plans["am"].cycle
    assert splits[2] == splits[5] + splits[6] == cycle - splits[4]
    # Two lanes of 1,780 an hour have room for the 300.
    assert 300 / (2 * 1780 * (splits[5] - junction.phases[5].clearance_s) / cycle) < 0.85


def test_on_the_left_it_is_the_right_turn_that_gets_an_arrow(design):
    mirrored = BUSY.translate(str.maketrans("LR", "RL"))
    junction = complete(design(lone(f"{{am: {mirrored}}}", top="drive_on: left,"))).junctions["J"]
    assert [str(lane) for lane in junction.approaches["NB"].lanes] == ["LT", "T", "R", "R"]
    assert junction.phases[5].protects == ("NBR",)


def test_clearances_follow_speed_and_width(design):
    keys = "approaches: {NB: {speed: 80, crosswalk: true}, EB: {speed: 30}}"
    phases = complete(design(lone(f"{{am: {BUSY}}}", keys))).junctions["J"].phases
    assert (phases[2].yellow, phases[4].yellow) == (5, 3)
    assert phases[2].red < phases[4].red
    # The eastbound phase has the south leg on its right, which is six lanes wide.
    assert (phases[4].crosswalks, phases[4].walk, phases[4].permits) == (("NB",), 7, ("EBL", "EBR"))
    assert phases[4].ped_clearance + phases[4].yellow == pytest.approx(6 * 3.2 / 1.07, abs=1)


def test_too_much_traffic_is_noted(design):
    crowded = design(lone("{am: {NBT: 1500, EBT: 900}}", "approaches: {NB: {lanes: T}, EB: {lanes: T}}"))
    assert "over capacity" in completed(crowded).notes[0]


def test_a_peaked_quarter_of_an_hour_lengthens_the_cycle(design):
    def cycle(*rates):
        times = ["07:00-07:15", "07:15-07:30", "07:30-07:45", "07:45-08:00"]
        volumes = ", ".join(f"{time}: {{NBT: {rate}, EBT: {rate}}}" for time, rate in zip(times, rates, strict=True))
        whole = complete(design(lone(f"{{{volumes}}}", "approaches: {NB: {lanes: T}, EB: {lanes: T}}")))
        return whole.junctions["J"].plans["07:00-08:00"].cycle

    assert cycle(600, 600, 600, 600) < cycle(550, 750, 550, 550)


def test_each_period_starts_its_own_plan(design, tmp_path):
    written = write_design(design(lone("{am: {NBT: 600, EBT: 100}, pm: {NBT: 100, EBT: 600}}")), tmp_path)
    cabinet = Cabinet.of(next(elements(tmp_path / "scenario.net.xml", ("tlLogic",))))
    morning, evening = cabinet.plan_at(written.begin_s).splits, cabinet.plan_at(17 * 3600).splits
    assert (morning[2] > morning[4]) != (evening[2] > evening[4])


CORRIDOR = """
units: metric
junctions:
  a: {at: [0, 0], volumes: {am: {EBT: 900, WBT: 10, NBT: 100, SBT: 100}}}
  b: {at: [300, 20], volumes: {am: {EBT: 900, WBT: 10, NBT: 100, SBT: 100, NBL: 300, SBL: 300, EBL: 300}}}
  c: {at: [700, 0], volumes: {am: {EBT: 900, WBT: 10, NBT: 100, SBT: 100}}}
"""


def test_a_corridor_shares_a_cycle_and_the_busy_direction_gets_a_green_wave(design):
    junctions = complete(design(CORRIDOR)).junctions.values()
    [cycle] = {junction.plans["am"].cycle for junction in junctions}

    def middle(junction):
        laid = lay_out(junction, junction.plans["am"])
        return laid.zero_s + (laid.windows[2].start_s + laid.windows[2].force_off_s) / 2

    a, b, c = map(middle, junctions)
    assert [(b - a) % cycle, (c - b) % cycle] == pytest.approx([300 / 12.5, 400 / 12.5], abs=2)


def test_a_stated_cycle_and_offset_lead_the_others(design):
    junctions = complete(design(CORRIDOR.replace("a: {", "a: {plans: {am: {cycle: 110, offset: 7}}, "))).junctions
    assert [junction.plans["am"].cycle for junction in junctions.values()] == [110] * 3
    assert junctions["a"].plans["am"].offset == 7


def test_facing_legs_meet_unless_they_end_first(design):
    legs = find_legs(design(CORRIDOR.replace("c: {", "c: {approaches: {EB: {length: 100}}, ")))
    assert legs["a"]["WB"].far is legs["b"]["EB"]
    assert legs["b"]["WB"].far is legs["a"]["NB"].far is None


def test_turns_find_skewed_legs(design):
    keys = "approaches: {NB: {lanes: [L2, L, R]}, NE: {}, SE: {}, SW: {}}"
    exits = find_legs(design(lone("{}", keys)))["J"]["NB"].exits
    assert {turn: leg.heading for turn, leg in exits.items()} == {"L2": "NE", "L": "SE", "R": "SW"}
