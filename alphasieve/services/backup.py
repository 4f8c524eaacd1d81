"""A whole store in one zip file, whichever back end it is on.

    backup.json                  the format, and how many of each kind follow
    records/COLLECTION.jsonl     one document a line
    files/KEY
    datasets/NAME/...            the manifest and its tables

A backup may come from anyone. It is unpacked into a scratch store and checked there, and only then
copied. No path is taken from it but a dataset's name and its tables' names, which are validated.
"""

import json
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from alphasieve.atomic_write import draft_folder, draft_of, remove_abandoned_drafts
from alphasieve.firestore.collection import Collection, document_of
from alphasieve.firestore.documents import MAX_TEXT, text_of
from alphasieve.firestore.indexes import COLLECTIONS
from alphasieve.firestore.store import Store, open_store
from alphasieve.schemas.errors import AlphasieveError, StoreError, UsageError
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Command, Option, Remedy
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.transfer import BACKUP_FORMAT, BackupContents, Transfer
from alphasieve.services.rescue import Inventory, inventory_of, rebuild_database
from alphasieve.services.transfer import Tell, copy_store
from alphasieve.tools.datasets.storage import MANIFEST, Dataset, is_name, read_manifest

_CONTENTS = "backup.json"
_MAX_EXPANSION = 200  # records shrink about tenfold, and tables are not compressed again
_HARMLESS_BYTES = 50_000_000
# What `zipfile` and `json` raise on bad bytes; a missing member is a `KeyError`.
_UNREADABLE = (BadZipFile, EOFError, LookupError, OSError, RuntimeError, ValueError, zlib.error)


def back_up(settings: Settings, path: Path, overwrite: bool, tell: Tell) -> BackupContents:
    """Write a backup of all that is sound. The file appears whole or not at all."""
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"{path} cannot be written. Name a file in a folder of this machine.")
    if path.exists() and not overwrite:
        raise UsageError(
            f"{path} exists.", Remedy("Choose another name, or add ", Option("overwrite"), ".")
        )
    remove_abandoned_drafts(path.parent)
    with (
        inventory_of(settings, tell) as inventory,
        draft_of(path) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        _pack(inventory, archive)
        if inventory.damaged and path.exists():
            raise StoreError(
                f"{inventory.damaged[0].what} is missing or damaged, so the new backup would lack "
                f"what {path} may still hold. Nothing was written. Give the backup another name."
            )
        counts = dict(inventory.counts)
        contents = BackupContents(created=now(), counts=counts, left_out=inventory.damaged)
        archive.writestr(_CONTENTS, contents.model_dump_json(indent=1))
    return contents


def restore(settings: Settings, path: Path, overwrite: bool, tell: Tell) -> Transfer:
    if not path.is_file():
        raise UsageError(
            f"There is no file {path}.",
            Remedy("Name one that ", Command("store backup"), " wrote."),
        )
    settings.home.mkdir(parents=True, exist_ok=True)
    remove_abandoned_drafts(settings.home)
    with draft_folder(settings.home) as scratch:
        embedded = {"home": Path(scratch), "store": "sqlite", "bucket": None}
        staged = settings.model_copy(update=embedded)
        tell(f"checking {path.name}")
        try:
            with ZipFile(path) as archive, open_store(staged) as store:
                _check_size(archive, path.stat().st_size, staged.home)
                _unpack(archive, store, staged.home)
                left_out = _contents(archive).left_out
        except (*_UNREADABLE, AlphasieveError) as error:
            raise StoreError(
                f"{path} is not a backup that can be restored, and nothing was changed: {error}"
            ) from error
        warnings = [f"This backup was made without {d.what}: {d.cause}" for d in left_out]
        warnings += filter(None, [rebuild_database(settings)])
        return copy_store(staged, settings, overwrite, tell).but(warnings=warnings)


def _pack(inventory: Inventory, archive: ZipFile) -> None:
    """Results are read before the ledger, seals and files, which research writes first.

    So a backup made during a run holds no result without its trials, its opening and its curves.
    """
    for name in reversed(COLLECTIONS):
        with archive.open(f"records/{name}.jsonl", "w", force_zip64=True) as lines:
            for record in inventory.records(name):
                lines.write(f"{text_of(name, record.id, document_of(record))}\n".encode())
    for key, content in inventory.files():
        archive.writestr(f"files/{key}", content, ZIP_STORED)
    for dataset in inventory.datasets():
        for file in (MANIFEST, *sorted(dataset.manifest().files)):
            archive.writestr(f"datasets/{dataset.name}/{file}", dataset.content(file), ZIP_STORED)


def _check_size(archive: ZipFile, size: int, folder: Path) -> None:
    """`zipfile` reads no more of a member than the size that is declared for it."""
    members = archive.infolist()
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise StoreError("it has been packed again by another program.")
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(_MAX_EXPANSION * size, _HARMLESS_BYTES):
        raise StoreError(f"it would expand {unpacked // size:,} times, which no backup does.")
    if 2 * unpacked > shutil.disk_usage(folder).free:
        raise StoreError(f"it needs {2 * unpacked / 1e6:,.0f} MB free in {folder.parent}.")


def _unpack(archive: ZipFile, store: Store, home: Path) -> None:
    expected = _contents(archive).counts
    counts = {"files": 0, "datasets": 0}
    strays = {name for name in archive.namelist() if not name.endswith("/")} - {_CONTENTS}
    for member in sorted(strays):
        match member.split("/"):
            case ["records", file] if (name := file.removesuffix(".jsonl")) in store.collections:
                collection = store.collections[name]
                counts[name] = sum(map(collection.create, _records(archive, member, collection)))
            case ["files", key] if store.files.put(archive.read(member)) == key:
                counts["files"] += 1
            case ["datasets", name, file] if file == MANIFEST and is_name(name):
                strays -= _unpack_dataset(archive, Dataset(home, name))
                counts["datasets"] += 1
            case _:
                continue
        strays.remove(member)
    if strays:
        raise StoreError(f"{min(strays)!r} is damaged, or does not belong in it.")
    for kind in sorted({*expected, *counts}):
        if (found := counts.get(kind, 0)) != (listed := expected.get(kind, 0)):
            raise StoreError(f"it should hold {listed:,} {kind}, and holds {found:,}.")


def _contents(archive: ZipFile) -> BackupContents:
    document = json.loads(archive.read(_CONTENTS))
    if isinstance(document, dict) and document.get("format") not in (None, BACKUP_FORMAT):
        raise StoreError(
            f"it is in format {document['format']}, and this Alphasieve reads format "
            f"{BACKUP_FORMAT}. Upgrade Alphasieve."
        )
    return BackupContents.model_validate(document)


def _records(archive: ZipFile, member: str, collection: Collection[Any]) -> Iterator[Any]:
    with archive.open(member) as lines:
        for number, line in enumerate(iter(lambda: lines.readline(MAX_TEXT + 1), b""), 1):
            place = f"line {number:,} of {member}"
            try:
                document = dict(json.loads(line))
            except (TypeError, ValueError) as error:
                raise StoreError(f"{place} is not a record.") from error
            yield collection.read(document, place)


def _unpack_dataset(archive: ZipFile, dataset: Dataset) -> set[str]:
    """Install and check one dataset, and return the members that are its tables."""
    folder = f"datasets/{dataset.name}/"
    manifest = read_manifest(archive.read(folder + MANIFEST), dataset.name, folder + MANIFEST)
    with dataset.locked():
        dataset.install(manifest, lambda file: archive.read(folder + file))
    dataset.read(manifest)
    return {folder + file for file in manifest.files}
