import xml.etree.ElementTree as ET
from collections import Counter
from itertools import pairwise

import pytest

from signalctl.errors import InputError
from signalctl.importers.counts.designs import CountSource
from signalctl.importers.counts.window import When
from signalctl.importers.fit import geh
from signalctl.importers.networks import RandomTrips, import_onto_network, import_osm
from signalctl.importers.sumo_files import read_net
from signalctl.scenario.spec import load
from signalctl.sumo_tools import run_tool

MOVEMENTS = [approach + turn for approach in ("NB", "SB", "EB", "WB") for turn in "LTR"]
QUARTER = When(start="07:00", end="07:15")


def sheet(*junctions):
    """Two quarters of an hour in which each movement has a count of its own."""
    rows = [
        f"{name},{clock}," + ",".join(str(5 + extra + 2 * i) for i in range(12))
        for extra, name in enumerate(junctions)
        for clock in ("7:00", "7:15")
    ]
    return "\n".join([f"site,time,{','.join(MOVEMENTS)}", *rows])


def crossroads(signal=True, turn=(0.002, 0)):
    north, east = turn
    ends = [(north, east), (-north, -east), (-east, north), (east, -north)]
    nodes = "".join(f'<node id="{i}" lat="{lat}" lon="{3 + lon}"/>' for i, (lat, lon) in enumerate(ends, 2))
    tag = '<tag k="highway" v="traffic_signals"/>' * signal
    ways = "".join(
        f'<way id="{a}"><nd ref="{a}"/><nd ref="1"/><nd ref="{a + 1}"/><tag k="highway" v="primary"/>'
        f'<tag k="name" v="{name}"/></way>'
        for a, name in ((2, "Main"), (4, "Elm"))
    )
    return f'<osm version="0.6"><node id="1" lat="0" lon="3">{tag}</node>{nodes}{ways}</osm>'


def turns_due(folder):
    demand, warmup_s = ET.parse(folder / "demand.rou.xml"), load(folder / "scenario.yaml").warmup_s
    edges = {route.get("id"): route.get("edges").split() for route in demand.iter("route")}
    routes = [edges[each.get("route")] for each in demand.iter("vehicle") if float(each.get("depart")) >= warmup_s]
    return Counter(turn for route in routes for turn in pairwise(route))


def test_geh_by_hand():
    assert (geh(250, 150), geh(0, 0)) == (pytest.approx(50**0.5), 0)


def test_demand_is_fitted_to_neighbouring_junctions_whose_counts_disagree(write, tmp_path):
    grid = ("--grid", "--grid.x-number", 2, "--grid.y-number", 2, "--grid.length", 200, "--grid.attach-length", 200)
    run_tool("netgenerate", *grid, "-L", 2, "--tls.set", "A0,B0", "-o", tmp_path / "grid.net.xml")
    source = CountSource(write(sheet("A0", "east")), ["A0", "east=B0"], When(start="7:00", end="7:30"))
    fit = import_onto_network(source, tmp_path / "grid.net.xml", tmp_path / "out").fit
    turns = {(each.junction, each.movement): each.turn for each in fit.movements}
    assert (turns["A0", "NBR"], turns["east", "EBL"]) == (("bottom0A0", "A0B0"), ("A0B0", "B0B1"))
    assert fit.is_good and fit.good_movements == 24
    due = turns_due(tmp_path / "out")
    assert all(due[each.turn] == each.counted for each in fit.movements)
    assert "left0A0 A0B0 B0right0" in (tmp_path / "out" / "demand.rou.xml").read_text(), "some vehicles pass both"
    with pytest.raises(InputError, match=r"no junction east\. Pair them with --junction east=ID"):
        import_onto_network(CountSource(source.path), tmp_path / "grid.net.xml", tmp_path / "out")


def test_trucks_buses_and_pedestrians_reach_a_network(write, tmp_path):
    grid = ("--grid", "--grid.number", 1, "--grid.attach-length", 200, "--tls.set", "A0")
    run_tool("netgenerate", *grid, "--sidewalks.guess", "--crossings.guess", "-o", tmp_path / "grid.net.xml")
    counts = write("Time,NBT,NBT Trucks,NBT Buses,EBT,NB Peds\n7:00-7:15,60,12,3,40,30")
    import_onto_network(CountSource(counts, when=QUARTER), tmp_path / "grid.net.xml", tmp_path / "out", warmup_s=0)
    run_tool("sumo", "-c", "scenario.sumocfg", "--end", 1100, "--tripinfo-output", "../trips.xml", cwd=tmp_path / "out")
    trips = ET.parse(tmp_path / "trips.xml")
    assert Counter(trip.get("vType") for trip in trips.iter("tripinfo")) == {
        "DEFAULT_VEHTYPE": 85,
        "truck": 12,
        "bus": 3,
    }
    assert 15 < len(trips.findall("personinfo")) < 45


def test_a_map_gets_signals_and_labelled_random_trips(write, tmp_path):
    result = import_osm(write(crossroads(), "a, b.osm"), tmp_path / "out", RandomTrips(600, 300), warmup_s=0)
    assert result.signals == {"1": "Elm & Main"}
    scenario = load(tmp_path / "out" / "scenario.yaml")
    assert "random trips" in scenario.name and "RANDOM TRIPS" in scenario.description
    assert "Inserted: 50" in run_tool("sumo", "-c", scenario.sumocfg, "--end", 400, "--duration-log.statistics")


def test_counts_on_diagonal_streets_need_a_bearing(write, tmp_path):
    diagonal, counts = write(crossroads(turn=(0.002, 0.002)), "map.osm"), write(sheet("7"))
    with pytest.raises(InputError, match="--north"):
        import_osm(diagonal, tmp_path / "out", CountSource(counts, when=QUARTER))
    assert not (tmp_path / "out").exists()
    fit = import_osm(diagonal, tmp_path / "out", CountSource(counts, when=QUARTER), north_deg=45).fit
    before = read_net(tmp_path / "out" / "network.net.xml").getEdge(fit.movements[0].turn[0])
    assert (before.getFromNode().getID(), fit.good_movements) == ("3", 12)


@pytest.mark.parametrize(
    ("text", "message"),
    [(crossroads(signal=False), "has a signal"), (crossroads()[:200], "not an OpenStreetMap"), ("", "not an Open")],
)
def test_unusable_maps(write, tmp_path, text, message):
    with pytest.raises(InputError, match=f"map.osm: .*{message}"):
        import_osm(write(text, "map.osm"), tmp_path / "out", RandomTrips())


def test_a_real_map(real_data, tmp_path):
    assert len(import_osm(real_data / "osm" / "chicago.osm.xml.gz", tmp_path, RandomTrips()).signals) == 9
