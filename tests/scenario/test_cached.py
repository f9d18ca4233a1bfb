import shutil

import pytest

import signalctl
from signalctl.errors import InputError
from signalctl.scenario import cached
from signalctl.scenario.config import read_config
from signalctl.scenario.spec import load

DESIGN = "units: us\njunctions: {J: {volumes: {07:00-07:05: {NBT: 600, EBT: 300}}}}\n"
SHEET = "Time,NBT,EBT\n07:00,100,50\n07:15,100,50\n07:30,100,50\n07:45,100,50\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(cached, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def contents(scenario):
    return {path.name: path.read_bytes() for path in read_config(scenario).inputs}


@pytest.mark.parametrize(
    "harm",
    [
        shutil.rmtree,
        lambda folder: [file.unlink() for file in folder.iterdir()],
        lambda folder: (folder / "grid.net.xml").write_text("<net"),
        lambda folder: (folder / "grid.rou.xml").unlink(),
        lambda folder: (folder / cached.RECORD).write_text("[]"),
    ],
)
def test_a_damaged_cache_is_built_again(cache, harm):
    grid = load("grid-incident", {"generate.rows": 1, "generate.columns": 1})
    before, incidents = contents(grid), read_config(grid).incidents
    harm(*cache.iterdir())
    assert (contents(grid), read_config(grid).incidents) == (before, incidents)


def test_a_design_is_built_once_and_again_when_it_or_its_sheet_changes(cache, tmp_path):
    (tmp_path / "design.yaml").write_text("units: us\ncounts: sheet.csv\njunctions: {J: {}}")
    (tmp_path / "sheet.csv").write_text(SHEET)
    routes = read_config(load(tmp_path)).files("route-files")[0]
    written_ns, first = routes.stat().st_mtime_ns, routes.read_bytes()
    assert tmp_path / "sheet.csv" in read_config(load(tmp_path)).inputs
    assert routes.stat().st_mtime_ns == written_ns
    (tmp_path / "sheet.csv").write_text(SHEET.replace("100", "120"))
    second = contents(load(tmp_path))[routes.name]
    (tmp_path / "design.yaml").write_text("units: us\ntrucks: 9\ncounts: sheet.csv\njunctions: {J: {}}")
    assert len({first, second, contents(load(tmp_path))[routes.name]}) == 3


def test_a_scenario_may_name_a_design(cache, tmp_path):
    (tmp_path / "street.yaml").write_text(DESIGN)
    (tmp_path / "scenario.yaml").write_text("design: street.yaml\ndemand_scale: 2")
    scenario = load(tmp_path)
    assert (scenario.warmup_s, read_config(scenario).begin_s) == (300, 7 * 3600 - 300)
    assert load(tmp_path, {"warmup_s": 0}).warmup_s == 0
    (tmp_path / "street.yaml").write_text(DESIGN.replace("NBT", "NBX"))
    with pytest.raises(InputError, match=r"street.yaml: junctions.J.volumes"):
        load(tmp_path)


def test_a_design_runs_as_it_is_and_says_what_will_not_work(tmp_path):
    (tmp_path / "design.yaml").write_text(
        DESIGN.replace("{volumes", "{approaches: {NB: {lanes: T}}, volumes").replace("600", "1800")
    )
    result = signalctl.run(tmp_path / "design.yaml", "shipped")
    assert "over capacity" in str(result)
