import xml.etree.ElementTree as ET
from itertools import combinations

import pytest

from signalctl.design import webster
from signalctl.errors import InputError
from signalctl.importers.junction import build_junction
from signalctl.importers.layout import Layout, assume_layout, read_layout
from signalctl.importers.movements import APPROACHES, MOVEMENTS
from signalctl.importers.phasing import webster_plan
from signalctl.importers.sumo_files import NETWORK, PLAN, read_net


def layout(**lanes):
    """A star after the lanes protects the left turn."""
    approaches = {
        name: {"lanes": text.rstrip("*").split(), "left_turn": "protected" if "*" in text else "permitted"}
        for name, text in lanes.items()
    }
    return Layout(junction="1", approaches=approaches)


def test_webster_by_hand():
    assert webster.cycle_s([0.3, 0.45], lost_s=10) == 80  # (1.5 x 10 + 5) / (1 - 0.75)
    assert webster.cycle_s([0.6, 0.6], lost_s=10) == 120
    assert webster.greens_s([0.3, 0.45], 70, [5, 5]) == [28, 42]
    assert webster.greens_s([0.01, 0.45], 70, [10, 10]) == [10, 60]
    assert webster.greens_s([0, 0], 30, [5, 10]) == [15, 15]
    assert (webster.yellow_s(13.9), webster.red_clearance_s(24, 10)) == (4, 2)


def test_two_phase_plan_by_hand():
    plan = webster_plan(layout(NB="T", EB="T T"), {"NBT": 810, "EBT": 1080}, {"NBT": 14, "EBT": 14})
    assert [(each.green_s, each.yellow_s, each.red_clearance_s) for each in plan.phases] == [(42, 4, 1), (28, 4, 1)]
    assert plan.volume_to_capacity == pytest.approx(0.75 * 80 / 70)


def test_busy_left_turns_are_protected_and_absent_movements_get_no_lane():
    assumed = assume_layout("1", {"NBL": 200, "NBT": 400, "SBL": 20, "SBT": 700, "SBR": 50})
    assert assumed == layout(NB="L T*", SB="L T TR")


@pytest.mark.parametrize(
    "junction",
    [
        layout(**dict.fromkeys(APPROACHES, "LTR")),
        layout(**dict.fromkeys(APPROACHES, "L L T T R*")),
        layout(**dict.fromkeys(APPROACHES, "L L L T R R*")),
        layout(NB="L TR*", SB="L TR", EB="L LT R*", WB="LTR"),
        layout(NB="L L R*", SB="L T R", EB="L T T T R*", WB="L L TR*"),
        layout(NB="L R", EB="TR", WB="L T*"),
        layout(NB="T", EB="T"),
        layout(NB="T", SB="T"),
    ],
)
def test_programs_are_safe_and_serve_every_link(tmp_path, junction):
    build_junction(tmp_path, junction, dict.fromkeys(MOVEMENTS, 100))
    node = read_net(tmp_path / NETWORK).getNode("J")
    links = {link.getTLLinkIndex(): node.getLinkIndex(link) for link in node.getConnections()}
    assert len(links) == sum(len(lane) for approach in junction.approaches.values() for lane in approach.lanes)
    states = [phase.get("state") for phase in ET.parse(tmp_path / PLAN).iter("phase")]
    for a, b in combinations(links, 2):
        if node.areFoes(links[a], links[b]) or node.areFoes(links[b], links[a]):
            assert not any(state[a] == state[b] == "G" for state in states)
    for link in links:
        letters = "".join(state[link] for state in states * 2).lower()
        assert "gyr" in letters and "gr" not in letters and "yg" not in letters


@pytest.mark.parametrize(
    ("approach", "message"),
    [
        ("{lanes: [T, L]}", "NB.lanes: the paths from T and L cross"),
        ("{lanes: [T]}", "no lane serves NBL"),
        ("{lanes: [LT], speed: 30}", "unknown key 'approaches.NB.speed'"),
    ],
)
def test_faults_in_an_edited_layout(write, approach, message):
    with pytest.raises(InputError, match=f"junction.yaml: .*{message}"):
        read_layout(write(f"junction: 1\napproaches:\n  NB: {approach}", "junction.yaml"), "1", {"NBL": 9, "NBT": 9})
