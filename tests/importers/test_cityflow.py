import copy
import json
from xml.etree import ElementTree

import pytest
import sumolib
from hypothesis import given, settings
from hypothesis import strategies as st

import signalctl
from signalctl.errors import InputError
from signalctl.importers.cityflow import files, import_cityflow
from signalctl.importers.cityflow.streets import Streets
from signalctl.importers.cityflow.traffic import Traffic

AT = {"W": (-200, 0), "A": (0, 0), "B": (200, 0), "E": (400, 0), "N": (0, 200), "S": (0, -200), "T": (200, 200)}
# A is a crossroads with a one-way street from N to S. B is a T without a signal.
ROADS = ["WA", "AW", "AB", "BA", "NA", "AS", "BE", "EB", "TB", "BT"]
LINKS = {
    "A": [
        ("go_straight", "WA", "AB", 0),
        ("go_straight", "BA", "AW", 1),
        ("turn_left", "BA", "AS", 0),
        ("turn_right", "WA", "AS", 1),
        ("go_straight", "NA", "AS", 1),
        ("turn_left", "NA", "AB", 0),
        ("turn_right", "NA", "AW", 1),
    ],
    "B": [("go_straight", "AB", "BE", 1), ("turn_left", "AB", "BT", 0), ("go_straight", "EB", "BA", 0)],
}
PHASES = {"A": [(5, [3]), (20, [0, 1, 2, 3]), (30, [3]), (15, [3, 4, 5]), (10, [2, 3])], "B": [(30, [0, 1, 2])]}


def point(x, y):
    return {"x": x + 500_000.5, "y": y + 4_000_000.5}


def road(name):
    bends = [point(20, 100), point(20, 100), point(0, 50)] if name == "NA" else []
    return {
        "id": name,
        "startIntersection": name[0],
        "endIntersection": name[1],
        "points": [point(*AT[name[0]]), *bends, point(*AT[name[1]])],
        "lanes": [{"width": 4, "maxSpeed": 11.111}] * 2,
    }


def intersection(name):
    links = [
        {
            "type": kind,
            "startRoad": start,
            "endRoad": end,
            "laneLinks": [{"startLaneIndex": lane, "endLaneIndex": to} for to in (0, 1)],
        }
        for kind, start, end, lane in LINKS.get(name, [])
    ]
    phases = [{"time": time_s, "availableRoadLinks": green} for time_s, green in PHASES.get(name, [])]
    return {
        "id": name,
        "point": point(*AT[name]),
        "virtual": not links,
        "roadLinks": links,
        "trafficLight": {"lightphases": phases},
    }


def flow(route, start=0, end=0, interval=1, **vehicle):
    return {"vehicle": vehicle, "route": route.split(), "interval": interval, "startTime": start, "endTime": end}


ROADNET = {"intersections": list(map(intersection, AT)), "roads": list(map(road, ROADS))}
FLOWS = [
    flow("WA AB BE", 170, 170, length=7),
    flow("NA BT", 0, 100, 10),  # It leaves out AB.
    flow("EB BA AS", 5, 60, 7.5),
    flow("WA AS", 30, 30, 0),
    flow("TB BE", 0, 1),  # No link leads on from TB.
]


@pytest.fixture
def imported(write, tmp_path):
    def run(roadnet=ROADNET, flows=FLOWS, **options):
        paths = write(json.dumps(roadnet), "roadnet.json"), write(json.dumps(flows), "peak.json")
        return import_cityflow(*paths, tmp_path / "out", **options)

    return run


def test_an_irregular_network_keeps_its_lanes_phases_and_vehicles(imported, tmp_path):
    said = " ".join(imported().description)
    assert "1 signal(s), and 21 vehicle(s) in 3 minute(s). Another 2 are left out" in said
    assert "1 turn(s) that no phase serves" in said
    net = sumolib.net.readNet(str(tmp_path / "out" / "scenario.net.xml"), withPrograms=True)
    assert {link.getFromLane().getID() for link in net.getEdge("BA").getConnections(net.getEdge("AS"))} == {"BA_1"}
    assert not net.getEdge("TB").getOutgoing()
    assert (220, 300) in net.getEdge("NA").getRawShape()
    [signal] = net.getTrafficLights()
    steps = signal.getPrograms()["0"].getPhases()
    assert [step.duration for step in steps] == [20, 3, 2, 15, 3, 2, 10, 3, 2]
    letters = {
        (start.getEdge().getID(), end.getEdge().getID()): "".join(step.state[index] for step in steps)
        for start, end, index in signal.getConnections()
    }
    assert letters["WA", "AB"] == "Gyrrrrrrr"
    assert letters["BA", "AS"] == "gyrrrrGyr"
    assert letters["WA", "AS"] == "ggggggggg"

    result = signalctl.run(
        tmp_path / "out" / "scenario.yaml", "shipped", out=tmp_path / "run", overrides={"end_s": 400}
    )
    assert (result["vehicles"], result["unfinished"], result["violations"]) == (21, 0, 0)
    trips = {trip.get("id"): trip for trip in ElementTree.parse(tmp_path / "run" / "tripinfo.xml").iter("tripinfo")}
    assert trips["flow_1_10"].get("arrivalLane").startswith("BT")
    assert float(trips["flow_1_10"].get("depart")) == 100
    assert trips["flow_0_0"].get("vType") != trips["flow_1_0"].get("vType")


