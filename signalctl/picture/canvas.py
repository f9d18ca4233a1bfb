"""Smooth shapes and text on an image, with y upwards for shapes. No setting of the user's Matplotlib plays a part."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path as File

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from PIL import Image, ImageDraw, ImageFont

GROUND, PAPER, ROAD, MARKING, FOOTWAY = "#18202a", "#0e1319", "#39434f", "#6d7a89", "#27303b"
INK, MUTED = "#f2f5f8", "#93a1b0"
MOVING, STANDING, WALKER = "#4ea3f0", "#ffffff", "#e69cf5"
LIGHTS = ("#7c8794", "#ff4438", "#ffd21f", "#a8e6b0", "#12d98a")
"""Dark, red, yellow, permitted and protected. The greens are bluish and light, for those who confuse red and green."""


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._renderer = RendererAgg(width, height, 72)
        self.pixels = np.asarray(self._renderer.buffer_rgba())
        self.pixels[:] = np.multiply(to_rgba(GROUND), 255).round()

    def fill(self, outlines: Sequence[np.ndarray] | np.ndarray, colour: str) -> None:
        self._draw(outlines, colour, 0, to_rgba(colour))

    def stroke(self, lines: Sequence[np.ndarray] | np.ndarray, colour: str, width: float, dash: float = 0) -> None:
        self._draw(lines, colour, width, None, dash)

    def _draw(
        self, shapes: Sequence[np.ndarray] | np.ndarray, colour: str, width: float, face: tuple | None, dash: float = 0
    ) -> None:
        if not len(shapes):
            return
        points = np.concatenate(shapes)
        codes = np.full(len(points), Path.LINETO)
        codes[np.cumsum([0, *map(len, shapes[:-1])])] = Path.MOVETO
        path, pen = Path(points, codes), self._renderer.new_gc()
        path.should_simplify = False
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        pen.set_snap(False)
        pen.set_dashes(0, [dash, dash] if dash else None)
        self._renderer.draw_path(pen, path, IdentityTransform(), face)


def write(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: int = 13,
    colour: str = MUTED,
    *,
    anchor: str = "lm",
    bold: bool = False,
    room: float = np.inf,
) -> float:
    """One line, cut short if it lacks `room`. Returns its width."""
    font, text = _font(size, bold), " ".join(text[:300].split())
    while len(text) > 1 and font.getlength(text) > room:
        text = text[:-2] + "…"
    ImageDraw.Draw(image).text(at, text, colour, font, anchor)
    return font.getlength(text)


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(File(matplotlib.get_data_path(), "fonts/ttf", f"DejaVuSans{'-Bold' * bold}.ttf"), size)
