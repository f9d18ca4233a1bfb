import csv
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from signalctl.csv_file import write_csv
from signalctl.episode.metrics import FIGURES
from signalctl.study.results import analyse
from signalctl.study.statistics import holm


def results_of(further=None, **delays_s):
    """None stands for a failed run. `further` has other figures by agent and seed."""
    rows = [
        {"scenario": "s", "agent": agent, "seed": seed, "status": "failed" if delay_s is None else "ok"}
        | dict.fromkeys(FIGURES)
        | {"delay_s": delay_s, "sensing": "loops", "notes": "", "folder": None, "error": None}
        | (further or {}).get((agent, seed), {})
        for agent, delays in delays_s.items()
        for seed, delay_s in enumerate(delays)
    ]
    return analyse(rows, ["scenario"], Path())


def test_intervals_and_tests_agree_with_scipy():
    slow, fast = [30, 44, 52, 39, 61], [28, 41, 51, 35, 58]
    results = results_of(slow=slow, fast=fast)
    test = stats.ttest_rel(fast, slow)
    [pair] = results.differences.itertuples()
    assert (pair.agent, pair.versus, pair.pairs, pair.significant) == ("fast", "slow", 5, True)
    assert pair.p_value == pytest.approx(test.pvalue)
    assert pair.difference + pair.difference_ci95 == pytest.approx(test.confidence_interval().high)
    assert pair.difference_percent == pytest.approx(-100 * 2.6 / 45.2)
    row = results.summary.iloc[0]
    assert row.delay_s + row.delay_s_ci95 == pytest.approx(stats.ttest_1samp(slow, 0).confidence_interval().high)
    assert results.verdict.startswith("fast has the least delay, 42.6 s per vehicle, 2.6 s (6 %) under slow, and the")


def test_holm_by_hand():
    assert holm([0.04, 0.01, float("nan"), 0.03]) == pytest.approx([0.06, 0.03, float("nan"), 0.06], nan_ok=True)


def test_more_agents_make_a_marginal_win_not_significant():
    a, b = [10, 20, 30], [11, 21.5, 32]
    assert results_of(a=a, b=b).verdicts["s"].significant
    assert "is not significant" in results_of(a=a, b=b, c=[15, 40, 31], d=[50, 21, 33]).verdict


@pytest.mark.parametrize(
    ("delays_s", "words"),
    [
        ({"a": [1], "b": [2]}, "one seed cannot show"),
        ({"a": [1, 2], "b": [1, 2]}, "a and b tie"),
        ({"a": [1, 3]}, "a has a delay of 2.0 s"),
        ({"a": [None, None], "b": [None, None]}, "No agent has a delay"),
    ],
)
def test_verdicts_claim_no_more_than_the_runs_show(delays_s, words):
    results = results_of(**delays_s)
    assert words in results.verdict
    assert not results.verdicts["s"].significant


def test_an_agent_cannot_win_by_failing_its_worst_seed():
    results = results_of(flaky=[1, 2, None], steady=[5, 6, 90], other=[7, 8, 95])
    assert results.verdicts["s"].best == "steady"
    assert "flaky is not ranked, as 1 of its runs failed" in results.verdict
    assert results.summary[["runs", "failed"]].iloc[0].tolist() == [2, 1]
    assert results.differences.set_index(["agent", "versus"]).difference["flaky", "steady"] == -4


def test_the_verdict_starts_from_the_existing_plan():
    verdict = results_of(a=[20, 21, 22], b=[21, 20, 25], shipped=[40, 42, 44]).verdict
    assert verdict.startswith(
        "The existing plan (shipped) has a delay of 42.0 s per vehicle; a has the least delay, 21.0 s per vehicle, "
        "21.0 s (50 %) under shipped, and the difference is significant"
    )
    assert "its lead over b is not significant" in verdict
    assert results_of(a=[9, 8], shipped=[4, 5]).verdict.startswith("The existing plan (shipped) has the least delay")


def test_an_agent_that_broke_a_rule_is_never_best():
    results = results_of({("rash", 1): {"violations": 2}}, rash=[1, 2], a=[5, 6], shipped=[8, 10])
    assert results.verdicts["s"].best == "a"
    assert "a has the least delay of those ranked" in results.verdict
    assert "rash is not ranked, as it broke safety rules 2 time(s)" in results.verdict
    assert results_of({("rash", 1): {"violations": 2}}, rash=[1, 2]).verdicts["s"].best is None
    unsafe_plan = results_of({("shipped", 0): {"violations": 1}}, shipped=[1, 3], a=[3, 5])
    assert unsafe_plan.verdicts["s"].best == "a"
    assert "2.0 s (100 %) over shipped" in unsafe_plan.verdict


def test_a_lock_up_that_reverses_the_verdict_is_remarked():
    results = results_of({("a", 1): {"locked_up": True}}, shipped=[37, 36, 38, 37], a=[17, 1175, 19, 20])
    assert results.summary.locked_up.tolist() == [0, 1]
    assert not results.verdicts["s"].significant
    assert (
        "Traffic locked up under a in 1 of 4 runs, which decides this verdict. Without that seed, "
        "a has the least delay, 18.7 s per vehicle, 18.7 s (50 %) under shipped, and the difference is significant"
    ) in results.verdict


def test_lock_ups_that_change_nothing_or_leave_no_seed_are_still_counted():
    harmless = results_of({("b", 0): {"locked_up": True}}, a=[1, 2, 3], b=[900, 5, 7]).verdict
    assert "locked up under b in 1 of 3 runs. Without" in harmless
    assert "no seed is free of lock-ups" in results_of({("b", 0): {"locked_up": True}}, a=[1], b=[900]).verdict


def test_the_verdict_says_when_people_fare_better_under_another_agent():
    people = {("a", 0): {"person_delay_s": 30}, ("b", 0): {"person_delay_s": 20}}
    assert "per person, b has less, 20.0 s against 30.0 s" in results_of(people, a=[1], b=[2]).verdict


def test_the_verdict_over_cases_counts_lock_ups_and_starts_from_the_existing_plan():
    locked = results_of({("a", 1): {"locked_up": True}}, shipped=[37, 36, 38], a=[17, 1175, 19]).runs
    flowing = results_of(shipped=[37, 36, 38], a=[17, 17, 19]).runs.assign(scenario="t")
    verdict = analyse(pd.concat([locked, flowing]).to_dict("records"), ["scenario"], Path()).verdict
    assert verdict.startswith("The existing plan (shipped) is beaten significantly in 1 of 2 cases.")
    assert "1 of the runs locked up, and without them 1 case(s) have another best agent" in verdict


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "t.csv", pd.DataFrame({"=name": ["=1+1", "a\r=2", None], "gap": [-1.5, 2, 3]}))
    with (tmp_path / "t.csv").open(newline="") as stream:
        assert list(csv.reader(stream)) == [["'=name", "gap"], ["'=1+1", "-1.5"], ["a\r=2", "2.0"], ["", "3.0"]]
