"""The shield: agents ask for phases, and only it composes the lights."""

import copy
import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.network.signal import Signal
from signalctl.shield import changes, timing
from signalctl.shield.tables import Tables, tables_of, tours

Lights = tuple[np.void, np.ndarray, NDArray[np.int64]]


class Shield:
    """Keeps every signal of a network within its limits. Each starts in its first phase.

    Raises InputError if a signal's rules cannot all hold.
    """

    def __init__(self, network: Network, fixed_order: bool) -> None:
        self.tables = [tables_of(signal, network.tick_s) for signal in network.signals]
        self.signals = np.zeros(len(self.tables), changes.SIGNAL)
        self.phases = np.zeros(sum(len(signal.phases) for signal in network.signals), timing.PHASE)
        self.tick = 0
        groups, parts = [np.zeros(0, changes.GROUP)], [np.zeros(0, np.int64)]
        kept_tours: list[tuple[int, int]] = []
        size = first_group = 0
        for number, (signal, tables) in enumerate(zip(network.signals, self.tables, strict=True)):
            self.signals[number], own_groups, table = lights = packed(tables)
            cycle, feasible = _shortest_tours(signal, lights, fixed_order)
            if cycle > tables.max_cycle:
                raise InputError(
                    f"signal '{signal.id}': the rules cannot all hold. Its minimum greens, walks and clearances need a "
                    f"cycle of {cycle * network.tick_s:g} s, but rules.max_cycle_s is {signal.limits.max_cycle_s:g}"
                )
            record = self.signals[number]
            for start in ("first_cell", "first_move", "first_length", "first_gap"):
                record[start] += size
            record["first_phase"], record["first_group"] = network.spans["first_phase"][number], first_group
            record["first_tour"], record["tours"], record["fixed_order"] = len(kept_tours), len(feasible), fixed_order
            first_group, size = first_group + len(own_groups), size + len(table)
            for order in feasible:
                kept_tours.append((size, len(order)))
                size += len(order)
            groups.append(own_groups)
            parts += [table, *feasible]
        self.groups = np.concatenate(groups)
        self._redraw = np.zeros(len(self.signals), np.int64)
        work = np.zeros((3, max(map(len, groups))), changes.GROUP)
        self._letters = letters = np.zeros(len(self.groups), np.uint8)
        self._group_of_link = [
            first + tables.group_of_link for first, tables in zip(self.signals["first_group"], self.tables, strict=True)
        ]
        buttons = [
            (button, self._group_of_link[lane.signal][link])
            for button, lane in enumerate(lane for lane in network.lanes if lane.is_crossing)
            for link in np.flatnonzero(lane.link_shares)
        ]
        self._buttons, self._button_groups = np.array(buttons, np.int64).reshape(-1, 2).T
        kept, self.table = np.array(kept_tours, changes.TOUR), np.concatenate(parts)
        self._arrays = self.signals, self.groups, self.phases, kept, self.table, work, letters, self._redraw
        timing.step(-1, np.zeros(len(self.signals), np.int64), *self._arrays)

    def copy(self) -> "Shield":
        return copy.deepcopy(self, {id(self.tables): self.tables})

    def call(self, pressed: NDArray[np.bool_]) -> None:
        """Tell it, by crossing, whose button is pressed."""
        self.groups["pressed"] = np.bincount(self._button_groups, pressed[self._buttons], len(self.groups))

    def apply(self, requests: NDArray[np.int64]) -> list[tuple[int, str]]:
        """Take one phase number per signal and move on a tick. Returns each signal whose lights change, with its state.

        Raises ValueError, with nothing changed, if a request names no phase.
        """
        count = timing.step(self.tick, requests, *self._arrays)
        if count < 0:
            raise ValueError("a phase that its signal does not have")
        self.tick += 1
        return [(number, self._state(number)) for number in self._redraw[:count].tolist()] if count else []

    def _state(self, number: int) -> str:
        """The groups' letters, spread over their links."""
        return self._letters[self._group_of_link[number]].tobytes().decode()


