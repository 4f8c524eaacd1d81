"""One worker at a time for each request, across threads, processes and machines."""

import contextvars
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from alphasieve.firestore.collection import Collection
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.operation import Claim
from alphasieve.schemas.record import now

log = logging.getLogger(__name__)

_RENEWALS = 6
"""How often a lease is renewed within its own length."""
_SAFE_SHARE = 2 / 3
"""The share of a lease that is used. The rest allows for stopping, and for clocks that disagree."""


class TakenError(Exception):
    """Another worker has the claim, or has finished with it."""


def is_vacant(claim: Claim | None) -> bool:
    return claim is None or (not claim.finished and claim.expires <= now())


class Lease:
    def __init__(self, claims: Collection[Claim], key: str, seconds: float) -> None:
        """Take the claim, or raise `TakenError`."""
        self._claims, self._key, self._seconds = claims, key, seconds
        self._holder = secrets.token_hex(8)
        self._renewed = time.monotonic()
        self._lost = False
        self.claim = Claim(id=key, holder=self._holder, expires=self._expiry())
        if not claims.create(self.claim):
            self.claim = claims.update(key, self._taken_over)

    @property
    def held(self) -> bool:
        """It needs no answer from the store, so a worker that is cut off knows to stop."""
        return not self._lost and time.monotonic() - self._renewed < _SAFE_SHARE * self._seconds

    def change(self, **changes: object) -> None:
        """Write to the claim, or raise `TakenError`."""

        def changed(claim: Claim) -> Claim:
            if claim.holder != self._holder:
                raise TakenError
            return claim.but(**changes)

        self.claim = self._claims.update(self._key, changed)

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Renew the lease meanwhile, and give it up at the end."""
        over = threading.Event()
        renewal = threading.Thread(
            target=contextvars.copy_context().run, args=(self._renew, over), daemon=True
        )
        renewal.start()
        try:
            yield
        finally:
            over.set()
            renewal.join()
            if not self.claim.finished:
                self._expire_at(now())

    def _renew(self, over: threading.Event) -> None:
        while self.held and not over.wait(self._seconds / _RENEWALS):
            asked = time.monotonic()
            # A renewal that comes too late revives nothing: the work has been told to stop.
            if self._expire_at(self._expiry()) and self.held:
                self._renewed = asked

    def _expire_at(self, expiry: datetime) -> bool:
        try:
            self.change(expires=expiry)
        except TakenError:
            self._lost = True
        except StoreError as error:
            log.warning("The lease could not be written, and may run out: %s", error)
        else:
            return True
        return False

    def _taken_over(self, claim: Claim) -> Claim:
        # It is ours already if the store's client repeated a write whose answer was lost.
        if claim.holder != self._holder and not is_vacant(claim):
            raise TakenError
        return claim.but(holder=self._holder, expires=self._expiry())

    def _expiry(self) -> datetime:
        return now() + timedelta(seconds=self._seconds)
