"""Simulated delay against the Highway Capacity Manual's, by lane group: `python benchmarks/hcm.py DATA [JUNCTIONS]`.

DATA holds `hcm/`, the manual's own example, and `counts/`. The manual's figures for the other junctions come from
`transportations-library`, for the same lanes, volumes and fixed timing.
"""

import json
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from signalctl.design.defaults import complete
from signalctl.design.file import parse_design
from signalctl.design.hcm import lane_groups
from signalctl.design.model import Design
from signalctl.design.writer import write_design
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import play
from signalctl.scenario.spec import load
from signalctl.simulator.launch import OURS
from signalctl.xml_file import elements

FIRST_SEED, SEEDS = 101, 10  # the drivers were fitted on lower seeds
HEADINGS = ("EB", "WB", "NB", "SB")
Groups = list[dict[str, Any]]


def example(data: Path, bays: bool) -> tuple[Design, Groups]:
    """Chapter 31's first problem: a quarter of an hour at an actuated signal.

    The manual lets no queue block a bay. Without `bays`, the left lanes run the whole way, and none can here either.
    """
    inputs = json.loads((data / "hcm" / "example-inputs.json").read_text())
    groups = lane_groups(inputs)
    for group, answer in zip(groups, pd.read_csv(data / "hcm" / "example-answers.csv").itertuples(), strict=False):
        group["control_delay_s"] = answer.delay_s
    junction: dict[str, Any] = defaultdict(dict)
    volumes, people = {}, {}
    for each in inputs["approaches"]:
        heading, arrow, through = each["direction"], each["left_phase"], each["through_phase"]
        left, ahead, right = (f"{heading}{turn}" for turn in "LTR")
        lanes = [f"L {each['storage_left_ft']}" if bays else "L", "T", "TR"]
        junction["approaches"][heading] = {
            "speed": each["speed_limit_mph"],
            "lanes": lanes,
            "length": 2000,  # room for the queues, which take none in the manual
            "right_on_red": bool(each["volume_rtor"]),
        }
        volumes |= {left: each["volume_left"], ahead: each["volume_through"], right: each["volume_right"]}
        people[{"EB": "NB", "NB": "WB", "WB": "SB", "SB": "EB"}[heading]] = each["ped_flow_ph"]
        junction["trucks"] |= dict.fromkeys((left, ahead, right), each["pct_heavy_vehicles_through"])
        lane_vph = next(g["sat_flow"] for g in groups if g["direction"] == heading and g["kind"] == "ExclusiveThrough")
        junction["saturation_flow"] |= {left: lane_vph / 1.05, ahead: lane_vph, right: lane_vph / 1.18}
        for phase, serves in ((arrow, {"protects": left}), (through, {"protects": [ahead, right], "permits": left})):
            if phase:
                junction["phases"][phase["phase_no"]] = serves | {
                    "max_green": phase["max_green_s"],
                    "passage": phase["passage_time_s"],
                    "yellow": phase["yellow_s"],
                    "red": phase["red_clearance_s"],
                    "walk": phase["walk_s"],
                    "ped_clearance": phase["ped_clear_s"],
                    "dual_entry": phase is through,
                }
    junction |= {"volumes": {"07:00-07:15": volumes}, "pedestrians": {"07:00-07:15": people}}
    return parse_design({"units": "us", "warmup": 120, "junctions": {"J": dict(junction)}}, "example"), groups


def permitted_lefts(data: Path) -> Design:
    """A fast four-lane street whose left turns have no arrow, with the peak hour of a real count."""
    sheet = pd.read_csv(data / "counts" / "bentonville.csv", skiprows=2, index_col=False, na_values="*")
    hour = sheet[(sheet.INTID == 5) & (sheet.DATE == "11/18/2025") & sheet.TIME.between('="0715"', '="0800"')]
    volumes = hour.loc[:, "NBL":"WBR"].sum().to_dict()
    main = {"lanes": ["L", "T", "TR"], "left_turn": "permitted", "speed": 72, "length": 400}
    side = {"lanes": ["L", "TR"], "left_turn": "protected", "speed": 48, "length": 300}
    junction = {"approaches": {"NB": main, "SB": main, "EB": side, "WB": side}, "volumes": {"am": volumes}}
    return parse_design({"units": "metric", "junctions": {"J": junction}}, "permitted lefts")


