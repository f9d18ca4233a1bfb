"""TM-RL's networks. No weight belongs to a lane or a phase, so junctions of any shape share them.

Every lane is encoded alike. A phase is the sum of the codes of the lanes that it serves, by how well it serves them,
and the junction's embedding is made from the sum of all. The shared policy scores each phase in that context. A
junction's local policy corrects those scores from the raw features, and its gate says how far to follow each.

Batches are [chunk, decision, ...]; a chunk comes from one junction, and is padded with zeros.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from signalctl.agents.tmrl import SPLIT_NOISE
from signalctl.agents.tmrl_network import HIDDEN, LANE, LOCAL, PHASE, RULED_OUT, SHARED
from signalctl.training.tmrl.experience import HINDSIGHT, TRUTHS

CRITIC = {
    "critic_lane": (LANE + len(HINDSIGHT) + 1, HIDDEN),
    "critic_code": (HIDDEN + 1, HIDDEN),
    "critic_junction": (3 * HIDDEN + 2 * PHASE + TRUTHS + 1, 64),
    "critic_hidden": (65, 64),
    "critic_value": (65, 1),
}
_START_AT_ZERO = ("score", "local_score", "gate", "critic_value")
FIRST_TRUST = 4.0  # in the planner: a choice that costs a second's delay more is tried one time in five

Batch = dict[str, Tensor]


class Outputs(NamedTuple):
    shared: Tensor
    local: Tensor
    gate: Tensor
    embedding: Tensor


def _layer(inputs: Tensor, weights: Tensor) -> Tensor:
    return nn.functional.linear(inputs, weights[:-1].T, weights[-1])


def _own_layer(inputs: Tensor, weights: Tensor) -> Tensor:
    """With one matrix for each chunk."""
    flat = torch.baddbmm(weights[:, -1:], inputs.flatten(1, -2), weights[:, :-1])
    return flat.unflatten(1, inputs.shape[1:-1])


def _showing(batch: Batch, by_phase: Tensor) -> Tensor:
    return torch.einsum("cnp,cnp...->cn...", batch["phases"][..., 0], by_phase)


class Model(nn.Module):
    def __init__(self, junctions: int, transfer: bool) -> None:
        super().__init__()
        self.transfer = transfer
        shapes = SHARED | CRITIC | {name: (junctions, *shape) for name, shape in LOCAL.items()}
        self.w = nn.ParameterDict({name: torch.zeros(shape) for name, shape in shapes.items()})
        with torch.no_grad():
            for name, weights in self.w.items():
                if name not in _START_AT_ZERO:
                    weights[..., :-1, :].normal_(0, weights.shape[-2] ** -0.5)
            self.w["trust"].fill_(FIRST_TRUST)

    def forward(self, batch: Batch) -> Outputs:
        w, lanes, phases = self.w, batch["lanes"], batch["phases"]
        # [chunk, decision, phase, kind, lane]
        service = batch["service"].transpose(-1, -2)
        codes = _layer(_layer(lanes, w["lane"]).relu(), w["lane_code"]).relu() * batch["is_lane"][..., None]
        pooled = (service.flatten(2, 3) @ codes).unflatten(2, service.shape[2:4])
        flowing = _showing(batch, pooled[..., 0, :])
        embedding = nn.functional.softsign(_layer(torch.cat([flowing, codes.sum(2) / 4], -1), w["embedding"]))
        context = _layer(torch.cat([flowing, embedding], -1), w["context"])
        hidden = (_layer(torch.cat([pooled.flatten(-2), phases], -1), w["phase"]) + context[:, :, None]).relu()
        learned = _layer(_layer(hidden, w["phase_code"]).relu(), w["score"])[..., 0]
        shared = w["trust"][0, 0] * phases[..., -2] + self.transfer * learned
        if not len(w["gate"]):
            return Outputs(shared, shared, torch.ones_like(shared[..., :1]), embedding)

        own = {name: w[name][batch["junction"]] for name in LOCAL}
        raw = (service[..., :2, :].flatten(2, 3) @ lanes).unflatten(2, (-1, 2))
        present = _showing(batch, raw[..., 0, :])[:, :, None].expand_as(raw[..., 0, :])
        hidden = _own_layer(torch.cat([raw.flatten(-2), present, phases], -1), own["local"]).relu()
        local = shared + _own_layer(hidden, own["local_score"])[..., 0]
        return Outputs(shared, local, self.transfer * _own_layer(embedding, own["gate"]).sigmoid(), embedding)

    def phase_log_probabilities(self, batch: Batch, masked: bool) -> Tensor:
        shared, local, gate, _ = self(batch)
        barred = ~(batch["allowed"] if masked else batch["is_phase"])
        poor = 1e3 * masked * (batch["phases"][..., -2] <= -RULED_OUT)
        first, second = ((scores - poor).masked_fill(barred, -1e9).softmax(-1) for scores in (shared, local))
        return (gate * first + (1 - gate) * second + 1e-30).log()

    def split_log_density(self, batch: Batch) -> Tensor:
        """Up to a constant."""
        shared, local, gate, _ = self(batch)
        error = (batch["action"] - gate * shared - (1 - gate) * local) / SPLIT_NOISE
        return -0.5 * (error**2 * batch["is_phase"]).sum(-1)

    def value(self, batch: Batch) -> Tensor:
        """The critic, which also sees the true delay and the arrivals to come. It is no part of a running policy."""
        w, phases, truth = self.w, batch["phases"], batch["truth"]
        lanes = torch.cat([batch["lanes"], batch["hindsight"]], -1)
        codes = _layer(_layer(lanes, w["critic_lane"]).relu(), w["critic_code"]).relu()
        served = _showing(batch, batch["service"])
        pools = torch.stack([batch["is_lane"].expand_as(served[..., 0]) / 4, served[..., 0], served[..., 2]], -2)
        # Rewards are relative to the junction's usual delay, and so is what its vehicles will add to them.
        traffic = (pools @ codes).flatten(-2) * (-truth[..., -1:]).exp()
        inputs = torch.cat([traffic, _showing(batch, phases), phases.amax(2), truth], -1)
        hidden = _layer(_layer(inputs, w["critic_junction"]).relu(), w["critic_hidden"]).relu()
        return _layer(hidden, w["critic_value"])[..., 0] - 0.5 * (1 + truth[..., 0] + truth[..., 1])


def contrastive_loss(embedding: Tensor, clusters: Tensor, margin: float = 1.0) -> Tensor:
    """Over all pairs: states of one cluster are pulled together, and others pushed at least `margin` apart."""
    distance = (torch.cdist(embedding, embedding) ** 2 + 1e-8).sqrt()
    alike = clusters[:, None] == clusters[None]
    return torch.where(alike, distance**2, (margin - distance).relu() ** 2).mean()
