from collections import defaultdict
from dataclasses import replace

import numpy as np

from signalctl.episode.loop import Site
from signalctl.retiming.problem import Freedom, Problem
from signalctl.retiming.search import FIRST_SEED, Search
from signalctl.scenario.spec import load


class Lottery:
    """Workers that simulate once and then draw each delay, so that leads change hands within a batch."""

    count = 4

    def __init__(self):
        self.trial, self.delays_s, self.rng = None, defaultdict(dict), np.random.default_rng(1)

    def map(self, function, entries):
        self.trial = self.trial or function(entries[0])
        for plan, seed, _ in entries:
            assert seed == FIRST_SEED + len(self.delays_s[plan])
            self.delays_s[plan][seed] = 500 - len(self.delays_s) + self.rng.normal(0, 10)
        drawn_s = [self.delays_s[plan][seed] for plan, seed, _ in entries]
        return [replace(self.trial, delay_s=delay_s, cost_s=delay_s) for delay_s in drawn_s]


def test_a_plan_leads_only_by_winning_on_all_the_seeds_of_the_one_before():
    workers = Lottery()
    search = Search(Problem.of(Site.of(load("corridor", {"end_s": 200})), Freedom()), workers)
    leaders = {search.best}
    while len(search.runs) < 50:
        seeds = list(workers.delays_s[search.best])
        assert search.step(4)
        leaders.add(search.best)
        assert set(seeds) <= set(workers.delays_s[search.best])
    assert len(leaders) > 3 and len(workers.delays_s[search.best]) >= 3
    assert np.isclose(search.runs[-1].best_delay_s, np.mean(list(workers.delays_s[search.best].values())))
