import csv
import io
from pathlib import Path

import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from signalctl.cli import app
from signalctl.design.defaults import complete
from signalctl.design.file import parse_design, read_design, to_yaml
from signalctl.design.timing import Plan
from signalctl.importers.utdf import read_utdf
from signalctl.importers.utdf.export import source_beside, write_utdf
from signalctl.importers.utdf.export.document import as_synchro_writes
from signalctl.importers.utdf.file import Utdf

ELM = Path(__file__).parent / "elm_street.csv"
REAL = Path(__file__).parents[3] / "shared" / "data" / "utdf"
TYPED = """
units: us
junctions:
  main-5th:
    at: [0, 0]
    approaches:
      NB: {street: "=5th St", speed: 35, lanes: [L 250, T, TR], right_on_red: true, crosswalk: true}
      SB: {lanes: [LTR]}
      EB: {lanes: [L 200, L 200, T, T, R 150], channelised: yield}
      WB: {lanes: [L 100, T, TR], from: 7, via: [[500, 80]]}
    volumes:
      am: {NBL: 60, NBT: 400, NBR: 90, SBL: 9, SBT: 200, SBR: 20, EBL: 300, EBT: 700, EBR: 80, WBL: 50, WBT: 600}
      pm: {NBT: 100, EBT: 1000, WBT: 900}
    pedestrians: {am: {NB: 30}}
  7:
    at: [1000, 0]
    approaches: {EB: {lanes: [T, TR]}, WB: {lanes: [L 100, T, T]}, NB: {lanes: [LR]}}
    volumes: {am: {EBT: 700, EBR: 99, WBL: 40, WBT: 600, NBL: 50, NBR: 70}}
"""


def edited(design, junction, **keys):
    whole = yaml.safe_load(to_yaml(design))
    own = whole["junctions"][junction]
    for number, changes in keys.pop("phases", {}).items():
        own["phases"][number] = changes and own["phases"].get(number, {}) | changes
    own["phases"] = {number: phase for number, phase in own["phases"].items() if phase}
    own |= keys
    return complete(parse_design(whole, "edited"))


def assert_same_timing(back, junction, plan="peak"):
    assert back.plans["peak"].model_copy(update={"rings": (), "coordinated": ()}) == junction.plans[plan].model_copy(
        update={"rings": (), "coordinated": ()}
    )
    assert back.sequence() == junction.sequence(junction.plans[plan])
    assert back.coordinated(back.plans["peak"]) == junction.coordinated(junction.plans[plan])
    for number, phase in junction.phases.items():
        for key in ("min_green", "passage", "yellow", "red", "walk", "ped_clearance", "recall", "dual_entry"):
            assert getattr(back.phases[number], key) == getattr(phase, key)
        for key in ("protects", "permits", "crosswalks"):
            assert set(getattr(back.phases[number], key)) == set(getattr(phase, key))


@pytest.mark.parametrize("source", [ELM, REAL / "grand-ave.csv", REAL / "tempe.csv", REAL / "bullhead.csv"])
def test_an_untouched_import_gives_the_file_back(source, tmp_path):
    if not source.exists():
        pytest.skip("needs an agency's file")
    write_utdf(read_utdf(source)[0], tmp_path / "plan.csv", source)
    assert (tmp_path / "plan.csv").read_bytes() == source.read_bytes()


