"""Which failures of a vendor are worth another try."""

from collections.abc import Callable
from typing import TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from alphasieve.schemas.errors import TransientError, VendorError

T = TypeVar("T")

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 1.0


class OutageError(VendorError, TransientError):
    """The vendor is down, busy or out of reach, which may pass."""


class RefusalError(VendorError):
    """The vendor will refuse every symbol alike: the key is wrong, or the quota is spent."""


def with_retries(request: Callable[[], T]) -> T:
    return Retrying(
        retry=retry_if_exception_type(OutageError),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS, exp_base=3),
        reraise=True,
    )(request)
