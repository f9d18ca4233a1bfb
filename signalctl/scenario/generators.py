"""Building a scenario's `generate` recipe from Python."""

from signalctl.generators import GridRecipe, RandomRecipe, build

__all__ = ["GridRecipe", "RandomRecipe", "build"]
