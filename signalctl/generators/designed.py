"""The random networks that are drawn as designs."""

from pathlib import Path

from signalctl.design.model import Design
from signalctl.design.writer import write_design
from signalctl.generators.arterial import random_arterial
from signalctl.generators.draws import Draws
from signalctl.generators.loading import loaded
from signalctl.generators.random_scenario import SATURATION
from signalctl.generators.recipes import Built, DesignRecipe, Load

SKETCHES = {"arterial": random_arterial}
LOADS: dict[str, dict[Load, int]] = {"arterial": {"light": 20, "moderate": 35, "heavy": 32, "oversaturated": 13}}


def random_design(recipe: DesignRecipe) -> tuple[Design, Load]:
    draws = Draws(f"{recipe.kind} {recipe.seed}")
    # Drawn even when given, so that one seed is the same streets at every load.
    drawn_load = draws.pick(LOADS[recipe.kind])
    load = recipe.load or drawn_load
    sketch = SKETCHES[recipe.kind](draws)
    return loaded(sketch, draws.uniform(*SATURATION[load]), recipe.duration_s), load


def build_designed(recipe: DesignRecipe, folder: Path) -> Built:
    design, load = random_design(recipe)
    return Built(write_design(design, folder, f"{recipe.kind} {recipe.seed}").sumocfg, load=load)
