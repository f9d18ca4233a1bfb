"""The timing limits of each link: the program's own, unless a rule replaces them."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signalctl.design import webster
from signalctl.network.links import Links
from signalctl.network.programs import LONGEST_YELLOW_S, Program
from signalctl.network.steps import Shown
from signalctl.scenario.rules import Rules

MIN_GREEN_S = 5.0
WALK_S = 7.0
RED_REVERT_S = 2.0
MAX_CYCLE_S = 120.0
LONGEST_CLEARANCE_S = 6.0  # a longer gap after a yellow holds a whole phase
LONGEST_ALL_RED_S = 30.0
LONGEST_MIN_GREEN_S = 90.0  # beyond these, a stated time is a placeholder

Seconds = NDArray[np.float64]


@dataclass(frozen=True)
class Limits:
    """Read-only arrays by link or pair of links. An arrow is a `G`; a link *goes* when it turns green or gets one."""

    min_green_s: Seconds
    """For a crossing, its walk."""
    min_arrow_s: Seconds
    yellow_s: Seconds
    arrow_yellow_s: Seconds
    """After `g` and after `G`. A link that has only one of them has the same in both."""
    red_revert_s: Seconds
    """From the end of a yellow to the link's next green."""
    red_amber_s: Seconds
    clearance_s: Seconds
    """[i, j]: from the end of i's yellow, or walk, until j goes; minus infinity where j need not wait for either."""
    after_arrow_s: Seconds
    """[i, j]: from the end of i's arrow, to yellow or to `g`, until j goes."""
    traps: NDArray[np.bool_]
    """[turn, stream]: the turn's permissive green may end while the stream's goes on."""
    max_cycle_s: float

    def __post_init__(self) -> None:
        for field in fields(self)[:-1]:
            getattr(self, field.name).flags.writeable = False


class Reading(NamedTuple):
    """What a program says about time. A time that it never shows is infinite."""

    kept: Limits
    """The least that it can ever show."""
    given: Limits
    """What it provides where it provides anything: a yellow that it sometimes omits counts, for example."""
    all_red_s: float


def default_limits(program: Program, reading: Reading, links: Links, shown: Shown, walk_m_s: float) -> Limits:
    given, crossing, vehicle = reading.given, links.is_crossing, links.used & ~links.is_crossing
    rivals = links.foes & ~shown.together

    stated_s = np.where(given.min_green_s < LONGEST_MIN_GREEN_S, given.min_green_s, 0)
    min_green_s = np.where(crossing, reading.kept.min_green_s.clip(1, WALK_S), np.maximum(MIN_GREEN_S, stated_s))
    min_arrow_s = np.where(given.min_arrow_s < LONGEST_MIN_GREEN_S, given.min_arrow_s, MIN_GREEN_S)

    speeds_m_s = np.array([max((m.getFromLane().getSpeed() for m in own), default=0) for own in links.movements])
    by_speed_s = np.array([webster.yellow_s(speed_m_s) for speed_m_s in speeds_m_s])
    after_g, after_arrow = (np.where(s <= LONGEST_YELLOW_S, s, np.nan) for s in (given.yellow_s, given.arrow_yellow_s))
    yellow_s, arrow_yellow_s = (_first_of(*s, by_speed_s) for s in ((after_g, after_arrow), (after_arrow, after_g)))

    gaps_s = np.where(given.clearance_s < LONGEST_CLEARANCE_S, given.clearance_s, np.nan)
    # A foe that starts during the yellow moves with the link too, so no clearance is borrowed from it.
    to_rivals_s = np.fmin.reduce(np.where(rivals & (gaps_s >= 0), gaps_s, np.nan), axis=1)
    usual_s = _first_of(to_rivals_s, reading.all_red_s if reading.all_red_s <= LONGEST_ALL_RED_S else 0.0)[:, None]
    clearance_s = _first_of(gaps_s, usual_s)
    # A foe that also moves beside the link has a gap of its own after the arrow, or else waits as a rival would.
    beside_s = (given.after_arrow_s - arrow_yellow_s[:, None]).clip(0)
    beside_s = np.where(beside_s < LONGEST_CLEARANCE_S, beside_s, usual_s)
    after_arrow_s = arrow_yellow_s[:, None] + np.where(rivals, clearance_s.clip(0), beside_s)
    after_arrow_s[given.after_arrow_s == 0] = 0

    walking_s = links.crossing_m / walk_m_s
    if program.cabinet:  # Its flashing don't-walk is a clearance, where a fixed program's gap is only a leftover.
        timed = rivals & np.isfinite(given.clearance_s)
        walking_s = np.maximum(walking_s, np.where(timed, given.clearance_s, 0).max(axis=1))
    clearance_s[crossing] = np.where(shown.both_priority, -np.inf, walking_s[:, None])[crossing]

    return Limits(
        min_green_s=min_green_s * links.used,
        min_arrow_s=min_arrow_s * (vehicle & shown.has_arrow),
        yellow_s=yellow_s * vehicle,
        arrow_yellow_s=arrow_yellow_s * vehicle,
        red_revert_s=np.minimum(RED_REVERT_S, given.red_revert_s) * vehicle,
        red_amber_s=np.where(given.red_amber_s <= LONGEST_YELLOW_S, given.red_amber_s, np.isfinite(given.red_amber_s))
        * vehicle,
        clearance_s=np.where(links.foes, clearance_s, 0),
        after_arrow_s=np.where(links.foes & vehicle[:, None], after_arrow_s, 0),
        traps=given.traps,
        max_cycle_s=MAX_CYCLE_S if program.is_placeholder else max(MAX_CYCLE_S, program.cycle_s),
    )


def under_rules(own: Limits, links: Links, rules: Rules) -> Limits:
    """These rules are about vehicles: a crossing keeps its walk and its clearance."""
    vehicle = links.used & ~links.is_crossing
    pairs = vehicle[:, None] & links.foes

    def replaced(values: Seconds, where: NDArray[np.bool_], rule: float | None) -> Seconds:
        return values if rule is None else np.where(where, rule, values)

    arrow_yellow_s = replaced(own.arrow_yellow_s, vehicle, rules.yellow_s)
    after_yellow_s = replaced(own.after_arrow_s - own.arrow_yellow_s[:, None], pairs, rules.red_clearance_s)
    return replace(
        own,
        min_green_s=replaced(own.min_green_s, vehicle, rules.min_green_s),
        min_arrow_s=np.minimum(own.min_arrow_s, rules.min_green_s or np.inf),
        yellow_s=replaced(own.yellow_s, vehicle, rules.yellow_s),
        arrow_yellow_s=arrow_yellow_s,
        clearance_s=replaced(own.clearance_s, pairs, rules.red_clearance_s),
        after_arrow_s=np.where(own.after_arrow_s > 0, arrow_yellow_s[:, None] + after_yellow_s, 0),
        max_cycle_s=rules.max_cycle_s or own.max_cycle_s,
    )


def _first_of(*choices: Seconds | float) -> Seconds:
    """For each element, the first choice that is a number."""
    first, *others = choices
    return np.where(np.isnan(first), _first_of(*others), first) if others else np.asarray(first)
