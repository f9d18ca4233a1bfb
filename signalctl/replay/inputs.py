"""Finding a stored run's scenario again."""

from pathlib import Path
from urllib.parse import quote, unquote

from pydantic import ValidationError

from signalctl.cache import cache_folder
from signalctl.episode.loop import Site
from signalctl.errors import InputError
from signalctl.files import file_digest
from signalctl.replay.runs import StoredRun
from signalctl.scenario.spec import Scenario
from signalctl.yaml_file import describe


def site_of(run: StoredRun) -> Site:
    """Refuses if a file of the user's is no longer what the run read. What signalctl builds from them may differ."""
    digests, settings = set(run.result["inputs"].values()), dict(run.result["settings"])

    def found(name: str) -> str:
        """A project may have moved with its results, and `retime` moves its plan once it is checked."""
        parts, near = Path(name).parts, run.folder.resolve().parents
        places = (Path(name), *(folder.joinpath(*parts[cut:]) for folder in near for cut in range(len(parts))))
        return str(next((place for place in places if place.is_file() and file_digest(place) in digests), name))

    def check(files: list[Path]) -> None:
        for file in (file for file in files if not file.is_relative_to(cache_folder())):
            if not file.is_file() or file_digest(file) not in digests:
                fate = "has changed" if file.is_file() else "has gone"
                raise InputError(f"{file}: {fate} since the run in {run.folder}, so run the scenario again first")

    sources = {key: found(settings[key]) for key in ("sumocfg", "design") if settings.get(key)}
    check(list(map(Path, sources.values())))
    options = dict(settings.get("sumo_options", {}))
    if added := options.get("additional-files"):
        names = map(unquote, added.split(","))
        options["additional-files"] = ",".join(quote(found(n) if Path(n).is_absolute() else n) for n in names)
    try:
        site = Site.of(Scenario.model_validate(settings | sources | {"sumo_options": options}))
    except ValidationError as error:
        raise InputError(f"{run.folder / 'result.json'}: settings: {describe(error)}") from None
    check(site.config.inputs)
    return site
