import numpy as np

from signalctl.design.names import clock
from signalctl.retiming.day import Day, cheapest_schedule
from signalctl.retiming.designs import retimed_design
from signalctl.retiming.problem import Freedom, Problem

APPROACHES = {heading: {"lanes": ["T"]} for heading in ("NB", "SB", "EB", "WB")}
PHASES = {2: {"protects": "EBT, WBT"}, 4: {"protects": "NBT, SBT"}}


def quarters(begin_h, end_h, volumes):
    return {f"{clock(s)}-{clock(s + 900)}": volumes for s in range(int(3600 * begin_h), int(3600 * end_h), 900)}


def test_a_plan_runs_for_an_hour_at_least_unless_the_count_is_shorter():
    begins_s = np.array([*range(0, 9000, 900), 20000])
    costs = np.array([[1, 1, 9, 1, 1, 1, 5, 5, 5, 5, 1], [5, 5, 1, 5, 5, 5, 1, 1, 1, 1, 5]], float)
    assert cheapest_schedule(costs, begins_s, begins_s + 900)[1] == [0] * 6 + [1] * 4 + [0]


def test_plans_change_when_the_traffic_does(designed):
    volumes = quarters(6, 8.5, {"EBT": 1000, "NBT": 200}) | quarters(8.5, 11, {"EBT": 200, "NBT": 1000})
    site, whole = designed({"A": {"approaches": APPROACHES, "volumes": volumes | quarters(11, 11.5, {"EBT": 0})}})
    day = Day(site, whole, Freedom(keep_pretimed=True, most_plans=5))
    morning, later = day.windows.values()
    assert max(morning) < "08:30" <= min(later)
    assert len(Day(site, whole, Freedom(most_plans=1)).windows) == 1

    [phasing] = day.problem.sequences
    east = next(number for number, phase in phasing.phases.items() if "EBT" in phase.protects)
    junction = retimed_design(site, whole, *day.scheduled({})).junctions["A"]
    assert list(junction.schedule)[:2] == ["06:00", "08:30"]
    first, second, *_ = (junction.plans[name] for name in junction.schedule.values())
    assert first.splits[east] / first.cycle > 0.5 > second.splits[east] / second.cycle

    # A search on the morning alone may come up with a plan that starves the later traffic.
    single = Day(site, whole, Freedom(keep_pretimed=True, most_plans=1))
    starving = (phasing.split(120, {n: float("EBT" in phase.protects) for n, phase in phasing.phases.items()}),)
    plans, _ = single.scheduled(dict.fromkeys(single.windows, starving))
    assert len(plans) == 1 and starving not in plans.values()


def test_a_schedule_and_the_plans_for_other_hours_stay(designed):
    plans = {"day": {"cycle": 100, "splits": {2: 50, 4: 50}}, "night": {}}
    timed = {"phases": PHASES, "plans": plans, "schedule": {"06:00": "day", "22:00": "night"}}
    volumes = {"am": {"EBT": 500, "NBT": 100}, "pm": {"EBT": 100, "NBT": 500}}
    site, whole = designed({"A": {"approaches": APPROACHES, "volumes": volumes, **timed}})
    assert Day(site, whole, Freedom(most_plans=5)).windows == {"am": ["am"], "pm": ["pm"]}
    [phasing] = Problem.of(site, Freedom(), whole).sequences
    new = {name: (phasing.split(cycle_s, {2: 1, 4: 1}),) for name, cycle_s in (("am", 60), ("pm", 70))}

    one = retimed_design(site, whole, new, {"am": "am"}).junctions["A"]
    assert one.schedule == timed["schedule"] and [plan.cycle for plan in one.plans.values()] == [60, None]
    both = retimed_design(site, whole, new, {"am": "am", "pm": "pm"}).junctions["A"]
    assert both.schedule == {"06:00": "day", "07:00": "am", "16:30": "pm", "18:00": "day", "22:00": "night"}
    assert [plan.cycle for plan in both.plans.values()] == [100, 60, 70, None]
