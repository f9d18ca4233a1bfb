import numpy as np
import pytest

from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.scenario.spec import load

NS, NS_YELLOW, RED, EW, EW_YELLOW = "GGgrrrGGgrrr", "yyyrrryyyrrr", "r" * 12, "rrrGGgrrrGGg", "rrryyyrrryyy"


def network_of(source, **keys):
    return Site.of(load(source, keys)).network


def test_limits_come_from_the_active_program(crossroads):
    program = [(NS, 100, 'minDur="12"'), (NS_YELLOW, 4), (RED, 2), (EW, 30), (EW_YELLOW, 3), (RED, 1)]
    (signal,) = network_of(crossroads(program)).signals
    limits = signal.limits
    assert [phase.state for phase in signal.phases] == [NS, EW]
    assert (limits.min_green_s[1], limits.min_green_s[4]) == (12, 5)
    assert (limits.yellow_s[1], limits.yellow_s[4]) == (4, 3)
    assert (limits.clearance_s[1, 4], limits.clearance_s[4, 1], limits.clearance_s[1, 7]) == (2, 1, 0)
    assert limits.max_cycle_s == 140


def test_a_link_with_no_yellow_gets_one_from_its_speed(crossroads):
    (signal,) = network_of(crossroads([(NS, 30), (EW, 30)])).signals
    assert signal.limits.yellow_s == pytest.approx(1 + 13.89 / 6)
    assert any("no yellow" in finding for finding in signal.findings())


def test_a_rule_replaces_its_default_and_a_cut_is_flagged(crossroads):
    program = [(NS, 30), (NS_YELLOW, 4), (RED, 2), (EW, 30), (EW_YELLOW, 4), (RED, 2)]
    (signal,) = network_of(crossroads(program), rules={"yellow_s": 3, "red_clearance_s": 3}).signals
    assert (signal.limits.yellow_s[0], signal.limits.clearance_s[1, 4]) == (3, 3)
    assert signal.shortened_clearances() == ["yellow"]


def test_next_sets_the_order(crossroads):
    program = [(NS, 30, 'next="2"'), (EW_YELLOW, 5, 'next="0"'), (NS_YELLOW, 4), (EW, 30, 'next="1"')]
    (signal,) = network_of(crossroads(program)).signals
    assert [step.state for step in signal.program.lap()] == [NS, NS_YELLOW, EW, EW_YELLOW]


def test_a_timetable_chooses_the_program(crossroads):
    waut = '<WAUT id="w" startProg="0" refTime="0"><wautSwitch time="100" to="own"/></WAUT>'
    waut += '<wautJunction wautID="w" junctionID="C"/>'
    for begin_s, program in ((0, "0"), (150, "own")):
        config = crossroads([(NS, 30), (EW, 30)], additional=waut, options=f'<begin value="{begin_s}"/>')
        assert network_of(config).signals[0].program.id == program


def test_ring_and_barrier_movements_become_phases(crossroads):
    legs = {"2": "GGgrrrrrrrrr", "6": "rrrrrrGGgrrr", "4": "rrrGGgrrrrrr", "8": "rrrrrrrrrGGg"}
    phases = "".join(
        f'<phase name="{n}" state="{s}" duration="99" minDur="7" maxDur="30" yellow="4" red="1"/>'
        for n, s in legs.items()
    )
    rings = '<param key="ring1" value="0,2,0,4"/><param key="ring2" value="0,6,0,8"/>'
    (signal,) = network_of(
        crossroads(additional=f'<tlLogic id="C" programID="n" type="NEMA">{rings}{phases}</tlLogic>')
    ).signals
    assert [phase.state for phase in signal.phases] == [NS, EW]
    assert (signal.limits.min_green_s[1], signal.limits.yellow_s[1], signal.limits.clearance_s[1, 4]) == (7, 4, 1)


def test_a_signal_that_is_off_keeps_its_own_logic(crossroads):
    network = network_of(crossroads(additional='<tlLogic id="C" programID="off" type="static"/>'))
    assert (network.signals, network.other_signals) == ((), ("C",))


def test_only_the_chosen_signals_are_controlled():
    everything = network_of("corridor")
    chosen = everything.signals[1].id
    assert [signal.id for signal in network_of("corridor", signals=[chosen]).signals] == [chosen]
    with pytest.raises(InputError, match="no working road signal 'nowhere'"):
        network_of("corridor", signals=["nowhere"])


def test_crossings_keep_their_walk_whatever_the_rules():
    (signal,) = network_of("junction", rules={"min_green_s": 3}).signals
    crossing = signal.links.is_crossing
    assert (signal.limits.min_green_s[crossing] == signal.own_limits.min_green_s[crossing]).all()
    assert (signal.limits.min_green_s[crossing] == 7).all()
    assert (signal.limits.min_green_s[~crossing] == 3).all()


def test_every_lane_gets_a_stop_line_loop_and_one_ten_seconds_before_it(crossroads):
    network = network_of(crossroads())
    assert len(network.loops) == 8
    for approach in network.approaches:
        ((stop,),), (advance,) = approach.stop_loops, approach.advances
        assert network.loops[stop].position_m + network.loops[stop].length_m == pytest.approx(
            approach.edge.getLength() - 1.1
        )
        assert advance.travel_s == pytest.approx(10, abs=0.01)


def test_own_loops_are_used_where_the_scenario_says_so(crossroads):
    loops = "".join(
        f'<e1Detector id="{id}" lane="NC_0" pos="{at}" file="NUL"/>' for id, at in (("near", -3), ("far", -80))
    )
    network = network_of(crossroads(additional=loops), loops="own")
    assert [loop.id for loop in network.loops] == ["near", "far"]
    assert [advance.distance_m for approach in network.approaches for advance in approach.advances] == pytest.approx(
        [80]
    )


def test_the_service_matrix_says_how_each_phase_serves_each_lane(crossroads):
    network = network_of(crossroads([(NS, 30), (NS_YELLOW, 4), (EW, 30), (EW_YELLOW, 4)]))
    assert [lane.id for lane in network.lanes] == ["EC_0", "NC_0", "SC_0", "WC_0"]
    served = np.array([[0, 1, 1, 0], [1, 0, 0, 1]])
    assert network.service["protected"].reshape(2, 4) == pytest.approx(0.8 * served)
    assert network.service["opposed"].reshape(2, 4) == pytest.approx(0.2 * served)
