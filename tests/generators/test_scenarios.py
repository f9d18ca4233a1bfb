import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import pytest
import sumolib
from pydantic import TypeAdapter, ValidationError

from signalctl.generators import ArterialRecipe, DistrictRecipe, GridRecipe, RandomRecipe, Recipe, build
from signalctl.sumo_tools import run_tool

NETWORKS = Path(__file__).parents[2] / "networks"


def simulate(sumocfg, folder, *options):
    trips = folder / "trips.xml"
    outputs = ["--tripinfo-output", trips, "--tripinfo-output.write-undeparted"]
    run_tool("sumo", "-c", sumocfg, "--time-to-teleport", -1, *outputs, *options)
    return ElementTree.parse(trips).getroot()


def delay_s(trips):
    return mean(float(trip.get("timeLoss")) + float(trip.get("departDelay")) for trip in trips.iter("tripinfo"))


def network(sumocfg):
    path = str(sumocfg.with_suffix(".net.xml"))
    return sumolib.net.readNet(path, withPrograms=True, withInternal=True, withPedestrianConnections=True)


def programs(net):
    return {signal.getID(): signal.getPrograms()["0"].getPhases() for signal in net.getTrafficLights()}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def towns(tmp_path_factory):
    return [build(RandomRecipe(seed=seed, duration_s=240), tmp_path_factory.mktemp("town")) for seed in range(30)]


@pytest.mark.parametrize(
    "recipe",
    [
        {"kind": "ring"},
        {"kind": "grid", "rows": 0},
        {"kind": "grid", "columns": 31},
        {"kind": "grid", "spacing_m": float("nan")},
        {"kind": "random", "rows": 2},
        {"kind": "random", "load": "jammed"},
    ],
)
def test_bad_recipes_are_refused(recipe):
    with pytest.raises(ValidationError):
        TypeAdapter(Recipe).validate_python(recipe)


@pytest.mark.parametrize(
    "recipe",
    [
        GridRecipe(rows=2, columns=1, demand="incident"),
        RandomRecipe(seed=6),
        ArterialRecipe(seed=2),
        DistrictRecipe(seed=9),
    ],
)
def test_a_recipe_gives_the_same_bytes_in_another_process(recipe, tmp_path):
    build(recipe, tmp_path / "here")
    script = f"from signalctl.generators import *; import pathlib; build({recipe!r}, pathlib.Path('there'))"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert contents(tmp_path / "here") == contents(tmp_path / "there")


def test_grid_junctions_have_twelve_lanes_and_protected_turns(tmp_path):
    net = network(build(GridRecipe(rows=2, columns=3), tmp_path).sumocfg)
    assert len(programs(net)) == 6
    for name, phases in programs(net).items():
        assert len({lane for lane, _, _ in net.getTLS(name).getConnections()}) == 12
        assert sum(phase.duration for phase in phases) == 90
        assert set("".join(phase.state for phase in phases)) == set("Gyr")


def test_grid_peaks_favour_opposite_directions(tmp_path):
    trips = simulate(build(GridRecipe(rows=1, columns=1), tmp_path).sumocfg, tmp_path)
    entries = Counter(
        (trip.get("id").split(".")[0], int(trip.get("id").split("@")[1].split(".")[0]) < 1800) for trip in trips
    )
    west, east = "r1c0", "r1c2"
    assert entries[west, True] > 1.2 * entries[east, True]
    assert entries[east, False] > 1.2 * entries[west, False]


def test_grid_incidents_lie_on_its_roads_and_within_its_run(tmp_path):
    built = build(GridRecipe(rows=1, columns=2, demand="incident", duration_s=600), tmp_path)
    (incident,) = built.incidents
    assert network(built.sumocfg).hasEdge(incident["edge"])
    assert 0 < incident["begin_s"] < incident["end_s"] < 600


def test_random_towns_run(towns, tmp_path):
    for town in towns:
        assert any(float(trip.get("arrival")) > 0 for trip in simulate(town.sumocfg, tmp_path).iter("tripinfo"))


def test_random_programs_serve_every_link_and_never_protect_foes(towns):
    """Judged by SUMO's own conflicts. As on real networks, it counts some opposite left turns as foes."""
    for town in towns:
        net = network(town.sumocfg)
        links = [link for edge in net.getEdges() for to in edge.getOutgoing().values() for link in to]
        for name, phases in programs(net).items():
            shown = {
                link: "".join(phase.state[link.getTLLinkIndex()] for phase in phases)
                for link in links
                if link.getTLSID() == name
            }
            for link, letters in shown.items():
                assert "g" in letters.lower()
                if link.getFrom().getFunction() != "walkingarea":
                    assert not any(end in (letters * 2).lower() for end in ("gr", "gs"))
            for a, b in combinations(shown, 2):
                node = a.getJunction()
                lefts = {a.getDirection().lower(), b.getDirection().lower()} <= {"l", "t"}
                if node is b.getJunction() and a.getFrom() is not b.getFrom() and not lefts:
                    protected = ("G", "G") in zip(shown[a], shown[b], strict=True)
                    assert not (protected and node.areFoes(node.getLinkIndex(a), node.getLinkIndex(b)))


def test_random_towns_are_varied(towns):
    text = "".join(town.sumocfg.with_suffix(".net.xml").read_text() for town in towns)
    assert all(feature in text for feature in ('function="crossing"', 'dir="t"', "minDur"))
    signals = {(town.sumocfg, name): p for town in towns for name, p in programs(network(town.sumocfg)).items()}
    assert {letter for phases in signals.values() for phase in phases for letter in phase.state} == set("Ggyrs")
    assert any("_" in name for _, name in signals)
    assert {town.load for town in towns} == {"light", "moderate", "heavy", "oversaturated"}


def test_random_incidents_leave_every_route_open(towns, tmp_path):
    closures = [(town, incident["lane"]) for town in towns for incident in town.incidents if "lane" in incident]
    assert closures
    for town, lane in closures:
        tree = ElementTree.parse(town.sumocfg.with_suffix(".net.xml"))
        tree.find(f".//lane[@id='{lane}']").set("disallow", "all")
        tree.write(tmp_path / "closed.net.xml")
        assert len(simulate(town.sumocfg, tmp_path, "--net-file", tmp_path / "closed.net.xml"))


def test_heavier_loads_bring_more_delay(tmp_path):
    light, heavy, oversaturated = (
        mean(delay_s(simulate(build(RandomRecipe(seed=s, load=load), tmp_path).sumocfg, tmp_path)) for s in (4, 7, 37))
        for load in ("light", "heavy", "oversaturated")
    )
    assert light < heavy < oversaturated
    assert oversaturated > 2.5 * light


def test_bundled_networks_match_their_source(tmp_path):
    subprocess.run([sys.executable, NETWORKS / "rebuild.py", tmp_path], check=True)
    for name in ("junction", "corridor"):
        assert contents(tmp_path / name) == contents(NETWORKS / name)


def test_the_bundled_junction_has_buses_walkers_and_random_arrivals(tmp_path):
    first, second = (simulate(NETWORKS / "junction/junction.sumocfg", tmp_path, "--seed", seed) for seed in (1, 2))
    assert len(first.findall("tripinfo[@vType='bus']")) == 12
    assert len(first.findall("personinfo")) > 40
    assert len(first.findall("tripinfo")) != len(second.findall("tripinfo"))
