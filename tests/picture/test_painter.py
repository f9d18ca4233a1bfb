import numpy as np
import pytest
from PIL import ImageColor

from signalctl.episode.loop import ControlLoop, Site
from signalctl.picture import canvas
from signalctl.picture.painter import Painter
from signalctl.picture.snapshot import Snapshot
from signalctl.picture.streets import Streets
from signalctl.scenario.spec import load


def picture(source, seconds, size):
    site = Site.of(load(source))
    with ControlLoop(site, 1, control="shipped", record=False) as loop:
        for _ in range(seconds):
            loop.step()
        snapshot = Snapshot.of(loop.simulator.api)
    return np.asarray(Painter(Streets.of(site.network.net, False), size).draw(snapshot))


def pixels_of(image, colour):
    """Rows and columns."""
    return np.nonzero((image == ImageColor.getrgb(colour)).all(axis=2))


def test_a_queue_stands_on_the_right_behind_its_red_light(crossroads):
    image = picture(crossroads([("rrrGGgrrrGGg", 1000)]), 100, (600, 400))
    assert image.shape == (400, 600, 3)
    rows, columns = pixels_of(image, canvas.STANDING)
    red_rows, red_columns = pixels_of(image, canvas.LIGHTS[1])
    assert len(rows) > 100
    assert rows.max() < red_rows.min(), "they come from the north"
    assert 285 < columns.min() < columns.max() < 300, "and keep to the west"
    assert np.ptp(red_rows) > np.ptp(red_columns)
    green_rows, green_columns = pixels_of(image, canvas.LIGHTS[-1])
    assert np.ptp(green_columns) > np.ptp(green_rows)


@pytest.mark.parametrize("size", [(1280, 300), (400, 400)])
def test_a_corridor_shows_every_signal(size):
    image = picture("corridor", 60, size)
    overview = image[: size[1] * 2 // 5].astype(int)
    columns = np.flatnonzero((overview[..., 0] > overview[..., 2] + 100).any(axis=0))
    assert 1 + (np.diff(columns) > 20).sum() == 5
