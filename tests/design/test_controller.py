from itertools import combinations, groupby, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalctl.design.controller.fixed import fixed_steps
from signalctl.design.controller.rings import Controller
from signalctl.design.cycle import lay_out
from signalctl.design.timing import Cabinet, Timing

SPLITS = {1: 15, 2: 40, 3: 15, 4: 30, 5: 20, 6: 35, 7: 15, 8: 30}


def cabinet(phases=None, plan=None, schedule=(), rest=None, **timing):
    """Phase n protects movement `n`; each name gets a link."""
    usual = {n: {"protects": str(n), "yellow": 4, "red": 1, "max_green": 20} for n in SPLITS}
    usual[2]["recall"] = usual[6]["recall"] = "min"
    phases = {n: usual.get(n, {"yellow": 4, "red": 1}) | (phases or {}).get(n, {}) for n in {*usual, *(phases or ())}}
    plans = {} if plan is None else {"am": {"cycle": 100, "splits": SPLITS} | plan}
    return wired(Timing(**{"phases": phases, "plans": plans} | timing), schedule, rest)


def wired(timing, schedule=(), rest=None):
    names = sorted({name for phase in timing.phases.values() for name in phase.movements + phase.crosswalks})
    at_rest = "".join((rest or {}).get(name, "r") for name in names)
    return Cabinet(timing=timing, links={n: [i] for i, n in enumerate(names)}, at_rest=at_rest, schedule=schedule)


class Run:
    """`calls` and `presses` map a phase to the seconds at which its loop is occupied or its button down."""

    def __init__(self, cabinet, seconds, calls=None, presses=None, begin=0, **options):
        self.cabinet, self.begin, self.states, seen = cabinet, begin, [], {}
        self.controller = controller = Controller(cabinet, begin, **options)
        for time in range(begin, begin + seconds):
            seen |= {n: time for n, times in (calls or {}).items() if time in times}
            pressed = [n for n, times in (presses or {}).items() if time in times]
            self.states.append(controller.step(time, {n: time - last for n, last in seen.items()}, pressed))

    def greens(self, phase):
        return [green[1:4] for green in self.controller.greens if green.phase == phase]

    def lights(self, name):
        """(letter, start, end)"""
        (link,) = self.cabinet.links[name]
        runs = groupby(enumerate(self.states, self.begin), lambda each: each[1][link])
        return [(letter, run[0][0], run[-1][0] + 1) for letter, each in runs if (run := list(each))]

    def shown(self, name, letter="G"):
        return [light[1:] for light in self.lights(name) if light[0] == letter]


ALWAYS = range(10**6)
EVERY_PHASE = dict.fromkeys(SPLITS, ALWAYS)


def test_it_rests_on_the_main_street_until_called():
    run = Run(cabinet(), 200, {4: range(100, 112)})
    assert run.greens(2) == [(0, 100, "gap-out")]
    assert run.greens(4) == [(105, 114, "gap-out")]
    assert run.shown("2") == [(0, 100), (119, 200)]
    assert not run.shown("8")


def test_the_maximum_runs_from_the_first_rival_call():
    run = Run(cabinet(), 100, {2: ALWAYS, 4: range(50, 100)})
    assert run.greens(2)[0] == (0, 70, "max-out")


def test_dual_entry_brings_up_the_other_ring():
    assert Run(cabinet({8: {"dual_entry": True}}), 60, {4: range(10, 16)}).shown("8") == [(15, 20)]


def test_maximum_recall_holds_a_green_unless_it_runs_fully_actuated():
    timing, calls = cabinet({2: {"recall": "max"}}, {}), {4: ALWAYS}
    assert Run(cabinet({2: {"recall": "max"}}), 30, calls).greens(2) == [(0, 20, "max-out")]
    assert Run(timing, 30, calls, free=True).greens(2) == [(0, 5, "gap-out")]


def test_the_gap_shrinks_while_a_rival_waits():
    calls = {2: range(0, 200, 3), 4: ALWAYS}
    reduced = {"max_green": 60, "passage": 4, "min_gap": 1, "time_before_reduce": 10, "time_to_reduce": 15}
    assert Run(cabinet({2: reduced}), 70, calls).greens(2) == [(0, 20, "gap-out")]
    assert Run(cabinet({2: reduced | {"time_to_reduce": 0}}), 70, calls).greens(2) == [(0, 60, "max-out")]


def test_one_ring_goes_back_alone_unless_that_traps_a_turn():
    timing, calls = cabinet({6: {"permits": "1"}}), {5: range(20, 26)}
    assert Run(timing, 60, calls).shown("2") == [(0, 60)]
    assert Run(timing, 60, calls, opposed=timing.links["1"]).shown("2", "y") == [(20, 24)]


