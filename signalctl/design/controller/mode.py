"""What the plan now running asks of each phase."""

from signalctl.design.controller.clock import Clock
from signalctl.design.controller.coordinator import Coordinator
from signalctl.design.timing import Plan, Timing


class Mode:
    """`fully_actuated` takes a maximum recall for a minimum recall."""

    def __init__(self, timing: Timing, plan: Plan, clock: Clock, fully_actuated: bool) -> None:
        phases = timing.phases
        self.plan, self.sequence = plan, timing.sequence(plan)
        self.coordinator = coordinator = Coordinator(timing, plan, clock) if plan.cycle else None
        self.coordinated = coordinator.phases if coordinator else ()
        self.max_green_s = {n: split_s - phases[n].clearance_s for n, split_s in timing.splits(plan).items()}
        floating = {n for n, phase in phases.items() if (phase.force_off or plan.force_off) == "floating"}
        self.floating = set() if plan.pretimed else floating
        to_max = {n for n, phase in phases.items() if phase.recall == "max" and not fully_actuated}
        self.to_max = set(phases) if plan.pretimed else to_max
        """The phases that never gap out."""
        walks = {n for n, phase in phases.items() if plan.walks_unasked(phase)}
        self.walks = coordinator.walks if coordinator else walks
        """Those whose walk needs no button."""
        recalled = {n for n, phase in phases.items() if phase.recall != "none"}
        self.recalled = {*recalled, *walks, *self.to_max, *self.coordinated}
