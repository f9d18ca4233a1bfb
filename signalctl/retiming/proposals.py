"""Which plan to try next in SUMO."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from signalctl.retiming.calibration import Calibration
from signalctl.retiming.model import Model
from signalctl.retiming.plan import Plan
from signalctl.retiming.problem import Choices
from signalctl.retiming.rings import RingTiming
from signalctl.retiming.survey import Survey
from signalctl.retiming.traffic import Traffic
from signalctl.retiming.tuning import Tuner

FINISHED_CYCLES, CYCLES_RETRIED = 3, 2
CYCLE_SPREAD = 0.15


class Proposer:
    """Each proposal is the model's best answer under one plausible guess at what the model does not know."""

    def __init__(self, model: Model, sequences: list[Choices], shortest_cycle_s: int, seed: int) -> None:
        self._model, self._tuner = model, Tuner(model, sequences, shortest_cycle_s)
        self.calibration = Calibration(model)
        self._rng = np.random.default_rng(seed)
        self._signals = range(len(model.signals))

    def openings(self, present: Plan) -> Iterator[tuple[str, Plan]]:
        """Each is worked out only when asked for, so it gains from the runs before it."""
        tuner, efficiency = self._tuner, self.calibration.efficiency
        plans, present = [plan for _, plan in tuner.ranked(efficiency())], tuner.rescaled(present)
        plans[:FINISHED_CYCLES] = [self._refined(plan, efficiency()) for plan in plans[:FINISHED_CYCLES]]
        common = plans[:FINISHED_CYCLES]
        plans.append(self._refined(present, efficiency()))
        common += plans[-1:] * (len({timing.cycle_s for timing in present}) == 1 and not present[0].free)
        yield "common cycle", min(common, key=lambda plan: Traffic(self._model, efficiency(), plan).total())
        yield "cycles by group", (grouped := tuner.by_group(plans, efficiency()))
        if tuner.may_run_free:
            yield "free running", tuner.running_free(efficiency(), plans[0])
            yield "cycles by group", tuner.by_group([grouped, *plans], efficiency())
        else:
            yield "Webster, refined", self._refined(tuner.webster(), efficiency())
        yield "present, refined", self._refined(present, efficiency())
        for cycle_s, _ in tuner.ranked(efficiency())[:CYCLES_RETRIED]:
            yield "common cycle", tuner.at_cycle(cycle_s, efficiency())[1]

    def variation(self, plan: Plan, survey: Survey) -> tuple[str, Plan]:
        """A change to the best plan so far, of which `survey` is a run."""
        rng, tuner = self._rng, self._tuner
        guess = self.calibration.efficiency(rng)
        if any(isinstance(timing, RingTiming) and timing.as_found for timing in plan):
            plan = tuner.rescaled(plan)
        kind = str(rng.choice(["relief", "splits and offsets", "sequence", "cycle"], p=[0.35, 0.25, 0.25, 0.15]))
        if kind == "cycle":
            # All the groups that share a cycle, or one of them.
            one = int(rng.integers(len(plan)))
            alike = [at for at, timing in enumerate(plan) if plan[one].cycle_s % timing.cycle_s == 0]
            changed = tuner.rescaled(plan, rng.lognormal(0, CYCLE_SPREAD), alike if rng.random() < 0.6 else [one])
            return kind, self._refined(changed, guess)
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
        self._tuner.polish(traffic)
        return traffic.plan
