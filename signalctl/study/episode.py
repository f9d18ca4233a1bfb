"""One episode of one agent, from a scenario to a run folder."""

import json
import operator
import platform
import shutil
import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import numpy as np

from signalctl.agents import REFERENCES, AgentFactory, find_agent
from signalctl.agents.policy import POLICY_FILE, Policy
from signalctl.errors import InputError, SignalctlError
from signalctl.files import check_out, spare_inputs, write_text
from signalctl.loop import BadRequest, Control, ControlLoop, Site
from signalctl.scenario.spec import BUNDLED, Scenario, load
from signalctl.sensing.faults import Faults
from signalctl.shield.audit import audit, read_log
from signalctl.simulator.launch import OURS, sumo_options
from signalctl.simulator.simulator import Backend
from signalctl.study import metrics
from signalctl.study.identity import file_digest

FORMAT_VERSION = 1
QUEUE_SAMPLE_TICKS = 7  # shares no factor with the usual cycles, so the samples fall on every part of one
MOST_LISTED_VIOLATIONS = 100
_KEPT = ("tripinfo.xml", "signals.xml", "statistics.xml", "sumo.log", "details.npz")


def check(scenario: Scenario, agents: Iterable[str | AgentFactory]) -> Site:
    """Refuse whatever can be known to be wrong without running SUMO."""
    site = Site.of(scenario)
    _ = site.fleet  # reads its models
    sumo_options(scenario, site.config, 0, Path("/"), Path(), str)
    Faults(scenario.detector_faults, site.network.loops, np.random.default_rng(0))
    for agent in agents:
        if agent not in REFERENCES:
            own = site_for(agent, site)
            own.shield()
            _build(agent, own, np.random.default_rng(0))
    return site


def site_for(agent: str | AgentFactory, site: Site) -> Site:
    found = None if agent in REFERENCES else find_agent(agent)
    found = found.func if isinstance(found, partial) else found
    return site.combined if getattr(found, "combines_phases", False) else site


def preload() -> None:
    """Import and compile what episodes need. Runs no simulation, so that forked children all start alike."""
    from signalctl.agents import BUILT_IN, PRETRAINED
    from signalctl.agents.jams import Jams
    from signalctl.sensing.observation import Observation
    from signalctl.sensing.sensors import Sensors
    from signalctl.simulator.simulator import import_libsumo

    import_libsumo()
    site = Site.of(load(BUNDLED / "junction.yaml"))
    shield = site.shield()
    observation = Observation(site.network, Sensors(site.network, shield.signals), shield)
    for name in (*BUILT_IN, *PRETRAINED):
        _build(name, site, np.random.default_rng(0)).act(observation)
    Jams(site.network, fixed_order=False).plan(0, observation)


def play(loop: ControlLoop, agent: str | AgentFactory, each_tick: Callable[[], None] = lambda: None) -> None:
    """Drive `loop` to its end with `agent`."""
    act = _build(agent, loop.site, loop.agent_rng).act if loop.shielded else None
    with loop.simulator.explained():
        while not loop.done:
            try:
                requests = act(loop.observation) if act else None
            except (Exception, SystemExit) as error:
                raise _agent_failed(agent, f"at {loop.time_s:g} s", error) from error
            try:
                loop.step(requests)
            except BadRequest as error:
                raise SignalctlError(f"agent '{_name(agent)}' at {loop.time_s:g} s asked for {error}") from None
            each_tick()


def score(site: Site, agent: str | AgentFactory, seed: int) -> dict[str, Any]:
    """The trip figures of one episode in this process, with no run folder, emissions or audit: for training."""
    with ControlLoop(site_for(agent, site), seed, control=_control(agent), record=False) as loop:
        play(loop, agent)
        loop.finish()
        return trips_of(loop)


def trips_of(loop: ControlLoop) -> dict[str, Any]:
    """The trip figures of a finished episode, its `override_rate`, and the `steps` (simulated seconds) that it took."""
    figures = metrics.trip_figures(loop.folder / f"{OURS}tripinfo.xml", loop.site.scored_from_s, loop.time_s)
    return figures | {"override_rate": loop.override_rate, "steps": round(loop.time_s - loop.site.config.begin_s)}