def drawn(seed: int) -> Design:
    """Four legs of any usual size, speed and left-turn phasing, under the default timing."""
    draws, approaches, volumes = random.Random(seed), {}, {}
    for street in (("EB", "WB"), ("NB", "SB")):
        lanes, speed = draws.choice((1, 2, 2, 3)), draws.choice((25, 30, 35, 40, 45, 50))
        mode = draws.choice(("permitted", "protected", "protected-permitted"))
        for heading in street:
            kerb = draws.choice((["TR"], ["T", "R 250"]))
            approaches[heading] = {"speed": speed, "left_turn": mode, "lanes": ["L 300", *["T"] * (lanes - 1), *kerb]}
            left_vph = draws.randint(30, 110 if mode == "permitted" else 200)
            counts = left_vph, lanes * draws.randint(150, 400), draws.randint(30, 150)
            volumes |= {heading + turn: count for turn, count in zip("LTR", counts, strict=True)}
    junction = {"approaches": approaches, "volumes": {"am": volumes}}
    return parse_design({"units": "us", "trucks": draws.choice((0, 2, 5)), "junctions": {"J": junction}}, str(seed))


def by_the_manual(design: Design) -> Groups:
    junction = complete(design).junctions["J"]
    plan, volumes = junction.plans["am"], junction.volumes["am"]

    def phase(movement: str) -> dict[str, Any] | None:
        for number, each in junction.phases.items():
            if movement in each.protects:
                clearance = {"yellow_s": each.yellow, "red_clearance_s": each.red}
                return {"phase_no": number, "duration_s": plan.splits[number], **clearance}
        return None

    approaches = []
    for heading in HEADINGS:
        approach, arrow = junction.approaches[heading], phase(f"{heading}L")
        lanes = ["".join(lane.turns) for lane in approach.lanes or ()]
        permitted = any(f"{heading}L" in each.permits for each in junction.phases.values())
        approaches.append(
            {
                "direction": heading,
                "volume_left": volumes[f"{heading}L"],
                "volume_through": volumes[f"{heading}T"],
                "volume_right": volumes[f"{heading}R"],
                "pct_heavy_vehicles_left": design.trucks,
                "pct_heavy_vehicles_through": design.trucks,
                "exclusive_left_lanes": lanes.count("L"),
                "through_lanes": lanes.count("T"),
                "exclusive_right_lanes": lanes.count("R"),
                "shared_right_through_lane": "TR" in lanes,
                "speed_limit_mph": (approach.speed or 0) * design.unit_m_s / 0.44704,
                "left_turn_mode": "Protected" * bool(arrow) + "Permitted" * permitted,
                "left_turn_sequence": "LeadLead" if arrow else "PermPerm",
                "left_phase": arrow,
                "through_phase": phase(f"{heading}T"),
            }
            | UNADJUSTED
        )
    return lane_groups(
        {
            "cycle_length_s": plan.cycle,
            "analysis_period_h": 1,
            "base_saturation_flow": design.drivers.saturation_flow,
            "area_type_cbd": False,
            "control": "PretimedSignal",
            "sneakers_per_cycle": 2,
            "approaches": approaches,
        }
    )


UNADJUSTED = {
    **dict.fromkeys(("volume_rtor", "initial_queue_through_veh", "initial_queue_left_veh", "grade_pct"), 0),
    **dict.fromkeys(("ped_flow_ph", "bike_flow_ph", "parking_maneuvers_h", "bus_stops_h"), 0),
    **dict.fromkeys(("platoon_ratio_left", "platoon_ratio_through", "upstream_filtering_i"), 1),
    "shared_left_through_lane": False,
    "parking_present": False,
    "opposing_right_turn_influences_gaps": True,
    "lane_width_ft": 12,
    "receiving_lanes": 2,
}


