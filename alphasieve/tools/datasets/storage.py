"""Stored datasets: a folder of Parquet files, each named by its content, and one manifest.

Files are never changed. A new version writes its files first and then replaces the manifest in
one step, so a reader, or a writer that is killed, sees the old version or the new one.
"""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from alphasieve.atomic_write import DRAFT_PREFIX, draft_of
from alphasieve.schemas.dataset import (
    FORMAT,
    NEWEST_FORMAT,
    Manifest,
    StoredBars,
    StoredField,
    Subscription,
)
from alphasieve.schemas.errors import NotFoundError, StoreError, UsageError
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.arrow import floats_of, symbol_column, symbols_of, times_of
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.news import News
from alphasieve.tools.data.quality import quality_warnings
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.text import listing

_NAME = re.compile(r"\w(?:[\w.-]{0,58}\w)?")
_FILE_PREFIXES = {Bars: "bars", DatedField: "reports", News: "news"}
MANIFEST = "dataset.json"


@dataclass(frozen=True)
class Dataset:
    """The folder of one name, whether or not anything is stored in it yet."""

    home: Path
    name: str

    def __post_init__(self) -> None:
        if self.name.lower() in BUILT_IN:
            raise UsageError(f"{self.name} is built in and cannot be changed. Use another name.")
        if not _NAME.fullmatch(self.name):
            raise UsageError(
                f"{self.name!r} cannot name a dataset. Use up to 60 letters, digits and "
                "underscores, with hyphens and dots only inside."
            )

    @property
    def folder(self) -> Path:
        return self.home / "datasets" / self.name

    @property
    def manifest_file(self) -> Path:
        return self.folder / MANIFEST

    def exists(self) -> bool:
        return self.manifest_file.is_file()

    def manifest(self) -> Manifest:
        self._require()
        return read_manifest(self.manifest_file.read_bytes(), self.name, str(self.manifest_file))

    def content(self, file: str) -> bytes:
        return (self.folder / file).read_bytes()

    def read(self, manifest: Manifest) -> Market:
        """Read one version. Its warnings are those about its sources, not about its quality."""
        return Market(
            self.name,
            manifest.venue,
            tuple(_read_bars(self.folder, bars) for bars in manifest.bars),
            frozenset(manifest.references),
            manifest.warnings,
            reports={name: _read_field(self.folder, f) for name, f in manifest.fields.items()},
            profiles=manifest.profiles,
            news=news_of(_read(self.folder / manifest.news)) if manifest.news else News(),
            markets=manifest.markets,
            inferred=manifest.inferred,
            headers=manifest.headers,
            closes_only=frozenset(manifest.closes_only),
            venues=manifest.venues,
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other writer. The system frees the lock of one that dies."""
        locks = self.folder.parent / ".locks"
        if locks.parent.is_dir() and not os.access(locks.parent, os.W_OK):
            yield  # Nobody writes to a home that is read-only.
            return
        locks.mkdir(parents=True, exist_ok=True)
        with FileLock(locks / self.name):
            yield

    def write(
        self, market: Market, subscriptions: tuple[Subscription, ...], previous: Manifest | None
    ) -> Manifest:
        """Store a market as the next version, unless it is the same. The caller holds the lock."""
        self.folder.mkdir(exist_ok=True)
        manifest = Manifest(
            version=previous.version if previous else 0,
            fingerprint=market.fingerprint,
            venue=market.venue,
            inferred=market.inferred,
            markets=dict(market.markets),
            references=tuple(sorted(market.references)),
            bars=tuple(map(self._stored_bars, market.stored)),
            headers=dict(market.headers),
            fields={name: self._stored_field(r) for name, r in market.reports.items()},
            news=self._file_of(market.news) if len(market.news) else None,
            profiles=dict(market.profiles),
            closes_only=tuple(sorted(market.closes_only)),
            venues=dict(market.venues),
            subscriptions=subscriptions,
            warnings=market.warnings,
            suspicions=tuple(quality_warnings(market)),
        )
        # Warnings that are only worded differently make no new version.
        advice = {"warnings", "suspicions", "format"}
        if previous and manifest.model_dump(exclude=advice) == previous.model_dump(exclude=advice):
            return previous
        stamp = {"version": manifest.version + 1, "format": manifest.least_format}
        manifest = manifest.model_copy(update=stamp)
        self._publish(manifest, previous)
        return manifest

    def install(self, manifest: Manifest, fetch: Callable[[str], bytes] | None) -> None:
        """Take over a version from elsewhere. The caller holds the lock.

        `fetch` gives the content of a table that is not here. Without it, the dataset can be listed
        but not read.
        """
        self.folder.mkdir(exist_ok=True)
        for file in sorted(manifest.files):
            if fetch and not (self.folder / file).exists():
                self._save(file, fetch(file))
        previous = self.manifest() if self.exists() else None
        if manifest != previous:
            self._publish(manifest, previous)

    def overwrite(self, other: "Dataset") -> None:
        """Become a copy of another dataset, even if damaged now. The caller holds the lock."""
        self.folder.mkdir(parents=True, exist_ok=True)
        manifest = other.manifest()
        for file in sorted(manifest.files):
            self._save(file, other.content(file))
        self._publish(manifest, None)

    def remove(self) -> None:
        self._require()
        with self.locked():
            self._require()
            self.manifest_file.unlink()
            shutil.rmtree(self.folder)

    def _publish(self, manifest: Manifest, previous: Manifest | None) -> None:
        self._save(MANIFEST, manifest.as_json().encode())
        # The previous version's files stay, for whoever is reading them at this moment.
        kept = manifest.files | (previous.files if previous else set())
        for path in self.folder.glob("*.parquet"):
            if path.name not in kept:
                path.unlink()
        for abandoned in self.folder.glob(f"{DRAFT_PREFIX}*"):
            shutil.rmtree(abandoned)

    def _save(self, name: str, content: bytes) -> None:
        with draft_of(self.folder / name) as draft:
            draft.write_bytes(content)

    def _require(self) -> None:
        if not self.exists():
            stored = listing([dataset.name for dataset in stored_datasets(self.home)]) or "none"
            raise NotFoundError(f"There is no stored dataset {self.name}. Stored: {stored}.")

    def _stored_bars(self, bars: Bars) -> StoredBars:
        return StoredBars(
            file=self._file_of(bars),
            timeframe=str(bars.timeframe),
            symbols=bars.symbols,
            rows=len(bars.times),
        )

    def _stored_field(self, reports: DatedField) -> StoredField:
        return StoredField(
            file=self._file_of(reports),
            written=reports.written,
            source=reports.source,
            frequency=reports.frequency,
            market_wide=reports.is_market_wide,
        )

    def _file_of(self, part: Bars | DatedField | News) -> str:
        path = self.folder / f"{_FILE_PREFIXES[type(part)]}-{part.digest[:24]}.parquet"
        if not path.exists():
            with draft_of(path) as draft:
                _write_part(part, draft)
        return path.name


def read_manifest(content: bytes, name: str, place: str) -> Manifest:
    try:
        document = json.loads(content)
        known = (None, FORMAT, NEWEST_FORMAT)
        if isinstance(document, dict) and document.get("format") not in known:
            raise StoreError(
                f"The dataset {name} is stored in format {document['format']}, and this "
                f"Alphasieve reads up to format {NEWEST_FORMAT}. Upgrade Alphasieve."
            )
        return Manifest.model_validate(document)
    except ValueError as error:
        raise _damaged(f"{place} is damaged.", name) from error


def stored_datasets(home: Path) -> list[Dataset]:
    names = sorted(path.parent.name for path in home.glob(f"datasets/*/{MANIFEST}"))
    return [Dataset(home, name) for name in names if is_name(name)]


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text.lower() not in BUILT_IN


def _write_part(part: Bars | DatedField | News, path: Path) -> None:
    table = _table_of(part)
    # One row group, so that each column comes back as one array and needs no copy.
    pq.write_table(
        table,
        path,
        row_group_size=max(len(table), 1),
        compression="lz4",
        use_dictionary=["symbol"],
        write_statistics=False,
        write_page_checksum=True,
    )


def _read_bars(folder: Path, stored: StoredBars) -> Bars:
    table, timeframe = _read(folder / stored.file), Timeframe.parse(stored.timeframe)
    symbols, owners = symbols_of(table["symbol"])
    starts = np.searchsorted(owners, np.arange(len(symbols) + 1))
    columns = {name: floats_of(table[name]) for name in table.column_names[2:]}
    return Bars(timeframe, symbols, starts, times_of(table["time"]), columns)


def _read_field(folder: Path, stored: StoredField) -> DatedField:
    table, about = _read(folder / stored.file), (stored.written, stored.source, stored.frequency)
    dates = times_of(table["period_end"]), times_of(table["available"])
    values = floats_of(table["value"])
    return DatedField(*about, *symbols_of(table["symbol"]), *dates, values)


def news_of(table: pa.Table) -> News:
    def column(name: str, kind: type) -> np.ndarray:
        given = name in table.column_names
        return np.array(table[name].to_pylist() if given else [None] * len(table), kind)

    return News(
        column("symbol", object),
        times_of(table["time"]),
        column("date_only", bool),
        column("headline", object),
        column("source", object),
    )


def _table_of(part: Bars | DatedField | News) -> pa.Table:
    match part:
        case Bars():
            symbols = symbol_column(part.symbols, part.owners)
            return pa.table({"symbol": symbols, "time": part.times, **part.columns})
        case DatedField():
            symbols = symbol_column(part.symbols, part.owners)
            dates = {"period_end": part.periods, "available": part.available}
            return pa.table({"symbol": symbols, **dates, "value": part.values})
        case News():
            texts = {"headline": part.headlines, "source": pa.array(part.sources, pa.string())}
            times = {"time": part.times, "date_only": part.date_only}
            return pa.table({"symbol": part.symbols, **times, **texts})


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, memory_map=True, page_checksum_verification=True) as file:
            return file.read()
    except (pa.ArrowException, OSError) as error:
        cause = f"The stored file {path} cannot be read: {error}."
        raise _damaged(cause, path.parent.name) from error


def _damaged(cause: str, name: str) -> StoreError:
    remove = Command(f"data remove {name}")
    remedy = Remedy("Restore it from a backup, or run ", remove, " and add the data again.")
    return StoreError(cause, remedy)
