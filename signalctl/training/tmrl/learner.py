"""TM-RL's training: PPO with a TD(lambda) critic, Lagrangian constraints and an embedding."""

import math
from collections import defaultdict
from statistics import fmean, geometric_mean
from typing import Literal

import numpy as np
import torch
from pydantic import Field

from signalctl.agents.policy import Arrays, Policy
from signalctl.agents.tmrl import INPUTS, current, junction_keys
from signalctl.agents.tmrl_network import LOCAL, SHARED
from signalctl.agents.tmrl_upgrade import upgraded
from signalctl.errors import InputError
from signalctl.training.episodes import site_of
from signalctl.training.learner import Figures, Learner, Rollouts, Settings
from signalctl.training.tmrl.batches import CHUNK, Chunk, by_size, clusters_of, collate, shuffled_chunks
from signalctl.training.tmrl.experience import CONSTRAINTS, Job, Track, collect
from signalctl.training.tmrl.model import CRITIC, Batch, Model, contrastive_loss

CLIP = 0.2
EMBEDDING_EVERY = 8  # gradient steps
UNSURE = 0.15  # the entropy from which every decision is learned from
LEAST_KEPT = 0.25
OVERRIDE_COST = 10  # each percent of requests overridden counts as a tenth more delay


class TmrlSettings(Settings):
    action: Literal["phase", "split"] = "phase"
    """Choose a phase every second, or the next cycle's greens once a cycle."""
    transfer: bool = True
    """Off, each junction learns a local policy alone."""
    messages: bool = True
    """Off, the policy hears nothing of its neighbours' plans and jams."""
    constraints: bool = True
    """Off, the multipliers stay at zero."""
    masks: bool = True
    """Off, the policy may ask for what the shield forbids, and only the multipliers teach it not to."""
    warm_start: bool = True
    """Start from the planner's choices, and keep its costs as inputs. A starting policy decides this itself."""
    train_shared: bool | None = None
    """By default the shared policy learns, except in fine-tuning: from a starting policy, on given networks."""
    alpha: float = Field(default=0.9, ge=0, le=1)
    """The weight of delay in the reward; fuel has the rest."""
    neighbours: float = Field(default=0.2, ge=0, le=1)
    """The weight of each neighbouring signal's delay."""
    faulty_episodes: float = Field(default=0, ge=0, le=1)
    """The share of episodes in which a fifth of the loops fail."""
    ordered_episodes: float = Field(default=0, ge=0, le=1)
    """The share of episodes in which the phases must keep their order."""
    discount: float = Field(default_factory=lambda given: 0.995 if given["action"] == "split" else 0.98, gt=0, lt=1)
    """Per second. A split shows its effect a cycle later, so it needs the longer view."""
    td_lambda: float = Field(default_factory=lambda given: 0.995 if given["action"] == "split" else 0.94, ge=0, le=1)
    """Per second."""
    learning_rate: float = Field(default=3e-3, gt=0, le=1)
    """It falls to zero over the budget. Fine-tuning uses a third of it."""
    entropy: float = Field(default=0.01, ge=0, le=1)
    samples: int = Field(default=20_000, ge=1, le=2_000_000)
    """Decisions per round, at the least."""
    batch: int = Field(default=768, ge=CHUNK, le=100_000)
    epochs: int = Field(default=4, ge=1, le=100)
    clusters: int = Field(default=6, ge=1, le=100)
    contrastive: float = Field(default=0.05, ge=0, le=100)
    """The weight of the embedding's loss."""
    cost_target: float = Field(default=0.001, ge=0)
    long_wait_target: float = Field(default=0.02, ge=0, le=1)
    """The share of decisions that may pass over a pedestrian or driver who has waited for 90 s."""
    dual_rate: float = Field(default=10, gt=0)


