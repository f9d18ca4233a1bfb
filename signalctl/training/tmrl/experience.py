"""One training episode, as a track of decisions and their consequences for each signal. Needs no torch."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES
from signalctl.agents.policy import Policy
from signalctl.agents.tmrl import Tmrl, junction_keys
from signalctl.episode.loop import ControlLoop
from signalctl.episode.run import finish, trips_of
from signalctl.network.model import Network
from signalctl.scenario.spec import DetectorFault
from signalctl.training.episodes import Episode

TRUTH_EVERY = 3  # ticks; asking SUMO about every vehicle costs a fifth of a step
FLUSH_EVERY = 200  # ticks of whole-network copies that are held before the deciding signals' rows are picked out
QUIET_VEH = 0.3  # keeps a nearly empty junction's relative delay finite
TRUTHS = 4
HINDSIGHT = (0.75, 0.92, 0.98)  # per second
JAMMED = 0.03  # of an episode
FAULTS = (
    DetectorFault(kind="dead", share=0.1),
    DetectorFault(kind="stuck", share=0.05),
    DetectorFault(kind="missed", share=0.05),
)
CONSTRAINTS = ("min_green", "max_cycle", "long_wait")
LONG_WAIT = 1.5  # minutes
_COSTS = [PHASE_FEATURES.index("too_soon"), PHASE_FEATURES.index("too_late")]


class Job(NamedTuple):
    policy: Policy
    episode: Episode
    faulty: bool
    ordered: bool
    alpha: float
    neighbours: float
    discount: float


@dataclass
class Track:
    """One signal's decisions in one episode, along the first axis of each array."""

    key: str
    shape_and_traffic: np.ndarray
    weight: float
    """Its importance within its network."""
    ticks: np.ndarray
    rewards: np.ndarray
    """Discounted, up to the next decision."""
    rows: dict[str, np.ndarray]
    """lanes, service, phases, allowed, action, costs (by constraint), and the critic's two."""


class Experience(NamedTuple):
    tracks: list[Track]
    figures: dict[str, float]


def collect(job: Job) -> Experience:
    site = job.episode.site
    if job.faulty:
        site = replace(site, scenario=site.scenario.model_copy(update={"detector_faults": FAULTS}))
    if job.ordered:
        rules = site.scenario.rules.model_copy(update={"phase_order": "fixed"})
        site = replace(site, scenario=site.scenario.model_copy(update={"rules": rules}))
    network = site.network
    with ControlLoop(site, job.episode.seed, record=False) as loop, loop.simulator.explained():
        agent = Tmrl(network, site.scenario, loop.agent_rng, job.policy, explore=True)
        recorder, seen = _Recorder(agent), loop.observation
        delays, fuels, announced, jams = [], [], [], np.zeros(len(network.lanes))
        while not loop.done:
            if seen.tick % TRUTH_EVERY == 0:
                walkers = loop.truth.waiting_walkers() / site.scenario.occupants.car
                delays.append(loop.truth.delay_rates(site.scenario.worth_in_cars) + walkers)
                fuels.append(loop.truth.fuel_rates_mg_s() if job.alpha < 1 else delays[-1])
            requests = agent.act(seen)
            recorder.add(seen.tick, seen.allowed)
            loop.step(requests)
            announced.append(seen.lanes["announced"].copy())
            jams += seen.lanes["covered"]
        figures, flows = trips_of(loop, finish(loop)), seen.lanes["arrival_rate"]
    delay, fuel = (np.repeat(np.array(rates), TRUTH_EVERY, axis=0)[: len(announced)] for rates in (delays, fuels))
    decisions, hindsight = recorder.by_signal(), _hindsight(np.array(announced), jams)
    for number, rows in enumerate(decisions):
        rows["hindsight"] = hindsight[rows["ticks"], network.lanes_of(number)]
    return Experience(_tracks(job, network, decisions, delay, fuel, flows), figures)


def _hindsight(announced: np.ndarray, jams: np.ndarray) -> np.ndarray:
    """[tick, lane, horizon]: the arrivals still to come. A critic that knows them does not take luck for skill.

    That holds only where the lights cannot affect arrivals, so lanes that queue past their advance loop show none.
    """
    surprises = (announced - announced.mean(axis=0)) * (jams < JAMMED * len(announced))
    sums = [lfilter([np.sqrt(1 - decay**2)], [1, -decay], surprises[::-1], axis=0)[::-1] for decay in HINDSIGHT]
    return 2 * np.stack(sums, axis=-1).astype(np.float32)


