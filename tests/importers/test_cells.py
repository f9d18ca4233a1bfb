import math
from contextlib import suppress
from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalctl.importers import cells

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@quick
@given(st.integers(0, 1439))
def test_every_spelling_of_a_time_reads_alike(minute):
    clock = time(*divmod(minute, 60))
    spellings = [clock.strftime(form) for form in ("%H:%M", "%H%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S%p", "%H.%M")]
    for text in [*spellings, str(int(spellings[1])), f'="{spellings[1]}"', f"2025-11-18 {spellings[0]}"]:
        assert cells.period(cells.clean(text))[1] == minute, text


@quick
@given(st.dates(date(2000, 1, 1), date(2060, 1, 1)))
def test_every_spelling_of_a_date_reads_alike(day):
    for form in ("%Y-%m-%d", "%Y%m%d", "%d-%b-%y", "%A, %B %d, %Y", "%Y-%m-%d 00:00:00"):
        assert set(cells.date_readings(day.strftime(form)).values()) == {day}, form
    assert cells.date_readings(day.strftime("%m/%d/%y"))["month first"] == day
    assert cells.date_readings(day.strftime("%d.%m.%Y"))["day first"] == day


@quick
@given(st.text("0123456789:-/., apmTx²٣", max_size=20) | st.text(max_size=20))
def test_any_text_is_read_within_range_or_refused(text):
    with suppress(ValueError):
        assert 0 <= cells.period(text)[1] <= cells.DAY_MIN
    with suppress(ValueError):
        assert not cells.count(text) < cells.BLANK
    with suppress(ValueError):
        assert all(day.year > 1900 for day in cells.date_readings(text).values())


@pytest.mark.parametrize(
    ("text", "start", "length_min"),
    [("16:00-16:15", 960, 15), ("4:00 - 4:15 PM", 960, 15), ("11:45-12:00 PM", 705, 15), ("23:45 to 23:59", 1425, 15)],
)
def test_ranges(text, start, length_min):
    assert cells.period(text) == ("", start, length_min)


def test_counts():
    assert [cells.count(text) for text in ("0", "12.0", "1,234", "")] == [0, 12, 1234, cells.BLANK]
    assert math.isnan(cells.count("*"))
    for text in ("-3", "2.5", "1.234", "many", "#REF!"):
        with pytest.raises(ValueError):
            cells.count(text)
    with pytest.raises(ValueError, match="thousands or a decimal"):
        cells.count("1,000", decimal_comma=True)