def test_a_walk_needs_its_button_and_holds_the_green():
    run = Run(cabinet({4: {"crosswalks": "X", "walk": 7, "ped_clearance": 17.5}}), 150, {4: range(80, 86)}, {4: [10]})
    assert run.shown("X") == [(15, 22)]
    assert run.shown("4") == [(15, 40), (85, 90)]


def test_a_resting_green_serves_a_walk_at_once():
    run = Run(cabinet({2: {"crosswalks": "X", "walk": 7, "ped_clearance": 10}}), 100, presses={2: [40]})
    assert run.shown("X") == [(40, 47)]


def test_rest_in_walk_lasts_until_the_clearance_must_begin():
    run = Run(
        cabinet({2: {"crosswalks": "X", "walk": 7, "ped_clearance": 10, "rest_in_walk": True}}, {}), 200, EVERY_PHASE
    )
    assert run.shown("X")[1] == (100, 125)
    assert run.greens(2)[1] == (100, 135, "force-off")


def test_a_phase_for_pedestrians_alone():
    walk = {"crosswalks": "X", "walk": 7, "ped_clearance": 12, "yellow": 0, "red": 3}
    run = Run(cabinet({12: walk}, rings=["1 2 | 3 4 | 12", "5 6 | 7 8 |"]), 60, presses={12: [10]})
    assert run.shown("X") == [(15, 22)]
    assert run.shown("2") == [(0, 10), (37, 60)]


def test_an_overlap_stays_green_through_the_change():
    run = Run(
        cabinet({2: {"protects": "2, R"}, 3: {"protects": "3, R"}}, rest={"R": "s"}),
        30,
        {3: range(10, 16), 4: range(10, 30)},
    )
    assert run.lights("R") == [("G", 0, 20), ("y", 20, 24), ("r", 24, 26), ("s", 26, 30)]


def test_an_arrow_drops_to_permitted_or_clears_first():
    timing = cabinet({8: {"permits": "3", "dual_entry": True}})
    assert [light[0] for light in Run(timing, 50, {3: range(10, 16), 4: range(10, 26)}).lights("3")] == list("rGgyr")
    both = Run(timing, 40, {3: range(10, 16), 7: range(10, 16), 4: [20], 8: range(10, 26)})
    assert both.lights("3")[1:5] == [("G", 15, 20), ("y", 20, 24), ("r", 24, 26), ("g", 26, 31)]


@pytest.mark.parametrize(
    ("reference", "start_of_2"), [("first_green", 10), ("last_green", 5), ("yellow", 75), ("end", 70), ("flashing", 87)]
)
def test_the_offset_marks_its_reference(reference, start_of_2):
    timing = cabinet({2: {"ped_clearance": 12}}, {"offset": 10, "reference": reference, "pretimed": True})
    assert Run(timing, 300, begin=25_200).greens(2)[1][0] % 100 == start_of_2


def test_unused_time_goes_to_the_next_phase_or_to_the_coordinated_ones():
    calls = {4: ALWAYS}
    assert Run(cabinet(plan={}), 100, calls).greens(4) == [(40, 80, "force-off")]
    floating = Run(cabinet(plan={"force_off": "floating"}), 150, calls)
    assert floating.greens(4)[0] == (40, 65, "force-off")
    assert floating.greens(2)[1] == (70, 135, "force-off")


@pytest.mark.parametrize(("yield_point", "start"), [("single", 140), ("flexible", 65), ("by_phase", 140)])
def test_a_call_after_the_yield_point(yield_point, start):
    assert Run(cabinet(plan={"yield_point": yield_point}), 200, {4: range(60, 146)}).greens(4)[0][0] == start


def test_fractional_clearances_neither_drift_nor_move_a_force_off():
    timing = cabinet({n: {"yellow": 3.1 + n / 5, "red": 2.3 - n / 7} for n in SPLITS}, {"cycle": 100.4, "offset": 7.3})
    run, cycle = Run(timing, 4000, EVERY_PHASE), lay_out(timing.timing, timing.plan_at(0))
    assert len(run.controller.greens) > 300
    for green in run.controller.greens:
        error = (green.end_s - cycle.zero_s - cycle.windows[green.phase].force_off_s + 50) % 100.4 - 50
        assert abs(error) < 1


def test_walks_that_whole_seconds_cannot_hold_are_not_recalled():
    phases = {
        n: {"protects": str(n), "crosswalks": f"X{n}", "walk": 7, "ped_clearance": 11, "yellow": 3.5, "red": 1}
        for n in (2, 4)
    }
    run = Run(
        wired(Timing(phases=phases, plans={"am": {"cycle": 45, "splits": {2: 22.5, 4: 22.5}, "pretimed": True}})), 900
    )
    assert {end % 45 for _, end, _ in run.greens(2)} == {18}
    assert not run.shown("X2")


