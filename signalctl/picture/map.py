"""Some of the streets at one scale, with the traffic and lights on them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageDraw

from signalctl.picture import canvas
from signalctl.picture.canvas import Canvas, write
from signalctl.picture.snapshot import Snapshot
from signalctl.picture.streets import Streets, Strip

LANES_SHOW_PX_M = 1.2  # at a smaller scale, each direction of a street is drawn as one, wider than life
LEAST_PX = 3.0
HEAD_FROM_CENTRE_PX = 8
EDGE_PX = 31
_LIGHTS = {"r": 1, "s": 1, "u": 1, "y": 2, "Y": 2, "g": 3, "G": 4}
_SCALE_BARS_M = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    centre: np.ndarray
    turn: np.ndarray
    """The rotation from the network's axes to the picture's."""
    px_m: float

    @classmethod
    def around(cls, points: np.ndarray, size: tuple[int, int], turn: np.ndarray, *margins_m: float) -> Self:
        """With those margins at the sides, and above and below."""
        turned = points @ turn
        low, high = turned.min(axis=0), turned.max(axis=0)
        room = np.minimum(
            size / (high - low + 2 * np.array(margins_m)), np.subtract(size, 2 * EDGE_PX) / np.maximum(high - low, 1)
        )
        return cls(size, turn @ (low + high) / 2, turn, float(room.min()))

    def place(self, points: np.ndarray) -> np.ndarray:
        """In pixels from the bottom left."""
        return (points - self.centre) @ self.turn * self.px_m + np.divide(self.size, 2)

    def shows(self, points: np.ndarray, margin_m: float = 0) -> np.ndarray:
        return (abs((points - self.centre) @ self.turn) < np.divide(self.size, 2 * self.px_m) + margin_m).all(axis=-1)


class Map:
    def __init__(self, streets: Streets, view: View) -> None:
        self.view, self._canvas = view, Canvas(*view.size)
        self._has_lanes = view.px_m >= LANES_SHOW_PX_M
        self._aside_px = max(0, 2.2 - 1.8 * view.px_m) * (-1 if streets.lefthand else 1)
        self._heads = streets.turn_heads if self._has_lanes else streets.approach_heads
        self._heads = [head for head in self._heads if view.shows(head.middle)]
        self._crossings = [own for own in streets.crossings if self._has_lanes and view.shows(own.strip.shape).any()]
        self._bars = self._place_heads()
        self._paint_streets(streets)
        self.ground = Image.fromarray(self._canvas.pixels.copy())
        """What lies under the traffic. It may be written on."""
        self._mark_scale()

    def draw(self, snapshot: Snapshot) -> Image.Image:
        view, paint = self.view, self._canvas
        paint.pixels[:] = self.ground
        walks = [own.strip for own in self._crossings if snapshot.letters[own.signal][own.link] in "Gg"]
        self._stroke(walks, canvas.LIGHTS[-1], dash=0.8 * view.px_m)
        seen = view.shows(snapshot.fronts, 30)
        along, sizes = snapshot.headings[seen] @ view.turn, np.maximum(snapshot.sizes_m[seen] * view.px_m, LEAST_PX)
        fronts = view.place(snapshot.fronts[seen]) + _right_of(along) * self._aside_px
        bodies, standing = _boxes(fronts, along, *sizes.T), snapshot.standing[seen]
        paint.fill(bodies[~standing], canvas.MOVING)
        paint.fill(bodies[standing], canvas.STANDING)
        shown = [max(_LIGHTS.get(snapshot.letters[head.signal][n], 0) for n in head.links) for head in self._heads]
        for light, colour in enumerate(canvas.LIGHTS):
            paint.fill(self._bars[np.equal(shown, light)], colour)
        if self._has_lanes:
            corners = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * max(2, 0.8 * view.px_m)
            paint.fill(view.place(snapshot.walkers)[:, None] + corners, canvas.WALKER)
        return Image.fromarray(paint.pixels).convert("RGB")

    def _place_heads(self) -> np.ndarray:
        view, heads = self.view, self._heads
        middles = view.place(np.reshape([head.middle for head in heads], (-1, 2)))
        along = np.reshape([head.heading for head in heads], (-1, 2)) @ view.turn
        if self._has_lanes:
            thick = np.full(len(heads), max(3.5, 1.3 * view.px_m))
            widths = np.array([head.width_m for head in heads]) * view.px_m
            return _boxes(middles + along * thick[:, None], along, thick, widths)
        centres = view.place(np.reshape([head.junction for head in heads], (-1, 2)))
        back = np.maximum(0, HEAD_FROM_CENTRE_PX - ((centres - middles) * along).sum(axis=1))
        fronts = middles - along * (back[:, None] - 3) + _right_of(along) * 1.7 * self._aside_px
        return _boxes(fronts, along, np.full(len(heads), 3), np.full(len(heads), 7))

    def _paint_streets(self, streets: Streets) -> None:
        if self._has_lanes:
            self._stroke(streets.footways, canvas.FOOTWAY)
            self._stroke(streets.roads, canvas.MARKING, 0.6)
        self._stroke(streets.roads, canvas.ROAD, -0.8 if self._has_lanes else 2.8 * abs(self._aside_px) + 0.5)
        for area in map(self.view.place, streets.areas):
            self._canvas.fill([area], canvas.ROAD)
        self._stroke([own.strip for own in self._crossings], canvas.MARKING, dash=0.8 * self.view.px_m)

    def _stroke(self, strips: list[Strip], colour: str, wider_px: float = 0, dash: float = 0) -> None:
        by_width = defaultdict(list)
        for strip in strips:
            by_width[strip.width_m].append(self.view.place(strip.shape))
        for width_m, lines in by_width.items():
            self._canvas.stroke(lines, colour, max(0.5, width_m * self.view.px_m + wider_px), dash)

    def _mark_scale(self) -> None:
        height, px_m, pen = self.view.size[1], self.view.px_m, ImageDraw.Draw(self.ground)
        length_m = min(_SCALE_BARS_M, key=lambda length_m: abs(length_m * px_m - 45))
        pen.line([(10, height - 11), (10 + length_m * px_m, height - 11)], canvas.MUTED, 2)
        write(self.ground, (16 + length_m * px_m, height - 11), f"{length_m} m", 11)

    def mark_north(self) -> None:
        (width, height), pen = self.view.size, ImageDraw.Draw(self.ground)
        north, at = self.view.turn[1] * (1, -1), np.array([width - 20, height - 20])
        pen.polygon(
            [tuple(at + 14 * north), *(tuple(at + 7 * north + side * _right_of(north)) for side in (4, -4))],
            canvas.MUTED,
        )
        write(self.ground, tuple(at), "N", 11, anchor="mm")


def _right_of(headings: np.ndarray) -> np.ndarray:
    return headings[..., ::-1] * (1, -1)


def _boxes(fronts: np.ndarray, along: np.ndarray, lengths: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """[box, corner, x and y]."""
    side, backs = _right_of(along) * widths[:, None] / 2, fronts - along * lengths[:, None]
    return np.stack([fronts + side, fronts - side, backs - side, backs + side], axis=1)
