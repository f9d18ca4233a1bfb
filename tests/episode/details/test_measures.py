from math import exp

import numpy as np
import pandas as pd
import pytest

from signalctl.episode.details.capacity import capacities_veh_h, saturation_headways_s
from signalctl.episode.details.lights import Lights
from signalctl.episode.details.measures import failed_splits
from signalctl.network.links import Links


@pytest.mark.parametrize(
    ("visits", "failed"),
    [
        ([(0, 16), (23, 27)], True),  # 80 % of each
        ([(0, 15), (23, 28)], False),
        ([(0, 20), (23, 26)], False),
        ([(0, 10), (1, 11), (23, 28)], False),  # two vehicles at once do not count twice
        ([], False),
    ],
)
def test_a_split_fails_if_both_green_and_early_red_are_occupied(visits, failed):
    on_s, off_s = np.array(visits, float).reshape(-1, 2).T
    assert failed_splits(np.array([[0.0, 20, 23]]), on_s, off_s).tolist() == [failed]


def test_a_green_runs_through_a_change_of_priority_and_is_listed_once_it_is_red():
    lights = Lights([(0, "r"), (10, "G"), (20, "g"), (30, "y"), (33, "r"), (50, "G")], 1, 60)
    assert lights.greens(0).tolist() == [[10, 30, 33]]


def test_saturation_headways_start_at_the_fifth_vehicle_of_a_queue():
    crossings = pd.DataFrame({"crossed_s": [0, 3, 6, 9, 11, 13, 15, 60, 63], "lane": 0, "direction": "s"})
    stopped = [True] * 6 + [False, True, True]
    assert saturation_headways_s(crossings.assign(stopped=stopped)).tolist() == [2, 2]


def test_a_left_turn_across_traffic_has_the_gaps_after_the_oncoming_queue_and_two_sneakers():
    links = Links([[], []], np.array([[0, 1], [1, 0]], bool), np.array([[0, 1], [0, 0]], bool))
    paths = pd.DataFrame({"link": [0, 1], "direction": ["l", "s"], "demand_veh_h": [100, 450]})
    left, through = capacities_veh_h(paths, links, Lights([(0, "gG"), (30, "rr")], 2, 60), 0, 1800)
    gaps_veh_h = 450 * exp(-450 * 4.5 / 3600) / (1 - exp(-450 * 2.5 / 3600))
    assert through == 900
    assert left == pytest.approx(gaps_veh_h * 20 / 60 + 2 * 60, rel=0.01)  # the oncoming queue takes 10 s
