"""`elm_street.csv` is made up: a signal, a bend, a side street with a stop sign, and two ramps on one controller."""

import csv
import io
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalctl.design.cycle import lay_out
from signalctl.design.file import read_design, to_yaml
from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.importers.utdf import read_utdf
from signalctl.importers.utdf.file import Utdf
from signalctl.scenario.spec import load

TEXT = (Path(__file__).parent / "elm_street.csv").read_text()
ROWS = list(csv.reader(io.StringIO(TEXT)))
REAL = Path(__file__).parents[3] / "shared" / "data" / "utdf"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("utdf") / "elm.csv"

    def read(*edits, text=TEXT, junctions=(), encoding="utf-8"):
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        path.write_text(text, encoding=encoding, newline="")
        return read_utdf(path, junctions)

    return read


def lanes(design, junction, heading):
    return [str(lane) for lane in design.junctions[junction].approaches[heading].lanes]


def test_streets(read):
    design, notes = read()
    assert (list(design.junctions), design.units, notes) == (["1", "2", "3", "4"], "us", [])
    assert [lanes(design, "1", heading) for heading in ("NB", "SB", "EB")] == [
        ["LT", "R 100"],
        ["LTR"],
        ["L 200", "T", "TR"],
    ]
    west = design.junctions["1"].approaches["WB"]
    assert (west.origin, west.via, west.street, west.speed) == ("4", ((450, 100),), "Elm St", 35)
    assert [design.junctions["1"].approaches[heading].right_on_red for heading in ("NB", "SB")] == [True, False]
    assert lanes(design, "2", "EB") == ["T", "T"]  # the ramp is one-way
    assert design.junctions["2"].approaches["SB"].channelised == "free"
    ramp = design.junctions["3"].approaches["NE"]
    assert (ramp.lanes, ramp.speed, len(ramp.via)) == ((), 40, 3)
    assert design.junctions["3"].approaches["WB"].turns == {"L": "SW"}
    assert [each.sign for each in design.junctions["4"].approaches.values()] == ["stop", None, None]


def test_volumes(read):
    junction = read()[0].junctions["1"]
    assert (junction.volumes["peak"]["EBT"], junction.trucks, junction.saturation_flow["EBT"]) == (
        660,
        {"EBT": 8},
        1750,
    )
    assert junction.pedestrians == {"peak": {"NB": 5, "WB": 12}}


def test_timing(read):
    junction = read()[0].junctions["1"]
    phases, plan = junction.phases, junction.plans["peak"]
    assert junction.rings == (((2, 1), (4,)), ((5, 6), (8,)))
    assert (phases[5].protects, phases[1].protects, set(phases[2].permits)) == (
        ("EBL",),
        ("NBR", "WBL"),
        {"EBL", "EBR"},
    )
    assert (phases[8].called_by, phases[8].crosswalks, phases[8].detection_m) == (("NBR",), ("WB",), 30.5)
    assert (plan.force_off, phases[1].force_off, phases[2].recall, phases[4].dual_entry) == (
        "fixed",
        "floating",
        "max",
        True,
    )
    cycle = lay_out(junction, plan)
    starts = {number: (cycle.zero_s + window.start_s) % 90 for number, window in cycle.windows.items()}
    assert starts == {1: 40, 2: 85, 4: 55, 5: 85, 6: 10, 8: 55}


def test_one_controller_runs_two_junctions(read):
    design, notes = read(junctions=["3"])
    host = design.junctions["2"]
    assert (list(design.junctions), design.junctions["3"].controller) == (["2", "3"], "2")
    assert set(host.phases[3].protects) == {"WBT", "3/WBL", "3/WBT"}
    assert (host.plans["peak"].pretimed, host.plans["peak"].reference) == (True, "yellow")
    assert host.approaches["EB"].origin == (900, 100)
    assert notes == ["Also imported, since one controller runs them with a chosen junction: 2."]


def test_chosen_signals_stay_linked_past_a_side_street(read):
    design, _ = read(junctions=["1,2"])
    assert design.junctions["1"].approaches["WB"].origin == "2"


def test_it_runs_and_keeps_the_files_clock(read, tmp_path):
    design, _ = read()
    (tmp_path / "design.yaml").write_text(to_yaml(design))
    assert read_design(tmp_path / "design.yaml").junctions["1"].phases == design.junctions["1"].phases
    result = run_episode(load(tmp_path / "design.yaml", {"end_s": 900}), "shipped", 1, tmp_path / "out")
    assert (result["violations"], result["signals"]) == (0, 2)
    assert result["delay_s"] < 90
    log = re.findall(r'time="([\d.]+)" id="2".* state="(\w+)"', (tmp_path / "out" / "signals.xml").read_text())
    assert 75 in (times := {float(time) % 90 for time, _ in log[1:]})
    assert len(times) <= 12


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (("70,600,40", "70,7000,40"), r"Cannot be true: more vehicles .*: 1 EBT \(7,700 veh/h on 2 lanes\)"),
        (("MinGreen,1,5,", "MinGreen,1,12,"), "minimum green is over the maximum, and was cut to it: 1 phase 1"),
        (("Cycle Length,2,90.0", "Cycle Length,2,100"), r"splits miss the cycle.*: 2 \(90 s for 100 s\)"),
        (("Cycle Length,2,90.0", "Cycle Length,2,30"), "splits are far over the cycle"),
        (("Offset,1,10.0", "Offset,1,30"), r"offset disagrees .*: 1 \(10 s for 30 s\)"),
        (("Phase1,1,,8,1", "Phase1,1,,8,7"), r"a phase that has no timing: 1 NBR \(7\)"),
        (("Yellow,2,4,", "Yellow,2,0,"), "no yellow"),
        (("Dest Node,1,11,", "Dest Node,1,99,"), "leads to no street, left out: 1 NBL"),
        (("Distance,1,700,700,800,461", "Distance,1,700,700,800,*900"), "not their stated distance: 1 to 4"),
        (("3,0,1900,0", "3,0,1510,0"), "junctions that lie on top of each other: 2, 3"),
        (("Peds,1,0", "Bicycles,1,4"), "Not modelled: bicycles: 1"),
        (("MaxGreen,1,10.5,39.2,,24.5,10.5,39.2,,24.5", "MaxGreen,1"), "no timing in the file .*: 1"),
        (("Phase1,1,,8", "Phase1,1,8,8"), "Junction 1: phase 8 protects NBL"),
    ],
)
def test_it_names_what_it_cannot_take_as_it_is(read, edit, note):
    assert re.search(note, "\n".join(read(edit)[1]))


