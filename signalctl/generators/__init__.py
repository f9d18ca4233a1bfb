"""Scenarios made from a recipe: a grid of any size, and the random families that policies train on."""

from pathlib import Path

from signalctl.generators.recipes import ArterialRecipe, Built, DistrictRecipe, GridRecipe, RandomRecipe, Recipe

__all__ = ["ArterialRecipe", "Built", "DistrictRecipe", "GridRecipe", "RandomRecipe", "Recipe", "build"]


def build(recipe: Recipe, folder: Path) -> Built:
    """Write the recipe's SUMO files into `folder`. The same recipe always gives the same bytes."""
    from signalctl.generators.arterial import build_arterial
    from signalctl.generators.district import build_district
    from signalctl.generators.grid import build_grid
    from signalctl.generators.random_scenario import build_random

    match recipe:
        case GridRecipe():
            return build_grid(recipe, folder)
        case RandomRecipe():
            return build_random(recipe, folder)
        case ArterialRecipe():
            return build_arterial(recipe, folder)
        case DistrictRecipe():
            return build_district(recipe, folder)
