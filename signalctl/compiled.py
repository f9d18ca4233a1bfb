"""What the code that runs every simulated second is built from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import njit

from signalctl.kernel_cache import KernelCache

Record = Any
"""One element of a structured array, whose fields compiled code reads as attributes."""


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Numba's `njit`, with a cache that is never stale. Use it in place of `njit(cache=True)`."""
    if function is None:
        return partial(jit, **options)
    compiled = njit(**options)(function)
    compiled._cache = KernelCache(compiled)
    return compiled


kernel: Any = jit(error_model="numpy", _nrt=False)
"""Compiles a function that allocates no array. It then needs no reference counting, which would triple its time."""
fast_kernel: Any = partial(kernel, fastmath=True)


def record(integers: str = "", reals: str = "", flags: str = "") -> np.dtype:
    """A structured type from lists of field names. One array of records is far cheaper to pass than many arrays."""
    kinds = ((integers, "i8"), (reals, "f8"), (flags, "?"))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)
