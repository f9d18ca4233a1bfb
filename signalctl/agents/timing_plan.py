"""The one adapter from phase durations and cycle splits to the shield's second-by-second requests."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from signalctl.network.model import Network
from signalctl.sensing.observation import Observation
from signalctl.shield.shield import least_durations_s


class TimingPlan:
    """Runs each signal's own phases in their order, and gives any others no time.

    `durations_s`, by phase, may be changed at any time. A duration starts with the change into its phase, so a
    signal's durations add up to its cycle. A new one takes effect when its phase next begins. With `offsets_s` a
    signal keeps to the clock: its first phase is due at offset + k x cycle.
    """

    def __init__(self, network: Network, offsets_s: Sequence[float] | None = None) -> None:
        self._network = network
        self._first = network.spans["first_phase"].copy()
        self.counts = np.array([len(signal.own_phases) for signal in network.signals], np.int64)
        """By signal: the phases that it runs."""
        self._signal_of_phase = np.repeat(np.arange(len(self._first)), network.spans["phases"])
        timings = [least_durations_s(signal, network.tick_s) for signal in network.signals]
        both_s = np.hstack([np.zeros((2, 0)), *timings])
        self.change_s: np.ndarray = both_s[0]
        self.least_s: np.ndarray = both_s[1]
        """By phase: the time that the change into it takes, and its least duration if all run in order."""
        self.own_green_s = np.array([phase.green_s for signal in network.signals for phase in signal.phases])
        self.durations_s = np.maximum(self.least_s, self.change_s + self.own_green_s)
        self._offsets_s = offsets_s
        self._wanted = np.zeros(len(self._first), np.int64)
        self._until_s: NDArray[np.float64] | None = None
        self._next_s = -np.inf

    def split(self, cycle_s: float | NDArray[np.float64], shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """Durations that fill each signal's cycle with greens in proportion to `shares`, none under its least."""
        cycle_s = np.maximum(cycle_s, self.by_signal(self.least_s))
        at_least = np.zeros(len(shares), bool)
        while True:
            taken_s = np.where(at_least, self.least_s, self.change_s)
            free = np.where(at_least | (self.own_green_s == 0), 0, np.maximum(shares, 1e-9))
            rate = (cycle_s - self.by_signal(taken_s)) / np.maximum(self.by_signal(free), 1e-12)
            durations_s = taken_s + free * rate[self._signal_of_phase]
            if not (short := durations_s < self.least_s - 1e-6).any():
                return durations_s
            at_least |= short

    def by_signal(self, by_phase: np.ndarray) -> np.ndarray:
        return np.bincount(self._signal_of_phase, by_phase, len(self._first))

    def is_due(self, observation: Observation) -> bool:
        """Whether a phase may begin now, and so read its duration."""
        return bool(observation.time_s + 1e-6 >= self._next_s)

    def requests(self, observation: Observation) -> NDArray[np.int64]:
        if not self.is_due(observation):
            return self._wanted
        now_s = observation.time_s + 1e-6
        if self._until_s is None:
            self._until_s = self._start(now_s)
        for signal in np.flatnonzero(self._until_s <= now_s).tolist():
            following = (self._wanted[signal] + 1) % self.counts[signal]
            if self._offsets_s is None:
                # Off the clock, a phase that the shield held back is not skipped and gets its whole duration.
                if observation.phase[signal] != self._wanted[signal]:
                    continue
                self._until_s[signal] = max(self._until_s[signal], now_s - self._network.tick_s)
            self._wanted[signal] = following
            self._until_s[signal] += self.durations_s[self._first[signal] + following]
        self._next_s = self._until_s.min(initial=np.inf)
        return self._wanted

    def _start(self, now_s: float) -> NDArray[np.float64]:
        until_s = now_s - 1e-6 + self.durations_s[self._first] - self.change_s[self._first]
        for signal, offset_s in enumerate(self._offsets_s or ()):
            ends_s = np.cumsum(self.durations_s[self._first[signal] :][: self.counts[signal]])
            # As in SUMO, the offset marks the start of the first phase's green.
            into_s = (now_s - offset_s + self.change_s[self._first[signal]]) % ends_s[-1]
            self._wanted[signal] = np.searchsorted(ends_s, into_s)
            until_s[signal] = now_s - 1e-6 + ends_s[self._wanted[signal]] - into_s
        return until_s