class TransferLearner(Learner):
    settings_class = TmrlSettings

    def __init__(self, rollouts: Rollouts, settings: TmrlSettings, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        start = start and current(start)
        self.settings, family = settings, rollouts.episodes.networks is not None
        if family and not settings.transfer:
            raise InputError("transfer=false learns for given junctions, so it cannot train on a family of networks")
        for key in (key for key in ("action", "transfer") if start and start.layout[key] != getattr(settings, key)):
            raise InputError(f"{start and start.source}: was trained with {key}={start and start.layout[key]}")
        # A network of a family is seldom met twice, so its junctions get no local policy.
        met = [] if family else [junction_keys(site_of(scenario).network) for scenario in rollouts.episodes.scenarios]
        earlier = start.layout["junctions"] if start and not family else []
        keys = dict.fromkeys([*earlier, *(key for keys in met for key in keys)])
        self.junctions = {key: number for number, key in enumerate(keys)}
        self.warm_start = start.layout["warm_start"] if start else settings.warm_start

        torch.manual_seed(rollouts.episodes.seed)
        torch.set_num_threads(1)  # the matrices are too small to gain from more
        self.model = Model(len(self.junctions), settings.transfer)
        with torch.no_grad():
            for name, weights in self.model.w.items() if start else ():
                stored = torch.tensor(start.arrays[name][: len(weights)] if start else 0)
                weights[: len(stored)] = stored
        fine_tuning = start is not None and not family
        self.train_shared = settings.transfer and (
            not fine_tuning if settings.train_shared is None else settings.train_shared
        )
        for name in SHARED:
            self.model.w[name].requires_grad_(self.train_shared)
        self.learning_rate = settings.learning_rate * (1 / 3 if fine_tuning else 1)
        self.optimizer = torch.optim.Adam(self.model.parameters(), self.learning_rate, eps=1e-6)
        self.multipliers = np.zeros(len(CONSTRAINTS))
        self.episodes_per_round = rollouts.workers.count

    def improve(self) -> dict[str, float]:
        settings, rng, policy = self.settings, self.rollouts.rng, self.policy()
        reward = settings.alpha, settings.neighbours, settings.discount
        jobs = [
            Job(
                policy,
                episode,
                rng.random() < settings.faulty_episodes,
                rng.random() < settings.ordered_episodes,
                *reward,
            )
            for episode in self.rollouts.draw(self.episodes_per_round)
        ]
        played = self.rollouts.map(collect, jobs)
        tracks = [track for experience in played for track in experience.tracks]
        if not tracks:
            raise InputError("no signal had a choice to make: the episodes are too short to learn from")
        samples, workers = sum(len(track.rewards) for track in tracks), self.rollouts.workers.count
        self.episodes_per_round = workers * min(32, math.ceil(settings.samples * len(jobs) / samples / workers))

        costs = np.concatenate([track.rows["costs"] for track in tracks]).mean(axis=0)
        if settings.constraints:
            targets = settings.cost_target, settings.cost_target, settings.long_wait_target
            self.multipliers = np.maximum(0, self.multipliers + settings.dual_rate * (costs - targets))
        clusters = clusters_of(tracks, settings.clusters, rng)
        whole = [
            self._judged(Chunk(track, np.arange(len(track.ticks)), self.junctions.get(track.key, 0), cluster), costs)
            for track, cluster in zip(tracks, clusters, strict=True)
        ]
        return self._update(whole) | {
            "steps": sum(experience.figures["steps"] for experience in played),
            "training": geometric_mean(experience.figures["person_delay_s"] or 1e-3 for experience in played),
            "override_rate": fmean(experience.figures["override_rate"] for experience in played),
            "samples": samples,
            **{f"{name}_multiplier": value for name, value in zip(CONSTRAINTS, self.multipliers, strict=True)},
        }

    def cost(self, figures: Figures) -> float:
        """Without masks, the policy that is kept must also have learned the constraints."""
        learns_rules = self.settings.constraints and not self.settings.masks
        return super().cost(figures) * (1 + learns_rules * OVERRIDE_COST * (figures["override_rate"] or 0))

    @torch.no_grad()
    def _judged(self, whole: Chunk, mean_costs: np.ndarray) -> Chunk:
        """Add each decision's probability, TD(lambda) return and advantage. The last only lends its value."""
        track, batch = whole.track, collate([whole])
        values = self.model.value(batch)[0].numpy()
        advantages = td_lambda_advantages(track, values, self.settings.discount, self.settings.td_lambda)
        scaled = track.weight * (advantages - advantages.mean()) / (advantages.std() + 0.01)
        penalty = (track.rows["costs"] - mean_costs) @ self.multipliers
        track.rows["return"] = values + advantages
        track.rows["advantage"] = ((scaled - penalty) / (1 + mean_costs @ self.multipliers)).astype(np.float32)
        track.rows["log_probability"], entropy = (rows[0].numpy() for rows in self._log_probability(batch))
        # Most seconds leave no doubt about the phase. They teach the actor nothing, and the critic needs only some.
        kept = self.rollouts.rng.random(len(entropy)) < LEAST_KEPT + entropy / UNSURE
        return whole._replace(decisions=np.flatnonzero(kept[:-1]))

    def _update(self, whole: list[Chunk]) -> dict[str, float]:
        settings, rng, logged = self.settings, self.rollouts.rng, defaultdict(list)
        self.optimizer.param_groups[0]["lr"] = self.learning_rate * (1 - self.rollouts.spent)
        size = settings.batch // CHUNK
        for _ in range(settings.epochs):
            chunks = shuffled_chunks(whole, rng)
            steps = math.ceil(len(chunks) / size)
            for step in range(steps):
                batches = by_size(chunks[step::steps])
                terms = [self._actor_critic_terms(batch) for batch in batches]
                means = {name: torch.cat([own[name].flatten() for own in terms]).mean() for name in terms[0]}
                self._descend(means["policy_loss"] + means["value_loss"] - settings.entropy * means["entropy"])
                if self.train_shared and step % EMBEDDING_EVERY == 0:
                    means["contrastive_loss"] = self._embedding_loss(batches)
                    self._descend(settings.contrastive * means["contrastive_loss"])
                for name, mean in means.items():
                    logged[name].append(mean.item())
        return {name: fmean(values) for name, values in logged.items()}

    def _log_probability(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """Of each action taken, and the policy's entropy there."""
        if self.settings.action == "split":
            density = self.model.split_log_density(batch)
            return density, torch.ones_like(density)
        logarithms = self.model.phase_log_probabilities(batch, self.settings.masks)
        return (logarithms * batch["action"]).sum(-1), -(logarithms.exp() * logarithms).sum(-1)

    def _actor_critic_terms(self, batch: Batch) -> Batch:
        logarithm, entropy = self._log_probability(batch)
        ratio, advantage = (logarithm - batch["log_probability"]).clamp(max=2).exp(), batch["advantage"]
        return {
            "policy_loss": -torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage),
            "value_loss": (self.model.value(batch) - batch["return"]) ** 2,
            "entropy": entropy,
            "approx_kl": (ratio - 1 - ratio.clamp(min=1e-6).log()).detach(),
        }

    def _embedding_loss(self, batches: list[Batch]) -> torch.Tensor:
        """One state of each chunk; all go through the same encoder."""
        firsts = [{name: rows[:, :1] if rows.dim() > 1 else rows for name, rows in batch.items()} for batch in batches]
        embeddings = torch.cat([self.model(batch).embedding[:, 0] for batch in firsts])
        return contrastive_loss(embeddings, torch.cat([batch["cluster"] for batch in firsts]))

    def _descend(self, loss: torch.Tensor) -> None:
        self.optimizer.zero_grad()
        loss.backward()
        for names in (SHARED | LOCAL, CRITIC):
            torch.nn.utils.clip_grad_norm_([self.model.w[name] for name in names], 0.5)
        self.optimizer.step()

    def policy(self) -> Policy:
        """The critic travels with it, so that fine-tuning need not learn one first."""
        arrays = {name: weights.detach().numpy().copy() for name, weights in self.model.w.items()}
        layout = self.settings.model_dump(include={"action", "transfer", "masks", "messages"})
        layout |= {"inputs": {name: list(inputs) for name, inputs in INPUTS.items()}, "warm_start": self.warm_start}
        return Policy("tmrl", arrays, layout | {"junctions": list(self.junctions)})

    def state(self) -> Arrays:
        moments = {
            f"adam/{name}/{kind}": value.numpy()
            for name, weights in self.model.w.items()
            for kind, value in self.optimizer.state.get(weights, {}).items()
        }
        progress = {"multipliers": self.multipliers, "episodes_per_round": np.array([self.episodes_per_round])}
        return self.policy().arrays | moments | progress

    def restore(self, state: Arrays) -> None:
        state = upgraded(state)
        self.model.w.load_state_dict({name: torch.tensor(state[name]) for name in self.model.w})
        for key in (key for key in state if key.startswith("adam/")):
            _, name, kind = key.split("/")
            self.optimizer.state[self.model.w[name]][kind] = torch.tensor(state[key])
        self.multipliers[: len(state["multipliers"])] = state["multipliers"]
        self.episodes_per_round = int(state["episodes_per_round"][0])


def td_lambda_advantages(track: Track, values: np.ndarray, discount: float, td_lambda: float) -> np.ndarray:
    """Decisions come at uneven times, so both factors are raised to the seconds between them."""
    seconds = np.diff(track.ticks)
    errors = (track.rewards + discount**seconds * values[1:] - values[:-1]).tolist()
    decays = ((discount * td_lambda) ** seconds).tolist()
    advantages = [0.0] * len(values)
    for at in range(len(errors) - 1, -1, -1):
        advantages[at] = errors[at] + decays[at] * advantages[at + 1]
    return np.array(advantages, np.float32)
