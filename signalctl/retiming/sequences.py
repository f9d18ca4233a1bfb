"""The sequences of lights that a signal may run, each at its shortest. Lengthening a green keeps one safe."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, groupby

import numpy as np

from signalctl.errors import InputError
from signalctl.network.limits import MIN_GREEN_S
from signalctl.network.model import Network
from signalctl.network.signal import Phase, Signal
from signalctl.network.steps import GREEN, Step, letters_of
from signalctl.shield.audit import audit
from signalctl.shield.shield import Shield

MOST_OPTIONAL_PHASES = 4  # every combination of this many is tried
SETTLING_LAPS = 2


@dataclass(frozen=True)
class Sequence:
    """One cycle's intervals, in whole seconds."""

    states: tuple[str, ...]
    least_s: tuple[int, ...]
    present_s: tuple[int, ...]
    """As near to the present program as the rules allow."""
    greens: tuple[int, ...]
    """The intervals that may be lengthened. The others are changes."""

    @property
    def least_cycle_s(self) -> int:
        return sum(self.least_s)


def sequences_of(network: Network, signal: Signal, fixed_order: bool, permit_lefts: bool = False) -> list[Sequence]:
    """The program's own if it keeps the rules, then the shield's: with every phase, and without optional ones.

    Only with `permit_lefts` may a turn across traffic lose its protected green.
    """
    if any(switches.gradual for switches in signal.program.switches):
        raise InputError(f"signal '{signal.id}': its timetable's procedure would displace a new plan; remove the WAUT")
    found = [_own(signal)]
    for phases in [signal.phases] if fixed_order else _selections(signal):
        # With fewer phases the changes differ, and may no longer fit the maximum cycle.
        with suppress(InputError):
            found.append(_composed(network, signal, phases))
    by_states: dict[tuple[str, ...], Sequence] = {}
    for sequence in found:
        if not permit_lefts and signal.links.opposed[no_longer_protected(signal, sequence)].any():
            continue
        if sequence.greens and keeps_rules(signal, sequence.states, sequence.least_s):
            by_states.setdefault(sequence.states, sequence)
    if not by_states:
        raise InputError(f"signal '{signal.id}': no fixed-time sequence of its phases keeps the rules")
    return list(by_states.values())


def no_longer_protected(signal: Signal, sequence: Sequence) -> list[int]:
    """The links that now have priority at some time, and in the sequence always give way."""
    lost = (signal.lap_letters == "G").any(axis=0) & ~(letters_of(sequence.states) == "G").any(axis=0)
    return np.flatnonzero(lost & signal.links.used).tolist()


def keeps_rules(signal: Signal, states: Iterable[str], durations_s: Iterable[int]) -> bool:
    *starts_s, end_s = accumulate(list(durations_s) * 3, initial=0.0)
    return not audit(signal, list(zip(starts_s, list(states) * 3, strict=True)), end_s).violations


def _own(signal: Signal) -> Sequence:
    lap = signal.program.lap()
    while lap[0].state == lap[-1].state and len({step.state for step in lap}) > 1:
        lap.insert(0, lap.pop())
    runs = [list(steps) for _, steps in groupby(lap, key=lambda step: step.state)]
    states = tuple(run[0].state for run in runs)
    present_s = [math.ceil(sum(step.duration_s for step in run)) for run in runs]
    greens = [at for at, run in enumerate(runs) if not run[0].is_change and set(GREEN) & set(states[at])]
    longest_s = math.floor(signal.limits.max_cycle_s)
    # A minimum green that spans several intervals falls to the longest of them.
    least_s = [min(duration_s, longest_s) for duration_s in present_s]
    uncapped = replace(signal, limits=replace(signal.limits, max_cycle_s=math.inf))
    for at in sorted(greens, key=present_s.__getitem__):
        for shorter_s in range(int(MIN_GREEN_S), least_s[at]):
            if keeps_rules(uncapped, states, [*least_s[:at], shorter_s, *least_s[at + 1 :]]):
                least_s[at] = shorter_s
                break
    return Sequence(states, tuple(least_s), tuple(present_s), tuple(greens))


