"""The inputs of learned policies: scaled, and alike for every lane and phase, so that none is tied to an index."""

import numpy as np

from signalctl.compiled import fast_kernel
from signalctl.network.model import Network
from signalctl.sensing.observation import Observation
from signalctl.sensing.records import HORIZON, SATURATION_VEH_S

LANE_FEATURES = (
    *("queue", "queue_root", "overflow", "due_2s", "due_4s", "due_7s", "due_11s", "due_later"),
    *("platoon_10s", "platoon_18s", "platoon_later", "upstream_queue", "downstream_queue", "downstream_fullness"),
    *("present", "occupancy", "count", "arrival_rate", "green", "green_time", "waiting", "stalled"),
    *("failed", "is_crossing", "lookahead", "filled", "inside", "turning"),
    *("backlog", "spillback", "speed_limit", "gap"),
    *("next_1s", "next_3s", "next_5s", "unstoppable", "clears_in", "strays", "red_time", "oncoming", "holding_up"),
    *("platoon_6s", "upstream_held", "downstream_green"),
)
SERVICE_FEATURES = ("flow", "kept_flow", "protected", "green")
"""By phase and lane: the flow to expect, as a part of saturation; what of it survives the change; the letters."""
PHASE_FEATURES = (
    "is_present",
    "due_soon",
    "due_later",
    "held",
    "just_begun",
    "change",
    "least_green",
    "must_leave",
    "too_soon",
    "too_late",
    "wait",
    "fixed_order",
)

_DUE_EDGES = (0, 2, 4, 7, 11, HORIZON)
_PLATOON_EDGES = (0, 10, 18, HORIZON)


class Features:
    """Three float32 arrays, `lanes`, `service` and `phases`, in the network's order, which `update` renews in place.

    A lane's row ends with `spare` columns that are the caller's to fill.
    """

    def __init__(self, network: Network, spare: int = 0) -> None:
        self.lanes = np.zeros((len(network.lanes), len(LANE_FEATURES) + spare), np.float32)
        self.service = np.zeros((len(network.service), len(SERVICE_FEATURES)), np.float32)
        self.phases = np.zeros((network.spans["phases"].sum(), len(PHASE_FEATURES)), np.float32)
        self.deciding = np.ones(len(network.signals), bool)
        """By signal: whether its rows are renewed."""
        for number, signal in enumerate(network.signals):
            own = self.phases[network.phases_of(number)]
            own[:, PHASE_FEATURES.index("change")] = signal.change_s / 5
            own[:, PHASE_FEATURES.index("least_green")] = np.log1p(signal.least_greens_s / 10)

    def update(self, observation: Observation) -> None:
        seen = observation
        sources = seen.signals, seen.phases, seen.spans, seen.lanes, seen.expected, seen.service, seen.discharge
        _fill(seen.tick, *sources, self.lanes, self.service, self.phases, self.deciding)


@fast_kernel
def _fill(
    now: int,
    signals: np.ndarray,
    phases: np.ndarray,
    spans: np.ndarray,
    lanes: np.ndarray,
    expected: np.ndarray,
    service: np.ndarray,
    discharge: np.ndarray,
    lane_rows: np.ndarray,
    service_rows: np.ndarray,
    phase_rows: np.ndarray,
    deciding: np.ndarray,
) -> None:
    for number in range(len(signals)):
        signal, span = signals[number], spans[number]
        if not deciding[number]:
            continue
        latest = now
        for at in range(span.first_phase, span.first_phase + span.phases):
            latest = max(latest, phases[at].latest)
        for offset in range(span.lanes):
            at = span.first_lane + offset
            _fill_lane(lanes[at], expected, at, lane_rows)
            present = discharge[span.first_service + signal.phase * span.lanes + offset]
            for cell in range(span.first_service + offset, span.first_service + span.phases * span.lanes, span.lanes):
                flow = discharge[cell].flow_veh_s * (1 - discharge[cell].blocked)
                service_rows[cell, 0] = flow / SATURATION_VEH_S
                service_rows[cell, 1] = min(flow, present.flow_veh_s * (1 - present.blocked)) / SATURATION_VEH_S
                service_rows[cell, 2] = service[cell].protected
                service_rows[cell, 3] = service[cell].protected + service[cell].permissive
        for offset in range(span.phases):
            at = span.first_phase + offset
            phase_rows[at, 0] = offset == signal.phase
            phase_rows[at, 1] = max(0.0, 1 - (phases[at].deadline - now) / 30)
            phase_rows[at, 2] = max(0.0, 1 - (phases[at].deadline - now) / 90)
            phase_rows[at, 3] = min(2.0, max(0, now - signal.settled_at) / 30)
            phase_rows[at, 4] = max(0.0, 1 - max(0, now - signal.settled_at) / 10)
            phase_rows[at, 7] = max(0.0, 1 - (latest - now) / 20)
            too_soon = max(0, phases[at].earliest - now) * (offset != signal.phase)
            phase_rows[at, 8] = min(too_soon + 4, 20) / 10 if too_soon else 0.0
            phase_rows[at, 9] = not phases[at].allowed and not too_soon
            phase_rows[at, 10] = min(max(phases[at].change, phases[at].ready_at - now), 20) / 10
            phase_rows[at, 11] = signal.fixed_order


