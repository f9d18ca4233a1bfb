"""A whole network in one picture: a map, with close-ups where the map is too small to show lanes."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from signalctl.picture import canvas
from signalctl.picture.canvas import write
from signalctl.picture.map import LANES_SHOW_PX_M, Map, View
from signalctl.picture.snapshot import Snapshot
from signalctl.picture.streets import Streets

MARGIN_M = 85
LONG = 2.5  # a network this many times as long as wide is turned to lie across the picture
CLOSE_UP_PX, CLOSE_UP_PX_M = 360, 1.7
GAP_PX = 4


class Painter:
    """Lays out the picture once, and then draws any number of snapshots. Close-ups go to the `focus` signals first."""

    def __init__(self, streets: Streets, size: tuple[int, int], focus: Sequence[str] = ()) -> None:
        self._size, (width, height) = size, size
        points, turn = _landmarks(streets), _turn(streets)
        whole = View.around(points, size, turn, MARGIN_M, MARGIN_M)
        if whole.px_m >= LANES_SHOW_PX_M or not streets.junctions:
            self._maps = {(0, 0): Map(streets, whole)}
            self._maps[0, 0].mark_north()
            return
        spare = (
            height - np.ptp(points @ turn, axis=0)[1] * whole.px_m - 2 * np.clip(1.5 * MARGIN_M * whole.px_m, 40, 65)
        )
        top = height - int(np.clip(spare, 0.3 * height, 0.58 * height))
        overview = Map(streets, View.around(points, (width, top - GAP_PX), turn, 1.5 * MARGIN_M, 0.4 * MARGIN_M))
        overview.mark_north()
        self._maps = {(0, 0): overview}
        wanted = [id for id in dict.fromkeys([*focus, *streets.junctions]) if id in streets.junctions]
        chosen = sorted(
            wanted[: max(2, width // CLOSE_UP_PX)], key=lambda id: streets.junctions[id].centre @ turn[:, 0]
        )
        step = (width + GAP_PX) // len(chosen)
        for number, id in enumerate(chosen):
            (centre, names), tag = streets.junctions[id], str(number + 1)
            px_m = max(CLOSE_UP_PX_M, (height - top) / 140)
            close = Map(streets, View((step - GAP_PX, height - top), centre, turn, px_m))
            self._maps[number * step, top] = close
            _tag(close.ground, 14, 14, tag)
            write(close.ground, (28, 14), " / ".join(names[:2]) or f"signal {id}", 12, canvas.INK, room=step - 40)
            x, y = overview.view.place(centre)
            _tag(overview.ground, x - 19, overview.view.size[1] - y - 21, tag)

    def draw(self, snapshot: Snapshot) -> Image.Image:
        image = Image.new("RGB", self._size, canvas.PAPER)
        for corner, map in self._maps.items():
            image.paste(map.draw(snapshot), corner)
        return image


def is_long(streets: Streets) -> bool:
    length, width = np.ptp(_landmarks(streets) @ _main_axes(streets), axis=0) + 2 * MARGIN_M
    return bool(length > LONG * width)


def _landmarks(streets: Streets) -> np.ndarray:
    """What must be in the picture."""
    if streets.junctions:
        return np.array([junction.centre for junction in streets.junctions.values()])
    return np.concatenate([strip.shape for strip in streets.roads + streets.footways])


def _main_axes(streets: Streets) -> np.ndarray:
    centred = _landmarks(streets) - _landmarks(streets).mean(axis=0)
    x, y = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    return np.array([[x, -y], [y, x]]) * (-1 if x < 0 else 1)


def _turn(streets: Streets) -> np.ndarray:
    return _main_axes(streets) if is_long(streets) else np.eye(2)


def _tag(image: Image.Image, x: float, y: float, tag: str) -> None:
    ImageDraw.Draw(image).rounded_rectangle((x - 8, y - 8, x + 8, y + 8), 3, canvas.MUTED)
    write(image, (x + 0.5, y + 0.5), tag, 12, canvas.PAPER, anchor="mm", bold=True)
