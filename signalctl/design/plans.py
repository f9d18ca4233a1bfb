"""The plans that a design leaves out: one for each period, with a common cycle and offsets along a corridor."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from signalctl.design import names
from signalctl.design.layout import Layout
from signalctl.design.model import Design, DesignError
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
                if (needed_s := splitter.shortest_cycle_s(walks=False)) > cycle_s:
                    cause = f"its splits, minimum greens and clearances need {needed_s:g} s, not {cycle_s:g} s"
                    raise DesignError(f"{signal.key}.plans.{name}.cycle: {cause}")
                splits = splitter.splits(cycle_s)
                plans[signal] = plan.model_copy(update={"cycle": float(cycle_s), "splits": splits})
                if (load := splitter.volume_to_capacity(splits, cycle_s)) > 1:
                    notes.append(f"Junction {signal.name} is over capacity in plan {name}, with a v/c of {load:.2f}.")
        for signal, offset_s in find_offsets(plans, links, volumes).items():
            _retime(
                signal, plans=signal.timing.plans | {name: plans[signal].model_copy(update={"offset": float(offset_s)})}
            )
    for signal in signals:
        _fill_max_greens(design, signal)
        notes += _never_started(design, signal, usual)
    return notes


def _never_started(design: Design, signal: Signal, usual: Collection[str]) -> list[str]:
    """A plan with a period's name waits for that period, and without any such plan the first one runs."""
    timing = signal.timing
    idle = [name for name in timing.plans if name not in (*usual, *design.spans_s) and not design.is_named(name)]
    if timing.schedule or not (idle := idle[len(idle) == len(timing.plans) :]):
        return []
    return [f"Junction {signal.name} has no `schedule`, so nothing starts plan {', '.join(idle)}."]


def _retime(signal: Signal, **keys: Any) -> None:
    signal.timing = signal.timing.model_copy(update=keys)


def _design_volumes(design: Design, signal: Signal, periods: list[str]) -> dict[str, float]:
    """Each movement's busiest hour among these periods, over the peak-hour factor where short periods show one."""
    spans = {period: design.span_s(period) for period in periods}

    def rates(counts: list[dict[str, float]], window_s: int) -> Iterator[dict[str, float]]:
        """By movement, over each run of periods that fills the window, and over the first whether it does or not."""
        for index, (begin_s, _) in enumerate(spans.values()):
            inside = zip(list(spans.values())[index:], counts[index:], strict=True)
            parts = [
                (min(end, begin_s + window_s) - start, count)
                for (start, end), count in inside
                if start < begin_s + window_s
            ]
            total_s = sum(seconds for seconds, _ in parts)
            if not index or total_s >= window_s or design.is_named(periods[index]):
                yield {
                    name: sum(s * count.get(name, 0) for s, count in parts) / total_s
                    for _, own in parts
                    for name in own
                }

    volumes = {}
    for place in signal.places if periods else ():
        counts = [place.junction.volumes.get(period, {}) for period in periods]
        hours, quarters = list(rates(counts, 3600)), rates(counts, 900)
        hour_vph, quarter_vph = (max(sum(rate.values()) for rate in each) for each in (hours, quarters))
        peaking = quarter_vph / hour_vph if hour_vph else 1
        for own in place.movements:
            volumes[signal.name_of(place, own)] = peaking * max(hour.get(own, 0) for hour in hours)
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
    splits = splitter.splits(splitter.cycle_s)
    usual_s = {
        n: max(math.ceil(MAX_GREEN_FACTOR * (splits[n] - p.clearance_s)), LEAST_MAX_GREEN_S) for n, p in phases.items()
    }
    filled = {
        n: p.model_copy(update={"max_green": float(usual_s[n])}) for n, p in phases.items() if p.max_green is None
    }
    _retime(signal, phases=phases | filled)
