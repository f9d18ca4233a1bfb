import re

import numpy as np
import pytest

from signalctl.episode.loop import Site
from signalctl.episode.run import run_episode
from signalctl.retiming.plan import present_timing, split, with_plan, write_plan
from signalctl.retiming.sequences import keeps_rules, sequences_of
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_switches

LEFT_PHASE = [
    ("GGgrrrGGgrrr", 30),
    ("yygrrryygrrr", 4),
    ("rrGrrrrrGrrr", 8),
    ("rryrrrrryrrr", 4),
    ("rrrrrrrrrrrr", 2),
    ("rrrGGgrrrGGg", 30),
    ("rrryyyrrryyy", 4),
    ("rrrrrrrrrrrr", 2),
]


def sequences(config, overrides=None, fixed_order=False, permit_lefts=False):
    network = Site.of(load(config, overrides)).network
    return network.signals[0], sequences_of(network, network.signals[0], fixed_order, permit_lefts)


def test_the_own_sequence_comes_first_and_keeps_its_changes(crossroads):
    _, (own, *_) = sequences(crossroads(LEFT_PHASE))
    assert list(zip(own.states, own.present_s, strict=True)) == LEFT_PHASE
    assert own.greens == (0, 2, 5)
    assert own.least_s == (5, 4, 5, 4, 2, 5, 4, 2)


def test_a_protected_phase_is_kept_unless_asked_otherwise(crossroads):
    config = crossroads(LEFT_PHASE)
    assert {len(found.greens) for found in sequences(config)[1]} == {3}
    assert {len(found.greens) for found in sequences(config, permit_lefts=True)[1]} == {2, 3}
    assert {len(found.greens) for found in sequences(config, fixed_order=True, permit_lefts=True)[1]} == {3}


def test_rules_replace_the_own_changes_and_cycle(crossroads):
    signal, found = sequences(crossroads(LEFT_PHASE), {"rules.yellow_s": 5, "rules.max_cycle_s": 60})
    for sequence in found:
        assert {s for state, s in zip(sequence.states, sequence.least_s, strict=True) if "y" in state} == {5}
    assert present_timing(signal, found[0], 30).cycle_s == 60


def test_a_green_split_over_the_end_of_the_program_is_one_interval(crossroads):
    signal, (own, *_) = sequences(crossroads([*LEFT_PHASE, ("GGgrrrGGgrrr", 10)]))
    assert present_timing(signal, own, 30).offset_s == 84
    assert (len(own.states), own.present_s[0]) == (8, 40)


@pytest.mark.parametrize("name", ["bologna-acosta-persons", "chicago", "ingolstadt7"])
def test_any_split_of_any_sequence_passes_the_audit(real_scenarios, name):
    network, rng = Site.of(load(real_scenarios[name], {"end_s": 1e6})).network, np.random.default_rng(1)
    for signal in network.signals:
        for sequence in sequences_of(network, signal, False, True):
            for cycle_s in (rng.integers(30, 120), int(signal.limits.max_cycle_s)):
                timing = split(sequence, cycle_s, rng.random(len(sequence.states)) ** 3)
                assert timing.cycle_s == max(cycle_s, sum(sequence.least_s))
                assert keeps_rules(signal, sequence.states, timing.durations_s)


def test_a_plan_for_a_dual_ring_keeps_every_yellow_and_red_clearance(cases):
    signal, found = sequences(cases / "dual-ring/nema.sumocfg")
    for sequence in found:
        seconds = [state for state, s in zip(sequence.states, sequence.least_s, strict=True) for _ in range(s)] * 2
        links = ["".join(column) for column in zip(*seconds, strict=True)]
        for link in np.flatnonzero(~signal.links.is_crossing):
            for ending in re.finditer("(G(?!G)|g(?![gG]))(y*)(?=[^y])", links[link]):
                yellow_s = signal.limits.arrow_yellow_s if ending[1] == "G" else signal.limits.yellow_s
                assert len(ending[2]) >= yellow_s[link]
                for rival in np.flatnonzero(signal.links.foes[link] & ~signal.shown.together[link]):
                    assert not set(links[rival][ending.end() :][:2]) & set("Gg")


@pytest.mark.parametrize("name", ["waut2", "state"])
def test_no_timetable_or_saved_state_displaces_a_plan(cases, tmp_path, name):
    scenario = load(cases / f"config/{name}.sumocfg")
    for retimed in ("0-retimed", "0-retimed-retimed"):
        site = Site.of(scenario)
        [own, *_] = sequences_of(site.network, site.network.signals[0], False)
        write_plan(tmp_path / f"{retimed}.xml", site.network.signals, (split(own, 30, own.present_s),))
        scenario = with_plan(site, tmp_path / f"{retimed}.xml")
        result = run_episode(scenario, "shipped", 1, tmp_path / "out")
        assert [program for _, program in read_switches(tmp_path / "out/signals.xml")["A0"]] == [retimed]
        assert result["delay_s"] < 12 and not result["violations"] and not result["findings"]
