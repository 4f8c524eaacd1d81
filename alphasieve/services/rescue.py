"""Reading all that is sound in a store, naming what is not, and rebuilding its database."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alphasieve.atomic_write import draft_folder
from alphasieve.firestore.documents import DamagedDatabaseError, DamagedError, StoreUnavailableError
from alphasieve.firestore.files import Files, Folder
from alphasieve.firestore.indexes import COLLECTIONS, INDEXES
from alphasieve.firestore.sqlite import SqliteDocuments, readable_documents
from alphasieve.firestore.store import Store, database_of, open_store
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.errors import StoreError, explain
from alphasieve.schemas.evidence import Holdout
from alphasieve.schemas.experiment import Checkpoint, Experiment, TableExperiment
from alphasieve.schemas.record import Keyed, now
from alphasieve.schemas.seal import RowSeal
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.transfer import Damage, StoreCheck
from alphasieve.services.transfer import Tell, whole_datasets
from alphasieve.tools.datasets.storage import Dataset


class Inventory:
    """Goes through a store. It yields what is sound, and notes the rest in `damaged`."""

    def __init__(self, store: Store, settings: Settings, tell: Tell) -> None:
        self._store, self._settings, self._tell = store, settings, tell
        self.counts = Counter(dict.fromkeys([*store.collections, "files", "datasets"], 0))
        self.damaged: list[Damage] = []
        self._needed: dict[str, str] = {}

    def note(self, what: str, cause: str) -> None:
        self.damaged.append(Damage(what=what, cause=cause))

    def records(self, name: str) -> Iterator[Keyed]:
        for page in self._store.collections[name].pages(self.note):
            self.counts[name] += len(page)
            self._tell(f"{name}: {self.counts[name]:,}")
            for record in page:
                self._needed |= dict.fromkeys(_needed_by(record), f"{name}/{record.id}")
                yield record

    def files(self) -> Iterator[tuple[str, bytes]]:
        """It comes after the records, so that it can name a file that one of them lacks."""
        self._tell("files")
        needed = {key.removeprefix("files/") for key in self._needed if key.startswith("files/")}
        for key in sorted(self._store.files.stored() | needed):
            try:
                content = self._store.files.get(key)
            except DamagedError:
                owner = self._needed.get(f"files/{key}", "no record")
                self.note(f"files/{key}", f"It is missing or damaged. It belongs to {owner}.")
            else:
                self.counts["files"] += 1
                yield key, content

    def datasets(self) -> Iterator[Dataset]:
        """Each is locked while the caller has it."""
        for dataset in whole_datasets(self._settings):
            self._tell(f"dataset {dataset.name}")
            try:
                dataset.read(dataset.manifest())
            except StoreUnavailableError:
                raise
            except StoreError as error:
                self.note(f"datasets/{dataset.name}", explain(error))
            else:
                self.counts["datasets"] += 1
                yield dataset

    def note_missing_seals(self, present: set[str]) -> None:
        for what, owner in self._needed.items():
            if what.startswith("seals/") and what.removeprefix("seals/") not in present:
                self.note(what, f"It is missing, and {owner} was researched under it.")


@contextmanager
def inventory_of(settings: Settings, tell: Tell) -> Iterator[Inventory]:
    """Where the database is damaged, its records come from a scratch copy of what can be read."""
    damage = database_damage(settings)
    if damage is None:
        with open_store(settings) as store:
            yield Inventory(store, settings, tell)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy, scratch = (
            Path(folder, "store.sqlite"),
            settings.model_copy(update={"home": Path(folder)}),
        )
        kept = _salvage(database_of(settings), copy)
        with open_store(scratch, to_fill=True) as store:
            if not settings.bucket:
                store.files = Files(Folder(settings.home))
            inventory = Inventory(store, settings, tell)
            inventory.note("store.sqlite", f"{damage} {kept:,} records can still be read.")
            yield inventory


def check_store(settings: Settings, repair: bool, tell: Tell) -> StoreCheck:
    """With `repair`, a damaged database is first rebuilt from what can be read of it."""
    repaired = rebuild_database(settings) if repair else None
    with inventory_of(settings, tell) as inventory:
        ids = {
            name: {record.id for record in inventory.records(name)}
            for name in reversed(COLLECTIONS)
        }
        inventory.note_missing_seals(ids["seals"] | ids["row_seals"])
        for _ in (*inventory.datasets(), *(key for key, _ in inventory.files())):
            pass
    return StoreCheck(sound=dict(inventory.counts), damaged=inventory.damaged, repaired=repaired)


def database_damage(settings: Settings) -> str | None:
    """What is wrong with the embedded database as a whole, if anything is."""
    if settings.store != "sqlite":
        return None
    try:
        with open_store(settings), closing(SqliteDocuments(database_of(settings), INDEXES)) as file:
            file.require_sound()
    except DamagedDatabaseError as error:
        return error.cause
    return None


def rebuild_database(settings: Settings) -> str | None:
    """Replace a damaged database by what can be read of it, and say so. The old file is kept."""
    if (damage := database_damage(settings)) is None:
        return None
    path = database_of(settings)
    aside = path.with_name(f"store.damaged-{now():%Y%m%d-%H%M%S-%f}.sqlite")
    with draft_folder(settings.home) as folder:
        kept = _salvage(path, Path(folder, path.name))
        for ending in ("", "-wal", "-shm"):
            if Path(f"{path}{ending}").exists():
                shutil.move(f"{path}{ending}", f"{aside}{ending}")
        Path(folder, path.name).replace(path)
    return (
        f"{damage} It was rebuilt from the {kept:,} records that could still be read, and the old "
        f"file is now {aside.name}. An opening or trial that was lost is no longer counted."
    )


def _salvage(damaged: Path, target: Path) -> int:
    kept = 0
    with closing(SqliteDocuments(target, INDEXES)) as documents:
        for collection, key, body in readable_documents(damaged):
            kept += collection in COLLECTIONS and documents.create(collection, key, body)
        # With this note the database is not empty, so it is not taken for one that was emptied.
        documents.put("notes", "rebuilt", {"at": now().isoformat()})
    return kept


def _needed_by(record: Keyed) -> list[str]:
    """The seal and the files that a record cannot do without."""
    match record:
        case Experiment() | TableExperiment():
            files = [record.weights, record.returns]
            return [f"seals/{record.context.seal}", *(f"files/{key}" for key in files if key)]
        case Campaign(conclusion=ended) if ended and isinstance(ended.holdout, Holdout):
            return [f"files/{ended.holdout.returns}"]
        case Checkpoint(training=training) if training and training.weights:
            return [f"files/{training.weights}"]
        case RowSeal():
            return [f"files/{key}" for key in record.seen]
    return []
