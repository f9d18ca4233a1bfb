"""Which plan to try next in SUMO."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from signalctl.retiming.calibration import Calibration
from signalctl.retiming.model import Model, Traffic
from signalctl.retiming.plan import Plan
from signalctl.retiming.sequences import Sequence
from signalctl.retiming.survey import Survey
from signalctl.retiming.tuning import Tuner

CYCLES_RETRIED = 3
CYCLE_SPREAD = 0.15


class Proposer:
    """Each proposal is the model's best answer under one plausible guess at what the model does not know."""

    def __init__(self, model: Model, sequences: list[list[Sequence]], shortest_cycle_s: int, seed: int) -> None:
        self._model, self._tuner = model, Tuner(model, sequences, shortest_cycle_s)
        self.calibration = Calibration(model)
        self._rng = np.random.default_rng(seed)
        self._signals = range(len(model.signals))

    def openings(self, present: Plan) -> Iterator[tuple[str, Plan]]:
        """Each is worked out only when asked for, so it gains from the runs before it."""
        tuner, efficiency = self._tuner, self.calibration.efficiency
        built = {cycle_s: tuner.at_cycle(cycle_s, efficiency()) for cycle_s in tuner.common_cycles_s()}
        ranked = sorted(built, key=lambda cycle_s: built[cycle_s][0])
        yield "common cycle", built[ranked[0]][1]
        yield "Webster, refined", self._refined(tuner.webster(), efficiency())
        yield "present, refined", self._refined(present, efficiency())
        for cycle_s in ranked[:CYCLES_RETRIED]:
            yield "common cycle", tuner.at_cycle(cycle_s, efficiency())[1]

    def variation(self, plan: Plan, survey: Survey) -> tuple[str, Plan]:
        """A change to the best plan so far, of which `survey` is a run."""
        rng, tuner = self._rng, self._tuner
        guess = self.calibration.efficiency(rng)
        kind = str(rng.choice(["relief", "splits and offsets", "sequence", "cycle"], p=[0.35, 0.25, 0.25, 0.15]))
        if kind == "cycle":
            return kind, self._refined(tuner.rescaled(plan, rng.lognormal(0, CYCLE_SPREAD)), guess)
        lanes = self._model.lanes
        lost_veh = self._model.measured_delay_s(survey) * lanes["flow_veh_s"] + 1e-9
        if kind != "splits and offsets":
            # Suppose that a lane with much delay lacks capacity, whatever the model makes of it.
            lane = rng.choice(len(lanes), p=lost_veh / lost_veh.sum())
            guess[lane] = min(guess[lane], self.calibration.explaining(plan, survey)[lane]) * rng.uniform(0.85, 1.1)
            signal = int(lanes["signal"][lane])
        traffic = Traffic(self._model, guess, plan)
        if kind == "relief":
            tuner.refine(traffic, [signal])
        elif kind == "sequence":
            tuner.rethink(traffic, signal, rng)
        else:
            tuner.refine(traffic, rng.permutation(self._signals)[: rng.integers(len(plan)) + 1].tolist())
        return kind, traffic.plan

    def _refined(self, plan: Plan, efficiency: NDArray[np.float64]) -> Plan:
        traffic = Traffic(self._model, efficiency, plan)
        self._tuner.refine(traffic, [*self._signals, *reversed(self._signals)])
        return traffic.plan
