"""Record types for the arrays that compiled code works on."""

import numpy as np


def record(integers: str = "", reals: str = "", flags: str = "") -> np.dtype:
    """A structured type from lists of field names. One array of records is far cheaper to pass than many arrays."""
    kinds = ((integers, "i8"), (reals, "f8"), (flags, "?"))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)
