"""Time-of-day plans: which hours of a design's counts get a plan, and when each plan starts. Nothing is simulated."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from signalctl.design import names
from signalctl.design.defaults import Completed, completed
from signalctl.design.demand import Demand
from signalctl.design.drivers import DRIVER
from signalctl.design.plans import plan_periods
from signalctl.episode.loop import Site
from signalctl.retiming.model import Model
from signalctl.retiming.plan import Plan
from signalctl.retiming.problem import Freedom, Problem
from signalctl.retiming.survey import Journey, Speeds, survey_of
from signalctl.retiming.traffic import Traffic
from signalctl.retiming.tuning import Tuner

HOUR_S = 3600
LONGEST_PEAK_S = 2 * HOUR_S  # a count up to this long has one plan
SHORTEST_RUN_S = HOUR_S
TRANSITION_S = 30  # a change of plan costs as much as doubling the delay for this long
LEAST_GAIN = 0.003  # of the day's delay, for one more plan
PROVED = 0.97  # a plan that won in simulation is taken to be this much better than the model makes it
PARTS_OF_DAY = {0: "night", 6: "am", 10: "midday", 15: "pm", 19: "evening"}


class Day:
    """The periods of a design that the scenario simulates."""

    def __init__(self, site: Site, whole: Completed, freedom: Freedom) -> None:
        self._site, self._whole, self._freedom = site, whole, freedom
        spans_s = whole.design.simulated_s.items()
        self.spans_s = {period: span for period, span in spans_s if span[0] < site.closing_s}
        self.spans_s = self.spans_s or dict(list(spans_s)[:1])
        runs = {name: [p for p in run if p in self.spans_s] for name, run in plan_periods(whole.design).items()}
        self._runs = {name: run for name, run in runs.items() if run} or {"am": list(self.spans_s)}

    @cached_property
    def windows(self) -> dict[str, list[str]]:
        """By the name of each plan to be made: the periods that it is tuned on."""
        if self._by_peak:
            return self._runs
        hours, _, costs = self._hourly
        named: dict[str, list[str]] = {}
        for row in self._worthwhile(costs) if hours else ():
            named[self._name(hours[row][0], named)] = hours[row]
        return named or dict([next(iter(self._runs.items()))])

    def scheduled(self, searched: Mapping[str, Plan]) -> tuple[dict[str, Plan], dict[str, str]]:
        """The plans to run, and the name of each period's.

        A search may have fitted a plan so closely to its window that it fails at other hours, so the model's own
        plans compete with it there.
        """
        if self._by_peak:
            return dict(searched), {p: name for name, run in self._runs.items() if name in searched for p in run}
        hours, hourly, costs = self._hourly
        costs = np.array([*PROVED * self._costs(list(searched.values())), *costs])
        for row, name in enumerate(searched):
            own = np.isin(list(self.spans_s), self.windows.get(name, []))
            costs[row, own] = PROVED * costs[:, own].min(axis=0)
        chosen, plans = self._worthwhile(costs), dict[str, Plan]()
        for row in chosen:
            at = row - len(searched)
            name = list(searched)[row] if at < 0 else self._name(hours[at][0], plans)
            plans[name] = searched[name] if at < 0 else hourly[at]
        _, rows = self._cheapest(costs[chosen])
        return plans, {period: list(plans)[row] for period, row in zip(self.spans_s, rows, strict=True)}

    def vehicles(self, periods: Sequence[str]) -> float:
        """Counted at all junctions together."""
        counts = ((p, j.volumes.get(p, {})) for j in self._whole.design.junctions.values() for p in periods)
        return sum(sum(per_hour.values()) * self.length_s([period]) / HOUR_S for period, per_hour in counts)

    @property
    def _by_peak(self) -> bool:
        """Whether the counts are of separate peaks, which need no dividing."""
        whole = all(len(run) == 1 or self.length_s(run) <= LONGEST_PEAK_S for run in self._runs.values())
        return whole and len(self._runs) <= self._freedom.most_plans

    def length_s(self, periods: Sequence[str]) -> int:
        return sum(self.spans_s[period][1] - self.spans_s[period][0] for period in periods)

    def _name(self, period: str, taken: Collection[str]) -> str:
        hour = self.spans_s[period][0] % names.DAY_S / HOUR_S
        part = PARTS_OF_DAY[max(start for start in PARTS_OF_DAY if start <= hour)]
        name = period if self._whole.design.is_named(period) else part
        return next(free for free in chain([name], (f"{name}-{number}" for number in count(2))) if free not in taken)

    @cached_property
    def _hourly(self) -> tuple[list[list[str]], list[Plan], NDArray[np.float64]]:
        """Each hour that has traffic, the model's plan for it, and that plan's costs."""
        hours: list[list[str]] = []
        for run in self._runs.values():
            hours.append([])
            for period in run:
                hours += [[]] * (self.length_s(hours[-1]) >= HOUR_S)
                hours[-1].append(period)
        busy, plans = [], []
        for hour in hours:
            if model := self.model(hour):
                tuner = Tuner(model, self.problem.sequences, self._freedom.shortest_cycle_s)
                efficiency = np.ones(len(model.lanes))
                busy.append(hour)
                plans.append(tuner.by_group([plan for _, plan in tuner.ranked(efficiency)], efficiency))
        return busy, plans, self._costs(plans)

    def _worthwhile(self, costs: NDArray[np.float64]) -> list[int]:
        """The rows to keep: each next one saves most, and those before may then give way to better ones."""

        def with_best(rows: list[int]) -> tuple[float, list[int]]:
            return min((self._cheapest(costs[[*rows, row]])[0], [*rows, row]) for row in range(len(costs)))

        cost, chosen = with_best([])
        while len(chosen) < self._freedom.most_plans:
            less, more = with_best(chosen)
            for _ in chosen:
                less, more = with_best(more[1:])
            if less >= (1 - LEAST_GAIN) * cost:
                break
            cost, chosen = less, more
        return sorted(set(chosen))

    def _cheapest(self, costs: NDArray[np.float64]) -> tuple[float, list[int]]:
        begins_s, ends_s = np.array(list(self.spans_s.values())).T
        return cheapest_schedule(costs, begins_s, ends_s)

    def _costs(self, plans: Sequence[Plan]) -> NDArray[np.float64]:
        """[plan, period]: the vehicles delayed."""

        def cost(model: Model | None, plan: Plan) -> float:
            return Traffic(model, np.ones(len(model.lanes)), plan).total() if model else 0

        return np.array([[cost(model, plan) for model in self._models] for plan in plans])

    @cached_property
    def _models(self) -> list[Model | None]:
        return [self.model([period]) for period in self.spans_s]

    def model(self, periods: Sequence[str]) -> Model | None:
        """Of an hour at these periods' mean volumes, if any vehicle passes a signal."""
        scale = self._site.scenario.demand_scale / self.length_s(periods)
        journeys = (
            Journey(0, edges, [], vehicles=per_hour * scale * self.length_s([period]))
            for period in periods
            for edges, per_hour in self._routes[period]
        )
        survey = survey_of(self._site, journeys, 0, Speeds(1, DRIVER["speedDev"]))
        survey.period_s = HOUR_S
        return Model(self._site.network, survey, self.problem.stated) if survey.vehicles else None

    @cached_property
    def problem(self) -> Problem:
        return Problem.of(self._site, self._freedom, self._whole)

    @cached_property
    def _routes(self) -> dict[str, list[tuple[list[str], float]]]:
        """By period: each route's edges, and its vehicles an hour."""
        demand = Demand(completed(self._whole.design.model_copy(update={"seed": None})).layout)
        elements = demand.elements()
        choices = {each.get("id"): each for each in elements if each.tag == "routeDistribution"}
        ending = {end_s: period for period, (_, end_s) in demand.spans_s.items()}
        routes: dict[str, list[tuple[list[str], float]]] = {period: [] for period in demand.spans_s}
        for flow in (each for each in elements if each.get("route") in choices):
            routes[ending[int(flow.attrib["end"])]] += [
                (route.attrib["edges"].split(), per_hour)
                for route in choices[flow.get("route")]
                if (per_hour := float(route.attrib["probability"]))
            ]
        return routes


