from pathlib import Path

import pytest

from signalctl.episode.metrics import FIGURES
from signalctl.retiming.check import judge
from signalctl.study.results import analyse


def finding(retimed_s, violations=0, locked=()):
    usual = dict.fromkeys(FIGURES, 0) | {"scenario": "city", "status": "ok", "sensing": "loops", "notes": ""}
    rows = [
        usual | {"agent": "present", "seed": n, "delay_s": s, "locked_up": n in locked}
        for n, s in enumerate([40, 50, 60])
    ]
    rows += [
        usual | {"agent": "retimed", "seed": n, "delay_s": s, "violations": violations} for n, s in enumerate(retimed_s)
    ]
    return judge(analyse(rows, ["scenario"], Path()))


def test_a_significant_gain_is_recommended():
    found = finding([30, 41, 49])
    assert found.recommended and "from 50.0 to 40.0 s per vehicle" in found.sentence


@pytest.mark.parametrize("retimed_s", [[20, 55, 50], [40, 50, 60], [50, 61, 69]], ids=["by chance", "equal", "worse"])
def test_anything_less_keeps_the_present_plan(retimed_s):
    found = finding(retimed_s)
    assert not found.recommended and found.sentence.startswith("Keep the present plan")


def test_a_loss_is_called_worse():
    assert "is worse. It raises delay from 50.0 to 190.0 s" in (sentence := finding([181, 190, 199]).sentence)
    assert "gain" not in sentence and "which is significant" in sentence


def test_lock_ups_are_remarked():
    assert "locked up under present in 1 of 3 runs" in finding([30, 41, 49], locked=[2]).sentence


def test_a_violation_outweighs_any_gain():
    assert not finding([30, 41, 49], violations=1).recommended
