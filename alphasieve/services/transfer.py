"""Copying one store into another. Nothing is deleted, so a copy that broke off can be run again."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from alphasieve.firestore.collection import Collection
from alphasieve.firestore.documents import DamagedError
from alphasieve.firestore.merging import MERGES
from alphasieve.firestore.store import Store, open_store
from alphasieve.schemas.dataset import FORMAT, Manifest
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.record import Keyed
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.transfer import Fate, Transfer
from alphasieve.services.datasets import data_home
from alphasieve.tools.datasets.storage import MANIFEST, Dataset, stored_datasets

Tell = Callable[[str], None]
"""Gets a few words on how far the work is."""
Outcome = tuple[str, str, Fate]

_AT_ONCE = 16  # requests to Google's services, each of which mostly waits


def place_of(text: str, settings: Settings) -> Settings:
    """The settings that `sqlite`, `firestore` or either with `+gs://BUCKET` stands for."""
    store, plus, bucket = text.partition("+")
    if store not in ("sqlite", "firestore") or (plus and not bucket.startswith("gs://")):
        raise UsageError(
            f"{text!r} is not a store. Write sqlite or firestore, and add +gs://BUCKET to name "
            "the bucket of its files and datasets. For a file, use `store backup` or `restore`."
        )
    usual = settings.bucket if store == "firestore" else None
    return settings.model_copy(update={"store": store, "bucket": bucket or usual})


def copy_store(source: Settings, target: Settings, overwrite: bool, tell: Tell) -> Transfer:
    """Files go before the records that name them. What both share is not copied."""
    same_records = _records_at(source) == _records_at(target)
    same_files = _files_at(source) == _files_at(target)
    if same_records and same_files:
        raise UsageError("The source and the target are the same store. Name two different ones.")
    # Threads would only take turns at the embedded store, and slowly.
    is_remote = target.store == "firestore" or source.bucket or target.bucket
    with (
        open_store(source, to_fill=source.home != target.home) as origin,
        open_store(target, to_fill=True) as store,
        ThreadPoolExecutor(_AT_ONCE if is_remote else 1) as pool,
    ):
        copy = _Copy(origin, store, overwrite, pool)
        parts = [] if same_files else [copy.files(), copy.datasets(source, target)]
        parts += [] if same_records else map(copy.records, origin.collections)
        return _tally(chain.from_iterable(parts), tell)


def whole_datasets(settings: Settings) -> Iterator[Dataset]:
    """Each stored dataset in a folder here, locked while the caller has it."""
    for listed in stored_datasets(data_home(settings)):
        dataset = Dataset(data_home(settings, listed.name), listed.name)
        with dataset.locked():
            yield dataset


@dataclass(frozen=True)
class _Copy:
    source: Store
    target: Store
    overwrite: bool
    pool: Executor

    def files(self) -> Iterator[Outcome]:
        """A file's name is its content, so writing one again can only mend it."""
        present = self.target.files.stored()

        def copy(key: str) -> Outcome:
            self.target.files.put(self.source.files.get(key))
            return "files", key, "same" if key in present else "added"

        yield from self.pool.map(copy, sorted(self.source.files.stored()))

    def datasets(self, source: Settings, target: Settings) -> Iterator[Outcome]:
        for dataset in whole_datasets(source):
            with _namesake(dataset, target) as (present, overwrite):
                same = present == dataset.content(MANIFEST)
                fate: Fate = "added" if present is None else "same" if same else self._differing
                if fate == "kept" and present is not None and _is_damaged(present):
                    fate = "replaced"
                if fate != "kept":
                    overwrite()
            yield "datasets", dataset.name, fate

    def records(self, name: str) -> Iterator[Outcome]:
        copy = partial(self._record, self.target.collections[name], MERGES.get(name))
        for page in self.source.collections[name].pages():
            for record, fate in zip(page, self.pool.map(copy, page), strict=True):
                yield name, record.id, fate

    def _record(
        self, target: Collection[Any], merge: Callable[[Any, Any], Any] | None, record: Keyed
    ) -> Fate:
        if target.create(record):
            return "added"
        try:
            present = target.get(record.id)
        except DamagedError:
            present = None
        # Compared as text, since the order of a strategy's parameters counts.
        if present and present.model_dump_json() == record.model_dump_json():
            return "same"
        if present and merge:
            merged = target.update(record.id, lambda latest: merge(latest, record))
            return "same" if merged == present else "merged"
        if present is None or self.overwrite:
            target.put(record)
        return self._differing if present else "replaced"

    @property
    def _differing(self) -> Fate:
        return "replaced" if self.overwrite else "kept"


@contextmanager
def _namesake(
    dataset: Dataset, target: Settings
) -> Iterator[tuple[bytes | None, Callable[[], None]]]:
    """The manifest that the target has under a dataset's name, and a way to replace just that."""
    if target.bucket:
        from alphasieve.services.bucket_mirror import open_mirror

        with open_mirror(target.bucket, target.home) as mirror:
            present, generation = mirror.manifest_content(dataset.name)
            yield present, partial(mirror.overwrite, dataset, generation)
    else:
        own = Dataset(target.home, dataset.name)
        with own.locked():
            yield own.content(MANIFEST) if own.exists() else None, partial(own.overwrite, dataset)


def _is_damaged(manifest: bytes) -> bool:
    """A manifest in a newer format is not damaged, and has to be kept."""
    try:
        document = json.loads(manifest)
        if document["format"] == FORMAT:
            Manifest.model_validate(document)
    except (LookupError, TypeError, ValueError):
        return True
    return False


def _tally(outcomes: Iterable[Outcome], tell: Tell) -> Transfer:
    counts: dict[str, Counter[Fate]] = {}
    named: dict[Fate, list[str]] = {"kept": [], "replaced": []}
    for kind, key, fate in outcomes:
        counts.setdefault(kind, Counter())[fate] += 1
        if fate in named:
            named[fate].append(f"{kind}/{key}")
        tell(f"{kind}: {counts[kind].total():,}")
    return Transfer(counts=counts, kept=named["kept"], replaced=named["replaced"])


def _records_at(settings: Settings) -> str:
    return str(settings.home) if settings.store == "sqlite" else settings.store


def _files_at(settings: Settings) -> str:
    bucket = settings.bucket
    return bucket.removeprefix("gs://").strip("/") if bucket else str(settings.home)