@pytest.mark.skipif(not REAL.exists(), reason="needs an agency's file")
def test_dependent_records_are_those_that_synchro_computes(tmp_path):
    source, design = REAL / "grand-ave.csv", read_utdf(REAL / "grand-ave.csv")[0]
    timed = [
        int(name) for name, junction in design.junctions.items() if junction.plans and junction.plans["peak"].cycle
    ]
    for junction in (design.junctions[str(node)] for node in timed):
        junction.plans["peak"] = junction.plans["peak"].model_copy(update={"offset": junction.plans["peak"].offset + 7})
    write_utdf(design, tmp_path / "plan.csv", source)
    old, new = Utdf(source), Utdf(tmp_path / "plan.csv")
    shifts = dict.fromkeys(("Start", "End", "Yield", "Yield170"), 7)
    shifts |= dict.fromkeys(("LocalStart", "LocalYield", "LocalYield170", "MaxGreen", "MinGap", "BRP"), 0)
    for node in timed:
        for record, shift_s in shifts.items():
            for column in old.phases[node].columns(record):
                moved_s = new.phases[node].number(record, column) - old.phases[node].number(record, column)
                assert round(moved_s - shift_s, 2) % old.plans[node].number("Cycle Length") == 0, (node, record, column)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    tenths=st.lists(st.integers(110, 500), min_size=4, max_size=4),
    offset=st.integers(0, 600),
    rings=st.sampled_from([["1 2 | 4", "5 6 | 8"], ["2 1 | 4", "6 5 | 8"], ["2 1 | 4", "5 6 | 8"]]),
    reference=st.sampled_from(["first_green", "last_green", "yellow", "end", "flashing"]),
    force_off=st.sampled_from(["fixed", "floating"]),
)
def test_a_changed_plan_is_read_back(tmp_path_factory, tenths, offset, rings, reference, force_off):
    path, (left, other_left, main, side) = tmp_path_factory.mktemp("plan") / "plan.csv", tenths
    main += 520
    splits = {1: left, 2: main + 200 - left, 5: other_left, 6: main + 200 - other_left, 4: side + 40, 8: side + 40}
    plan = {"cycle": (main + side + 240) / 10, "offset": offset / 10, "splits": {n: s / 10 for n, s in splits.items()}}
    plan |= {"rings": rings, "reference": reference, "force_off": force_off}
    design = edited(read_utdf(ELM)[0], 1, plans={"peak": plan})
    write_utdf(design, path, ELM)
    back, notes = read_utdf(path)
    assert notes == []
    assert_same_timing(back.junctions["1"], design.junctions["1"])
    others = [line for line in ELM.read_text().splitlines() if line.split(",")[1:2] != ["1"]]
    assert [line for line in path.read_text().splitlines() if line.split(",")[1:2] != ["1"]] == others


def test_phases_come_and_go_and_a_signal_runs_free(tmp_path):
    phases = {
        5: None,
        1: {"yellow": 4, "red": 2},
        4: {"protects": ["SBT", "SBR"], "permits": [], "max_green": 31},
        11: {"protects": ["SBL"], "max_green": 12, "yellow": 3, "red": 1},
    }
    design = edited(read_utdf(ELM)[0], 1, phases=phases, rings=["2 1 | 11 | 4", "6 | | 8"], plans={"peak": {}})
    write_utdf(design, tmp_path / "plan.csv", ELM)
    back, file = read_utdf(tmp_path / "plan.csv")[0].junctions["1"], Utdf(tmp_path / "plan.csv")
    assert_same_timing(back, design.junctions["1"])
    assert {n: phase.max_green for n, phase in back.phases.items()} == {
        1: 10.5,
        2: 39.2,
        4: 31,
        6: 39.2,
        8: 24.5,
        11: 12,
    }
    assert file.lanes[1].number("LostTime", "WBL") == 6
    codes = [file.phases[1].number("BRP", column) for column in file.phases[1].columns("BRP")]
    assert len(set(codes)) == len(codes) == 9


def test_a_free_signal_that_becomes_coordinated_gets_its_force_offs(tmp_path):
    design, _ = read_utdf(ELM)
    name, junction = next((name, each) for name, each in design.junctions.items() if each.plans["peak"].cycle)
    plan = junction.plans["peak"].model_dump(mode="json") | {"force_off": "fixed", "pretimed": False}
    write_utdf(edited(design, int(name), plans={"peak": {"force_off": "floating"}}), free := tmp_path / "free.csv", ELM)
    write_utdf(edited(read_utdf(free)[0], int(name), plans={"peak": plan}), tmp_path / "plan.csv", free)
    assert read_utdf(tmp_path / "plan.csv")[0].junctions[name].plans["peak"].force_off == "fixed"


