"""The arterials and districts that policies train on."""

from xml.etree import ElementTree

import pytest

from signalctl.design.defaults import complete
from signalctl.episode.run import run_episode
from signalctl.generators import ArterialRecipe, DistrictRecipe, build
from signalctl.generators.arterial import arterial_design
from signalctl.scenario.spec import load


def run(kind, folder, agent="shipped", end_s=None, **recipe):
    keys = {f"generate.{key}": value for key, value in recipe.items()} | ({"end_s": end_s} if end_s else {})
    return run_episode(load(f"random-{kind}", keys), agent, 1, folder / "run")


@pytest.fixture(scope="module")
def arterials():
    return [complete(arterial_design(ArterialRecipe(seed=seed))[0]) for seed in range(15)]


def test_arterials_keep_to_agencies_ranges_and_share_a_cycle(arterials):
    for design in arterials:
        junctions = design.junctions.values()
        assert len({plan.cycle for junction in junctions for plan in junction.plans.values()}) == 1
        for junction in junctions:
            assert all(5 <= p.clearance_s <= 8 and 5 <= p.min_green <= 20 for p in junction.phases.values())
            bays_m = [lane.bay for approach in junction.approaches.values() for lane in approach.lanes if lane.bay]
            assert all(25 <= bay_m <= 120 for bay_m in bays_m)


def test_arterials_are_varied(arterials):
    junctions = [junction for design in arterials for junction in design.junctions.values()]
    assert {len(junction.approaches) for junction in junctions} == {3, 4}
    assert {(1, 2), (2, 1), (4, 8)} <= {side for junction in junctions for side in junction.rings[0]}
    assert any(len(j.approaches["EB"].lanes) > 4 and j.approaches["EB"].lanes[1].bay for j in junctions)
    assert {bool(design.bus_lines) for design in arterials} == {True, False}


def test_no_traffic_starts_or_ends_between_an_arterials_signals(tmp_path):
    build(ArterialRecipe(seed=5), tmp_path)
    flows = ElementTree.parse(tmp_path / "scenario.rou.xml").findall("flow")
    assert flows
    assert not [flow.get("id") for flow in flows if flow.get("departPos") or flow.get("arrivalPos")]


def test_a_district_has_joined_signals_crossings_stops_and_a_roundabout(tmp_path):
    build(DistrictRecipe(seed=9), tmp_path)
    net = ElementTree.parse(tmp_path / "district.net.xml")
    assert any("_" in logic.get("id") for logic in net.iter("tlLogic"))
    assert net.find("roundabout") is not None
    assert net.find("edge[@function='crossing']") is not None
    assert ElementTree.parse(tmp_path / "district.rou.xml").find("flow[@type='bus']/stop") is not None


@pytest.mark.parametrize(("kind", "seed"), [("arterial", 2), ("district", 9)])
@pytest.mark.parametrize("agent", ["shipped", "adaptive"])
def test_all_traffic_gets_through_without_a_violation(kind, seed, agent, tmp_path):
    result = run(kind, tmp_path, agent, end_s=700, seed=seed, duration_s=200)
    assert result["vehicles"] > 100
    assert (result["unfinished"], result["violations"], result["locked_up"]) == (0, 0, False)


@pytest.mark.parametrize(("kind", "seed"), [("arterial", 7), ("district", 2)])
def test_heavier_loads_bring_more_delay(kind, seed, tmp_path):
    loads = ("light", "heavy", "oversaturated")
    light, heavy, oversaturated = (run(kind, tmp_path, seed=seed, load=load)["delay_s"] for load in loads)
    assert light < heavy < oversaturated
    assert oversaturated > 2 * light
