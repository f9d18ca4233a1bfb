"""What `run` prints of a result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from signalctl.episode.lock_ups import in_words

MOST_LISTED_SIGNALS = 3
_SHOWN = {
    "delay_s": "delay {:.1f} s per vehicle",
    "person_delay_s": "delay {:.1f} s per person",
    "bus_delay_s": "delay {:.1f} s per bus",
    "pedestrian_delay_s": "delay {:.1f} s per pedestrian",
    "travel_time_s": "travel time {:.1f} s",
    "vehicles": "{} vehicles",
    "unfinished": "{} unfinished",
    "teleports": "{} teleports",
    "violations": "{} violations of the timing rules",
    "override_rate": "{:.1%} of requests overridden",
}


def lines(result: Mapping[str, Any]) -> Iterator[str]:
    yield from (text.format(result[key]) for key, text in _SHOWN.items() if result[key] is not None)
    if result["removed"]:
        yield f"{result['removed']} more that the scenario removed, which do not count"
    yield from (f"LOCKED UP {in_words(found)}, holding {found['vehicles']} vehicles" for found in result["lock_ups"])
    yield from (f"note: {note}" for note in result["notes"])
    yield from (f"finding: {line}" for line in briefly(result.get("findings", {})))


def briefly(findings: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The first shortfall of each signal's own program, for a few signals."""
    found = [(signal, sentences) for signal, sentences in findings.items() if sentences]
    for signal, (first, *others) in found[:MOST_LISTED_SIGNALS]:
        yield f"the program of signal {signal}: {first}" + (f" (and {len(others)} more)" if others else "")
    if rest := found[MOST_LISTED_SIGNALS:]:
        yield f"the programs of {len(rest)} more signal(s) fall short of the rules"
