"""Sheets as vendors and agencies lay them out. The layouts are theirs, the numbers ours."""

import tracemalloc
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalctl.errors import InputError
from signalctl.importers.counts.sheet import read_sheet
from signalctl.importers.counts.window import When, choose_window

CASES = Path(__file__).parents[2] / "cases" / "counts"
TIMES = ("7:00", "7:15", "7:30", "7:45")


def peak(path, junction=None, left_hand=False, **when):
    sheet = read_sheet(path)
    return choose_window(sheet, [junction] if junction else list(sheet.runs), When(**when), left_hand)


def totals(table):
    return {name: count for (_, name), count in table.sum().items() if count}


def rows(cells, time="{}"):
    ends = (*TIMES[1:], "8:00")
    return "".join(f"{time.format(start, end)},{cells}\n" for start, end in zip(TIMES, ends, strict=True))


@pytest.fixture
def workbook(tmp_path):
    def save(pages):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, text in pages.items():
            page = book.create_sheet(name)
            for line in text.splitlines():
                page.append([int(cell) if cell.isdigit() else cell or None for cell in line.split(",")])
        book.save(tmp_path / "counts.xlsx")
        return tmp_path / "counts.xlsx"

    return save


@pytest.mark.parametrize(
    ("name", "trucks", "pedestrians"),
    [
        ("straight_through.csv", 0, 0),
        ("no_time_heading.csv", 0, 0),
        ("street_and_direction.csv", 0, 4),
        ("three_header_rows.csv", 0, 8),
        ("drifting_times.xlsx", 0, 0),
        ("by_class_columns.csv", 8, 0),
        ("class_per_sheet.xlsx", 40, 0),
        ("legacy.xls", 40, 0),
    ],
)
def test_sheets_of_800_vehicles(name, trucks, pedestrians):
    window, approaches = peak(CASES / name), ("NB", "SB", "EB", "WB")
    assert "07:00-08:00" in window.label
    assert totals(window.counts) == {
        a + turn: n for a in approaches for turn, n in zip("LTR", (20, 160, 20), strict=True)
    }
    assert totals(window.trucks) == {a + "T": trucks for a in approaches if trucks}
    assert totals(window.pedestrians) == {a: pedestrians for a in approaches if pedestrians}


@pytest.mark.parametrize(
    ("name", "start", "expected"),
    [
        ("blank_u_turn.csv", "07:00", {"SBL": 161}),
        ("noon12.csv", "12:30", {"NBT": 800}),
        ("tworow_centered.csv", "16:00", {"NBL": 4, "SBL": 16, "EBL": 28, "WBL": 40}),
        ("vph.csv", "16:00", {"NBT": 600, "EBT": 400}),
        ("cp1252dash.csv", "16:00", {"NBT": 20}),
    ],
)
def test_sheets_that_are_easily_misread(name, start, expected):
    window = peak(CASES / name)
    assert window.label.startswith(start)
    assert totals(window.counts).items() >= expected.items()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_names_survive_every_encoding_that_excel_writes(tmp_path, encoding):
    (tmp_path / "c.csv").write_text((CASES / "cp1252merge.csv").read_text("cp1252"), encoding)
    assert list(read_sheet(tmp_path / "c.csv").runs) == ["Bühl", "Böhl"]


def test_blanks_are_zero_only_when_the_user_says_so():
    with pytest.raises(InputError, match="--blanks zero"):
        peak(CASES / "blank_is_zero.csv", start="07:00")
    assert peak(CASES / "blank_is_zero.csv", start="07:00", blank_is_zero=True).counts.sum().sum() == 780


def test_memory_is_in_proportion_to_the_file(write):
    header = "Date,Time,Site," + ",".join(a + turn for a in ("NB", "SB", "EB", "WB") for turn in "LTR")
    lines = (f"2025-11-18,{n // 4 % 24}:{n % 4 * 15:02},{n // 96}" + ",120" * 12 for n in range(5000))
    path = write("\n".join([header, *lines]))
    read_sheet(CASES / "vph.csv")  # imports the libraries
    tracemalloc.start()
    read_sheet(path)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < 6 * path.stat().st_size


