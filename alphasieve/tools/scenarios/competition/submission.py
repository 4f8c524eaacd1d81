"""The submission: its form is settled before any research, and filled in after."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from alphasieve.atomic_write import draft_of
from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.scenarios.competition.competition_data import CompetitionData
from alphasieve.tools.scenarios.competition.text_table import TextTable
from alphasieve.tools.text import listing


@dataclass(frozen=True, eq=False)
class SubmissionLayout:
    """The rows and columns of a submission, before the predictions are filled in."""

    cells: pd.DataFrame
    rows: Ints
    """For each of its rows, the matching row of the test file."""
    outputs: dict[str, int]
    """The column of the prediction that goes into each column to fill."""
    labels: tuple[str, ...] = ()
    """The names of the classes, if the likeliest class is wanted instead of a probability."""

    def write(self, prediction: Floats, path: Path) -> None:
        """Write the file in one step, so that a failure leaves whatever was there."""
        if not np.isfinite(prediction).all():
            raise DataError("Some predictions are not finite. Look for absurd values in test.csv.")
        cells, ordered = self.cells.copy(), prediction[self.rows]
        likeliest = np.array(self.labels)[ordered.argmax(axis=1)] if self.labels else None
        for name, output in self.outputs.items():
            cells[name] = ordered[:, output] if likeliest is None else likeliest
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(path) as draft:
            cells.to_csv(draft, index=False, lineterminator="\n")


def check_destination(path: Path, data: CompetitionData) -> None:
    """Refuse, before any research is done, a path that the submission cannot be written to."""
    remedy = Remedy("Name another file, as in ", Option("out", "submission.csv"), ".")
    for sheet in filter(None, (data.train, data.test, data.sample)):
        if path.exists() and path.samefile(sheet.path):
            raise UsageError(f"The submission would overwrite {sheet.path}.", remedy)
    if path.is_dir():
        raise UsageError(f"{path} is a folder.", remedy)
    try:
        tempfile.TemporaryFile(dir=next(p for p in path.parents if p.exists())).close()
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.", remedy) from error


def layout_for(data: CompetitionData) -> SubmissionLayout:
    """Follow the sample submission. Without one, give the ids and then the prediction."""
    classes, sample, test = data.classes, data.sample, data.test
    target, metric = data.rules.target, data.rules.metric
    labels = classes if metric == "accuracy" else ()
    needs_all = len(classes) > 2 and not labels
    if sample is None:
        ids = test.cells[[name for name in data.ids if name in test.columns]]
        outputs = {c: k for k, c in enumerate(classes)} if needs_all else {target: -1}
        return SubmissionLayout(ids, np.arange(len(ids)), outputs, labels)
    keys = [n for n in sample.columns if n in test.columns and n != target]
    rest = [name for name in sample.columns if name not in keys]
    rows, by_class = _rows(sample, test, keys), _class_columns(rest, classes)
    if classes and len(set(by_class.values())) == len(classes):
        return SubmissionLayout(sample.cells, rows, by_class)
    # With no column of the test file, the first may number the rows.
    answers = rest[1:] if not keys and len(rest) > 1 and target != rest[0] else rest
    if needs_all or len(answers) != 1:
        wanted = f"a column for each class ({listing(classes)})" if needs_all else "one column"
        raise DataError(
            f"Beside its ids, {sample.path} has {listing(answers) or 'no column'}, and {metric} "
            f"on {target!r} needs {wanted}.",
            Remedy("Check ", Option("target"), " and ", Option("metric"), "."),
        )
    # `is_fraud` names its class, but a target called `y_0` or `Approved_Y_N` does not.
    [name] = answers
    lists_all = {label.casefold() for label in classes} <= set(re.split(r"[\W_]+", name.casefold()))
    named = name in by_class and not lists_all and not classes[by_class[name]][0].isdigit()
    return SubmissionLayout(sample.cells, rows, {name: by_class[name] if named else -1}, labels)


def _class_columns(names: list[str], classes: tuple[str, ...]) -> dict[str, int]:
    """The class that each column names, alone or after a prefix as in `Status_C`."""
    longest_first = sorted(range(len(classes)), key=lambda k: -len(classes[k]))
    found: dict[str, int] = {}
    for name in names:
        for position in longest_first:
            label = re.escape(re.sub(r"\.0+$", "", classes[position]))
            if re.fullmatch(rf"(.*[\W_])?{label}(\.0+)?", name, re.IGNORECASE):
                found.setdefault(name, position)
    return found


def _rows(sample: TextTable, test: TextTable, keys: list[str]) -> Ints:
    if not keys:
        if len(sample.cells) != len(test.cells):
            raise DataError(
                f"{sample.path} has {len(sample.cells):,} rows, and {test.path} has "
                f"{len(test.cells):,}, with no id to match them by. Download both again."
            )
        return np.arange(len(test.cells))

    def index(sheet: TextTable) -> pd.MultiIndex:
        ids = sheet.cells[keys].apply(lambda c: c.str.strip().str.replace(r"\.0+$", "", regex=True))
        return pd.MultiIndex.from_arrays([*(ids[k] for k in keys), ids.groupby(keys).cumcount()])

    rows = index(test).get_indexer(index(sample))
    if (rows < 0).any():
        row = sample.cells.index[rows < 0][0]
        raise DataError(
            f"{sample.place(keys[0], row)}: {test.path} has no row for "
            f"{sample.cells[keys[0]][row]!r}. Download both again, or remove the sample."
        )
    return np.asarray(rows, np.int64)
