"""The controller in SUMO, and beside SUMO's own NEMA type where both can run a timing."""

from itertools import groupby, pairwise
from statistics import mean
from xml.etree import ElementTree

import pytest

from signalctl.design.controller.fixed import fixed_steps
from signalctl.design.sumo_files import tl_logic
from signalctl.design.timing import Cabinet, Timing
from signalctl.episode import safety
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import play, trips_of
from signalctl.network.rings import Rings
from signalctl.scenario.spec import load
from signalctl.shield.audit import read_log
from signalctl.simulator.launch import OURS


class Run:
    def __init__(self, source, agent="shipped", backend="libsumo", **keys):
        self.site = Site.of(load(source, keys))
        control = agent if agent in ("shipped", "actuated") else "shield"
        with ControlLoop(self.site, 1, control=control, backend=backend) as loop:
            play(loop, agent)
            loop.finish()
            self.trips, self.violations = trips_of(loop), safety.figures(loop)["first_violations"]
            self.logs, self.controllers = read_log(loop.folder / f"{OURS}signals.xml"), loop.cabinets.controllers

    def greens(self, signal, link):
        changes = [(next(run)[0], lit) for lit, run in groupby(self.logs[signal], lambda entry: entry[1][link] == "G")]
        return [(start, end) for (start, lit), (end, _) in pairwise(changes) if lit]


def as_cabinet(path):
    """Rewrite a NEMA program as a cabinet. Returns the signal, and for each phase a link that it alone protects."""
    tree = ElementTree.parse(path)
    logic = tree.find("tlLogic")
    rings, given = Rings.of_nema(logic), {param.get("key"): param.get("value") for param in logic.iter("param")}
    phases, width = {}, len(rings.states[2])
    for phase in logic.iter("phase"):
        number, state = int(phase.get("name")), phase.get("state")
        phases[number] = rings.phases[number].model_dump(exclude_defaults=True) | {
            "protects": [str(link) for link in range(min(width, 14)) if state[link] == "G"],  # the rest are crossings
            "permits": [str(link) for link in range(width) if state[link] == "g"],
            "passage": phase.get("vehext"),
            "recall": "min" if str(number) in given["minRecall"].split(",") else "none",
            "dual_entry": number % 2 == 0,
            "detection_m": 20,
        }
    plan = {"cycle": rings.cycle_s, "offset": logic.get("offset"), "splits": rings.splits_s, "force_off": "floating"}
    cabinet = Cabinet(
        timing=Timing(phases=phases, rings=rings.sequence, plans={"am": plan} if rings.cycle_s else {}),
        links={str(link): [link] for link in range(width)},
        at_rest="".join("s" if "s" in letters else "r" for letters in zip(*rings.states.values(), strict=True)),
    )
    offset, steps = fixed_steps(cabinet, cabinet.plan_at(0))
    steps = [{"state": state, "duration": seconds} for state, seconds in steps]
    tree.getroot()[:] = [tl_logic(logic.get("id"), steps, program="ours", offset_s=offset, params=[cabinet.as_param()])]
    tree.write(path)
    return logic.get("id"), {number: int(phase["protects"][0]) for number, phase in phases.items()}


def side_by_side(config, end_s):
    theirs = Run(config, end_s=end_s)
    signal, links = as_cabinet(config.with_suffix(".add.xml"))
    ours = Run(config, end_s=end_s)
    assert ours.controllers
    assert not ours.violations
    return [(run, {n: run.greens(signal, link) for n, link in links.items()}) for run in (ours, theirs)]


def green_shares(greens, end_s):
    return {number: sum(end - start for start, end in each) / end_s for number, each in greens.items()}


def test_coordinated_it_agrees_with_sumos_nema(cases):
    config = cases / "dual-ring" / "nema.sumocfg"
    config.write_text(config.read_text().replace(",peds.rou.xml", ""))
    (ours, our_greens), (theirs, their_greens) = side_by_side(config, 1800)
    for number in (2, 6):
        assert [end for _, end in our_greens[number]] == [*range(49, 1800, 120)]
        assert [end for _, end in their_greens[number]][2:] == [*range(289, 1800, 120)]  # SUMO starts out of step
    assert green_shares(our_greens, 1800) == pytest.approx(green_shares(their_greens, 1800), abs=0.04)
    assert ours.trips["delay_s"] == pytest.approx(theirs.trips["delay_s"], rel=0.15)