# Each of these holds the same hour: these vehicles, of which some are trucks, and people who cross the north leg.
VEHICLES = {"SBL": 12, "SBT": 160, "SBR": 20, "EBL": 28, "EBT": 240}
TRUCKS = {"SBT": 16, "EBT": 8}

MIOVISION = "Leg,North Ave,,,,West St\nDirection,Southbound,,,,Eastbound\nStart Time,Right,Thru,Left,U-Turn,Thru,Left\n"
MIOVISION_TOTAL = (
    "Leg,North Ave,,,,,,,West St,,,\nDirection,Southbound,,,,,,,Eastbound,,,\n"
    "Start Time,Right,Thru,Left,U-Turn,App Total,Peds CW,Peds CCW,Thru,Left,App Total,Int Total\n"
    + rows("5,41,2,1,49,1,2,60,7,67,116", "2024-05-14 {}:00")
    + "Grand Total,20,164,8,4,196,4,8,240,28,268,464\n% Approach,10%,84%\nLights,20,144,8,4,176,,,232,28,260,436\n"
)
JAMAR = (
    "File Name:,C:\\Counts\\oak.ppd\nStart Date:,5/14/2024\nStart Time:,7:00:00 AM\nSite Code:,00000012\n"
    "Comment 1:,Weather clear\n,N MAIN ST From North,,,,I-5 NB RAMP From West,,\n"
    "Start Time,Rght,Thru,Left,Peds,Thru,Left,Peds\nFactor,1.0,1.0,1.0,1.0,1.0,1.0,1.0\n"
)
NDS = (
    "Location:,Oak St & Elm Ave,,,Project ID:,24-0001\nCity:,Springfield,,,Date:,5/14/2024\nData - {}\n"
    "NS/EW Streets:,Oak St,,,,Elm Ave\nAM,SOUTHBOUND,,,,EASTBOUND\n,1,2,0,0,1,2\n,SL,ST,SR,SU,EL,ET,TOTAL\n{}"
    ",SL,ST,SR,SU,EL,ET,TOTAL\nTOTAL VOLUMES :,1,2,3,4,5,6,21\nAPPROACH %'s :,6%,83%\nPEAK HR :,07:00 AM - 08:00 AM\n"
    "PEAK HR VOL :,1,2,3,4,5,6,21\nPEAK HR FACTOR :,1.000,1.000\n,0.950,,,,0.950\n"
)
IDAX = (
    "Interval Start,,Oak St,,,,Elm Ave,,15-min Total,Rolling One Hour\n,,Southbound,,,,Eastbound\n,,UT,LT,TH,RT,LT,TH\n"
)
IDAX_START = (
    f"Two-Hour Count Summaries\n{IDAX}{rows(',1,2,40,5,7,60,115,0', '{} AM')}Count Total,,4,8,160,20,28,240,460,0\n"
    "Peak Hour,All,4,8,160,20,28,240,460\n,HV,0,0,16,0,0,8,24\n,HV%,0%,0%,10%,0%,0%,3%,5%\n"
    "Note: Two-hour count summary volumes include heavy vehicles but exclude bicycles in overall count.\n"
    "Interval Start,Heavy Vehicle Totals,,,Bicycles,,,Pedestrians (Crossing Leg),,\n"
    f",EB,SB,Total,EB,SB,Total,West,North,Total\n{rows('2,4,6,1,1,2,0,3,3', '{} AM')}"
)
EXPORTS = {
    "Miovision workbook": {
        "Summary": "Study Name,Oak and Elm\nStart Time,2024-05-14 07:00:00\nEnd Time,2024-05-14 08:00:00",
        "Lights and Motorcycles": MIOVISION + rows("5,36,2,1,58,7", "2024-05-14 {}:00"),
        "Single-Unit Trucks": MIOVISION + rows("0,3,0,0,1,0", "2024-05-14 {}:00"),
        "Articulated Trucks": MIOVISION + rows("0,1,0,0,1,0", "2024-05-14 {}:00"),
        "Bicycles on Road": MIOVISION + rows("0,1,0,0,0,0", "2024-05-14 {}:00"),
        "Pedestrians": "Leg,North Ave\nDirection,Southbound\nStart Time,Peds CW,Peds CCW\n"
        + rows("1,2", "2024-05-14 {}:00"),
        "Bicycles on Crosswalk": "Direction,Southbound\nStart Time,Peds CW,Peds CCW\n"
        + rows("9,9", "2024-05-14 {}:00"),
        "Total Volume Class Breakdown": MIOVISION_TOTAL,
        "AM Peak Class Breakdown": MIOVISION_TOTAL,
    },
    "Miovision, a row per class": "Time,Entry,Entry Direction,Exit,Exit Direction,Movement,Class,Volume\n"
    + "".join(
        rows(cells, "2024-05-14 {}:00")
        for cells in (
            "Oak,North,Elm,East,Left,Lights,3",
            "Oak,North,Oak,South,Thru,Lights,36",
            "Oak,North,Oak,South,Thru,Single-Unit Trucks,4",
            "Oak,North,Elm,West,Right,Lights,5",
            "Oak,North,,,Peds CW,Pedestrians,3",
            "Oak,North,,,Peds CW,Bicycles on Crosswalk,1",
            "Elm,West,Oak,North,Left,Lights,7",
            "Elm,West,Elm,East,Thru,Lights,58",
            "Elm,West,Elm,East,Thru,Articulated Trucks,2",
        )
    ),
    "Quality Counts": "Intersection:,Oak St,Elm Ave\nDate:,5/14/2024\nPEAK HOUR START,7:00 AM\nPEAK-HOUR VOLUMES\n"
    "SBLeft,SBThru,SBRight,EBLeft,EBThru,SBEntering\n12,160,20,28,240,192\nPERCENT HEAVY VEHICLES\n"
    "SBLeft,SBThru,SBRight,EBLeft,EBThru\n0,10,0,0,3.3\nALL-VEHICLE VOLUMES\n"
    "Time Period,SB Left,SB Thru,SB Right,SB U-Turn,SB RTOR,EB Left,EB Thru,Total,Hourly Totals\n"
    f"{rows('2,40,3,1,2,7,60,115,', '{} AM')}HEAVY-VEHICLE VOLUMES\n"
    f"Time Period,SB Left,SB Thru,SB Right,EB Left,EB Thru\n"
    f"{rows('0,4,0,0,2', '{} AM')}PEDESTRIAN VOLUMES\n"
    f"Time Period,North,South,East,West,Total\n{rows('3,0,0,0,3', '{} AM')}"
    f"BICYCLE VOLUMES\nTime Period,SB Left,SB Thru,SB Right\n{rows('1,1,1', '{} AM')}",
    "JAMAR": {
        "Unshifted": JAMAR + rows("5,36,3,3,58,7,0", "0{} AM") + "Total,20,144,12,12,232,28,0\n*** BREAK ***",
        "Heavy Trucks": JAMAR + rows("0,4,0,0,2,0,0", "0{} AM"),
        "Bank 2": JAMAR + rows("0,0,0,0,0,0,0", "0{} AM"),
    },
    "NDS": {
        "Total": NDS.format("Total", rows("2,40,5,1,7,60,115", "{} AM")),
        "HT": NDS.format("HT", rows("0,4,0,0,0,2,6", "{} AM")),
        "Peds": "Pedestrians (Crosswalks)\nAM,NORTH LEG,,WEST LEG\n,EB,WB,NB,SB,TOTAL\n" + rows("1,2,0,0,3", "{} AM"),
    },
    "IDAX": f"{IDAX_START}Two-Hour Count Summaries - Heavy Vehicles\n{IDAX}{rows(',0,0,4,0,0,2,6,0', '{} AM')}"
    f"Two-Hour Count Summaries - Bikes\n{IDAX}{rows(',0,0,1,0,0,1,2,0', '{} AM')}",
    "Toronto": "_id,count_date,location_name,longitude,latitude,px,start_time,end_time,n_appr_cars_r,n_appr_cars_t,"
    "n_appr_cars_l,w_appr_cars_t,w_appr_cars_l,n_appr_truck_t,w_appr_truck_t,n_appr_peds,n_appr_bike\n"
    + rows("5,36,3,58,7,4,2,3,8", "1,2024-05-14,Oak / Elm,-79.4,43.6,12,2024-05-14T0{}:00,2024-05-14T0{}:00"),
    "Toronto, before 2024": "count_date,location_id,location,time_start,time_end,sb_cars_r,sb_cars_t,sb_cars_l,"
    "eb_cars_t,eb_cars_l,sb_truck_t,eb_truck_t,nx_peds,nx_bike,nx_other\n"
    + rows("5,36,3,58,7,4,2,3,8,1", "2020-01-08,5370,Oak,2020-01-08 0{}:00-05,2020-01-08 0{}:00-05"),
    "British": "Site 1 - Oak Road / Elm Road\n,Arm A - Oak Road (N),,,,,,,,,,Arm D - Elm Road (W)\n"
    ",Left to Arm B,,Ahead to Arm C,,,,,Right to Arm D,,Peds,Left to Arm A,Ahead to Arm B\n"
    "Time,Car,Total,Car,LGV,OGV 1,OGV2,PCU,Car,P/C,,Car,Car,OGV1,Total\n"
    + rows("3,3,30,6,3,1,44.5,5,2,3,7,58,2,60", "{} - {}")
    + "7:00 - 8:00,12,12,120,24,12,4,178,20,8,12,28,232,8,240\n",
    "Australian": "".join(
        f"{title}\nTime,,North Approach Oak St,,,West Approach Elm St\nPeriod Start,Period End,R,SB,L,EB,L\n"
        + rows(cells, "{},{}")
        for title, cells in (("Light Vehicles", "5,36,3,58,7"), ("Heavy Vehicles", "0,4,0,2,0"))
    )
    + "Pedestrians Crossing\nTime,,North Approach\nPeriod Start,Period End,Westbound,Eastbound\n"
    + rows("1,2", "{},{}"),
    "from and to": "Period,,,From,To,Cars,HGV,Peds\n"
    + "".join(rows(cells, "{},to,{}") for cells in ["N,E,3,0", "N,S,36,4", "N,W,5,0", "W,N,7,0", "W,E,58,2", "N,,,,3"]),
    "a row per approach": "Time,Approach,Class,Left,Thru,Right,Peds,Total\n"
    + rows("SB,Cars,3,36,5,3,44")
    + rows("SB,Trucks,0,4,0,,4")
    + rows("EB,Cars,7,58,,,65")
    + rows("EB,Trucks,0,2,,,2"),
    "a sheet per approach": {
        "Southbound": "Time,Left,Thru,Right,Thru Trucks,Peds\n" + rows("3,40,5,4,3"),
        "Eastbound": "Time,Left,Thru,Thru Trucks\n" + rows("7,60,2"),
    },
}


