"""What a study runs: cases x agents x seeds."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from signalctl.agents import DEFAULT_AGENTS, NAMES, AgentFactory
from signalctl.errors import InputError
from signalctl.scenario.spec import Scenario, load

Contender = str | AgentFactory

MAX_RUNS = 100_000
MAX_CASES = 2_000
MAX_AGENTS = 50
MAX_SEED = 2**31 - 1  # SUMO's own limit
DEFAULT_SEEDS = 5
DEFAULT_TIMEOUT_S = 3600.0


@dataclass(frozen=True)
class Case:
    """A scenario under one combination of swept settings. Agents are compared within a case."""

    scenario: Scenario
    settings: Mapping[str, Any] = field(default_factory=dict)
    policies: Mapping[str, Contender] = field(default_factory=dict)
    """Agents for this case alone, by label, such as those that were trained on it."""

    @property
    def columns(self) -> dict[str, Any]:
        """What tells this case from the others in a table."""
        return {"scenario": self.scenario.name} | cells(self.settings)

    @property
    def label(self) -> str:
        return case_label(self.columns)


def cells(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: v if isinstance(v, str | float | int) else json.dumps(v) for key, v in settings.items()}


def case_label(columns: Mapping[str, Any]) -> str:
    return " ".join(str(value) if key == "scenario" else f"{key}={value}" for key, value in columns.items())


@dataclass(frozen=True)
class Study:
    cases: Sequence[Case]
    agents: Mapping[str, Contender]
    """By the label that each has in the results."""
    seeds: Sequence[int]
    timeout_s: float = DEFAULT_TIMEOUT_S
    backend: Literal["libsumo", "traci"] = "libsumo"
    import_path: Sequence[str] = ()
    """Where else to look for the agents' modules."""
    reuse: bool = False
    """Whether stored runs of the user's own agents count, as those of built-in agents and policies always do."""
    alternatives: bool = False
    """Whether the cases are compared with the first."""
    drawn: bool = True
    """Whether some runs are recorded in detail, for a report."""

    def __post_init__(self) -> None:
        check_size(len(self.cases), len(self.agents), len(self.seeds))
        refuse_repeats("seed", self.seeds)
        if not all(0 <= seed <= MAX_SEED for seed in self.seeds):
            raise InputError(f"seeds must lie between 0 and {MAX_SEED}")
        if not self.timeout_s > 0:
            raise InputError("the time limit of an episode must be above 0")

    def __len__(self) -> int:
        return sum(len(self.agents_of(case)) for case in self.cases) * len(self.seeds)

    def agents_of(self, case: Case) -> dict[str, Contender]:
        return {**self.agents, **case.policies}


def comparison(
    sources: Sequence[str | Path | Scenario], overrides: Mapping[str, Any] | None, agents: Any, **rest: Any
) -> Study:
    """Of agents on one scenario, or of several scenarios, by default under their own timing."""
    several = len(sources) > 1
    check_size(len(sources), 1, 1)
    scenarios = [load(source, overrides) for source in sources]
    # An alternative is often an edited copy, which still bears the name of the original.
    for name_of in (lambda path: path.stem, lambda path: path.absolute().parent.name, str):
        if len({scenario.name for scenario in scenarios}) < len(scenarios):
            scenarios = [
                scenario
                if isinstance(source, Scenario)
                else scenario.model_copy(update={"name": name_of(Path(source))})
                for source, scenario in zip(sources, scenarios, strict=True)
            ]
    refuse_repeats("scenario", (scenario.name for scenario in scenarios))
    contenders = labelled(("shipped" if several else DEFAULT_AGENTS) if agents is None else agents)
    return Study(list(map(Case, scenarios)), contenders, alternatives=several, **rest)


def check_size(cases: int, agents: int, seeds: int) -> None:
    for count, what, limit in [
        (cases, "scenarios x swept settings", MAX_CASES),
        (agents, "agents", MAX_AGENTS),
        (seeds, "seeds", MAX_RUNS),
        (cases * agents * seeds, "runs", MAX_RUNS),
    ]:
        if count < 1:
            raise InputError(f"a study needs one or more {what}")
        if count > limit:
            raise InputError(f"more {what} than the limit of {limit:,}")


def seed_list(seeds: int | Iterable[int], first: int = 1) -> Sequence[int]:
    """A number stands for that many seeds."""
    if isinstance(seeds, int):
        return range(first, first + min(seeds, MAX_RUNS + 1))
    return [int(seed) for seed in seeds]


def labelled(agents: Contender | Path | Iterable[Any]) -> dict[str, Contender]:
    """Agents by label, from `"a,b"`, a list, or a mapping that gives the labels."""
    if isinstance(agents, str):
        agents = [name.strip() for name in agents.split(",") if name.strip()]
    if not isinstance(agents, Mapping):
        listed = [agents] if callable(agents) or isinstance(agents, Path) else list(agents)
        labels = [getattr(agent, "__name__", str(agent)) for agent in listed]
        refuse_repeats("agent", labels)
        agents = dict(zip(labels, listed, strict=True))
    return {label: contender(agent) for label, agent in agents.items()}


def contender(agent: Contender | Path) -> Contender:
    """A path stays a path, even one that is spelled like a built-in agent."""
    return agent if callable(agent) else f"./{agent}" if isinstance(agent, Path) and str(agent) in NAMES else str(agent)


def refuse_repeats(what: str, values: Iterable[Hashable], advice: str = "") -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InputError(f"{what} '{value}' is listed twice{advice}")
