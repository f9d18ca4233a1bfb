"""The plans that a design leaves out: one for each period, with a common cycle and offsets along a corridor."""

import math
from collections.abc import Collection, Sequence
from typing import Any

from signalctl.design import names
from signalctl.design.layout import Layout
from signalctl.design.model import Design
from signalctl.design.offsets import Link, find_links, find_offsets
from signalctl.design.signals import Signal
from signalctl.design.splits import Splitter
from signalctl.design.timing import Plan

MAX_GREEN_FACTOR = 1.4  # over Webster's green, so that an actuated phase seldom runs out
LEAST_MAX_GREEN_S = 15


def plan_periods(design: Design) -> dict[str, list[str]]:
    """The periods that each plan is for. Those that are named by their times share a plan while they adjoin."""
    runs: list[list[str]] = []
    spans = design.spans_s
    for period, (begin_s, _) in spans.items():
        last = runs[-1][-1] if runs else None
        if last and spans[last][1] == begin_s and not (design.is_named(last) or design.is_named(period)):
            runs[-1].append(period)
        else:
            runs.append([period])
    named = {
        run[0] if len(run) == 1 else f"{names.clock(spans[run[0]][0])}-{names.clock(spans[run[-1]][1])}": run
        for run in runs
    }
    return named or {"am": []}


def schedule(design: Design, signal: Signal, begin_s: int, end_s: int) -> tuple[tuple[float, str], ...]:
    """Without a schedule of its own, a signal starts each plan with the period of that name."""
    if signal.timing.schedule:
        return signal.timing.timetable(begin_s, end_s)
    spans = design.simulated_s
    runs = plan_periods(design) | {period: [period] for period in spans}
    starts = [(float(spans[p][0]), name) for name in signal.timing.plans for p in runs.get(name, ()) if p in spans]
    starts.sort()
    return tuple(start for start, before in zip(starts, [(0, ""), *starts], strict=False) if start[1] != before[1])


def fill_plans(layout: Layout, signals: Sequence[Signal], assumed: Collection[Signal]) -> list[str]:
    """Complete every signal's plans and maximum greens. `assumed` signals had no phases either."""
    design, links, usual = layout.design, list(find_links(layout, signals)), plan_periods(layout.design)
    linked = {signal for link in links for signal in (link.start, link.end)}
    # A signal with phases of its own runs free, unless it has neighbours and gives no maximum greens to run free by.
    unplanned = [
        signal
        for signal in signals
        if not signal.timing.plans
        and (
            signal in assumed or (signal in linked and any(p.max_green is None for p in signal.timing.phases.values()))
        )
    ]
    notes = []
    for name in dict.fromkeys([*usual, *(name for signal in signals for name in signal.timing.plans)]):
        plans = {s: s.timing.plans[name] for s in signals if name in s.timing.plans and s.timing.plans[name].cycle}
        plans |= {signal: Plan(pretimed=signal in assumed) for signal in unplanned if name in usual}
        periods = usual.get(name) or ([name] if name in design.spans_s else list(design.spans_s))
        volumes = {signal: _design_volumes(design, signal, periods) for signal in plans}
        splitters = {signal: Splitter(design, signal, volumes[signal], plan) for signal, plan in plans.items()}
        for signal, cycle_s in _cycles_s(splitters, links).items():
            plan, splitter = plans[signal], splitters[signal]
            if plan.splits.keys() != signal.timing.phases.keys():
                splits = splitter.splits(cycle_s, f"{signal.key}.plans.{name}")
                plans[signal] = plan.model_copy(update={"cycle": float(cycle_s), "splits": splits})
                if (load := splitter.volume_to_capacity(cycle_s)) > 1:
                    notes.append(f"Junction {signal.name} is over capacity in plan {name}, with a v/c of {load:.2f}.")
        for signal, offset_s in find_offsets(plans, links, volumes).items():
            _retime(
                signal, plans=signal.timing.plans | {name: plans[signal].model_copy(update={"offset": float(offset_s)})}
            )
    for signal in signals:
        _fill_max_greens(design, signal)
    return notes


def _retime(signal: Signal, **keys: Any) -> None:
    signal.timing = signal.timing.model_copy(update=keys)


def _design_volumes(design: Design, signal: Signal, periods: list[str]) -> dict[str, float]:
    """Each movement's busiest hour among these periods."""
    spans = [design.span_s(period) for period in periods]
    volumes: dict[str, float] = {}
    for begin_s, _ in spans:
        hour = {
            p: min(end, begin_s + 3600) - start
            for p, (start, end) in zip(periods, spans, strict=True)
            if 0 <= start - begin_s < 3600
        }
        # The last minutes of a longer count are no hour of their own.
        if volumes and sum(hour.values()) < 3600 and not design.is_named(next(iter(hour))):
            continue
        for place in signal.places:
            for own in place.movements:
                vehicles = sum(place.junction.volumes.get(p, {}).get(own, 0) * seconds for p, seconds in hour.items())
                name = signal.name_of(place, own)
                volumes[name] = max(volumes.get(name, 0), vehicles / sum(hour.values()))
    return volumes


def _cycles_s(splitters: dict[Signal, Splitter], links: Sequence[Link]) -> dict[Signal, float]:
    """Linked signals take a cycle that one of them states, if they can, and else the longest that any of them needs."""
    groups = {signal: [signal] for signal in splitters}
    for start, end, *_ in links:
        if start in groups and end in groups and groups[start] is not groups[end]:
            joined = groups[start] + groups[end]
            groups |= dict.fromkeys(joined, joined)
    best_s = {signal: splitter.cycle_s for signal, splitter in splitters.items() if not splitter.plan.cycle}
    cycles_s = {}
    for signal, splitter in splitters.items():
        stated_s = max(splitters[other].plan.cycle or 0 for other in groups[signal])
        if signal in best_s and stated_s < splitter.shortest_cycle_s(walks=False):
            stated_s = max(best_s.get(other, 0) for other in groups[signal])
        cycles_s[signal] = splitter.plan.cycle or stated_s
    return cycles_s


def _fill_max_greens(design: Design, signal: Signal) -> None:
    phases = signal.timing.phases
    if all(phase.max_green is not None for phase in phases.values()):
        return
    splitter = Splitter(design, signal, _design_volumes(design, signal, list(design.spans_s)), Plan())
    splits = splitter.splits(splitter.cycle_s, signal.key)
    usual_s = {
        n: max(math.ceil(MAX_GREEN_FACTOR * (splits[n] - p.clearance_s)), LEAST_MAX_GREEN_S) for n, p in phases.items()
    }
    filled = {
        n: p.model_copy(update={"max_green": float(usual_s[n])}) for n, p in phases.items() if p.max_green is None
    }
    _retime(signal, phases=phases | filled)
