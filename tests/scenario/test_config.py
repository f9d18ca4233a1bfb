"""A configuration means to signalctl what it means to SUMO."""

import gzip
import shutil

import pytest

from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.scenario.config import read_config
from signalctl.scenario.spec import load
from signalctl.sumo_tools import run_tool

FILES = '<net-file value="x.net.xml"/><route-files value="x.rou.xml"/>'


@pytest.fixture
def folder(cases):
    return cases / "config"


def config_of(path, options=None):
    if options is not None:
        path.write_text(f"<configuration>{FILES}{options}</configuration>")
    return read_config(load(path))


def test_a_run_begins_at_the_time_of_its_saved_state(folder):
    result = run_episode(load(folder / "state0.sumocfg"), "shipped", 1, folder / "out")
    assert (result["begin_s"], result["throughput_veh_h"]) == (300, 1344)


@pytest.mark.parametrize("more", ["<begin>100</begin>", '<b v="200"/><load-state.offset v="100"/>'])
def test_the_beginning_is_the_one_that_sumo_takes(folder, more):
    (folder / "st.xml.gz").write_bytes(gzip.compress((folder / "st.xml").read_bytes()))
    config = config_of(folder / "y.sumocfg", f'<load-state value="st.xml.gz"/>{more}')
    assert f"started with time: {config.begin_s:.2f}" in run_tool("sumo", "-c", config.path, "-v", "-e", 301)


def test_options_may_be_the_text_of_elements(folder):
    config = config_of(folder / "txt2.sumocfg")
    assert (config.end_s, config.files("additional-files")) == (100, [folder / "waut.add.xml"])


def test_variables_are_filled_in_as_they_are_now(folder, monkeypatch):
    with pytest.raises(InputError, match="NETDIR is not set"):
        config_of(folder / "envv.sumocfg")
    monkeypatch.setenv("NETDIR", ".")
    assert run_episode(load(folder / "envv.sumocfg"), "shipped", 1, folder / "out")["end_s"] == 100
    for end_s in (50, 70):
        monkeypatch.setenv("END", str(end_s))
        assert config_of(folder / "y.sumocfg", '<end value="${END}"/>').end_s == end_s


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_configuration_saved_on_windows_may_name_odd_and_gzipped_files(folder, encoding):
    odd = shutil.copytree(folder, folder.parent / "Köln, 50% & co")
    (odd / "Straße 1.net.xml.gz").write_bytes(gzip.compress((odd / "x.net.xml").read_bytes()))
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n<configuration>\r\n'
    text += '<n v="Straße%201.net.xml.gz"/><routes value="x.rou.xml"/><e value="0:00:20"/></configuration>'
    (odd / "my city.sumocfg").write_bytes(text.encode(encoding))
    assert run_episode(load(odd / "my city.sumocfg"), "shipped", 1, folder / "out")["end_s"] == 20


def test_an_override_may_use_any_of_sumos_names(folder):
    assert read_config(load(folder / "x.sumocfg", {"sumo_options": {"-e": 30}})).end_s == 30


def test_an_unknown_option_stops_a_run_but_not_the_reading(folder):
    assert config_of(folder / "y.sumocfg", '<osg-view value="true"/><end value="9"/>').end_s == 9
    with pytest.raises(InputError, match="osg-view"):
        run_episode(load(folder / "y.sumocfg"), "shipped", 1, folder / "out")


def test_mesosim_is_refused(folder, command):
    done = command("compare", folder / "meso.sumocfg", "--workers", 1)
    assert done.returncode == 2 and "mesosim" in done.stderr
    assert read_config(load(folder / "meso.sumocfg", {"sumo_options.mesosim": False})).end_s == 600


def test_inputs_include_the_files_that_additional_files_read(folder):
    (folder / "sub").mkdir()
    for name in ("vss.add.xml", "steps.xml"):
        shutil.copy(folder / name, folder / "sub")
    (folder / "all.xml").write_text('<additional><include href="sub/vss.add.xml"/></additional>')
    assert folder / "sub/steps.xml" in config_of(folder / "y.sumocfg", '<a v="all.xml"/>').inputs


def test_outputs_of_one_name_are_all_kept(folder, tmp_path):
    (folder / "all.xml").write_text('<additional><include href="det.add.xml"/></additional>')
    config_of(folder / "y.sumocfg", '<a v="all.xml,vss.add.xml"/><summary v="det.xml"/><e v="20"/>')
    before = sorted(folder.rglob("*"))
    for name in ("y.sumocfg", "outs.sumocfg"):
        run_episode(load(folder / name), "shipped", 1, tmp_path / "run")
        kept = {path.name: path.read_text() for path in (tmp_path / "run/outputs").iterdir()}
        assert 'id="d"' in kept.pop("out-det.xml") and 'id="e"' in kept.pop("other-det.xml")
        assert ["<summary" in text for text in kept.values()] == [True] * (name == "y.sumocfg")
    assert sorted(folder.rglob("*")) == before


def test_a_full_temporary_disk_is_named(folder):
    resource = pytest.importorskip("resource")
    scenario, limits = load(folder / "x.sumocfg"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"No space left .* TMPDIR"):
            run_episode(scenario, "shipped", 1, folder / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (folder / "out").exists()