def test_missing_sections_get_defaults(read):
    design, notes = read(text=TEXT[: TEXT.index("[Lanes]")])
    assert lanes(design, "1", "EB") == ["LT", "T", "TR"]
    assert design.junctions["1"].phases
    assert len(notes) >= 2


def test_other_control_types_and_units(read):
    design, _ = read(("Control Type,1,3", "Control Type,1,2"), ("Metric,0", "Metric,1"), ("4,3,900", "4,4,900"))
    assert (design.units, design.junctions["1"].plans["peak"].cycle) == ("metric", None)
    assert (design.junctions["1"].phases[8].detection_m, design.junctions["4"].control) == (100, "roundabout")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("[Nodes]", "[Notes]"), r"not a whole UTDF file, as it has no \[Nodes\] section"),
        (("70,600,40", "70,6OO,40"), r"line \d+: Volume of EBT is '6OO', which is not a number"),
        (("Speed,4,", "Speed,four,"), r"line \d+: INTID is 'four'"),
        (("Peds,1,", "Volume,1,"), r"line \d+: 'Volume' differs from the same record on line \d+"),
        (("1,0,0,0,0,", "1,0,,,0,"), "node 1 has no X and Y"),
        (("AllRed,1,1.5", "AllRed,1,-1.5"), "the timing of node 1: red"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, edit, message):
    with pytest.raises(InputError, match=f"elm.csv: .*{message}"):
        read(edit)


def test_an_unknown_junction_is_refused(read):
    with pytest.raises(InputError, match="no junction has the INTID '11'; it has 1, 2, 3, 4"):
        read(junctions=["11"])


@settings(max_examples=20)
@given(
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    padded=st.booleans(),
    local=st.booleans(),
    case=st.sampled_from([str, str.upper, str.lower]),
)
def test_however_a_spreadsheet_saves_it_the_design_is_the_same(
    read, separator, ending, encoding, quoting, padded, local, case
):
    def saved(cell):
        if not re.fullmatch(r"-?[\d.]+", cell):
            return cell if " St" in cell or "Ave" in cell or "Ramp" in cell else case(cell)
        if local and separator == ",":
            return f"{float(cell):,g}"
        return f"{float(cell):g}".replace(".", "," if local else ".")

    text = io.StringIO()
    rows = [[*map(saved, row), *[""] * padded * (20 - len(row))] for row in [["Elm Street, AM"], *ROWS]]
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    assert read(text=text.getvalue(), encoding=encoding) == read()


def test_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append([float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell or None for cell in row])
    book.save(tmp_path / "elm.xlsx")
    assert read_utdf(tmp_path / "elm.xlsx") == read()


CELLS = [(row, column) for row, cells in enumerate(ROWS) for column in range(len(cells))]
JUNK = ["", "0", "1", "2", "3", "4", "5", "-1", "8", "11", "0.01", "206", "1e9", "-500", "x", "nan", "NBT", "[Lanes]"]


@settings(max_examples=120)
@given(
    st.dictionaries(st.sampled_from(CELLS), st.sampled_from(JUNK), max_size=8),
    st.sets(st.integers(0, len(ROWS)), max_size=5),
)
def test_a_damaged_file_gives_a_design_or_a_message(read, edits, dropped):
    rows = [[edits.get((r, c), cell) for c, cell in enumerate(row)] for r, row in enumerate(ROWS) if r not in dropped]
    try:
        design, _ = read(text="\n".join(map(",".join, rows)))
    except InputError as error:
        assert "elm.csv: " in str(error)
    else:
        assert design.junctions


@pytest.mark.skipif(not REAL.is_dir(), reason="the agencies' files are not here")
@pytest.mark.parametrize(("name", "signals"), [("grand-ave", 20), ("bullhead", 8), ("tempe", 243)])
def test_real_plans_have_the_force_offs_that_synchro_computed(name, signals):
    (design, notes), utdf = read_utdf(REAL / f"{name}.csv"), Utdf(REAL / f"{name}.csv")
    assert sum(junction.controlled_by == "signal" for junction in design.junctions.values()) == signals
    assert any("7,732 veh/h on 2 lanes" in note for note in notes) == (name == "bullhead")
    for id, junction in design.junctions.items():
        for plan in (plan for plan in junction.plans.values() if plan.cycle):
            cycle = lay_out(junction, plan)
            for number, window in cycle.windows.items():
                late_s = cycle.zero_s + window.force_off_s - utdf.phases[int(id)].number("Yield", f"D{number}")
                assert (late_s + 1) % plan.cycle == pytest.approx(1, abs=0.11), (id, number)
