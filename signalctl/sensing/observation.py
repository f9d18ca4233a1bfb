"""What an agent may know."""

import numpy as np
from numpy.typing import NDArray

from signalctl.compiled import kernel
from signalctl.network.model import Network
from signalctl.sensing.records import LANE
from signalctl.sensing.sensors import Sensors
from signalctl.shield.shield import Shield


class Observation:
    """Arrays over all lanes, phases and signals of the network. They are read-only, and renewed in place:
    copy what you keep.

    By lane (`network.lanes`; a crossing is a lane whose queue is 1 while its button is pressed):

    - `queue`: vehicles at the stop line or held before it, as far back as the advance loop; `overflow`: beyond it.
    - `approaching`: vehicles that have passed the advance loop and are not yet due.
    - `arrivals[lane, k]`: those due in k + 1 seconds; `platoons[lane, k]`: those forecast from the signal upstream.
    - `count`, `occupancy` (0 to 1), `speed_m_s`, `present`: the stop-line loop in the last second.
    - `arrival_rate`: vehicles per second over the last few minutes.
    - `green`: the part of the lane's traffic that has green; `waiting_s`: how long its first vehicle has stood.
    - `downstream_queue`, `downstream_fullness` (0 to 1): where its traffic goes next.
    - `inside`: turners thought to be waiting inside the junction.
    - `backlog`: how many greens have lately left a queue behind.
    - `priority`: the buses and emergency vehicles that it expects, in cars beyond the one that each counts as;
      `priority_due_s`: when the first is due at the line.
    - `failed`: its stop-line loop has failed, so the figures above are a recall's assumptions.

    By signal: `phase`, the one shown or being changed to, counted within the signal. By phase: `allowed`, whether the
    shield would grant it now. `service` relates phases to lanes; `per_phase` and `best` do the usual sums over it.
    """

    def __init__(self, network: Network, sensors: Sensors, shield: Shield) -> None:
        self.time_s = 0.0
        self.tick = 0
        self.spans, self.service = _read_only(network.spans), _read_only(network.service)
        self.signals, self.phases = _read_only(shield.signals), _read_only(shield.phases)
        self.lanes, self.loops = _read_only(sensors.lanes), _read_only(sensors.loops)
        self.discharge, self.expected = _read_only(sensors.discharge), _read_only(sensors.arrivals)
        self.approaches, self.routes = _read_only(sensors.approaches), _read_only(sensors.routes)
        self.groups, self.table = _read_only(shield.groups), _read_only(shield.table)
        self.arrivals, self.platoons = self.expected
        self.phase, self.allowed = self.signals["phase"], self.phases["allowed"]
        self.has_crossings = bool(self.lanes["is_crossing"].any())
        self._served = self.service["protected"] + self.service["permissive"]
        self._phase_of_entry, self._lane_of_entry = self.service["phase"].copy(), self.service["lane"].copy()
        self._first_phase = self.spans["first_phase"].copy()

    def __getattr__(self, field: str) -> np.ndarray:
        if field not in (LANE.names or ()):
            raise AttributeError(f"an observation has no '{field}'")
        return self.lanes[field]

    def per_phase(self, by_lane: np.ndarray) -> np.ndarray:
        """For each phase, the sum of `by_lane` over the lanes it serves, each by the part that gets green."""
        return np.bincount(self._phase_of_entry, by_lane[self._lane_of_entry] * self._served, len(self.phases))

    def best(self, scores: np.ndarray) -> NDArray[np.int64]:
        """For each signal, its allowed phase with the highest score. A tie keeps the present phase."""
        chosen = np.empty(len(self.signals), np.int64)
        _choose_best(np.asarray(scores, float), self.signals, self.phases, chosen)
        return chosen


def _read_only(array: np.ndarray) -> np.ndarray:
    """A live view that cannot be made writable again, as one with only its flag cleared could."""
    return np.frombuffer(array.reshape(-1).view(np.uint8).data.toreadonly(), array.dtype).reshape(array.shape)


@kernel
def _choose_best(scores: np.ndarray, signals: np.ndarray, phases: np.ndarray, chosen: np.ndarray) -> None:
    if len(scores) != len(phases):
        raise ValueError("expected one score per phase")
    for number in range(len(signals)):
        first, best = signals[number].first_phase, signals[number].phase
        for phase in range(signals[number].phases):
            if np.isnan(scores[first + phase]):
                raise ValueError("a score is not a number")
            if phases[first + phase].allowed and (
                scores[first + phase] > scores[first + best] or not phases[first + best].allowed
            ):
                best = phase
        chosen[number] = best
