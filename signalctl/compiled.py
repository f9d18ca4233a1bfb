"""What the code that runs every simulated second is built from.

Numba renews a kernel's cached code when its own file changes. After editing a kernel or constant that another file's
kernels use, delete the `__pycache__` folders.
"""

from typing import Any

import numpy as np
from numba import njit

_OPTIONS: dict[str, Any] = {"cache": True, "error_model": "numpy", "_nrt": False}

kernel: Any = njit(**_OPTIONS)
"""Compiles a function that allocates no array. It then needs no reference counting, which would triple its time."""
fast_kernel: Any = njit(**_OPTIONS, fastmath=True)


def record(integers: str = "", reals: str = "", flags: str = "") -> np.dtype:
    """A structured type from lists of field names. One array of records is far cheaper to pass than many arrays."""
    kinds = ((integers, "i8"), (reals, "f8"), (flags, "?"))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)
