"""A fixed-time plan: one cycle, with splits and offsets."""

import numpy as np

from signalctl.agents.base import Agent
from signalctl.agents.timing_plan import TimingPlan
from signalctl.errors import InputError
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation

DEFAULT_CYCLE_S = 90.0


class FixedCycle(Agent):
    """Splits and offsets are the program's own unless given. The default cycle bends to a signal's rules."""

    def __init__(self, network: Network, scenario: Scenario, rng: np.random.Generator) -> None:
        super().__init__(network, scenario, rng)
        settings, signals = scenario.fixed_cycle, network.signals
        for unknown in {*settings.splits, *settings.offsets_s} - {signal.id for signal in signals}:
            raise InputError(f"fixed_cycle: no signal '{unknown}' is under control")
        self._plan = plan = TimingPlan(network, [settings.offsets_s.get(s.id, s.program.offset_s) for s in signals])
        shares = plan.own_green_s.copy()
        for number, (signal, least_s) in enumerate(zip(signals, plan.by_signal(plan.least_s), strict=True)):
            if settings.cycle_s and not least_s <= settings.cycle_s <= signal.limits.max_cycle_s:
                raise InputError(
                    f"fixed_cycle.cycle_s: signal '{signal.id}' needs a cycle between {least_s:g} and "
                    f"{signal.limits.max_cycle_s:g} s, not {settings.cycle_s:g}"
                )
            if signal.id in settings.splits:
                if len(settings.splits[signal.id]) != len(signal.own_phases):
                    raise InputError(f"fixed_cycle.splits: signal '{signal.id}' has {len(signal.own_phases)} phases")
                shares[network.phases_of(number)][: len(signal.own_phases)] = settings.splits[signal.id]
        longest_s = np.array([signal.limits.max_cycle_s for signal in signals])
        plan.durations_s = plan.split(settings.cycle_s or np.minimum(DEFAULT_CYCLE_S, longest_s), shares)

    def act(self, observation: Observation) -> np.ndarray:
        return self._plan.requests(observation)
