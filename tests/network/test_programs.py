"""Programs as users bring them, each read for what it means."""

import numpy as np
import pytest

from signalctl import sumo_tools
from signalctl.episode.loop import Site
from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_switches


def signal_of(config, **keys):
    [signal] = Site.of(load(config, keys)).network.signals
    return signal


@pytest.fixture
def run(cases, tmp_path):
    def result_of(name, agent, **keys):
        return run_episode(load(cases / f"{name}.sumocfg", keys), agent, 1, tmp_path / "out")

    return result_of


def test_a_dual_ring_has_its_cycle_every_pair_and_each_phases_own_timings(cases):
    signal = signal_of(cases / "dual-ring/nema.sumocfg")
    limits = signal.limits
    assert signal.program.cycle_s == limits.max_cycle_s == 120
    assert [phase.name for phase in signal.own_phases] == ["1+5", "2+6", "3+7", "3+8", "4+8"]
    assert {phase.name for phase in signal.phases[5:]} == {"1+6", "2+5", "4+7"}
    through_2, through_4, left_3 = 8, 12, 6
    assert limits.min_green_s[[through_2, through_4, left_3]].tolist() == [15, 8, 5]
    assert (limits.yellow_s[through_2], limits.yellow_s[left_3], limits.arrow_yellow_s[left_3]) == (5, 4, 3)


def test_the_policy_beats_a_dual_ring_that_keeps_its_own_timings(run):
    shipped, tmrl = (run("dual-ring/nema", agent, end_s=1200) for agent in ("shipped", "tmrl"))
    assert shipped["violations"] == tmrl["violations"] == 0
    assert tmrl["delay_s"] < shipped["delay_s"]


def test_a_lagging_left_does_not_hide_the_main_pair(cases, run):
    assert "2+6" in [phase.name for phase in signal_of(cases / "programs/nema_leadlag.sumocfg").phases]
    assert run("programs/nema_leadlag", "tmrl", end_s=900)["delay_s"] < 25


def test_rings_that_let_conflicting_phases_meet_are_refused(cases):
    with pytest.raises(InputError, match=r"nema_shifted.*rings of signal 'C', '1 2 \| 4' and '6 7 \| 8'.*2\+7"):
        signal_of(cases / "programs/nema_shifted.sumocfg")


def test_an_actuated_walk_is_its_minimum_and_not_its_duration(run):
    walk, control = (run(f"walk/{name}", "tmrl", end_s=900)["delay_s"] for name in ("walk", "control"))
    assert walk == control < 0.7 * run("walk/walk", "shipped", end_s=900)["delay_s"]


def test_placeholder_times_give_way_to_the_defaults(cases, run):
    limits = signal_of(cases / "programs/placeholder.sumocfg").limits
    assert limits.yellow_s.max() <= 6 and limits.max_cycle_s == 120
    result = run("programs/placeholder", "tmrl", end_s=900)
    assert result["delay_s"] < 10 and "placeholders" in str(result["notes"])


def test_the_minimum_green_is_that_of_the_links_shortest_green(cases):
    assert signal_of(cases / "programs/two_greens.sumocfg").limits.min_green_s[:4].tolist() == [13, 5, 13, 13]


@pytest.mark.parametrize("name", ["programs/two_greens", "programs/nema_yellows", "programs/fraction", "config/state"])
def test_a_sound_program_has_no_violation(run, name):
    result = run(name, "shipped")
    assert result["violations"] == 0
    assert ("cut a yellow of 3.6 s" in str(result["notes"])) == name.endswith("fraction")


def test_a_timetables_abrupt_switch_is_a_finding(run):
    result = run("config/x", "shipped", **{"sumo_options.additional-files": "waut.add.xml"})
    assert result["violations"] == 0 and "timetable" in result["findings"]["A0"][0]


def test_a_programs_shortfall_is_one_finding_and_no_violation(run):
    result = run("dual-ring/nema", "shipped", end_s=400)
    assert result["violations"] == 0
    [finding] = result["findings"]["J"]
    assert "6 s after a walk that needs 15 s (links 14, 15, 16, 17)" in finding


@pytest.mark.parametrize(("name", "plain"), [("waut2", "x"), ("state", "nostate")])
def test_no_timetable_or_saved_state_displaces_the_actuated_program(run, tmp_path, name, plain):
    delay_s = run(f"config/{name}", "actuated")["delay_s"]
    assert len(read_switches(tmp_path / "out/signals.xml")["A0"]) == 1
    assert delay_s == pytest.approx(run(f"config/{plain}", "actuated")["delay_s"], abs=1.5)


def test_a_saved_state_chooses_the_program(cases):
    logic = (cases / "config/waut.add.xml").read_text().split("<WAUT")[0]
    (cases / "config/later.add.xml").write_text(logic + "</additional>")
    keys = {"sumo_options.additional-files": "later.add.xml"}
    assert [signal_of(cases / f"config/{name}.sumocfg", **keys).program.id for name in ("x", "state")] == ["peak", "0"]


def test_geometry_gives_the_conflicts_that_sumo_does_not_list(cases):
    listed, unlisted = (signal_of(cases / f"junction/{name}.sumocfg") for name in ("base", "unreg"))
    rivals = listed.links.foes & ~listed.shown.together
    assert unlisted.links.foes[rivals].all()
    assert (unlisted.limits.clearance_s == listed.limits.clearance_s)[rivals].all()
    assert (unlisted.links.opposed >= listed.links.opposed).all()


def test_a_clearance_is_never_borrowed_from_a_pair_that_moves_together(real_scenarios):
    [signal] = Site.of(load(real_scenarios["bologna-acosta"], {"signals": ["219"]})).network.signals
    # Link 6 starts during their yellow.
    assert (signal.limits.clearance_s[12:15][:, [1, 2, 8, 9, 10]] == 3).all()


@pytest.mark.parametrize("kind", ["static", "actuated", "NEMA"])
@pytest.mark.parametrize("options", ["", "--lefthand", "--sidewalks.guess --crossings.guess"])
def test_netconverts_own_programs_are_sound_and_beaten(tmp_path, kind, options):
    shape = "--grid --grid.number 1 --grid.attach-length 200 -L 2 --turn-lanes 1 --tls.set A0"
    sumo_tools.run_tool("netgenerate", *f"{shape} --tls.default-type {kind} {options} -o net.xml".split(), cwd=tmp_path)
    legs, flows = ("top0", "right0", "bottom0", "left0"), ""
    for start, end in np.argwhere(~np.eye(4, dtype=bool)):
        way = f'from="{legs[start]}A0" to="A0{legs[end]}"'
        flows += f'<flow id="{start}{end}" {way} end="400" probability="{0.08 if (start - end) % 2 == 0 else 0.02}"/>'
        if "crossings" in options:
            flows += f'<personFlow id="p{start}{end}" end="400" probability="0.004" departPos="-9">'
            flows += f'<walk {way} arrivalPos="9"/></personFlow>'
    (tmp_path / "r.xml").write_text(f"<routes>{flows}</routes>")
    files = '<net-file value="net.xml"/><route-files value="r.xml"/><end value="400"/>'
    (tmp_path / "x.sumocfg").write_text(f"<configuration>{files}</configuration>")
    shipped, tmrl = (run_episode(load(tmp_path / "x.sumocfg"), a, 1, tmp_path / a) for a in ("shipped", "tmrl"))
    assert shipped["violations"] == tmrl["violations"] == 0
    assert tmrl["delay_s"] < shipped["delay_s"]
