"""The Firestore back end.

A record is kept as JSON text, beside a copy of each field that a query reads. Firestore's own maps
would sort a strategy's parameters, refuse nested arrays and some keys, and index every value.
"""

import json
import os
import secrets
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar

from google.api_core import exceptions
from google.api_core.datetime_helpers import DatetimeWithNanoseconds
from google.api_core.retry import Retry
from google.auth.exceptions import GoogleAuthError
from google.cloud import firestore

from alphasieve.firestore import documents
from alphasieve.firestore.documents import (
    DamagedError,
    Document,
    Index,
    Query,
    Scalar,
    Stored,
    StoreUnavailableError,
    packed,
    text_of,
    value_at,
)
from alphasieve.firestore.indexes import EXPIRES, RECEIPTS, TEXT, field_of
from alphasieve.schemas.errors import StoreError, UsageError
from alphasieve.schemas.record import now

T = TypeVar("T")

_PAGE = 100
_RECEIPT_LIFE = timedelta(days=1)
_TRANSIENT = (
    exceptions.Aborted,
    exceptions.Cancelled,
    exceptions.DeadlineExceeded,
    exceptions.InternalServerError,
    exceptions.ResourceExhausted,
    exceptions.ServiceUnavailable,
    exceptions.Unknown,
)
_CONFLICTS = (exceptions.AlreadyExists, exceptions.FailedPrecondition, exceptions.NotFound)
# The client's own retries last for minutes, and those of a stream have no end.
_NO_RETRY = Retry(predicate=lambda _: False)


