"""How well a SUMO run of the imported scenario reproduces the counts."""

import csv
import math
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from signalctl.csv_file import as_text
from signalctl.sumo_tools import run_tool

Turn = tuple[str, str]
"""The network edges before and after a junction."""
Located = dict[tuple[str, str], Turn]
"""Where each counted (junction, movement) lies in the network."""
Simulate = Callable[[Path, int], AbstractContextManager[Path]]
"""Runs a SUMO configuration with a seed and ROUTE_OUTPUT, and yields the file of routes."""

ROUTES = "routes.xml"
ROUTE_OUTPUT = {
    "vehroute-output": ROUTES,
    "vehroute-output.exit-times": "true",
    "vehroute-output.write-unfinished": "true",
    "max-depart-delay": "300",  # a longer queue at the edge adds no vehicle at a stop line, and slows SUMO greatly
}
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
        return sum(each.simulated for each in self.movements) / (sum(each.counted for each in self.movements) or 1) - 1

    @property
    def is_good(self) -> bool:
        return self.good_movements >= GOOD_SHARE * len(self.movements) and abs(self.total_error) <= GOOD_TOTAL_ERROR

    def __str__(self) -> str:
        figures = (
            f"As imported, GEH is under {GOOD_GEH} on {self.good_movements} of {len(self.movements)} movements"
            f" and the simulated total is {self.total_error:+.1%} from the count."
        )
        if (worst := max(self.movements, key=lambda each: each.geh)).geh >= GOOD_GEH:
            figures += f" The worst is {worst.movement} at {worst.junction}, with {worst.simulated} of {worst.counted}."
        return figures if self.is_good else f"POOR FIT. {figures} Check the lanes and the signal plan."

    def write_csv(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["junction", "movement", "from_edge", "to_edge", "counted", "simulated", "geh"])
            for each in self.movements:
                names = map(as_text, [each.junction, each.movement, *(each.turn or ("", ""))])
                writer.writerow([*names, each.counted, each.simulated, f"{each.geh:.2f}"])


@contextmanager
def plain_sumo(sumocfg: Path, seed: int, signals: bool = True) -> Iterator[Path]:
    """The signals run the programs in the network. Without them, SUMO's mesoscopic model is far quicker."""
    with TemporaryDirectory() as scratch:
        options = ROUTE_OUTPUT | {"vehroute-output": str(Path(scratch, ROUTES)), "seed": str(seed)}
        options |= {"time-to-teleport": "-1", "ignore-junction-blocker": "30", "mesosim": str(not signals).lower()}
        words = [word for key, value in options.items() for word in (f"--{key}", value)]
        run_tool("sumo", "-c", sumocfg.name, "--no-step-log", "--no-warnings", *words, cwd=sumocfg.parent)
        yield Path(scratch, ROUTES)


def measure_fit(
    run: AbstractContextManager[Path],
    counted: Mapping[tuple[str, str], float],
    located: Located,
    spans_s: Sequence[tuple[int, int]],
) -> Fit:
    """Count vehicles at the stop line within these times, as the survey did."""
    turns = set(located.values())
    stop_lines = {before for before, _ in turns}
    passed: Counter[Turn] = Counter()
    with run as log:
        for _, vehicle in ET.iterparse(log):
            if vehicle.tag != "vehicle":
                continue
            route, before = vehicle.findall(".//route")[-1], ""
            exits_s = map(float, route.get("exitTimes", "").split())  # -1 for an edge that was not left
            for edge, exit_s in zip_longest(route.attrib["edges"].split(), exits_s, fillvalue=-1):
                if (turn := (before, str(edge))) in turns:  # a roundabout's ring may have come between
                    passed[turn], before = passed[turn] + 1, ""
                if edge in stop_lines:
                    before = str(edge) if any(begin_s <= float(exit_s) < end_s for begin_s, end_s in spans_s) else ""
            vehicle.clear()
    per_hour = 3600 / sum(end_s - begin_s for begin_s, end_s in spans_s)
    movements = []
    for key, count in counted.items():
        simulated = passed[located[key]] if key in located else 0
        mismatch = geh(simulated * per_hour, count * per_hour)
        movements.append(MovementFit(*key, located.get(key), round(count), simulated, mismatch))
    return Fit(movements)
