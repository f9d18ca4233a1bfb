"""Reports of short studies on real SUMO."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest

import signalctl
from signalctl.cli import study_output
from signalctl.episode.details.file import Details
from signalctl.report import Section, write_report
from signalctl.report.selection import corridors
from signalctl.study.drawn import drawn_runs
from signalctl.study.results import analyse

SCRIPT = "</svg><script>console.error('ran')</script> $^$"
FORMULA = "=1+1"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    agents = {SCRIPT: "shipped", "random": "random", FORMULA: "adaptive"}
    keys = {"name": FORMULA, "description": SCRIPT, "end_s": 240}
    return signalctl.compare("corridor", agents, 2, overrides=keys, out=tmp_path_factory.mktemp("study"), workers=1)


@pytest.fixture
def copy(results, tmp_path):
    return replace(results, out=shutil.copytree(results.out, tmp_path / "study"))


def page(results):
    return (results.out / "report.html").read_text(encoding="utf-8")


def reanalysed(runs, out, case_columns=("scenario",)):
    return analyse(runs.to_dict("records"), list(case_columns), out)


def test_the_answer_comes_before_every_section(results):
    text = re.sub("<[^>]*>", "", page(results).partition("<body>")[2])
    parts = ["has the least delay", "Agents compared", "Change in control delay", "Whole junction", "Phase timeline"]
    parts += ["Time-space diagram", "Arrivals on green", "Safety audit", "How many seeds", "Method", "Appendix"]
    assert sorted(parts, key=text.index) == parts
    assert "Repeated in detail" not in text
    assert not re.search(r"\b(nan|None|inf)\b", text)


def test_every_run_is_recorded_the_first_time(results):
    assert all((folder / "details.npz").exists() for folder in results.folders)


def test_a_junction_of_a_sumo_scenario_has_its_inputs(results):
    appendix = re.sub(r"\s*<[^>]*>\s*", " ", page(results).partition('id="appendix"')[2])
    assert appendix.count("Lanes from the left") == appendix.count("Protects") == 5
    assert re.search(r"EBT, (EBR, )?WBT", appendix)


def test_travel_times_are_above_those_at_the_speed_limit(results):
    ways = pd.read_csv(results.out / "travel_times.csv")
    speed_m_s = Details.load(results.folders[0] / "details.npz").movements.speed_m_s.max()
    assert sorted(ways.bound) == ["EB", "WB"]
    assert (ways[["before", "after"]].min(axis=1) > ways.length_m / speed_m_s).all()


def test_the_tables_add_up_and_keep_names_as_text(results):
    junctions, approaches, movements = (
        pd.read_csv(results.out / f"{name}.csv") for name in ("junctions", "approaches", "movements")
    )
    assert set(movements.scenario) == {"'=1+1"}
    assert (len(junctions), len(approaches), len(movements)) == (2 * 5, 2 * 20, 2 * 60)
    for parts in (approaches, movements):
        sums = parts.groupby(["agent", "junction"], sort=False)[["volume_veh_h", "queue_mean_veh"]].sum()
        assert sums.to_numpy() == pytest.approx(junctions[sums.columns].to_numpy())
    assert "<script" not in page(results)


def test_the_corridor_runs_along_the_arterial_and_back(results):
    out, back = corridors(Details.load(results.folders[0] / "details.npz"))
    assert sorted([[stop.junction for stop in stops] for stops in (out, back)]) == [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0]]
    assert out[-1].distance_m == pytest.approx(back[-1].distance_m, rel=0.02)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_chromium_shows_it_without_a_console_message(results, tmp_path):
    def console(file):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
        flags += ["--disable-background-networking", "--disable-component-update", f"--user-data-dir={tmp_path}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        command = ["chromium", *flags, "--enable-logging=stderr", "--dump-dom", file.as_uri()]
        shown = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
        return shown.stdout, [line for line in shown.stderr.splitlines() if ":CONSOLE" in line]

    document, messages = console(results.out / "report.html")
    assert messages == []
    assert document.count("<svg") == 8
    assert "<script" not in document
    assert "&lt;script&gt;" in document
    # The same check does notice a fault.
    (tmp_path / "broken.html").write_text(page(results).replace("<path d=", '<path d="?" e=', 1), encoding="utf-8")
    assert console(tmp_path / "broken.html")[1]


def test_a_caller_adds_sections_and_its_own_answer(copy):
    sheet = pd.DataFrame({"phase": [SCRIPT], "green, s": [31.5]})
    write_report(copy, answer="Keep the plan.", sections=[Section(SCRIPT, [SCRIPT], {SCRIPT: sheet})])
    assert "Keep the plan." in page(copy)
    assert "<td>31.5</td>" in page(copy)
    assert "<script" not in page(copy)


def test_a_run_that_did_not_repeat_or_is_missing_is_said_so(copy):
    (copy.folders[0] / "details.npz").write_bytes(b"")
    write_report(reanalysed(copy.runs.assign(delay_s=copy.runs.delay_s + 1), copy.out))
    assert "Repeated in detail, =1+1 had" in page(copy)
    assert "are missing" in page(copy)


def test_a_study_in_which_every_run_failed_says_why(copy):
    runs = copy.runs.assign(status="failed", folder=None, error="it broke", delay_s=None)
    write_report(reanalysed(runs, copy.out))
    assert "2 runs of random failed: it broke" in page(copy)


def rewrite_results(results, change):
    for file in results.folders.map(lambda folder: folder / "result.json"):
        file.write_text(json.dumps(change(json.loads(file.read_text()))))


def test_findings_stand_once_and_lock_ups_with_their_place(copy):
    found = {"findings": {"J9": ["Its yellow is 2 s.", SCRIPT]}, "lock_ups": [{"junction": SCRIPT, "time_s": 77}]}
    rewrite_results(copy, lambda result: result | found)
    results = reanalysed(copy.runs.assign(locked_up=copy.runs.index == 0), copy.out)
    write_report(results)
    assert page(copy).count("Its yellow is 2 s.") == page(copy).count("from 77 s") == 1
    assert "<script" not in page(copy)
    assert pd.read_csv(copy.out / "safety.csv").locked_up.tolist() == [1, 0, 0]
    assert drawn_runs(results)[FORMULA].seed.tolist() == [2, 2]
    printed = "\n".join(study_output._text(results))
    assert printed.count("Its yellow is 2 s.") == printed.count("from 77 s") == 1


def test_the_page_claims_only_the_collisions_that_were_checked(copy, crossroads, tmp_path):
    assert "inside junctions were not checked" in page(copy)
    checked = crossroads(options='<end value="30"/><collision.check-junctions value="true"/>')
    results = signalctl.compare(checked, ["shipped"], 1, out=tmp_path / "checked", workers=1)
    assert "along lanes and inside junctions" in page(results)
    assert "not checked" not in page(results)


def test_runs_stored_without_the_newer_figures_still_open(copy):
    newer = ["person_delay_s", "pedestrians", "removed", "locked_up", "lock_ups"]
    dropped = {*newer, "findings", "junction_collisions_checked", "occupants", "walk_speed_m_s"}

    def older(keys):
        return {key: older(own) for key, own in keys.items() if key not in dropped} if isinstance(keys, dict) else keys

    assert "Person delay, s" in page(copy)
    rewrite_results(copy, older)
    write_report(reanalysed(copy.runs.drop(columns=newer), copy.out))
    assert "has the least delay" in page(copy)
    assert "Person delay, s" not in page(copy)


def test_the_existing_plan_is_the_baseline_wherever_it_is_listed(results):
    runs = results.runs.replace({"agent": {"random": "shipped"}})
    assert drawn_runs(reanalysed(runs, results.out))[FORMULA].agent.tolist() == ["shipped", FORMULA]


def test_each_scenario_is_drawn_before_any_is_drawn_twice(results):
    runs = pd.concat(results.runs.assign(scenario=name, scale=scale) for name in "ab" for scale in (1, 2, 3))
    drawn = drawn_runs(reanalysed(runs, results.out, ("scenario", "scale")))
    assert list(drawn) == ["a scale=1", "a scale=2", "b scale=1"]


def test_a_batch_lists_every_case_even_one_with_no_traffic(crossroads, tmp_path):
    late = crossroads(routes='<trip id="late" depart="30" from="NC" to="CS"/>')
    study = {"scenarios": [str(late)], "agents": ["shipped"], "seeds": 1, "sweep": {"end_s": [10, 31, 60]}}
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    results = signalctl.batch(tmp_path / "study.yaml", out=tmp_path / "out", workers=1)
    assert re.findall(r'city</td><td class="text">(\d+)</td>\s+<td class', page(results))[:3] == ["10", "31", "60"]
    assert "<h1>city end_s=60</h1>" in page(results)
    assert "One seed cannot show" in page(results)
