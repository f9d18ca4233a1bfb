"""The event codes that we write, from Purdue's Indiana Traffic Signal Hi Resolution Data Logger Enumerations."""

PHASE_ON, GREEN, GREEN_END, YELLOW, YELLOW_END, RED_CLEARANCE, RED_CLEARANCE_END, INACTIVE = 0, 1, 7, 8, 9, 10, 11, 12
TERMINATION = {"gap-out": 4, "max-out": 5, "force-off": 6}
WALK, FLASHING, DONT_WALK, PEDESTRIAN_CALL = 21, 22, 23, 45
DETECTOR_OFF, DETECTOR_ON, BUTTON_OFF, BUTTON_ON = 81, 82, 89, 90
PATTERN, CYCLE, OFFSET = 131, 132, 133
FREE = 254  # the pattern of a controller that runs free

Event = tuple[float, int, int]
"""Simulation time, code and parameter."""
