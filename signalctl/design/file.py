"""Reading and writing `design.yaml`."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from signalctl.design.model import Design
from signalctl.design.timing import Timing
from signalctl.errors import InputError
from signalctl.yaml_file import describe, read_yaml

DESIGN = "design.yaml"
# Each entry of these takes one line.
_TABLES = ("approaches", "volumes", "pedestrians", "phases", "plans", "bus_lines")


_ENTRIES = ("junctions", "approaches", "phases", "plans")


def read_design(path: Path) -> Design:
    return parse_design(read_yaml(path), str(path))


def parse_design(keys: dict[str, Any], origin: str) -> Design:
    """A design from the keys of its file. `origin` is named in any error."""
    try:
        return Design.model_validate(_without_blanks(keys))
    except ValidationError as error:
        raise InputError(f"{origin}: {describe(error)}") from None


def _without_blanks(value: Any, parent: object = None) -> Any:
    """A key with nothing after it is left out, but `NB:` alone is still an approach."""
    if not isinstance(value, dict):
        return value
    entries: dict[object, Any] = {
        key: {} if inner is None and parent in _ENTRIES else inner for key, inner in value.items()
    }
    return {key: _without_blanks(inner, key) for key, inner in entries.items() if inner is not None}


def to_yaml(design: Design) -> str:
    """The design as an engineer would type it, without the keys that hold their defaults."""
    keys = design.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    for name, junction in design.junctions.items():
        for plan in (plan for plan in junction.plans if "offset" in junction.plans[plan].model_fields_set):
            # An offset of 0 is kept, since one that is left out is chosen afresh.
            rest = keys["junctions"][name]["plans"][plan]
            first = {"cycle": rest["cycle"], "offset": 0} if "cycle" in rest else {}
            keys["junctions"][name]["plans"][plan] = first | rest
    junctions = {
        name: _block(dict(sorted(junction.items(), key=lambda item: item[0] in Timing.model_fields)))
        for name, junction in keys["junctions"].items()
    }
    whole = _block({"format_version": design.format_version} | keys) | {"junctions": junctions}
    return yaml.dump(whole, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100_000)


class _Line(dict[Any, Any]):
    """A mapping that is written on one line."""


def _block(keys: dict[str, Any]) -> dict[str, Any]:
    def line(value: Any) -> Any:
        return _Line(value) if isinstance(value, dict) else value

    return {
        key: {name: line(row) for name, row in value.items()} if key in _TABLES else line(value)
        for key, value in keys.items()
    }


class _Dumper(yaml.SafeDumper):
    def text(self, value: str) -> yaml.Node:
        """Ids and phase numbers need no quotes, since the model reads a number as text where it expects text."""
        return self.represent_int(int(value)) if _is_number(value) else self.represent_str(value)

    def number(self, value: float) -> yaml.Node:
        return self.represent_int(int(value)) if value.is_integer() else self.represent_float(value)


def _is_number(text: str) -> bool:
    return text.isdecimal() and str(int(text)) == text


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(float, _Dumper.number)
_Dumper.add_representer(list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))
_Dumper.add_representer(_Line, lambda dumper, keys: dumper.represent_mapping("tag:yaml.org,2002:map", keys, True))
