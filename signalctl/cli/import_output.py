"""What an import prints."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from signalctl.design.model import Design
    from signalctl.importers.deliver import Imported
    from signalctl.importers.fit import Fit

MOST_JUNCTIONS = 5
MOST_MOVEMENTS = 16
MOST_NOTES = 20


def show(result: "Imported", out: Path) -> None:
    if result.signals:
        print(f"Junctions with signals: {len(result.signals)}")
        for name, streets in result.signals.items():
            print(f"  {name}  {streets}")
    if result.design and len(result.design.junctions) <= MOST_JUNCTIONS:
        _show_design(result.design)
    if result.fit:
        _show_fit(result.fit)
    for note in result.notes[:MOST_NOTES]:
        print(note)
    if len(result.notes) > MOST_NOTES:
        print(f"All {len(result.notes)} notes are in {out / 'notes.txt'}.")
    print(*result.description, sep="\n")
    if result.design:
        print(f"The streets, volumes and timing are in {out / 'design.yaml'}, which you can edit.")
    print(f"Next: signalctl compare {shlex.quote(str(out / 'scenario.yaml'))}")


def _show_design(design: "Design") -> None:
    for name, junction in design.junctions.items():
        lanes = (
            f"{heading} {'|'.join(map(str, each.lanes))}" for heading, each in junction.approaches.items() if each.lanes
        )
        print(f"{name}: lanes from left to right: {', '.join(lanes)}")
        for title, plan in junction.plans.items():
            if plan.cycle:
                print(f"  plan {title}: cycle {plan.cycle:g} s, offset {plan.offset:g} s")
                for number, phase in sorted(junction.phases.items()):
                    served = " ".join([*phase.protects, *(f"({movement})" for movement in phase.permits)]) or "walk"
                    print(f"    phase {number}  {plan.splits.get(number, 0):>4g} s  {served}")


def _show_fit(fit: "Fit") -> None:
    shown = fit.movements
    if len(shown) > MOST_MOVEMENTS:
        print(f"The worst of {len(shown)} movements:")
        shown = sorted(shown, key=lambda each: -each.geh)[:5]
    width = max(len("junction"), *(len(each.junction) for each in shown))
    print(f"{'junction':<{width}}  movement  counted  simulated   GEH")
    for each in shown:
        print(f"{each.junction:<{width}}  {each.movement:<8}{each.counted:>9}{each.simulated:>11}{each.geh:>6.1f}")
