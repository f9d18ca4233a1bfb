"""Compiled kernels on disk, each under a digest of all that was compiled into it.

Numba's own cache watches only the file that defines a kernel, though constants and kernels from other files are
frozen into it too. It also fails where it cannot write.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import compiler, serialize, types
from numba.core.caching import NullCache
from numba.extending import is_jitted

from signalctl.cache import cache_folder, home_cache
from signalctl.files import atomic

_NUMBA_SETTINGS: Any = numba.config


class KernelCache(NullCache):
    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        name = self._name(sig)
        # A read-only home may hold kernels too, from when its image was built.
        for folder in (_folder(), home_cache() / "kernels"):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return compiler.CompileResult._rebuild(target_context, *pickle.loads((folder / name).read_bytes()))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        # Such code holds addresses, which mean nothing to another process.
        if cres.lifted or cres.library.has_dynamic_globals:
            return
        with suppress(OSError), atomic(_folder() / self._name(sig)) as scratch:
            scratch.write_bytes(serialize.dumps(cres._reduce()))

    def _name(self, signature: Any) -> str:
        machine = self._kernel.targetctx.codegen().magic_tuple()
        tools = sys.version, numba.__version__, np.__version__, _NUMBA_SETTINGS.BOUNDSCHECK, _NUMBA_SETTINGS.OPT
        facts = repr([machine, tools, *_facts((self._kernel, signature), set())])
        return f"{self._kernel.__name__}-{hashlib.sha256(facts.encode()).hexdigest()[:24]}"


@cache
def _folder() -> Path:
    return Path(_NUMBA_SETTINGS.CACHE_DIR or cache_folder(), "kernels")


def _facts(value: Any, seen: set[FunctionType]) -> Iterator[Any]:
    """What the compiler learns from a value, and from all that the value leads to."""
    parts: Any = ()
    if is_jitted(value):
        yield sorted(value.targetoptions.items()), value.locals
        parts = [value.py_func]
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen and not value.__module__.startswith(("numba.", "numpy")):
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = [value.__code__, value.__defaults__, cells, *_named(_names(value.__code__), value.__globals__)]
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
        parts = value.co_consts
    elif isinstance(value, types.Type):
        yield value.name
        parts = [getattr(value, name, None) for name in ("instance_class", "types")]
    elif isinstance(value, EnumMeta):
        yield list(value.__members__.items())
    elif isinstance(value, type):
        yield value.__name__, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    elif isinstance(value, np.ndarray | np.void):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, tuple | list):
        yield len(value)
        parts = [type(value), *value]
    else:
        yield sorted(value, key=repr) if isinstance(value, frozenset) else value
    for part in parts:
        yield from _facts(part, seen)


def _names(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant))
    return [*code.co_names, *inner]


def _named(names: list[str], namespace: dict[str, Any], within: tuple[ModuleType, ...] = ()) -> Iterator[Any]:
    """The values that code with these names can reach, as `NAME` or as `module.NAME`."""
    for value in (namespace[name] for name in names if name in namespace):
        if not isinstance(value, ModuleType):
            yield value
        elif value not in within:
            yield value.__name__
            if value.__name__.partition(".")[0] not in {"numpy", "numba", *sys.stdlib_module_names}:
                yield from _named(names, vars(value), (*within, value))
