"""`signalctl inspect`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from signalctl.cli.options import End, Settings, Source, scenario_from

if TYPE_CHECKING:
    from signalctl.network.model import Network


def inspect(source: Source, settings: Settings = None, end: End = None) -> None:
    """Print a scenario's signals, phases, limits, loops and findings."""
    from signalctl.episode.loop import Site

    site = Site.of(scenario_from(source, settings, end))
    network = site.network
    until = "until empty" if site.end_s is None else f"to {site.end_s:g} s"
    print(f"{site.scenario.name}: from {site.config.begin_s:g} s {until}, in steps of {site.config.step_s:g} s")
    print(f"{len(network.signals)} signal(s) under control, {len(network.lanes)} lanes, {len(network.loops)} loops")
    if network.other_signals:
        print(f"Keeping their own logic: {', '.join(network.other_signals)}")
    for number in range(len(network.signals)):
        print("", *_signal_lines(site.network, number), sep="\n")
    site.shield()


def _signal_lines(network: "Network", number: int) -> Iterator[str]:
    signal = network.signals[number]
    program, limits = signal.program, signal.limits
    yield (
        f"Signal {signal.id}: {program.kind} program '{program.id}', cycle {program.cycle_s:g} s, "
        f"maximum cycle {limits.max_cycle_s:g} s"
    )
    for at, phase in enumerate(signal.phases):
        yield f"  phase {at}  {phase.state}  " + "  ".join(
            filter(None, [phase.name, f"{phase.green_s:g} s" * bool(phase.green_s)])
        )
    if rings := program.rings:
        yield f"  rings {rings}"
        for name, own in sorted(rings.phases.items()):
            split_s = rings.splits_s[name]
            times = f"min green {own.min_green:g} s, yellow {own.yellow or 0:g} s, red {own.red or 0:g} s"
            yield f"  ring phase {name}: {times}, split {split_s:g} s"
    yield "  link  min green   yellow  red clearance  movement"
    for link, movements in enumerate(signal.links.movements):
        gaps_s = sorted(
            {round(max(gap_s, 0), 1) for gap_s in limits.clearance_s[link, signal.links.foes[link]].tolist()}
        )
        clearance = "/".join(f"{gap_s:g}" for gap_s in gaps_s) or "-"
        yellow = "/".join(dict.fromkeys(f"{s[link]:.1f}" for s in (limits.yellow_s, limits.arrow_yellow_s)))
        for movement in movements:
            way = f"{movement.getFromLane().getID()} -> {movement.getToLane().getID()} ({movement.getDirection()})"
            yield f"  {link:4}  {limits.min_green_s[link]:9.1f}  {yellow:>7}  {clearance:>13}  {way}"
    for approach in network.approaches:
        if network.lanes[network.lane_numbers[approach.lanes[0].getID()]].signal == number:
            stop_line = ", ".join(network.loops[loop].id for loops in approach.stop_loops for loop in loops)
            advance = ", ".join(f"{network.loops[at.loop].id} ({at.distance_m:.0f} m)" for at in approach.advances)
            yield f"  loops on {approach.edge.getID()}: stop line {stop_line or 'none'}; advance {advance or 'none'}"
    yield from (f"  finding: {finding}" for finding in signal.findings())
    yield from (f"  note: the rules shorten the program's {what}" for what in signal.shortened_clearances())
