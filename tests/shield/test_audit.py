from itertools import accumulate

import pytest

from signalctl.episode import safety
from signalctl.episode.loop import ControlLoop, Site
from signalctl.scenario.spec import load
from signalctl.shield.audit import audit

NS, NS_YELLOW, RED, EW, EW_YELLOW = "GGgrrrGGgrrr", "yyyrrryyyrrr", "r" * 12, "rrrGGgrrrGGg", "rrryyyrrryyy"
PROGRAM = [(NS, 30), (NS_YELLOW, 4), (RED, 2), (EW, 30), (EW_YELLOW, 4), (RED, 2)]


def broken_rules(crossroads, shown, program=PROGRAM, fixed_order=False):
    (signal,) = Site.of(load(crossroads(program))).network.signals
    log, time_s = [], 0
    for state, duration_s in shown:
        log.append((time_s, state))
        time_s += duration_s
    return {violation.rule for violation in audit(signal, log, time_s, fixed_order).violations}


def test_the_program_itself_is_clean(crossroads):
    assert broken_rules(crossroads, PROGRAM * 3, fixed_order=True) == set()


@pytest.mark.parametrize(
    ("rule", "shown"),
    [
        ("min_green", [*PROGRAM[:3], (EW, 4), (EW_YELLOW, 4)]),
        ("yellow", [(NS, 30), (NS_YELLOW, 3), (RED, 3), (EW, 30)]),
        ("yellow", [(NS, 30), (RED, 6), (EW, 30)]),
        ("clearance", [(NS, 30), (NS_YELLOW, 4), (RED, 1), (EW, 30)]),
        ("clearance", [(NS, 30), (NS_YELLOW, 2), ("yyyGGgyyyGGg", 2), (EW, 30)]),
        ("max_cycle", [(NS, 121)]),
        ("max_cycle", [*PROGRAM, (NS, 79), *PROGRAM[1:], (NS, 9)]),
        ("conflict", [("GGgrrgGGgrrr", 30)]),
        ("yellow_trap", [(NS, 30), ("yyyrrrGGgrrr", 4), ("rrrrrrGGgrrr", 4)]),
        ("letter", [("GGgRrrGGgrrr", 30)]),
    ],
)
def test_a_planted_fault_is_caught(crossroads, rule, shown):
    assert broken_rules(crossroads, shown) == {rule}


def test_priority_for_a_permissive_turn_is_caught(crossroads):
    assert broken_rules(crossroads, [("GGGrrrGGgrrr", 30)]) == {"priority", "letter"}


def test_a_missing_red_amber_is_caught(crossroads):
    program = [*PROGRAM[:3], ("rrruuurrruuu", 1), *PROGRAM[3:]]
    assert broken_rules(crossroads, program * 2, program) == set()
    assert broken_rules(crossroads, [(NS, 30), (NS_YELLOW, 4), (RED, 3), (EW, 9)], program) == {"red_amber"}


def test_a_skipped_phase_is_caught_under_fixed_order(crossroads):
    legs = [
        [("rrr" * leg + letters + "rrr" * (3 - leg), s) for letters, s in (("GGG", 10), ("yyy", 3))] for leg in range(4)
    ]
    program, skipping = sum(legs, []), legs[0] + legs[2] + legs[3]  # noqa: RUF017
    assert broken_rules(crossroads, skipping, program) == set()
    assert broken_rules(crossroads, skipping, program, fixed_order=True) == {"phase_order"}


def test_violations_come_from_what_sumo_showed(crossroads):
    with ControlLoop(Site.of(load(crossroads(PROGRAM), {"end_s": 60})), 1, control="shipped") as loop:
        while not loop.done:
            if loop.time_s == 32:
                loop.simulator.api.trafficlight.setPhase("C", 2)
            loop.step()
        loop.finish()
        figures = safety.figures(loop)
    assert figures["violations_by_rule"] == {"yellow": 6}
    assert figures["longest_red_s"] == 34


ARROWS, WALK, THROUGH = "srrGsrrsrrGsrrrrrr", "gGGgsrrgGGgsrrrGrG", "gGGgsrrgGGgsrrrrrr"
ENDING, ALL_RED, CROSS = "yyyysrryyyysrrrrrr", "srrrsrrsrrrsrrrrrr", "srrrgGgsrrrgGgrrrr"
CLEAR, CROSS_CLEAR = [(ENDING, 5), (ALL_RED, 2)], [("srrryyysrrryyyrrrr", 4), (ALL_RED, 2)]
PROTECTING = [("yyygsrryyygsrrrrrr", 5), ("srrgsrrsrrgsrrrrrr", 2)]


@pytest.mark.parametrize(
    ("rules", "shown", "presses"),
    [
        (set(), [(ALL_RED, 1), (WALK, 7), (THROUGH, 2), *CLEAR, (CROSS, 9)], [(0, 15)]),
        ({"pedestrian_clearance"}, [(WALK, 7), *CLEAR, (CROSS, 9)], []),
        ({"walk"}, [(ALL_RED, 1), (WALK, 6), (THROUGH, 20)], []),
        ({"walk_due"}, [(THROUGH, 50), *CLEAR, (CROSS, 9), *CROSS_CLEAR] * 2, [(5, 14)]),
        ({"min_arrow"}, [(THROUGH, 9), *PROTECTING, (ARROWS, 1), ("srrysrrsrrysrrrrrr", 4)], []),
        ({"red_revert"}, [(THROUGH, 9), (ENDING, 5), (ALL_RED, 1), (THROUGH, 9)], []),
        ({"red_revert"}, [(THROUGH, 9), (ENDING, 5), (THROUGH, 9)], []),
        ({"arrow_clearance"}, [(ARROWS, 9), ("srrgsrrsrrgsrrrrrr", 5), (THROUGH, 9)], []),
        ({"yellow"}, [(THROUGH, 9), ("yyyysrryyyysrrrrrr", 4), ("yyyrsrryyyrsrrrrrr", 1), (ALL_RED, 9)], []),
    ],
)
def test_a_planted_fault_with_arrows_or_walks_is_caught(cases, rules, shown, presses):
    (signal,) = Site.of(load(cases / "dual-ring/static.sumocfg")).network.signals
    *starts_s, end_s = accumulate((duration_s for _, duration_s in shown), initial=0)
    log = list(zip(starts_s, (state for state, _ in shown), strict=True))
    assert {violation.rule for violation in audit(signal, log, end_s, presses=presses).violations} == rules