def test_a_shared_controller_is_filed_under_its_first_node(tmp_path):
    plan = {"cycle": 100, "offset": 3, "splits": {1: 55, 2: 25, 3: 20}, "pretimed": True}
    design = edited(read_utdf(ELM, ["3"])[0], 2, plans={"peak": plan})
    write_utdf(design, tmp_path / "plan.csv", ELM)
    back = read_utdf(tmp_path / "plan.csv")[0]
    assert_same_timing(back.junctions["2"], design.junctions["2"])
    assert back.junctions["1"] == read_utdf(ELM)[0].junctions["1"]


@pytest.mark.parametrize("plan", ["am", "pm"])
def test_a_typed_design_becomes_a_whole_file(tmp_path, plan):
    design = complete(parse_design(yaml.safe_load(TYPED), "typed"))
    assert "has no signal main-5th" in write_utdf(design, tmp_path / "plan.csv", ELM, plan)[0]
    back = read_utdf(tmp_path / "plan.csv")[0]
    for node, name in (("1", "main-5th"), ("7", "7")):
        own, junction = back.junctions[node], design.junctions[name]
        assert_same_timing(own, junction, plan)
        assert {m: vph for m, vph in own.volumes["peak"].items() if vph} == junction.volumes.get(plan, {})
        for heading, approach in junction.approaches.items():
            for key in ("lanes", "speed", "street", "channelised", "right_on_red", "crosswalk"):
                assert getattr(own.approaches[heading], key) == getattr(approach, key)
    assert (back.junctions["1"].approaches["WB"].origin, back.junctions["7"].approaches["EB"].via) == (
        "7",
        ((500, 80),),
    )
    assert ",'=5th St" in (tmp_path / "plan.csv").read_text()
    assert back.junctions["1"].pedestrians["peak"] == {"NB": {"am": 30, "pm": 20}[plan]}


def test_a_link_to_the_edge_is_filed_under_its_own_heading(tmp_path):
    write_utdf(parse_design(yaml.safe_load(TYPED), "typed"), tmp_path / "plan.csv")
    rows = list(csv.reader((tmp_path / "plan.csv").read_text().splitlines()))
    header = rows[rows.index(["[Links]"]) + 2]
    origins = {row[1]: dict(zip(header[2:], row[2:], strict=False)) for row in rows if row[:1] == ["Up ID"]}
    for inwards, outwards in (("NB", "SB"), ("SB", "NB"), ("EB", "WB")):
        assert origins[origins["1"][inwards]][outwards] == "1"


@pytest.mark.parametrize("saved_as", ["semicolons", "utf-16", "xlsx", "cp1252"])
def test_a_file_that_a_spreadsheet_saved_comes_back_as_csv(tmp_path, saved_as):
    text, path = ELM.read_text().replace("Elm St", "Peña St"), tmp_path / "elm.csv"
    if saved_as == "xlsx":
        book = openpyxl.Workbook()
        for row in csv.reader(io.StringIO(text)):
            book.active.append(row)
        book.save(path)
    elif saved_as == "semicolons":
        path.write_text(text.replace(",", ";").replace(".", ","), encoding="utf-8")
    else:
        path.write_text(text, encoding=saved_as)
    (source := tmp_path / "source.csv").write_bytes(as_synchro_writes(path))
    design = edited(read_utdf(path)[0], 1, phases={4: {"passage": 4.5}})
    write_utdf(design, tmp_path / "plan.csv", source)
    assert b"VehExt,1,2,3,,4.5," in (tmp_path / "plan.csv").read_bytes()
    back = read_utdf(tmp_path / "plan.csv")[0].junctions["1"]
    assert back.approaches == design.junctions["1"].approaches
    assert_same_timing(back, design.junctions["1"])


def test_an_import_keeps_the_file_beside_its_design(tmp_path):
    done = CliRunner().invoke(app, ["import", "utdf", str(ELM), "--junction", "2", "--out", str(tmp_path)])
    assert done.exit_code == 0, done.output
    design = tmp_path / "design.yaml"
    assert read_design(design).junctions["2"].plans["peak"] != Plan()
    write_utdf(read_design(design), tmp_path / "plan.csv", source_beside(design))
    assert (tmp_path / "plan.csv").read_bytes() == ELM.read_bytes()
