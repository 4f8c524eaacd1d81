"""Datasets in a bucket, and this machine's copies of them.

The bucket is laid out as a home is. Tables are written first and the manifest last, on condition
that nobody has replaced it, so any number of machines can share it without a lock. The copies are
kept apart from the home's own datasets, and can be deleted at any time.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from alphasieve.atomic_write import draft_folder
from alphasieve.firestore.bucket import Bucket
from alphasieve.firestore.documents import StoreUnavailableError
from alphasieve.schemas.dataset import Manifest
from alphasieve.schemas.errors import StoreError
from alphasieve.tools.datasets.storage import (
    MANIFEST,
    Dataset,
    is_name,
    read_manifest,
    stored_datasets,
)

T = TypeVar("T")

_ATTEMPTS = 8


class _MissingTableError(StoreError):
    """A table is gone: it was deleted with an old version, or the bucket is damaged."""


class Mirror:
    def __init__(self, bucket: Bucket, home: Path) -> None:
        self._bucket = bucket
        self._folder = home / "cache" / "buckets" / bucket.name

    def home_of(self, name: str | None) -> Path:
        """A home with this dataset whole; or, if there is no such one, with all the manifests."""
        if name:
            copy = Dataset(self._folder, name)
            with copy.locked():
                if self._pull(copy):
                    return copy.home
        return self._listed(self._folder / "manifests")

    def changed(self, name: str, change: Callable[[Path], T]) -> T:
        """The change is made on a draft, so that readers here never see what was not published."""
        copy = Dataset(self._folder, name)
        self._folder.mkdir(parents=True, exist_ok=True)
        for _ in range(_ATTEMPTS):
            with draft_folder(self._folder) as scratch:
                draft = Dataset(Path(scratch), name)
                with copy.locked():
                    generation = self._pull(copy)
                    before = copy.manifest() if generation else None
                    if before:
                        draft.overwrite(copy)
                if before is None:
                    self._listed(draft.home)  # for the message, should the name be a mistake
                result = change(draft.home)
                if self._push(draft, before, generation):
                    return result
        raise self._contended(name)

    def manifest_content(self, name: str) -> tuple[bytes | None, int]:
        """A dataset's manifest as the bucket has it, and its generation."""
        return self._bucket.read_generation(_folder_of(name) + MANIFEST)

    def overwrite(self, dataset: Dataset, generation: int) -> None:
        """Replace a namesake in the bucket, damaged or not, unless it has changed meanwhile."""
        if not self._push(dataset, None, generation):
            raise self._contended(dataset.name)

    def _contended(self, name: str) -> StoreError:
        return StoreUnavailableError(f"Others are changing {name} in {self._bucket}. Try again.")

    def _pull(self, copy: Dataset) -> int:
        """Bring a locked copy up to date, and return the generation of its manifest."""
        while True:
            manifest, generation = self._manifest(copy.name)
            if manifest is None:
                return 0
            try:
                copy.install(manifest, lambda file: self._table(copy.name, file))
            except _MissingTableError:
                if self._manifest(copy.name)[1] == generation:
                    raise
            else:
                return generation

    def _push(self, draft: Dataset, before: Manifest | None, generation: int) -> bool:
        after = draft.manifest() if draft.exists() else None
        if after == before:
            return True
        folder, old = _folder_of(draft.name), before.files if before else set()
        for file in after.files - old if after else ():
            self._bucket.write(folder + file, draft.content(file))
        # If we win, whoever else wrote a table listed here has lost, and will write it again.
        listed = self._bucket.generations(folder)
        if listed.get(folder + MANIFEST, 0) != generation:
            return False
        if after:
            won = self._bucket.replace(folder + MANIFEST, draft.content(MANIFEST), generation)
        else:
            won = self._bucket.delete(folder + MANIFEST, generation)
        kept = {MANIFEST} | (after.files | old if after else set())
        for name, table_generation in listed.items():
            if won and name.removeprefix(folder) not in kept:
                self._bucket.delete(name, table_generation)
        return won

    def _listed(self, home: Path) -> Path:
        paths = (name.split("/") for name in self._bucket.names("datasets/"))
        names = {path[1] for path in paths if path[2:] == [MANIFEST] and is_name(path[1])}
        for name in names | {dataset.name for dataset in stored_datasets(home)}:
            entry = Dataset(home, name)
            with entry.locked():
                if manifest := self._manifest(name)[0]:
                    entry.install(manifest, None)
                else:
                    entry.manifest_file.unlink(missing_ok=True)
        return home

    def _manifest(self, name: str) -> tuple[Manifest | None, int]:
        content, generation = self.manifest_content(name)
        place = f"{self._bucket}/{_folder_of(name)}{MANIFEST}"
        return None if content is None else read_manifest(content, name, place), generation

    def _table(self, name: str, file: str) -> bytes:
        path = _folder_of(name) + file
        if (content := self._bucket.read(path)) is None:
            raise _MissingTableError(f"{self._bucket}/{path} is missing. Restore it from a backup.")
        return content


@contextmanager
def open_mirror(address: str, home: Path) -> Iterator[Mirror]:
    with closing(Bucket(address)) as bucket:
        yield Mirror(bucket, home)


def _folder_of(name: str) -> str:
    return f"datasets/{name}/"
