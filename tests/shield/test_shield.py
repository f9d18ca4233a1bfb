from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from signalctl import sumo_tools
from signalctl.agents import Agent
from signalctl.episode.loop import Site
from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.shield.audit import audit
from signalctl.shield.timing import Override

GAME = sumo_tools.home() / "tools" / "game"
ODD = [
    "A10KW",
    "corridor",
    "cross",
    "cross_demo",
    "fkk_in",
    "fokr_bs_demo",
    "grid6",
    "hiking/hiking",
    "ramp",
    "square",
]
CASES = Path(__file__).parents[1] / "cases"
USERS = [
    *("dual-ring/nema", "dual-ring/static", "junction/unreg", "walk/walk", "shared-lane/s"),
    *(f"programs/{name}" for name in ("nema_leadlag", "nema_yellows", "placeholder", "two_greens", "fraction")),
]
TWO_PHASES = [
    ("GGgrrrGGgrrr", 30),
    ("yyyrrryyyrrr", 4),
    ("r" * 12, 2),
    ("rrrGGgrrrGGg", 30),
    ("rrryyyrrryyy", 4),
    ("r" * 12, 2),
]

# Each burst is a way of asking, and for how many ticks.
BURSTS = st.lists(
    st.tuples(
        st.sampled_from(["stay", "flicker", "last moment", "any allowed"]), st.integers(0, 30), st.integers(1, 200)
    ),
    min_size=3,
    max_size=8,
)


def drive(site, bursts, pressing=0.0):
    """Each button is pressed with that chance a second, and stays so until its walk."""
    network, shield = site.network, site.shield()
    counts, first, rng = network.spans["phases"], network.spans["first_phase"], np.random.default_rng(len(bursts))
    crossings = [(lane.signal, lane.link_shares.argmax()) for lane in network.lanes if lane.is_crossing]
    logs, presses, pressed = [[] for _ in counts], [[] for _ in counts], np.zeros(len(crossings), bool)
    for manner, phase, ticks in bursts:
        for _ in range(ticks):
            time_s = shield.tick * network.tick_s
            if crossings and shield.tick:
                pressed &= [logs[number][-1][1][link] == "r" for number, link in crossings]
                for button in np.flatnonzero((rng.random(len(pressed)) < pressing) & ~pressed):
                    pressed[button] = True
                    presses[crossings[button][0]].append((time_s, crossings[button][1]))
                shield.call(pressed)
            requests = rng.integers(counts) if manner == "flicker" else phase % counts
            if manner in ("last moment", "any allowed"):
                for number, allowed in enumerate(np.split(shield.phases["allowed"], first[1:])):
                    present = shield.signals["phase"][number]
                    hold = manner == "last moment" and allowed[present]
                    requests[number] = present if hold else rng.choice(np.flatnonzero(allowed))
            for number, state in shield.apply(requests):
                logs[number].append((time_s, state))
            assert manner in ("stay", "flicker") or not shield.signals["override"].any()
    shield.presses = presses
    return logs, shield


def assert_no_violation(site, bursts):
    logs, shield = drive(site, bursts, pressing=(0.003, 0.03, 0.5)[bursts[0][1] % 3])
    fixed, end_s = site.scenario.rules.phase_order == "fixed", shield.tick * site.network.tick_s
    for signal, log, presses in zip(site.network.signals, logs, shield.presses, strict=True):
        assert audit(signal, log, end_s, fixed, presses).violations == []


@cache
def site_of(source, **rules):
    return Site.of(load(source, {"rules": rules, "end_s": 1e6}))


@pytest.mark.parametrize("name", ODD)
@settings(max_examples=8)
@given(bursts=BURSTS, order=st.sampled_from(["free", "fixed"]), tight=st.booleans())
def test_hostile_requests_break_no_rule_on_odd_programs(name, bursts, order, tight):
    rules = {"max_cycle_s": 100, "yellow_s": 4.5, "red_clearance_s": 1} if tight and name != "fkk_in" else {}
    site = site_of(GAME / f"{name}.sumocfg", phase_order=order, **rules)
    try:
        site.shield()
    except InputError:
        assume(not tight)
        raise
    assert_no_violation(site, bursts)


@settings(max_examples=8)
@given(bursts=BURSTS)
def test_hostile_requests_break_no_rule_where_links_are_never_green(tmp_path, bursts):
    # This network's own configuration has an option that SUMO no longer knows.
    (tmp_path / "x.sumocfg").write_text(f'<configuration><net-file value="{GAME}/bs3d/bs.net.xml"/></configuration>')
    assert_no_violation(site_of(tmp_path / "x.sumocfg"), bursts)


@pytest.mark.parametrize("name", USERS)
@settings(max_examples=6)
@given(bursts=BURSTS, order=st.sampled_from(["free", "fixed"]), combined=st.booleans())
def test_hostile_requests_break_no_rule_on_users_programs(name, bursts, order, combined):
    assert_no_violation(site_of(CASES / f"{name}.sumocfg", phase_order=order, combine_phases=combined), bursts)


