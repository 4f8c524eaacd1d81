"""Records as flat rows, and rows as CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from alphasieve.schemas.checks import Attribution
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.factors import Factor, FactorReport
from alphasieve.schemas.orders import ShareOrder
from alphasieve.tools.formulas.library.known import KNOWN
from alphasieve.tools.text import correlation, counted, percent, ratio, settings_text

Table = tuple[list[str], list[list[str]]]
"""The columns' headings, and the rows."""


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


def overview_table(reports: Sequence[FactorReport]) -> Table:
    horizons = [result.horizon for result in reports[0].horizons]
    columns = [heading for h in horizons for heading in (f"Rank IC {h}", "t")]
    rows = [[r.formula, percent(r.coverage), percent(r.turnover)] for r in reports]
    for row, report in zip(rows, reports, strict=True):
        for result in report.horizons:
            row += [correlation(result.rank_ic), ratio(result.t_statistic)]
    return ["Factor", "Coverage", "Turnover", *columns], rows


def horizon_table(report: FactorReport) -> Table:
    quantiles = [f"Q{number + 1}" for number in range(len(report.horizons[0].quantile_returns))]
    rows = [
        [
            str(result.horizon),
            *map(correlation, (result.ic, result.rank_ic, result.rank_ic_error)),
            ratio(result.t_statistic),
            *("n/a" if mean is None else f"{mean:.2%}" for mean in result.quantile_returns),
        ]
        for result in report.horizons
    ]
    return ["Bars", "IC", "Rank IC", "Its error", "t", *quantiles], rows


def slice_table(report: FactorReport, kind: Literal["years", "groups"]) -> Table:
    """The rank IC of each year or each group, with a column for each horizon."""
    found = [{s.name: s.rank_ic for s in getattr(result, kind)} for result in report.horizons]
    names = sorted({name for column in found for name in column})
    columns = [counted(result.horizon, "bar") for result in report.horizons]
    rows = [[name, *(correlation(column.get(name)) for column in found)] for name in names]
    return [kind.removesuffix("s").title(), *columns], rows


def orders_csv(orders: Sequence[ShareOrder]) -> str:
    columns = ("symbol", "side", "quantity", "price", "value", "type")
    return csv_text([order.model_dump(include=set(columns)) for order in orders], columns)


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


def attribution_rows(attribution: Attribution) -> list[tuple[str, str, str]]:
    """Each source's return and loading. One that the data cannot give has `n/a`."""
    loadings = {name: ratio(loading) for name, loading in attribution.loadings.items()}
    parts = attribution.parts() | {"what is left": attribution.unexplained}
    return [(name.capitalize(), percent(x), loadings.get(name, "")) for name, x in parts.items()]


class ModelFactor(NamedTuple):
    name: str
    formula: str
    reason: str | None
    share: float
    gain: float | None
    held_back_gain: float | None


def model_factors(experiment: Experiment, mined: Mapping[str, Factor]) -> list[ModelFactor]:
    """The factors of a book, from the one that it leans on most."""
    features, model = experiment.strategy.features, experiment.training_result.model
    rows = []
    for part in model.contributions if model and experiment.strategy.is_book else ():
        name = next(
            (word for word in re.findall(r"\w+", part.input) if word in features), part.input
        )
        formula = features.get(name, name)
        factor = mined.get(name, Factor(name=name, formula=formula, source="library"))
        reason = KNOWN[name].source if name in KNOWN else factor.hypothesis
        rows.append(
            ModelFactor(name, formula, reason, part.share, factor.gain, factor.held_back_gain)
        )
    return sorted(rows, key=lambda row: -row.share)
