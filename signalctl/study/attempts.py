"""When the runs of a user's own agent may be reused.

What such an agent depends on cannot be known: a folder's newest file, the environment, a service. So its runs belong
to one attempt, and each study begins a new one unless it finishes an interrupted study or is asked to reuse.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from signalctl.files import write_text
from signalctl.output.folder import HIDDEN


@contextmanager
def attempts(out: Path, study: str, agents: set[str], reuse: bool) -> Iterator[dict[str, str]]:
    """Yield the attempt of each agent. `study` and `agents` are digests. A failing block leaves it unfinished."""
    path = out / f"{HIDDEN}attempts.json"
    try:
        stored = json.loads(path.read_bytes())
        latest, unfinished = dict(stored["latest"]), stored["unfinished"]
    except (OSError, ValueError, KeyError, TypeError):
        latest, unfinished = {}, None
    new = agents - latest.keys() if reuse or unfinished == study else agents
    latest |= {agent: secrets.token_hex(8) for agent in new}

    def save(unfinished: str | None) -> None:
        if agents:
            write_text(path, json.dumps({"format_version": 1, "latest": latest, "unfinished": unfinished}))

    save(study)
    yield latest
    save(None)
