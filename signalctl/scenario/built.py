"""The SUMO files of a scenario that brings none of its own."""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import TypeAdapter

from signalctl import generators
from signalctl.scenario.spec import Incident, Scenario


def built(scenario: Scenario) -> tuple[Path, tuple[Incident, ...]]:
    """Build a generated scenario once, in the user's cache, under a name that changes with the generator."""
    assert scenario.generate is not None
    source = b"".join(file.read_bytes() for file in sorted(Path(generators.__file__).parent.glob("*.py")))
    digest = hashlib.sha256(source + scenario.generate.model_dump_json().encode()).hexdigest()[:20]
    folder = user_cache_path("signalctl", ensure_exists=True) / digest
    stored = TypeAdapter(tuple[Incident, ...])
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / "draft"
            draft.mkdir()
            built = generators.build(scenario.generate, draft)
            (draft / "incidents.json").write_bytes(stored.dump_json(stored.validate_python(built.incidents)))
            # Another process may have built the same meanwhile.
            with suppress(OSError):
                draft.rename(folder)
    return next(folder.glob("*.sumocfg")), stored.validate_json((folder / "incidents.json").read_bytes())
