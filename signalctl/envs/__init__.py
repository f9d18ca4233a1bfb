"""The control loop as Gymnasium, PettingZoo and Stable-Baselines3 environments. They need the `train` extra."""

import pkgutil
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signalctl.envs.export import save_policy
    from signalctl.envs.model_agent import as_agent
    from signalctl.envs.parallel import parallel_env
    from signalctl.envs.single import SignalEnv
    from signalctl.envs.vector import SignalVecEnv

__all__ = ["SignalEnv", "SignalVecEnv", "as_agent", "parallel_env", "save_policy"]

_MODULES = {
    "SignalEnv": "single",
    "parallel_env": "parallel",
    "SignalVecEnv": "vector",
    "save_policy": "export",
    "as_agent": "model_agent",
}

with suppress(ModuleNotFoundError):
    import gymnasium

    gymnasium.register("signalctl/Signal-v0", "signalctl.envs.single:SignalEnv", kwargs={"scenario": "junction"})


def __getattr__(name: str) -> Any:
    """Import on first use: only Stable-Baselines3 needs torch, which an environment's worker can do without."""
    if name not in _MODULES:
        raise AttributeError(f"module 'signalctl.envs' has no attribute '{name}'")
    try:
        return pkgutil.resolve_name(f"signalctl.envs.{_MODULES[name]}:{name}")
    except ModuleNotFoundError as error:
        raise ImportError(f"{name} needs {error.name}: install signalctl's `train` extra") from error
