"""Everything that Alphasieve remembers."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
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
    documents: Documents
    objects: Objects = Folder(settings.home)
    # Google's clients are slow to import, and most commands need none.
    with ExitStack() as opened:
        if settings.store == "sqlite":
            documents = SqliteDocuments(settings.home / "store.sqlite", INDEXES)
        else:
            from alphasieve.firestore.firestore import FirestoreDocuments

            documents = FirestoreDocuments(INDEXES)
        opened.callback(documents.close)
        if settings.bucket:
            from alphasieve.firestore.bucket import Bucket

            objects = opened.enter_context(closing(Bucket(settings.bucket)))
        yield Store(documents, Files(objects))
