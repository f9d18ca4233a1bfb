import numpy as np
import pytest

from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import play
from signalctl.scenario.spec import load

NORTH, NORTH_SOUTH = 1, [0]
DRIVER = '<vType id="t" sigma="0" speedDev="0" speedFactor="{}"/>'


def loop_of(source, **keys):
    return ControlLoop(Site.of(load(source, keys)), 1, record=False)


def ticks_early(loop):
    """For the next vehicle from the north: how much sooner it was first expected at the line than it got there."""
    seen = loop.observation
    while seen.approaching[NORTH] < 0.5:
        loop.step(NORTH_SOUTH)
    expected = seen.tick + np.average(np.arange(0.5, 32), weights=seen.arrivals[NORTH])
    while not seen.count[NORTH]:
        loop.step(NORTH_SOUTH)
    return seen.tick - 1 - expected


@pytest.mark.parametrize("pace", [0.8, 1.2])
def test_a_driver_is_expected_at_their_own_speed(crossroads, pace):
    routes = DRIVER.format(pace) + '<trip id="n" type="t" from="NC" to="CS" depart="5" departSpeed="desired"/>'
    with loop_of(crossroads(routes=routes)) as loop:
        assert abs(ticks_early(loop)) < 1.5  # At the limit, they would be 2.5 s late or 1.7 s early.


def test_a_loop_whose_vehicles_never_come_stops_announcing_them(crossroads):
    parking = '<flow id="p" from="NC" to="NC" arrivalPos="120" end="600" period="20"/>'
    parking += '<flow id="n" from="NC" to="CS" begin="10" end="600" period="100"/>'
    announced = []
    with loop_of(crossroads(routes=parking), end_s=600) as loop:
        play(loop, "adaptive", lambda: announced.append(loop.observation.announced[NORTH]))
    weights = [weight for weight in announced if weight]
    assert weights[0] > 0.9 and weights[-1] < 0.35


def test_vehicles_that_start_beyond_the_advance_loop_are_allowed_for(crossroads):
    driveway = '<flow id="d" from="NC" to="CS" departPos="110" end="900" period="6"/>'
    samples = []
    with loop_of(crossroads(routes=driveway), end_s=900) as loop:
        seen, standing = loop.observation, loop.truth.halting
        play(loop, "fixed-cycle", lambda: samples.append((seen.red_s[NORTH], seen.queue[NORTH], standing()[NORTH])))
    _, estimate, truth = np.mean([sample for sample in samples[450:] if sample[0] == 45], axis=0)
    assert truth > 5 and estimate == pytest.approx(truth, rel=0.5)


def test_a_platoon_is_foreseen_while_it_still_stands_at_the_signal_before():
    foreseen = []
    with loop_of("corridor", end_s=600) as loop:
        seen = loop.observation
        waiting = lambda: (seen.green_in_s > 0) & (seen.green_in_s < 9) & (seen.queue > 2)  # noqa: E731
        routes = [(lane, loop.network.approaches[to]) for lane, to, route in loop.network.routes if route.share > 0.9]

        def watch():
            for lane, approach in routes:
                if waiting()[lane]:
                    ahead = [loop.network.lane_numbers[road.getID()] for road in approach.lanes]
                    foreseen.append(seen.platoons[ahead].sum())

        play(loop, "fixed-cycle", watch)
    assert len(foreseen) > 10 and np.median(foreseen) > 1


def test_a_long_loop_of_the_scenarios_own_holds_a_whole_queue(crossroads):
    loops = "".join(f'<inductionLoop id="{a}" lane="{a}C_0" pos="-62" length="60" file="NUL"/>' for a in "NESW")
    routes = DRIVER.format(1) + '<flow id="n" type="t" from="NC" to="CS" begin="0" period="3" number="6"/>'
    with loop_of(crossroads(routes=routes, additional=loops), loops="own") as loop:
        while loop.time_s < 80:
            loop.step([1])
        assert loop.observation.queue == pytest.approx([0, 6, 0, 0], abs=1)


def test_a_backlog_fades_on_a_lane_whose_loop_fails(crossroads):
    routes = '<flow id="n" from="NC" to="CS" end="900" period="2"/>'
    fault = {"kind": "stuck", "loops": ["NC_0@stop"], "begin_s": 400}
    backlog = []
    with loop_of(crossroads(routes=routes), end_s=2000, detector_faults=[fault], **{"fixed_cycle.cycle_s": 30}) as loop:
        play(loop, "fixed-cycle", lambda: backlog.append(loop.observation.backlog[NORTH]))
    assert backlog[399] > 4 and backlog[-1] < 0.1
