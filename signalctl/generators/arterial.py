"""A random arterial as US agencies build them: bays, NEMA's dual ring, and an actuated-coordinated plan."""

from pathlib import Path
from typing import NamedTuple

from signalctl.design import names, webster
from signalctl.design.model import Design
from signalctl.design.writer import write_design
from signalctl.generators.draws import Draws
from signalctl.generators.loading import loaded
from signalctl.generators.random_scenario import SATURATION
from signalctl.generators.recipes import ArterialRecipe, Built, Load
from signalctl.generators.sketch import Keys, Sketch

LOADS: dict[Load, int] = {"light": 20, "moderate": 35, "heavy": 32, "oversaturated": 13}
SIGNALS = {1: 20, 2: 27, 3: 27, 4: 16, 5: 10}
SPACING_M, BAY_M = (150, 1000), (25, 120)
CLEARANCE_S = (5, 8)
KM_PER_MILE = 1.609344
PHASES = {"EB": (5, 2), "WB": (1, 6), "NB": (3, 8), "SB": (7, 4)}
"""Each approach's arrow and through phase."""
TO_THE_RIGHT = {"EB": "NB", "NB": "WB", "WB": "SB", "SB": "EB"}
"""The approach whose leg a right turn takes."""


class Street(NamedTuple):
    through_lanes: int
    speed_mph: int
    left_turn: str
    lane_vph: float
    turning: float
    """The weight of each turn off it, where going straight on has 1."""


def build_arterial(recipe: ArterialRecipe, folder: Path) -> Built:
    design, load = arterial_design(recipe)
    return Built(write_design(design, folder, f"arterial {recipe.seed}").sumocfg, load=load)


def arterial_design(recipe: ArterialRecipe) -> tuple[Design, Load]:
    draws = Draws(f"arterial {recipe.seed}")
    drawn_load = draws.pick(LOADS)  # even when given, so that one seed is the same street at every load
    load = recipe.load or drawn_load
    sketch = _sketch(draws)
    return loaded(sketch, draws.uniform(*SATURATION[load]), recipe.duration_s), load


def _sketch(draws: Draws) -> Sketch:
    sketch = Sketch(
        cycle_range_s=(draws.choice((60, 70, 80, 90)), draws.choice((110, 120, 130, 150))),
        trucks_percent=draws.choice((1, 2, 2, 4, 8)),
        saturation_vph=draws.choice((1750, 1900, 1900, 1950)),
    )
    lanes, speed_mph = draws.choice((2, 2, 3)), draws.choice((35, 40, 40, 45, 45, 50, 55))
    crosswalk_per_hour = draws.pick({0: 20, 3: 45, 10: 23, 30: 12})
    plan = {"force_off": draws.choice(("fixed", "floating")), "yield_point": draws.choice(("single", "flexible"))}
    east_m = 0
    for number in range(1, draws.pick(SIGNALS) + 1):
        _Junction(sketch, f"j{number}", draws).lay(east_m, lanes, speed_mph, crosswalk_per_hour, plan)
        east_m += round(draws.log_uniform(*SPACING_M))
    order = list(sketch.junctions)
    for heading, passed in (("EB", order), ("WB", order[::-1])) if draws.chance(0.35) else ():
        sketch.bus_lines[heading] = {
            "route": [f"{name}/{heading}T" for name in passed],
            "stops": [name for name in passed if draws.chance(0.6)],
            "headway": draws.randrange(300, 901, 60),
        }
    return sketch