def test_a_walk_longer_than_its_split_is_served_and_the_offset_regained():
    run = Run(cabinet({4: {"crosswalks": "X", "walk": 7, "ped_clearance": 85}}, {}), 1000, EVERY_PHASE, {4: [10]})
    assert run.greens(4)[0] == (55, 147, "force-off")
    assert [end % 100 for _, end, _ in run.greens(2)[-4:]] == [35] * 4


@pytest.mark.parametrize("offset", range(0, 120, 17))
def test_a_change_of_plan_is_gradual(offset):
    pm = {"cycle": 120, "offset": offset, "splits": SPLITS | {2: 60, 6: 55}, "rings": ["2 1 | 3 4", "5 6 | 7 8"]}
    plans = {"am": {"cycle": 100, "splits": SPLITS}, "pm": pm, "night": {}}
    run = Run(cabinet(plans=plans, schedule=((0, "am"), (300, "pm"), (1500, "night"), (1700, "am"))), 2500, EVERY_PHASE)
    starts = [start for start, _, _ in run.greens(4)]
    assert all(83 <= later - start <= 144 for start, later in pairwise(starts) if later < 1500 or start > 1750)
    assert {start % 120 for start, _, _ in run.greens(2) if 900 < start < 1400} == {offset}
    assert {reason for start, _, reason in run.greens(4) if 1630 < start < 1660} <= {"max-out"}
    assert {start % 100 for start, _, _ in run.greens(2) if start > 2200} == {0}


def test_fixed_steps_are_one_cycle_of_the_pretimed_controller():
    timing = cabinet({2: {"crosswalks": "X", "walk": 7, "ped_clearance": 9}}, {"offset": 30})
    offset, steps = fixed_steps(timing, timing.plan_at(0))
    states = [state for state, seconds in steps for _ in range(seconds)]
    pretimed = cabinet({2: {"crosswalks": "X", "walk": 7, "ped_clearance": 9}}, {"offset": 30, "pretimed": True})
    assert (offset, len(states)) == (15, 100)
    assert states == Run(pretimed, 100, begin=115).states


def test_fixed_steps_of_a_free_controller_and_of_a_lone_phase():
    assert sum(seconds for _, seconds in fixed_steps(cabinet(), cabinet().plan_at(0))[1]) == 100
    lone = wired(Timing(phases={2: {"protects": "2", "yellow": 4, "red": 1, "max_green": 25}}))
    assert fixed_steps(lone, lone.plan_at(0))[1] == [("G", 30)]


def tenths(low, high):
    return st.integers(10 * low, 10 * high).map(lambda n: n / 10)


@st.composite
def cabinets(draw):
    sides, count = draw(st.integers(1, 3)), draw(st.integers(1, 10))
    rings = [[[] for _ in range(sides)] for _ in range(draw(st.integers(1, 3)))]
    phases = {}
    for n in range(1, count + 1):
        draw(st.sampled_from(draw(st.sampled_from(rings)))).append(n)
        others = st.lists(st.sampled_from([str(m) for m in range(count + 1) if m != n]), max_size=2, unique=True)
        shared = draw(others) if draw(st.booleans()) else []
        split = draw(st.integers(0, 2))
        phases[n] = {
            "protects": [str(n), *shared[:split]],
            "permits": shared[split:],
            "min_green": draw(tenths(1, 12)),
            "max_green": draw(tenths(3, 30)),
            "passage": draw(tenths(0, 5)),
            "yellow": draw(tenths(3, 6)),
            "red": draw(tenths(0, 3)),
            "recall": draw(st.sampled_from(["none", "none", "none", "min", "max", "ped"])),
            "dual_entry": draw(st.booleans()),
        }
        if draw(st.booleans()):
            walk = {
                "walk": draw(tenths(4, 8)),
                "ped_clearance": draw(tenths(3, 30)),
                "rest_in_walk": draw(st.booleans()),
            }
            phases[n] |= walk | {"crosswalks": f"X{n}"}
    bare, plans = Timing(phases=phases, rings=rings), {}
    for name in "ab":
        plans[name] = plan = {
            "splits": {n: draw(tenths(10, 40)) for n in phases},
            "offset": draw(tenths(0, 100)),
            "coordinated": draw(st.sampled_from([(), *((n,) for n in phases)])),
            "pretimed": draw(st.sampled_from([False, False, True])),
            "force_off": draw(st.sampled_from(["fixed", "floating"])),
            "yield_point": draw(st.sampled_from(["single", "flexible", "by_phase"])),
            "rings": [[draw(st.permutations(side)) for side in ring] for ring in rings],
        }
        if draw(st.integers(0, 2)):
            plan["cycle"] = sum(bare.barrier_lengths(Timing(plans={name: plan}).plans[name]))
    schedule = ((0, "a"), (draw(st.integers(100, 500)), "b"))
    return wired(Timing(phases=phases, rings=rings, plans=plans), schedule, {"0": "s"})


