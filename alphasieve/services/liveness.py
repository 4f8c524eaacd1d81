"""Telling a running operation from one whose process has died.

On its own machine a run holds a lock on a file, which the system frees when the process ends. For
other machines it renews a heartbeat in the store.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from alphasieve.firestore.store import Store
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.record import now

_BEAT_SECONDS = 60
_SILENCE = timedelta(minutes=5)
_DIED = "Its process ended before the run did."


@asynccontextmanager
async def alive(store: Store, home: Path, key: str) -> AsyncIterator[None]:
    """Show that an operation is running, for as long as the block lasts."""

    async def beat() -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            with suppress(StoreError):  # the run's own writes will report an outage
                await asyncio.to_thread(
                    store.operations.update, key, lambda o: o.but(heartbeat=now())
                )

    path = _lock_file(home, key)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock, beating = FileLock(path), asyncio.create_task(beat())
    with suppress(Timeout):  # a worker that has been overtaken may still hold it
        lock.acquire(timeout=0.2)
    try:
        yield
    finally:
        beating.cancel()
        if lock.is_locked:
            lock.release()
            with suppress(OSError):  # on Windows, while another process is looking at it
                path.unlink()


def as_it_stands(operation: Operation, home: Path) -> Operation:
    """The operation, marked as interrupted if its process has died. Nothing is stored."""
    if operation.state != "running" or _is_alive(operation, _lock_file(home, operation.id)):
        return operation
    return operation.but(state="interrupted", error=_DIED)


def is_running(store: Store, home: Path, key: str) -> bool:
    operation = store.operations.get(key)
    return operation is not None and as_it_stands(operation, home).state == "running"


def _is_alive(operation: Operation, path: Path) -> bool:
    if path.exists():
        try:
            with FileLock(path, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:
            pass  # A home that is read-only cannot be locked, so the heartbeat decides.
    return now() - (operation.heartbeat or operation.started) < _SILENCE


def _lock_file(home: Path, key: str) -> Path:
    return home / "running" / f"{key}.lock"
