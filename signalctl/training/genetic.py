"""A genetic algorithm on phase durations: elites, parents in proportion to fitness, uniform crossover, mutation."""

import math
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from signalctl.agents.evolved_durations import shapes, wiring
from signalctl.agents.policy import Arrays, Policy
from signalctl.errors import InputError
from signalctl.training.learner import Figures, Learner, Rollouts, Settings

_COST_NAMES = {"travel-time": "total travel time, s", "depart-delay": "total departure delay, s", "speed": "s per km"}


class GeneticSettings(Settings):
    inputs: Literal["current", "mean", "stacked", "schedule"] = "current"
    """The loops' present reading, the mean of the last few, the last few side by side, or no network at all."""
    readings: int = Field(default=5, ge=1, le=120)
    """How many seconds `mean` and `stacked` look back."""
    hidden: int = Field(default=16, ge=1, le=1000)
    max_green_s: float = Field(default=25, gt=0)
    """The longest green that it can ask for. The shortest is the minimum green."""
    fitness: Literal["travel-time", "depart-delay", "speed"] = "travel-time"
    """Each counts every vehicle that was due, and the time it waited to enter."""
    population: int = Field(default=50, ge=2, le=10_000)
    elites: int = Field(default=2, ge=0)
    mutation_rate: float = Field(default=0.05, ge=0, le=1)
    """The chance that a weight is drawn anew."""
    episodes: int = Field(default=1, ge=1, le=10_000)
    """Per individual, for each scenario."""
    same_episodes: int = Field(default=5, ge=1)
    """For this many generations the episodes stay the same, so the elites need not play them again."""

    @model_validator(mode="after")
    def _room_for_children(self) -> Self:
        if self.elites >= self.population:
            raise ValueError("elites must be fewer than the population")
        return self


class Genetic(Learner):
    settings_class = GeneticSettings

    def __init__(self, rollouts: Rollouts, settings: GeneticSettings, start: Policy | None) -> None:
        super().__init__(rollouts, settings, start)
        self.settings, self.cost_name = settings, _COST_NAMES[settings.fitness]
        scenarios = rollouts.episodes.scenarios
        networks = [rollouts.episodes.training(number).site.network for number in range(len(scenarios))]
        tied_to, *others = (wiring(network, settings.inputs) for network in networks)
        if rollouts.episodes.networks or any(other != tied_to for other in others):
            raise InputError("a genetic policy is tied to one network's signals and loops; neuroevolution is not")
        self.layout = tied_to | settings.model_dump(include={"inputs", "readings", "hidden", "max_green_s"})
        self.shapes = shapes(networks[0], settings.inputs, settings.readings, settings.hidden)
        genes = sum(map(math.prod, self.shapes.values()))
        self.genomes = rollouts.rng.uniform(-1, 1, (settings.population, genes)).astype(np.float32)
        """The best first, once they have played."""
        self.played_costs = np.zeros(0)
        self.generation = 0
        if start:
            for key, value in self.layout.items():
                start.expect(key, value)
            self.genomes[0] = np.concatenate([start.arrays[name] for name in self.shapes], axis=None)

    def improve(self) -> dict[str, float]:
        settings, plan = self.settings, self.rollouts.episodes
        era, age = divmod(self.generation, settings.same_episodes)
        count = settings.episodes * len(plan.scenarios)
        episodes = [plan.training(era * count + number) for number in range(count)]
        genomes = self._next_generation() if self.generation else self.genomes
        known = settings.elites if age else 0
        costs, steps = self.costs([self._policy(genome) for genome in genomes[known:]], episodes)
        costs = np.concatenate([self.played_costs[:known], costs])
        order = np.argsort(costs, kind="stable")
        self.genomes, self.played_costs, self.generation = genomes[order], costs[order], self.generation + 1
        return {"steps": steps, "training": float(np.median(costs)), "best": costs.min()}

    def _next_generation(self) -> np.ndarray:
        settings, rng, fitness = self.settings, self.rollouts.rng, 1 / self.played_costs
        parents = rng.choice(settings.population, (2, settings.population - settings.elites), p=fitness / fitness.sum())
        mothers, fathers = self.genomes[parents]
        children = np.where(rng.random(mothers.shape) < 0.5, mothers, fathers)
        mutated = rng.random(children.shape) < settings.mutation_rate
        children[mutated] = rng.uniform(-1, 1, mutated.sum())
        return np.concatenate([self.genomes[: settings.elites], children])

    def cost(self, figures: Figures) -> float:
        if self.settings.fitness == "speed":
            return 1000 / max(figures["speed_m_s"], 1e-3)
        mean_s = figures["travel_time_s" if self.settings.fitness == "travel-time" else "depart_delay_s"]
        return (mean_s or 0) * figures["vehicles"]

    def policy(self) -> Policy:
        return self._policy(self.genomes[0])

    def state(self) -> Arrays:
        return {"genomes": self.genomes, "costs": self.played_costs, "generation": np.array([self.generation])}

    def restore(self, state: Arrays) -> None:
        self.genomes, self.played_costs, self.generation = state["genomes"], state["costs"], int(state["generation"][0])

    def _policy(self, genome: np.ndarray) -> Policy:
        parts = np.split(genome, np.cumsum([math.prod(shape) for shape in self.shapes.values()])[:-1])
        arrays = {name: part.reshape(shape) for (name, shape), part in zip(self.shapes.items(), parts, strict=True)}
        return Policy("genetic", arrays, self.layout)
