"""Controllers, one per file. None needs torch."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from signalctl.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from signalctl.agents.base import Agent
    from signalctl.network.model import Network
    from signalctl.scenario.spec import Scenario

AgentFactory = Callable[["Network", "Scenario", "np.random.Generator"], "Agent"]

REFERENCES = ("shipped", "actuated")
"""SUMO runs these itself, without the shield."""
BUILT_IN = {
    "fixed-cycle": "signalctl.agents.fixed_cycle:FixedCycle",
    "max-pressure": "signalctl.agents.max_pressure:MaxPressure",
    "random": "signalctl.agents.random_phases:RandomPhases",
    "adaptive": "signalctl.agents.adaptive:Adaptive",
    "sotl": "signalctl.baselines.sotl:Sotl",
    "webster": "signalctl.baselines.webster:Webster",
    "advanced-mp": "signalctl.baselines.advanced_mp:AdvancedMaxPressure",
}
PRETRAINED = {path.parent.name: path for path in sorted(Path(__file__).parent.glob("pretrained/*/policy.safetensors"))}
"""The policies that come with signalctl, by the name of their folder."""
NAMES = (*REFERENCES, *BUILT_IN, *PRETRAINED)
DEFAULT_AGENTS = (*REFERENCES, "fixed-cycle", "max-pressure", "adaptive", "tmrl")


def find_agent(agent: str | Path | AgentFactory) -> AgentFactory:
    """What builds a shielded agent, from its name, a policy's folder, `package.module:Class` or the class itself."""
    if callable(agent):
        return agent
    agent = str(agent.absolute()) if isinstance(agent, Path) else agent
    if agent in PRETRAINED or (agent not in NAMES and agent and Path(agent).is_dir()):
        from signalctl.agents.policy import Policy

        return Policy.load(PRETRAINED.get(agent, agent))
    module, _, name = BUILT_IN.get(agent, agent).partition(":")
    if not name:
        known = ", ".join(NAMES)
        raise InputError(f"unknown agent '{agent}'; give one of {known}, a policy's folder or package.module:Class")
    if agent not in BUILT_IN and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return getattr(importlib.import_module(module), name)
    except Exception as error:
        raise InputError(f"agent '{agent}' cannot be loaded: {type(error).__name__}: {error}") from error


def __getattr__(name: str) -> Any:
    """`Agent` on demand, so that listing the agents does not load the compiler."""
    if name != "Agent":
        raise AttributeError(name)
    return importlib.import_module("signalctl.agents.base").Agent
