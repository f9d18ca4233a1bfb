"""What a run's result says of its lights: the audit of SUMO's signal log, and notes on the rules."""

from collections import Counter
from typing import Any

from signalctl.episode.loop import ControlLoop
from signalctl.shield.audit import audit, read_log
from signalctl.simulator.launch import OURS

MOST_LISTED_VIOLATIONS = 100


def figures(loop: ControlLoop) -> dict[str, Any]:
    signals = loop.network.signals
    logs = read_log(loop.folder / f"{OURS}signals.xml") if signals else {}
    fixed_order = loop.shielded and loop.site.scenario.rules.phase_order == "fixed"
    audits = [audit(signal, logs[signal.id], loop.time_s, fixed_order) for signal in signals]
    violations = [violation for found in audits for violation in found.violations]
    return {
        "violations": len(violations),
        "violations_by_rule": dict(Counter(violation.rule for violation in violations)),
        "first_violations": [violation._asdict() for violation in violations[:MOST_LISTED_VIOLATIONS]],
        "longest_red_s": max((found.longest_red_s for found in audits), default=None),
        "override_rate": loop.override_rate,
    }


def notes(loop: ControlLoop) -> list[str]:
    """What a reader must know before comparing this run's figures."""
    notes = []
    if loop.shielded:
        cut = Counter(what for signal in loop.network.signals for what in signal.shortened_clearances())
        notes += [
            f"the rules make the {what} shorter than the program's at {count} signal(s)" for what, count in cut.items()
        ]
        if added := [signal.id for signal in loop.network.signals if signal.phases != signal.own_phases]:
            notes.append(f"the agent may show combined phases at {len(added)} signal(s), as `inspect` lists them")
        if loop.network.tick_s >= 1.5:
            notes.append(f"decisions came every {loop.network.tick_s:g} s, and the estimates are tuned for one second")
        if loop.site.scenario.sensing == "ideal":
            notes.append("ideal sensing: the agent saw every vehicle, not only the loops")
    return notes
