import numpy as np
import pytest

from signalctl.agents import find_agent
from signalctl.baselines.sotl import Sotl
from signalctl.baselines.webster import Webster
from signalctl.episode.loop import Site
from signalctl.episode.run import score
from signalctl.scenario.spec import load
from signalctl.sensing.observation import Observation
from signalctl.sensing.sensors import Sensors

PROGRAM = [("GGGrrrrrrrrr", 30), ("yyyrrrrrrrrr", 4), ("rrrGGGrrrrrr", 30), ("rrryyyrrrrrr", 4)]


class Bench:
    """An agent and the shield with no traffic but what a test writes into the estimates. North has green."""

    def __init__(self, config, agent):
        site = Site.of(load(config))
        self.shield = site.shield()
        sensors = Sensors(site.network, self.shield.signals)
        self.seen, self.arrivals = Observation(site.network, sensors, self.shield), sensors.arrivals[0]
        self.agent = find_agent(agent)(site.network, site.scenario, np.random.default_rng(0))
        self.numbers = north, east = [site.network.lane_numbers[name] for name in ("NC_0", "EC_0")]
        self.north, self.east = sensors.lanes[north], sensors.lanes[east]

    def run(self, seconds):
        phases = []
        for _ in range(seconds):
            self.shield.apply(np.array(self.agent.act(self.seen)))
            self.seen.tick = self.seen.time_s = self.shield.tick
            phases.append(int(self.seen.phase[0]))
        return phases


def test_sotl_changes_at_its_threshold_but_waits_for_a_small_platoon(crossroads):
    class Patient(Sotl):
        threshold_veh_s, platoon_veh = 40, 3

    for platoon, changes in ((0, True), (2, False), (4, True)):
        bench = Bench(crossroads(PROGRAM), Patient)
        bench.east["queue"], bench.arrivals[bench.numbers[0], 0] = 2, platoon
        assert bench.run(20) == [0] * 19 + [changes]


@pytest.mark.parametrize(("moving", "downstream", "phase"), [(0, 0, 1), (1, 0, 1), (2, 0, 0), (1, 4, 0)])
def test_advanced_mp_keeps_a_phase_while_its_moving_vehicles_match_the_pressure(crossroads, moving, downstream, phase):
    bench = Bench(crossroads(PROGRAM), "advanced-mp")
    bench.east["queue"], bench.east["downstream_queue"] = 1.5 * bench.agent.weight, downstream
    bench.arrivals[bench.numbers[0], 0] = moving
    assert bench.run(10)[-1] == phase


def test_webster_runs_the_cycle_and_splits_of_the_formula(crossroads):
    bench = Bench(crossroads(PROGRAM), "webster")
    bench.north["count"], bench.east["count"] = 0.48 * Webster.saturation_veh_s, 0.24 * Webster.saturation_veh_s
    phases = bench.run(600)[400:]
    starts = np.flatnonzero(np.diff(phases) == -1) + 1
    cycle = phases[starts[0] : starts[1]]
    assert len(cycle) == pytest.approx((1.5 * 8 + 5) / (1 - 0.72), abs=1.5)
    assert cycle.count(0) - 4 == pytest.approx(2 * (cycle.count(1) - 4), abs=2)


@pytest.mark.parametrize("keys", [{}, {"sensing": "ideal"}, {"rules.phase_order": "fixed"}], ids=str)
def test_each_rule_beats_a_program_that_gives_an_empty_street_a_third_of_the_green(crossroads, keys):
    program = [*PROGRAM[:2], ("rrrrrrrrrGGG", 30), ("rrrrrrrrryyy", 4), *PROGRAM[2:]]
    site = Site.of(load(crossroads(program), keys))
    shipped_s = score(site, "shipped", 1)["delay_s"]
    for agent in ("sotl", "advanced-mp", "webster"):
        figures = score(site, agent, 1)
        assert figures["delay_s"] < 0.9 * shipped_s and figures["override_rate"] == 0, agent
