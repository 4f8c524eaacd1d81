"""Memory: how much there is, refusing work that cannot fit in it, and giving it back."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

from alphasieve.schemas.errors import DataError

_CONTAINER_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")
_LIBRARIES = 500_000_000  # bytes


def memory() -> int:
    """The bytes that this process may use: a container often has fewer than its machine."""
    if sys.platform == "win32":
        return sys.maxsize  # the standard library cannot tell
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for name in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or one with no limit
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(limit for limit in limits if limit > 0)


def require_memory(size: int, work: str, advice: str) -> None:
    """Refuse work whose arrays take `size` bytes, unless they fit. The system would kill it."""
    if (needed := size + _LIBRARIES) > (limit := memory()):
        raise DataError(
            f"{work} needs about {needed / 1e9:.1f} GB of memory, and {limit / 1e9:.1f} GB is all "
            f"that there is. {advice}, or use a machine with more memory."
        )


def release_memory() -> None:
    """Hand freed arrays back to the system. The GNU allocator keeps those under 32 MB for good."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
