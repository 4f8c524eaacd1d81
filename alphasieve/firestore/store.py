"""Everything that Alphasieve remembers."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any

from alphasieve.firestore.collection import Collection
from alphasieve.firestore.documents import Documents
from alphasieve.firestore.files import Files, Folder, Objects
from alphasieve.firestore.indexes import COLLECTIONS, INDEXES
from alphasieve.firestore.research_store import ResearchStore
from alphasieve.firestore.sqlite import SqliteDocuments
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.memory import Hypothesis
from alphasieve.schemas.operation import Claim, Operation
from alphasieve.schemas.seal import RowSeal, Seal, UnsealedUse
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.signals import Signals
from alphasieve.schemas.watchlist import DailyWatchlistDocument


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
def open_store(settings: Settings) -> Iterator[Store]:
    with closing(_documents(settings)) as documents, _objects(settings) as objects:
        yield Store(documents, Files(objects))


def _documents(settings: Settings) -> Documents:
    # Google's clients are slow to import, and most commands need none.
    if settings.store == "sqlite":
        return SqliteDocuments(settings.home / "store.sqlite", INDEXES)
    from alphasieve.firestore.firestore import FirestoreDocuments

    return FirestoreDocuments(INDEXES)


def _objects(settings: Settings) -> AbstractContextManager[Objects]:
    if not settings.bucket:
        return nullcontext(Folder(settings.home))
    from alphasieve.firestore.bucket import Bucket

    return closing(Bucket(settings.bucket))
