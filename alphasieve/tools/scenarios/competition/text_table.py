"""Reading a competition's files as text, and telling numbers, dates and categories apart."""

import csv
import io
import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from alphasieve.schemas.errors import DataError
from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.reading.containers import Unpacker, has_data_suffix
from alphasieve.tools.data.reading.dates import DAY_AND_CLOCK, clock_of, day_of, looks_like_time
from alphasieve.tools.data.reading.delimited import Content
from alphasieve.tools.data.reading.numerals import BLANKS, evident_mark, number
from alphasieve.tools.data.reading.raw_table import SUMMARY, RawTable
from alphasieve.tools.data.reading.table import DateOrder, DecimalMark, ReadOptions
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.text import listing

MAX_BYTES = 1 << 30
_SEPARATORS = ",;\t|"
_MISSING = (*BLANKS, "?", "inf", "-inf")
_TRUTHS = {"true": 1.0, "false": 0.0}
_MOST_STRAYS = 0.05  # of a column's cells: with more that are no number, it holds categories
_PROBED = 200
_ORDERS: tuple[DateOrder, ...] = ("ymd", "mdy", "dmy")
_DAY = pd.Timedelta(days=1)
_EPOCH = pd.Timestamp(0, tz="UTC")


@dataclass(frozen=True, eq=False)
class TextTable:
    """One file, with every cell as it was written."""

    path: Path
    cells: pd.DataFrame
    """The index is the row's number in the file, where a header is row 1."""
    warnings: Sequence[str]

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def place(self, column: str, row: object) -> str:
        return f"{self.path}, row {row}, column {column!r}"


def find_file(folder: Path, stem: str) -> Path | None:
    """Find a file in any case, punctuation or packing, such as `sampleSubmission.csv.zip`."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold().partition(".")[0]))

    found = [
        path
        for path in sorted(folder.iterdir())
        if letters(path.name) == letters(stem) and has_data_suffix(path.name) and path.is_file()
    ]
    # Unpacking leaves the archive beside what it held, or a `train.zip` of pictures.
    found = [path for path in found if path.name.casefold().partition(".")[2] == "csv"] or found
    if len(found) > 1:
        names = listing([path.name for path in found])
        raise DataError(f"{folder} has {names}, and any could be {stem}.csv. Keep one.")
    return next(iter(found), None)


def read_text_table(path: Path) -> TextTable:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise DataError(
            f"{path} has {size >> 20:,} MiB, and the limit is {MAX_BYTES >> 20:,}. Keep fewer rows."
        )
    parts = list(Unpacker(ReadOptions(), unwatched, _as_text).parts(str(path), path.read_bytes()))
    if len(parts) != 1:
        raise DataError(f"{path} holds {len(parts)} files or sheets. Save the table alone, as CSV.")
    [grid] = parts[0]()
    columns = (column.cast(pa.string()).fill_null("").to_pandas() for column in grid.columns)
    cells = pd.DataFrame(dict(enumerate(columns)), range(len(grid.lines)))
    cells = cells.set_axis(list(grid.headers), axis=1).set_axis(grid.lines)
    return TextTable(path, _filled(path, cells), grid.warnings)


def _as_text(
    source: str, name: str, content: Content, options: ReadOptions, progress: Progress
) -> Iterator[RawTable]:
    """Read every cell as text. Unlike in a file of prices, no line is skipped as a note."""
    try:
        text = io.StringIO(str(content, "utf-8-sig").lstrip("\r\n"), None)
        # Only the header counts, since cells of free text may hold any separator on many lines.
        separator = max(_SEPARATORS, key=text.readline().count)
        text.seek(0)
        headers = [header.strip() for header in next(csv.reader(text, delimiter=separator), [])]
        positions = [str(position) for position in range(len(headers))]
        table = pa.csv.read_csv(
            pa.BufferReader(text.read().encode() or b"\n"),
            pa.csv.ReadOptions(column_names=positions, use_threads=False),
            pa.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
        )
    except UnicodeError as error:
        raise DataError(f"{source} changes encoding ({error}). Save it as UTF-8.") from error
    except (pa.ArrowInvalid, csv.Error) as error:
        raise DataError(
            f"{source} is not a table ({str(error)[:200]}). It needs the header on its first line, "
            "and below that only rows with as many cells."
        ) from error
    yield RawTable(source, name, headers, table.columns, np.arange(len(table)) + 2, options)


def _filled(path: Path, cells: pd.DataFrame) -> pd.DataFrame:
    """Drop the empty rows and columns that a spreadsheet leaves, and check what remains."""
    written = cells.ne("")
    named = [at for at, name in enumerate(cells.columns) if name or written.iloc[:, at].any()]
    cells = cells.iloc[:, named][written.any(axis=1)]
    if cells.empty:
        raise DataError(f"{path} has no rows. Download it again.")
    for name, count in Counter(cells.columns).items():
        if count > 1:
            fix = "Rename all but one." if name else "Put the header alone on the first line."
            raise DataError(f"{path} has {count} columns called {name!r}. {fix}")
    first = cells.iloc[:, 0].str.strip()
    if SUMMARY.fullmatch(first.iloc[-1]) and first.eq(first.iloc[-1]).sum() == 1:
        raise DataError(f"{path}, row {cells.index[-1]}: this is a row of totals. Delete it.")
    return cells


@dataclass(frozen=True)
class ColumnFormat:
    """How a column's text becomes values, in the training file and the test file alike."""

    kind: Literal["number", "date", "category"]
    mark: DecimalMark = "."
    order: DateOrder = "ymd"
    ambiguous: bool = False
    """Whether its dates could have either the day or the month first."""

    def values(self, cells: pd.Series) -> Floats:
        """Numbers, or days since 1970. NaN for a cell that is blank or something else."""
        codes, distinct = pd.factorize(cells.str.strip())
        texts = pd.Series(distinct)
        if self.kind == "date":
            plain = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
            values = ((plain - _EPOCH) / _DAY).to_numpy(np.float64, copy=True)
        elif self.mark == ".":
            values = pd.to_numeric(texts, errors="coerce").to_numpy(np.float64, copy=True)
        else:
            values = np.full(len(texts), np.nan)
        odd = ~np.isfinite(values)
        values[odd] = [self._value(text) for text in texts[odd]]
        return np.asarray(values[codes], np.float64)

    def strays(self, cells: pd.Series) -> pd.Series:
        """The cells that are neither blank nor of this kind."""
        return cells[np.isnan(self.values(cells)) & ~is_blank(cells)]

    def _value(self, text: str) -> float | None:
        if self.kind == "number":
            return _TRUTHS.get(text.lower(), number(text, self.mark))
        parts = re.match(DAY_AND_CLOCK, text)
        if not parts or not (day := day_of(parts["day"], self.order)):
            return None
        seconds, _ = clock_of(parts["clock"] or "") or (0, "")
        return (day - _EPOCH.date()).days + seconds / _DAY.total_seconds()


