"""What `docs/design.md` shows and lists."""

import re
from pathlib import Path

import pytest

import signalctl
from signalctl.design import model, timing

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "design.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("example", "vehicles"),
    list(zip(re.findall("```yaml\n(.*?)```", GUIDE, re.S), (1230, 325), strict=True)),
    ids=["full", "short"],
)
def test_its_examples_run(tmp_path, example, vehicles):
    (tmp_path / "main-st.yaml").write_text(example, encoding="utf-8")
    result = signalctl.run(tmp_path / "main-st.yaml", "shipped")
    assert result["vehicles"] == pytest.approx(vehicles, rel=0.15)
    assert result["delay_s"] < 30
    assert (result["violations"], result["notes"], result["findings"]) == (0, [], {})


def test_every_key_is_described():
    pages = GUIDE + (DOCS / "controller.md").read_text(encoding="utf-8")
    kinds = (model.Design, model.Junction, model.Approach, model.Drivers, model.BusLine, model.Counts)
    keys = {
        field.alias or key for kind in (*kinds, timing.Phase, timing.Plan) for key, field in kind.model_fields.items()
    }
    assert [key for key in keys if f"`{key}`" not in pages] == []
