"""TM-RL's forward pass without torch. `training/tmrl/model.py` is its twin, and explains it.

A layer is one matrix of [inputs + 1, outputs], whose last row is the bias.
"""

import numpy as np

from signalctl.agents.features import LANE_FEATURES, PHASE_FEATURES, SERVICE_FEATURES
from signalctl.agents.neighbourhood import NEIGHBOURHOOD
from signalctl.compiled import fast_kernel, jit

HIDDEN, CODE = 32, 16
REGRET_S = 3.0  # of delay beyond the planner's choice. A hint is the root of a regret in this unit
AFTERMATH = 20  # times as much again in a jam, where lost time is not made up within any plan
RULED_OUT = 3.0  # the hint at which the masks bar a choice: the policy refines the plan, and cannot wreck it
LANE, SERVICE = len(LANE_FEATURES + NEIGHBOURHOOD), len(SERVICE_FEATURES)
PHASE = len(PHASE_FEATURES) + 2  # with the planner's two hints: its regret, and its rating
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


@jit(fastmath=True)
def scores(
    spans: np.ndarray,
    signals: np.ndarray,
    options: np.ndarray,
    lanes: np.ndarray,
    service: np.ndarray,
    phases: np.ndarray,
    deciding: np.ndarray,
    choices: np.ndarray,
    hints: np.ndarray,
    found: np.ndarray,
    masked: bool,
    mixed: bool,
    transfer: bool,
    local_of: np.ndarray,
    shared: np.ndarray,
    local: np.ndarray,
) -> None:
    """Fills `found` with a score for each phase of each deciding signal, and `hints` from the planner's `choices`.

    Where a signal has a local policy, the gate mixes the two policies' probabilities if `mixed`, and else their scores.
    """
    w, which = shared[0], np.flatnonzero(deciding)
    if not len(which):
        return
    # The deciding signals' rows, one after another, so that each layer is one matrix product.
    lane_rows = np.empty((spans["lanes"][which].sum(), LANE), np.float32)
    phase_rows = np.zeros((spans["phases"][which].sum(), SERVICE * CODE + PHASE), np.float32)
    junctions = np.zeros((len(which), 2 * CODE), np.float32)
    _gather(which, spans, lanes, phases, choices, hints, lane_rows, phase_rows)
    codes = _layer(_layer(lane_rows, w.lane, True), w.lane_code, True)
    _pool(which, spans, signals, service, codes, phase_rows, junctions)
    embeddings = _layer(junctions, w.embedding, False)
    _squash(embeddings, junctions)
    hidden = _layer(phase_rows, w.phase, False)
    _add_context(which, spans, _layer(junctions, w.context, False), hidden)
    learned = _layer(_layer(hidden, w.phase_code, True), w.score, False)

    row = 0
    for place, number in enumerate(which):
        span = spans[number]
        for at in range(span.first_phase, span.first_phase + span.phases):
            found[at] = w.trust[0, 0] * hints[at, 0] + transfer * learned[row, 0]
            found[at] -= masked * (1e9 * (not options[at].allowed) + 1e3 * (hints[at, 0] <= -RULED_OUT))
            row += 1
        if local_of[number] >= 0:
            own, mine = local[local_of[number]], found[span.first_phase : span.first_phase + span.phases]
            inputs = _local_inputs(span, signals[number].phase, lanes, service, phase_rows[row - span.phases : row])
            correction = _layer(_layer(inputs, own.local, True), own.local_score, False)[:, 0]
            gate = transfer / (1 + np.exp(-_layer(junctions[place : place + 1, CODE:].copy(), own.gate, False)[0, 0]))
            _mix(mine, mine + correction, gate, mixed)


def packed(layers: dict[str, np.ndarray], count: int) -> np.ndarray:
    """`count` sets of layers as records, which compiled code takes in one argument."""
    records = np.zeros(count, [(name, "f4", layer.shape[-2:]) for name, layer in layers.items()])
    for name, layer in layers.items():
        records[name] = layer
    return records


@jit(fastmath=True)
def _layer(inputs: np.ndarray, weights: np.ndarray, rectify: bool) -> np.ndarray:
    outputs = inputs @ weights[:-1]
    _add_bias(outputs, weights[-1], np.float32(0 if rectify else -1e30))
    return outputs


@fast_kernel
def _add_bias(rows: np.ndarray, bias: np.ndarray, floor: float) -> None:
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            rows[row, column] = max(rows[row, column] + bias[column], floor)


