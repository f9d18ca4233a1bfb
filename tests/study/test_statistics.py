import csv
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from signalctl.csv_file import write_csv
from signalctl.episode.metrics import FIGURES
from signalctl.study.results import analyse
from signalctl.study.statistics import holm


def results_of(**delays_s):
    """None stands for a failed run."""
    rows = [
        {"scenario": "s", "agent": agent, "seed": seed, "status": "failed" if delay_s is None else "ok"}
        | dict.fromkeys(FIGURES)
        | {"delay_s": delay_s, "sensing": "loops", "notes": "", "folder": None, "error": None}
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


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "t.csv", pd.DataFrame({"=name": ["=1+1", "a\r=2", None], "gap": [-1.5, 2, 3]}))
    with (tmp_path / "t.csv").open(newline="") as stream:
        assert list(csv.reader(stream)) == [["'=name", "gap"], ["'=1+1", "-1.5"], ["a\r=2", "2.0"], ["", "3.0"]]
