"""The embedded back end: JSON documents in one SQLite file."""

import json
import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from alphasieve.firestore.documents import (
    DamagedDatabaseError,
    Document,
    Index,
    Query,
    Scalar,
    Stored,
    StoreUnavailableError,
    text_of,
)
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.remedies import Command, Remedy

_LAYOUT_VERSION = 1
_WAIT_SECONDS = 30
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_MOST_FAILURES = 20_000  # unreadable rows in a row, after which nothing more is looked for
RESCUE = Remedy(
    "Restore a backup with ",
    Command("store restore FILE"),
    ". Without one, ",
    Command("store check --repair"),
    " keeps what can still be read.",
)
# A counted revision would start again after a deletion, and let a stale writer through.
_INSERT = "INSERT INTO documents VALUES (?, ?, random(), ?) ON CONFLICT DO "


class SqliteDocuments:
    def __init__(self, path: Path, indexes: Sequence[Index]) -> None:
        self._path = path
        self._lock, self._scratch = threading.Lock(), ExitStack()
        with self._locked():
            path.parent.mkdir(parents=True, exist_ok=True)
            is_writable = all(os.access(p, os.W_OK) for p in (path.parent, path) if p.exists())
            # Even a reader of SQLite's log has to write beside it, so it reads a copy.
            self._file = path if is_writable else self._scratch.enter_context(_copy_of(path))
            self._connection = sqlite3.connect(
                self._file, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._create_tables(indexes)
            except BaseException:
                self._connection.close()
                raise
            self._connection.execute(f"PRAGMA query_only = {not is_writable}")

    def is_empty(self) -> bool:
        with self._locked():
            return not self._connection.execute("SELECT 1 FROM documents LIMIT 1").fetchone()

    def require_sound(self) -> None:
        """Read every page and index, and raise `DamagedDatabaseError` if one is broken."""
        with self._locked():
            [finding] = self._connection.execute("PRAGMA integrity_check(1)").fetchone()
        if finding != "ok":
            raise self._damaged(" ".join(finding.split()))

    def get(self, collection: str, key: str) -> Stored | None:
        found = self._select("collection = ? AND id = ?", [collection, key])
        return found[0] if found else None

    def put(self, collection: str, key: str, body: Document) -> None:
        update = "UPDATE SET revision = random(), body = excluded.body"
        self._write(_INSERT + update, [collection, key, text_of(collection, key, body)])

    def create(self, collection: str, key: str, body: Document) -> bool:
        return self._write(_INSERT + "NOTHING", [collection, key, text_of(collection, key, body)])

    def replace(self, collection: str, key: str, body: Document, revision: str) -> bool:
        return self._write(
            "UPDATE documents SET revision = random(), body = ? "
            "WHERE collection = ? AND id = ? AND revision = ?",
            [text_of(collection, key, body), collection, key, int(revision)],
        )

    def delete(self, collection: str, key: str) -> None:
        self._write("DELETE FROM documents WHERE collection = ? AND id = ?", [collection, key])

    def find(self, query: Query) -> list[Stored]:
        order = _value(query.order_by)
        beyond, direction = ("<", "DESC") if query.descending else (">", "ASC")
        where = f"{_matching(query.collection, query.equal)} AND {order} IS NOT NULL"
        values = list(query.equal.values())
        if query.after:
            # The first comparison is implied, but it is the one that the index can seek to.
            where += f" AND {order} {beyond}= ? AND ({order}, id) {beyond} (?, ?)"
            values += [query.after[0], *query.after]
        ordering = ", ".join(f"{term} {direction}" for term in dict.fromkeys([order, "id"]))
        return self._select(
            f"{where} ORDER BY {ordering} LIMIT ?",
            [*values, -1 if query.limit is None else query.limit],
        )

    def total(self, collection: str, summed: str, equal: Mapping[str, Scalar]) -> float:
        # The planner would take any index with these equalities, and then parse every document.
        index = _name(Index(collection, tuple(sorted(equal)), summed, "sum"))
        statement = f"SELECT total({_value(summed)}) FROM documents INDEXED BY {index} WHERE "  # noqa: S608
        with self._locked():
            rows = self._connection.execute(
                statement + _matching(collection, equal), list(equal.values())
            )
            return float(rows.fetchone()[0])

    def close(self) -> None:
        with self._locked():
            self._connection.close()
            self._scratch.close()

    def _create_tables(self, indexes: Sequence[Index]) -> None:
        run = self._connection.execute
        version = run("PRAGMA user_version").fetchone()[0]
        if version > _LAYOUT_VERSION:
            raise StoreError(
                f"{self._path} was written by a newer Alphasieve (layout {version}). Upgrade."
            )
        if version < _LAYOUT_VERSION:
            from filelock import FileLock

            # Switching to WAL does not wait for other processes as statements do.
            with FileLock(self._file.with_suffix(".lock"), timeout=_WAIT_SECONDS):
                run("PRAGMA journal_mode = WAL")
                run(
                    "CREATE TABLE IF NOT EXISTS documents (collection TEXT, id TEXT, "
                    "revision INTEGER, body TEXT, PRIMARY KEY (collection, id))"
                )
                run(f"PRAGMA user_version = {_LAYOUT_VERSION}")
        # In WAL mode this loses nothing that a killed process had committed.
        run("PRAGMA synchronous = NORMAL")
        for index in indexes:
            columns = ", ".join(_value(name) for name in index.fields)
            run(
                f"CREATE INDEX IF NOT EXISTS {_name(index)} "
                f"ON documents (collection, {columns}, id) WHERE {_matching(index.collection, {})}"
            )

    def _select(self, where: str, values: Sequence[Scalar]) -> list[Stored]:
        statement = "SELECT id, revision, CAST(body AS BLOB) FROM documents WHERE "
        with self._locked():
            rows = self._connection.execute(statement + where, values).fetchall()
        return [Stored(key, _parsed(body), str(revision)) for key, revision, body in rows]

    def _write(self, statement: str, values: Sequence[Scalar]) -> bool:
        with self._locked():
            return self._connection.execute(statement, values).rowcount == 1

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise StoreUnavailableError(
                    f"Another program has kept {self._path} locked for {_WAIT_SECONDS} s. "
                    "Close it, and try again."
                ) from error
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE) or "JSON" in str(error):
                raise self._damaged(str(error)) from error
            raise StoreError(
                f"The store at {self._path} cannot be used: {error}. Check that ALPHASIEVE_HOME "
                "is a writable folder with free space, and that the file is Alphasieve's own."
            ) from error

    def _damaged(self, finding: str) -> DamagedDatabaseError:
        return DamagedDatabaseError(f"The store at {self._path} is damaged: {finding}.", RESCUE)


