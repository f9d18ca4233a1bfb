"""Where a signal's own program falls short of the default rules."""

import numpy as np
from numpy.typing import NDArray

from signalctl.network.limits import MIN_GREEN_S, RED_REVERT_S, WALK_S, Limits, Reading
from signalctl.network.links import Links
from signalctl.network.programs import Program
from signalctl.network.steps import Shown, among

LEAST_YELLOW_S = 3.0


def findings_of(program: Program, links: Links, shown: Shown, reading: Reading, rules: Limits) -> list[str]:
    kept, given = reading.kept, reading.given
    crossing, vehicle, rivals = links.is_crossing, links.used & ~links.is_crossing, links.foes & ~shown.together
    yellow_s = np.minimum(kept.yellow_s, kept.arrow_yellow_s)
    hurried = crossing[:, None] & rivals & (kept.clearance_s < rules.clearance_s - 0.05)
    shortfalls: dict[str, np.ndarray | np.bool_] = {
        "Conflicting links both have priority": np.triu(links.foes & shown.both_priority),
        "Links are never green": links.used & ~among(shown.letters, "GgsOo").any(axis=0),
        f"A green can last under {MIN_GREEN_S:g} s": vehicle & (kept.min_green_s < MIN_GREEN_S),
        f"An arrow can last under {MIN_GREEN_S:g} s": vehicle & shown.has_arrow & (kept.min_arrow_s < MIN_GREEN_S),
        "A green ends with no yellow": vehicle & (yellow_s == 0),
        f"A yellow lasts under {LEAST_YELLOW_S:g} s": vehicle & (yellow_s > 0) & (yellow_s < LEAST_YELLOW_S),
        f"Green returns under {RED_REVERT_S:g} s after a yellow": vehicle & (given.red_revert_s < RED_REVERT_S),
        "A rival starts during the yellow": vehicle & (rivals & (kept.clearance_s < 0)).any(axis=1),
        "A permissive turn ends while oncoming traffic keeps its green": (links.opposed & given.traps).any(axis=1),
        f"A walk can last under {WALK_S:g} s": crossing & (kept.min_green_s < WALK_S),
    }
    findings = [f"{what} ({_listed(where)})." for what, where in shortfalls.items() if where.any()]
    if hurried.any():
        kept_s, needed_s = kept.clearance_s[hurried], rules.clearance_s[hurried]
        worst = (kept_s - needed_s).argmin()
        findings.append(
            f"Traffic can start before a crossing is clear: at worst {kept_s[worst]:g} s after a walk "
            f"that needs {np.ceil(needed_s[worst]):g} s ({_listed(hurried.any(axis=1))})."
        )
    if program.is_placeholder:
        findings.append("Its times are placeholders, too long for any street.")
    if len(program.timetable) > 1:
        findings.append("A timetable switches its programs, which SUMO may do with no yellow or clearance.")
    return findings


def _listed(where: NDArray[np.bool_] | np.bool_) -> str:
    found = ["+".join(map(str, links)) for links in np.argwhere(where)]
    return f"link{'s' * (len(found) > 1)} {', '.join(found)}"
