"""Weights and curves, which are too large for a document. A file is named by its content."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from alphasieve.atomic_write import draft_of
from alphasieve.firestore.documents import DamagedError
from alphasieve.schemas.errors import StoreError

_FOLDER = "files/"
_KEY = re.compile(r"[0-9a-f]{32}")


class Objects(Protocol):
    """Bytes by name, in a folder or a bucket. Its `str` tells a user where."""

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, content: bytes) -> None:
        """Write the whole content, or nothing."""

    def names(self, folder: str) -> list[str]: ...

    def remove(self, name: str) -> None: ...


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __str__(self) -> str:
        return str(self._path)

    def read(self, name: str) -> bytes | None:
        path = self._path / name
        with self._explained():
            return path.read_bytes() if path.is_file() else None

    def write(self, name: str, content: bytes) -> None:
        path = self._path / name
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft_of(path) as draft:
                draft.write_bytes(content)

    def names(self, folder: str) -> list[str]:
        return [folder + path.name for path in (self._path / folder).glob("*")]

    def remove(self, name: str) -> None:
        with self._explained():
            (self._path / name).unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"The files in {self} cannot be used: {error}. Check that ALPHASIEVE_HOME is a "
                "writable folder with free space."
            ) from error


class Files:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects

    def put(self, content: bytes) -> str:
        """Store bytes, whole or not at all, and return their key."""
        key = key_of(content)
        self._objects.write(_FOLDER + key, content)
        return key

    def get(self, key: str) -> bytes:
        content = self._objects.read(_FOLDER + key) if _KEY.fullmatch(key) else None
        if content is None or key_of(content) != key:
            raise DamagedError(
                f"{self._objects}/{_FOLDER}{key} is missing or damaged. Restore it from a backup."
            )
        return content

    def remove(self, key: str) -> None:
        self._objects.remove(_FOLDER + key)

    def size(self, key: str) -> int:
        return len(self._objects.read(_FOLDER + key) or b"")

    def stored(self) -> set[str]:
        """The keys of all the files."""
        names = (name.removeprefix(_FOLDER) for name in self._objects.names(_FOLDER))
        return set(filter(_KEY.fullmatch, names))


def key_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
