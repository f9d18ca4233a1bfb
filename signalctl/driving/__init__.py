"""Car-following: recorded events, models of human drivers, automated vehicles, and both inside SUMO."""
