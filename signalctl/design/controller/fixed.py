"""A plan as the fixed steps of a static `tlLogic`, for SUMO to run when no controller does."""

from itertools import groupby, pairwise

from signalctl.design.controller.rings import Controller
from signalctl.design.cycle import lay_out
from signalctl.design.timing import Cabinet, Plan

CYCLES = 4  # the first settles, and of the others the one nearest the plan's length is taken


def fixed_steps(cabinet: Cabinet, plan: Plan) -> tuple[float, list[tuple[str, float]]]:
    """The `offset`, and the steps as (state, whole seconds): one cycle of the controller, pretimed, with every walk.

    It starts at the first barrier. Walks or minimum greens that the cycle cannot hold make it longer.
    """
    timing = cabinet.timing
    length_s = round(lay_out(timing, plan).length_s)
    pretimed = plan.model_copy(update={"pretimed": True, "cycle": plan.cycle and length_s})
    alone = cabinet.model_copy(update={"timing": timing.model_copy(update={"plans": {"": pretimed}}), "schedule": ()})
    controller = Controller(alone, 0, opposed=range(len(cabinet.at_rest)))
    states: list[str] = []
    starts_s: list[int] = []
    while len(starts_s) < CYCLES + 1:
        time_s = len(states)
        ended = [green.phase for green in controller.greens if green.end_s == time_s - 1]
        states.append(controller.step(time_s, {}, [number for number in ended if timing.phases[number].crosswalks]))
        if controller.crossed[-1] == (time_s, 0):
            starts_s.append(time_s)
        elif not controller.greens and time_s > 2 * length_s + 3600:  # phases that never give way to another
            return 0, [(states[-1], length_s)]
    start_s, end_s = min(pairwise(starts_s[1:]), key=lambda cycle: abs(cycle[1] - cycle[0] - length_s))
    return start_s % (end_s - start_s), [(state, len(list(run))) for state, run in groupby(states[start_s:end_s])]
