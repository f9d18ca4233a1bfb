"""The log of real runs, read as an ATSPM tool reads it. benchmarks/atspm_check.py uses the tool itself."""

import numpy as np
import pandas as pd
import pytest

from signalctl.episode.details.file import Details
from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.scenario.spec import load

TWO_PHASES = [
    *(("GGgrrrGGgrrr", 30), ("yyyrrryyyrrr", 3), ("r" * 12, 2)),
    *(("rrrGGgrrrGGg", 20), ("rrryyyrrryyy", 4), ("r" * 12, 1)),
]
FLOWS = "".join(
    f'<flow id="{a}" from="{a}C" to="C{b}" end="900" probability="{chance}" departSpeed="max"/>'
    for a, b, chance in (("N", "S", 0.1), ("E", "W", 0.16))
)
DESIGN = """
units: us
junctions:
  "41":
    at: [0, 0]
    approaches:
      NB: {speed: 35, lanes: [L 150, TR], crosswalk: true}
      SB: {speed: 35, lanes: [L 150, TR], crosswalk: true}
      EB: {speed: 30, lanes: [LTR], crosswalk: true}
      WB: {speed: 30, lanes: [LTR], crosswalk: true}
    volumes: {am: {NBL: 120, NBT: 400, SBT: 400, EBT: 450, WBT: 60}}
    phases:
      5: {protects: NBL, min_green: 5, passage: 2, yellow: 3, red: 1}
      2: {protects: [NBT, NBR], permits: NBL, min_green: 10, yellow: 4, red: 2, recall: min}
      6: {protects: [SBT, SBR], permits: SBL, min_green: 10, yellow: 4, red: 2, recall: min}
      4: {protects: [EBT, EBR], permits: EBL, min_green: 5, passage: 3, yellow: 3, red: 2}
      8: {protects: [WBT, WBR], permits: WBL, min_green: 5, passage: 3, yellow: 3, red: 2}
    rings: ["2 | 4", "5 6 | 8"]
    plans: {am: {cycle: 80, offset: 10, splits: {5: 20, 2: 55, 6: 35, 4: 25, 8: 25}}}
"""


class Log:
    def __init__(self, scenario, agent, out, **keys):
        self.result = run_episode(load(scenario, keys), agent, 1, out, details=True, events=True)
        self.events, self.detectors, self.phases = (
            pd.read_csv(out / f"{name}.csv") for name in ("events", "detectors", "phases")
        )
        self.events["time_s"] = (pd.to_datetime(self.events.TimeStamp) - pd.Timestamp("2024-01-01")).dt.total_seconds()
        self.details = Details.load(out / "details.npz")

    def times_s(self, code, parameter):
        return self.events.query("EventId == @code and Parameter == @parameter").time_s.to_numpy()

    def channel(self, phase, function):
        return self.detectors.query("Phase == @phase and Function == @function").Parameter.item()

    def arrivals_on_green_percent(self, phase):
        arrivals_s = self.times_s(82, self.channel(phase, "Advance"))
        begun, ended = (np.searchsorted(self.times_s(code, phase), arrivals_s, "right") for code in (1, 8))
        return 100 * np.mean(begun > ended)

    def split_failures_percent(self, phase):
        tenths_s = np.arange(0.05, self.result["end_s"], 0.1)
        on, off = (np.searchsorted(self.times_s(code, self.channel(phase, "Presence")), tenths_s) for code in (82, 81))

        def is_full(begin_s, end_s):
            return (on == off)[(begin_s < tenths_s) & (tenths_s < end_s)].mean() >= 0.8

        cycles = zip(*(self.times_s(code, phase) for code in (1, 8, 10)), strict=False)
        whole = [cycle for cycle in cycles if cycle[2] + 5 <= self.result["end_s"]]
        return 100 * np.mean([is_full(green, yellow) and is_full(red, red + 5) for green, yellow, red in whole])

    def reported(self, bound):
        movement = self.details.movements.query("bound == @bound and turn == 'through'").index.item()
        return self.details.measures.query(f"level == 'movement' and number == {movement}").iloc[0]

    def assert_phases_follow_their_cycle(self):
        for _, own in self.events[self.events.EventId.isin([1, 8, 10, 11])].groupby(["DeviceId", "Parameter"]):
            assert own.EventId.tolist() == ([1, 8, 10, 11] * len(own))[: len(own)]


