"""A design with new plans in place of its own."""

from collections.abc import Mapping
from itertools import groupby

from signalctl.design import names
from signalctl.design import timing as keyed
from signalctl.design.defaults import Completed
from signalctl.design.model import Design
from signalctl.episode.loop import Site
from signalctl.retiming.plan import Plan
from signalctl.retiming.rings import RingTiming

LEAD_S = 1800  # after a gap in the counts, a plan starts this early so as to be in step


def retimed_design(site: Site, whole: Completed, plans: Mapping[str, Plan], assigned: Mapping[str, str]) -> Design:
    """`assigned` names the plan of each period. Plans for other times of day, and signals not chosen, stay."""
    design, junctions = whole.design, dict(whole.design.junctions)
    named = {names.sumo_id(signal.name): signal.name for signal in whole.signals}
    spans_s = {period: design.span_s(period) for period in assigned}
    for at, signal in enumerate(site.network.signals):
        if not (cabinet := signal.program.cabinet):
            continue
        junction, phases, new = junctions[named[signal.id]], dict(cabinet.timing.phases), {}
        for name in dict.fromkeys(assigned.values()):
            timing = plans[name][at]
            assert isinstance(timing, RingTiming)
            own, new[name] = timing.keyed()
            phases |= {number: phase for number, phase in own.items() if phase != junction.phases[number]}
        replaced = {(name_at(cabinet, spans_s[period][0]) or name, name) for period, name in assigned.items()}
        if len(dict(replaced)) == len(replaced) and (junction.plans or len(new) == 1):
            timed: dict[str, object] = {"plans": junction.plans | {old: new[name] for old, name in replaced}}
        else:
            schedule = _schedule(design, junction, spans_s, assigned)
            timed = {"plans": {n: new.get(n) or junction.plans[n] for n in schedule.values()}, "schedule": schedule}
        junctions[named[signal.id]] = junction.model_copy(update={"phases": phases, **timed})
    return design.model_copy(update={"junctions": junctions})


def with_one_plan(design: Design, cabinets: Mapping[str, keyed.Cabinet], name: str, time_s: float) -> Design:
    """Each signal keeps only the plan that it runs at this time, under `name`. `cabinets` are by SUMO's id."""
    junctions = dict(design.junctions)
    for key, junction in junctions.items():
        if junction.plans:
            plans = {name: cabinets[names.sumo_id(key)].plan_at(time_s)}
            junctions[key] = junction.model_copy(update={"plans": plans, "schedule": {}})
    return design.model_copy(update={"junctions": junctions})


def name_at(cabinet: keyed.Cabinet, time_s: float) -> str | None:
    running = cabinet.plan_at(time_s)
    return next((name for name, plan in cabinet.timing.plans.items() if plan is running), None)


def _schedule(
    design: Design, old: keyed.Timing, spans_s: Mapping[str, tuple[int, int]], assigned: Mapping[str, str]
) -> dict[str, str]:
    """The new plans over the hours that were simulated, and the old ones outside them."""
    first_s, last_s = min(spans_s.values())[0], max(spans_s.values())[1]
    starts = {keyed.seconds_of_day(clock): name for clock, name in old.schedule.items()}
    starts = starts or {span_s[0]: period for period, span_s in design.spans_s.items() if period in old.plans}
    starts |= {round(time_s): name for time_s, name in old.timetable(last_s, last_s)}
    starts = {s % names.DAY_S: name for s, name in starts.items() if (s - first_s) % names.DAY_S >= last_s - first_s}
    ended_s = first_s
    for period, (begin_s, end_s) in spans_s.items():
        if begin_s < first_s + names.DAY_S:
            starts[max(begin_s - LEAD_S, ended_s) % names.DAY_S] = assigned[period]
        ended_s = end_s
    changes = (next(run) for _, run in groupby(sorted(starts.items()), key=lambda start: start[1]))
    return {names.clock(time_s): name for time_s, name in changes}
