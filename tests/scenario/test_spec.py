import gzip

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.scenario.config import read_config
from signalctl.scenario.spec import Scenario, load
from signalctl.xml_file import seconds
from signalctl.yaml_file import parse_yaml


def test_a_yaml_names_its_files_from_its_own_folder(crossroads):
    config = crossroads()
    (config.parent / "study.yaml").write_text("sumocfg: city.sumocfg\nrules: {yellow_s: 4}\nsignals: [12_0, 012, 7]\n")
    scenario = load(config.parent / "study.yaml", {"rules.min_green_s": 7, "sumo_options.device.rerouting.period": 9})
    assert (scenario.name, scenario.sumocfg, scenario.signals) == ("study", config, ("12_0", "012", "7"))
    assert (scenario.rules.yellow_s, scenario.rules.min_green_s) == (4, 7)
    assert scenario.sumo_options == {"device.rerouting.period": 9}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sumocfg: a\nrules: {yelow_s: 4}", "unknown key 'rules.yelow_s'"),
        ("sumocfg: a\nrules: {yellow_s: 2}", "rules.yellow_s: .* 3"),
        ("sumocfg: a\nend_s: 1\nend_s: 2", "line 3: key 'end_s' is given twice"),
        ("sumocfg: a\nincidents: [{edge: e}]", "incidents.0: give either `closed"),
        ("sumocfg: a\nformat_version: 2", "format_version"),
        ("name: x", "give one of sumocfg, design and generate"),
        ("- a", "expected lines of"),
        ("a: ]", "line 1"),
        ("a: " + "[" * 50 + "]" * 50, "nested deeper"),
        ("a: &a [*a]", "expands to more"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), "expands to more"),
    ],
)
def test_a_bad_yaml_is_refused_by_name_and_cause(tmp_path, text, cause):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=f"bad.yaml: .*{cause}"):
        load(tmp_path / "bad.yaml")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60)
@given(keys=st.dictionaries(st.sampled_from(list(Scenario.model_fields)), VALUES, max_size=3))
def test_any_keys_give_a_scenario_or_an_input_error(tmp_path, keys):
    (tmp_path / "any.yaml").write_text(yaml.safe_dump({"sumocfg": "a"} | keys))
    assert parse_yaml(yaml.safe_dump(keys), "keys") == keys
    try:
        assert isinstance(load(tmp_path / "any.yaml"), Scenario)
    except InputError as error:
        assert "any.yaml" in str(error)


@given(st.integers(0, 10**6))
def test_clock_times_are_read_as_seconds(total):
    days, rest = divmod(total, 86400)
    assert seconds(f"{days}:{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}") == seconds(str(total)) == total


@settings(max_examples=15)
@given(kept=st.floats(0, 0.99))
def test_a_truncated_network_is_refused_by_name(crossroads, crossroads_net, kept):
    config = crossroads()
    (config.parent / "net.xml").write_text(crossroads_net[: int(kept * len(crossroads_net))])
    with pytest.raises(InputError, match=r"net\.xml: truncated"):
        Site.of(load(config))


def test_gzipped_and_included_files_are_read(crossroads, crossroads_net):
    config = crossroads(additional='<include href="plan.xml"/>')
    (config.parent / "net.xml.gz").write_bytes(gzip.compress(crossroads_net.encode()))
    (config.parent / "plan.xml").write_text(
        '<additional><tlLogic id="C" programID="p"><phase state="GGgrrrGGgrrr" duration="9"/></tlLogic></additional>'
    )
    site = Site.of(load(config, {"sumo_options.net-file": "net.xml.gz"}))
    assert site.network.signals[0].program.id == "p"
    assert set(site.config.hashes()) == {"city.sumocfg", "net.xml.gz", "routes.xml", "extra.xml", "plan.xml"}


@pytest.mark.parametrize(
    ("routes", "last_s"),
    [
        ('<trip id="a" depart="0:10:00"/><person id="b" depart="triggered"/>', 600),
        ('<flow id="a" begin="10" number="5" period="20"/>', 110),
        ('<flow id="a" begin="10" probability="0.1"/>', 86410),
        ('<flow id="a" end="500" number="5"/>', 500),
    ],
)
def test_the_last_departure_is_found(crossroads, routes, last_s):
    assert read_config(load(crossroads(routes=routes))).last_departure_s() == last_s


def test_choices_may_be_typed_in_any_case():
    assert load("junction", {"rules.phase_order": "Fixed", "sensing": "IDEAL"}).rules.phase_order == "fixed"
