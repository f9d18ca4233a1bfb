"""What a study asks of its workers. Only they import the simulator and the user's agents."""

import json
import sys
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from signalctl import identity
from signalctl.agents import NAMES, find_agent
from signalctl.errors import SignalctlError
from signalctl.output import Kind, Output
from signalctl.scenario.spec import Scenario
from signalctl.study.plan import Case, Contender
from signalctl.study.store import AGENT_FILES


@dataclass(frozen=True)
class Inputs:
    """The files behind a scenario or an agent, a digest of all that defines it, and when the files last changed."""

    files: tuple[Path, ...]
    digest: str
    stamps: tuple[tuple[int, int], ...]
    complete: bool = True
    """False for a user's own agent, which may depend on anything."""

    def changed_file(self) -> Path | None:
        return next((file for file, was in zip(self.files, self.stamps, strict=True) if _stamp(file) != was), None)


def _stamp(file: Path) -> tuple[int, int]:
    return (file.stat().st_mtime_ns, file.stat().st_size) if file.exists() else (0, 0)


def _inputs(files: list[Path], *definition: object) -> Inputs:
    stamps = tuple(map(_stamp, files))
    return Inputs(tuple(files), identity.digest(identity.files_digest(files), definition), stamps)


@dataclass(frozen=True)
class Run:
    scenario: Scenario
    agent: Contender
    seed: int
    backend: Literal["libsumo", "traci"]
    known_files: tuple[Path, ...] = ()
    """Those that its identity covers."""
    details: bool = False


def preload() -> None:
    from signalctl.episode import run as episode

    episode.preload()
    _read_files()  # From now, since an agent's module may read a file as the request that names it arrives.


def preload_recorder() -> None:
    from signalctl.episode.details import recorder, tracker  # noqa: F401

    tracker.preload()
    preload()


_read_files = cache(identity.ReadFiles)


def checked_case(agents: list[Contender], case: Case) -> Inputs:
    from signalctl.episode import run as episode

    scenario = case.scenario
    try:
        config = episode.check(scenario, agents).config
    except SignalctlError as error:
        raise type(error)(f"{case.label}: {error}") from None
    # Validating again spells a default as it would be spelled if given: 1.0, not 1.
    spelled = Scenario.model_validate(scenario.model_dump())
    keys = spelled.model_dump(mode="json", exclude={"sumocfg", "design", "description"})
    return _inputs(config.inputs, keys, config.hashes(), config.options)


def agent_inputs(agent: Contender) -> Inputs:
    if agent in NAMES:
        return _inputs([], agent)
    if isinstance(agent, str) and (policy := Path(agent).absolute()).exists():
        # Checkpoints in subfolders are not the policy.
        return _inputs(sorted(path for path in (policy, *policy.glob("*")) if path.is_file()))
    top_module = find_agent(agent).__module__.partition(".")[0]
    files = identity.user_modules()
    if top_module not in ("__main__", "signalctl", *sys.stdlib_module_names) and top_module in sys.modules:
        # Its whole package counts, which may be installed, or import some modules only when it needs them.
        package = vars(sys.modules[top_module])
        files |= {file for folder in package.get("__path__", []) for file in Path(folder).rglob("*.py")}
        files |= {Path(package["__file__"])} if package.get("__file__") else set()
    definition = agent if isinstance(agent, str) else identity.class_digest(agent)
    return replace(_inputs(sorted(files), definition), complete=False)


def episode_in(out: Path, run: Run, gui: bool = False, events: bool = False) -> dict[str, Any]:
    from signalctl.episode.run import run_episode

    return run_episode(run.scenario, run.agent, run.seed, out, run.backend, gui, run.details, events)


def episode_files(run: Run) -> dict[str, bytes]:
    """Run one episode and return its folder's content, so that only the caller ever writes to the study's folder."""
    read = _read_files() if callable(run.agent) or ":" in run.agent else None
    with tempfile.TemporaryDirectory() as out:
        episode_in(Path(out), run)
        written = (Path(out, name) for name in Output(Path(out), Kind.RUN).ours())
        files = {str(path.relative_to(out)): path.read_bytes() for path in written}
    if read:
        digests = read.digests(known=run.known_files)
        files[AGENT_FILES] = json.dumps({"format_version": 1, "sha256": digests}, indent=2).encode()
    return files