def simulated(design: Design, seeds: int, overtime_s: int = 600) -> dict[str, list[float]]:
    """By movement, the delay of each vehicle that arrives. Overtime lets the last ones of the period finish."""
    delays_s = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        written = write_design(design, Path(scratch, "files"))
        movement_of = {(before.split(".")[0], after): name for (_, name), (before, after) in written.turns.items()}
        site = Site.of(load(written.sumocfg, {"end_s": written.end_s + overtime_s}))
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            with ControlLoop(site, seed, control="shipped", record=False) as loop:
                play(loop, "shipped")
                loop.finish()
                for trip in (each.attrib for each in elements(loop.folder / f"{OURS}tripinfo.xml", ("tripinfo",))):
                    lanes = tuple(trip[key].rpartition("_")[0] for key in ("departLane", "arrivalLane"))
                    if lanes in movement_of and float(trip["depart"]) >= written.begin_s + written.warmup_s:
                        delays_s[movement_of[lanes]].append(float(trip["timeLoss"]) + float(trip["departDelay"]))
    return delays_s


def left_capacities(design: Design, groups: Groups) -> None:
    """What the example's permitted turns carry in an hour, with queues that never end."""
    junction = design.junctions["J"]
    [volumes], [people] = junction.volumes.values(), junction.pedestrians.values()
    for group in (g for g in groups if g["kind"] == "ExclusiveLeft" and g["direction"] in ("EB", "WB")):
        name = group["direction"] + "L"
        full = {"volumes": {"am": volumes | {name: 1.3 * group["capacity"]}}, "pedestrians": {"am": people}}
        passed = simulated(design.model_copy(update={"junctions": {"J": junction.model_copy(update=full)}}), 3, 0)
        print(f"{name} carries {len(passed[name]) / 3:.0f} veh/h, and by the manual {group['capacity']:.0f}")


def rows(name: str, design: Design, groups: Groups, seeds: int) -> list[dict[str, Any]]:
    delay_s, found = simulated(design, seeds), []
    for group in groups:
        right = group["p_right_shared"] or 0
        parts = {"ExclusiveLeft": {"L": 1}, "ExclusiveRight": {"R": 1}}.get(group["kind"], {"T": 1 - right, "R": right})
        ours_s = sum(part * fmean(delay_s[group["direction"] + turn]) for turn, part in parts.items() if part)
        manual_s = group["control_delay_s"]
        found.append(
            {
                "junction": name,
                "group": group["direction"] + "".join(turn for turn in parts if parts[turn]),
                "v/c": round(group["vc_ratio"], 2),
                "HCM, s": round(manual_s, 1),
                "simulated, s": round(ours_s, 1),
                "within": abs(ours_s - manual_s) <= max(5, 0.2 * manual_s),
            }
        )
    return found


if __name__ == "__main__":
    data = Path(sys.argv[1])
    table = rows("example", *example(data, bays=False), 2 * SEEDS)
    table += rows("example-with-bays", *example(data, bays=True), 2 * SEEDS)
    table += rows("permitted lefts", permitted_lefts(data), by_the_manual(permitted_lefts(data)), 3 * SEEDS)
    for seed in range(101, 101 + int(sys.argv[2] if sys.argv[2:] else 8)):
        table += rows(f"drawn {seed}", drawn(seed), by_the_manual(drawn(seed)), 3)
    frame = pd.DataFrame(table)
    print(frame.to_string(index=False))
    print(frame[frame["v/c"] < 1].groupby(frame["junction"].str.split().str[0])["within"].agg(["sum", "count"]))
    left_capacities(*example(data, bays=False))
