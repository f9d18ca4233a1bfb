"""Reading the YAML that users write, within stated limits."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from signalctl.errors import InputError

MAX_BYTES = 5_000_000
MAX_DEPTH = 20
MAX_VALUES = 1_000_000


def read_yaml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    content = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected lines of `key: value`")
    return content


def parse_yaml(text: str | bytes, origin: str) -> Any:
    try:
        _check_limits(text, origin)
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f"line {mark.line + 1}: " if mark else ""
        raise InputError(f"{origin}: {line}{getattr(error, 'problem', None) or str(error).splitlines()[0]}") from None


def describe(error: ValidationError) -> str:
    """The first fault that validation found, by its dotted key."""
    fault = error.errors()[0]
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"unknown key '{key}'"
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause


def _check_limits(text: str | bytes, origin: str) -> None:
    """Count what aliases would expand to, without expanding them."""
    anchored: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            anchored[event.anchor] = MAX_VALUES + 1  # an alias of an open collection expands without end
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            anchored[anchor] = values - before
        values += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if values > MAX_VALUES:
            raise InputError(f"{origin}: expands to more than the limit of {MAX_VALUES:,} values")
        if len(open_collections) > MAX_DEPTH:
            raise InputError(f"{origin}: nested deeper than the limit of {MAX_DEPTH} levels")


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """Refuse a repeated key, of which YAML would silently keep the last."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"key '{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_plain_int(self, node: yaml.ScalarNode) -> int | str:
        """Keep `12_0` and `012` as typed: they are SUMO ids, which YAML would read as 120 and 10."""
        number = self.construct_yaml_int(node)
        return number if str(number) == node.value else node.value


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_plain_int)
