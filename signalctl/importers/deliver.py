"""What every import leaves: a scenario, its SUMO files and how well they carry the counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import yaml

from signalctl.design.file import DESIGN, to_yaml
from signalctl.design.model import Design
from signalctl.design.writer import write_design
from signalctl.importers.fit import Fit, Simulate, measure_fit, plain_sumo
from signalctl.importers.folder import staged

SCENARIO = "scenario.yaml"
IN_FULL = "design-in-full.yaml"
FIT = "fit.csv"
NOTES = "notes.txt"
MOST_CHECKED = 100_000
"""Counted vehicles. A run of more would keep an import busy for over a minute."""
ROUTES_ONLY = (
    "For its size, the design was checked WITHOUT ITS SIGNALS: the fit shows that the routes add up to the counts,"
    " not that the junctions can carry them. Import with --full-check for that."
)


@dataclass
class Imported:
    name: str
    description: list[str] = field(default_factory=list)
    """Sentences that reports show, so that no reader misses what was assumed."""
    notes: list[str] = field(default_factory=list)
    """What could not be modelled, or will not work well."""
    signals: dict[str, str] = field(default_factory=dict)
    """The street names of a map's junctions."""
    design: Design | None = None
    """With every default filled in."""
    fit: Fit | None = None

    def write(self, folder: Path, **keys: object) -> None:
        """`keys` are the scenario's."""
        if self.fit:
            self.fit.write_csv(folder / FIT)
            self.description.append(str(self.fit))
        if self.notes:
            (folder / NOTES).write_text("".join(f"{note}\n" for note in self.notes), encoding="utf-8")
        scenario = {"format_version": 1, "name": self.name, "description": " ".join(self.description), **keys}
        (folder / SCENARIO).write_text(yaml.safe_dump(scenario, sort_keys=False, allow_unicode=True), encoding="utf-8")


def deliver(
    design: Design,
    out: Path,
    origin: str,
    notes: Sequence[str] = (),
    *,
    mend: bool = False,
    text: bytes | None = None,
    beside: Mapping[str, bytes] | None = None,
    simulate: Simulate = plain_sumo,
    full_check: bool = False,
) -> Imported:
    """Fill `out` from a design. `origin` is named in any error, and `mend` is as for `write_design`.

    `design.yaml` has every default filled in, unless its `text` is given. `beside` are further files, by name.
    """
    with staged(out) as folder:
        written = write_design(design, folder, origin, mend)
        (folder / (IN_FULL if text else DESIGN)).write_text(to_yaml(written.design), encoding="utf-8")
        if text:
            (folder / DESIGN).write_bytes(text)
        for name, content in (beside or {}).items():
            (folder / name).write_bytes(content)
        said = [design.description] if design.description else []
        result = Imported(design.name or out.name, said, [*notes, *written.notes], design=written.design)
        spans_s = design.simulated_s
        counted: dict[tuple[str, str], float] = defaultdict(float)
        for name, junction in design.junctions.items():
            for period, (begin_s, end_s) in spans_s.items():
                if any((volumes := junction.volumes.get(period, {})).values()):
                    for movement, per_hour in volumes.items():
                        counted[name, movement] += per_hour * (end_s - begin_s) / 3600
        if counted:
            check = plain_sumo if _is_fixed_time(written.design) else simulate
            if sum(counted.values()) > MOST_CHECKED and not full_check:
                check = partial(plain_sumo, signals=False)
                result.description.append(ROUTES_ONLY)
            run = check(written.sumocfg, design.seed or 1)
            result.fit = measure_fit(run, counted, written.turns, list(spans_s.values()))
        result.write(folder, design=DESIGN)
    return result


def _is_fixed_time(design: Design) -> bool:
    """Then the network's own programs show the same lights, and the control loop need not be loaded."""
    signals = (junction for junction in design.junctions.values() if junction.phases)
    return all([plan.pretimed for plan in junction.plans.values()] == [True] for junction in signals)
