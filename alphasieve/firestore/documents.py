"""The document interface. It asks for nothing that Firestore cannot do."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from alphasieve.schemas.errors import StoreError

Document = dict[str, Any]
Scalar = str | int | float

PATIENCE_SECONDS = 8.0
"""How long a call to Google's services is tried again before it is given up."""
MAX_BYTES = 750_000
"""The limit on a document as it is stored. Firestore's own limit is 1 MiB."""
MAX_TEXT = 16_000_000
"""The limit on a document's characters before it is compressed."""
_PLAIN_TEXT = 100_000


class StoreUnavailableError(StoreError):
    """A fault that should pass: the store is unreachable, busy or slow. Try again later."""


class DamagedError(StoreError):
    """What is stored under an id is not a record."""


class DamagedDatabaseError(DamagedError):
    """The embedded database is broken as a whole, or has lost all its records."""


@dataclass(frozen=True)
class Index:
    """One kind of query: the fields that it compares, and the one that it orders by or sums."""

    collection: str
    equal: tuple[str, ...] = ()
    by: str = "id"
    use: Literal["ascending", "descending", "sum"] = "ascending"

    @property
    def fields(self) -> tuple[str, ...]:
        return self.equal if self.by == "id" else (*self.equal, self.by)


@dataclass(frozen=True)
class Stored:
    id: str
    body: Document
    revision: str
    """It changes with every write, and `replace` takes it."""


@dataclass(frozen=True)
class Query:
    """Documents whose fields equal some values, in the order of one field and then of the id.

    Fields are dotted paths. A document with no value in the ordering field is left out.
    """

    collection: str
    equal: Mapping[str, Scalar] = field(default_factory=dict)
    order_by: str = "id"
    descending: bool = False
    limit: int | None = None
    after: tuple[Scalar, str] | None = None
    """The ordering value and id of the last document of the page before."""


class Documents(Protocol):
    """Each write is atomic, and every call is safe between threads and between processes."""

    def get(self, collection: str, key: str) -> Stored | None: ...

    def put(self, collection: str, key: str, body: Document) -> None: ...

    def create(self, collection: str, key: str, body: Document) -> bool:
        """Write unless the document exists. Of racing calls, exactly one returns true."""

    def replace(self, collection: str, key: str, body: Document, revision: str) -> bool:
        """Write unless the document has changed since it was read at that revision."""

    def delete(self, collection: str, key: str) -> None: ...

    def find(self, query: Query) -> list[Stored]: ...

    def total(self, collection: str, summed: str, equal: Mapping[str, Scalar]) -> float:
        """The sum of a numeric field over the matching documents."""

    def close(self) -> None: ...


def text_of(collection: str, key: str, body: Document) -> str:
    """Write a document as JSON. Keys stay in their order, which decides a strategy's grid.

    Both back ends refuse what Firestore would, so that any store can be copied to it.
    """
    text = json.dumps(body, allow_nan=False, separators=(",", ":"))
    if len(text) > MAX_TEXT or (len(text) > MAX_BYTES and len(packed(text)) > MAX_BYTES):
        raise StoreError(
            f"{collection}/{key} was not stored: it is {len(text) / 1e6:.1f} MB, and a record "
            f"holds {MAX_TEXT / 1e6:g} MB that compress to {MAX_BYTES / 1e6:g} MB. Use fewer "
            "symbols, cycles or watchlist candidates, or a shorter strategy."
        )
    return text


def packed(text: str) -> str | bytes:
    """Compress only long text, so that ordinary records stay readable in Google's console."""
    return text if len(text) <= _PLAIN_TEXT else zlib.compress(text.encode())


def value_at(body: Document, path: str) -> Any:
    """Give the value at a dotted path, or `None` if the document has no such field."""
    value: Any = body
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value
