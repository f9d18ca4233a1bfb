"""A study's runs, each in a folder that is named after all that it depends on, and is either whole or absent."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from signalctl.files import file_digest
from signalctl.output import Output
from signalctl.output.folder import sync

AGENT_FILES = "agent-files.json"
TABLES = (
    *("runs.csv", "summary.csv", "differences.csv", "report.html"),
    *("junctions.csv", "approaches.csv", "movements.csv", "safety.csv", "seeds.csv"),
    *("groups.csv", "yearly.csv", "travel_times.csv"),
)


def run_folder(scenario: str, agent: str, seed: int, identity: str, kind: str = "runs") -> str:
    """`kind` is the folder that holds all such folders."""
    scenario, agent = (re.sub(r"[^\w-]+", "_", name)[-60:] or "_" for name in (scenario, agent))
    return f"{kind}/{scenario}/{agent}/seed-{seed}-{identity[:16]}"


class Store:
    def __init__(self, output: Output) -> None:
        self.output, self.root = output, output.root
        self._file_digest = cache(file_digest)

    def result(self, folder: str) -> dict[str, Any] | None:
        """A stored run's result, unless it is damaged or its agent read a file that has changed since."""
        path = self.root / folder
        try:
            read = json.loads((path / AGENT_FILES).read_bytes())["sha256"] if (path / AGENT_FILES).exists() else {}
            if all(self._file_digest(Path(name)) == digest for name, digest in read.items()):
                return json.loads((path / "result.json").read_bytes())
        except (FileNotFoundError, ValueError):
            pass
        return None

    def publish(self, folder: str, files: Mapping[str, bytes]) -> None:
        with self.output.draft() as draft:
            for name, content in files.items():
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(content)
                sync(draft / name)
            target = self.root / folder
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():  # It is damaged or outdated.
                target.rename(draft.with_name("old"))
            draft.rename(target)
