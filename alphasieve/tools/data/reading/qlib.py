"""A Qlib data folder: `calendars/`, `instruments/`, and a binary file for each symbol and field.

A binary file is little-endian float32: the place of its first value in the calendar, then a value
for each entry of the calendar from there on. NaN marks a suspension.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.remedies import SYMBOL, TIMEZONE, Command, Notice, Option, Remedy
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Ints, Times
from alphasieve.tools.data.arrow import symbol_column
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.reading.containers import MAX_BYTES
from alphasieve.tools.data.reading.dates import FileClock
from alphasieve.tools.data.reading.table import DataTable, ReadOptions
from alphasieve.tools.progress import Progress
from alphasieve.tools.text import counted, listing

_PARTS = ("calendars", "instruments", "features")
_INDEX = re.compile(r"SH000\d{3}|SZ399\d{3}|\^.+")
"""Qlib's own datasets list market indices among the stocks."""
_FEATURE = re.compile(r"[^.].*\..+\.bin")
_TAKEN = ("symbol", "time", "in_universe")
_DATE = re.compile(r"(\d{4})[-/]?(\d\d)[-/]?(\d\d)([ T]\d\d:\d\d(:\d\d)?)?")
_AGAIN = "Download or dump the folder again."

Spans = list[tuple[np.datetime64, np.datetime64]]
"""Periods of membership, both ends included."""
Columns = dict[str, NDArray[np.floating]]


def qlib_folder(path: Path) -> Path | None:
    """The Qlib folder that a path is, or in which it is a list of instruments."""
    is_list = path.is_file() and path.absolute().parent.name == "instruments"
    folder = path.absolute().parents[1] if is_list else path
    return folder if sum((folder / part).is_dir() for part in _PARTS) >= 2 else None


class QlibFolder:
    """The instruments of one list, and the folder's indices."""

    def __init__(self, folder: Path, universe: Path) -> None:
        for part in _PARTS:
            if not (folder / part).is_dir():
                raise DataError(f"{folder} is a Qlib folder without its {part}/. {_AGAIN}")
        self._folder, self._universe = folder, universe
        self._members = _members(universe)
        self._files = _files(folder / "features", self._members)
        self.size = sum(file.stat().st_size for own in self._files.values() for file in own)
        if self.size > MAX_BYTES:
            raise DataError(
                f"The features of {universe} take {self.size / 2**30:.1f} GiB, past the limit of "
                f"{MAX_BYTES >> 30} GiB. Give the path of a shorter list of instruments."
            )

    @classmethod
    def at(cls, path: Path) -> Self | None:
        if (folder := qlib_folder(path)) is None:
            return None
        return cls(folder, path if path.is_file() else path / "instruments" / "all.txt")

    def tables(self, options: ReadOptions, progress: Progress) -> list[DataTable]:
        """One for each frequency."""
        if options.symbol or options.columns:
            raise UsageError(
                f"{self._folder} is a Qlib folder, which names its own symbols and fields.",
                Remedy("Leave out ", SYMBOL, " and ", Option("columns"), "."),
            )
        files: dict[str, dict[str, dict[str, Path]]] = {}
        for symbol, own in self._files.items():
            for file in own:
                field, frequency, _ = file.name.rsplit(".", 2)
                files.setdefault(frequency, {}).setdefault(symbol, {})[field] = file
        return [self._table(name, files[name], options, progress) for name in sorted(files)]

    def _table(
        self,
        frequency: str,
        files: Mapping[str, Mapping[str, Path]],
        options: ReadOptions,
        progress: Progress,
    ) -> DataTable:
        calendar_file = self._folder / "calendars" / f"{frequency}.txt"
        timeframe, calendar = _timeframe(calendar_file), _calendar(calendar_file)
        opens = _opens(calendar, timeframe, options, calendar_file)
        times, bars = [], []
        for symbol, own in files.items():
            rows, fields = _bars(own, len(calendar))
            days, inside = calendar[rows], np.zeros(len(rows))
            for first, last in self._members.get(symbol, ()):
                inside[np.searchsorted(days, first) : np.searchsorted(days, last, "right")] = 1
            times.append(opens[rows])
            bars.append(fields | {"in_universe": inside})
            progress(len(bars), len(files))
        columns, counts = _stacked(bars), [len(own) for own in times]
        absent = sorted(self._members.keys() - set(compress(files, counts)))
        notes = tuple(f"{self._universe}: {note}" for note in self._notes(columns, absent))
        if columns["in_universe"].all():
            del columns["in_universe"]
        symbols = symbol_column(list(files), np.repeat(np.arange(len(files)), counts))
        table = pa.table({"symbol": symbols, "time": np.concatenate(times), **columns})
        return DataTable("bars", table, str(self._universe), notes, timeframe)

    def _notes(self, columns: Columns, absent: list[str]) -> Iterator[str]:
        if absent:
            yield f"{counted(len(absent), 'instrument')} without prices: {listing(absent, 5)}."
        if outside := np.count_nonzero(columns["in_universe"] == 0):
            yield (
                f"{counted(int(outside), 'bar')} of indices, or outside a symbol's dates of "
                "membership, can be read by formulas but not traded or ranked."
            )
        factor = columns.get("factor", np.ones(0))
        if (factor < 1 - 1e-6).any() or (factor > 1 + 1e-6).any():
            yield (
                "prices and volumes are adjusted, `raw_close` too. The price that was traded is "
                "`close / factor`, and the shares traded are `volume * factor`."
            )
        if (self._folder / "financial").is_dir():
            yield Notice(
                "financial/ is not read. Add its figures as a dated table with ",
                Command("data add"),
                ".",
            )


