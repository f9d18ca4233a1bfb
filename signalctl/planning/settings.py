"""The planner's constants. `benchmarks/fit_planner.py` searches for better ones on generated networks."""

from typing import NamedTuple


class Settings(NamedTuple):
    view_s: float = 20
    """The time over which delay is discounted, at an empty junction. A plan covers twice the view."""
    view_per_cycle: float = 0.25
    """More, for each second of a cycle at minimum greens."""
    view_per_work: float = 1.6
    """More, for each second that it would take to clear the queues."""
    view_per_jam_s: float = 55

    start_loss_s: float = 1.2
    yellow_used_s: float = 0.6
    sneakers_veh: float = 1.0
    """Turners who leave as a permissive green ends."""
    hidden_demand: float = 0.5
    """Beyond its count, on a jammed lane, whose count shows its capacity."""
    sparse_veh_s: float = 0.01
    """Of a lane with this flow, half the unseen traffic is planned for. Lone vehicles can be met as they come."""
    neighbours: float = 0.95
    """Trust in the plans of the signals upstream."""

    stop_s: float = 2.4
    """The delay that braking and gathering speed add, at 50 km/h."""
    pedestrian: float = 1.0
    """Against a car, as they press the button."""
    priority: float = 0.55
    """Of a bus's weight. The rest is for the doubt about when it comes, and for buses not yet seen."""
    jam: float = 1.1
    """More weight for a vehicle in a jam."""
    held_up: float = 1.7
    """More again, for each vehicle bound elsewhere that it holds up."""
    spillback: float = 1.6
    """More for a vehicle beyond the advance loop, if its queue can block an unsignalled junction."""
    stale_veh: float = 0.45
    """Assumed on an empty lane whose green the maximum cycle is about to force."""
    lateness: float = 0.25
    """The cost of each second past the maximum cycle, per waiting vehicle."""

    variations: float = 8
    """Of the plan, that are tried at each decision."""
    variations_under_load: float = 55
