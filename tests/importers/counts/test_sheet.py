from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from signalctl.errors import InputError
from signalctl.importers.counts.sheet import read_sheet

CLEAN = "date,time,junction,NBL,EBT\n2025-11-18,07:00,1,4,20\n2025-11-18,07:15,1,5,30\n"
EXPECTED = {datetime(2025, 11, 18, 7): {"NBL": 4, "EBT": 20}, datetime(2025, 11, 18, 7, 15): {"NBL": 5, "EBT": 30}}
SAVED_AS = {
    "exported": 'Counts,\n\nDATE,TIME,INTID,NBL,EBT,WBR\n11/18/2025,="0700",1,4,20,*,\n11/18/2025,="0715",1,5,30,*,\n',
    "zeros dropped": "Date;Time;Site;nb left;EB_Thru\n18.11.25;700;1;4,0;20\n;;;;\n18.11.25;715;1;5;30\nTotal;;;9;50",
    "merged cells": "\ufeffDate\tTime\tSite\tNBL\tEBT\n18 Nov 2025\t7:00 AM\t1\t4\t20\n\t7:15 AM\t\t5\t30\n",
    "two header rows": ",,Northbound,,From West\nSite,Timestamp,Left,Peds,Thru\n"
    "1,2025-11-18T07:00,4,9,20\n1,2025-11-18T07:15,5,9,30",
    "end times": "date,end time,site,NBL,EBT\n2025-11-18,07:30,1,5,30\n2025-11-18,07:15,1,4,20\n",
    "u-turns": "date,time,site,NBU,NBL,EBT\n2025-11-18,07:00,1,1,3,20\n2025-11-18,07:15,1,0,5,30\n",
    "row per movement": "site,date,time,movement,volume\n1,2025-11-18,7:00,NBL,4\n1,2025-11-18,7:15,NBL,5\n"
    "1,2025-11-18,7:00,EBT,20\n1,2025-11-18,7:15,EBT,30\n",
    "direction and turn": "site,date,start,end,direction,turn,count\n1,2025-11-18,7:00,7:15,NB,L,4\n"
    "1,2025-11-18,7:00,7:15,EB,T,20\n1,2025-11-18,7:15,7:30,NB,L,5\n1,2025-11-18,7:15,7:30,EB,T,30\n",
    "as numbers": "site,time,NBL,EBT\n1,45979.2916666667,4E+00,2.0E+01\n1,45979.3020833333,5,30\n",
    "times across": "site,date,movement,7:00,7:15,Total\n1,2025-11-18,NBL,4,5,9\n,,EBT,20,30,50\n,,Total,24,35,59\n",
}


def table(path, junction="1", **options):
    return read_sheet(path, **options).counts(junction).table["vehicles"]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_sheet_reads_alike_however_it_was_saved(write, form):
    assert table(write(SAVED_AS[form])).to_dict("index") == EXPECTED


@pytest.mark.parametrize("times", [(time(7), time(7, 15)), (700, 715), ('="0700"', '="0715"')])
def test_workbook_with_a_cover_page(tmp_path, times):
    book = openpyxl.Workbook()
    book.active.append(["Counted in November"])
    page = book.create_sheet("Counts")
    page.append(["Date", "Time", "Site", "NBL", "EBT"])
    page.append([date(2025, 11, 18), times[0], 1, 4, 20.0])
    page.append([date(2025, 11, 18), times[1], 1, 5, 30])
    book.save(tmp_path / "counts.xlsx")
    assert table(tmp_path / "counts.xlsx").to_dict("index") == EXPECTED
    page["E3"] = "=10+20"
    book.save(tmp_path / "counts.xlsx")
    with pytest.raises(InputError, match=r"sheet 'Counts', row 3: column EBT"):
        table(tmp_path / "counts.xlsx")


@settings(derandomize=True, max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 900)), min_size=2, max_size=12),
    st.sampled_from([5, 10, 15, 30, 60]),
    st.sampled_from(",;\t|"),
    st.integers(0, 23),
)
def test_counts_come_back_in_order_even_through_midnight(write, counts, bin_min, separator, hour):
    clocks = [divmod((hour * 60 + i * bin_min) % 1440, 60) for i in range(len(counts))]
    lines = ["time,SBT,WBR", *(f"{h}:{m:02},{a},{b}" for (h, m), (a, b) in zip(clocks, counts, strict=True))]
    read = read_sheet(write("\n".join(lines).replace(",", separator))).counts("junction")
    assert read.bin_min == bin_min
    assert list(read.table["vehicles"].itertuples(index=False, name=None)) == counts


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",30", ",3O", "line 3: column EBT: '3O' is not a whole number"),
        (",30", ",1,030", "line 3: more cells than the header"),
        (",30", ",99999", "line 3: EBT is 99999 in 15 minutes"),
        ("07:15", "07:75", "line 3: '07:75' is not a time"),
        ("07:15", "", "line 3: '' is not a time"),
        ("07:15", "07:01", "bins of 1 minutes"),
        (",30\n", ",30\n2025-11-18,07:00,1,4,20", "line 4: a second NBL count"),
        ("EBT", "NB Left", "line 2: two columns are named NBL"),
        ("EBT", "EBTR", "line 2: 'EBTR' holds counts but is not one of"),
        ("2025-11-18,07:15", "2025-13-18,07:15", "line 3: '2025-13-18' is not a date"),
        (CLEAN, "", "found no counts"),
    ],
)
def test_faults_are_named_with_their_line(write, old, new, message):
    with pytest.raises(InputError, match=f"counts.csv.*{message}"):
        table(write(CLEAN.replace(old, new)))


def test_dates_that_read_two_ways_need_the_order(write):
    path = write("date,time,site,NBT\n03/04/2025,7:00,1,1\n03/04/2025,7:15,1,1\n03/11/2025,7:00,1,1\n")
    with pytest.raises(InputError, match="--day-first or --month-first"):
        table(path)
    assert table(path, day_first=True).index[0] == datetime(2025, 4, 3, 7)
    assert table(path, day_first=False).index[0] == datetime(2025, 3, 4, 7)
