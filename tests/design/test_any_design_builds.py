"""Whatever the model accepts either builds and runs, or is refused by junction and key."""

import subprocess
from itertools import permutations

import sumolib
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from signalctl import sumo_tools
from signalctl.design import names
from signalctl.design.defaults import complete
from signalctl.design.file import parse_design, to_yaml
from signalctl.design.timing import Cabinet
from signalctl.design.writer import write_design
from signalctl.xml_file import elements
from signalctl.yaml_file import parse_yaml

IDS = ("12", "Main St & 5th", "Große Straße")


@st.composite
def approaches(draw, heading, legs, signal):
    """Lanes for any of the turns that the other legs offer, none of whose paths cross."""
    bends = {leg: (names.BEARING_DEG[heading] - names.BEARING_DEG[leg]) % 360 - 180 for leg in legs if leg != heading}
    by_bend = {135: "L2", 90: "L", 45: "L", 0: "T", -45: "R", -90: "R", -135: "R2"}
    leads = {by_bend[bend]: names.OPPOSITE[leg] for leg, bend in bends.items()}
    turns = sorted(draw(st.sets(st.sampled_from(sorted(leads)))), key=names.TURNS.index)
    lanes = []
    for turn in turns:
        if lanes and draw(st.booleans()):
            lanes[-1] += turn
        else:
            lanes.append(turn)
        lanes += [turn] * draw(st.sampled_from([0, 0, 0, 1, 2 * (len(lanes) < 4)]))
    keys = {
        "lanes": [lane + draw(st.sampled_from(["", "", " 10", " 60", " 900"])) for lane in lanes[:10]],
        "turns": {turn: leads[turn] for turn in turns},
        "speed": draw(st.sampled_from([15, 30, 60])),
        "left_turn": draw(st.sampled_from([None, "permitted", "protected", "protected-permitted", "split"])),
        "right_on_red": draw(st.booleans()),
        "channelised": draw(st.sampled_from([None, None, "yield", "free", "stop", "signal"])),
        "crosswalk": draw(st.booleans()),
        "exit_lanes": draw(st.sampled_from([None, None, 1, 3])),
        "sign": None if signal else draw(st.sampled_from([None, "stop", "yield"])),
    }
    served = {turn for lane in lanes[:10] for turn in turns if turn in lane and f"{turn}2" not in lane}
    return keys, {heading + turn: draw(st.sampled_from([0, 40, 400])) for turn in sorted(served) + ["U"] * bool(lanes)}


@st.composite
def designs(draw):
    junctions = {}
    spacing = draw(st.sampled_from([120, 300, 1500]))
    for number, name in enumerate(IDS[: draw(st.integers(1, 3))]):
        legs = sorted({"EB", "WB"} | draw(st.sets(st.sampled_from(names.HEADINGS), min_size=1, max_size=4)))
        control = draw(st.sampled_from(["signal", "signal", "signal", "signs", "roundabout"]))
        drawn = {heading: draw(approaches(heading, legs, control == "signal")) for heading in legs}
        if not drawn["EB"][0]["lanes"]:
            drawn["EB"][0].update(lanes=["T"], turns={})
        volumes = {name: volume for _, counts in drawn.values() for name, volume in counts.items()}
        junctions[name] = {
            "at": [number * spacing, draw(st.sampled_from([0, 0.2])) * spacing],
            "control": control,
            "approaches": {heading: keys for heading, (keys, _) in drawn.items()},
            "volumes": draw(st.sampled_from([{}, {"07:00-07:05": volumes}, {"07:00-07:05": volumes}])),
        }
        if number and control == junctions[IDS[0]]["control"] == "signal" and draw(st.booleans()):
            junctions[name]["controller"] = IDS[0]
    keys = {
        "units": draw(st.sampled_from(["us", "metric"])),
        "drive_on": draw(st.sampled_from(["right", "left"])),
        "seed": draw(st.sampled_from([None, 1])),
        "warmup": 0,
    }
    return parse_design(keys | {"junctions": junctions}, "drawn")


@settings(max_examples=25, phases=[Phase.generate])  # shrinking a failure would take minutes
@given(design=designs())
def test_it_builds_and_runs(design, tmp_path_factory):
    folder = tmp_path_factory.mktemp("design")
    (folder / "design.yaml").write_text(to_yaml(design), encoding="utf-8")
    written = write_design(design, folder)
    for each in (design, written.design):
        assert parse_design(parse_yaml(to_yaml(each), "written"), "written") == each
    assert complete(written.design) == written.design

    net = sumolib.net.readNet(str(folder / "scenario.net.xml"), withInternal=True, withPedestrianConnections=True)
    for logic in elements(folder / "scenario.net.xml", ("tlLogic",)):
        check_wiring(net, logic, written)
    command = [sumo_tools.binary("sumo"), "-c", written.sumocfg, "--end", str(written.begin_s + 300), "--no-step-log"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=sumo_tools.environment())
    assert done.returncode == 0, done.stderr


def check_wiring(net, logic, written):
    """Each link is the movement that the cabinet says, and of two foes that both go, one gives way."""
    cabinet = Cabinet.of(logic)
    host = next(name for name in written.design.junctions if names.sumo_id(name) == logic.get("id"))
    links = {
        link.getTLLinkIndex(): link
        for edge in net.getEdges()
        for lane in edge.getLanes()
        for link in lane.getOutgoing()
        if link.getTLSID() == logic.get("id")
    }
    assert sorted(links) == list(range(len(cabinet.at_rest)))
    for name, indices in cabinet.links.items():
        for link in map(links.get, indices):
            if turn := written.turns.get(names.located(name, host)):
                assert (link.getFrom().getID(), link.getTo().getID()) == turn
            else:
                assert link.getTo().getFunction() == "crossing"
    states = {phase.get("state") for phase in logic.iter("phase")}
    for one, other in permutations(links, 2):
        a, b, node = links[one], links[other], links[one].getJunction()
        if b.getJunction() is not node or a.getFrom() is b.getFrom():
            continue
        # Facing turns do not cross, though SUMO lists them as foes where several lanes leave them little room.
        facing = a.getDirection() == b.getDirection() in "lr" and a.getTo() is not b.getTo()
        if not facing and node.areFoes(node.getLinkIndex(a), node.getLinkIndex(b)):
            for letters in {state[one] + state[other] for state in states}:
                assert letters != "GG", (one, other)
                assert letters not in ("gG", "sG") or node.forbids(b, a), (one, other, letters)
