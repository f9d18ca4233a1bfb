import json
from statistics import fmean
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml

from signalctl.design.defaults import complete
from signalctl.design.file import read_design
from signalctl.errors import InputError
from signalctl.importers.utdf import read_utdf
from signalctl.retiming.job import RetimingProgress, Settings, retime
from signalctl.scenario.spec import load
from signalctl.sumo_tools import run_tool

STARVING = [("GGgrrrGGgrrr", 12), ("yyyrrryyyrrr", 4), ("rrrGGgrrrGGg", 80), ("rrryyyrrryyy", 4)]
FLOWS_AND_TRIPS = """<flow id="n" from="NC" to="CS" end="300" probability="0.2"/>
<trip id="e" from="EC" to="CW" depart="20"/><trip id="w" from="WC" to="CN" depart="90"/>"""


def test_a_bad_plan_in_an_additional_file_is_replaced_by_one_that_plain_sumo_runs(crossroads, command, tmp_path):
    config, out = crossroads(STARVING, FLOWS_AND_TRIPS), tmp_path / "out"
    inputs = sorted(config.parent.iterdir())
    done = command("retime", config, "--runs", 4, "--seeds", 3, "--workers", 1, "--out", out, "--set", "name=<script>")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("The new plan is recommended")
    assert sorted(config.parent.iterdir()) == inputs

    result, runs = json.loads((out / "result.json").read_text()), pd.read_csv(out / "runs.csv")
    assert result["retimed_delay_s"] < result["present_delay_s"] / 3 and result["violations"] == 0
    assert set(runs.seed).isdisjoint(pd.read_csv(out / "search.csv").seed)

    run_tool(
        *("sumo", "-c", config, "-a", f"{config.parent / 'extra.xml'},{out / 'plan.add.xml'}", "--seed", 1),
        *("--tripinfo-output", tmp_path / "trips.xml", "--tripinfo-output.write-undeparted"),
    )
    trips = ElementTree.parse(tmp_path / "trips.xml").findall("tripinfo")
    delay_s = fmean(float(trip.get("timeLoss")) + float(trip.get("departDelay")) for trip in trips)
    assert runs.set_index(["agent", "seed"]).delay_s["retimed", 1] == pytest.approx(delay_s)

    sheet, phases = pd.read_csv(out / "sheets/01-C.csv"), ElementTree.parse(out / "plan.add.xml").findall(".//phase")
    assert sheet.duration_s.tolist() == [int(phase.get("duration")) for phase in phases]
    assert sheet.duration_s.sum() == sheet.cycle_s[0] and "SB: through, right" in sheet.green[0]
    page = (out / "report.html").read_text()
    assert result["sentence"].partition("(")[0] in page and "Timing sheets" in page and "<script>" not in page

    class Interrupts(RetimingProgress):
        def tried(self, number, run):
            raise KeyboardInterrupt

    before = {path: path.read_bytes() for path in out.rglob("[!.]*.*")}
    with pytest.raises(KeyboardInterrupt):
        retime(load(config), out, Settings(workers=1), Interrupts())
    refused = command("compare", config, "--out", out)
    assert refused.returncode == 2 and "holds a retiming" in refused.stderr
    assert {path: path.read_bytes() for path in before} == before
    assert (out / "unfinished/plan.add.xml").exists()


@pytest.mark.parametrize(
    ("settings", "overrides", "cause"),
    [
        (Settings(minutes=float("nan")), {}, "--minutes"),
        (Settings(seeds=1), {}, "two or more"),
        (Settings(), {"rules.max_cycle_s": 12}, "cannot all hold"),
        (Settings(), {"sumo_options.tls.all-off": True}, "no working road signal"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(crossroads, tmp_path, settings, overrides, cause):
    with pytest.raises(InputError, match=cause):
        retime(load(crossroads(STARVING), overrides), tmp_path / "out", settings)
    assert not (tmp_path / "out").exists()


def test_a_plan_that_the_scenario_reads_is_not_overwritten(crossroads):
    config = crossroads(STARVING)
    plan = (config.parent / "extra.xml").rename(config.parent / "plan.add.xml")
    with pytest.raises(InputError, match="is one of the inputs"):
        retime(load(config, {"sumo_options.additional-files": plan.name}), config.parent, Settings())


def test_signals_without_traffic_are_refused(crossroads, tmp_path):
    with pytest.raises(InputError, match="no vehicle passes a signal"):
        retime(load(crossroads(STARVING, "")), tmp_path / "out", Settings(workers=1))


def badly_timed(east_m, cycle_s, approaches):
    lanes = {heading: {"lanes": ["L 50", "T", "TR"], "street": "Main <St>"} for heading in ("EB", "WB")}
    lanes |= {heading: {"lanes": ["LTR"], "crosswalk": True} for heading in ("NB", "SB")}
    return {
        "at": [east_m, 0],
        "approaches": {heading: keys | approaches.get(heading, {}) for heading, keys in lanes.items()},
        "volumes": {"am": {"EBT": 900, "WBT": 500, "EBL": 60, "WBL": 60, "NBT": 150, "SBT": 100}},
        "phases": {
            1: {"protects": "WBL"},
            2: {"protects": "EBT, EBR", "crosswalks": "NB", "recall": "min"},
            4: {"protects": "SBT, SBR", "permits": "SBL", "dual_entry": True},
            5: {"protects": "EBL"},
            6: {"protects": "WBT, WBR", "crosswalks": "SB", "recall": "min"},
            8: {"protects": "NBT, NBR", "permits": "NBL", "dual_entry": True},
        },
        "plans": {"am": {"cycle": cycle_s, "splits": {1: 30, 2: 30, 5: 30, 6: 30}, "pretimed": True}},
    }


def test_a_design_comes_back_with_only_its_timing_changed(command, tmp_path):
    junctions = {1: badly_timed(0, 120, {"WB": {"from": 2}}), 2: badly_timed(300, 110, {"EB": {"from": 1}})}
    keys = {"units": "metric", "periods": {"am": "00:05-00:15"}, "junctions": junctions}
    (design := tmp_path / "design.yaml").write_text(yaml.safe_dump(keys))
    out = tmp_path / "out"
    done = command("retime", design, "--runs", 2, "--seeds", 3, "--workers", 1, "--out", out)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("The new plan is recommended")

    old, new = complete(read_design(design)), read_design(out / "design.yaml")
    filed, _ = read_utdf(out / "plan.utdf.csv")
    cycles_s = set()
    for number, (name, junction) in enumerate(new.junctions.items(), 1):
        assert junction.model_dump(exclude={"plans"}) == old.junctions[name].model_dump(exclude={"plans"})
        [plan], [read_back] = junction.plans.values(), filed.junctions[name].plans.values()
        assert (read_back.cycle, read_back.offset, read_back.splits) == (plan.cycle, plan.offset, plan.splits)
        assert not plan.pretimed and not read_back.pretimed
        cycles_s.add(plan.cycle)
        sheet = pd.read_csv(out / f"sheets/0{number}-{name}.csv")
        assert dict(zip(sheet.phase, sheet.split_s, strict=True)) == plan.splits
        for page in (out / f"sheets/0{number}-{name}.html", out / "report.html"):
            text = page.read_text()
            assert "Ring diagram" in text and "needs stop-line loops" in text and "<St>" not in text
    assert max(cycles_s) in (min(cycles_s), 2 * min(cycles_s))

    with pytest.raises(InputError, match="list the turn under `permits`"):
        retime(load(design), tmp_path / "other", Settings(permit_lefts=True))
    with pytest.raises(InputError, match="is one of the inputs"):
        retime(load(design), tmp_path, Settings())