def run_episode(
    scenario: Scenario,
    agent: str | AgentFactory,
    seed: int,
    out: Path,
    backend: Backend = "libsumo",
    gui: bool = False,
    details: bool = False,
) -> dict[str, Any]:
    """Run in this process and fill `out`, `result.json` last. A run that fails leaves `out` as it was.

    `details` adds what a report draws. It slows the run and leaves its trips as they are.
    """
    site, seed = check(scenario, [agent]), operator.index(seed)
    check_out(out, (*_KEPT, "outputs", "result.json"), mark="result.json")
    spare_inputs((out / name for name in _KEPT), site.config.inputs)
    hashes, queues = site.config.hashes() | _policy_hash(agent), metrics.QueueCounts()
    with ControlLoop(site_for(agent, site), seed, control=_control(agent), backend=backend, gui=gui) as loop:
        roads = np.array([not lane.is_crossing for lane in site.network.lanes], bool)
        sample_at_s = site.scored_from_s + QUEUE_SAMPLE_TICKS
        recorder = _recorder(loop) if details and site.network.signals else None

        def watch() -> None:
            nonlocal sample_at_s
            if recorder:
                recorder.tick()
            if loop.time_s >= sample_at_s:
                sample_at_s += QUEUE_SAMPLE_TICKS
                queues.add(loop.truth.halting()[roads])

        play(loop, agent, watch)
        types = loop.simulator.api.vehicletype
        buses = {name for name in types.getIDList() if types.getVehicleClass(name) in ("bus", "coach")}
        loop.finish()
        _merge_logs(loop.folder)
        if recorder:
            recorder.save()
        result = {
            "format_version": FORMAT_VERSION,
            "scenario": scenario.name,
            "agent": _name(agent),
            "seed": seed,
            **metrics.trip_figures(loop.folder / f"{OURS}tripinfo.xml", site.scored_from_s, loop.time_s, buses),
            **metrics.incident_figures(loop.folder / f"{OURS}statistics.xml"),
            **queues.figures(),
            **(loop.fleet.figures() if loop.fleet else dict.fromkeys(metrics.FLEET_FIGURES)),
            **_safety_figures(loop),
            "wall_s": loop.wall_s,
            "sumo_s": loop.simulator.stepping_s,
            "begin_s": site.config.begin_s,
            "end_s": loop.time_s,
            "signals": len(site.network.signals),
            "shielded": loop.shielded,
            "sensing": scenario.sensing,
            "notes": _notes(loop, agent),
            "rules": scenario.rules.model_dump(),
            "settings": scenario.model_dump(mode="json"),
            "inputs": hashes,
            "versions": {
                "signalctl": version("signalctl"),
                "sumo": version("libsumo"),
                "python": platform.python_version(),
            },
        }
        _publish(loop.folder, out, result)
    return result


def _policy_hash(agent: str | AgentFactory) -> dict[str, str]:
    found = None if agent in REFERENCES else find_agent(agent)
    if isinstance(found, Policy) and Path(found.source).is_file():
        return {POLICY_FILE: file_digest(Path(found.source))}
    return {}


def _recorder(loop: ControlLoop) -> Any:
    from signalctl.study.details.recorder import Recorder  # it needs pandas, which other runs can do without

    return Recorder(loop)


def _control(agent: str | AgentFactory) -> Control:
    return cast(Control, agent) if agent in REFERENCES else "shield"


def _name(agent: str | AgentFactory) -> str:
    return agent if isinstance(agent, str) else getattr(agent, "__name__", type(agent).__name__)


def _build(agent: str | AgentFactory, site: Site, rng: np.random.Generator) -> Any:
    try:
        return find_agent(agent)(site.network, site.scenario, rng)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise _agent_failed(agent, "to start", error) from error


def _agent_failed(agent: str | AgentFactory, when: str, error: BaseException) -> SignalctlError:
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(place.filename).name}, line {place.lineno}"
    return SignalctlError(f"agent '{_name(agent)}' failed {when}: {type(error).__name__}: {error} ({where})")


def _safety_figures(loop: ControlLoop) -> dict[str, Any]:
    signals = loop.network.signals
    logs = read_log(loop.folder / f"{OURS}signals.xml") if signals else {}
    fixed_order = loop.shielded and loop.site.scenario.rules.phase_order == "fixed"
    audits = [audit(signal, logs[signal.id], loop.time_s, fixed_order) for signal in signals]
    violations = [violation for found in audits for violation in found.violations]
    return {
        "violations": len(violations),
        "violations_by_rule": dict(Counter(violation.rule for violation in violations)),
        "first_violations": [violation._asdict() for violation in violations[:MOST_LISTED_VIOLATIONS]],
        "longest_red_s": max((found.longest_red_s for found in audits), default=None),
        "override_rate": loop.override_rate,
    }


def _notes(loop: ControlLoop, agent: str | AgentFactory) -> list[str]:
    """What a reader must know before comparing this run's figures."""
    notes = []
    if loop.shielded:
        cut = Counter(what for signal in loop.network.signals for what in signal.shortened_clearances())
        notes += [
            f"the rules make the {what} shorter than the program's at {count} signal(s)" for what, count in cut.items()
        ]
        if added := [signal.id for signal in loop.network.signals if signal.phases != signal.own_phases]:
            notes.append(f"{_name(agent)} may show combined phases at {len(added)} signal(s), as `inspect` lists them")
        if loop.network.tick_s >= 1.5:
            notes.append(f"decisions came every {loop.network.tick_s:g} s, and the estimates are tuned for one second")
        if loop.site.scenario.sensing == "ideal":
            notes.append("ideal sensing: the agent saw every vehicle, not only the loops")
    if dropped := (loop.folder / f"{OURS}sumo.log").read_bytes().count(b"should be sorted by departure time"):
        notes.append(f"SUMO dropped {dropped} trip(s) listed out of departure order")
    return notes


def _merge_logs(folder: Path) -> None:
    if (warnings := folder / f"{OURS}sumo.warnings").exists():
        with (folder / f"{OURS}sumo.log").open("ab") as log:
            log.write(warnings.read_bytes())


def _publish(folder: Path, out: Path, result: dict[str, Any]) -> None:
    """The scenario's own outputs, such as its detectors' files, go to `outputs/`."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "result.json").unlink(missing_ok=True)
    for file in folder.iterdir():
        if not file.name.startswith(OURS):
            (out / "outputs").mkdir(exist_ok=True)
            shutil.move(file, out / "outputs" / file.name)
        elif (name := file.name.removeprefix(OURS)) in _KEPT:
            shutil.move(file, out / name)
    write_text(out / "result.json", json.dumps(result, indent=1))
