"""Scenarios made from a recipe: a grid of any size, and the wide random family that policies train on."""

from pathlib import Path

from signalctl.generators.recipes import Built, GridRecipe, RandomRecipe, Recipe

__all__ = ["Built", "GridRecipe", "RandomRecipe", "Recipe", "build"]


def build(recipe: Recipe, folder: Path) -> Built:
    """Write the recipe's SUMO files into `folder`. The same recipe always gives the same bytes."""
    from signalctl.generators.grid import build_grid
    from signalctl.generators.random_scenario import build_random

    return build_grid(recipe, folder) if isinstance(recipe, GridRecipe) else build_random(recipe, folder)