@fast_kernel
def _fill_lane(lane: np.void, expected: np.ndarray, at: int, rows: np.ndarray) -> None:
    rows[at, 0] = lane["queue"] / 10
    rows[at, 1] = np.sqrt(max(lane["queue"], 0.0)) / 2
    rows[at, 2] = np.sqrt(lane["overflow"]) / 4
    for window in range(len(_DUE_EDGES) - 1):
        total = 0.0
        for slot in range(_DUE_EDGES[window], _DUE_EDGES[window + 1]):
            total += expected[0, at, slot]
        rows[at, 3 + window] = total
    for window in range(len(_PLATOON_EDGES) - 1):
        total = 0.0
        for slot in range(_PLATOON_EDGES[window], _PLATOON_EDGES[window + 1]):
            total += expected[1, at, slot]
        rows[at, 8 + window] = total / 2
    rows[at, 11] = np.sqrt(max(lane["upstream_queue"], 0.0)) / 3
    rows[at, 12] = np.sqrt(max(lane["downstream_queue"], 0.0)) / 3
    rows[at, 13] = lane["downstream_fullness"]
    rows[at, 14] = lane["present"]
    rows[at, 15] = lane["occupancy"]
    rows[at, 16] = lane["count"]
    rows[at, 17] = lane["arrival_rate"] * 5
    rows[at, 18] = lane["green"]
    rows[at, 19] = min(lane["green_s"], 15) / 15
    rows[at, 20] = min(lane["waiting_s"], 120) / 60
    rows[at, 21] = min(lane["stalled_s"], 10) / 5
    rows[at, 22] = lane["failed"]
    rows[at, 23] = lane["is_crossing"]
    rows[at, 24] = lane["lookahead"] / 10
    rows[at, 25] = lane["queue"] / lane["storage"]
    rows[at, 26] = lane["inside"] / 2
    rows[at, 27] = lane["turning"]
    rows[at, 28] = np.sqrt(lane["backlog"]) / 2
    rows[at, 29] = rows[at, 28] * lane["blocks_others"]
    rows[at, 30] = min(lane["speed_limit_m_s"], 20) / 10 - 1.4
    rows[at, 31] = 1 / (1 + lane["gap_s"])
    rows[at, 32] = expected[0, at, 0]
    rows[at, 33] = rows[at, 3] + expected[0, at, 2]
    rows[at, 34] = rows[at, 33] + expected[0, at, 3] + expected[0, at, 4]
    rows[at, 35] = lane["unstoppable"]
    rows[at, 36] = min(lane["clears_in_s"], 30) / 8
    rows[at, 37] = min(lane["strays"], 4) / 2
    rows[at, 38] = min(lane["red_s"], 60) / 40
    rows[at, 39] = np.sqrt(max(lane["oncoming_veh"], 0.0)) / 2
    rows[at, 40] = np.sqrt(max(lane["holding_up"], 0.0)) / 2
    rows[at, 41] = expected[1, at, :6].sum()
    rows[at, 42] = np.sqrt(max(lane["upstream_held"], 0.0)) / 2
    rows[at, 43] = min(lane["downstream_green"], 1)
