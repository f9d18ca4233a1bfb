import json
from pathlib import Path

import pandas as pd
import pytest

from signalctl.design.hcm import lane_groups

EXAMPLE = Path(__file__).parents[3] / "shared" / "data" / "hcm"


@pytest.mark.skipif(not EXAMPLE.is_dir(), reason="the manual's example is not here")
def test_the_library_gives_the_delays_of_the_manuals_first_example():
    pytest.importorskip("transportations_library")
    groups = lane_groups(json.loads((EXAMPLE / "example-inputs.json").read_text()))
    answers = pd.read_csv(EXAMPLE / "example-answers.csv").dropna().set_index(["approach", "group"]).delay_s
    found = {(group["direction"], group["kind"]): group["control_delay_s"] for group in groups}
    assert found == pytest.approx(answers.to_dict(), abs=1.5)
