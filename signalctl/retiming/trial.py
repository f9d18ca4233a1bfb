"""One run of a plan in SUMO, given up early if it clearly loses."""

import math
import time
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from statistics import fmean, pstdev
from tempfile import TemporaryDirectory
from typing import NamedTuple

from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.metrics import BUSES
from signalctl.episode.run import finish, trips_of
from signalctl.network.programs import read_programs
from signalctl.retiming.plan import Plan, programs_of, with_plan, write_plan
from signalctl.retiming.profiles import STOP_COST_S
from signalctl.retiming.survey import Journey, Speeds, Survey, read_journeys, survey_of
from signalctl.scenario.config import read_config
from signalctl.scenario.spec import Scenario
from signalctl.simulator.launch import OURS
from signalctl.xml_file import elements

SAMPLE_S = 10
LOSING_MARGIN = 0.05  # of the rival's whole delay
ROUTES = {
    "vehroute-output": f"{OURS}routes.xml",
    "vehroute-output.exit-times": "true",
    "vehroute-output.last-route": "true",
    "vehroute-output.write-unfinished": "true",
    "vehroute-output.internal": "false",
    "vehroute-output.intended-depart": "false",
}


@dataclass(frozen=True)
class Trial:
    delay_s: float
    """Infinite for a run that was given up."""
    cost_s: float
    """The delay per person, and the worth of the stops."""
    vehicles: int
    spent_veh_s: list[float]
    """The time that all vehicles have spent so far, driving or waiting to enter, at each sample."""
    survey: Survey
    wall_s: float


class Entry(NamedTuple):
    plan: Plan
    seed: int
    rival: Trial | None = None
    """The run to beat, on the same seed."""


def run_trial(scenario: Scenario, entry: Entry) -> Trial:
    started_s, site = time.monotonic(), Site.of(scenario)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "plan.add.xml")
        write_plan(path, site.network.signals, programs_of(entry.plan))
        config = read_config(with_plan(site, path))
        programs = read_programs(config)
        cabinets = {id: (programs[id].cabinet or old, links) for id, (old, links) in site.network.cabinets.items()}
        site = replace(site, config=config, network=replace(site.network, cabinets=cabinets))
        with ControlLoop(site, entry.seed, control="shipped", record=False, options=ROUTES) as loop:
            return replace(surveyed(loop, entry.rival), wall_s=time.monotonic() - started_s)


def surveyed(loop: ControlLoop, rival: Trial | None = None) -> Trial:
    """Run a loop that was given the options `ROUTES`."""
    with loop.simulator.explained():
        spent_veh_s = _race(loop, rival)
        api, finished = loop.simulator.api, loop.done
        outside = [
            Journey(loop.time_s - api.vehicle.getDepartDelay(name), list(api.vehicle.getRoute(name)), [])
            for name in api.simulation.getPendingVehicles()
        ]
    classes, occupants = finish(loop), loop.site.scenario.occupants
    figures, bus = trips_of(loop, classes), occupants.bus / occupants.car
    trips, factors = {}, []
    for row in (trip.attrib for trip in elements(loop.folder / f"{OURS}tripinfo.xml", ("tripinfo",))):
        trips[row["id"]] = float(row["departDelay"]), bus if classes.get(row["vType"]) in BUSES else 1
        factors.append(float(row["speedFactor"]))
    speeds = Speeds(fmean(factors), min(pstdev(factors), 0.3 * fmean(factors))) if factors else Speeds()
    journeys = chain(read_journeys(loop.folder / ROUTES["vehroute-output"], trips), outside)
    survey = survey_of(loop.site, journeys, loop.time_s, speeds)
    delay_s = (figures["delay_s"] or 0) if finished else math.inf
    cost_s = (figures["person_delay_s"] or 0) + STOP_COST_S * (figures["stops"] or 0) if finished else math.inf
    return Trial(delay_s, cost_s, figures["vehicles"], spent_veh_s, survey, loop.wall_s)


def _race(loop: ControlLoop, rival: Trial | None) -> list[float]:
    api, spent_veh_s, from_s = loop.simulator.api, [0.0], loop.site.scored_from_s
    while not loop.done:
        loop.step()
        if loop.time_s < from_s + SAMPLE_S * len(spent_veh_s):
            continue
        present = api.vehicle.getIDCount() + len(api.simulation.getPendingVehicles())
        spent_veh_s.append(spent_veh_s[-1] + present * SAMPLE_S)
        if rival:
            behind_veh_s = spent_veh_s[-1] - rival.spent_veh_s[min(len(spent_veh_s), len(rival.spent_veh_s)) - 1]
            if behind_veh_s > LOSING_MARGIN * rival.delay_s * rival.vehicles:
                break
    return spent_veh_s
