"""The SUMO files of a scenario that brings none of its own."""

from pathlib import Path

from signalctl.scenario.cached import built_design, built_recipe
from signalctl.scenario.spec import Incident, Scenario


def built(scenario: Scenario) -> tuple[Path, tuple[Incident, ...]]:
    """The configuration, and the incidents that a generator drew."""
    if scenario.design:
        return built_design(scenario.design).sumocfg, ()
    assert scenario.generate is not None
    made = built_recipe(scenario.generate)
    return made.sumocfg, tuple(map(Incident.model_validate, made.incidents))
