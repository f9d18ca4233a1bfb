"""Imports a Synchro file, runs it, and compares SUMO's own outputs with the file's records.

python benchmarks/synchro.py FILE [--junction ID]... [--agent shipped] [--seed 1] [--minutes 60] [--verbose]
"""

import argparse
import math
import resource
import tempfile
import time
from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path
from statistics import correlation, mean

from signalctl.agents import REFERENCES
from signalctl.design.writer import write_design
from signalctl.episode import safety
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import play, trips_of
from signalctl.importers.fit import geh
from signalctl.importers.utdf import PERIOD, read_utdf
from signalctl.importers.utdf.file import Utdf
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_log
from signalctl.simulator.launch import OURS
from signalctl.xml_file import elements

ROUTES = {
    "vehroute-output": "routes.xml",
    "vehroute-output.exit-times": "true",
    "vehroute-output.write-unfinished": "true",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--junction", action="append", default=[])
    parser.add_argument("--agent", default="shipped")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--warmup", type=float, help="seconds, in place of the design's")
    parser.add_argument("--verbose", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        design, _ = read_utdf(given.file, given.junction)
        written = write_design(design, Path(folder))
        own, tools = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        print(
            f"imported {len(design.junctions)} junctions in {time.perf_counter() - started:.1f} s "
            f"({own.ru_utime + tools.ru_utime:.1f} s of CPU) and {(own.ru_maxrss + tools.ru_maxrss) / 1024:.0f} MB"
        )
        warmup_s = written.warmup_s if given.warmup is None else given.warmup
        window = warmup_s, warmup_s + 60 * given.minutes
        site = Site.of(load(written.sumocfg).model_copy(update={"warmup_s": warmup_s, "end_s": window[1]}))
        control = given.agent if given.agent in REFERENCES else "shield"
        with ControlLoop(site, given.seed, control=control, options=ROUTES) as loop:
            started = time.perf_counter()
            play(loop, given.agent)
            wall_s = time.perf_counter() - started
            loop.finish()
            trips, lights = trips_of(loop), safety.figures(loop)
            print(f"{wall_s:.1f} s to run, {1 - loop.simulator.stepping_s / wall_s:.1%} of it outside SUMO's steps")
            print(f"delay {trips['delay_s']:.1f} s; {lights['violations']} violations {lights['violations_by_rule']}")
            for violation in lights["first_violations"][: 20 * given.verbose]:
                print("   ", violation)
            utdf = Utdf(given.file)
            volumes(utdf, written, loop.folder / "routes.xml", window, given.verbose)
            if given.agent == "shipped":
                signals(utdf, site, read_log(loop.folder / f"{OURS}signals.xml"), window, given.verbose)


def volumes(utdf, written, routes, window, verbose):
    passed = Counter()
    for route in (route for vehicle in elements(routes, ("vehicle",)) for route in vehicle.iter("route")):
        times = map(float, route.get("exitTimes", "").split())
        edges = pairwise(route.attrib["edges"].split())
        passed.update(turn for turn, time_s in zip(edges, times, strict=False) if window[0] <= time_s < window[1])
    rows = []
    for (junction, movement), turn in written.turns.items():
        if counted := written.design.junctions[junction].volumes.get(PERIOD, {}).get(movement):
            served = passed[turn] * 3600 / (window[1] - window[0])
            error = geh(served, counted)
            load = volume_to_capacity(utdf, written.design, junction, movement)
            rows.append((counted, served, error, load))
            if verbose and error >= 4:
                print(f"    {junction} {movement}: {served:.0f} of {counted:.0f}, GEH {error:.1f}, v/c {load:.2f}")
    for what, some in (("all", rows), ("under capacity", [row for row in rows if row[3] <= 1])):
        counted = sum(row[0] for row in some)
        print(
            f"{what}: {sum(row[1] for row in some) / counted:.1%} of the counted volume served "
            f"({sum(min(row[:2]) for row in some) / counted:.1%} with no movement above its count); "
            f"GEH under 5 for {sum(row[2] < 5 for row in some)} of {len(some)} movements"
        )


def volume_to_capacity(utdf, design, junction, movement):
    """Of the lane group that carries it, from the file's flows and its mean or maximum greens, whichever are longer."""
    groups, host = utdf.lanes[int(junction)], int(design.junctions[junction].controller or junction)
    if not groups.number("SatFlow", movement):
        lanes = design.junctions[junction].approaches[movement[:2]].lanes
        sharing = [movement[:2] + turn for lane in lanes if movement[2:] in lane.turns for turn in lane.turns]
        movement = max(sharing, key=lambda other: groups.number_or("SatFlow", other, 0))
    capacity_s = 0
    for record, flow in (("Phase", "SatFlow"), ("PermPhase", "SatFlowPerm")):
        for number in (groups.code(f"{record}{slot}", movement) for slot in range(1, 5)):
            green_s = max(utdf.phases[host].number_or(green, f"D{number}", 0) for green in ("ActGreen", "MaxGreen"))
            capacity_s += green_s * groups.number_or(flow, movement, 0)
    capacity_vph = capacity_s / (utdf.plans[host].number("Cycle Length") or 1)
    capacity_vph += groups.number_or("SatFlowRTOR", movement, 0)
    return groups.number_or("Lane Group Flow", movement, 0) / capacity_vph if capacity_s else 0


def greens_of(cabinet, number, log):
    """From a link that this phase alone protects, or else alone serves. None if it has no such link."""
    phase, others = cabinet.timing.phases[number], [p for n, p in cabinet.timing.phases.items() if n != number]
    arrows = [(name, "G") for name in phase.protects if not any(name in other.protects for other in others)]
    alone = [(name, "Gg") for name in phase.movements if not any(name in other.movements for other in others)]
    if not alone + arrows:
        return None
    name, letters = (alone + arrows)[0]
    changes = [(next(run)[0], lit) for lit, run in groupby(log, lambda e: e[1][cabinet.links[name][0]] in letters)]
    return [(start_s, end_s) for (start_s, lit), (end_s, _) in pairwise([*changes, (math.inf, False)]) if lit]


def signals(utdf, site, logs, window, verbose):
    kept, coordinated, yields, overruns, means = 0, 0, [], [], []
    for id, (cabinet, _) in site.network.cabinets.items():
        records, plan = utdf.phases[int(id)], cabinet.plan_at(0)
        cycle_s, errors = utdf.plans[int(id)].number("Cycle Length"), []
        for number in cabinet.timing.phases if records.columns("Yield") else ():
            if (greens := greens_of(cabinet, number, logs[id])) is None:
                continue
            inside = [(start_s, end_s) for start_s, end_s in greens if window[0] <= end_s < window[1]]
            if plan.cycle:
                force_off_s = records.number("Yield", f"D{number}")
                late = [(end_s - force_off_s + cycle_s / 2) % cycle_s - cycle_s / 2 for _, end_s in inside]
                if number in cabinet.timing.coordinated(plan) or plan.pretimed:
                    # With a lagging phase skipped, it rightly stays green until the barrier.
                    last = any(side[-1:] == (number,) for ring in cabinet.timing.rings for side in ring)
                    errors += [late_s for late_s in late if last or plan.pretimed or late_s <= 1.5]
                else:  # any end within its own split's length before the force-off is a gap-out
                    overruns += [(late_s, id, number) for late_s in late if -1.5 < late_s < 15]
                if (stated_s := records.number("ActGreen", f"D{number}")) is not None:
                    shown_s = sum(max(min(end_s, window[1]) - max(start_s, window[0]), 0) for start_s, end_s in greens)
                    green_s = shown_s * cycle_s / (window[1] - window[0])
                    means.append((green_s, stated_s))
                    if verbose and abs(green_s - stated_s) > 10:
                        print(f"    {id} phase {number}: {green_s:.1f} s of green a cycle, ActGreen {stated_s:g}")
        if plan.cycle:
            coordinated += 1
            kept += all(abs(error) <= 1.5 for error in errors)
            yields += errors
            if verbose and not all(abs(error) <= 1.5 for error in errors):
                print(f"    {id} yields off by {sorted({round(error, 1) for error in errors})}")
    if not yields:
        return
    print(
        f"{kept} of {coordinated} coordinated signals end every coordinated green within 1.5 s of the file's `Yield`; "
        f"of {len(yields)} such ends, {sum(abs(e) <= 1 for e in yields)} are within 1 s, and the worst is "
        f"{max(yields, key=abs):+.1f} s"
    )
    if overruns:
        late = [each for each in overruns if each[0] > 1.5]
        print(
            f"other phases: {len(overruns)} force-offs, {len(late)} over 1.5 s late; latest {max(overruns)[0]:+.1f} s"
        )
        if verbose:
            print("   ", Counter(each[1:] for each in late).most_common(20))
    differences = [ours - theirs for ours, theirs in means]
    print(
        f"green per cycle against ActGreen, {len(means)} phases: mean difference {mean(differences):+.1f} s, "
        f"mean absolute {mean(map(abs, differences)):.1f} s, correlation {correlation(*zip(*means, strict=True)):.3f}"
    )


if __name__ == "__main__":
    main()
