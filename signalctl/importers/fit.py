"""How well a SUMO run of the imported scenario reproduces the counts."""

import csv
import math
import xml.etree.ElementTree as ET
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from signalctl.csv_file import as_text
from signalctl.importers.counts.window import Window
from signalctl.importers.movements import Located, Turn
from signalctl.importers.sumo_files import CONFIG
from signalctl.sumo_tools import run_tool

GOOD_GEH = 5
GOOD_SHARE = 0.85
GOOD_TOTAL_ERROR = 0.05


def geh(simulated_vph: float, counted_vph: float) -> float:
    """Geoffrey E. Havers' measure of the difference between two hourly flows."""
    total = simulated_vph + counted_vph
    return math.sqrt(2 * (simulated_vph - counted_vph) ** 2 / total) if total else 0.0


@dataclass(frozen=True)
class MovementFit:
    junction: str
    movement: str
    turn: Turn | None
    counted: int
    simulated: int
    geh: float


@dataclass(frozen=True)
class Fit:
    movements: list[MovementFit]

    @property
    def good_movements(self) -> int:
        return sum(movement.geh < GOOD_GEH for movement in self.movements)

    @property
    def total_error(self) -> float:
        return sum(each.simulated for each in self.movements) / sum(each.counted for each in self.movements) - 1

    @property
    def is_good(self) -> bool:
        return self.good_movements >= GOOD_SHARE * len(self.movements) and abs(self.total_error) <= GOOD_TOTAL_ERROR

    def __str__(self) -> str:
        figures = (
            f"GEH is under {GOOD_GEH} on {self.good_movements} of {len(self.movements)} movements"
            f" and the simulated total is {self.total_error:+.1%} from the count."
        )
        return figures if self.is_good else f"POOR FIT: {figures} Check the lanes and the signal plan."

    def write_csv(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["junction", "movement", "from_edge", "to_edge", "counted", "simulated", "geh"])
            for each in self.movements:
                names = map(as_text, [each.junction, each.movement, *(each.turn or ("", ""))])
                writer.writerow([*names, each.counted, each.simulated, f"{each.geh:.2f}"])


def measure_fit(folder: Path, window: Window, located: Located, warmup_s: int, seed: int) -> Fit:
    """Run the scenario under its own signal plan, and count vehicles at the stop line as the survey did."""
    passed: Counter[Turn] = Counter()
    with TemporaryDirectory() as scratch:
        log = Path(scratch, "routes.xml")
        output = ("--vehroute-output", log, "--vehroute-output.exit-times", "--vehroute-output.write-unfinished")
        run_tool("sumo", "-c", CONFIG, "--seed", seed, "--no-step-log", "--no-warnings", *output, cwd=folder)
        for route in ET.parse(log).iter("route"):
            exits_s = map(float, route.get("exitTimes", "").split())  # -1 for an edge that was not left
            turns = pairwise(route.attrib["edges"].split())
            passed.update(turn for turn, exit_s in zip(turns, exits_s, strict=False) if exit_s >= warmup_s)
    per_hour = 3600 / window.duration_s
    movements = []
    for (junction, movement), counted in window.counts.sum().items():
        turn = located.get((junction, movement))
        simulated = passed[turn] if turn else 0
        mismatch = geh(simulated * per_hour, counted * per_hour)
        movements.append(MovementFit(junction, movement, turn, int(counted), simulated, mismatch))
    return Fit(movements)
