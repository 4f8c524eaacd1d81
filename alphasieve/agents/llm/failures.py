"""Why a call brought no reply, in the same terms for every provider."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from alphasieve.agents.models import Model
from alphasieve.schemas.errors import LlmError, TransientError
from alphasieve.schemas.remedies import Remedy

_PASSING = {408, 409, 429}
_ABOUT_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_ABOUT_SCHEMA = re.compile(r"schema|grammar|response_format|output_config", re.IGNORECASE)
# OpenAI's code for no credit, and Gemini's quotas that last a day or allow nothing.
_SPENT_QUOTA = re.compile(r"insufficient_quota|quotaId\W+[\w-]*PerDay|\blimit: 0\b")
_SHORTEST_SECRET = 8
_QUOTED_CHARACTERS = 400


class LlmOutageError(LlmError, TransientError):
    """The provider is busy, slow or out of reach, and retries have not helped."""


class CallError(LlmError):
    """Raise it `from None`: an SDK's own error may quote the key."""

    def __init__(
        self,
        cause: str,
        remedy: Remedy | None = None,
        *,
        next_step: Literal["stop", "retry", "drop_schema"] = "stop",
        maybe_billed: bool = False,
        retry_after: float = 0,
    ) -> None:
        super().__init__(cause, remedy)
        self.next_step = next_step
        self.maybe_billed = maybe_billed
        self.retry_after = retry_after


def http_error(model: Model, status: int, body: Any, headers: Mapping[str, str]) -> CallError:
    """An HTTP error. Providers bill none of them."""
    words = _words(body, model)
    said = f"{model.id} answered HTTP {status} ({words})."
    # Gemini answers a wrong key with 400.
    if status in (401, 403) or (status == 400 and _ABOUT_KEY.search(words)):
        return CallError(f"{said} Check the key in {model.key_variable}.")
    if status == 429 and _SPENT_QUOTA.search(str(body)):
        return CallError(f"{said} The account's quota is spent. Raise it, or wait until it renews.")
    if status in _PASSING or status >= 500:
        return CallError(said, next_step="retry", retry_after=_asked_wait(body, headers))
    if status == 404:
        return CallError(f"{said} Check the model's name, and {model.provider.url_variable}.")
    return CallError(said, next_step="drop_schema" if _ABOUT_SCHEMA.search(words) else "stop")


def unreachable(model: Model, cause: BaseException) -> CallError:
    """`cause` is the HTTP library's error. The SDKs use two libraries, with the same names."""
    kind = type(cause).__name__
    return CallError(
        f"{model.id} could not be reached ({kind}: {_words(cause, model)}). "
        f"Check the network, and {model.provider.url_variable}.",
        next_step="retry",
        maybe_billed=kind not in ("ConnectError", "ConnectTimeout", "UnsupportedProtocol"),
    )


def _asked_wait(body: Any, headers: Mapping[str, str]) -> float:
    """Gemini names the wait among the error's details, and the others in a header."""
    in_header = re.fullmatch(r"(\d+(?:\.\d+)?)", headers.get("retry-after", ""))
    wait = in_header or re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", str(body))
    return float(wait[1]) if wait else 0


def _words(body: Any, model: Model) -> str:
    while isinstance(body, Mapping) and (inner := body.get("error") or body.get("message")):
        body = inner
    key = re.escape(model.key)
    if len(model.key) < _SHORTEST_SECRET:
        # A local server's key, such as "x", should not blank out letters of words.
        key = rf"(?<![A-Za-z0-9]){key}(?![A-Za-z0-9])"
    text = re.sub(key, "[key]", str(body or "no reason given"))
    return " ".join(text.split())[:_QUOTED_CHARACTERS].rstrip(".")