@pytest.mark.parametrize("agent", ["shipped", "fixed-cycle"])
def test_the_log_gives_the_reports_arrivals_on_green_and_split_failures(crossroads, tmp_path, agent):
    log = Log(crossroads(TWO_PHASES, FLOWS), agent, tmp_path / "run", end_s=900)
    log.assert_phases_follow_their_cycle()
    assert log.phases.set_index("Phase").Movements.str[:2].to_dict() == {2: "NB", 6: "SB", 4: "EB", 8: "WB"}
    for phase, bound in ((6, "SB"), (8, "WB")):
        reported = log.reported(bound)
        assert log.arrivals_on_green_percent(phase) == pytest.approx(reported.arrivals_on_green_percent, abs=1.5)
        assert log.split_failures_percent(phase) == pytest.approx(reported.split_failures_percent)
    assert log.split_failures_percent(8) > 20 > log.split_failures_percent(6)


def test_a_fixed_programs_intervals_are_logged_to_the_second(crossroads, tmp_path):
    log = Log(crossroads(TWO_PHASES, FLOWS), "shipped", tmp_path / "run", end_s=100)
    assert [log.times_s(code, 2)[0] for code in (1, 8, 10, 11)] == [0, 30, 33, 35]
    assert [log.times_s(code, 4)[0] for code in (1, 8, 10, 11)] == [35, 55, 59, 60]
    assert log.events.time_s.is_monotonic_increasing


def test_a_yellow_that_runs_into_the_next_green_ends_before_it(crossroads, tmp_path):
    program = [("GGgrrrGGgrrr", 20), ("yyyrrryyyrrr", 3), ("GrrGGgrrrGGg", 20), ("yrryyyrrryyy", 3)]
    program += [("rrrrrrGGGrrr", 20), ("rrrrrryyyrrr", 3)]
    log = Log(crossroads(program, FLOWS), "shipped", tmp_path / "run", end_s=60)
    assert log.phases.set_index("Phase").Movements[9] == "SB right"
    assert (log.times_s(10, 9).tolist(), log.times_s(1, 9).tolist()) == ([22.9, 46], [0, 23])


@pytest.mark.parametrize("agent", ["shipped", "max-pressure"])
def test_a_design_keeps_its_own_numbers(tmp_path, agent):
    (tmp_path / "design.yaml").write_text(DESIGN)
    log = Log(tmp_path / "design.yaml", agent, tmp_path / "run", end_s=7 * 3600 + 300)
    log.assert_phases_follow_their_cycle()
    assert set(log.events.DeviceId) == {41}
    assert log.phases.Phase.tolist() == [2, 4, 5, 6, 8]
    assert set(log.times_s(10, 6) - log.times_s(8, 6)[: len(log.times_s(10, 6))]) == {4}
    if agent == "shipped":
        assert len(log.times_s(6, 4)) > 3, "the busy side street is forced off"
        assert len(log.times_s(4, 5)) > 0, "the left turn gaps out"
        assert len(log.times_s(132, 80)) == len(log.times_s(133, 10)) == 1


def test_presses_are_answered_by_walks_and_logging_changes_no_trip(tmp_path):
    log = Log("junction", "max-pressure", tmp_path / "run", end_s=600)
    presses = log.events.query("EventId == 90 and time_s < 450")
    assert len(presses) > 3
    for press in presses.itertuples():
        assert ((waits_s := log.times_s(21, press.Parameter) - press.time_s)[waits_s > 0] < 150).any()
    plain = run_episode(load("junction", {"end_s": 600}), "max-pressure", 1, tmp_path / "run")
    assert plain["delay_s"] == log.result["delay_s"]
    assert not (tmp_path / "run" / "events.csv").exists(), "no log stands beside another run's result"


def test_a_file_of_the_users_is_not_replaced(crossroads, tmp_path):
    (tmp_path / "detectors.csv").write_text("mine")
    with pytest.raises(InputError, match=r"detectors\.csv"):
        run_episode(load(crossroads()), "shipped", 1, tmp_path, events=True)
    assert (tmp_path / "detectors.csv").read_text() == "mine"
