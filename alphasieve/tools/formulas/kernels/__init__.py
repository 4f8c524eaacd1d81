"""Compiled loops over (bars, symbols) arrays. The inner loop runs across symbols, in SIMD lanes.

None uses fastmath, so a value is the same to the last bit whichever lane computes it.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Loop = TypeVar("_Loop", bound=Callable[..., Any])
# A kernel allocates nothing, so it can do without `_nrt`, which counts references to each row.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(loop: _Loop) -> _Loop:
    return cast(_Loop, numba.njit(cache=True, **_OPTIONS)(loop))
