"""The types of arrays, and a hash of their content."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.keys import full_digest

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Times = NDArray[np.datetime64]
"""In seconds. An instant is UTC; a daily or slower bar is at midnight of its session date."""


def digest_of(labels: object, *arrays: NDArray[Any]) -> str:
    """SHA-256 over the labels, which are plain values, and the bytes of each array."""
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(_of_array, arrays))
    return full_digest(labels, parts)


def _of_array(array: NDArray[Any]) -> str:
    return hashlib.sha256(np.ascontiguousarray(array).view(np.uint8).data).hexdigest()
