import pytest

from signalctl.errors import InputError
from signalctl.importers.counts.sheet import read_sheet
from signalctl.importers.counts.window import When, choose_window


@pytest.fixture
def window(write):
    def window(counts, day="2025-11-18", **when):
        """Northbound counts every 15 minutes from 07:00. None leaves the row out."""
        rows = [f"{day},{7 + i // 4}:{i % 4 * 15:02},{n},*,0" for i, n in enumerate(counts) if n is not None]
        sheet = read_sheet(write("\n".join(["date,time,NBT,NBL,SBT", *rows])))
        return choose_window(sheet, ["junction"], When(**when))

    return window


def test_peak_hour_and_its_factor(window):
    peak = window([10, 80, 100, 120, 60, 10])
    assert peak.label == "2025-11-18 07:15-08:15 (peak hour)"
    assert peak.peak_hour_factor("junction") == 360 / (4 * 120)


def test_an_empty_column_is_no_movement_but_a_column_of_zeros_is(window):
    assert window([1, 2, 3, 4]).flow_vph["junction"].to_dict() == {"NBT": 10, "SBT": 0}


def test_the_peak_does_not_span_two_counting_periods(window):
    assert "07:00-08:00" in window([1, 1, 50, 50, *[None] * 8, 40, 40, 1, 1]).label


@pytest.mark.parametrize("gap", ["", "*", None])
def test_a_gap_in_the_peak_is_neither_zero_nor_a_reason_to_pick_a_quieter_hour(window, gap):
    counts = [10, 10, 10, 10, 100, gap, 120, 100]
    with pytest.raises(InputError, match=r"has a gap: .* at 2025-11-18 08:15"):
        window(counts)
    filled = window(counts, fill_gaps=True)
    assert filled.counts["junction", "NBT"].tolist() == [100, 110, 120, 100]
    assert "interpolation" in filled.notes[0]
    assert window(counts, start="07:00").flow_vph.sum() == 40


def test_a_long_gap_is_not_filled(window):
    with pytest.raises(InputError, match="not covered"):
        window([9, *["*"] * 5, 9], start="07:00", fill_gaps=True)


def test_a_short_window_gives_hourly_flows_and_no_factor(window):
    half_hour = window([10, 20, 30, 40], start="7:15", end="7:45 am", date="11/18/2025")
    assert (half_hour.duration_s, half_hour.flow_vph.sum()) == (1800, 100)
    assert half_hour.peak_hour_factor("junction") is None


@pytest.mark.parametrize("date", [None, "2025-03-04", "03/04/2025"])
def test_a_single_day_that_reads_two_ways_keeps_its_spelling(window, date):
    assert window([1, 2, 3, 4], day="03/04/2025", date=date).label.startswith("03/04/2025 07:00")


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ({"date": "2025-11-19"}, "no counts on 2025-11-19"),
        ({"start": "07:10"}, "07:10 falls inside"),
        ({"start": "07:30"}, "not covered"),
        ({"start": "08:00", "end": "07:00"}, "is not after"),
        ({"start": "noon"}, "--from: 'noon'"),
    ],
)
def test_windows_that_the_sheet_cannot_give(window, when, message):
    with pytest.raises(InputError, match=message):
        window([1, 2, 3, 4], **when)