@pytest.mark.parametrize("vendor", EXPORTS)
def test_exports(write, workbook, vendor):
    content = EXPORTS[vendor]
    window = peak(write(content) if isinstance(content, str) else workbook(content))
    assert "07:00-08:00" in window.label and len(window.counts.columns.unique(0)) == 1
    assert (totals(window.counts), totals(window.trucks), totals(window.pedestrians)) == (VEHICLES, TRUCKS, {"SB": 12})


HEAD = ",Southbound,,Northbound\nTime,Left,Thru,Left,Thru\n"
ALL, CARS, HEAVY = rows("1,4,2,6"), rows("1,3,2,6"), rows("0,1,0,0")
LEGEND = "Arm A,High St (North)\nArm B,Mill Rd (East)\nArm C,High St (South)\nArm D - Mill Rd (West)\n"
HABITS = {
    "a sum without a name": f"{HEAD}{ALL},4,16,8,24\n1 Hr,4,16,8,24",
    "the peak again": f"{HEAD}{ALL}Peak Hour Begins at 07:00 AM\n{ALL}Total Volume,4,16,8,24\nPHF,.9,.9,.9,.9",
    "rolling hours": f"{HEAD}{ALL}Rolling hour\n{HEAD}7:00,4,16,8,24",
    "classes under one header": f"{HEAD}Cars\n{CARS}Trucks\n{HEAVY}",
    "classes in the corner": f"Cars{HEAD}{CARS}Trucks{HEAD}{HEAVY}",
    "classes in sentences": f"Passenger vehicles at Oak\n{HEAD}{CARS}Vehicle Type:,Heavy\n{HEAD}{HEAVY}",
    "streets like classes": f"Truck Route 9 at Bus Station Rd\nWeather: Light rain\n{HEAD}{ALL}",
    "a class aside": f"All vehicles (including trucks)\n{HEAD}{ALL}",
    "vehicles and others": f"Vehicles and Pedestrians\n{HEAD}{ALL}",
    "a quoted rate": f"Peak hour flow rate 1200 vph\n{HEAD}{ALL}",
    "a quieter day": f"{HEAD}Tuesday 14 May 2024\n{rows('1,1,1,1')}Wednesday 15 May 2024\n{ALL}",
    "lettered arms": f"{LEGEND}Time,A to B,A to C,C to D,Arm C - Arm A\n{ALL}",
    "from leg to leg": f"Time,North to East,N-S,S>W,From South To North\n{ALL}",
    "hour and minute": "Hour,Minute,SBL,SBT,NBL,NBT\n" + ALL.replace(":", ","),
    "the bin's end": "Time (end of interval),SBL,SBT,NBL,NBT\n" + rows("1,4,2,6", "{1}"),
    "every minute": "Time,SBL,SBT,NBL,NBT\n"
    + "".join(f"7:{m:02},{int(m < 4)},{int(m < 16)},{int(m < 8)},{int(m < 24)}\n" for m in range(60)),
}


