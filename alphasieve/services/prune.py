"""Freeing space. No seal, trial, experiment, model or champion's curve is ever removed."""

import re
import shutil
from itertools import chain
from pathlib import Path

from alphasieve.atomic_write import drafts_in
from alphasieve.firestore.store import Store, open_store
from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.memory import best_first
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.transfer import Pruning
from alphasieve.services.liveness import as_it_stands

_FILE_KEY = re.compile(r"\b[0-9a-f]{32}\b")
_LEADERS = 5


def prune_store(settings: Settings, dry_run: bool) -> Pruning:
    """A damaged record stops it before anything is removed, since that may need any file."""
    home = settings.home
    folders = [home, home / "files", *home.glob("datasets/*"), *home.glob("cache/buckets/*")]
    drafts = {path: in_use for folder in folders for path, in_use in drafts_in(folder).items()}
    with open_store(settings) as store:
        files = store.files.stored()  # read first, so that no file that comes later is removed
        _require_quiet(store, home, drafts)
        spare = _spare_curves(store)
        unused = files - _files_in_use(store, spare)
        size = sum(map(store.files.size, unused)) + sum(map(_size_of, drafts))
        if not dry_run:
            for key in spare:
                store.experiments.update(key, lambda experiment: experiment.but(returns=None))
            for key in unused:
                store.files.remove(key)
            for path in drafts:
                shutil.rmtree(path)
    return Pruning(drafts=len(drafts), curves=len(spare), files=len(unused), freed_bytes=size)


def _require_quiet(store: Store, home: Path, drafts: dict[Path, bool]) -> None:
    """A run stores a file before the record that needs it."""
    operations = (as_it_stands(o, home) for o in chain(*store.operations.pages()))
    if running := next((o.id for o in operations if o.state == "running"), None):
        raise StoreError(
            f"Operation {running} is running, and may need any file. Nothing was removed.",
            Remedy("Wait until ", Command("operations list"), " shows that it has ended."),
        )
    if any(drafts.values()):
        raise StoreError("Another process is writing to the store. Try again when it has ended.")


def _spare_curves(store: Store) -> set[str]:
    """The experiments that a finished campaign left behind: no lead, no leader and no champion."""
    campaigns = [
        c for c in chain(*store.campaigns.pages()) if c.conclusion and c.conclusion.verdict
    ]
    kept = {c.conclusion.champion for c in chain(*store.campaigns.pages()) if c.conclusion}
    kept |= {line.experiment for line in chain(*store.signals.pages())}
    spare = set()
    for campaign in campaigns:
        own = [e for e in store.experiments_of(campaign.id) if isinstance(e, Experiment)]
        kept |= {leader.id for leader in best_first(own)[:_LEADERS]}
        spare |= {e.id for e in own if e.returns and e.assessment.verdict != "promising"}
    return spare - kept


def _files_in_use(store: Store, spare: set[str]) -> set[str]:
    """Whatever in any record looks like a file's key, so that no kind of record is overlooked."""
    keys: set[str] = set()
    for name, collection in store.collections.items():
        for record in chain.from_iterable(collection.pages()):
            skipped = {"returns"} if name == "experiments" and record.id in spare else None
            keys.update(_FILE_KEY.findall(record.model_dump_json(exclude=skipped)))
    return keys


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
