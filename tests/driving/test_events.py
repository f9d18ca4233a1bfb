import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from signalctl.driving import jobs, ngsim
from signalctl.driving.events import read_events
from signalctl.driving.tables import read_table
from signalctl.errors import InputError

CLEAN = "event,time,gap,speed,leader_speed\n" + "".join(f"a,{step / 10},12.5,9.25,9.5\n" for step in range(150))


def saved(folder, text):
    (folder / "input.csv").write_bytes(text.encode())
    return folder / "input.csv"


def trajectories(frames=200):
    """Three cars, 15 ft long, with their fronts 65 ft apart at 30 ft/s."""
    car, frame = np.indices((3, frames)).reshape(2, -1)
    rows = {"Vehicle_ID": car + 1, "Frame_ID": frame, "Local_Y": 500 - 65 * car + 3 * frame}
    return pd.DataFrame({**rows, "v_Length": 15, "v_Vel": 30, "Lane_ID": 1, "Preceding": car})


def extracted(folder, table):
    return ngsim.extract(ngsim.read_trajectories(saved(folder, table.to_csv(index=False))))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "\ufeffMy events\n\n" + CLEAN.replace("leader_speed", " Leader Speed ") + ",,,,\n\n",
        "\n".join([CLEAN.splitlines()[0], *reversed(CLEAN.splitlines()[1:])]),
    ],
    ids=["semicolons", "tabs", "title", "reversed"],
)
def test_tables_as_people_save_them(tmp_path, text):
    events = read_events(saved(tmp_path, text))
    assert events.names == ["a"]
    assert np.array_equal(events.car, np.repeat([[12.5], [9.25], [9.5]], 150, axis=1))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",leader_speed", ",other", "no column called leader_speed"),
        ("a,0.3,12.5", "a,0.3,", "line 5: gap is empty"),
        ("a,0.3,12.5", "a,0.3,inf", "line 5: gap is 'inf'"),
        ("a,0.3,12.5", "a,0.3,12,5", "line 5 has more cells"),
        ("a,0.3,12.5", "a,0.3,-1", "event a at 0.3 s: gap must be above 0"),
        ("a,0.3,", "a,0.2,", "0.1 s apart"),
        ("a,14.9,", "b,14.9,", "at least 15 s"),
    ],
)
def test_bad_tables_name_the_file_and_cause(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"input.csv.*{cause}"):
        read_events(saved(tmp_path, CLEAN.replace(old, new)))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=5), st.sampled_from([(",", "."), (";", ","), ("\t", ".")]))
def test_numbers_survive_any_separator(tmp_path_factory, numbers, style):
    text = pd.DataFrame({"x": numbers, "y": 1}).to_csv(index=False, sep=style[0], decimal=style[1])
    assert list(read_table(saved(tmp_path_factory.getbasetemp(), text), ["x", "y"])["x"]) == approx(numbers)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.text('xy,;"\n\r\t 1.-e\0', max_size=30))
def test_any_text_gives_finite_numbers_or_an_input_error(tmp_path_factory, text):
    try:
        table = read_table(saved(tmp_path_factory.getbasetemp(), "x,y\n" + text), ["x", "y"])
    except InputError as error:
        assert "input.csv" in str(error)
    else:
        assert np.isfinite(table.to_numpy()).all()


@pytest.mark.parametrize("direction", [1, -1])
def test_ngsim_gaps_are_metres_between_bumpers(tmp_path, direction):
    table = trajectories().eval(f"Local_Y = Local_Y * {direction}").sample(frac=1, random_state=1)
    pairs, triples = extracted(tmp_path, table)
    assert list(pairs["event"].unique()) == ["r0-f0-1-2", "r0-f0-2-3"]
    assert triples.iloc[-1].tolist() == ["r0-f0-1-2-3", 19.9, 15.24, 9.144, 9.144, 15.24, 9.144]


def test_a_lane_change_ends_an_event(tmp_path):
    table = trajectories()
    table.loc[(table["Vehicle_ID"] == 3) & (table["Frame_ID"] == 100), "Lane_ID"] = 2
    pairs, triples = extracted(tmp_path, table)
    assert list(pairs["event"].unique()) == ["r0-f0-1-2"] and triples.empty


def test_recordings_that_reuse_numbers_stay_apart(tmp_path):
    early = trajectories().eval("Global_Time = 100 * Frame_ID")
    late = early.eval("Global_Time = Global_Time + 900000\nv_Vel = 31")
    assert extracted(tmp_path, pd.concat([early, late, late]))[0]["event"].nunique() == 4
    with pytest.raises(InputError, match="two different rows"):
        extracted(tmp_path, pd.concat([early, late]).drop(columns="Global_Time"))


@pytest.mark.parametrize("columns", ngsim.TEXT_FILES, ids=["freeway", "arterial"])
def test_the_original_text_files_have_no_header(tmp_path, columns):
    table = trajectories().rename(columns=str.lower).reindex(columns=columns, fill_value=0)
    path = saved(tmp_path, table.to_string(header=False, index=False))
    assert list(jobs.extract_events(path, tmp_path).values()) == [2, 1]


def test_an_arterial_recording_reads_alike_without_its_header(recorded_data, tmp_path):
    portal = recorded_data / "ngsim-peachtree-portal.csv.gz"
    bare = saved(tmp_path, pd.read_csv(portal).drop(columns="Location").to_csv(sep=" ", header=False, index=False))
    assert np.array_equal(ngsim.read_trajectories(bare), ngsim.read_trajectories(portal))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (("1.5 " * 20 + "\n") * 3, "has 20 columns and no header; only files of 18 or 24"),
        ("id,t,x\n1,2,3\n", "no column called vehicle_id, .*preceding$"),
        (",".join("abcdefghijklmnopqrst") + "\n" + "1," * 19 + "1\n", "no column called vehicle_id"),
        ("Vehicle_ID," + "x," * 16 + "y\n" + "1," * 17 + "1\n", "no column called frame_id"),
        ("x," * 17 + "y\n" + "1," * 17 + "1\n", "no column called vehicle_id"),
        ("PK\3\4\0\0", "not UTF-8 text"),
        ("\n", "is empty"),
    ],
    ids=["bare", "other names", "wide", "some names", "other names and a known width", "binary", "empty"],
)
def test_an_unknown_layout_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"input.csv: .*{cause}"):
        ngsim.read_trajectories(saved(tmp_path, text))


def test_extraction_keeps_its_input_and_defuses_formulas(tmp_path):
    jobs.extract_events(saved(tmp_path, CLEAN.replace("\na,", "\n=A1,")), tmp_path)
    assert read_events(tmp_path / "pairs.csv").names == ["'=A1"]
    with pytest.raises(InputError, match="overwritten"):
        jobs.extract_events(tmp_path / "pairs.csv", tmp_path)


@pytest.mark.parametrize(("name", "counts"), [("i80-excerpt", [144, 62]), ("peachtree-portal", [1])])
def test_recorded_ngsim_files(recorded_data, tmp_path, name, counts):
    assert list(jobs.extract_events(recorded_data / f"ngsim-{name}.csv.gz", tmp_path).values()) == counts
