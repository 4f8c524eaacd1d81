"""A competition's files, with every cell as it was written."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from alphasieve.schemas.errors import DataError
from alphasieve.tools.data.reading.containers import Unpacker, has_data_suffix
from alphasieve.tools.data.reading.delimited import Content, first_rows
from alphasieve.tools.data.reading.raw_table import SUMMARY, RawTable
from alphasieve.tools.data.reading.table import ReadOptions
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.text import listing

MAX_BYTES = 1 << 30
_SEPARATORS = ",;\t|"


@dataclass(frozen=True, eq=False)
class Sheet:
    path: Path
    cells: pd.DataFrame
    """Text. The index is the row's number in the file, where a header is row 1."""
    warnings: Sequence[str]

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def place(self, column: str, row: object) -> str:
        return f"{self.path}, row {row}, column {column!r}"


def find_file(folder: Path, stem: str) -> Path | None:
    """Whatever its case, punctuation and packing: Kaggle also writes `sampleSubmission.csv.zip`."""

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


def read_sheet(path: Path) -> Sheet:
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
    return Sheet(path, _filled(path, cells), grid.warnings)


def _as_text(
    source: str, name: str, content: Content, options: ReadOptions, progress: Progress
) -> Iterator[RawTable]:
    """Stricter than for prices: no line may be passed over as a note, since any may be a row."""
    try:
        text = io.StringIO(str(content, "utf-8-sig").lstrip("\r\n"), None)
        separator = first_rows(source, content, _SEPARATORS).separator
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
    """Without the empty rows and columns that a spreadsheet leaves."""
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
