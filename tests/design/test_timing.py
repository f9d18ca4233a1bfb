from xml.etree.ElementTree import Element

import pytest
from pydantic import ValidationError

from signalctl.design.timing import Cabinet, Timing
from signalctl.yaml_file import describe

PHASES = {n: {"protects": f"m{n}", "yellow": 4, "red": 1} for n in (2, 4, 5, 6)}
SPLITS = {2: 40, 4: 20, 5: 15, 6: 25}


def test_the_spellings_of_a_design_file_are_read_and_written():
    timing = Timing(phases={2: {"protects": "NBT, NBR", "permits": "NBL"}}, rings=["1 2 | 3 4", "5,6 |"])
    assert (timing.phases[2].protects, timing.phases[2].permits) == (("NBT", "NBR"), ("NBL",))
    assert timing.model_dump()["rings"] == ["1 2 | 3 4", "5 6 |"]
    assert timing.sequence() == (((2,),),)


def test_defaults_are_nemas():
    timing = Timing(phases=PHASES, plans={"am": {"cycle": 60, "splits": SPLITS}})
    assert timing.sequence() == (((2,), (4,)), ((5, 6), ()))
    assert timing.coordinated(timing.plans["am"]) == (2, 6)


def test_the_schedule_runs_on_past_midnight():
    timing = Timing(plans={"am": {}, "night": {}}, schedule={"22:00": "night", "6:30": "am"})
    assert timing.timetable(3600, 90_000) == ((3600, "night"), (23_400, "am"), (79_200, "night"))


def test_a_cabinet_travels_in_its_program():
    timing = Timing(phases=PHASES, plans={"am": {"cycle": 60, "splits": SPLITS, "rings": ["2 | 4", "6 5 |"]}})
    cabinet, logic = Cabinet(timing=timing, links={"m2": (0, 1)}, at_rest="rs"), Element("tlLogic")
    assert Cabinet.of(logic) is None
    logic.append(cabinet.as_param())
    assert Cabinet.of(logic) == cabinet


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rings": ["2 / 4"]}, "rings: '2 / 4' is not a ring"),
        ({"rings": ["2 | 4", "5 6"]}, "rings: every ring needs the same number of barriers"),
        ({"rings": ["2 | 4", "5 6 | 4"]}, "rings: phase 4 is listed twice"),
        ({"rings": ["2 | 4", "6 |"]}, "rings: phase 5 is in no ring"),
        (
            {"plans": {"am": {"cycle": 70, "splits": SPLITS}}},
            "plans.am.splits: they add up to 60 s, but the cycle is 70 s",
        ),
        ({"plans": {"am": {"splits": {3: 20}}}}, "plans.am.splits: there is no phase 3"),
        ({"plans": {"am": {"splits": {4: 5}}}}, "plans.am.splits.4: 5 s leaves no green"),
        ({"plans": {"am": {"coordinated": [2, 4]}}}, "plans.am.coordinated: phases 2 and 4 cannot be green together"),
        ({"plans": {"am": {"rings": ["2 4 |", "5 6 |"]}}}, "plans.am.rings: a plan may reorder phases, but"),
        ({"plans": {"am": {}}, "schedule": {"7:00": "pm"}}, "schedule.7:00: there is no plan 'pm'"),
        ({"plans": {"am": {}}, "schedule": {"25:00": "am"}}, "schedule: '25:00' is not a time of day"),
        ({"phases": {2: {"protects": "a", "permits": "a"}}}, "phases.2: a is under both"),
        ({"phases": {2: {"protects": "a", "yellow": 0}}}, "phases.2: a phase that serves vehicles needs a yellow"),
    ],
)
def test_a_fault_is_named_by_its_key(keys, message):
    with pytest.raises(ValidationError) as caught:
        Timing(**{"phases": PHASES} | keys)
    assert describe(caught.value).startswith(message)
