import numpy as np
import pandas as pd

from signalctl.episode.details.cycles import longest_queues, mean_greens
from signalctl.episode.details.file import PERMISSIVE, PROTECTED, RED

CYCLE = [(0, 30, RED), (30, 40, PROTECTED), (40, 60, PERMISSIVE)]
SPELLS = pd.DataFrame(
    [(0, at_s + begin_s, at_s + end_s, light) for at_s in (0, 60, 120) for begin_s, end_s, light in CYCLE],
    columns=["movement", "begin_s", "end_s", "light"],
)


def test_each_cycle_has_one_longest_queue_even_if_it_lasts_a_second():
    reach_m = np.zeros((180, 1))
    reach_m[[10, 45, 100], 0] = 20, 35, 70
    assert longest_queues(SPELLS, np.arange(1.0, 181), reach_m).back_m.tolist() == [35, 70, 0]


def test_an_arrow_and_the_green_that_follows_it_are_one_green():
    greens = mean_greens(SPELLS, pd.DataFrame({"junction": [0], "vehicles": [1]}), 0)
    assert greens.iloc[0].tolist() == [0, 60, 30, 1, 10, 1]
