from itertools import pairwise

import numpy as np
import pytest

from signalctl.agents.adaptive import Adaptive
from signalctl.agents.cycle_search import best_cycle
from signalctl.episode.loop import ControlLoop, Site
from signalctl.scenario.spec import load
from signalctl.shield.shield import packed
from signalctl.shield.tables import tables_of

NORTH, NORTH_SOUTH, SOUTH, EAST_WEST = "GGgrrrrrrrrr", "GGgrrrGGgrrr", "rrrrrrGGgrrr", "rrrGGgrrrGGg"
LANES = ["east", "north", "south", "west"]


def site_of(crossroads, stages, routes=None, **keys):
    changes = (((state, 30), (state.replace("G", "y").replace("g", "y"), 4), ("r" * 12, 4)) for state in stages)
    rules = {"rules.min_green_s": 8} | keys
    return Site.of(load(crossroads([step for change in changes for step in change], routes), rules))


def searched(site, order, demand, worth=(1, 1, 1, 1)):
    [signal] = site.network.signals
    tables = tables_of(signal, 1)
    flows = 0.5 * (site.network.service["protected"] > 0).reshape(len(signal.phases), len(LANES))
    numbers = flows, np.array(demand, float), np.array(worth, float)
    order, durations = best_cycle(np.array(order), True, 120, *numbers, tables.green, packed(tables))
    return dict(zip(order.tolist(), durations.tolist(), strict=True))


def test_phases_that_serve_fewer_lanes_for_no_reason_are_dropped(crossroads):
    site = site_of(crossroads, [EAST_WEST, NORTH, NORTH_SOUTH, SOUTH])
    assert set(searched(site, [0, 1, 2, 3], demand=(40, 40, 40, 40))) == {0, 2}


@pytest.mark.parametrize(("east_worth", "east_s"), [(1, 16), (4, 8 + 2.5 + 2 * 15)])
def test_spare_time_goes_to_two_full_lanes_unless_one_is_worth_more(crossroads, east_worth, east_s):
    site = site_of(crossroads, [EAST_WEST, NORTH_SOUTH])
    plan = searched(site, [0, 1], demand=(15, 90, 90, 0), worth=(east_worth, 1, 1, 1))
    assert plan[0] == pytest.approx(east_s, abs=2) and plan[0] + plan[1] == 120


def test_a_jammed_junction_runs_long_cycles_until_its_queues_have_gone(crossroads):
    ways = [("NC", "CS", 3), ("SC", "CN", 3), ("EC", "CW", 4)]
    flows = "".join(f'<flow id="{a}" from="{a}" to="{b}" end="900" period="{period_s}"/>' for a, b, period_s in ways)
    site, planned, east_starts = site_of(crossroads, [EAST_WEST, NORTH_SOUTH], flows, end_s=2400), [], []
    with ControlLoop(site, 1, record=False) as loop:
        seen, agent = loop.observation, Adaptive(site.network, site.scenario, loop.agent_rng)
        while not loop.done:
            loop.step(agent.act(seen))
            planned.append(agent.jams.planned[0])
            east_starts += [seen.tick] * int(seen.green_s[0] == 1 and planned[-1])
    assert [planned[tick] for tick in (60, 850, 2390)] == [False, True, False]
    assert [110 < then - now <= 120 for now, then in pairwise(east_starts)].count(True) >= 3
