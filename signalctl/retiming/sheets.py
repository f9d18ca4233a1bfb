"""Timing sheets: a plan as an engineer enters it in a controller."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pandas as pd

from signalctl.episode.details.layout import Layout
from signalctl.episode.loop import Site
from signalctl.network.model import Network
from signalctl.network.signal import Signal
from signalctl.network.steps import GREEN, YELLOW, Step, spells
from signalctl.retiming.phase_sheets import changes, mode
from signalctl.retiming.plan import Program, Timing
from signalctl.retiming.sequences import no_longer_protected

LinkNames = dict[int, list[tuple[str, str]]]
"""By link: the approach and turn of each of its movements."""


def link_names(network: Network) -> list[LinkNames]:
    """By signal."""
    layout = Layout(network)
    names: list[LinkNames] = [defaultdict(list) for _ in network.signals]
    movements = layout.movements
    # The street is named only where the direction alone does not tell two approaches apart.
    alone = movements.groupby(["junction", "bound"]).approach.transform("nunique") == 1
    movements = movements.assign(source=movements.bound.where(alone, movements.bound + " " + movements.street))
    for path in layout.paths.join(movements[["source", "turn"]], on="movement").itertuples():
        names[path.junction][path.link].append((path.source, path.turn))
    for named, signal in zip(names, network.signals, strict=True):
        for link in np.flatnonzero(signal.links.used).tolist():
            named[link] = named[link] or [("crossing" if signal.links.is_crossing[link] else "link", str(link))]
    return names


def overview(site: Site, programs: Sequence[Program]) -> pd.DataFrame:
    """A row per signal and plan. One that runs free has no cycle or offset."""
    rows: list[tuple[object, ...]] = []
    for signal, new, names in zip(site.network.signals, programs, link_names(site.network), strict=True):
        if isinstance(new, Timing):
            greens_s = " + ".join(str(new.durations_s[at]) for at in new.sequence.greens)
            lost = _spelled(names, no_longer_protected(signal, new.sequence))
            times_s = signal.program.cycle_s, new.cycle_s, signal.program.offset_s, new.offset_s
            rows.append((signal.id, *times_s, greens_s, lost, "", "pretimed"))
            continue
        for name, plan, old in changes(site.network.cabinets[signal.id][0], new, site.scored_from_s):
            offsets_s = old.cycle and old.offset, plan.cycle and plan.offset
            rows.append((signal.id, old.cycle, plan.cycle, *offsets_s, "", "", name, mode(plan)))
    times = ["present_cycle_s", "cycle_s", "present_offset_s", "offset_s"]
    table = pd.DataFrame(rows, columns=["signal", *times, "greens_s", "no_longer_protected", "plan", "mode"])
    return table.assign(**{name: pd.to_numeric(table[name]) for name in times})


def intervals(timing: Timing, names: LinkNames) -> pd.DataFrame:
    def showing(state: str, letters: str) -> str:
        return _spelled(names, [link for link in names if state[link] in letters])

    starts_s = accumulate(timing.durations_s, initial=0)
    rows = [
        {
            "interval": at + 1,
            "start_s": start_s,
            "duration_s": duration_s,
            "green": showing(state, "G"),
            "green_giving_way": showing(state, "gs"),
            "yellow": showing(state, YELLOW),
            "state": state,
        }
        for at, (state, duration_s, start_s) in enumerate(
            zip(timing.sequence.states, timing.durations_s, starts_s, strict=False)
        )
    ]
    return pd.DataFrame(rows)


def groups(signal: Signal, timing: Timing, names: LinkNames) -> pd.DataFrame:
    """A row for each set of links that switch together, both now and in the plan."""
    lap, present = list(map(Step, timing.sequence.states, timing.durations_s)), signal.program.lap()
    alike = defaultdict(list)
    for link in sorted(names):
        alike["".join(step.state[link] for step in lap + present)].append(link)

    def share_percent(steps: list[Step], link: int) -> int:
        green_s = sum(step.duration_s for step in steps if step.state[link] in GREEN)
        return round(100 * green_s / sum(step.duration_s for step in steps))

    def times(link: int, letters: str) -> str:
        found = spells(lap, [step.state[link] in letters for step in lap])
        return ", ".join(f"{spell.start_s % timing.cycle_s:g} to {spell.end_s:g}" for spell in found)

    rows = [
        {
            "movements": _spelled(names, links),
            "green_at_s": times(links[0], GREEN),
            "yellow_at_s": times(links[0], YELLOW),
            "green_percent": share_percent(lap, links[0]),
            "present_green_percent": share_percent(present, links[0]),
        }
        for links in alike.values()
    ]
    return pd.DataFrame(rows)


def _spelled(names: LinkNames, links: list[int]) -> str:
    """As in "NB: left, through; SB: left"."""
    turns: dict[str, dict[str, None]] = defaultdict(dict)
    for approach, turn in (name for link in links for name in names[link]):
        turns[approach][turn] = None
    return "; ".join(f"{approach}: {', '.join(found)}" for approach, found in turns.items())
