"""A competition's data: a folder with train.csv and test.csv, laid out as on Kaggle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from alphasieve.schemas.competition import Rules
from alphasieve.schemas.errors import DataError, TrainingDataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.evidence.rows import Keys, hashed
from alphasieve.tools.scenarios.competition.folds import Table
from alphasieve.tools.scenarios.competition.metrics import METRICS
from alphasieve.tools.scenarios.competition.text_table import (
    ColumnFormat,
    TextTable,
    date_parts,
    find_file,
    format_of,
    formula_name,
    is_blank,
    read_text_table,
)
from alphasieve.tools.text import closest, counted, did_you_mean, listing

MIN_ROWS = 30
MAX_CLASSES = 200
MAX_CELLS = 50_000_000
_ROWS_A_CLASS = 5  # on average, or the sealed share could be empty
_ID = re.compile(r"(?i:|(.*[\W_])?id|index|row_?id|unnamed: 0|__index_level_0__)|.*[a-z](Id|ID)")
_NO_LABEL = ("", "na", "n/a", "#n/a", "nan", "null", "?")  # `None` is a class often enough


def read_competition(folder: Path, rules: Rules) -> "CompetitionData":
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder. Name the one with train.csv and test.csv.")
    sheets = []
    for name in ("train", "test"):
        if not (path := find_file(folder, name)):
            raise DataError(f"{folder} has no {name}.csv. Unpack the competition's files into it.")
        sheets.append(read_text_table(path))
    train, test = sheets
    for option in ("target", "group", "time"):
        if (column := getattr(rules, option)) is not None and column not in train.columns:
            names = train.columns
            hint = did_you_mean(closest(column, names)) or f" It has {listing(names)}."
            raise DataError(
                f"{train.path} has no column {column!r}.{hint}",
                Remedy("Correct ", Option(option), "."),
            )
    labelled = train.cells[~train.cells[rules.target].str.strip().str.lower().isin(_NO_LABEL)]
    if len(labelled) < MIN_ROWS or labelled.size > MAX_CELLS:
        raise TrainingDataError(
            f"{train.path} has {len(labelled):,} rows with a target, in {labelled.size:,} cells. "
            f"Give it at least {MIN_ROWS} rows, and at most {MAX_CELLS:,} cells."
        )
    sample = find_file(folder, "sample_submission")
    return CompetitionData(
        rules,
        replace(train, cells=labelled),
        test,
        read_text_table(sample) if sample else None,
        unlabelled=len(train.cells) - len(labelled),
    )


@dataclass(frozen=True, eq=False)
class CompetitionData:
    """The files of a competition, and what its rules make of their columns."""

    rules: Rules
    train: TextTable
    """The rows that have a target."""
    test: TextTable
    sample: TextTable | None
    unlabelled: int

    @cached_property
    def formats(self) -> dict[str, ColumnFormat]:
        return {name: format_of(self.train.cells[name]) for name in sorted(self.train.columns)}

    @cached_property
    def ids(self) -> list[str]:
        """The columns that only name a row. Their order often gives the target away."""
        named = self.sample.columns if self.sample else []
        return [
            name
            for name in self.train.columns
            if (name in named or _ID.fullmatch(name))
            and name != self.rules.target
            and self.formats[name].kind != "date"
            and self.train.cells[name].is_unique
        ]

    @cached_property
    def inputs(self) -> list[str]:
        """The columns to learn from, sorted so that their order in the file does not matter."""
        others = {self.rules.target, self.rules.group, *self.ids, *self._absent}
        names = [n for n in self.formats if n not in others and self.content[n].nunique(False) > 1]
        if not names:
            raise TrainingDataError(
                f"{self.train.path} and {self.test.path} share no column that varies, apart from "
                "ids. Check that they have the same header."
            )
        return names

    @cached_property
    def content(self) -> pd.DataFrame:
        """The training rows without their ids, the same however a value is spelt."""
        names = [name for name in self.formats if name not in self.ids]
        return pd.DataFrame({name: self._values(self.train, name) for name in names})

    def training_table(self, keys: Keys) -> Table:
        """The training rows in the order of the file. `keys` identify the rows."""
        target, classes = self._target
        return Table(*self._columns(self.train), target, classes, self._units(keys))

    def test_table(self) -> Table:
        rows = np.arange(len(self.test.cells))
        return Table(*self._columns(self.test), np.full(len(rows), np.nan), self.classes, rows)

    @property
    def classes(self) -> tuple[str, ...]:
        return self._target[1]

    def warnings(self) -> Iterator[str]:
        for sheet in filter(None, (self.train, self.test, self.sample)):
            yield from sheet.warnings
        if self.unlabelled:
            yield f"Left out {counted(self.unlabelled, 'training row')} with no target."
        if absent := sorted(self._absent - {self.rules.target, self.rules.group, *self.ids}):
            yield f"Left out what the test file has no values for: {listing(absent)}."
        for name in self.inputs:
            written_as = self.formats[name]
            if written_as.ambiguous:
                yield f"The dates in {name!r} were read month first. If not, write YYYY-MM-DD."
            for sheet in (self.train, self.test) if written_as.kind != "category" else ():
                if len(strays := written_as.strays(sheet.cells[name])):
                    yield (
                        f"{sheet.place(name, strays.index[0])}: {strays.iloc[0][:40]!r} is no "
                        f"{written_as.kind}. {counted(len(strays), 'such cell')} read as missing."
                    )

    @cached_property
    def _absent(self) -> set[str]:
        cells = self.test.cells
        return {n for n in self.train.columns if n not in cells or is_blank(cells[n]).all()}

    def _values(self, sheet: TextTable, name: str) -> np.ndarray:
        cells, written_as = sheet.cells[name], self.formats[name]
        if written_as.kind == "category":
            return cells.str.normalize("NFKC").str.strip().to_numpy()
        return written_as.values(cells)

    def _columns(self, sheet: TextTable) -> tuple[pd.DataFrame, pd.DataFrame]:
        names: dict[str, str] = {}
        # A header that is a name already keeps it.
        for header in sorted(self.inputs, key=lambda header: formula_name(header, ()) != header):
            names[header] = formula_name(header, names.values())
        numbers, categories = {}, {}
        for header, name in names.items():
            values, kind = self._values(sheet, header), self.formats[header].kind
            if kind == "category":
                categories[name] = pd.Categorical(values)
                continue
            numbers[name] = values
            for part, value in date_parts(values).items() if kind == "date" else ():
                numbers[formula_name(f"{name}_{part}", {*names.values(), *numbers})] = value
        rows = range(len(sheet.cells))
        return pd.DataFrame(numbers, rows), pd.DataFrame(categories, rows)

    @cached_property
    def _target(self) -> tuple[Floats, tuple[str, ...]]:
        name, metric = self.rules.target, self.rules.metric
        cells = self.train.cells[name].str.strip()
        written_as = ColumnFormat("number", self.formats[name].mark)
        values = written_as.values(cells)
        numeric = not np.isnan(values).any()
        labels = values if numeric else cells.str.casefold() + " " + cells  # `no` before `Yes`
        codes, distinct = pd.factorize(labels, sort=True)
        if len(distinct) < 2:
            raise TrainingDataError(
                f"{name!r} is always {cells.iloc[0]!r}.",
                Remedy("Name another ", Option("target"), "."),
            )
        if not METRICS[metric].classifies:
            if not numeric:
                odd = cells[np.isnan(values)]
                raise DataError(
                    f"{self.train.place(name, odd.index[0])}: {odd.iloc[0][:40]!r} is no number, "
                    f"which {metric} needs. Mend it, or for classes use auc, logloss or accuracy."
                )
            return values, ()
        if len(distinct) > min(MAX_CLASSES, len(cells) // _ROWS_A_CLASS):
            raise DataError(
                f"{name!r} has {len(distinct):,} values in {len(cells):,} rows, too many for "
                f"{metric}, which needs classes. For a number use rmse, mae or spearman."
            )
        spellings = cells.groupby(codes).agg(lambda written: written.mode()[0])
        return codes.astype(np.float64), tuple(spellings)

    def _units(self, keys: Keys) -> Ints:
        order: Keys | Floats = keys
        if name := self.rules.group or self.rules.time:
            cells, written_as = self.train.cells[name], self.formats[name]
            if self.rules.time and written_as.ambiguous:
                raise DataError(
                    f"{self.train.place(name, cells.index[0])}: dates such as {cells.iloc[0]!r} "
                    "may have the day or the month first. Write them as YYYY-MM-DD."
                )
            if self.rules.time:
                as_time = ColumnFormat("date") if written_as.kind == "category" else written_as
                order = as_time.values(cells)
            else:
                order = hashed(pd.DataFrame({name: self._values(self.train, name)}))
            if len(odd := cells[is_blank(cells) | np.isnan(order)]):
                raise DataError(
                    f"{self.train.place(name, odd.index[0])}: {odd.iloc[0][:40]!r} is no "
                    f"{'date or number' if self.rules.time else 'group'}. Give every row one."
                )
        return np.unique(order, return_inverse=True)[1]
