"""The search: plans race on the same seeds, and a newcomer must stay ahead of the best so far on each in turn."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from signalctl.errors import InputError
from signalctl.retiming.fairness import ceilings_s, sacrifice_s
from signalctl.retiming.model import Model
from signalctl.retiming.plan import Plan
from signalctl.retiming.problem import Problem
from signalctl.retiming.proposals import Proposer
from signalctl.retiming.traffic import Traffic
from signalctl.retiming.trial import Entry, Trial, run_trial
from signalctl.workers.pool import Workers

FIRST_SEED = 1_000_001  # far from the seeds that results are checked on
MOST_SEEDS = 5
RUNS_PER_SEED = 15  # as gains get smaller, a win takes more seeds
TIMED_RUNS = 5
MOST_REPEATS = 50  # of plans already tried, before the model is taken to have no more ideas


class Run(NamedTuple):
    origin: str
    seed: int
    longest_cycle_s: int
    """0 if every signal runs free."""
    delay_s: float
    """NaN for a run that was given up."""
    best_delay_s: float
    plan: str


class Search:
    """Creating one runs the present plan and surveys its traffic; each `step` keeps every worker busy for a run."""

    def __init__(self, problem: Problem, workers: Workers, name: str = "") -> None:
        site, self._name = problem.site, name
        self._map, self._batch = partial(workers.map, partial(run_trial, site.scenario)), workers.count
        self.best: Plan = problem.present
        self.runs: list[Run] = []
        self._trials: dict[Plan, list[Trial]] = {}
        self._walls_s: deque[float] = deque(maxlen=TIMED_RUNS)
        self._origins = {self.best: "present"}

        first = Entry(self.best, FIRST_SEED)
        [trial] = self._map([first])
        if not trial.survey.vehicles:
            raise InputError(f"{site.scenario.name}: no vehicle passes a signal, so there is nothing to time")
        self._ceilings_s = ceilings_s(trial.survey)
        model = Model(site.network, trial.survey.as_counted(problem.counted_veh_s), problem.stated)
        self._proposer = Proposer(model, problem.sequences, problem.shortest_cycle_s, FIRST_SEED)
        self._openings = self._proposer.openings(self.best)
        self._record(first, trial)
        model.protect(trial.survey, Traffic(model, self._proposer.calibration.efficiency(), self.best).delay_s)

    @property
    def run_s(self) -> float:
        """The wall time of a whole run, lately."""
        return fmean(self._walls_s)

    def step(self, most_runs: int) -> bool:
        """Returns whether there was anything left to try."""
        entries = list(islice(chain(self._reruns(), self._newcomers()), min(most_runs, self._batch)))
        for entry, trial in zip(entries, self._map(entries), strict=True):
            self._record(entry, trial)
        return bool(entries)

    def _reruns(self) -> Iterator[Entry]:
        best = self._trials[self.best]
        for plan in sorted(filter(self._leads, self._trials), key=self._lead_s, reverse=True):
            done = len(self._trials[plan])
            yield Entry(plan, FIRST_SEED + done, best[done])
        if len(best) < min(MOST_SEEDS, 1 + len(self.runs) // RUNS_PER_SEED):
            yield Entry(self.best, FIRST_SEED + len(best))

    def _newcomers(self) -> Iterator[Entry]:
        repeats, rival = 0, self._trials[self.best][0]
        while repeats < MOST_REPEATS:
            origin, plan = next(self._openings, None) or self._proposer.variation(self.best, rival.survey)
            repeats += plan in self._origins
            if plan not in self._origins:
                self._origins[plan] = origin
                yield Entry(plan, FIRST_SEED, rival)

    def _record(self, entry: Entry, trial: Trial) -> None:
        self._proposer.calibration.add(entry.plan, trial.survey, trial.delay_s)
        trial = replace(trial, cost_s=trial.cost_s + sacrifice_s(trial.survey, self._ceilings_s, trial.vehicles))
        # While this run was under way, another may have put its plan out of the race.
        if entry.seed == FIRST_SEED or entry.plan in self._trials:
            self._trials.setdefault(entry.plan, []).append(trial)
            if len(self._trials[entry.plan]) >= len(self._trials[self.best]) and self._leads(entry.plan):
                self.best = entry.plan
        # A plan that has fallen behind stays behind, and its surveys are large.
        self._trials = {plan: found for plan, found in self._trials.items() if plan == self.best or self._leads(plan)}
        best_delay_s = fmean(found.delay_s for found in self._trials[self.best])
        longest_cycle_s = max((timing.cycle_s for timing in entry.plan if not timing.free), default=0)
        delay_s = trial.delay_s if math.isfinite(trial.delay_s) else math.nan
        self._walls_s += [trial.wall_s] * math.isfinite(trial.delay_s)
        self.runs.append(Run(self._origins[entry.plan], entry.seed, longest_cycle_s, delay_s, best_delay_s, self._name))

    def _lead_s(self, plan: Plan) -> float:
        """By how much it beats the best, over the seeds that both have run."""
        pairs = zip(self._trials[self.best], self._trials[plan], strict=False)
        return fmean(best.cost_s - own.cost_s for best, own in pairs)

    def _leads(self, plan: Plan) -> bool:
        return self._lead_s(plan) > 0