@pytest.mark.parametrize("habit", HABITS)
def test_habits_of_hand_made_sheets(write, habit):
    window = peak(write(HABITS[habit]))
    assert "07:00-08:00" in window.label
    assert totals(window.counts) == {"SBL": 4, "SBT": 16, "NBL": 8, "NBT": 24}
    assert totals(window.trucks) == ({"SBT": 4} if habit.startswith("classes") else {})


def test_the_sharper_of_two_turns_is_the_second(write):
    window = peak(write(",Southwestbound\nTime,Hard Right,Bear Right,Bear Left,Left\n" + ALL))
    assert totals(window.counts) == {"SWR2": 4, "SWR": 16, "SWL": 8, "SWL2": 24}


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}{CARS}{HEAD}{ALL.replace('7:', '4:')}",
        "Time,AM/PM,NBT\n" + rows("AM,1") + rows("PM,2").replace("7:", "4:"),
    ],
)
def test_afternoons_that_the_time_alone_does_not_show(write, text):
    assert peak(write(text)).label.startswith("16:00")


def test_heavy_vehicles_of_a_whole_approach_are_shared_among_its_turns(write):
    window = peak(write(IDAX_START))
    assert totals(window.trucks) == {"SBL": 1, "SBT": 13, "SBR": 2, "EBL": 1, "EBT": 7}


