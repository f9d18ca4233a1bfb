import numpy as np
import pytest

from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import check, play, score
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.sensing.ideal import true_queues

NORTH, EAST_WEST = 1, [1]
FIVE_CARS = (
    '<vType id="t" sigma="0" speedDev="0"/><flow id="n" type="t" from="NC" to="CS" begin="10" period="3" number="5"/>'
)
BUSY = '<flow id="n" from="NC" to="CS" end="900" probability="0.2"/>'
BUSY += '<flow id="e" from="EC" to="CW" end="900" probability="0.15"/>'


def loop_of(source, **keys):
    return ControlLoop(Site.of(load(source, keys)), 1, record=False)


@pytest.mark.parametrize("step_s", [1, 0.2])
def test_five_cars_are_announced_queue_at_red_and_are_counted_out(crossroads, step_s):
    with loop_of(crossroads(routes=FIVE_CARS, options=f'<step-length value="{step_s}"/><end value="99"/>')) as loop:
        seen = loop.observation
        while not seen.approaching[NORTH]:
            loop.step(EAST_WEST)
        assert seen.arrivals[NORTH].argmax() in (9, 10)
        assert sorted(seen.loops["speed_m_s"])[-1] == pytest.approx(13.9, abs=0.2)
        while seen.time_s < 50:
            loop.step(EAST_WEST)
        assert (seen.queue[NORTH], seen.occupancy[NORTH], seen.speed_m_s[NORTH]) == pytest.approx((5, 1, 0), abs=0.1)
        counted = 0
        while not loop.done:
            loop.step([0])
            counted += seen.count[NORTH]
        assert (counted, seen.queue[NORTH], seen.loops["total"].sum()) == (5, 0, 10)


def test_queues_stay_close_to_the_truth():
    errors = []
    with loop_of("corridor", end_s=500) as loop:
        lanes = loop.observation.lanes
        play(loop, "fixed-cycle", lambda: errors.append(lanes["queue"] - true_queues(lanes, loop.truth.vehicles())[0]))
        assert not lanes["failed"].any()
    assert np.abs(errors).mean() < 0.5


@pytest.mark.parametrize("kind", ["dead", "stuck"])
def test_a_failed_stop_line_loop_is_noticed_and_its_lane_still_served(crossroads, kind):
    config = crossroads(routes=BUSY, options='<end value="900"/>')
    fault = {"kind": kind, "loops": ["NC_0@stop"], "begin_s": 100, "end_s": 700}
    failed = []
    with loop_of(config, detector_faults=[fault]) as loop:
        play(loop, "adaptive", lambda: failed.append(loop.observation.failed.tolist()))
    assert [failed[time_s] for time_s in (90, 450, 890)] == [[False] * 4, [False, True, False, False], [False] * 4]
    faulty, sound = (
        score(Site.of(load(config, {"detector_faults": f})), "adaptive", 1)["delay_s"] for f in ([fault], [])
    )
    assert faulty < 2.5 * sound


def test_missed_counts_lose_their_share(crossroads):
    totals = []
    for faults in ([], [{"kind": "missed", "share": 1, "miss_rate": 0.4}]):
        with loop_of(crossroads(routes=BUSY, options='<end value="900"/>'), detector_faults=faults) as loop:
            play(loop, "fixed-cycle")
            totals.append(loop.observation.loops["total"].sum())
    assert totals[1] / totals[0] == pytest.approx(0.6, abs=0.07)


def test_an_unknown_loop_is_refused(crossroads):
    with pytest.raises(InputError, match="no loop 'x'"):
        check(load(crossroads(), {"detector_faults": [{"kind": "dead", "loops": ["x"]}]}), [])


def test_a_push_button_calls_until_its_crossing_has_green():
    with loop_of("junction") as loop:
        seen = loop.observation
        while not (called := np.flatnonzero(seen.is_crossing & seen.present)).size:
            loop.step([0])
        while not seen.green[called[0]]:
            assert seen.queue[called[0]] == 1
            loop.step([0])
        assert seen.queue[called[0]] == 0


def test_ideal_sensing_sees_through_dead_loops(crossroads):
    with loop_of(crossroads(routes=FIVE_CARS), sensing="ideal", detector_faults=[{"kind": "dead", "share": 1}]) as loop:
        while loop.time_s < 50:
            loop.step(EAST_WEST)
        assert loop.observation.queue[NORTH] == 5


def test_greens_that_leave_a_queue_build_a_backlog(crossroads):
    flows = (
        '<flow id="n" from="NC" to="CS" end="900" period="2"/><flow id="e" from="EC" to="CW" end="900" period="30"/>'
    )
    keys = {"end_s": 600, "fixed_cycle.cycle_s": 30}
    with ControlLoop(Site.of(load(crossroads(routes=flows), keys)), 1, record=False) as loop:
        play(loop, "fixed-cycle")
        backlog = {lane.id: count for lane, count in zip(loop.network.lanes, loop.observation.backlog, strict=True)}
        assert backlog["NC_0"] >= 4 and backlog["EC_0"] == 0
        assert not loop.observation.blocks_others.any(), "every leg starts at the network's border"
