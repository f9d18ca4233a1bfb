"""Webster's cycle and splits (Webster 1958), worked out again every few minutes from the stop-line counts.

The cycle is (1.5 L + 5) / (1 - Y), for the lost time L and the sum Y of the phases' critical flow ratios. Greens are in
proportion to those ratios. Each signal runs its program's phases in order, on a cycle of its own with no offset.

Departures:
- A lane's flow includes the queue that is still there, since a count cannot exceed what the green let through.
- A lane that moves in several phases is credited with all of them.
- A phase that no lane needs still gets the shield's minimum green, which then counts as lost time.
- Flows are smoothed over several periods, and the cycle stays under the shield's maximum.
"""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.agents.timing_plan import TimingPlan
from signalctl.baselines.junctions import queued, served
from signalctl.design.webster import cycle_s
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

LEAST_FLOW_VEH_S = 0.001
BALANCING_ROUNDS = 20
IDLE_RATIO = 0.01
LONGEST_PART = 0.8  # of the maximum cycle, which leaves room for new splits to put a green's start back


class Webster(Agent):
    period_s = 120.0
    """Between plans. The program's own times run until the first."""
    memory = 0.8
    """The weight that a period's flows keep in the next period."""
    saturation_veh_s = 0.55
    shortest_cycle_s = 30

    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> None:
        super().__init__(network, scenario, rng)
        self._plan, self._ticks = TimingPlan(network), max(1, round(self.period_s / network.tick_s))
        self._counts, self._flows_veh_s = np.zeros((2, len(network.lanes)))
        self._periods = 0.0
        self._phase, self._lane = network.service["phase"], network.service["lane"]
        self._served = served(network) * (self._plan.own_green_s > 0)[self._phase]
        most = np.zeros(len(network.lanes))
        np.maximum.at(most, self._lane, self._served)
        self._is_main = (self._served > 0) & (self._served > 0.99 * most[self._lane])

    def act(self, observation: Observation) -> np.ndarray:
        self._counts += observation.lanes["count"]
        if observation.tick and observation.tick % self._ticks == 0:
            flows_veh_s = (self._counts + queued(observation)) / self.period_s * ~observation.lanes["is_crossing"]
            self._periods = self.memory * self._periods + 1
            self._flows_veh_s += (flows_veh_s - self._flows_veh_s) / self._periods
            self._retime(self._flow_ratios(np.maximum(self._flows_veh_s, LEAST_FLOW_VEH_S) / self.saturation_veh_s))
            self._counts[:] = 0
        return self._plan.requests(observation)

    def _flow_ratios(self, by_lane: np.ndarray) -> np.ndarray:
        """By phase: the part of all time at green that just serves its critical lane, given the other phases' parts."""
        ratios = np.ones(len(self._plan.own_green_s))
        for _ in range(BALANCING_ROUNDS):
            green = np.bincount(self._lane, self._served * ratios[self._phase], len(by_lane))
            saturation, critical = by_lane / np.maximum(green, 1e-9), np.zeros(len(ratios))
            np.maximum.at(critical, self._phase, saturation[self._lane] * self._is_main)
            ratios *= critical
        return ratios

    def _retime(self, ratios: np.ndarray) -> None:
        plan = self._plan
        lost_s = plan.by_signal(np.where(ratios < IDLE_RATIO, plan.least_s, plan.change_s))
        longest_s = [int(LONGEST_PART * signal.limits.max_cycle_s) for signal in self.network.signals]
        cycles_s = [
            cycle_s([ratio], lost, min(self.shortest_cycle_s, longest), longest)
            for ratio, lost, longest in zip(plan.by_signal(ratios), lost_s, longest_s, strict=True)
        ]
        plan.durations_s = plan.split(np.array(cycles_s, float), ratios)