def _selections(signal: Signal) -> Iterator[tuple[Phase, ...]]:
    """Two or more phases in the program's order that still serve every link."""
    phases = signal.own_phases
    every = range(len(phases))

    def can_drop(dropped: Iterable[int]) -> bool:
        kept = sorted(set(every).difference(dropped))
        return len(kept) > 1 and bool((signal.green[kept].any(axis=0) == signal.green.any(axis=0)).all())

    optional = sorted((at for at in every if can_drop([at])), key=lambda at: phases[at].green_s)
    most: tuple[int, ...] = ()
    for at in optional:
        most += (at,) * can_drop([*most, at])
    few = optional[:MOST_OPTIONAL_PHASES]
    choices = [dropped for count in range(1, len(few) + 1) for dropped in combinations(few, count) if can_drop(dropped)]
    for dropped in dict.fromkeys([(), *choices, most]):
        yield tuple(phase for at, phase in enumerate(phases) if at not in dropped)


def _composed(network: Network, signal: Signal, phases: tuple[Phase, ...]) -> Sequence:
    """What the shield shows when it is always asked for the next phase."""
    if len(phases) == 1:
        return Sequence((phases[0].state,), (int(MIN_GREEN_S),), (math.ceil(phases[0].green_s),), (0,))
    alone = replace(signal, phases=phases)
    lanes = tuple(lane._replace(signal=0) for lane in network.lanes if network.signals[lane.signal] is signal)
    shield = Shield(replace(network, signals=(alone,), lanes=lanes, tick_s=1.0), True)
    # A fixed plan has no push buttons, so every walk starts with its phase.
    shield.call(np.ones(len(lanes), bool))
    record = shield.signals[0]
    state, changes, seconds = "", 0, []
    while changes <= (SETTLING_LAPS + 1) * len(phases):
        before = int(record["phase"])
        for _, shown in shield.apply(np.array([(before + 1) % len(phases)])):
            state = shown
        changes += int(record["phase"]) != before
        seconds.append((changes, state, int(record["phase"]) if shield.tick > record["settled_at"] else None))
    states_shown = _with_yellow_arrows(signal, [state for _, state, _ in seconds])
    seconds = [(change, state, phase) for (change, _, phase), state in zip(seconds, states_shown, strict=True)]
    # One lap, from the first phase's green to the end of the change back into it.
    first = SETTLING_LAPS * len(phases)
    lap = [
        (state, phase) for change, state, phase in seconds if first <= change - (phase is None) < first + len(phases)
    ]
    states, least_s, present_s, greens = [], [], [], []
    lengthened: set[int] = set()
    runs = [(shown, len(list(run))) for shown, run in groupby(lap)]
    for at, ((state, phase), shortest_s) in enumerate(runs):
        own_s = shortest_s
        # A phase's first interval takes up its spare time, so that any walks last as long as they can.
        if phase is not None and phase not in lengthened and not Step(state, 0).is_change:
            greens.append(at)
            lengthened.add(phase)
            own_s += math.ceil(phases[phase].green_s) - sum(run_s for (_, other), run_s in runs if other == phase)
        states.append(state)
        least_s.append(shortest_s)
        present_s.append(max(shortest_s, own_s))
    return Sequence(tuple(states), tuple(least_s), tuple(present_s), tuple(greens))


def _with_yellow_arrows(signal: Signal, states: list[str]) -> list[str]:
    """Second by second. Where foes wait for an arrow that turns permissive, a plan spells out its yellow."""
    letters, limits = letters_of(states), signal.limits
    waited_for = ((limits.after_arrow_s > 0) | ~signal.links.foes).all(axis=1)
    for second, link in np.argwhere((letters[:-1] == "G") & (letters[1:] == "g") & waited_for):
        letters[second + 1 :][: math.ceil(limits.arrow_yellow_s[link]), link] = "y"
    return list(map("".join, letters))
