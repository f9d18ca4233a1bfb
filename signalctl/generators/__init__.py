"""Scenarios made from a recipe: a grid of any size, and the random families that policies train on."""

from pathlib import Path

from signalctl.generators.recipes import Built, DesignRecipe, GridRecipe, RandomRecipe, Recipe

__all__ = ["Built", "DesignRecipe", "GridRecipe", "RandomRecipe", "Recipe", "build"]


def build(recipe: Recipe, folder: Path) -> Built:
    """Write the recipe's SUMO files into `folder`. The same recipe always gives the same bytes."""
    from signalctl.generators.designed import build_designed
    from signalctl.generators.grid import build_grid
    from signalctl.generators.random_scenario import build_random

    if isinstance(recipe, DesignRecipe):
        return build_designed(recipe, folder)
    return build_grid(recipe, folder) if isinstance(recipe, GridRecipe) else build_random(recipe, folder)