class _Junction:
    def __init__(self, sketch: Sketch, name: str, draws: Draws) -> None:
        self.sketch, self.name, self.draws = sketch, name, draws
        self.approaches: dict[str, Keys] = {}
        self.phases: dict[int, Keys] = {}
        self.rings = [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
        self.kind = draws.pick({"arterial": 30, "collector": 30, "split": 15, "tee": 25})
        self.headings = ["EB", "WB", *([draws.choice(("NB", "SB"))] if self.kind == "tee" else ["NB", "SB"])]

    def lay(self, east_m: int, lanes: int, speed_mph: int, crosswalk_per_hour: float, plan: Keys) -> None:
        draws = self.draws
        if self.kind == "arterial":
            main = Street(lanes, speed_mph, draws.pick({"protected": 65, "both": 35}), 400, 0.18)
            side = Street(draws.choice((2, 2, 3)), draws.choice((35, 40, 45)), main.left_turn, 320, 0.22)
        else:
            main = Street(lanes, speed_mph, draws.pick({"protected": 35, "both": 45, "permitted": 20}), 400, 0.07)
            left_turn = draws.pick({"permitted": 60, "both": 40}) if self.kind == "collector" else "split"
            side = Street(1, draws.choice((25, 30, 35)), left_turn, draws.log_uniform(100, 350), 0.8)
        self._lay_street(main, self.headings[:2], barrier=0)
        self._lay_street(side, self.headings[2:], barrier=1)
        for heading in self.headings:
            if crosswalk_per_hour and draws.chance(0.85):
                self.sketch.people_per_hour[self.name, heading] = round(crosswalk_per_hour * draws.uniform(0.4, 1.6), 1)
        for heading in self.headings:
            # A right turn goes with the arrow of the street that it enters.
            arrow = self.phases.get(PHASES[TO_THE_RIGHT[heading]][0])
            if arrow and self.approaches[heading]["lanes"][-1].startswith("R") and draws.chance(0.25):
                arrow["protects"].append(f"{heading}R")
        timing = {"phases": self.phases, "rings": self.rings, "plans": {"day": plan}}
        self.sketch.junctions[self.name] = {"at": (east_m, 0), "approaches": self.approaches, **timing}

    def _lay_street(self, street: Street, headings: list[str], barrier: int) -> None:
        draws = self.draws
        through = self._clearance(webster.yellow_s(street.speed_mph * KM_PER_MILE / 3.6))
        through["min_green"] = draws.choice((5, 6, 8, 10) if barrier and self.kind != "arterial" else (10, 10, 15, 20))
        through |= {"dual_entry": street.left_turn != "split"} if barrier else {"recall": "min"}
        arrow = self._clearance(draws.uniform(3, 4)) | {"min_green": draws.choice((5, 5, 6, 8)), "passage": 2}
        for heading in headings:
            movements = [heading + turn for turn in self._lay_approach(street, heading)]
            lefts = [name for name in movements if name.endswith("L") and street.left_turn != "split"]
            self.phases[PHASES[heading][1]] = through | {
                "protects": [name for name in movements if name not in lefts],
                "permits": [] if street.left_turn == "protected" else lefts,
            }
            if lefts and street.left_turn != "permitted":
                self.phases[PHASES[heading][0]] = arrow | {"protects": lefts}
        if street.left_turn == "split":
            self.rings[0][barrier], self.rings[1][barrier] = [4, 8], []
        elif street.left_turn == "protected" and draws.chance(0.5):  # lagging would trap a permitted turn
            draws.choice(self.rings)[barrier].reverse()

    def _clearance(self, yellow_s: float) -> Keys:
        yellow_s = round(2 * yellow_s) / 2
        total_s = min(max(yellow_s + self.draws.choice((1, 1.5, 2, 2.5, 3)), CLEARANCE_S[0]), CLEARANCE_S[1])
        return {"yellow": yellow_s, "red": total_s - yellow_s}

    def _lay_approach(self, street: Street, heading: str) -> list[str]:
        """Returns its turns."""
        draws, right = self.draws, TO_THE_RIGHT[heading]
        legs = {"L": names.OPPOSITE[right], "T": names.OPPOSITE[heading], "R": right}
        weights = {turn: draws.lognormvariate(0, 0.35) for turn, leg in legs.items() if leg in self.headings}
        weights = {turn: weight * (1 if turn == "T" else street.turning) for turn, weight in weights.items()}
        lanes = ["T"] * street.through_lanes if "T" in weights else ["L"]
        if "L" in weights:
            dual = street.left_turn in ("protected", "split") and draws.chance(0.5 if self.kind == "arterial" else 0.15)
            weights["L"] *= 1.5 if dual else 0.4 if street.left_turn == "permitted" else 1
            # The busier the turn, the longer its bay.
            shortest_m = 60 if dual or self.kind == "arterial" else BAY_M[0]
            lanes[:0] = [f"L {draws.randint(shortest_m, BAY_M[1])}"] * (dual + ("T" in weights))
        if "R" in weights and ("T" not in weights or draws.chance(0.6 if self.kind == "arterial" else 0.35)):
            lanes.append(f"R {draws.randint(BAY_M[0], 90)}")
        elif "R" in weights:
            lanes[-1] = "TR"
        speed = round(street.speed_mph * KM_PER_MILE, 1)
        self.approaches[heading] = {"lanes": lanes, "speed": speed, "right_on_red": draws.chance(0.9)}
        way = self.name, heading
        self.sketch.turning[way] = weights
        self.sketch.entering_vph[way] = street.through_lanes * street.lane_vph * draws.lognormvariate(0, 0.25)
        return list(weights)
