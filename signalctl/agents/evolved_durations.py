"""The genetic method's controller: phases keep their order, and evolution sets how long each lasts.

A network reads every loop's occupancy and speed, and has one sigmoid output per signal: the duration of its next
phase. The `schedule` form has no network, only a duration per phase. Either is tied to the scenario it evolved on.
"""

from collections import deque
from typing import Any

import numpy as np

from signalctl.agents.base import Agent
from signalctl.agents.policy import Policy
from signalctl.agents.timing_plan import TimingPlan
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

SPEED_UNIT_M_S = 15.0


def wiring(network: Network, inputs: str) -> dict[str, Any]:
    """What a policy is tied to."""
    signals = {signal.id: {"phases": [phase.state for phase in signal.phases]} for signal in network.signals}
    return {"signals": signals} | ({} if inputs == "schedule" else {"loops": [loop.lane for loop in network.loops]})


def shapes(network: Network, inputs: str, readings: int, hidden: int) -> dict[str, tuple[int, ...]]:
    if inputs == "schedule":
        return {"schedule": (int(network.spans["phases"].sum()),)}
    size, outputs = 2 * len(network.loops) * (readings if inputs == "stacked" else 1), len(network.signals)
    return {"hidden": (hidden, size), "hidden_bias": (hidden,), "output": (outputs, hidden), "output_bias": (outputs,)}


class EvolvedDurations(Agent):
    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator, policy: Policy) -> None:
        super().__init__(network, scenario, rng)
        layout = policy.layout
        self._inputs = layout["inputs"]
        for key, found in wiring(network, self._inputs).items():
            policy.expect(key, found)
        expected = shapes(network, self._inputs, layout["readings"], layout["hidden"])
        self._weights = {name: policy.array(name, *shape) for name, shape in expected.items()}
        self._plan = plan = TimingPlan(network)
        self._range_s = np.maximum(0, plan.change_s + layout["max_green_s"] - plan.least_s)
        # Beyond the maximum cycle the shield would skip phases, and they must keep their order.
        spare_s = np.array([signal.limits.max_cycle_s for signal in network.signals]) - plan.by_signal(plan.least_s)
        fitting = (spare_s / (plan.by_signal(self._range_s) + 1e-9)).clip(0, 1)
        self._range_s *= fitting.repeat(network.spans["phases"])
        kept = 1 if self._inputs == "current" else layout["readings"]
        self._readings = deque([np.zeros((2, len(network.loops)))] * kept, kept)
        if self._inputs == "schedule":
            plan.durations_s = plan.least_s + self._range_s * ((self._weights["schedule"].clip(-1, 1) + 1) / 2)

    def act(self, observation: Observation) -> np.ndarray:
        plan = self._plan
        if self._inputs != "schedule":
            loops = observation.loops
            self._readings.append(np.array([loops["occupancy"], loops["speed_m_s"] / SPEED_UNIT_M_S]))
            if plan.is_due(observation):
                plan.durations_s = plan.least_s + self._range_s * self._outputs().repeat(self.network.spans["phases"])
        return plan.requests(observation)

    def _outputs(self) -> np.ndarray:
        weights, readings = self._weights, np.array(self._readings)
        inputs = (readings if self._inputs == "stacked" else readings.mean(axis=0)).ravel()
        # Weights lie between -1 and 1, so this scale keeps a network with many loops from saturating.
        hidden = np.tanh(weights["hidden"] @ inputs * 4 / np.sqrt(max(1, inputs.size)) + weights["hidden_bias"])
        return 1 / (1 + np.exp(-(weights["output"] @ hidden + weights["output_bias"])))