@pytest.mark.parametrize(("until_s", "vehicles", "end_s"), [(None, 720, 3600), (120, 24, 120)])
def test_an_endless_flow_ends(until_s, vehicles, end_s):
    roads = Streets(files.Roadnet.model_validate(ROADNET)).roads
    traffic = Traffic([files.Flow.model_validate(flow("WA AB", 0, -1, 5))], roads, until_s)
    assert (len(traffic.departures), traffic.end_s) == (vehicles, end_s)


def test_fewer_phases_still_serve_every_turn():
    [signal] = Streets(files.Roadnet.model_validate(ROADNET), most_phases=1).signals
    assert signal.greens_s == [20, 15]


def changed(content, path, value):
    content = place = copy.deepcopy(content)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return content


A = ("intersections", 1)


@pytest.mark.parametrize(
    ("roadnet", "flows", "message"),
    [
        (FLOWS, ROADNET, "roadnet.json: expected CityFlow's road network"),
        ({"roads": []}, FLOWS, "roadnet.json: intersections: Field required"),
        (changed(ROADNET, ("roads", 0, "endIntersection"), "X"), FLOWS, "roadnet.json: road 'WA': .* 'X'"),
        (changed(ROADNET, ("roads", 1, "id"), "WA"), FLOWS, "road 'WA' is listed twice"),
        (changed(ROADNET, (*A, "roadLinks", 0, "endRoad"), "BE"), FLOWS, "'A': road link 0: no road 'BE' starts"),
        (changed(ROADNET, (*A, "roadLinks", 0, "laneLinks", 0, "endLaneIndex"), 2), FLOWS, "joins a lane that"),
        (ROADNET, [flow("WA road_9")], "peak.json: flow 0: the road network has no road 'road_9'"),
        (ROADNET, [flow("WA", 0, 9, 0)], "peak.json: flow 0: its interval"),
        (ROADNET, [flow("WA", 0, 1e7, 0.01)], "peak.json: more vehicles than the limit"),
        (ROADNET, [flow("AS WA")], "peak.json: no route can be driven"),
        (ROADNET, [], "peak.json: no vehicle departs"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(imported, tmp_path, roadnet, flows, message):
    with pytest.raises(InputError, match=message):
        imported(roadnet, flows)
    assert not (tmp_path / "out").exists()


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([0, 3, 5, 30]), st.lists(st.integers(0, 6))), max_size=6))
def test_any_phases_serve_every_open_turn_and_end_it_with_a_yellow(phases):
    light = {"lightphases": [{"time": time_s, "availableRoadLinks": green} for time_s, green in phases]}
    streets = Streets(files.Roadnet.model_validate(changed(ROADNET, (*A, "trafficLight"), light)))
    ever_green = {link for time_s, green in phases if time_s for link in green}
    assert len(streets.nodes["A"].movements) == (len(ever_green) if streets.signals else 7)
    for signal in streets.signals:
        states = [signal.state(phase) for phase in signal.phases()]
        for column in map("".join, zip(*states, states[0], strict=True)):
            assert "g" in column.lower()
            assert "gr" not in column.lower()


def test_jinan_has_all_its_vehicles(real_data, command, tmp_path):
    folder = real_data / "cityflow" / "jinan"
    done = command("import", "cityflow", folder / "roadnet_3_4.json", folder / "anon_3_4_jinan_real.json")
    assert "12 signal(s), and 6,295 vehicle(s) in 60 minute(s)" in done.stdout
    assert (tmp_path / "imported" / "scenario.rou.xml").read_text().count("<vehicle ") == 6295
    result = signalctl.run(tmp_path / "imported" / "scenario.yaml", "shipped", overrides={"end_s": 60})
    assert (result["violations"], result["findings"]) == (0, {})