@settings(max_examples=40)
@given(name=st.integers(0, 10), bursts=BURSTS, order=st.sampled_from(["free", "fixed"]))
def test_hostile_requests_break_no_rule_on_real_networks(real_scenarios, name, bursts, order):
    assert_no_violation(site_of(list(real_scenarios.values())[name], phase_order=order), bursts)


@settings(max_examples=80)
@given(
    greens=st.lists(
        st.tuples(st.text("GGgrrrs", min_size=12, max_size=12), st.integers(1, 40)), min_size=1, max_size=5
    ),
    all_red_s=st.integers(0, 3),
    step_s=st.sampled_from([1, 0.4]),
    max_cycle_s=st.integers(30, 120),
    order=st.sampled_from(["free", "fixed"]),
    bursts=BURSTS,
)
def test_any_program_is_either_refused_or_kept_within_the_rules(
    crossroads, greens, all_red_s, step_s, max_cycle_s, order, bursts
):
    program = []
    for (state, green_s), (following, _) in zip(greens, greens[1:] + greens[:1], strict=True):
        change = "".join(
            "y" if now in "Gg" and then not in "Gg" else now for now, then in zip(state, following, strict=True)
        )
        program += [(state, green_s, f'minDur="{green_s // 3 + 1}"'), (change, 3)] + [
            (change.replace("y", "r"), all_red_s)
        ] * (all_red_s > 0)
    config = crossroads(program, options=f'<step-length value="{step_s}"/>')
    site = Site.of(load(config, {"rules": {"max_cycle_s": max_cycle_s, "phase_order": order}}))
    try:
        site.shield()
    except InputError:
        assume(False)
    assert_no_violation(site, bursts)


class Flicker(Agent):
    def act(self, observation):
        return self.rng.integers(self.network.spans["phases"])


@pytest.mark.parametrize("name", ["fkk_in", "fokr_bs_demo", "grid6", "DRT", "rail_demo"])
def test_sumos_own_log_shows_no_violation(name, tmp_path):
    scenario = load(GAME / f"{name}.sumocfg", {"demand_scale": 0.05})
    scenario = load(scenario, {"end_s": Site.of(scenario).config.begin_s + (30 if name == "DRT" else 150)})
    assert run_episode(scenario, Flicker, 1, tmp_path)["violations"] == 0


def test_a_change_keeps_the_programs_yellow_and_all_red(crossroads):
    (log,), shield = drive(Site.of(load(crossroads(TWO_PHASES))), [("stay", 1, 20)])
    assert log == [(0, "GGgrrrGGgrrr"), (5, "yyyrrryyyrrr"), (9, "r" * 12), (11, "rrrGGgrrrGGg")]
    assert shield.signals["overrides"][0] == 5


def test_a_held_phase_gives_way_just_in_time_for_the_maximum_cycle(crossroads):
    site = Site.of(load(crossroads(TWO_PHASES), {"rules.max_cycle_s": 60}))
    (log,), _ = drive(site, [("stay", 0, 130)])
    assert [time_s for time_s, state in log if state[0] == "G"] == [0, 60, 120]
    assert [time_s for time_s, state in log if state[3] == "G"] == [49, 109]


@pytest.mark.parametrize(
    ("bursts", "reason"),
    [
        ([("stay", 1, 2)], Override.MIN_GREEN),
        ([("stay", 1, 7), ("stay", 0, 1)], Override.CLEARANCE),
        ([("stay", 0, 104)], Override.MAX_CYCLE),
    ],
)
def test_an_override_has_its_reason(crossroads, bursts, reason):
    _, shield = drive(Site.of(load(crossroads(TWO_PHASES))), bursts)
    assert shield.signals["override"][0] == reason


def test_the_oncoming_stream_ends_with_a_permissive_turn(crossroads):
    program = [
        ("GGgrrrGGgrrr", 30),
        ("yyyrrryyyrrr", 3),
        ("GGGrrrrrrrrr", 9),
        ("yyyrrrrrrrrr", 3),
        ("rrrGGgrrrGGg", 30),
        ("rrryyyrrryyy", 3),
    ]
    (log,), _ = drive(Site.of(load(crossroads(program))), [("stay", 1, 12)])
    assert [state for _, state in log] == ["GGgrrrGGgrrr", "yyyrrryyyrrr", "GGGrrrrrrrrr"]


def test_rules_that_cannot_all_hold_are_refused(crossroads):
    site = Site.of(load(crossroads(TWO_PHASES), {"rules.min_green_s": 30, "rules.max_cycle_s": 60}))
    with pytest.raises(InputError, match=r"signal 'C'.*cycle of 72 s"):
        site.shield()
