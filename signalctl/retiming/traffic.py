"""The traffic model under one plan: each lane's delay, worked out again as signals change their timing."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from signalctl.retiming import profiles
from signalctl.retiming.actuation import Actuation, Lights
from signalctl.retiming.model import Model, colours
from signalctl.retiming.plan import AnyTiming, Plan, Timing
from signalctl.retiming.rings import Phasing


class Traffic:
    """The model under a plan that changes signal by signal. An untimed signal sends its traffic on evenly.

    `efficiency` is each lane's saturation flow over the textbook's.
    """

    def __init__(self, model: Model, efficiency: NDArray[np.float64], plan: Plan = (), period_s: float = 0) -> None:
        self.model, count = model, len(model.signals)
        self.timings: dict[int, AnyTiming] = {}
        self.delay_s = np.zeros(len(model.lanes))
        """By lane, per vehicle."""
        self._efficiency, self._period_s = efficiency, float(period_s or model.period_s)
        self._actuations: dict[int, Actuation] = {}
        self._clocks, self._other_veh = np.zeros(count, profiles.CLOCK), np.zeros(count)
        self._reserves_s = np.zeros((count, max(len(signal.links.movements) for signal in model.signals)))
        self._lights, self._leaving = np.zeros((*self._reserves_s.shape, 0), np.int8), np.ones((len(model.lanes), 0))
        self._reach = [
            np.array([signal, *(other for other in np.flatnonzero(sent) if other != signal)])
            for signal, sent in enumerate(model.between_veh_s)
        ]
        self.adopt(dict(enumerate(plan)))

    @property
    def plan(self) -> Plan:
        return tuple(self.timings[signal] for signal in range(len(self._reach)))

    def actuation(self, signal: int, phasing: Phasing) -> Actuation:
        if signal not in self._actuations:
            self._actuations[signal] = self.model.actuation(signal, phasing, self._efficiency)
        return self._actuations[signal]

    def cost(self, signal: int, timing: AnyTiming) -> float:
        """Give a signal this timing. Returns the vehicles delayed there and at the signals that it feeds."""
        self._show(signal, timing)
        return self._update(self._reach[signal])

    def adopt(self, timings: Mapping[int, AnyTiming]) -> float:
        """Give these signals these timings. Returns the total."""
        for signal, timing in timings.items():
            self._show(signal, timing)
        return self.total()

    def total(self) -> float:
        """The vehicles delayed at all signals, once platoons have passed along the network both ways."""
        every = np.arange(len(self._reach))
        self._update(every[::-1].copy())
        return self._update(every)

    def _update(self, signals: NDArray[np.int64]) -> float:
        model = self.model
        streets = model.first_lanes, model.lanes, model.turns, model.foes, model.feeds, self._period_s, self._efficiency
        state = self._clocks, self._lights, self._reserves_s, self._leaving, self.delay_s
        return profiles.update(signals, *streets, *state) + self._other_veh[signals].sum()

    def _show(self, signal: int, timing: AnyTiming) -> None:
        if isinstance(timing, Timing):
            shown = Lights(colours(timing.sequence).T.repeat(timing.durations_s, axis=1))
        else:
            shown = self.actuation(signal, timing.sequence).lights(timing)
        links, cycle_s = shown.colours.shape
        if (more_s := cycle_s - self._leaving.shape[1]) > 0:
            self._lights = np.pad(self._lights, [(0, 0), (0, 0), (0, more_s)])
            self._leaving = np.pad(self._leaving, [(0, 0), (0, more_s)], constant_values=1)
        lights, offset_s = self._lights[signal, :links], timing.offset_s % cycle_s
        lights[:, offset_s:cycle_s] = shown.colours[:, : cycle_s - offset_s]
        lights[:, :offset_s] = shown.colours[:, cycle_s - offset_s :]
        self.timings[signal], self._clocks[signal] = timing, (cycle_s, signal if timing.free else -1, shown.responsive)
        self._reserves_s[signal, :links], self._other_veh[signal] = shown.reserve_s, shown.cost_veh
        self._other_veh[signal] += timing.free * self.model.free_bias_veh[signal]
