"""Everything that Alphasieve remembers."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any

from alphasieve.firestore.collection import Collection
from alphasieve.firestore.documents import Documents
from alphasieve.firestore.files import Files, Folder, Objects
from alphasieve.firestore.indexes import COLLECTIONS, INDEXES
from alphasieve.firestore.sqlite import SqliteDocuments
from alphasieve.schemas.campaign import AnyCampaign, Campaign
from alphasieve.schemas.experiment import AnyExperiment, Checkpoint, Experiment
from alphasieve.schemas.hypothesis import Hypothesis
from alphasieve.schemas.operation import Claim, Operation
from alphasieve.schemas.seal import LedgerEntry, RowSeal, Seal
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.signals import Signals
from alphasieve.schemas.usage import Spend
from alphasieve.schemas.watchlist import DailyWatchlistDocument


class Store:
    def __init__(self, documents: Documents, files: Files) -> None:
        self.files = files
        # These two take records of every scenario, where the next two take trading's alone.
        self.any_experiments = Collection(documents, "experiments", AnyExperiment)
        self.any_campaigns = Collection(documents, "campaigns", AnyCampaign)
        self.experiments = Collection(documents, "experiments", Experiment)
        self.campaigns = Collection(documents, "campaigns", Campaign)
        self.operations = Collection(documents, "operations", Operation)
        self.checkpoints = Collection(documents, "checkpoints", Checkpoint)
        self.hypotheses = Collection(documents, "hypotheses", Hypothesis)
        self.spending = Collection(documents, "spending", Spend)
        self.watchlists = Collection(documents, "watchlists", DailyWatchlistDocument)
        self.signals = Collection(documents, "signals", Signals)
        self.seals = Collection(documents, "seals", Seal)
        self.row_seals = Collection(documents, "row_seals", RowSeal)
        self.ledger = Collection(documents, "ledger", LedgerEntry)
        self.claims = Collection(documents, "claims", Claim)
        self.collections: dict[str, Collection[Any]] = {n: getattr(self, n) for n in COLLECTIONS}
        self.collections |= {"experiments": self.any_experiments, "campaigns": self.any_campaigns}

    def any_experiments_of(self, operation_id: str) -> list[AnyExperiment]:
        return self.any_experiments.find({"operation_id": operation_id}, order_by="cycle")

    def experiments_of(self, operation_id: str) -> list[Experiment]:
        return self.experiments.find({"operation_id": operation_id}, order_by="cycle")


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
