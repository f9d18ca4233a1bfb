"""What SUMO's log shows under each rule, measured here without the audit."""

from itertools import groupby, pairwise

import numpy as np
import pytest

from signalctl.agents import Agent
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import run_episode
from signalctl.errors import InputError, SignalctlError
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_log

LONG_CROSSING, ITS_RIVAL, LEFTS = 14, 1, (3, 6, 10, 13)


class Restless(Agent):
    def act(self, observation):
        return observation.best(self.rng.random(len(observation.phases)))


def seconds_of(config, agent, out, **keys):
    """The result, and each link's letters second by second."""
    result = run_episode(load(config, keys), agent, 1, out)
    [log] = read_log(out / "signals.xml").values()
    states = [state for (start_s, state), (end_s, _) in pairwise(log) for _ in range(round(end_s - start_s))]
    return result, ["".join(column) for column in zip(*states, strict=True)]


def runs_of(letters):
    return [(letter, len(list(run))) for letter, run in groupby(letters)][1:-1]


@pytest.mark.parametrize("name", ["static", "nema"])
@pytest.mark.parametrize("agent", ["adaptive", Restless])
def test_walks_arrows_and_reds_are_as_long_as_a_city_would_show(cases, tmp_path, name, agent):
    result, links = seconds_of(cases / f"dual-ring/{name}.sumocfg", agent, tmp_path / "out", end_s=1200)
    assert result["violations"] == 0
    walks = links[LONG_CROSSING]
    assert {length for letter, length in runs_of(walks) if letter == "G"} == {7}
    for end in (at for at in range(1, len(walks)) if walks[at - 1 : at + 1] == "Gr"):
        assert "G" not in links[ITS_RIVAL][end : end + 15]
    assert min(length for link in LEFTS for letter, length in runs_of(links[link]) if letter == "G") >= 5
    for letters in links:
        assert not any(hasty in letters.replace("G", "g") for hasty in ("yg", "yrg"))


def test_no_walk_comes_without_a_call(cases, tmp_path):
    keys = {"sumo_options.route-files": "demand.rou.xml", "end_s": 400}
    result, links = seconds_of(cases / "dual-ring/static.sumocfg", Restless, tmp_path / "out", **keys)
    assert set("".join(links[LONG_CROSSING:])) == {"r"} and result["violations"] == 0


def test_a_call_is_answered_although_the_agent_never_asks(cases, tmp_path):
    class Deaf(Agent):
        def act(self, observation):
            return [2]

    result, links = seconds_of(cases / "dual-ring/static.sumocfg", Deaf, tmp_path / "out", end_s=900)
    assert result["violations"] == 0 and "G" in links[LONG_CROSSING] and result["pedestrian_delay_s"] < 120


def test_a_slower_walk_needs_a_longer_clearance(cases):
    [signal] = Site.of(load(cases / "dual-ring/static.sumocfg", {"rules.walk_speed_m_s": 0.8})).network.signals
    assert signal.limits.clearance_s[LONG_CROSSING, ITS_RIVAL] == pytest.approx(16 / 0.8)


def test_the_default_cycle_stretches_where_a_given_one_is_refused(cases):
    config, rules = cases / "dual-ring/static.sumocfg", {"min_green_s": 70}
    site = Site.of(load(config, {"rules": rules}))
    assert 2 * 70 + 13 < site.network.signals[0].limits.max_cycle_s <= 200 and site.shield()
    with pytest.raises(InputError, match="cannot all hold"):
        Site.of(load(config, {"rules": rules | {"max_cycle_s": 120}})).shield()


def test_cross_traffic_waits_where_sumo_lists_no_conflict(cases, tmp_path):
    result, links = seconds_of(cases / "junction/unreg.sumocfg", Restless, tmp_path / "out", end_s=300)
    [listed] = Site.of(load(cases / "junction/base.sumocfg")).network.signals
    for one, other in np.argwhere(listed.links.foes & ~listed.shown.together):
        assert all("r" in pair for pair in zip(links[one], links[other], strict=True))
    assert result["violations"] == 0


@pytest.mark.parametrize("name", ["junction/base", "junction/unreg", "dual-ring/static"])
def test_actuated_keeps_walks_and_clearances_and_starves_nobody(cases, tmp_path, name):
    config = cases / f"{name}.sumocfg"
    (fixed, own), (actuated, links) = (seconds_of(config, a, tmp_path / a, end_s=900) for a in ("shipped", "actuated"))
    assert actuated["violations"] == 0 and actuated["longest_red_s"] < 150
    assert actuated["delay_s"] < fixed["delay_s"]
    [signal] = Site.of(load(config)).network.signals

    def least_gap_s(links, crossing, rival):
        ends = [at for at in range(1, len(links[0]) - 200) if links[crossing][at - 1 : at + 1] == "Gr"]
        return min(links[rival].replace("g", "G").index("G", end) - end for end in ends)

    for crossing in np.flatnonzero(signal.links.is_crossing):
        assert min(length for letter, length in runs_of(links[crossing]) if letter == "G") >= 7
        for rival in np.flatnonzero(signal.links.foes[crossing] & ~signal.shown.together[crossing]):
            needed_s = min(least_gap_s(own, crossing, rival), signal.links.crossing_m[crossing] / 1.07)
            assert least_gap_s(links, crossing, rival) >= needed_s


@pytest.mark.parametrize("field", ["allowed", "phase", "queue", "arrivals", "signals", "service"])
def test_an_observation_cannot_be_written(field):
    with ControlLoop(Site.of(load("junction", {"end_s": 10})), 1, record=False) as loop:
        array = getattr(loop.observation, field)
        with pytest.raises(ValueError, match="read-only"):
            array[0] = array[0]
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


def test_an_agent_that_writes_fails_by_its_own_name(tmp_path):
    class Scribbler(Agent):
        def act(self, observation):
            observation.allowed[:] = True

    with pytest.raises(SignalctlError, match=r"agent 'Scribbler' failed.*read-only"):
        run_episode(load("junction", {"end_s": 10}), Scribbler, 1, tmp_path)


def test_links_that_share_a_head_start_and_end_together(cases, tmp_path):
    _, links = seconds_of(cases / "dual-ring/nema.sumocfg", Restless, tmp_path / "out", end_s=900)
    for right, through in ((0, 1), (4, 5), (7, 8), (11, 12)):
        assert links[right].replace("s", "r") == links[through].lower()