@pytest.mark.parametrize("name", ["nema_leadlead", "nema_leadlag", "nema_yellows"])
def test_free_it_agrees_with_sumos_nema(cases, name):
    (ours, our_greens), (theirs, their_greens) = side_by_side(cases / "programs" / f"{name}.sumocfg", 900)
    assert green_shares(our_greens, 900) == pytest.approx(green_shares(their_greens, 900), abs=0.06)
    assert ours.trips["delay_s"] == pytest.approx(theirs.trips["delay_s"], rel=0.2)


JUNCTION = """
    at: [{x}, 0]
    approaches:
      EB: {{lanes: [L 60, TR]}}
      WB: {{lanes: [L 60, TR], crosswalk: true}}
      NB: {{lanes: [LT, R 40], right_on_red: true}}
      SB: {{lanes: [LTR]}}
    volumes: {{am: {{EBL: 90, EBT: 400, WBT: 400, WBL: 40, NBT: 60, NBR: 60, SBT: 80}}}}
    pedestrians: {{am: {{WB: 25}}}}
    phases:
      1: {{protects: WBL, yellow: 3.2, red: 1.4}}
      2: {{protects: [EBT, EBR], permits: EBL, yellow: 3.6, red: 1.7, recall: max, max_green: 60}}
      5: {{protects: EBL, yellow: 3.2, red: 1.4}}
      6: {{protects: [WBT, WBR], permits: WBL, yellow: 3.6, red: 1.7, recall: max, max_green: 60}}
      4: {{protects: [SBT, SBR], permits: SBL, yellow: 3.3, red: 2.1, dual_entry: true}}
      8: {{protects: [NBT, NBR], permits: NBL, crosswalks: WB, walk: 7, ped_clearance: 11, yellow: 3.3, red: 2.1}}
    plans:
      am: {{cycle: 80, offset: {offset}, reference: yellow, splits: {{1: 14, 2: 36, 4: 30, 5: 14, 6: 36, 8: 30}}}}
"""


@pytest.fixture
def street(tmp_path):
    junctions = "".join(f"\n  {name}:" + JUNCTION.format(x=x, offset=x // 20) for name, x in (("a", 0), ("b", 400)))
    (tmp_path / "design.yaml").write_text(f"units: metric\nperiods: {{am: 00:00-00:15}}\njunctions:{junctions}")
    return tmp_path / "design.yaml"


def yields(run, signal):
    return {green.end_s % 80 for green in run.controllers[signal].greens if green.phase == 2}


def test_shipped_runs_the_plan_from_loops_and_buttons(street):
    run = Run(street)
    cabinet, _ = run.site.network.cabinets["b"]
    assert not run.violations
    assert {end % 80 for _, end in run.greens("b", cabinet.links["EBT"][0])} == {20}
    walks, side_street = run.greens("b", cabinet.links["WB"][0]), run.greens("b", cabinet.links["SBT"][0])
    assert 0 < len(walks) < len(side_street)
    assert {end - start for start, end in walks} == {7}
    assert {green.reason for green in run.controllers["b"].greens} == {"gap-out", "force-off"}
    assert run.trips["delay_s"] < 60


def test_actuated_runs_the_same_phases_free(street):
    run = Run(street, "actuated")
    assert not run.violations
    assert mean(green.end_s - green.start_s for green in run.controllers["a"].greens if green.phase == 2) < 30
    assert "force-off" not in {green.reason for green in run.controllers["a"].greens}


@pytest.mark.parametrize("agent", ["max-pressure", "actuated"])
def test_a_signal_that_is_not_chosen_keeps_its_plan(street, agent):
    run = Run(street, agent, signals=["a"], end_s=400)
    assert yields(run, "b") == {20}
    assert ("a" in run.controllers) == (agent == "actuated")


def test_both_backends_show_the_same_lights(street):
    assert Run(street, end_s=150).logs == Run(street, backend="traci", end_s=150).logs