def format_of(cells: pd.Series) -> ColumnFormat:
    """Tell what a column of the training file holds."""
    written = cells[~is_blank(cells)].str.strip()
    # By content, so that the order of the rows decides nothing.
    probe = written.iloc[np.argsort(pd.util.hash_pandas_object(written, index=False))[:_PROBED]]
    numbers = ColumnFormat("number", evident_mark(probe) or ".")
    if len(numbers.strays(probe)) <= _MOST_STRAYS * len(probe):
        return numbers
    if sum(map(looks_like_time, probe)) >= (1 - _MOST_STRAYS) * len(probe):
        days = {order: ColumnFormat("date", order=order).values(written) for order in _ORDERS}
        misses = {order: np.isnan(values).mean() for order, values in days.items()}
        best = min(_ORDERS, key=misses.__getitem__)
        if misses[best] <= _MOST_STRAYS:
            differ = not np.array_equal(days["mdy"], days["dmy"], equal_nan=True)
            return ColumnFormat(
                "date", order=best, ambiguous=differ and misses["mdy"] == misses["dmy"]
            )
    return ColumnFormat("category")


def is_blank(cells: pd.Series) -> pd.Series:
    return cells.str.strip().str.lower().isin(_MISSING)


def date_parts(days: Floats) -> dict[str, Floats]:
    moments = pd.DatetimeIndex(pd.to_datetime(np.round(days * _DAY.total_seconds()), unit="s"))
    parts = {"month": moments.month, "day": moments.day, "hour": moments.hour}
    parts["weekday"] = moments.day_of_week
    return {part: np.asarray(values, np.float64) for part, values in parts.items()}


def formula_name(header: str, taken: Collection[str]) -> str:
    """What a formula calls a column: `Price ($)` is `Price`, and `2nd floor` is `x_2nd_floor`."""
    letters = (c if f"_{c}".isidentifier() else " " for c in unicodedata.normalize("NFKC", header))
    stem = "_".join("".join(letters).split()).strip("_")
    if not stem.isidentifier() or keyword.iskeyword(stem.lower()) or stem.lower() in _TRUTHS:
        stem = f"x_{stem}"
    names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
