"""Measure signalctl, and rewrite the tables in README.md and docs/.

    python benchmarks/rebuild.py [--data FOLDER] [PART...]

Without --data it takes the eight RESCO scenarios from the sumo-rl wheel. docs/benchmarks.md describes the folder.
Finished episodes are kept under --out, so the same command resumes.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import commands
import delays
import environments
import pandas as pd
import queues

ROOT = Path(__file__).parent.parent
SUMO_RL = "sumo-rl==1.4.5"
PARTS = {
    "delay": delays.agents,
    "people": delays.people,
    "faults": delays.failed_loops,
    "queues": queues.tables,
    "episodes": commands.episodes,
    "commands": commands.commands,
    "environments": environments.tables,
}


def markdown(table: pd.DataFrame) -> str:
    rows = [[table.index.name or "", *table.columns], ["---"] * (len(table.columns) + 1)]
    rows += table.fillna("").reset_index().to_numpy().tolist()
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def publish(name: str, table: pd.DataFrame) -> None:
    """A page marks a table's place with `<!-- name -->` above it."""
    text = markdown(table)
    print(f"{name}\n{text}", flush=True)
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        page.write_text(re.sub(rf"(<!-- {name} -->\n\n)(\|.*\n)*", lambda found: found[1] + text, page.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "benchmarks")
    given = parser.parse_args()
    out = given.out.absolute()
    if not (peer := out / "sumo-rl").exists():
        # Without its dependencies, which would replace this release of SUMO.
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", peer, SUMO_RL], check=True)
    scenarios = given.data.absolute() / "scenarios" if given.data else peer / "sumo_rl" / "nets" / "RESCO"
    for part in given.parts or PARTS:
        for name, table in PARTS[part](scenarios, out).items():
            publish(name, table)


if __name__ == "__main__":
    main()