def random_times(random, seconds):
    """Anything from never to always, in bursts."""
    arrive, leave = random.choice([0, 0.01, 0.1, 0.5, 1]), random.choice([0, 0.05, 0.5, 1])
    times, there = set(), False
    for time in range(seconds):
        there = random.random() >= leave if there else random.random() < arrive
        times |= {time} if there else set()
    return times


@settings(max_examples=100)
@given(cabinets(), st.integers(0, 10**6), st.booleans())
def test_no_pattern_of_calls_breaks_a_rule(cabinet, seed, free):
    timing, random, seconds = cabinet.timing, Random(seed), 1500
    calls = {n: random_times(random, seconds) for n in timing.phases}
    presses = {n: random_times(random, seconds) for n, phase in timing.phases.items() if phase.crosswalks}
    run = Run(cabinet, seconds, calls, presses, free=free, opposed=range(0, len(cabinet.at_rest), 2))
    greens = run.controller.greens
    for one, other in combinations(greens, 2):
        if other.start_s - one.end_s < 10 and not timing.concurrent(one.phase, other.phase):
            phase = timing.phases[one.phase]
            assert other.start_s - one.end_s >= phase.clearance_s - 1e-9

    for name in cabinet.links:
        serving = {n: phase for n, phase in timing.phases.items() if name in phase.movements + phase.crosswalks}
        rivals = [n for n in timing.phases if n not in serving and not any(timing.concurrent(n, m) for m in serving)]
        taken = [(green.start_s, green.end_s) for green in greens if green.phase in rivals]
        lights = run.lights(name)[1:-1]
        if name.startswith("X"):
            (phase,) = serving.values()
            for letter, start, end in lights:
                if letter == "G":
                    assert end - start >= phase.walk
                    clear = end + phase.ped_clearance + phase.clearance_s - 1e-9
                    assert not any(start < last and first < clear for first, last in taken)
            continue
        letters = "".join(light[0] for light in lights)
        assert not any(pair in letters for pair in ("Gr", "gr", "Gs", "gs", "yG", "yg", "ys", "ry", "sy"))
        red = min(phase.red for phase in serving.values())
        for (letter, start, end), after in pairwise(lights):
            if letter == "y":
                assert end - start >= min(phase.yellow for phase in serving.values())
                assert after[2] - after[1] >= 2
            if letter in "Ggy":
                assert not any(start < last and first < end + red for first, last in taken)
            if letter == "G" or (letter == "g" and after[0] == "y" and "G" not in letters):
                assert end - start >= min(phase.min_green for phase in serving.values())

    # Nobody waits for ever.
    longest = 2 * max(sum(45 + phase.crossing_s for phase in timing.phases.values()), 100)
    for n in timing.phases:
        lit = [time for time, state in enumerate(run.states) if state[cabinet.links[str(n)][0]] == "G"]
        for start, end in zip([0, *lit], [*lit, seconds], strict=True):
            assert end - start < longest or not calls[n].issuperset(range(start, end))
        if n in presses:
            walks = [time for time, state in enumerate(run.states) if state[cabinet.links[f"X{n}"][0]] == "G"]
            for start, end in zip([0, *walks], [*walks, seconds], strict=True):
                assert not presses[n].intersection(range(start + 2, end - int(longest)))


@settings(max_examples=40)
@given(cabinets())
def test_any_timing_has_fixed_steps_that_serve_everything(cabinet):
    _, steps = fixed_steps(cabinet, cabinet.plan_at(0))
    shown = {name: "".join(state[link] for state, _ in [*steps, steps[0]]) for name, (link,) in cabinet.links.items()}
    for name, letters in shown.items():
        if name.startswith("X"):
            assert "G" in letters or "y" not in shown[name[1:]]  # a phase that never ends is never pressed
        else:
            assert set(letters) & set("Gg")
            assert not any(pair in letters for pair in ("Gr", "gr", "yG", "yg"))


@pytest.mark.parametrize("tick", [0.5, 0.9, 2])
def test_ticks_of_another_length_keep_the_cycle_and_the_clearances(tick):
    controller = Controller(cabinet(plan={"pretimed": True}), 25_200, tick)
    for number in range(int(1000 / tick)):
        controller.step(round(25_200 + number * tick, 3), {}, ())
    ring = [green for green in controller.greens if green.phase < 5]
    assert all(later.start_s - green.end_s >= 5 for green, later in pairwise(ring))
    assert [green.end_s % 100 for green in ring if green.phase == 2] == pytest.approx([35] * 10, abs=tick)