def readable_documents(path: Path) -> Iterator[tuple[str, str, Document]]:
    """The collection, id and body of each document that a damaged file still gives."""
    with _copy_of(path) as copy, closing(sqlite3.connect(copy)) as connection:
        statement = (
            "SELECT rowid, collection, id, CAST(body AS BLOB) FROM documents WHERE rowid > ?"
        )
        last, failures = 0, 0
        while failures < _MOST_FAILURES:
            try:
                # This lets SQLite read a file that is shorter than its header says.
                connection.execute("PRAGMA writable_schema = ON")
                rows = connection.execute(f"{statement} ORDER BY rowid LIMIT 1", [last]).fetchall()
            except sqlite3.DatabaseError:
                last, failures = last + 1, failures + 1
                continue
            if not rows:
                return
            [(last, collection, key, text)], failures = rows, 0
            if body := _parsed(text):
                yield collection, key, body


@contextmanager
def _copy_of(path: Path) -> Iterator[Path]:
    """With its log, which may hold the latest changes."""
    with tempfile.TemporaryDirectory() as folder:
        for part in (path, Path(f"{path}-wal")):
            if part.exists():
                shutil.copyfile(part, Path(folder, part.name))
        yield Path(folder, path.name)


def _parsed(text: bytes | None) -> Document:
    """Empty if it is damaged. No record is empty, so its reader then names it as damaged."""
    try:
        return dict(json.loads(text or ""))
    except (TypeError, ValueError):
        return {}


# Names of collections and fields come from this package, never from a user. They are spelled out
# in the statement because SQLite matches partial and expression indexes by their text.
def _value(path: str) -> str:
    return "id" if path == "id" else f"json_extract(body, '$.{path}')"


def _name(index: Index) -> str:
    return f'"{index.collection} by {" ".join(index.fields)}"'


def _matching(collection: str, equal: Mapping[str, Scalar]) -> str:
    return " AND ".join([f"collection = '{collection}'", *(f"{_value(n)} = ?" for n in equal)])