def least_durations_s(signal: Signal, tick_s: float) -> NDArray[np.float64]:
    """[0, phase]: how long the change into it takes; [1, phase]: that and its least green.

    The program's own phases run in order, with every walk. The others get no time.
    """
    durations = np.zeros((2, len(signal.phases)))
    changes.least_durations(*packed(tables_of(signal, tick_s)), np.arange(len(signal.own_phases)), durations)
    return durations * tick_s


def with_room(network: Network, fixed_order: bool) -> Network:
    """The network with each maximum cycle stretched as far as its signal's other rules need."""

    def stretched(signal: Signal) -> Signal:
        limits = signal.limits
        # Most signals plainly fit, which spares them the tables.
        phase_s = np.max([limits.min_green_s, limits.min_arrow_s]) + np.max([limits.yellow_s, limits.arrow_yellow_s])
        phase_s += max(limits.clearance_s.max(), limits.after_arrow_s.max(), 2) + limits.red_amber_s.max()
        phase_s += 4 * network.tick_s  # for rounding
        if (len(tours(signal, fixed_order)[0]) + 1) * phase_s <= limits.max_cycle_s:
            return signal
        cycle_s = _shortest_tours(signal, packed(tables_of(signal, network.tick_s)), fixed_order)[0] * network.tick_s
        if cycle_s <= limits.max_cycle_s:
            return signal
        return replace(signal, limits=replace(limits, max_cycle_s=math.ceil(cycle_s / 10 + 1) * 10.0))

    return replace(network, signals=tuple(map(stretched, network.signals)))


def _shortest_tours(signal: Signal, lights: Lights, fixed_order: bool) -> tuple[int, list[np.ndarray]]:
    """The least cycle in ticks, and the tours that meet every deadline from the start of a run."""
    record, groups, table = lights
    orders = [np.array(order) for order in tours(signal, fixed_order)]
    slacks = [changes.tour_slack(record, groups.copy(), table, order, 0, 1, 0, 4, -changes.NEVER) for order in orders]
    feasible = [order for order, slack in zip(orders, slacks, strict=True) if slack >= 0]
    return record["max_cycle"] - max(slacks), [order for order in feasible if len(order) == len(feasible[0])]


def packed(tables: Tables) -> Lights:
    """One signal at the start of a run, as compiled code takes it: its record, its groups and its flat table."""
    green, priority = tables.green, tables.green & (tables.letters == "G")
    cells = green * changes.GREEN + priority * changes.PRIORITY + (_codes(tables.letters) << changes.LETTER_SHIFT)
    stays = green[:, None] & ~tables.ends
    moves = tables.ends * changes.ENDS + (green[None] & ~stays) * changes.STARTS
    shifts = stays & ~tables.on_call
    moves += (shifts & priority[:, None] & ~priority[None]) * changes.GIVES_WAY
    moves += (shifts & ~priority[:, None] & priority[None]) * changes.GAINS
    parts = cells, moves, np.zeros(moves.shape[:2], np.int64), tables.intergreens
    record = np.zeros(1, changes.SIGNAL)[0]
    record["phases"], record["groups"] = green.shape
    record["first_crossing"], record["max_cycle"] = np.count_nonzero(~tables.on_call), tables.max_cycle
    record["first_move"], record["first_length"], record["first_gap"], _ = np.cumsum([part.size for part in parts])
    groups, table = _starting_groups(tables), np.concatenate(parts, axis=None)
    changes.measure_changes(record, groups, table, groups.copy())
    return record, groups, table


def _codes(letters: NDArray[np.str_]) -> NDArray[np.int64]:
    return letters.astype("S1").view(np.uint8).astype(np.int64)


def _starting_groups(tables: Tables) -> np.ndarray:
    groups = np.zeros(len(tables.cycles), changes.GROUP)
    for name, ticks in tables.times.items():
        groups[name] = ticks
    groups["cycles"], groups["yellow_letter"] = tables.cycles, _codes(tables.yellow_letters)
    groups["ended_at"] = groups["yellow_until"] = groups["clear_at"] = changes.LONG_AGO
    groups["started_at"][tables.on_call] = groups["priority_at"][tables.on_call] = changes.LONG_AGO
    waiting = tables.green.any(axis=0) & ~tables.green[0]
    groups["deadline"] = np.where(waiting | tables.cycles | tables.on_call, tables.max_cycle, changes.NEVER)
    return groups
