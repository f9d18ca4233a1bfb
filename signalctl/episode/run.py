"""One episode of one agent, from a scenario to a run folder."""

import operator
import platform
import traceback
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import numpy as np

from signalctl.agents import REFERENCES, AgentFactory, find_agent
from signalctl.agents.policy import POLICY_FILE, Policy
from signalctl.episode import folder, metrics, safety
from signalctl.episode.lock_ups import LockUps
from signalctl.episode.loop import BadRequest, Control, ControlLoop, Site
from signalctl.errors import InputError, SignalctlError
from signalctl.identity import file_digest
from signalctl.scenario.spec import BUNDLED, Scenario, load
from signalctl.sensing.faults import Faults
from signalctl.simulator.launch import OURS, sumo_options
from signalctl.simulator.simulator import Backend

FORMAT_VERSION = 1
QUEUE_SAMPLE_TICKS = 7  # shares no factor with the usual cycles, so the samples fall on every part of one


def check(scenario: Scenario, agents: Iterable[str | AgentFactory]) -> Site:
    """Refuse whatever can be known to be wrong without running SUMO."""
    site = Site.of(scenario)
    _ = site.fleet  # reads its models
    sumo_options(scenario, site.config, 0, Path("/"), Path(), str)
    Faults(scenario.detector_faults, site.network.loops, np.random.default_rng(0))
    for agent in agents:
        if agent not in REFERENCES:
            site.shield()
            _build(agent, site, np.random.default_rng(0))
    return site


def preload() -> None:
    """Import and compile what episodes need. Runs no simulation, so that forked children all start alike."""
    from signalctl.agents import BUILT_IN, PRETRAINED
    from signalctl.sensing.observation import Observation
    from signalctl.sensing.sensors import Sensors
    from signalctl.simulator.simulator import import_libsumo

    import_libsumo()
    site = Site.of(load(BUNDLED / "junction.yaml"))
    shield = site.shield()
    observation = Observation(site.network, Sensors(site.network, shield.signals), shield)
    for name in (*BUILT_IN, *PRETRAINED):
        _build(name, site, np.random.default_rng(0)).act(observation)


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
    with ControlLoop(site, seed, control=_control(agent), record=False) as loop:
        play(loop, agent)
        return trips_of(loop, finish(loop))


def finish(loop: ControlLoop) -> dict[str, str]:
    """Stop SUMO. Returns the class of each vehicle type, which its outputs do not give."""
    types = loop.simulator.api.vehicletype
    classes = {name: types.getVehicleClass(name) for name in types.getIDList()}
    loop.finish()
    return classes


def trips_of(loop: ControlLoop, classes: Mapping[str, str] | None = None) -> dict[str, Any]:
    """The trip figures of a finished episode, its `override_rate`, and the `steps` (simulated seconds) that it took."""
    figures = metrics.trip_figures(*_trip_records(loop, classes))
    return figures | {"override_rate": loop.override_rate, "steps": round(loop.time_s - loop.site.config.begin_s)}


def delays_of(loop: ControlLoop) -> list[tuple[float, float]]:
    """The due time and the delay of each vehicle that a finished episode counts."""
    return metrics.trip_delays(*_trip_records(loop, None))


def _trip_records(loop: ControlLoop, classes: Mapping[str, str] | None) -> tuple[Path, float, float, metrics.Context]:
    site = loop.site
    context = metrics.Context(site.config, loop.incidents.slowed_s, classes, site.scenario.occupants)
    return loop.folder / f"{OURS}tripinfo.xml", site.scored_from_s, loop.time_s, context


def run_episode(
    scenario: Scenario,
    agent: str | AgentFactory,
    seed: int,
    out: Path,
    backend: Backend = "libsumo",
    gui: bool = False,
    details: bool = False,
    events: bool = False,
) -> dict[str, Any]:
    """Run in this process and fill `out`, `result.json` last. A run that fails leaves `out` as it was.

    `details` adds what a report draws, and `events` a controller event log. They slow the run and leave its trips as
    they are.
    """
    site, seed = check(scenario, [agent]), operator.index(seed)
    if events and not site.network.signals:
        raise InputError(f"{scenario.name}: has no signal whose events could be logged")
    folder.check(out, site.config.inputs, events)
    hashes, queues = site.config.hashes() | _policy_hash(agent), metrics.QueueCounts()
    with ControlLoop(site, seed, control=_control(agent), backend=backend, gui=gui) as loop:
        roads = np.array([not lane.is_crossing for lane in site.network.lanes], bool)
        sample_at_s = site.scored_from_s + QUEUE_SAMPLE_TICKS
        recorder = _recorder(loop) if details and site.network.signals else None
        logger = _event_recorder(loop) if events else None
        lock_ups = LockUps(site.network.net, loop.simulator.api, loop.time_s)

        def watch() -> None:
            nonlocal sample_at_s
            lock_ups.watch(loop.time_s)
            if recorder:
                recorder.tick()
            if logger:
                logger.tick()
            if loop.time_s >= sample_at_s:
                sample_at_s += QUEUE_SAMPLE_TICKS
                queues.add(loop.truth.halting()[roads])

        play(loop, agent, watch)
        records = _trip_records(loop, finish(loop))
        folder.merge_logs(loop.folder)
        if recorder:
            recorder.save(delays_of(loop))
        if logger:
            logger.save()
        result = {
            "format_version": FORMAT_VERSION,
            "scenario": scenario.name,
            "agent": _name(agent),
            "seed": seed,
            **metrics.trip_figures(*records),
            **lock_ups.figures(),
            **metrics.incident_figures(loop.folder / f"{OURS}statistics.xml"),
            "junction_collisions_checked": site.config.flag("collision.check-junctions"),
            **queues.figures(),
            **(loop.fleet.figures() if loop.fleet else dict.fromkeys(metrics.FLEET_FIGURES)),
            **safety.figures(loop),
            "wall_s": loop.wall_s,
            "sumo_s": loop.simulator.stepping_s,
            "begin_s": site.config.begin_s,
            "end_s": loop.time_s,
            "signals": len(site.network.signals),
            "shielded": loop.shielded,
            "sensing": scenario.sensing,
            "notes": safety.notes(loop) + _notes(loop),
            "rules": scenario.rules.model_dump(),
            "settings": scenario.model_dump(mode="json"),
            "inputs": hashes,
            "versions": {
                "signalctl": version("signalctl"),
                "sumo": version("libsumo"),
                "python": platform.python_version(),
            },
        }
        folder.publish(loop.folder, out, result)
    return result


def _policy_hash(agent: str | AgentFactory) -> dict[str, str]:
    found = None if agent in REFERENCES else find_agent(agent)
    if isinstance(found, Policy) and Path(found.source).is_file():
        return {POLICY_FILE: file_digest(Path(found.source))}
    return {}


def _recorder(loop: ControlLoop) -> Any:
    from signalctl.episode.details.recorder import Recorder  # it needs pandas, which other runs can do without

    return Recorder(loop)


def _event_recorder(loop: ControlLoop) -> Any:
    from signalctl.episode.events.recorder import EventRecorder

    return EventRecorder(loop)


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


def _notes(loop: ControlLoop) -> list[str]:
    notes = loop.site.scenario.notes
    if dropped := (loop.folder / f"{OURS}sumo.log").read_bytes().count(b"should be sorted by departure time"):
        notes.append(f"SUMO dropped {dropped} trip(s) listed out of departure order")
    return notes
