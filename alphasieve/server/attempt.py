"""One attempt at a request, under a lease, and what is recorded of how it ended."""

import asyncio
import logging
import threading
import time
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from alphasieve.firestore.store import Store
from alphasieve.pipelines.dry_run import dry_run
from alphasieve.pipelines.runner import carry_out
from alphasieve.schemas.errors import (
    AlphasieveError,
    StoppedError,
    StoreError,
    TransientError,
    explain,
)
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.record import now
from alphasieve.schemas.requests import ResearchRequest
from alphasieve.server.admission import Admission
from alphasieve.server.leases import Lease
from alphasieve.server.pubsub import Message
from alphasieve.services.operations import Run

log = logging.getLogger(__name__)

_IDLE_SLICES = 5
_LOOK_SECONDS = 0.05
_REFUSED = "message"
"""The task of an operation whose request was not admitted, and not kept: it could hold anything."""


class AttemptEnd(Enum):
    FINISHED = auto()
    """Completed, or failed for good."""
    SLICED = auto()
    """Out of time, and ready to go on at once."""
    INTERRUPTED = auto()


@dataclass(frozen=True)
class Attempt:
    message: Message
    admission: Admission
    store: Store
    lease: Lease
    closing: threading.Event
    deadline: float
    """When the slice ends, on the monotonic clock."""

    def make(self) -> AttemptEnd:
        outcome = AttemptEnd.FINISHED
        try:
            self._work()
        except Exception as error:  # noqa: BLE001 - it is recorded, whatever it is
            outcome = self._after(error)
        if outcome is AttemptEnd.FINISHED:
            self.lease.change(finished=True)
        return outcome

    def _work(self) -> None:
        key, settings = self.message.operation_id, self.admission.settings
        stored = self.store.operations.get(key)
        if stored and (stored.state == "completed" or stored.task == _REFUSED):
            return  # Its worker died before it could say so.
        request = self.admission.admit(self.message)
        run = Run(settings, self.store, request, key=key)
        if isinstance(run.request, ResearchRequest) and run.request.dry_run:
            log.info("%s", dry_run(run).summary)
            return
        self.store.operations.create(run.operation)
        log.info("%s the %s request.", "Resuming" if stored else "Starting", run.request.task)
        # The work has an event loop of its own, so nothing that it waits for holds up the server.
        # When this returns, its threads have ended, and another worker can safely take it over.
        asyncio.run(self._run_slice(run))

    async def _run_slice(self, run: Run) -> None:
        """Raise the operation's error, or `StoppedError` with its checkpoints in the store."""
        work = asyncio.create_task(carry_out(run, lambda *said: log.info("%s: %s", *said)))
        while not work.done() and not self._must_stop():
            await asyncio.wait([work], timeout=_LOOK_SECONDS)
        if work.cancel():
            await asyncio.wait([work])
            raise StoppedError("The run was stopped.")
        work.result()

    def _must_stop(self) -> bool:
        return self.closing.is_set() or not self.lease.held or time.monotonic() > self.deadline

    def _after(self, error: Exception) -> AttemptEnd:
        if not self.lease.held:
            log.warning("Stopped: the lease is lost.")
            return AttemptEnd.INTERRUPTED
        if isinstance(error, StoppedError) and self.closing.is_set():
            log.info("Stopped at a checkpoint: the server is shutting down.")
            return AttemptEnd.INTERRUPTED
        if isinstance(error, StoppedError):
            return self._end_slice()
        if _may_pass(error):
            log.warning("Failed for now: %s", explain(error))
            self._record("interrupted", error)
            return AttemptEnd.INTERRUPTED
        return self._fail(error)

    def _end_slice(self) -> AttemptEnd:
        """Work that gets nowhere is failed, or it would go on, and be paid for, for ever."""
        claim = self.lease.claim
        stored = len(self.store.experiments_of(claim.id))
        idle = 0 if stored > claim.experiments else claim.idle_slices + 1
        if idle >= _IDLE_SLICES:
            cause = f"{idle} slices in a row stored no result, so a step takes longer than a slice."
            remedy = "Use less data or a smaller model, or run it from the command line."
            return self._fail(StoppedError(f"{cause} {remedy}"))
        self.lease.change(experiments=stored, idle_slices=idle)
        log.info("The slice is over, with %d experiments stored.", stored)
        return AttemptEnd.SLICED

    def _fail(self, error: Exception) -> AttemptEnd:
        unforeseen = None if isinstance(error, AlphasieveError) else error
        log.error("Failed for good: %s", explain(error), exc_info=unforeseen)
        self._record("failed", error)
        return AttemptEnd.FINISHED

    def _record(self, state: Literal["failed", "interrupted"], error: Exception) -> None:
        key, at = self.message.operation_id, now()

        def ended(operation: Operation) -> Operation:
            if operation.state == "completed":
                return operation
            kind = type(error).__name__
            return operation.but(state=state, finished=at, error=explain(error), error_type=kind)

        if self.store.operations.get(key):
            self.store.operations.update(key, ended)
        elif state == "failed":
            refused = Operation(id=key, task=_REFUSED, request={}, state=state, started=at)
            self.store.operations.put(ended(refused))


def _may_pass(error: BaseException | None) -> bool:
    """Whether another try could end better. Other errors, our own bugs too, would only repeat."""
    if error is None:
        return False
    passing = isinstance(error, StoreError | TransientError | OSError | MemoryError)
    return passing or _may_pass(error.__cause__)
