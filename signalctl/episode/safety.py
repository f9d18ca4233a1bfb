"""What a run's result says of its lights: the audit of SUMO's signal log, and notes on the rules."""

from collections import Counter, defaultdict
from typing import Any

from signalctl.episode.loop import ControlLoop
from signalctl.network.signal import COMBINED
from signalctl.shield.audit import Audit, audit, audit_reference, read_log, read_switches
from signalctl.simulator.actuated import as_actuated
from signalctl.simulator.launch import OURS

MOST_LISTED_VIOLATIONS = 100


def figures(loop: ControlLoop) -> dict[str, Any]:
    audits = _audits(loop) if loop.network.signals else []
    violations = [violation for found in audits for violation in found.violations]
    return {
        "violations": len(violations),
        "violations_by_rule": dict(Counter(violation.rule for violation in violations)),
        "first_violations": [violation._asdict() for violation in violations[:MOST_LISTED_VIOLATIONS]],
        "findings": {signal.id: found for signal in loop.network.signals if (found := signal.findings())},
        "longest_red_s": max((found.longest_red_s for found in audits), default=None),
        "override_rate": loop.override_rate,
    }


def _audits(loop: ControlLoop) -> list[Audit]:
    network, path = loop.network, loop.folder / f"{OURS}signals.xml"
    logs = read_log(path)
    if not loop.shielded:
        switches = read_switches(path) if any(signal.program.timetable for signal in network.signals) else {}
        signals = map(as_actuated, network.signals) if loop.control == "actuated" else network.signals
        step_s = loop.site.config.step_s
        return [audit_reference(s, logs[s.id], loop.time_s, step_s, switches.get(s.id)) for s in signals]
    presses: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for time_s, number in loop.presses:
        lane = network.lanes[number]
        presses[lane.signal] += [(time_s, link) for link in lane.link_shares.nonzero()[0].tolist()]
    fixed_order = loop.site.scenario.rules.phase_order == "fixed"
    return [audit(s, logs[s.id], loop.time_s, fixed_order, presses[at]) for at, s in enumerate(network.signals)]


def notes(loop: ControlLoop) -> list[str]:
    """What a reader must know before comparing this run's figures."""
    notes = []
    if loop.shielded:
        cut = Counter(what for signal in loop.network.signals for what in signal.shortened_clearances())
        notes += [
            f"the rules make the {what} shorter than the program's at {count} signal(s)" for what, count in cut.items()
        ]
        if added := [signal.id for signal in loop.network.signals if signal.phases[-1].name == COMBINED]:
            notes.append(f"the agent may show combined phases at {len(added)} signal(s), as `inspect` lists them")
        if count := sum(signal.program.is_placeholder for signal in loop.network.signals):
            notes.append(f"the times of {count} program(s) are placeholders, so the default limits stand in for them")
        if loop.network.tick_s >= 1.5:
            notes.append(f"decisions came every {loop.network.tick_s:g} s, and the estimates are tuned for one second")
        if loop.site.scenario.sensing == "ideal":
            notes.append("ideal sensing: the agent saw every vehicle, not only the loops")
    elif cut_s := _cut_yellows_s(loop):
        notes.append(f"steps of {loop.site.config.step_s:g} s can cut a yellow of {min(cut_s):g} s short")
    return notes


def _cut_yellows_s(loop: ControlLoop) -> list[float]:
    """SUMO switches a list of steps at whole simulation steps, whereas ring controllers round up."""
    steps = (step for signal in loop.network.signals if not signal.program.rings for step in signal.program.steps)
    return [
        step.duration_s for step in steps if step.is_change and round(step.duration_s / loop.site.config.step_s, 6) % 1
    ]
