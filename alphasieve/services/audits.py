"""Auditing a backtest that was made elsewhere. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphasieve.schemas.audit import Audit, AuditOptions, Unit
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Notice, Option, Wording, worded
from alphasieve.tools.audit import luck
from alphasieve.tools.audit.factors import Joined, joined
from alphasieve.tools.audit.history import History, figures_of
from alphasieve.tools.audit.periods import first_moment
from alphasieve.tools.audit.units import as_returns
from alphasieve.tools.data.reading import ReadOptions
from alphasieve.tools.data.reading.series import SeriesTable, read_series
from alphasieve.tools.data.reading.single_table import TableSource
from alphasieve.tools.evidence.alpha import MIN_DAYS
from alphasieve.tools.reports.audits import explanation_of
from alphasieve.tools.text import counted, listing


@dataclass(frozen=True)
class Audited:
    result: Audit
    histories: Sequence[History]

    def html(self) -> str:
        from alphasieve.tools.reports.html.pages import audit_html

        return audit_html(self.result, self.histories)


def audit_returns(
    source: TableSource,
    benchmark: "TableSource | None",
    factors: Sequence[TableSource],
    options: AuditOptions,
    wording: Wording,
) -> Audited:
    table = read_series(source, _reading(options), options.column)
    table, unit = as_returns(table, options.unit, "unit")
    return _audit(table, unit, _benchmark(benchmark, options), factors, options, wording)


def _audit(
    table: SeriesTable,
    unit: Unit | None,
    benchmark: SeriesTable | None,
    factor_files: Sequence[TableSource],
    options: AuditOptions,
    wording: Wording,
) -> Audited:
    factors = [
        _returns(file, options.factors_unit, "factors_unit", options) for file in factor_files
    ]
    together = joined(_within(table, options), benchmark, factors, options.excess)
    histories = together.histories
    if not any(history.edge for history in histories):
        raise DataError(
            f"{table.source} has no series to judge. That takes {MIN_DAYS} returns that differ "
            "from each other and from the benchmark's, and one more for each further factor. The "
            f"longest has {max(len(history.times) for history in histories):,}."
        )
    trials = max(options.trials or 0, len(histories))
    independent = luck.independent_count(histories, trials)
    split = first_moment(options.split, "split") if options.split else None
    series = [luck.weighed(figures_of(history, split), independent) for history in histories]
    tables = [table, *filter(None, [benchmark]), *factors]
    notes = [*(note for each in tables for note in each.warnings), *_notes(together, options)]
    best = min(series, key=lambda each: each.rank)
    result = Audit(
        source=table.source,
        unit=unit,
        frequency=together.frequency,
        verdict="credible" if best.credible else "not_credible",
        best=best.name,
        trials=trials,
        trials_declared=options.trials is not None,
        independent_trials=independent,
        t_needed=luck.credible_t(best.effective_periods, independent),
        overfitting_probability=luck.overfitting(histories),
        risk_free_subtracted=together.risk_free_subtracted,
        series=series,
        notes=[worded(note, wording) for note in notes],
    )
    return Audited(result.but(explanation=explanation_of(result, wording)), histories)


def _reading(options: AuditOptions) -> ReadOptions:
    return ReadOptions(date_order=options.date_order, decimal=options.decimal)


def _benchmark(source: "TableSource | None", options: AuditOptions) -> SeriesTable | None:
    if source is None:
        return None
    return _returns(source, options.benchmark_unit, "benchmark_unit", options)


def _returns(
    source: TableSource, unit: Unit | None, option: str, options: AuditOptions
) -> SeriesTable:
    return as_returns(read_series(source, _reading(options)), unit, option)[0]


def _within(table: SeriesTable, options: AuditOptions) -> SeriesTable:
    kept = np.ones(len(table.times), np.bool_)
    if options.since:
        kept &= table.times >= first_moment(options.since, "since")
    if options.until:
        kept &= table.times < first_moment(options.until, "until", later=1)
    if not kept.any():
        first, last = table.times[[0, -1]].astype("datetime64[D]")
        raise DataError(
            f"{table.source} runs from {first} to {last}, and has no return between the dates "
            "that were given."
        )
    return table.where(kept)


def _notes(together: Joined, options: AuditOptions) -> list[str]:
    notes, histories = list(together.notes), together.histories
    if unjudged := [history.name for history in histories if not history.edge]:
        notes.append(f"Too short or too flat to judge: {listing(unjudged, 5)}.")
    if options.trials and options.trials < len(histories):
        notes.append(
            f"{counted(options.trials, 'trial')} declared, but each of the {len(histories):,} "
            "series counts as one."
        )
    if not histories[0].factors:
        notes.append(
            Notice(
                "There is no benchmark, so all of the return counts as alpha, even what came from "
                "the market. Give ", Option("benchmark"), " or ", Option("factors"), ".",
            )
        )  # fmt: skip
    return notes
