"""From a delivery to its answer. However often a message comes, it has one effect."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from alphasieve.firestore.store import Store, open_store
from alphasieve.schemas.errors import StoreError, TransientError
from alphasieve.server.admission import Admission
from alphasieve.server.attempt import Attempt, AttemptEnd
from alphasieve.server.leases import Lease, TakenError, is_vacant
from alphasieve.server.logs import about
from alphasieve.server.pubsub import Message

log = logging.getLogger(__name__)

ACKNOWLEDGED = HTTPStatus.NO_CONTENT
"""Any other answer brings the message back."""

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Limits:
    concurrency: int
    slice_seconds: float
    """From a delivery's arrival until its work is stopped."""
    lease_seconds: float
    """Also how long a delivery waits for its turn, so that it outlasts a dead worker's lease."""


class Worker:
    def __init__(
        self, admission: Admission, limits: Limits, publish: Callable[[Message], None] | None
    ) -> None:
        """`publish` sends a message again, as a new one with all its delivery attempts to come."""
        self.closing = threading.Event()
        self._admission, self._limits, self._publish = admission, limits, publish
        self._slots = threading.Semaphore(limits.concurrency)

    def deliver(self, message: Message) -> HTTPStatus:
        """Blocks for as long as the work takes, up to one slice."""
        with about(message.operation_id):
            try:
                # A new connection each time: after an outage, an old one is slow to try again.
                with open_store(self._admission.settings) as store:
                    status = self._in_turn(store, message)
            except (StoreError, TransientError) as error:
                log.warning("%s", error)
                status = HTTPStatus.SERVICE_UNAVAILABLE
            log.info("Answered %d.", status, extra={"status": status.value})
            return status

    def _in_turn(self, store: Store, message: Message) -> HTTPStatus:
        """A duplicate is not acknowledged while the first is at work, since that may yet die."""
        arrived, limits = time.monotonic(), self._limits
        while not self.closing.is_set():
            last_look = time.monotonic() - arrived > limits.lease_seconds
            claim = store.claims.get(message.operation_id)
            if claim and claim.finished:
                log.info("This request was dealt with before.")
                return ACKNOWLEDGED
            if not (vacant := is_vacant(claim)):
                self.closing.wait(_POLL_SECONDS)
            elif self._slots.acquire(timeout=_POLL_SECONDS):
                try:
                    return self._under_lease(store, message, arrived + limits.slice_seconds)
                except TakenError:
                    log.info("Another worker has this request.")
                finally:
                    self._slots.release()
            if last_look:
                return HTTPStatus.TOO_MANY_REQUESTS if vacant else HTTPStatus.CONFLICT
        return HTTPStatus.SERVICE_UNAVAILABLE

    def _under_lease(self, store: Store, message: Message, deadline: float) -> HTTPStatus:
        lease = Lease(store.claims, message.operation_id, self._limits.lease_seconds)
        with lease.kept():
            outcome = Attempt(message, self._admission, store, lease, self.closing, deadline).make()
        if outcome is AttemptEnd.SLICED and self._publish:
            self._publish(message)
            return ACKNOWLEDGED
        return ACKNOWLEDGED if outcome is AttemptEnd.FINISHED else HTTPStatus.SERVICE_UNAVAILABLE
