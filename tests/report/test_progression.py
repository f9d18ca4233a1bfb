from types import SimpleNamespace

import pandas as pd
import pytest

from signalctl.episode.details.file import PROTECTED, RED
from signalctl.report.progression import bands
from signalctl.report.selection import Stop


@pytest.mark.parametrize(("offset_s", "band"), [(20, [(0, 30)]), (35, [(15, 30)]), (50, [])])
def test_a_band_is_the_part_of_a_green_that_meets_the_next_at_the_speed_limit(offset_s, band):
    spells = [(0, 0, 30, PROTECTED), (0, 30, 90, RED), (1, 0, offset_s, RED), (1, offset_s, offset_s + 30, PROTECTED)]
    run = SimpleNamespace(
        lights=pd.DataFrame(spells, columns=["movement", "begin_s", "end_s", "light"]),
        movements=pd.DataFrame({"speed_m_s": [15, 15]}),
    )
    assert bands(run, [Stop(0, 0, 0), Stop(1, 1, 300)]) == band
