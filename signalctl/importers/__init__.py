"""From a count sheet or a map to a scenario. `scenarios.py` has the entry points."""
