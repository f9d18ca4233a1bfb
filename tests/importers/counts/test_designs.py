import csv
import re
import shlex
import xml.etree.ElementTree as ET
from collections import Counter
from pathlib import Path

import pytest

from signalctl.design.defaults import complete
from signalctl.design.file import parse_design, read_design
from signalctl.errors import InputError
from signalctl.importers import deliver
from signalctl.importers.counts.designs import CountSource, Street, design_from_counts, with_counts
from signalctl.importers.counts.job import import_counts
from signalctl.importers.counts.window import When
from signalctl.sumo_tools import run_tool

ROOT = Path(__file__).parents[3]
CASES = ROOT / "tests" / "cases" / "counts"
QUARTER = When(start="07:00", end="07:15")
GUIDE = (ROOT / "docs" / "import.md").read_text().split("## From a count sheet")[1].split("\n## ")[0]


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", GUIDE, re.S)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def lanes(design, junction, heading):
    return [str(lane) for lane in design.junctions[junction].approaches[heading].lanes]


def test_the_guide_takes_a_sheet_to_a_coordinated_corridor(command, write, tmp_path):
    write(blocks("csv")[0], "main-st.csv")
    write(blocks("yaml")[0], "corridor.yaml")
    for line in "".join(blocks("sh")).splitlines():
        done = command(*shlex.split(line)[1:], *["--end", 7 * 3600 + 300] * (" run " in line))
        assert done.returncode == 0, done.stderr
    out = tmp_path / "main-st"
    junctions = read_design(out / "design-in-full.yaml").junctions
    assert {name: each.at for name, each in junctions.items()} == {"Oak": (0, 0), "Elm": (350, 0), "Pine": (800, 0)}
    plans = [plan for each in junctions.values() for plan in each.plans.values()]
    assert len({plan.cycle for plan in plans}) == 1 and len({plan.offset for plan in plans}) > 1
    fit = list(csv.DictReader((out / "fit.csv").read_text().splitlines()))
    assert len(fit) == 36 and max(float(row["geh"]) for row in fit) < 2
    in_the_sheet = sum(int(cell) for line in blocks("csv")[0].split()[1:] for cell in line.split(",")[2:])
    assert sum(int(row["counted"]) for row in fit) == in_the_sheet
    vehicles = list(ET.parse(out / "scenario.rou.xml").iter("vehicle"))
    assert not any(each.get("departPos") or each.get("arrivalPos") for each in vehicles), "the counts balance"


def test_trucks_buses_and_pedestrians_are_simulated(write, tmp_path):
    counts = write("Site,Time,NBT Cars,NBT Trucks,NBT Buses,EBT Cars,NB Peds\n=1+1,7:00-7:15,60,40,20,50,30")
    result = import_counts(CountSource(counts, when=QUARTER), tmp_path / "out", warmup_s=0)
    assert result.fit.good_movements == 2 and "\n'=1+1,NBT," in (tmp_path / "out" / "fit.csv").read_text()
    run_tool(
        "sumo", "-c", "scenario.sumocfg", "--end", 26400, "--tripinfo-output", "../trips.xml", cwd=tmp_path / "out"
    )
    classes = {
        each.get("id"): each.get("vClass") for each in ET.parse(tmp_path / "out" / "scenario.rou.xml").iter("vType")
    }
    trips = ET.parse(tmp_path / "trips.xml")
    seen = Counter(classes[trip.get("vType")] for trip in trips.iter("tripinfo"))
    assert (
        seen.total() == 170 and seen["truck"] == pytest.approx(40, abs=12) and seen["bus"] == pytest.approx(20, abs=9)
    )
    assert len(trips.findall("personinfo")) == pytest.approx(30, abs=15)


def test_edits_are_used_or_protected_and_never_lost(write, tmp_path):
    source, out = CountSource(write("time,NBT,EBT\n7:00-7:15,150,150"), when=QUARTER), tmp_path / "out"
    assert import_counts(source, out).fit.good_movements == 2
    first = contents(out)
    import_counts(source, out)
    assert contents(out) == first

    edited = "# mine\n" + (out / "design.yaml").read_text().replace("speed: 50, lanes: [T, T]", "speed: 10, lanes: [T]")
    (out / "design.yaml").write_text(edited)
    for _ in range(2):
        assert lanes(import_counts(source, out).design, "junction", "NB") == ["T"]
        assert (out / "design.yaml").read_text() == edited
    assert "POOR FIT" in (out / "scenario.yaml").read_text()

    before = contents(out)
    with pytest.raises(InputError, match=r"design\.yaml"):
        import_counts(source, out, seed=2)
    assert contents(out) == before


@pytest.mark.parametrize("in_the_folder", [False, True])
def test_a_released_layout_becomes_a_design(write, tmp_path, in_the_folder):
    counts = write("site,time,NBL,NBT,SBT,EBL,WBT\n5,7:00-7:15,9,50,50,9,30\n6,7:00-7:15,1,1,1,1,1")
    layout = write((CASES / "permitted_lefts.yaml").read_text(), "junction.yaml")
    out = tmp_path if in_the_folder else tmp_path / "out"
    result = import_counts(CountSource(counts, when=QUARTER), out, layout_file=None if in_the_folder else layout)
    design = read_design(out / "design.yaml")
    north = design.junctions["5"].approaches["NB"]
    assert (lanes(design, "5", "NB"), north.speed, north.length, design.units) == (["L", "T", "TR"], 72, 400, "metric")
    phases = result.design.junctions["5"].phases.values()
    assert any("NBL" in phase.permits for phase in phases) and any(phase.protects == ("EBL",) for phase in phases)
    assert layout.read_text() == (CASES / "permitted_lefts.yaml").read_text()
    with pytest.raises(InputError, match="describes junction 5, not 6"):
        import_counts(CountSource(counts, ["6"], QUARTER), tmp_path / "other", layout_file=layout)


