"""Clips side by side under their captions, as a GIF."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from signalctl.picture import canvas
from signalctl.picture.canvas import write
from signalctl.picture.painter import Painter, is_long
from signalctl.replay.clip import Clip
from signalctl.replay.runs import StoredRun

WIDTH, HEIGHT = 1280, 720
CAPTION_PX, FOOT_PX, GAP_PX = 44, 34, 8
FRAME_MS, LAST_FRAME_MS = 100, 1500
QUEUED_WITHIN_M = 120
_KEY = {"moving": canvas.MOVING, "standing": canvas.STANDING, "on foot": canvas.WALKER}
_UNCHANGED = 255


def save(path: Path, runs: Sequence[StoredRun], clips: Sequence[Clip]) -> None:
    images = _changes_only(frames(runs, clips))
    durations_ms = [FRAME_MS] * (len(clips[0].snapshots) - 1) + [LAST_FRAME_MS]
    kept = {"transparency": _UNCHANGED, "disposal": 1, "optimize": False}
    next(images).save(path, "GIF", save_all=True, append_images=images, duration=durations_ms, loop=0, **kept)


def frames(runs: Sequence[StoredRun], clips: Sequence[Clip]) -> Iterator[Image.Image]:
    rows, columns = (len(clips), 1) if is_long(clips[0].streets) else (1, len(clips))
    width, height = (WIDTH + GAP_PX) // columns - GAP_PX, (HEIGHT - FOOT_PX) // rows
    corners = [(column * (width + GAP_PX), row * height) for row, column in product(range(rows), range(columns))]
    focus = _most_queued(clips[0])
    painters = [Painter(clip.streets, (width, height - CAPTION_PX), focus) for clip in clips]
    most_s = max(1, *(clip.delays_s.max() for clip in clips))
    times_s = np.array([snapshot.time_s for snapshot in clips[0].snapshots])
    page = _page(runs, clips, corners, width, times_s)
    for number, time_s in enumerate(times_s, 1):
        image = page.copy()
        pen = ImageDraw.Draw(image)
        for clip, painter, (x, y) in zip(clips, painters, corners, strict=True):
            own = int(np.argmin([abs(snapshot.time_s - time_s) for snapshot in clip.snapshots]))
            image.paste(painter.draw(clip.snapshots[own]), (x, y + CAPTION_PX))
            write(
                image, (x + width - 130, y + 20), f"{clip.delays_s[own]:.1f} s", 24, canvas.INK, anchor="rm", bold=True
            )
            pen.rectangle(
                (x, y + CAPTION_PX - 4, x + (width - 1) * clip.delays_s[own] / most_s, y + CAPTION_PX - 2), canvas.MUTED
            )
        minutes, seconds = divmod(int(time_s), 60)
        write(image, (12, HEIGHT - 18), f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}", 15, canvas.INK, bold=True)
        pen.rectangle((0, HEIGHT - 2, WIDTH * number / len(times_s), HEIGHT), canvas.MOVING)
        yield image


def _page(
    runs: Sequence[StoredRun], clips: Sequence[Clip], corners: list[tuple[int, int]], width: int, times_s: np.ndarray
) -> Image.Image:
    """The words that do not change."""
    page = Image.new("RGB", (WIDTH, HEIGHT), canvas.PAPER)
    for run, clip, (x, y) in zip(runs, clips, corners, strict=True):
        taken = write(page, (x + 12, y + 20), run.label, 20, canvas.INK, bold=True, room=width - 410)
        whole_s = run.result.get("delay_s") or 0
        remark = f"whole run: {whole_s:.1f} s" if clip.is_faithful else "not as first run"
        write(page, (x + 26 + taken, y + 22), remark)
        write(page, (x + width - 122, y + 13), "delay per vehicle", 12)
        write(page, (x + width - 122, y + 28), "so far", 12)
    scenarios, seeds = (
        " and ".join(dict.fromkeys(str(run.result[key]) for run in runs)) for key in ("scenario", "seed")
    )
    speed = np.ptp(times_s) / max(1, len(times_s) - 1) * 1000 / FRAME_MS
    write(
        page,
        (104, HEIGHT - 18),
        f"{speed:.0f} \N{MULTIPLICATION SIGN} real time  ·  seed {seeds}  ·  {scenarios}",
        room=800,
    )
    right = WIDTH - 12.0
    for name, colour in reversed(_KEY.items()):
        if colour != canvas.WALKER or any(len(snapshot.walkers) for snapshot in clips[0].snapshots):
            right -= write(page, (right, HEIGHT - 18), name, anchor="rm") + 36
            ImageDraw.Draw(page).rectangle((right + 17, HEIGHT - 21, right + 29, HEIGHT - 15), colour)
    return page


def _most_queued(clip: Clip) -> list[str]:
    """The signals, from the one with the most standing traffic."""
    standing = np.concatenate([snapshot.fronts[snapshot.standing] for snapshot in clip.snapshots[::10]])
    junctions = clip.streets.junctions
    return sorted(junctions, key=lambda id: -(np.hypot(*(standing - junctions[id].centre).T) < QUEUED_WITHIN_M).sum())


def _changes_only(images: Iterator[Image.Image]) -> Iterator[Image.Image]:
    """In one small palette, and transparent where the frame before still holds. Both keep the file small."""
    palette, before = _palette(), None
    for image in images:
        indexed = np.asarray(image.quantize(palette=palette, dither=Image.Dither.NONE))
        frame = Image.fromarray(
            indexed if before is None else np.where(indexed == before, np.uint8(_UNCHANGED), indexed)
        )
        frame.putpalette(bytes(palette.getpalette() or ()).ljust(768, b"\0"))
        before = indexed
        yield frame


def _palette() -> Image.Image:
    """Each colour, and a few steps from it to what it is drawn on, for smooth edges."""
    on_road = (canvas.MOVING, canvas.STANDING, canvas.WALKER, canvas.MARKING, canvas.GROUND, *canvas.LIGHTS)
    pairs = [(canvas.ROAD, colour, 4) for colour in on_road] + [(canvas.GROUND, canvas.FOOTWAY, 2)]
    pairs += [(canvas.PAPER, canvas.INK, 6), (canvas.GROUND, canvas.MUTED, 4)]
    steps = [np.linspace(ImageColor.getrgb(under), ImageColor.getrgb(over), count) for under, over, count in pairs]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.unique(np.concatenate(steps).round().astype(np.uint8), axis=0).tobytes())
    return palette