class FirestoreDocuments:
    def __init__(self, indexes: Sequence[Index]) -> None:
        self._indexes = indexes
        self._project = os.environ.get("GOOGLE_CLOUD_PROJECT")
        if not self._project:
            raise UsageError("Firestore needs GOOGLE_CLOUD_PROJECT. Set it to your project's id.")
        try:
            self._client = firestore.Client(project=self._project)
        except GoogleAuthError as error:
            raise StoreError(
                f"Firestore needs Google credentials: {error} "
                "Run `gcloud auth application-default login`."
            ) from error

    def get(self, collection: str, key: str) -> Stored | None:
        snapshot = self._call(self._document(collection, key).get)
        return _stored(snapshot) if snapshot.exists else None

    def put(self, collection: str, key: str, body: Document) -> None:
        document, fields = self._document(collection, key), self._fields(collection, key, body)
        self._commit(lambda batch, write: batch.set(document, fields | write))

    def create(self, collection: str, key: str, body: Document) -> bool:
        document, fields = self._document(collection, key), self._fields(collection, key, body)
        return self._commit(
            lambda batch, write: batch.create(document, fields | write), racing=True
        )

    def replace(self, collection: str, key: str, body: Document, revision: str) -> bool:
        document = self._document(collection, key)
        fields = {field_of(path): firestore.DELETE_FIELD for path in self._indexed(collection)}
        fields |= self._fields(collection, key, body)
        read_at = DatetimeWithNanoseconds.from_rfc3339(revision)
        unchanged = self._client.write_option(last_update_time=read_at)
        return self._commit(
            lambda batch, write: batch.update(document, fields | write, unchanged), racing=True
        )

    def delete(self, collection: str, key: str) -> None:
        self._commit(lambda batch, _: batch.delete(self._document(collection, key)))

    def find(self, query: Query) -> list[Stored]:
        """Read in pages, so that no request outlasts its deadline however much is asked for."""
        found: list[Stored] = []
        while size := _PAGE if query.limit is None else min(_PAGE, query.limit - len(found)):
            page = self._page(query, size)
            found += page
            if len(page) < size:
                break
            query = replace(query, after=(value_at(page[-1].body, query.order_by), page[-1].id))
        return found

    def total(self, collection: str, summed: str, equal: Mapping[str, Scalar]) -> float:
        [[result]] = self._call(self._matching(collection, equal).sum(field_of(summed)).get)
        return float(result.value)

    def close(self) -> None:
        """The client's gRPC channel has no public way to close, and ends when it is collected."""
        self._client.close()

    def _page(self, query: Query, size: int) -> list[Stored]:
        direction = "DESCENDING" if query.descending else "ASCENDING"
        ordered = self._matching(query.collection, query.equal)
        if query.order_by != "id":
            ordered = ordered.order_by(field_of(query.order_by), direction=direction)
        ordered = ordered.order_by("__name__", direction=direction)
        if query.after:
            value, key = query.after
            last = self._document(query.collection, key)
            ordered = ordered.start_after([last] if query.order_by == "id" else [value, last])
        return [_stored(snapshot) for snapshot in self._call(ordered.limit(size).get)]

    def _matching(self, collection: str, equal: Mapping[str, Scalar]) -> Any:
        query: Any = self._client.collection(collection)
        for path, value in equal.items():
            query = query.where(filter=firestore.FieldFilter(field_of(path), "==", value))
        return query

    def _document(self, collection: str, key: str) -> Any:
        """Escape the names that Firestore refuses, in a way that keeps the order of the keys."""
        # It refuses `/`, `.`, `..` and `__x__`.
        name = key.replace(".", ".0").replace("/", ".1")
        name = "_." + name[1:] if name.startswith("_") else name
        return self._client.collection(collection).document(name)

    def _indexed(self, collection: str) -> set[str]:
        return {path for i in self._indexes if i.collection == collection for path in i.fields}

    def _fields(self, collection: str, key: str, body: Document) -> dict[str, Any]:
        # A null would be ordered among the values, where a missing field is left out.
        copies = {field_of(path): value_at(body, path) for path in self._indexed(collection)}
        present = {name: value for name, value in copies.items() if value is not None}
        return present | {"id": key, TEXT: packed(text_of(collection, key, body))}

    def _commit(
        self, change: Callable[[Any, dict[str, str]], object], *, racing: bool = False
    ) -> bool:
        """Make a change at most once, however often it is sent, and tell whether it was made.

        A reply can be lost after the change was made, and others may write before the retry. So a
        receipt is created along with the change: it stops a repeat, and tells a repeat from a loss.
        """
        token = secrets.token_hex(16)
        receipt = self._client.collection(RECEIPTS).document(token)

        def attempt(**once: Any) -> bool:
            batch = self._client.batch()
            batch.create(receipt, {EXPIRES: now() + _RECEIPT_LIFE})
            # Firestore keeps the update time, our revision, if a write changes nothing.
            change(batch, {"write": token})
            try:
                batch.commit(**once)
            except _CONFLICTS:
                if receipt.get(**once).exists:
                    return True
                if racing:
                    return False
                raise
            return True

        return self._call(attempt)

    def _call(self, request: Callable[..., T]) -> T:
        patience = documents.PATIENCE_SECONDS
        retry = Retry(
            lambda e: isinstance(e, _TRANSIENT), initial=0.05, maximum=1, timeout=patience
        )
        try:
            answer: T = retry(request)(retry=_NO_RETRY, timeout=patience / 2)
        except exceptions.RetryError as error:
            raise StoreUnavailableError(
                f"Firestore in the project {self._project} did not answer within {patience:g} s: "
                f"{error.cause}. Check the connection, and try again."
            ) from error
        except exceptions.GoogleAPIError as error:
            raise StoreError(
                f"Firestore in the project {self._project} refused a request: {error}. Check that "
                "the project has a database in native mode with the indexes of "
                "deploy/firestore.indexes.json, and that the account has roles/datastore.user."
            ) from error
        return answer


def _stored(snapshot: Any) -> Stored:
    try:
        key, text = snapshot.get("id"), snapshot.get(TEXT)
        body = json.loads(zlib.decompress(text) if isinstance(text, bytes) else text)
    except (KeyError, TypeError, ValueError, zlib.error) as error:
        raise DamagedError(
            f"{snapshot.reference.path} in Firestore is damaged, or is not Alphasieve's. Restore "
            "it from a backup, or give Alphasieve a project of its own."
        ) from error
    return Stored(key, body, snapshot.update_time.rfc3339())