@pytest.mark.parametrize(
    ("approach", "message"),
    [
        ("{lanes: [T, L]}", "NB.lanes: the paths from T and L cross"),
        ("{lanes: [T]}", "NB.lanes: none serves NBL"),
        ("{lanes: [LT], speed: 30}", "unknown key 'approaches.NB.speed'"),
    ],
)
def test_faults_in_a_layout(write, tmp_path, approach, message):
    layout = write(f"junction: 1\napproaches:\n  NB: {approach}", "junction.yaml")
    with pytest.raises(InputError, match=f"junction.yaml: .*{message}"):
        import_counts(CountSource(write("time,NBL,NBT\n7:00-7:15,9,9"), when=QUARTER), tmp_path / "out", None, layout)


def test_a_corridor_runs_the_way_that_its_counts_agree(write):
    counts = write("site,time,NBT,SBT,SBL,EBT,WBT\nA,7:00-7:15,90,100,20,70,70\nB,7:00-7:15,90,60,40,20,20")
    design = design_from_counts(CountSource(counts, when=QUARTER), Street("us"))
    assert design.junctions["B"].at == (0, -1300) and "going south" in design.description
    assert "differ by 0%" in design.description
    forced = design_from_counts(CountSource(counts, when=QUARTER), Street(spacings=[200], towards="EB"))
    assert forced.junctions["B"].at == (200, 0) and "CHECK THE ORDER" in forced.description


def test_junctions_that_are_sorted_by_name_find_their_order(write):
    header, *lines = blocks("csv")[0].split()
    design = design_from_counts(CountSource(write("\n".join([header, *sorted(lines)]))), Street())
    assert sorted(design.junctions, key=lambda name: design.junctions[name].at) == ["Oak", "Elm", "Pine"]


def test_a_large_design_says_that_only_its_routes_were_checked(write, tmp_path, monkeypatch):
    monkeypatch.setattr(deliver, "MOST_CHECKED", 10)
    source = CountSource(write("time,NBT,EBT\n7:00-7:15,50,50"), when=QUARTER)
    for full_check in (False, True):
        result = import_counts(source, tmp_path / "out", full_check=full_check)
        assert result.fit.good_movements == 2
        assert ("WITHOUT ITS SIGNALS" in (tmp_path / "out" / "scenario.yaml").read_text()) != full_check


def test_coordinates_place_the_junctions(write):
    counts = write("site,lat,lng,time,EBT,WBT\nA,60,10,7:00-7:15,9,9\nB,60.0001,9.99,7:00-7:15,9,9")
    design = design_from_counts(CountSource(counts, when=QUARTER), Street())
    assert design.junctions["B"].at == (-556, 11)
    assert complete(design).junctions["A"].plans


def test_a_design_takes_each_period_from_its_sheet(write, tmp_path):
    write("site,time,NBT,EBT\n" + "".join(f"7,{h}:{m},{h},{m}\n" for h in (7, 17) for m in (10, 40)))
    keys = {"units": "us", "counts": "counts.csv", "periods": {"am": "07:10-08:10", "pm": "17:10-17:40"}}
    design = with_counts(parse_design(keys | {"junctions": {"main": {}}}, "d"), tmp_path)
    assert design.junctions["main"].volumes == {"am": {"NBT": 14, "EBT": 50}, "pm": {"NBT": 34, "EBT": 20}}
    two = {"7": {"at": [0, 0]}, "8": {"at": [900, 0]}}
    with pytest.raises(InputError, match=r"no junction 8; .*`counted_as`"):
        with_counts(parse_design(keys | {"junctions": two}, "d"), tmp_path)


def test_a_real_sheet_at_its_peak(real_data, tmp_path):
    result = import_counts(CountSource(real_data / "counts" / "bentonville.csv", ["3"]), tmp_path)
    assert sum(each.counted for each in result.fit.movements) == 3748
    assert len(result.fit.movements) == 8 and result.fit.is_good


def test_actuated_timing_is_checked_under_the_controller(command, write, tmp_path):
    write("time,NBT,EBT\n7:00-7:15,300,10")
    phases = "{2: {protects: NBT, max_green: 20}, 4: {protects: EBT, max_green: 90}}"
    approaches = "{NB: {lanes: [T]}, EB: {lanes: [T]}}"
    write(f"units: metric\njunctions: {{main: {{approaches: {approaches}, phases: {phases}}}}}", "street.yaml")
    done = command("import", "counts", "counts.csv", "--from", "7:00", "--to", "7:15", "--layout", "street.yaml")
    # At its maximum greens, the plan would carry a quarter of the northbound count.
    assert "under 5 on 2 of 2" in done.stdout, done.stdout + done.stderr
