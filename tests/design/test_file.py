import re

import pytest

from signalctl.design.defaults import complete, completed
from signalctl.design.file import to_yaml
from signalctl.design.writer import write_design
from signalctl.errors import InputError

FILE = """\
format_version: 1
units: us
junctions:
  main-5th:
    at: [0, 0]
    approaches:
      NB: {street: 5th St, speed: 45, lanes: [L 250, T, TR], right_on_red: true, crosswalk: true}
      SB: {lanes: [L 250, T, TR]}
      EB: {lanes: [LTR]}
    volumes:
      am: {NBL: 69, NBT: 476, NBR: 193, SBT: 300, EBT: 50}
    phases:
      5: {protects: [NBL], yellow: 4, red: 2}
      2: {protects: [NBT, NBR], permits: [NBL], min_green: 15, recall: min}
      6: {protects: [SBT]}
      4: {protects: [EBT]}
    rings: [1 2 | 3 4, 5 6 | 7 8]
    plans:
      am: {cycle: 120, offset: 0, splits: {2: 76}}
"""


def test_a_design_is_written_as_it_was_typed(design):
    assert to_yaml(design(FILE)) == FILE


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("units: us", "units: US\nname:"),
        ("NB: {", "nb: {"),
        ("[L 250, T, TR]", "'l250, t, rt'"),
        ("NBL: 69", "nbl: 69.0"),
        ("am: {NBL", "AM: {NBL"),
        ("am: {cycle", "AM: {cycle"),
        ("{2: 76}", "{1: 16, 2: 76}"),
        ("protects: [NBL]", "protects: nbl"),
        ("right_on_red: true", "right_on_red: yes, sign: "),
    ],
)
def test_other_spellings_give_the_same_design(design, old, new):
    assert complete(design(FILE.replace(old, new))) == complete(design(FILE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("units: us\n", "", "units: Field required"),
        ("speed: 45", "sped: 45", "unknown key 'junctions.main-5th.approaches.NB.sped'"),
        ("[LTR]", "[R, L]", "main-5th.approaches.EB.lanes: the paths from R and L cross"),
        ("[LTR]", "[X]", "main-5th.approaches.EB.lanes.0: 'X' is not a lane"),
        ("[LTR]", "[LR]", "main-5th.approaches.EB.lanes: none serves EBT"),
        ("EB: {", "EB: {from: elm, ", "main-5th.approaches.EB.from: no other junction is 'elm'"),
        ("EB: {", "EB: {turns: {L: EB}, ", "main-5th.approaches.EB.turns: L and T lead into the same street"),
        ("NBL: 69", "NBL: -69", "main-5th.volumes.am.NBL: Input should be greater than or equal to 0"),
        ("NBL: 69", "NBL: 69, nbl: 1", "main-5th.volumes.am: NBL is given twice"),
        ("am: {NBL", "rush: {NBL", "main-5th.volumes.rush: give its times"),
        ("am: {NBL", "07:30-08:30: {NBL: 1}\n      am: {NBL", "am and 07:30-08:30 overlap"),
        ("[SBT]", "[SBT, WBT]", "main-5th.phases.6.protects: no lane serves 'WBT'"),
        ("[SBT]", "[SBT, SBL]", "main-5th.phases.6.protects: phase 6 protects SBL, which crosses NBT in phase 2"),
        ("[SBT]", "[SBT], crosswalks: NB", "main-5th.phases.6.crosswalks: crosswalk NB cannot be walked"),
        ("[SBT]", "[]", "main-5th.phases: no phase serves SBT"),
        ("{2: 76}", "{9: 76}", "main-5th: plans.am.splits: there is no phase 9"),
        ("at: [0, 0]", "trucks: 5", "main-5th.trucks: give an entry for each movement"),
        ("{2: 76}", "{2: 116}", "main-5th.plans.am.cycle: its splits, minimum greens and clearances need"),
        ("at: [0, 0]", "control: roundabout", "main-5th: phases: only a signal has this"),
        ("junctions:", "bus_lines: {7: {route: main-5th/WBT}}\njunctions:", "bus_lines.7.route: no lane serves"),
    ],
)
def test_a_fault_is_named_by_junction_and_key(design, tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"^design.yaml: .*{re.escape(message)}"):
        write_design(design(FILE.replace(old, new)), tmp_path, "design.yaml")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("phase", ["[SBT, SBL]", "[SBT, WBT]", "[SBT], crosswalks: NB", "[]"])
def test_a_mended_design_builds_as_it_is(design, phase):
    mended = completed(design(FILE.replace("[SBT]", phase)), mend=True)
    assert len(mended.notes) == 1
    assert complete(design(to_yaml(mended.design))) == mended.design


def test_timing_that_will_never_run_is_noted(design):
    text = FILE.replace("{2: 76}", "{1: 16, 2: 76}") + "      pm: {}\n      late: {}\n"
    assert completed(design(text)).notes == [
        "Junction main-5th has no phase 1, so its split in plan am is left out.",
        "Junction main-5th has no `schedule`, so nothing starts plan late.",
    ]
