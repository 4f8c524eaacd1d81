"""Typed, versioned records on top of documents."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

from pydantic import ValidationError

from alphasieve.firestore import indexes
from alphasieve.firestore.documents import (
    DamagedError,
    Document,
    Documents,
    Index,
    Query,
    Scalar,
    Stored,
    value_at,
)
from alphasieve.schemas.errors import NotFoundError, StoreError
from alphasieve.schemas.record import Keyed
from alphasieve.schemas.remedies import Command, Remedy

R = TypeVar("R", bound=Keyed)

FORMAT_VERSION = 1
"""Written into every document. Raise it, and migrate in `read`, when a record changes shape."""

_ID = re.compile(r"[^\x00-\x1f\ud800-\udfff]{1,300}")  # Firestore's names hold 1,500 bytes
_PAGE = 500

WHERE_IDS_ARE = Remedy(
    "See the ids with ",
    Command("experiments list"),
    ", ",
    Command("operations list"),
    " or ",
    Command("watchlists list"),
    ".",
)


class Collection(Generic[R]):
    def __init__(self, documents: Documents, name: str, read: Callable[[Document], R]) -> None:
        """`read` checks a document's fields, and makes the record of them."""
        self._documents = documents
        self._name = name
        self._read = read

    def get(self, key: str) -> R | None:
        stored = self._get(key)
        return self._record(stored) if stored else None

    def require(self, key: str) -> R:
        return self._record(self._stored(key))

    def put(self, record: R) -> None:
        self._documents.put(self._name, record.id, document_of(record))

    def create(self, record: R) -> bool:
        """Store a record unless its id is taken."""
        return self._documents.create(self._name, record.id, document_of(record))

    def update(self, key: str, change: Callable[[R], R]) -> R:
        """Change a record, starting again from the new one whenever another writer got in first."""
        while True:
            stored = self._stored(key)
            changed = change(self._record(stored))
            if self._documents.replace(self._name, key, document_of(changed), stored.revision):
                return changed

    def delete(self, key: str) -> None:
        if _ID.fullmatch(key):
            self._documents.delete(self._name, key)

    def find(
        self,
        equal: Mapping[str, Scalar] | None = None,
        *,
        order_by: str = "id",
        descending: bool = False,
        limit: int | None = None,
        after: str | None = None,
    ) -> list[R]:
        """A page of records, which starts behind the one whose id is `after`."""
        compared = tuple(sorted(equal or {}))
        indexes.require(
            Index(self._name, compared, order_by, "descending" if descending else "ascending")
        )
        cursor = None
        if after is not None:
            if (value := value_at(self._stored(after).body, order_by)) is None:
                raise NotFoundError(f"{after} has no {order_by}, so no page starts behind it.")
            cursor = (value, after)
        query = Query(self._name, equal or {}, order_by, descending, limit, cursor)
        return [self._record(stored) for stored in self._documents.find(query)]

    def pages(self, damaged: Callable[[str, str], None] | None = None) -> Iterator[list[R]]:
        """All the records, a few hundred at a time.

        With `damaged`, a record that cannot be read is left out, and that gets its place and why.
        """
        query = Query(self._name, limit=_PAGE)
        while page := self._documents.find(query):
            records = []
            for stored in page:
                try:
                    records.append(self._record(stored))
                except DamagedError as error:
                    if damaged is None:
                        raise
                    damaged(f"{self._name}/{stored.id}", error.cause.partition("\n")[0])
            yield records
            query = Query(self._name, limit=_PAGE, after=(page[-1].id, page[-1].id))

    def total(self, summed: str, equal: Mapping[str, Scalar]) -> float:
        indexes.require(Index(self._name, tuple(sorted(equal)), summed, "sum"))
        return self._documents.total(self._name, summed, equal)

    def read(self, document: Document, place: str) -> R:
        """The record in a document. `place` says where that is from."""
        body = dict(document)
        version = body.pop("format_version", FORMAT_VERSION)
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise StoreError(f"{place} is in a newer format ({version}). Upgrade Alphasieve.")
        try:
            return self._read(body)
        except ValidationError as error:
            raise DamagedError(f"{place} is damaged; restore it from a backup. {error}") from error

    def _get(self, key: str) -> Stored | None:
        return self._documents.get(self._name, key) if _ID.fullmatch(key) else None

    def _stored(self, key: str) -> Stored:
        if stored := self._get(key):
            return stored
        raise NotFoundError(f"None of the stored {self._name} has the id {key!r}.", WHERE_IDS_ARE)

    def _record(self, stored: Stored) -> R:
        return self.read(stored.body, f"{self._name}/{stored.id}")


def document_of(record: Keyed) -> Document:
    if not _ID.fullmatch(record.id):
        raise StoreError(f"{record.id[:60]!r} cannot be an id. Use 1 to 300 printable characters.")
    return {"format_version": FORMAT_VERSION, **record.model_dump(mode="json")}
