"""A ring-and-barrier controller that runs a `Cabinet`. It knows only calls and the clock, and nothing of SUMO."""
