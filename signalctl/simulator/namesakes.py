"""Keeping apart a scenario's outputs that have one name in different folders, since all are sent to one folder."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from signalctl.scenario.config import SumoConfig
from signalctl.scenario.references import references_of
from signalctl.simulator.launch import OURS
from signalctl.xml_file import whole


def renamed(options: Mapping[str, str], config: SumoConfig, folder: Path) -> dict[str, str]:
    """The options under which `out/det.xml` and `other/det.xml` become `out-det.xml` and `other-det.xml`."""
    names = _new_names(config.outputs)
    if not names:
        return dict(options)
    own = {key: names[path] for key, path in config.output_options.items() if path in names}
    copies: list[Path] = []

    def copy_of(path: Path) -> str:
        copies.append(copy := folder / f"{OURS}copy-{len(copies)}.xml")
        root = whole(path)
        for element in root.iter():
            for attribute, file, is_input in references_of(element, path.parent):
                if element.tag == "include":
                    element.set(attribute, copy_of(file))
                else:
                    element.set(attribute, str(file.absolute()) if is_input else names.get(file, file.name))
        ElementTree.ElementTree(root).write(copy, encoding="utf-8")
        return str(copy)

    files = (copy_of(Path(name)) for name in options["additional-files"].split(","))
    return dict(options) | own | {"additional-files": ",".join(files)}


def _new_names(outputs: list[Path]) -> dict[Path, str]:
    names = {}
    for path in outputs:
        # Windows and macOS take no notice of letter case.
        namesakes = [other for other in outputs if other.name.lower() == path.name.lower()]
        if len(namesakes) > 1:
            shared = next(folder for folder in path.parents if all(o.is_relative_to(folder) for o in namesakes))
            names[path] = "-".join(path.relative_to(shared).parts)
    return names