def _members(universe: Path) -> dict[str, Spans]:
    if not universe.is_file():
        others = sorted(file.name for file in universe.parent.glob("*.txt"))
        advice = f"Give the path of another list there: {listing(others)}."
        raise DataError(f"{universe} is missing. {advice if others else _AGAIN}")
    members: dict[str, Spans] = {}
    for place, line in _lines(universe):
        cells = [cell.strip(' "') for cell in line.split("\t")]
        if len(cells) < 3:
            raise DataError(
                f"{place}: {line[:60]!r} is not a symbol, a first day and a last day, with tabs "
                "between them. Correct the line."
            )
        first, last = (_moment(cell, place) for cell in cells[1:3])
        if last == last.astype("datetime64[D]"):
            last += np.timedelta64(86_399, "s")
        if last < first:
            raise DataError(f"{place}: {cells[0]} ends before it starts. Correct the dates.")
        members.setdefault(cells[0].upper(), []).append((first, last))
    if not members:
        raise DataError(f"{universe} lists no instruments. Give the path of another list.")
    return {s: spans for s, spans in members.items() if not _INDEX.fullmatch(s)} or members


def _files(features: Path, members: Mapping[str, Spans]) -> dict[str, list[Path]]:
    # Qlib puts a prefix on the names that Windows reserves, such as PRN.
    folders = {folder.name.upper().removeprefix("_QLIB_"): folder for folder in features.iterdir()}
    files = {
        symbol: own
        for symbol, folder in sorted(folders.items())
        if (symbol in members or _INDEX.fullmatch(symbol))
        and folder.is_dir()
        and (own := sorted((f for f in folder.iterdir() if _FEATURE.fullmatch(f.name)), key=str))
    }
    if members.keys().isdisjoint(files):
        raise DataError(f"{features} has no files for {listing(sorted(members), 3)}. {_AGAIN}")
    return files


def _lines(file: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place for a message."""
    name, lines = str(file), file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return ((f"{name}, line {n}", line.strip()) for n, line in enumerate(lines, 1) if line.strip())


def _moment(text: str, place: str) -> np.datetime64:
    if date := _DATE.fullmatch(text):
        with suppress(ValueError):
            return np.datetime64(f"{date[1]}-{date[2]}-{date[3]}{date[4] or ''}", "s")
    raise DataError(f"{place}: {text[:40]!r} is not a date. Write it as 2020-01-31.")


def _timeframe(calendar: Path) -> Timeframe:
    if not calendar.is_file():
        raise DataError(f"{calendar} is missing, and features/ has files that need it. {_AGAIN}")
    name = calendar.stem
    try:
        return Timeframe.parse(name if name[:1].isdigit() else f"1{name}")
    except UsageError:
        raise DataError(f"{calendar} is not named for a frequency such as day or 5min.") from None


def _calendar(file: Path) -> Times:
    lines = list(_lines(file))
    times = np.array([_moment(line, place) for place, line in lines], "datetime64[s]")
    if len(backward := np.flatnonzero(times[1:] <= times[:-1])):
        place, line = lines[backward[0] + 1]
        raise DataError(f"{place}: {line} is not later than the line before it. {_AGAIN}")
    return times


def _opens(calendar: Times, timeframe: Timeframe, options: ReadOptions, file: Path) -> Times:
    if not timeframe.is_intraday:
        return calendar.astype("datetime64[D]").astype("datetime64[s]")
    clock = FileClock.parse(options.timezone or "")
    instants = clock.to_utc(calendar) if clock else None
    if instants is None or np.isnat(instants).any():
        raise DataError(
            f"{file} has the exchange's local times.",
            Remedy(
                "Give their zone with ",
                TIMEZONE,
                ", such as Asia/Shanghai. Give ",
                Option("stamped", "close"),
                " too if a time is its bar's end.",
            ),
        )
    return instants - np.timedelta64(timeframe.seconds * (options.stamped == "close"), "s")


def _bars(files: Mapping[str, Path], length: int) -> tuple[Ints, Columns]:
    """The entries of the calendar on which one symbol traded, and its fields on those."""
    if missing := [name for name in PRICES if name not in files]:
        folder = next(iter(files.values())).parent
        raise DataError(f"{folder} has no file for {' or '.join(missing)}. {_AGAIN}")
    names = dict.fromkeys([*PRICES, *files])
    series = {name: _series(files[name], length) for name in names if name not in _TAKEN}
    rows = np.flatnonzero(~np.isnan(series["close"]))
    unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    taken = slice(rows[0], rows[-1] + 1) if unbroken else rows
    return rows, {name: values[taken] for name, values in series.items()}


def _series(file: Path, length: int) -> NDArray[np.float32]:
    """A field on every entry of the calendar."""
    content = file.read_bytes()
    if not content or len(content) % 4:
        raise DataError(f"{file} is cut short: {len(content):,} bytes are no series. {_AGAIN}")
    numbers = np.frombuffer(content, "<f4")
    start, values = float(numbers[0]), numbers[1:]
    if not (start.is_integer() and 0 <= start <= length - len(values)):
        raise DataError(
            f"{file} does not fit the calendar: it has {len(values):,} values from entry "
            f"{start:g}, and the calendar has {length:,} entries. {_AGAIN}"
        )
    series = np.full(length, np.nan, np.float32)
    series[int(start) :][: len(values)] = values
    return series


def _stacked(bars: list[Columns]) -> Columns:
    """A field that only some symbols have is undefined for the others."""
    names = dict.fromkeys(name for own in bars for name in own)
    return {
        name: np.concatenate(
            [own[name] if name in own else own["close"] * np.nan for own in bars], dtype=np.float64
        )
        for name in names
    }
