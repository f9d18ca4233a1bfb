"""Designs compared with the first, on real SUMO: an added lane, and growth."""

import html
import re
from dataclasses import replace

import pandas as pd
import pytest

import signalctl
from signalctl.cli import study_output
from signalctl.errors import InputError
from signalctl.report import Values, manual, write_report

STREET = "<i>Main</i> St"
EXISTING = f"""
name: Main and Fifth
units: us
warmup: 60
junctions:
  main-5th:
    approaches:
      EB: {{street: "{STREET}", speed: 35, lanes: [L 50, T]}}
      WB: {{street: "{STREET}", speed: 35, lanes: [T]}}
      NB: {{street: 5th Ave, speed: 30, lanes: [T], crosswalk: true}}
      SB: {{street: 5th Ave, speed: 30, lanes: [T]}}
    volumes: {{"16:30-16:45": {{EBL: 120, EBT: 400, WBT: 700, NBT: 200, SBT: 150}}}}
    pedestrians: {{"16:30-16:45": {{NB: 80}}}}
    phases:
      2: {{protects: [EBT, WBT], permits: EBL, crosswalks: NB, yellow: 4, red: 1}}
      4: {{protects: [NBT, SBT], yellow: 4, red: 1}}
    plans: {{"16:30-16:45": {{cycle: 60, splits: {{2: 35, 4: 25}}, pretimed: true}}}}
bus_lines: {{"7": {{route: main-5th/WBT, headway: 200}}}}
"""
VALUES = {"person_hour": 30, "gallon": 4, "days": 100, "hours": 2}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alternatives")
    files = {
        "existing.yaml": EXISTING,
        "build.yaml": EXISTING.replace("35, lanes: [T]", "35, lanes: [T, T]"),
        "growth.yaml": "design: existing.yaml\ndemand_scale: 1.2",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return signalctl.compare([folder / name for name in files], seeds=2, out=folder / "out", workers=1, values=VALUES)


def words(results, part=r"<body>.*"):
    markup = re.search(part, (results.out / "report.html").read_text(encoding="utf-8"), re.DOTALL)[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def table(results, name):
    return pd.read_csv(results.out / f"{name}.csv")


def test_each_scenario_is_set_against_the_first_under_its_own_timing(results):
    delays_s = results.summary.set_index("scenario").delay_s
    assert set(results.runs.agent) == {"shipped"}
    assert delays_s["build"] < delays_s["existing"] < delays_s["growth"]
    differences = table(results, "differences").set_index("scenario")
    assert differences.versus_scenario.to_dict() == {"build": "existing", "growth": "existing"}
    assert differences.difference.to_dict() == pytest.approx((delays_s - delays_s["existing"])[1:].to_dict())
    assert re.match(
        r"Existing conditions have .*; build cuts .*; growth, with \d\d % more traffic, raises", results.verdict
    )
    assert "build - existing" in "\n".join(study_output._text(results))


def test_the_first_paragraph_says_who_gains_and_what_it_is_worth(results):
    answer = words(results, r'<p class="answer">.*?</p>')
    assert answer.startswith(results.verdict)
    assert re.search(
        rf"With build in place of existing, {STREET} gains .* side streets .* buses .* pedestrians", answer
    )
    assert re.search(r"fewer person-hours .* gallons of fuel: a saving of \$", answer)
    assert "2 hours a day on 100 days, at $30.00 a person-hour and $4.00 a gallon" in answer
    assert "<i>Main" not in (results.out / "report.html").read_text(encoding="utf-8")


def test_the_year_follows_from_the_runs_and_the_values(results):
    means = results.summary.set_index("scenario")[["person_delay_h", "fuel_kg"]]
    hours, fuel_kg = (means.loc["build"] - means.loc["existing"]) * 4 * 2 * 100
    year = table(results, "yearly").set_index(["scenario", "item"]).difference["build"]
    assert year["person_hours"] == pytest.approx(hours)
    assert year["cost"] == pytest.approx(30 * hours + 4 * fuel_kg / 0.742 / 3.785, rel=1e-3)


def test_the_tables_are_over_all_seeds_and_agree_with_the_headline(results):
    junctions = table(results, "junctions").set_index("scenario")
    assert junctions.seeds.tolist() == [2, 2, 2]
    trips_s = results.summary.set_index("scenario").delay_s
    assert junctions.control_delay_s.to_dict() == pytest.approx(trips_s.to_dict(), rel=0.15)
    approaches = table(results, "approaches").query("scenario == 'build'")
    main, on_main = table(results, "groups").iloc[0], approaches.control_delay_s[approaches.street == STREET]
    assert main.group == "main street" and on_main.min() < main.after < on_main.max()


def test_the_inputs_are_the_users_own_with_the_change_marked(results):
    inputs = words(results, r"<h2>Inputs.*?</section>")
    assert "main-5th" in inputs and "bays in ft" in inputs
    assert f"EB {STREET} L 50 | T 35 120 400" in inputs
    assert f"WB {STREET} T → T | T 35 700" in inputs
    assert "No timing was given" not in inputs
    assert "Main and Fifth: existing, build, growth 1 signal · 16:30 to 16:45" in words(results)


def test_alternatives_without_a_signal_keep_the_units_of_the_others(tmp_path):
    street = "units: us\nwarmup: 0\njunctions: {x: {control: %s, volumes: {07:00-07:03: {NBL: 200, EBT: 400}}}}"
    for name in (names := ["roundabout", "signs", "signal"]):
        (tmp_path / f"{name}.yaml").write_text(street % name)
    page = words(signalctl.compare([tmp_path / f"{n}.yaml" for n in names], seeds=1, out=tmp_path / "out", workers=1))
    assert "gallons" in page and "litre" not in page and "0 signals" not in page


def test_a_queue_is_set_against_its_bay(results):
    left = table(results, "movements").set_index(["scenario", "bound", "turn"]).loc["existing", "EB", "left"]
    assert left.bay_m == pytest.approx(50 * 0.3048) and left.queue_p95_m > left.bay_m
    assert f'class="alert">{left.queue_p95_m / 0.3048:.0f}</td>' in (results.out / "report.html").read_text("utf-8")


@pytest.mark.skipif(not manual.is_installed(), reason="needs transportations-library")
def test_the_manuals_delay_is_that_of_its_formula_and_is_flagged_where_it_differs(results):
    movements = table(results, "movements").set_index(["scenario", "bound", "turn"]).dropna(subset="hcm_delay_s")
    green, capacity_veh_h = 20 / 60, 1870 * 20 / 60
    x = 200 / capacity_veh_h
    uniform_s = 0.5 * 60 * (1 - green) ** 2 / (1 - x * green)
    incremental_s = 225 * (x - 1 + ((x - 1) ** 2 + 16 * x / capacity_veh_h) ** 0.5)
    assert movements.hcm_delay_s["existing", "NB", "through"] == pytest.approx(uniform_s + incremental_s, rel=0.03)
    assert 15 < movements.hcm_delay_s["existing", "EB", "left"] < 80  # it finds gaps
    gap_s = (movements.control_delay_s - movements.hcm_delay_s).abs()
    assert movements.hcm_disagrees.tolist() == ((gap_s > 5) & (gap_s > 0.2 * movements.hcm_delay_s)).tolist()
    assert 0 < movements.hcm_disagrees.sum() < len(movements)


def test_default_values_are_credited_and_a_missing_library_is_named(results, tmp_path, monkeypatch):
    monkeypatch.setattr(manual, "is_installed", lambda: False)
    assert "Department of Transportation" not in words(results)
    write_report(results, tmp_path)
    again = words(replace(results, out=tmp_path))
    assert "$21.10 a person-hour" in again and "Department of Transportation" in again
    assert "transportations-library is not installed" in again


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"days": 400}, "days"),
        ({"hour": 3}, "the keys are"),
        ({"litre": 1, "gallon": 4}, "not both"),
        ({"currency": "€"}, "US dollars"),
    ],
)
def test_values_that_cannot_be_right_are_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        Values.of(keys)
