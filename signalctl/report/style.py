"""The figures' colours and type. No two marks differ by red against green alone."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
from markupsafe import Markup
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

Arguments = ParamSpec("Arguments")

PAGE_IN = 9.6
INK, MUTED, RULE, ROAD = "#1c2530", "#5b6672", "#e3e7eb", "#d9dee3"
PAIR = ("#8a939e", "#0b63a8")
"""The baseline, and the agent set beside it."""
SERIES = ("#8a939e", "#0b63a8", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
LEVELS = dict(zip("ABCDEF", ("#fbf0c4", "#f9d67c", "#f4a548", "#dc6428", "#a32a2f", "#4d1238"), strict=True))
CHANGE_LIMITS_S = (-15, -5, -1, 1, 5, 15)
CHANGES = ("#14508f", "#4a8fc7", "#a9cde6", "#e4e4e4", "#f7c896", "#e68433", "#a2470a")
LIGHTS = (("#b5321f", 1.2), ("#f0c000", 6), ("#9bdcc5", 6), ("#00876a", 6))
"""Colour and line width of red, yellow, permissive and protected green."""
BANDS = ("#e0f3ec", "#93d8bf")
"""A green band from one signal to the next, and one through them all."""
LONGEST_LABEL = 32

_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "signalctl",
    "text.parse_math": False,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.hspace": 0.07,
    "figure.constrained_layout.wspace": 0.05,
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": "#b9c0c8",
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": RULE,
    **{f"{axis}tick.color": "#b9c0c8" for axis in "xy"},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
}


@contextmanager
def our_style() -> Iterator[None]:
    """Whatever the user's own Matplotlib settings."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a browser sets the text, in its own fonts
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield


def as_svg(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Markup]:
    """Draw in our style, and give the figure as inline SVG."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Markup:
        svg = io.StringIO()
        with our_style():
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            # `savefig` would draw everything twice.
            FigureCanvasSVG(draw(*arguments, **keywords)).print_svg(svg, metadata=metadata)
        return Markup("<svg" + svg.getvalue().partition("<svg")[2])

    return drawn


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[:12]}…{name[13 - LONGEST_LABEL :]}"


def ink_on(colour: str) -> str:
    return INK if sum(bytes.fromhex(colour[1:])) > 450 else "#ffffff"


def clock(time_s: float, _position: object = None) -> str:
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
