"""The two kinds of action of the environments, and of the networks trained in them.

`take` is given one action per signal, every `ticks`. In between, `requests` says what to ask of the shield.
"""

import numpy as np
from numpy.typing import NDArray

from signalctl.agents.fixed_cycle import DEFAULT_CYCLE_S
from signalctl.agents.timing_plan import TimingPlan
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.sensing.observation import Observation

DEFAULT_INTERVAL_S = 5.0
SPLIT_RANGE = 1.5  # the natural logarithm of how much an action of 1 weighs against one of 0


class PhaseChoice:
    """An action is a phase, which is asked for until the next decision."""

    def __init__(self, network: Network, interval_s: float | None) -> None:
        self.ticks = max(1, round((interval_s or DEFAULT_INTERVAL_S) / network.tick_s))
        self._first, self._counts = network.spans["first_phase"].copy(), network.spans["phases"].copy()
        self._tick_s = network.tick_s

    def take(self, actions: np.ndarray, observation: Observation) -> NDArray[np.float64]:
        """Returns, by signal, the seconds of minimum green that the action would cut.

        A padded action, which names a phase that its signal lacks, keeps the present one.
        """
        self._wanted = np.where(actions < self._counts, actions, observation.phase)
        early = observation.phases["earliest"][self._first + self._wanted] - observation.tick
        return np.maximum(0, early) * (self._wanted != observation.phase) * self._tick_s

    def requests(self, observation: Observation) -> NDArray[np.int64]:
        return self._wanted


class CycleSplit:
    """An action is a number from -1 to 1 for each phase. Their softmax shares out the green of the next cycle."""

    def __init__(self, network: Network, interval_s: float | None) -> None:
        self._network, self._plan = network, TimingPlan(network)
        least_s = self._plan.by_signal(self._plan.least_s)
        longest_s = [signal.limits.max_cycle_s for signal in network.signals]
        cycle_s = interval_s or max(min(DEFAULT_CYCLE_S, *longest_s), least_s.max())
        self.ticks = round(cycle_s / network.tick_s)
        self._cycle_s = self.ticks * network.tick_s
        for signal, least, longest in zip(network.signals, least_s, longest_s, strict=True):
            if not least - 1e-6 <= self._cycle_s <= longest + 1e-6:
                raise InputError(
                    f"interval_s: signal '{signal.id}' needs a cycle of {least:g} to {longest:g} s, not {cycle_s:g}"
                )
        self._started = False

    def take(self, actions: np.ndarray, observation: Observation) -> NDArray[np.float64]:
        """Returns, by signal, the seconds by which the shares fall short of the minimum greens."""
        spans = self._network.spans
        if not self._started:
            # Each decision then falls on the change into the first phase.
            offsets_s = observation.time_s + self._plan.change_s[spans["first_phase"]]
            self._plan, self._started = TimingPlan(self._network, offsets_s.tolist()), True
        plan = self._plan
        weights = np.exp(
            SPLIT_RANGE * actions.astype(float).clip(-1, 1)[np.arange(actions.shape[1]) < spans["phases"][:, None]]
        )
        weights *= plan.own_green_s > 0
        plan.durations_s = plan.split(self._cycle_s, weights)
        green_per_weight_s = (self._cycle_s - plan.by_signal(plan.change_s)) / plan.by_signal(weights)
        asked_s = plan.change_s + weights * np.repeat(green_per_weight_s, spans["phases"])
        return plan.by_signal(np.maximum(0, plan.least_s - asked_s))

    def requests(self, observation: Observation) -> NDArray[np.int64]:
        return self._plan.requests(observation)


ACTIONS: dict[str, type[PhaseChoice | CycleSplit]] = {"phase": PhaseChoice, "split": CycleSplit}
