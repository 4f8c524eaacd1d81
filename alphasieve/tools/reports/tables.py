"""Records as flat rows, and rows as CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from alphasieve.schemas.experiment import StoredExperiment
from alphasieve.tools.text import settings_text


def row_of(experiment: StoredExperiment, holdout: str | None) -> dict[str, object]:
    """Its metrics are those of the validation window. `holdout` is its latest test's verdict."""
    training, context = experiment.training_result, experiment.context
    metrics = dict(experiment.backtest_result or ())
    baselines = metrics.pop("baselines", {})
    return {
        "id": experiment.id,
        "strategy_name": experiment.strategy_name,
        "dataset": context.dataset,
        "brief": context.brief,
        "source": experiment.source,
        "status": experiment.status,
        "verdict": experiment.assessment.verdict,
        "score": experiment.score,
        "parameters": settings_text(training.parameters),
        "trials": training.trials.count,
        "test_accuracy": training.test_accuracy,
        **metrics,
        **{f"baseline_{name}": value for name, value in baselines.items()},
        "holdout": holdout,
    }


def csv_text(rows: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    content = io.StringIO()
    writer = csv.DictWriter(content, columns or list(dict.fromkeys(n for row in rows for n in row)))
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return content.getvalue()


def _inert(cell: object) -> object:
    """Where cells are split at semicolons, a formula could also begin after one."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r'(^|;)(?=[\s"]*[-=+@])', r"\1'", " ".join(cell.split()))
