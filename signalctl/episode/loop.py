"""The control loop: simulator -> loops -> observation -> (an agent, outside) -> shield -> simulator."""

import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from signalctl.episode.cabinets import Cabinets
from signalctl.errors import InputError
from signalctl.network.model import Network, read_network
from signalctl.scenario.config import DRAIN_S, SumoConfig, read_config
from signalctl.scenario.spec import Scenario
from signalctl.sensing import ideal
from signalctl.sensing.faults import Faults
from signalctl.sensing.observation import Observation
from signalctl.sensing.sensors import Sensors
from signalctl.shield.shield import Shield, with_room
from signalctl.simulator import launch
from signalctl.simulator.additions import write_additions
from signalctl.simulator.incidents import Incidents, lanes_of
from signalctl.simulator.simulator import Backend, Simulator
from signalctl.simulator.truth import Truth
from signalctl.simulator.unseen import Unseen

if TYPE_CHECKING:
    from signalctl.driving.fleet import FleetModels

MAX_SEED = 2**31 - 1
FIRST_TRAINING_SEED = 1_000_000  # learners draw from here up, far from the seeds that comparisons use
Control = Literal["shield", "shipped", "actuated"]


class BadRequest(ValueError):
    """What was asked of the shield is not one phase number per signal. The lights have not changed."""


@dataclass(frozen=True)
class Site:
    """A scenario with its files read. Any number of episodes can start from one."""

    scenario: Scenario
    config: SumoConfig
    network: Network

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        config = read_config(scenario)
        network = read_network(scenario, config)
        if scenario.rules.max_cycle_s is None:
            network = with_room(network, scenario.rules.phase_order == "fixed")
        site = cls(scenario, config, network)
        for incident in config.incidents:
            lanes_of(incident, site.network.net)
        if site.scored_from_s >= site.closing_s:
            raise InputError(
                f"{scenario.name}: the run begins at {config.begin_s:g} s with {scenario.warmup_s:g} s of warm-up, so "
                f"it cannot end at {site.closing_s:g} s (the end is a simulation time, not a duration)"
            )
        return site

    @property
    def end_s(self) -> float | None:
        return self.config.end_s if self.scenario.end_s is None else self.scenario.end_s

    @property
    def scored_from_s(self) -> float:
        return self.config.begin_s + self.scenario.warmup_s

    @cached_property
    def closing_s(self) -> float:
        """The end; without one, the latest time until which the network is left to empty."""
        return self.config.last_departure_s() + DRAIN_S if self.end_s is None else self.end_s

    @cached_property
    def fleet(self) -> "FleetModels | None":
        if self.scenario.fleet is None:
            return None
        from signalctl.driving.fleet import FleetModels

        return FleetModels.of(self.scenario.fleet)

    def shield(self) -> Shield:
        """A shield at the start of a run. Raises InputError if the rules cannot all hold."""
        return self._unused_shield.copy()

    @cached_property
    def _unused_shield(self) -> Shield:
        return Shield(self.network, self.scenario.rules.phase_order == "fixed")


