"""Learning each lane's real saturation flow from the delays that SUMO gives it under the plans tried so far."""

import numpy as np
from numpy.typing import NDArray

from signalctl.retiming.model import Model
from signalctl.retiming.plan import Plan
from signalctl.retiming.survey import Survey
from signalctl.retiming.traffic import Traffic

EFFICIENCIES = np.geomspace(0.25, 1.4, 36)
OTHER_DELAYS_S = np.array([0, 3, 8, 16, 32, 64])
"""What a lane's traffic may lose on its way whatever the signal does, such as at a priority junction."""
PRIOR_SPREAD = 0.2
MISFIT_SPREAD = 0.2
FLOOR_S = 10  # keeps small delays from weighing as much as large ones
LEAST_WEIGHT = 0.4
MOST_RUNS_BELIEVED = 4  # the model's errors repeat from run to run, so more runs do not make it surer


class Calibration:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._misfits: list[NDArray[np.float64]] = []
        self._delays_s: list[float] = []
        self._errors_veh: list[NDArray[np.float32]] = []
        """By run, [efficiency, lane]: the vehicles delayed, measured less modelled."""
        self._free: list[list[bool]] = []

    def add(self, plan: Plan, survey: Survey, delay_s: float) -> None:
        """`delay_s` is the whole run's, and infinite if it was given up."""
        measured_s, modelled_s = self._model.measured_delay_s(survey), self._modelled_s(plan, survey)
        errors = np.log((modelled_s[:, None] + OTHER_DELAYS_S[:, None] + FLOOR_S) / (measured_s + FLOOR_S))
        # Heavy tails: a jam from elsewhere says little about the lanes that it covers.
        self._misfits.append(2 * np.log1p((errors / MISFIT_SPREAD) ** 2 / 3))
        self._delays_s.append(delay_s + FLOOR_S)
        self._errors_veh.append(((measured_s - modelled_s) * self._model.lanes["flow_veh_s"]).astype(np.float32))
        self._free.append([timing.free for timing in plan])
        self._model.free_bias_veh = self._free_bias_veh()

    def efficiency(self, rng: np.random.Generator | None = None) -> NDArray[np.float64]:
        """By lane: the likeliest value or, with `rng`, one drawn from those that fit."""
        # The model need only be right near good plans.
        weights = np.maximum((min(self._delays_s) / np.array(self._delays_s)) ** 2, LEAST_WEIGHT)
        weights *= min(1, MOST_RUNS_BELIEVED / weights.sum())
        surprise = np.tensordot(weights, self._misfits, 1) + np.arange(len(OTHER_DELAYS_S))[:, None] / 2
        surprise += (np.log(EFFICIENCIES)[:, None, None] / PRIOR_SPREAD) ** 2 / 2
        if rng:
            surprise -= rng.gumbel(size=surprise.shape)
        return EFFICIENCIES[surprise.min(axis=1).argmin(axis=0)]

    def _free_bias_veh(self) -> NDArray[np.float64]:
        """The model errs differently on a signal that runs free, which shows once it has run both ways."""
        signals, free = self._model.lanes["signal"], np.array(self._free)
        likeliest = np.searchsorted(EFFICIENCIES, self.efficiency()), np.arange(len(signals))
        errors_veh = np.array([np.bincount(signals, run[likeliest], free.shape[1]) for run in self._errors_veh])
        bias_veh = np.zeros(free.shape[1])
        for signal in np.flatnonzero(free.any(axis=0) & ~free.all(axis=0)):
            own_veh, ran_free = errors_veh[:, signal], free[:, signal]
            bias_veh[signal] = np.median(own_veh[ran_free]) - np.median(own_veh[~ran_free])
        return bias_veh

    def explaining(self, plan: Plan, survey: Survey) -> NDArray[np.float64]:
        """By lane: the efficiency that would account for all of its delay in this one run."""
        errors_s = self._modelled_s(plan, survey) - self._model.measured_delay_s(survey)
        return EFFICIENCIES[np.abs(errors_s).argmin(axis=0)]

    def _modelled_s(self, plan: Plan, survey: Survey) -> NDArray[np.float64]:
        """[efficiency, lane]."""
        # A lane that drew more traffic than the model's fares as if it had less capacity.
        alike = 1 / np.clip(self._model.drawn(survey), 0.8, 1.25)
        return np.array([Traffic(self._model, alike * tried, plan, survey.period_s).delay_s for tried in EFFICIENCIES])
