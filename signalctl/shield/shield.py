"""The shield: agents ask for phases, and only it composes the lights."""

import copy

import numpy as np
from numpy.typing import NDArray

from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.network.signal import Signal
from signalctl.shield import timing
from signalctl.shield.tables import Tables, tables_of, tours


class Shield:
    """Keeps every signal of a network within its limits. Each starts in its first phase.

    Raises InputError if a signal's rules cannot all hold.
    """

    def __init__(self, network: Network, fixed_order: bool) -> None:
        self.tables = [tables_of(signal, network.tick_s) for signal in network.signals]
        self.signals = np.zeros(len(self.tables), timing.SIGNAL)
        self.phases = np.zeros(sum(len(signal.phases) for signal in network.signals), timing.PHASE)
        self.tick = 0
        groups, parts = [np.zeros(0, timing.GROUP)], [np.zeros(0, np.int64)]
        kept_tours: list[tuple[int, int]] = []
        size = first_group = 0
        for number, (signal, tables) in enumerate(zip(network.signals, self.tables, strict=True)):
            self.signals[number], _, table = packed(tables)
            own_groups, feasible = _feasible_start(signal, tables, fixed_order, network.tick_s)
            record = self.signals[number]
            for start in ("first_cell", "first_move", "first_gap"):
                record[start] += size
            record["first_phase"], record["first_group"] = network.spans["first_phase"][number], first_group
            record["first_tour"], record["tours"], record["fixed_order"] = len(kept_tours), len(feasible), fixed_order
            first_group, size = first_group + len(own_groups), size + len(table)
            for order in feasible:
                kept_tours.append((size, len(order)))
                size += len(order)
            groups.append(own_groups)
            parts += [table, *feasible]
        self._groups = np.concatenate(groups)
        self._redraw = np.zeros(len(self.signals), np.int64)
        work = np.zeros((2, max(map(len, groups))), timing.GROUP)
        self._letters = letters = np.zeros(len(self._groups), np.uint8)
        self._group_of_link = [
            first + tables.group_of_link for first, tables in zip(self.signals["first_group"], self.tables, strict=True)
        ]
        constants = np.array(kept_tours, timing.TOUR), np.concatenate(parts)
        self._arrays = self.signals, self._groups, self.phases, *constants, work, letters, self._redraw
        timing.step(-1, np.zeros(len(self.signals), np.int64), *self._arrays)

    def copy(self) -> "Shield":
        return copy.deepcopy(self, {id(self.tables): self.tables})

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
    """[0, phase]: how long the change into it takes; [1, phase]: that and its least green, if all run in order."""
    durations = np.zeros((2, len(signal.phases)))
    timing.least_durations(*packed(tables_of(signal, tick_s)), np.arange(len(signal.phases)), durations)
    return durations * tick_s


def _feasible_start(
    signal: Signal, tables: Tables, fixed_order: bool, tick_s: float
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The groups at the start of a run, and the tours that meet every deadline from there."""
    record, fresh, table = packed(tables)
    # Long walks that overlap may fit the cycle only if the run joins them midway, as it joins the program.
    under_way = fresh.copy()
    own = np.arange(len(signal.own_phases))
    timing.least_durations(record, under_way, table, own, np.zeros((2, len(own))))
    orders = [np.array(order) for order in tours(tables.green[own], fixed_order)]
    for groups in (fresh, under_way):
        slacks = [timing.tour_slack(record, groups.copy(), table, order, 0, 1, 0, 4, -timing.NEVER) for order in orders]
        if feasible := [order for order, slack in zip(orders, slacks, strict=True) if slack >= 0]:
            return groups, [order for order in feasible if len(order) == len(feasible[0])]
    raise InputError(
        f"signal '{signal.id}': the rules cannot all hold. Its minimum greens and clearances need a cycle of "
        f"{(tables.max_cycle - max(slacks)) * tick_s:g} s, but rules.max_cycle_s is {signal.limits.max_cycle_s:g}"
    )


def packed(tables: Tables) -> tuple[np.void, np.ndarray, NDArray[np.int64]]:
    """One signal at the start of a run, as compiled code takes it: its record, its groups and its flat table."""
    priority = tables.green & (tables.letters == "G")
    cells = tables.green * timing.GREEN + priority * timing.PRIORITY + (_codes(tables.letters) << timing.LETTER_SHIFT)
    moves = tables.ends * timing.ENDS + tables.gives_way * timing.GIVES_WAY
    record = np.zeros(1, timing.SIGNAL)[0]
    record["phases"], record["groups"] = tables.green.shape
    record["max_cycle"], record["first_move"], record["first_gap"] = (
        tables.max_cycle,
        cells.size,
        cells.size + moves.size,
    )
    return record, _starting_groups(tables), np.concatenate([cells, moves, tables.intergreen], axis=None)


def _codes(letters: NDArray[np.str_]) -> NDArray[np.int64]:
    return letters.astype("S1").view(np.uint8).astype(np.int64)


def _starting_groups(tables: Tables) -> np.ndarray:
    groups = np.zeros(len(tables.yellow), timing.GROUP)
    for name in ("min_green", "yellow", "red_amber", "cycles"):
        groups[name] = getattr(tables, name)
    groups["yellow_letter"] = _codes(tables.yellow_letters)
    groups["ended_at"] = groups["cleared_at"] = timing.LONG_AGO
    waiting = tables.green.any(axis=0) & ~tables.green[0]
    groups["deadline"] = np.where(waiting | tables.cycles, tables.max_cycle, timing.NEVER)
    return groups