@pytest.mark.parametrize(("heavy", "trucks"), [(3, 8), (5, 28)])
def test_a_class_that_is_the_sum_of_others_counts_once(write, heavy, trucks):
    window = peak(write("Time,NBT Cars,NBT Trucks,NBT Buses,NBT Heavy\n" + rows(f"50,2,1,{heavy}")))
    assert [totals(each)["NBT"] for each in (window.counts, window.trucks, window.buses)] == [204 + trucks, trucks, 4]


def test_junctions_by_title_or_worksheet_and_on_different_days(write, workbook):
    table = "Time,NBT\n"
    titled = (
        f"Intersection: Oak\nDate: 2024-05-14\n{table}{rows(1)}Intersection: Elm\nDate: 2024-05-15\n{table}{rows(2)}"
    )
    pages = {"Oak Cars": table + rows(1), "Elm - Cars": table + rows(1), "Elm HGV": table + rows(1)}
    for path in (write(titled), workbook(pages)):
        assert peak(path).counts.sum().to_dict() == {("Oak", "NBT"): 4, ("Elm", "NBT"): 8}


@pytest.mark.parametrize(
    ("title", "times", "start"),
    [
        ("", "7:00 7:15 4:00 4:15 4:30 4:45", "16:00"),
        ("PM Peak", "3:30 3:45 4:00 4:15 4:30 4:45", "16:00"),
        ("", "9:15 9:00 8:45 8:30 8:15 8:00", "08:00"),
        ("", "11:30-11:45 11:45-12:00 12:00-12:15 12:15-12:30 12:30-12:45 12:45-1:00", "12:00"),
    ],
)
def test_clocks_without_am_or_pm(write, title, times, start):
    lines = [f"{time},{9 if row > 1 else 1}" for row, time in enumerate(times.split())]
    assert peak(write("\n".join([title, "Time,NBT", *lines]))).label.startswith(start)


