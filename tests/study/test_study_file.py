from contextlib import suppress

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from signalctl.errors import InputError
from signalctl.study.study_file import read_study

VALID = {"scenarios": ["junction"], "agents": ["shipped"]}


def study_of(folder, **keys):
    (folder / "study.yaml").write_text(yaml.safe_dump(VALID | keys, sort_keys=False))
    return read_study(folder / "study.yaml")


def test_a_sweep_multiplies_and_nested_keys_leave_their_neighbours_alone(tmp_path):
    (tmp_path / "mine.yaml").write_text("generate: {kind: grid}\nrules: {phase_order: fixed}")
    study = study_of(
        tmp_path,
        scenarios=["mine.yaml", {"source": "junction", "set": {"end_s": 60}}],
        agents="shipped, random",
        seeds=[7, 9],
        set={"end_s": 30},
        sweep={"demand_scale": [1, 1.5], "rules": {"yellow_s": [3, 4, None]}},
    )
    assert len(study) == 2 * 6 * 2 * 2
    assert study.cases[1].label == "mine demand_scale=1 rules.yellow_s=4"
    assert (study.cases[1].scenario.rules.yellow_s, study.cases[1].scenario.rules.phase_order) == (4, "fixed")
    assert (study.cases[0].scenario.end_s, study.cases[-1].scenario.end_s) == (30, 60)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"seed": 3}, "unknown key 'seed'"),
        ({"sweep": {"demand": [1]}}, "unknown key 'demand'"),
        ({"sweep": {"demand_scale": []}}, "one or more"),
        ({"sweep": {"demand_scale": [1, 1.0]}}, "listed twice"),
        ({"sweep": {f"key{n}": list(range(10)) for n in range(30)}}, "limit of 2,000"),
        ({"seeds": 10**30}, "limit of 100,000"),
        ({"seeds": 60_000, "agents": "shipped,random"}, "more runs than the limit"),
        ({"seeds": 0}, "one or more seeds"),
        ({"seeds": "1-5"}, "seeds: give a number"),
        ({"seeds": [1, 1]}, "listed twice"),
        ({"seeds": [2**31]}, "between 0 and"),
        ({"scenarios": ["junction", "junction"]}, "listed twice"),
        ({"scenarios": ["absent.sumocfg"]}, "no such file"),
    ],
)
def test_faults_are_named(tmp_path, keys, words):
    with pytest.raises(InputError, match=f"study.yaml: .*{words}"):
        study_of(tmp_path, **keys)


def test_an_alias_bomb_is_refused(tmp_path):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    (tmp_path / "study.yaml").write_text("\n".join(["a0: &a0 [1]", *levels]))
    with pytest.raises(InputError, match="limit"):
        read_study(tmp_path / "study.yaml")


WORDS = st.sampled_from(["junction", "shipped", "source", "set", "rules", "end_s", "name", "~nobody", "x" * 300])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.dates() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.integers(), inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["scenarios", "agents", "seeds", "set", "sweep", "timeout_s"]), VALUES)
def test_any_value_gives_a_study_or_an_input_error(tmp_path, key, value):
    with suppress(InputError):
        assert len(study_of(tmp_path, **{key: value})) >= 1
