import numpy as np
import pytest

from signalctl.episode.loop import Site
from signalctl.retiming.plan import present_timing, split
from signalctl.retiming.sequences import keeps_rules, sequences_of
from signalctl.scenario.spec import load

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


def sequences(config, overrides=None, fixed_order=False):
    network = Site.of(load(config, overrides)).network
    return network.signals[0], sequences_of(network, network.signals[0], fixed_order)


def test_the_own_sequence_comes_first_and_keeps_its_changes(crossroads):
    _, (own, *_) = sequences(crossroads(LEFT_PHASE))
    assert list(zip(own.states, own.present_s, strict=True)) == LEFT_PHASE
    assert own.greens == (0, 2, 5)
    assert own.least_s == (5, 4, 5, 4, 2, 5, 4, 2)


def test_a_protected_phase_is_optional_unless_the_order_is_fixed(crossroads):
    config = crossroads(LEFT_PHASE)
    assert {len(found.greens) for found in sequences(config)[1]} == {2, 3}
    assert {len(found.greens) for found in sequences(config, fixed_order=True)[1]} == {3}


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
        for sequence in sequences_of(network, signal, False):
            for cycle_s in (rng.integers(30, 120), int(signal.limits.max_cycle_s)):
                timing = split(sequence, cycle_s, rng.random(len(sequence.states)) ** 3)
                assert timing.cycle_s == max(cycle_s, sum(sequence.least_s))
                assert keeps_rules(signal, sequence.states, timing.durations_s)