@pytest.mark.parametrize("head", ["Flow rates (vph)\nTime,NBT", "Time,NBT\n,veh/h", "Time,NBT vph"])
def test_rates_keep_their_hourly_total(write, head):
    assert totals(peak(write(f"{head}\n{rows(610)}")).counts) == {"NBT": 610}


def test_u_turns_share_the_lane_beside_the_median(write):
    assert totals(peak(write("Time,NBL,NBR,NBU\n" + rows("1,2,3")), left_hand=True).counts) == {"NBL": 4, "NBR": 20}


@pytest.mark.parametrize(
    ("head", "message"),
    [
        ("Time,NBL,NBT,NB Slip", "'NB Slip' holds counts but is not one of"),
        ("Time,NBL,NBT,Nrthbound Right", "'Nrthbound Right' holds counts"),
        ("Time,NBL,,NBR", "column 3 holds counts"),
        (",Northbound\nTime,Left,Thru,Other", "'Northbound Other' holds counts"),
        (",Northbound\nTime,,Thru,Right", "NB counts that names no turn"),
        ("Time,NBL,NBT,SB", "SB counts that names no turn"),
        (",North\nTime,Left,Thru,Right", "could name the leg or the direction of travel"),
        ("Time,A to B,A to C,B to A", "'A to B' holds counts"),
        ("Time,NBT,NBT Trucks,SBT", "more NBT vehicles by class than in all"),
        ("Time,NBT,NB Thru/Right,SBT", "'NB Thru/Right' holds counts"),
        ("Trucks\nTime,NBL,NBT,NBR", "none of cars"),
    ],
)
def test_counts_that_cannot_be_placed_are_never_dropped(write, head, message):
    with pytest.raises(InputError, match=message):
        peak(write(f"{head}\n{rows('1,2,4')}"))


def test_an_unknown_class_is_not_taken_for_a_junction(workbook):
    with pytest.raises(InputError, match="'Bank 1' is not a known one"):
        peak(workbook({"Cars": "Time,NBT\n" + rows(9), "Bank 1": "Time,NBT\n" + rows(1)}))


@settings(max_examples=40)
@given(
    st.permutations(["NB", "SB", "EB", "WB"]),
    st.permutations(["Left", "Thru", "Right"]),
    st.sampled_from(["{}", "Oak St {}", "{} (N Main St)"]),
    st.integers(0, 2),
    st.booleans(),
)
def test_a_direction_may_stand_over_any_of_its_turns(write, approaches, turns, form, over, with_totals):
    upper = [form.format(a) * (column == over) for a in approaches for column in range(3 + with_totals)]
    names = [a + turn[0] for a in approaches for turn in turns + ["Sum"] * with_totals]
    lower = (turns + ["Total"] * with_totals) * 4
    text = f",{','.join(upper)}\nTime,{','.join(lower)}\n" + rows(",".join(map(str, range(1, len(names) + 1))))
    assert totals(peak(write(text)).counts) == {name: 4 * n for n, name in enumerate(names, 1) if name[2] != "S"}


CELLS = "Time,End,Date,Site,Movement,Direction,Count,NBL,SBT,Northbound,North,Left,Thru,Cars,Trucks,Peds,Total,vph"
CELLS += ",7:00,7:15,7:30,7:45,12:45,1:00,7:00-8:00,2024-05-14,0,5,12,,,*,x y"


@settings(max_examples=150)
@given(
    st.sampled_from([text for text in EXPORTS.values() if isinstance(text, str)]),
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 8), st.sampled_from(CELLS.split(","))), max_size=4),
)
def test_a_damaged_sheet_is_read_or_refused(write, text, changes):
    lines = [line.split(",") for line in text.splitlines()]
    for row, column, cell in changes:
        line = lines[row % len(lines)]
        line[column % len(line)] = cell
    try:
        window = peak(write("\n".join(map(",".join, lines))))
    except InputError as error:
        assert "counts.csv" in str(error)
    else:
        assert (window.counts >= 0).all(axis=None)
