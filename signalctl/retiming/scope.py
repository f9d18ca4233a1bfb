"""The searches that a retiming needs, one for each plan, and how their answers come together."""

from collections.abc import Mapping
from pathlib import Path

from signalctl.design import names
from signalctl.design.defaults import completed
from signalctl.design.file import to_yaml
from signalctl.design.model import Design
from signalctl.design.plans import schedule
from signalctl.episode.loop import Site
from signalctl.files import write_text
from signalctl.retiming.day import LONGEST_PEAK_S, Day
from signalctl.retiming.designs import retimed_design, with_one_plan
from signalctl.retiming.documents import Retimed
from signalctl.retiming.plan import Plan, programs_of
from signalctl.retiming.problem import Freedom, Problem
from signalctl.scenario.cached import built_design, load_design


class Scope:
    """A SUMO scenario has one plan for all of its time."""

    def __init__(self, site: Site, freedom: Freedom) -> None:
        self._site, self.problems = site, {"retimed": Problem.of(site, freedom)}

    def share(self, name: str) -> float:
        """The part of the scenario's traffic that this plan's search simulates."""
        return 1

    def retimed(self, plans: Mapping[str, Plan]) -> Retimed:
        return Retimed(self._site, programs_of(plans["retimed"]))


class DesignScope(Scope):
    """Each plan is searched for on its own periods, with arrivals drawn afresh in each run."""

    def __init__(self, site: Site, freedom: Freedom, scratch: Path) -> None:
        assert site.scenario.design
        self._site, self._whole = site, completed(load_design(site.scenario.design), str(site.scenario.design))
        self._day = day = Day(site, self._whole, freedom)
        windows = day.windows
        # A peak with no traffic needs no search, unless that is all there is to refuse.
        self._windows = {name: periods for name, periods in windows.items() if day.vehicles(periods)} or windows
        self.problems = {}
        for name, periods in self._windows.items():
            design = self._whole.design
            design = design.model_copy(update={"simulate": tuple(periods) if design.spans_s else (), "seed": None})
            write_text(path := scratch / f"{len(self.problems)}.yaml", to_yaml(design))
            begin_s, end_s = day.spans_s[periods[0]][0], day.spans_s[periods[-1]][1]
            keys = {"design": path, "end_s": min(end_s, begin_s + LONGEST_PEAK_S, site.closing_s)}
            if periods[0] != next(iter(day.spans_s)):
                keys["warmup_s"] = built_design(path).warmup_s
            own = Site.of(site.scenario.model_copy(update=keys))
            self.problems[name] = Problem.of(own, freedom, self._whole._replace(design=design))

    def share(self, name: str) -> float:
        periods, spans_s = self._windows[name], self._day.spans_s
        simulated = min(1, LONGEST_PEAK_S / (spans_s[periods[-1]][1] - spans_s[periods[0]][0]))
        return simulated * self._day.vehicles(periods) / self._day.vehicles(list(spans_s)) or 1

    def retimed(self, plans: Mapping[str, Plan]) -> Retimed:
        site, day = self._site, self._day
        plans, assigned = day.scheduled(plans)
        design = retimed_design(site, self._whole, plans, assigned)
        cabinets = {
            names.sumo_id(signal.name): signal.cabinet(
                schedule(design, signal, round(site.config.begin_s), round(site.closing_s))
            )
            for signal in completed(design).signals
        }
        programs = [cabinets[signal.id] for signal in site.network.signals]
        busiest_first = sorted(assigned, key=lambda period: -day.vehicles([period]) / day.length_s([period]))
        singly: dict[str, Design] = {}
        for period in busiest_first:
            if (name := assigned[period]) not in singly:
                singly[name] = with_one_plan(design, cabinets, name, day.spans_s[period][0])
        return Retimed(site, programs, design, singly)
