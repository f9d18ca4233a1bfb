import numpy as np
import pytest

from signalctl.episode.details.file import PERMISSIVE, PROTECTED, YELLOW
from signalctl.episode.details.lights import Lights

FOES = ~np.eye(2, dtype=bool)


@pytest.mark.parametrize(
    ("log", "drawn"),
    [
        ([(0, "Gr"), (10, "gr"), (15, "gG")], [(0, PROTECTED), (10, YELLOW), (13, PERMISSIVE)]),
        ([(0, "Gr"), (10, "gr"), (12, "gG")], [(0, PROTECTED), (10, YELLOW), (12, PERMISSIVE)]),
        ([(0, "Gr"), (10, "gG")], [(0, PROTECTED), (10, PERMISSIVE)]),
        ([(0, "Gr"), (10, "gr")], [(0, PROTECTED), (10, PERMISSIVE)]),
    ],
    ids=["foes wait", "foes wait briefly", "foes go at once", "no foe starts"],
)
def test_an_arrow_that_drops_to_permissive_is_drawn_with_its_yellow_where_foes_wait(log, drawn):
    lights = Lights(log, 2, 30).with_yellow_arrows(FOES, np.array([3.0, 3.0]))
    begins_s, _, shown = lights.spells(lights.shown[:, 0])
    assert list(zip(begins_s, shown, strict=True)) == drawn