def _tracks(
    job: Job,
    network: Network,
    decisions: list[dict[str, np.ndarray]],
    delay: np.ndarray,
    fuel: np.ndarray,
    flows: np.ndarray,
) -> list[Track]:
    """Rewards are relative to the signal's own mean, so that a quiet junction teaches as much as a jammed one."""
    nearby = np.zeros_like(delay)
    for signal, neighbour in _neighbours(network):
        nearby[:, signal] += job.neighbours * delay[:, neighbour]
    scale = (delay + nearby).mean(axis=0) + QUIET_VEH
    cost = job.alpha * (delay + nearby) / scale + (1 - job.alpha) * fuel / (fuel.mean(axis=0) + 1e-6)
    to_go = lfilter([job.discount - 1], [1, -job.discount], np.pad(cost, ((0, 1), (0, 0)))[::-1], axis=0)[::-1]
    tracks = []
    for number, (key, rows) in enumerate(zip(junction_keys(network), decisions, strict=True)):
        ticks = rows.pop("ticks")
        if len(ticks) < 3:
            continue
        # A decision at one tick first shows in the next.
        later = to_go[np.minimum(ticks + 1, len(cost)), number]
        rewards = later[:-1] - job.discount ** np.diff(ticks) * later[1:]
        known = ticks - ticks % TRUTH_EVERY
        truth = [rates[known, number] / scale[number] for rates in (delay, nearby)]
        truth += [
            delay[np.maximum(0, known - 20), number] / scale[number],
            np.full(len(ticks), np.log(scale[number]) / 2),
        ]
        rows["truth"] = np.column_stack(truth).astype(np.float32)
        lanes = network.lanes[network.lanes_of(number)]
        legs = len({lane.road.getEdge() for lane in lanes if not lane.is_crossing})
        traits = [
            legs,
            len(lanes),
            len(network.signals[number].phases),
            flows[network.lanes_of(number)].sum() + 0.01,
            scale[number],
        ]
        weight = float(np.sqrt(scale[number] / scale.mean()))
        tracks.append(Track(key, np.log(np.maximum(traits, 0.01)), weight, ticks, rewards, rows))
    return tracks


def _neighbours(network: Network) -> set[tuple[int, int]]:
    signal_of = [
        network.lanes[network.lane_numbers[approach.lanes[0].getID()]].signal for approach in network.approaches
    ]
    pairs = {(network.lanes[lane].signal, signal_of[to]) for lane, to, route in network.routes if route.share > 0.15}
    return {(first, second) for pair in pairs for first, second in (pair, pair[::-1]) if first != second}


def _passes_over(rows: dict[str, np.ndarray]) -> np.ndarray:
    """[decision, phase]: whether it leaves a long wait unanswered, when some allowed phase would end one."""
    overdue = rows["lanes"][:, None, :, LANE_FEATURES.index("waiting")] > LONG_WAIT
    answers = (overdue & (rows["service"][..., SERVICE_FEATURES.index("green")] > 0.5)).any(axis=2)
    return ~answers & (answers & rows["allowed"]).any(axis=1, keepdims=True)


class _Recorder:
    def __init__(self, agent: Tmrl) -> None:
        self._agent = agent
        self._held: list[tuple] = []
        self._parts: list[list[dict[str, np.ndarray]]] = [[] for _ in agent.network.signals]

    def add(self, tick: int, allowed: np.ndarray) -> None:
        agent, features = self._agent, self._agent.features
        if features.deciding.any():
            durations_s = agent.plan.durations_s if agent.plan else allowed
            arrays = features.deciding, features.lanes, features.service, features.phases, agent.hints
            self._held.append((tick, *(array.copy() for array in (*arrays, allowed, agent.action, durations_s))))
        if len(self._held) >= FLUSH_EVERY:
            self._flush()

    def by_signal(self) -> list[dict[str, np.ndarray]]:
        self._flush()
        return [
            {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            if parts
            else {"ticks": np.zeros(0, int)}
            for parts in self._parts
        ]

    def _flush(self) -> None:
        if not self._held:
            return
        ticks, deciding, lanes, service, phases, hints, allowed, action, durations_s = map(
            np.array, zip(*self._held, strict=True)
        )
        self._held = []
        network, plan = self._agent.network, self._agent.plan
        for number, span in enumerate(network.spans):
            when, own = np.flatnonzero(deciding[:, number]), network.phases_of(number)
            cells = slice(span["first_service"], span["first_service"] + span["phases"] * span["lanes"])
            rows = {
                "ticks": ticks[when],
                "lanes": lanes[when, network.lanes_of(number)],
                "service": service[when, cells].reshape(len(when), span["phases"], span["lanes"], service.shape[-1]),
                "phases": np.concatenate([phases[when, own], hints[when, own]], axis=-1),
                "allowed": allowed[when, own],
                "action": action[when, own].astype(np.float32),
            }
            # What was asked for, before the shield: how far short of the minimum green, and how far past the cycle.
            if plan:
                asked_s = durations_s[when, own]
                short_s = (plan.least_s[own] - asked_s).clip(0).sum(axis=1)
                over_s = (asked_s.sum(axis=1) - network.signals[number].limits.max_cycle_s).clip(0)
                rows["costs"] = np.column_stack([short_s, over_s, 0 * over_s]).astype(np.float32) / 10
            else:
                costs = np.dstack([rows["phases"][..., _COSTS], _passes_over(rows)])
                rows["costs"] = np.einsum("np,npc->nc", rows["action"], costs)
            self._parts[number].append(rows)
