import random

import pytest

from signalctl.design.cycle import lay_out
from signalctl.design.timing import Timing
from signalctl.retiming.day import Day
from signalctl.retiming.problem import Freedom, Problem
from signalctl.retiming.tuning import Tuner

LANES = {"lanes": ["L 60", "T", "TR"], "crosswalk": True}
VOLUMES = {"am": {heading + turn: 100 for heading in ("NB", "SB", "EB", "WB") for turn in "LTR"}}


def phasing(designed, main_street, side_street, **timing):
    approaches = dict.fromkeys(("EB", "WB"), LANES | {"left_turn": main_street})
    approaches |= dict.fromkeys(("NB", "SB"), LANES | {"left_turn": side_street})
    site, whole = designed({"A": {"approaches": approaches, "volumes": VOLUMES, **timing}})
    return Problem.of(site, Freedom(), whole).sequences[0]


def test_an_arrow_may_lag_only_where_the_oncoming_turn_is_never_permitted(designed):
    found = phasing(designed, "protected", "protected-permitted")
    [(_, barrier), *_] = found.reversible
    assert found.reversible == [(0, barrier), (1, barrier)]
    assert {name for n in found.found.rings[0][barrier] for name in found.phases[n].protects} <= {
        heading + turn for heading in ("EB", "WB") for turn in "LTR"
    }
    lagging = [list(ring) for ring in found.found.rings]
    lagging[0][1 - barrier] = lagging[0][1 - barrier][::-1]
    assert found.traps(lagging) and not found.traps(found.found.rings)


def test_no_run_of_moves_breaks_a_barrier_a_walk_or_the_offset(designed):
    found, rng = phasing(designed, "protected", "protected-permitted"), random.Random(1)
    orders = set()
    for free in (False, True):
        timing = found.split(120, dict.fromkeys(found.phases, 1))._replace(free=free)
        for _ in range(150):
            timing = rng.choice(list(timing.moves(rng.choice([1, 4, 9]), 130)))(timing).shifted(rng.randrange(50))
            phases, plan = timing.keyed()
            keyed = Timing(phases=phases, rings=found.cabinet.timing.rings, plans={"new": plan})
            assert phases == found.phases and not found.traps(timing.rings)
            assert plan.cycle == (None if free else 120) and timing.cycle_s <= 130
            assert free or lay_out(keyed, plan).zero_s == pytest.approx(timing.offset_s, abs=0.51)
            for sides in zip(*timing.rings, strict=True):
                assert len({sum(plan.splits[number] for number in side) for side in sides}) == 1
            for number, phase in phases.items():
                assert plan.splits[number] >= max(phase.min_green, phase.crossing_s) + phase.clearance_s
            orders.add(timing.rings)
    assert len(orders) == 4


def test_a_split_that_is_already_under_its_walk_gets_no_shorter(designed):
    phases = {
        2: {"protects": "EBT, WBT", "permits": "EBL, EBR, WBL, WBR", "crosswalks": "NB, SB"},
        4: {"protects": "NBT, SBT", "permits": "NBL, NBR, SBL, SBR", "crosswalks": "EB, WB", "ped_clearance": 30},
    }
    plans = {"am": {"cycle": 90, "splits": {2: 65, 4: 25}}}
    found = phasing(designed, "permitted", "permitted", phases=phases, plans=plans)
    assert found.split(90, {2: 1, 4: 0}).splits == {2: 65, 4: 25}


@pytest.mark.parametrize(("keep_pretimed", "cycles_s"), [(False, {120}), (True, {121})])
def test_splits_that_outgrow_the_cycle_in_whole_seconds_leave_no_signal_out_of_step(designed, keep_pretimed, cycles_s):
    def junction(east_m, approaches, least_s):
        phases = {2: {"protects": "EBT, WBT", "min_split": least_s}, 4: {"protects": "NBT", "min_split": least_s - 1}}
        return {
            "at": [east_m, 0],
            "approaches": {heading: {"lanes": ["T"]} | approaches.get(heading, {}) for heading in ("EB", "WB", "NB")},
            "volumes": {"am": {"EBT": 500, "WBT": 500, "NBT": 100}},
            "phases": phases,
            "plans": {"am": {"cycle": 120, "splits": {2: 60.5, 4: 59.5}, "pretimed": True}},
        }

    junctions = {"A": junction(0, {"WB": {"from": "B"}}, 60.5), "B": junction(200, {"EB": {"from": "A"}}, 20)}
    site, whole = designed(junctions)
    day = Day(site, whole, Freedom(keep_pretimed=keep_pretimed))
    tuner = Tuner(day.model(["am"]), day.problem.sequences, 30)
    plan = tuner.rescaled(day.problem.present)
    assert {timing.cycle_s for timing in plan if not timing.free} == cycles_s
    assert plan[0].free != keep_pretimed
