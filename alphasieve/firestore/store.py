"""Everything that Alphasieve remembers."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from alphasieve.firestore.collection import Collection
from alphasieve.firestore.documents import DamagedDatabaseError, Documents
from alphasieve.firestore.files import Files, Folder, Objects
from alphasieve.firestore.indexes import COLLECTIONS, INDEXES
from alphasieve.firestore.research_store import ResearchStore
from alphasieve.firestore.sqlite import RESCUE, SqliteDocuments
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.memory import Hypothesis
from alphasieve.schemas.operation import Claim, Operation
from alphasieve.schemas.seal import RowSeal, Seal, UnsealedUse
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.signals import Signals
from alphasieve.schemas.watchlist import DailyWatchlistDocument

_USED = "store.used"
"""An empty file, which shows that the database has had records."""


class Store(ResearchStore):
    def __init__(self, documents: Documents, files: Files) -> None:
        super().__init__(documents, files)
        self.for_research = ResearchStore(documents, files)
        self.files = files
        self.campaigns = Collection(documents, "campaigns", Campaign.model_validate)
        self.operations = Collection(documents, "operations", Operation.model_validate)
        self.hypotheses = Collection(documents, "hypotheses", Hypothesis.model_validate)
        self.watchlists = Collection(documents, "watchlists", DailyWatchlistDocument.model_validate)
        self.signals = Collection(documents, "signals", Signals.model_validate)
        self.seals = Collection(documents, "seals", Seal.model_validate)
        self.row_seals = Collection(documents, "row_seals", RowSeal.model_validate)
        self.unsealed_uses = Collection(documents, "unsealed_uses", UnsealedUse.model_validate)
        self.claims = Collection(documents, "claims", Claim.model_validate)
        self.collections: dict[str, Collection[Any]] = {n: getattr(self, n) for n in COLLECTIONS}


@contextmanager
def open_store(settings: Settings, *, to_fill: bool = False) -> Iterator[Store]:
    """`to_fill` is for a caller that brings records, and so accepts a database that has none."""
    documents: Documents
    objects: Objects = Folder(settings.home)
    # Google's clients are slow to import, and most commands need none.
    with ExitStack() as opened:
        if settings.store == "sqlite":
            documents = SqliteDocuments(database_of(settings), INDEXES)
        else:
            from alphasieve.firestore.firestore import FirestoreDocuments

            documents = FirestoreDocuments(INDEXES)
        opened.callback(documents.close)
        if isinstance(documents, SqliteDocuments):
            if not to_fill:
                _require_records(documents, settings)
            opened.callback(_note_use, documents, settings.home / _USED)
        if settings.bucket:
            from alphasieve.firestore.bucket import Bucket

            objects = opened.enter_context(closing(Bucket(settings.bucket)))
        yield Store(documents, Files(objects))


def database_of(settings: Settings) -> Path:
    return settings.home / "store.sqlite"


def _require_records(documents: SqliteDocuments, settings: Settings) -> None:
    """An emptied database looks like a new one, and would give every holdout back unnoticed."""
    used, files = settings.home / _USED, settings.home / "files"
    # These signs come only after a record, and are read first, so a first run never shows them.
    was_used = used.exists() or (not settings.bucket and any(files.glob("[0-9a-f]*")))
    if was_used and documents.is_empty():
        raise DamagedDatabaseError(
            f"The store at {database_of(settings)} has no records, though this home has been used. "
            "Its seals, trials and experiments are missing.",
            RESCUE,
        )


def _note_use(documents: SqliteDocuments, used: Path) -> None:
    # The home may be read-only, and a failure here must not hide the command's own.
    with suppress(OSError, StoreError):
        if not (used.exists() or documents.is_empty()):
            used.touch()