@fast_kernel
def _add(weight: float, source: np.ndarray, target: np.ndarray) -> None:
    if weight:
        for column in range(len(source)):
            target[column] += weight * source[column]


@fast_kernel
def _gather(
    which: np.ndarray,
    spans: np.ndarray,
    lanes: np.ndarray,
    phases: np.ndarray,
    choices: np.ndarray,
    hints: np.ndarray,
    lane_rows: np.ndarray,
    phase_rows: np.ndarray,
) -> None:
    lane_row = phase_row = 0
    for number in which:
        span, least = spans[number], choices[spans[number].first_phase].cost
        for at in range(span.first_lane, span.first_lane + span.lanes):
            for column in range(lanes.shape[1]):
                lane_rows[lane_row, column] = lanes[at, column]
            lane_row += 1
        for at in range(span.first_phase, span.first_phase + span.phases):
            least = min(least, choices[at].cost)
        for at in range(span.first_phase, span.first_phase + span.phases):
            regret_s = (choices[at].cost - least) * (1 + AFTERMATH * choices[at].load ** 4)
            hints[at, 0] = -min(RULED_OUT, np.sqrt(regret_s / REGRET_S))
            hints[at, 1] = np.sqrt(max(choices[at].rating, 0.0))
            for column in range(PHASE - 2):
                phase_rows[phase_row, SERVICE * CODE + column] = phases[at, column]
            phase_rows[phase_row, -2], phase_rows[phase_row, -1] = hints[at, 0], hints[at, 1]
            phase_row += 1


@fast_kernel
def _pool(
    which: np.ndarray,
    spans: np.ndarray,
    signals: np.ndarray,
    service: np.ndarray,
    codes: np.ndarray,
    phase_rows: np.ndarray,
    junctions: np.ndarray,
) -> None:
    """Sum the lanes' codes for each phase by kind of service, and for the junction: those flowing, and all."""
    lane_row = phase_row = 0
    for place in range(len(which)):
        span = spans[which[place]]
        for lane in range(span.lanes):
            code = codes[lane_row + lane]
            _add(np.float32(0.25), code, junctions[place, CODE:])
            for phase in range(span.phases):
                for kind in range(SERVICE):
                    weight = service[span.first_service + phase * span.lanes + lane, kind]
                    _add(weight, code, phase_rows[phase_row + phase, kind * CODE :])
        _add(np.float32(1), phase_rows[phase_row + signals[which[place]].phase, :CODE], junctions[place])
        lane_row, phase_row = lane_row + span.lanes, phase_row + span.phases


@fast_kernel
def _squash(embeddings: np.ndarray, junctions: np.ndarray) -> None:
    for row in range(len(embeddings)):
        for column in range(CODE):
            junctions[row, CODE + column] = embeddings[row, column] / (1 + abs(embeddings[row, column]))


@fast_kernel
def _add_context(which: np.ndarray, spans: np.ndarray, contexts: np.ndarray, hidden: np.ndarray) -> None:
    row = 0
    for place in range(len(which)):
        count = spans[which[place]].phases
        _add_bias(hidden[row : row + count], contexts[place], np.float32(0))
        row += count


@jit(fastmath=True)
def _local_inputs(span: np.void, showing: int, lanes: np.ndarray, service: np.ndarray, rows: np.ndarray) -> np.ndarray:
    inputs = np.zeros((len(rows), 3 * LANE + PHASE), np.float32)
    for phase in range(len(rows)):
        for lane in range(span["lanes"]):
            own, cell = lanes[span["first_lane"] + lane], span["first_service"] + lane
            _add(service[cell + phase * span["lanes"], 0], own, inputs[phase])
            _add(service[cell + phase * span["lanes"], 1], own, inputs[phase, LANE:])
            _add(service[cell + showing * span["lanes"], 0], own, inputs[phase, 2 * LANE :])
        _add(np.float32(1), rows[phase, -PHASE:], inputs[phase, 3 * LANE :])
    return inputs


@jit
def _mix(shared: np.ndarray, local: np.ndarray, gate: float, probabilities: bool) -> None:
    first, second = np.exp(shared - shared.max()), np.exp(local - local.max())
    chances = gate * first / first.sum() + (1 - gate) * second / second.sum()
    for phase in range(len(shared)):
        shared[phase] = (
            np.log(chances[phase] + 1e-30) if probabilities else gate * shared[phase] + (1 - gate) * local[phase]
        )
