"""A Cloud Storage bucket. An object's generation changes with every write, and is 0 if absent."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from google.api_core import exceptions
from google.auth.exceptions import GoogleAuthError

from alphasieve.firestore import documents
from alphasieve.firestore.documents import StoreUnavailableError
from alphasieve.schemas.errors import StoreError, UsageError

_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]")
_SLOWEST_BYTES_A_SECOND = 125_000  # 1 Mbit/s


class Bucket:
    def __init__(self, address: str) -> None:
        self.name = address.removeprefix("gs://").removesuffix("/")
        if not _NAME.fullmatch(self.name):
            raise UsageError(
                f"{address!r} is not a bucket. Give its name alone, as in gs://my-research."
            )
        try:
            import google.cloud.storage as storage
        except ImportError as error:
            raise StoreError(
                "A bucket needs Google's storage client: pip install 'alphasieve[cloud]'"
            ) from error
        self._transient = (exceptions.RetryError, storage.exceptions.DataCorruption)
        self._retry = storage.retry.DEFAULT_RETRY.with_delay(initial=0.05, maximum=1)
        self._retries = self._waiting(0)
        with self._explained():
            self._client = storage.Client(project=os.environ.get("GOOGLE_CLOUD_PROJECT") or None)
        self._bucket = self._client.bucket(self.name)

    def __str__(self) -> str:
        return f"gs://{self.name}"

    def read(self, name: str) -> bytes | None:
        return self.read_generation(name)[0]

    def read_generation(self, name: str) -> tuple[bytes | None, int]:
        blob = self._bucket.blob(name)
        with self._explained(), suppress(exceptions.NotFound):
            return blob.download_as_bytes(**self._retries), int(blob.generation)
        return None, 0

    def write(self, name: str, content: bytes) -> None:
        with self._explained():
            self._upload(name, content, None)

    def replace(self, name: str, content: bytes, generation: int) -> bool:
        """Write unless the object has changed since it was at that generation."""
        with self._explained(), suppress(exceptions.PreconditionFailed):
            self._upload(name, content, generation)
            return True
        # What overtook this write may be its own first attempt, whose reply was lost.
        return self.read(name) == content

    def delete(self, name: str, generation: int) -> bool:
        """Delete unless the object has been written since it was at that generation."""
        with self._explained(), suppress(exceptions.NotFound):
            try:
                self._bucket.blob(name).delete(if_generation_match=generation, **self._retries)
            except exceptions.PreconditionFailed:
                return False
        return True

    def remove(self, name: str) -> None:
        with self._explained(), suppress(exceptions.NotFound):
            self._bucket.blob(name).delete(**self._retries)

    def names(self, folder: str) -> list[str]:
        return list(self.generations(folder))

    def generations(self, folder: str) -> dict[str, int]:
        with self._explained():
            blobs = self._bucket.list_blobs(prefix=folder, **self._retries)
            return {blob.name: blob.generation for blob in blobs}

    def close(self) -> None:
        self._client.close()

    def _upload(self, name: str, content: bytes, generation: int | None) -> None:
        blob, kind = self._bucket.blob(name), "application/octet-stream"
        waiting = self._waiting(len(content))
        blob.upload_from_string(content, kind, if_generation_match=generation, **waiting)

    def _waiting(self, sent: int) -> dict[str, Any]:
        """A timeout limits silence while receiving, but the whole time while sending."""
        timeout = documents.PATIENCE_SECONDS / 2 + sent / _SLOWEST_BYTES_A_SECOND
        return {"retry": self._retry.with_timeout(2 * timeout), "timeout": timeout}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._transient as error:
            raise StoreUnavailableError(
                f"{self} did not answer properly: {error}. Check the connection, and try again."
            ) from error
        except (exceptions.GoogleAPIError, GoogleAuthError, OSError) as error:
            raise StoreError(
                f"{self} cannot be used: {error}. Check that the bucket exists, that you have run "
                "`gcloud auth application-default login`, and that the account has "
                "roles/storage.objectUser on it."
            ) from error
