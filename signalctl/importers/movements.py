"""Turning movements as count sheets name them: the direction of travel on arrival, then the turn (`NBL`)."""

APPROACHES = ("NB", "SB", "EB", "WB")
TURNS = "LTR"
MOVEMENTS = tuple(approach + turn for approach in APPROACHES for turn in TURNS)
STREETS = (("NB", "SB"), ("EB", "WB"))
BEARING_DEG = {"NB": 0, "EB": 90, "SB": 180, "WB": 270}
OPPOSING = {"NB": "SB", "SB": "NB", "EB": "WB", "WB": "EB"}

Turn = tuple[str, str]
"""The network edges before and after a junction."""

Route = tuple[str, ...]

Located = dict[tuple[str, str], Turn]
"""Where each counted (junction, movement) lies in the network."""


def leaves(movement: str) -> str:
    """The direction of travel after the turn."""
    clockwise = list(BEARING_DEG)
    return clockwise[(clockwise.index(movement[:2]) + TURNS.index(movement[2]) - 1) % 4]