class ControlLoop:
    """One episode, stepped from outside: read `observation`, then `step` with a phase per signal, until `done`.

    `control` other than "shield" leaves the lights to SUMO or, where a signal has a cabinet, to our own controller.
    `record` adds the signal log and emissions, which training can do without; `options` are further SUMO options.
    SUMO's outputs are in `folder` from `finish()` until `close()`.
    """

    def __init__(
        self,
        site: Site,
        seed: int,
        *,
        control: Control = "shield",
        backend: Backend = "libsumo",
        gui: bool = False,
        record: bool = True,
        options: Mapping[str, str] | None = None,
    ) -> None:
        if not 0 <= seed <= MAX_SEED:
            raise InputError(f"seed {seed}: must be between 0 and {MAX_SEED}")
        scenario, config, network = site.scenario, site.config, site.network
        self.site, self.network, self.seed = site, network, seed
        self.control, self.shielded = control, control == "shield"
        self.done = False
        self.presses: list[tuple[float, int]] = []
        """Each second in which a push button was pressed, with its crossing's place in `network.lanes`."""
        fault_rng, self.agent_rng = np.random.default_rng(seed).spawn(2)
        if self.shielded:
            self.shield = site.shield()
            self.sensors = Sensors(network, self.shield.signals)
            self.observation = Observation(network, self.sensors, self.shield)
            self.observation.time_s = config.begin_s
        self._faults = Faults(scenario.detector_faults, network.loops, fault_rng) if scenario.detector_faults else None
        self._worth_in_cars = scenario.worth_in_cars
        self._ideal = scenario.sensing == "ideal"
        self._signal_ids = [signal.id for signal in network.signals]
        self._closing_s, self._open_ended = site.closing_s, site.end_s is None

        sensed = network.loops if self.shielded else ()
        shielded, free = (self._signal_ids if control == kind else () for kind in ("shield", "actuated"))
        self.cabinets = Cabinets(network, config.begin_s, shielded, free, first_loop=len(sensed))

        self._scratch = tempfile.TemporaryDirectory(prefix="signalctl-")
        self.folder = Path(self._scratch.name).resolve()
        added = self.folder / f"{launch.OURS}add.xml"
        types = site.fleet.vehicle_types if site.fleet else []
        write_additions(
            added,
            replace(network, loops=sensed + self.cabinets.loops),
            loops=True,
            actuated=control == "actuated",
            log_signals=record,
            vehicle_types=types,
        )
        settings = launch.sumo_options(
            scenario, config, seed, self.folder, added, partial(launch.plain_name, self.folder)
        )
        settings |= {"device.emissions.probability": "1"} if record else {}
        log = self.folder / f"{launch.OURS}sumo.log"
        self._started = time.perf_counter()
        self.wall_s = 0.0
        """From SUMO's start to its close."""
        self.simulator = Simulator(config, settings | dict(options or {}), log, len(sensed), backend, gui)
        self.cabinets.connect(self.simulator)
        self._unseen = Unseen(sensed, self.simulator.api)
        self.truth = Truth(network, self.simulator.api)
        self.incidents = Incidents(config.incidents, network.net, self.simulator.api)
        self.fleet = site.fleet and site.fleet.start(self.simulator.api, seed, config.tick_s)

    @property
    def time_s(self) -> float:
        return self.simulator.time_s

    @property
    def override_rate(self) -> float | None:
        """The share of requests so far that the shield overrode."""
        requests = self.shield.tick * len(self._signal_ids) if self.shielded else 0
        return float(self.shield.signals["overrides"].sum() / requests) if requests else None

    def step(self, requests: ArrayLike | None = None) -> None:
        """Ask for a phase at each signal, and run one tick. Raises BadRequest for anything else."""
        simulator, start_s = self.simulator, self.simulator.time_s
        if self.shielded:
            for number, state in self._shielded(requests):
                simulator.show(self._signal_ids[number], state)
        if self.cabinets.controllers:
            self.cabinets.step()
        self.incidents.advance_to(start_s)
        events = simulator.advance()
        if self.fleet:
            self.fleet.tick()
        if self.shielded:
            self._sense(start_s, simulator.time_s, events)
        self.done = simulator.time_s >= self._closing_s or (self._open_ended and simulator.is_empty())

    def _shielded(self, requests: ArrayLike | None) -> list[tuple[int, str]]:
        try:
            asked = np.asarray(requests)
            if asked.shape != (len(self._signal_ids),) or (asked.dtype.kind not in "iu" and asked.size):
                raise ValueError(f"expected {len(self._signal_ids)} whole numbers, one phase per signal")
            return self.shield.apply(np.ascontiguousarray(asked, np.int64))
        except ValueError as error:
            raise BadRequest(f"{requests!r:.80}: {error}") from None

    def _sense(self, start_s: float, end_s: float, events: np.ndarray) -> None:
        observation = self.observation
        observation.time_s, observation.tick = end_s, self.shield.tick
        events = self._unseen.added_to(events, observation.tick, start_s, end_s)
        if self._faults:
            events = self._faults.apply(start_s, events)
        self.sensors.update(start_s, end_s, observation.tick, events)
        self.sensors.announce(self.simulator.selected, self._worth_in_cars)
        if len(self.truth.crossings):
            pressed = self.truth.buttons()
            self.sensors.press(self.truth.crossings, pressed)
            self.shield.call(pressed)
            self.presses += [(end_s, lane) for lane in self.truth.crossings[pressed].tolist()]
        if self._ideal:
            ideal.overwrite(self.sensors, self.truth.vehicles())

    def finish(self) -> None:
        """Stop SUMO, which completes its outputs in `folder`."""
        self.simulator.close()
        self.wall_s = self.wall_s or time.perf_counter() - self._started
        self.done = True

    def close(self) -> None:
        self.finish()
        self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()