def cheapest_schedule(
    costs: NDArray[np.float64], begins_s: NDArray[np.int64], ends_s: NDArray[np.int64]
) -> tuple[float, list[int]]:
    """The least cost over all periods, and each one's plan. `costs` are rates, by [plan, period]."""
    so_far = np.pad(np.cumsum(costs * (ends_s - begins_s), axis=1), [(0, 0), (1, 0)])
    adjoins = np.append(False, begins_s[1:] == ends_s[:-1])
    change = TRANSITION_S * costs.min(axis=0) * adjoins
    least, runs = np.zeros(len(ends_s) + 1), []
    for end, end_s in enumerate(ends_s, 1):
        # [plan, first period]: the cost up to here, if one plan has run since then.
        totals = so_far[:, [end]] - so_far[:, :end] + least[:end] + change[:end]
        whole_count = ~adjoins[:end] & (end == len(ends_s) or not adjoins[end])
        totals[:, (end_s - begins_s[:end] < SHORTEST_RUN_S) & ~whole_count] = np.inf
        runs.append(divmod(int(totals.argmin()), end))
        least[end] = totals.min()
    rows: list[int] = []
    while end := len(ends_s) - len(rows):
        row, first = runs[end - 1]
        rows[:0] = [row] * (end - first)
    return float(least[-1]), rows
