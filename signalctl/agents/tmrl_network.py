"""TM-RL's forward pass without torch. `training/tmrl/model.py` is its twin, and explains it.

A layer is one matrix of [inputs + 1, outputs], whose last row is the bias.
"""

import numpy as np
from numba import njit

from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES

HIDDEN, CODE = 32, 16
LANE, SERVICE = len(LANE_FEATURES), len(SERVICE_FEATURES)
PHASE = len(PHASE_FEATURES) + 2  # with the hand-written rule's score, against the best phase's and by itself
SHARED = {
    "lane": (LANE + 1, HIDDEN),
    "lane_code": (HIDDEN + 1, CODE),
    "embedding": (2 * CODE + 1, CODE),
    "context": (2 * CODE + 1, HIDDEN),
    "phase": (SERVICE * CODE + PHASE + 1, HIDDEN),
    "phase_code": (HIDDEN + 1, CODE),
    "score": (CODE + 1, 1),
    "trust": (1, 1),
}
LOCAL = {"local": (3 * LANE + PHASE + 1, HIDDEN), "local_score": (HIDDEN + 1, 1), "gate": (CODE + 1, 1)}
"""Each junction that a policy was trained at has its own of these."""


@njit(cache=True, fastmath=True, inline="always")
def _layer(inputs: np.ndarray, weights: np.ndarray, outputs: np.ndarray, width: int, rectify: bool) -> None:
    last = len(weights) - 1
    for column in range(width):
        outputs[column] = weights[last, column]
    for row in range(last):
        # Most inputs are zero.
        value = inputs[row]
        if value:
            for column in range(width):
                outputs[column] += value * weights[row, column]
    if rectify:
        for column in range(width):
            outputs[column] = max(outputs[column], np.float32(0))


@njit(cache=True, fastmath=True, inline="always")
def _add_pooled(
    rows: np.ndarray,
    first_row: int,
    service: np.ndarray,
    first_cell: int,
    lanes: int,
    kind: int,
    into: np.ndarray,
    at: int,
    width: int,
) -> None:
    for lane in range(lanes):
        weight = service[first_cell + lane, kind]
        if weight:
            for column in range(width):
                into[at + column] += weight * rows[first_row + lane, column]


@njit(cache=True, fastmath=True)
def scores(
    spans: np.ndarray,
    signals: np.ndarray,
    options: np.ndarray,
    lanes: np.ndarray,
    service: np.ndarray,
    phases: np.ndarray,
    deciding: np.ndarray,
    rule: np.ndarray,
    hints: np.ndarray,
    masked: bool,
    mixed: bool,
    transfer: bool,
    local_of: np.ndarray,
    shared: tuple[np.ndarray, ...],
    local: tuple[np.ndarray, ...],
) -> np.ndarray:
    """A score for each phase of each deciding signal. Fills `hints` from the hand-written `rule`'s scores.

    Where a signal has a local policy, the gate mixes the two policies' probabilities if `mixed`, and else their scores.
    """
    w_lane, w_lane_code, w_embedding, w_context, w_phase, w_phase_code, w_score, trust = shared
    w_local, w_local_score, w_gate = local
    found, own = np.zeros(len(phases)), np.zeros(len(phases))
    codes = np.empty((spans["lanes"].max(), CODE), np.float32)
    inputs = np.empty(3 * LANE + SERVICE * CODE + PHASE, np.float32)
    hidden, context, code = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32), np.empty(CODE, np.float32)
    junction, embedding = np.empty(2 * CODE, np.float32), np.empty(CODE, np.float32)
    for number in range(len(spans)):
        if not deciding[number]:
            continue
        span, v = spans[number], local_of[number]
        first, showing = span.first_phase, span.first_service + signals[number].phase * span.lanes
        best = rule[first : first + span.phases].max() + 0.01
        for at in range(first, first + span.phases):
            hints[at, 0], hints[at, 1] = max(-3.0, np.log((rule[at] + 0.01) / best)), np.sqrt(rule[at])

        junction[:] = 0
        for lane in range(span.lanes):
            _layer(lanes[span.first_lane + lane], w_lane, hidden, HIDDEN, True)
            _layer(hidden, w_lane_code, codes[lane], CODE, True)
            for column in range(CODE):
                junction[CODE + column] += codes[lane, column] * np.float32(0.25)
        _add_pooled(codes, 0, service, showing, span.lanes, 0, junction, 0, CODE)
        _layer(junction, w_embedding, embedding, CODE, False)
        for column in range(CODE):
            junction[CODE + column] = embedding[column] = embedding[column] / (1 + abs(embedding[column]))
        _layer(junction, w_context, context, HIDDEN, False)

        for phase in range(span.phases):
            at, cell = first + phase, span.first_service + phase * span.lanes
            if masked and not options[at].allowed:
                found[at] = own[at] = -1e9
                continue
            inputs[:] = 0
            for kind in range(SERVICE):
                _add_pooled(codes, 0, service, cell, span.lanes, kind, inputs, kind * CODE, CODE)
            _put_phase(phases, hints, at, inputs, SERVICE * CODE)
            _layer(inputs, w_phase, hidden, HIDDEN, False)
            for column in range(HIDDEN):
                hidden[column] = max(hidden[column] + context[column], np.float32(0))
            _layer(hidden, w_phase_code, code, CODE, True)
            _layer(code, w_score, hidden, 1, False)
            found[at] = trust[0, 0] * hints[at, 0] + transfer * hidden[0]
            if v >= 0:
                inputs[:] = 0
                _add_pooled(lanes, span.first_lane, service, cell, span.lanes, 0, inputs, 0, LANE)
                _add_pooled(lanes, span.first_lane, service, cell, span.lanes, 1, inputs, LANE, LANE)
                _add_pooled(lanes, span.first_lane, service, showing, span.lanes, 0, inputs, 2 * LANE, LANE)
                _put_phase(phases, hints, at, inputs, 3 * LANE)
                _layer(inputs, w_local[v], hidden, HIDDEN, True)
                _layer(hidden, w_local_score[v], code, 1, False)
                own[at] = found[at] + code[0]
        if v >= 0:
            _layer(embedding, w_gate[v], code, 1, False)
            gate = transfer / (1 + np.exp(-code[0]))
            _mix(found[first : first + span.phases], own[first : first + span.phases], gate, mixed)
    return found


@njit(cache=True, fastmath=True, inline="always")
def _put_phase(phases: np.ndarray, hints: np.ndarray, at: int, inputs: np.ndarray, start: int) -> None:
    for column in range(PHASE - 2):
        inputs[start + column] = phases[at, column]
    inputs[start + PHASE - 2], inputs[start + PHASE - 1] = hints[at, 0], hints[at, 1]


@njit(cache=True)
def _mix(shared: np.ndarray, local: np.ndarray, gate: float, probabilities: bool) -> None:
    if not probabilities:
        shared[:] = gate * shared + (1 - gate) * local
        return
    first, second = np.exp(shared - shared.max()), np.exp(local - local.max())
    shared[:] = np.log(gate * first / first.sum() + (1 - gate) * second / second.sum() + 1e-30)
