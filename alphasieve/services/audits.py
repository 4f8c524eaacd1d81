"""Auditing a backtest that was made elsewhere, from its returns or from its positions."""

from collections.abc import Sequence
from dataclasses import dataclass

from alphasieve.schemas.audit import Audit, AuditOptions, Unit
from alphasieve.schemas.checks import failures
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.remedies import Option, Remedy, Wording
from alphasieve.schemas.settings import read_settings
from alphasieve.services.datasets import open_data
from alphasieve.services.manual_runs import manual_run
from alphasieve.tools.audit import positions
from alphasieve.tools.audit.factors import BENCHMARK
from alphasieve.tools.audit.history import History
from alphasieve.tools.audit.periods import within
from alphasieve.tools.audit.units import as_returns, risky
from alphasieve.tools.audit.verdict import judge
from alphasieve.tools.backtest import costs_for
from alphasieve.tools.checks import run_checks
from alphasieve.tools.checks.candidate import Candidate
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.reading import ReadOptions
from alphasieve.tools.data.reading.series import SeriesTable, read_series
from alphasieve.tools.data.reading.single_table import TableSource
from alphasieve.tools.datasets.sources import Source
from alphasieve.tools.reports.audits import explanation_of

_OF_TRADING = ("fee_bps", "slippage_bps", "costs", "capital", "include_holdout")


@dataclass(frozen=True)
class Audited:
    result: Audit
    histories: Sequence[History]

    def html(self) -> str:
        from alphasieve.tools.reports.html.pages import audit_html

        return audit_html(self.result, self.histories)


def audit_of(
    source: TableSource,
    benchmark: "TableSource | None",
    factors: Sequence[TableSource],
    data: "Source | None",
    options: AuditOptions,
    wording: Wording,
) -> Audited:
    """With `data` the source holds positions, and without it returns or values."""
    reading = ReadOptions(date_order=options.date_order, decimal=options.decimal)

    def returns_in(file: TableSource, unit: Unit | None, option: str) -> SeriesTable:
        return as_returns(read_series(file, reading), unit, option)[0]

    table = read_series(source, reading, options.column)
    rival = None
    if benchmark is not None:
        rival = returns_in(benchmark, options.benchmark_unit, "benchmark_unit")
    known = [returns_in(file, options.factors_unit, "factors_unit") for file in factors]
    if data is None:
        _require_no_trading(options)
        table, unit = as_returns(table if options.column else risky(table), options.unit, "unit")
        result, histories = judge(table, rival, known, options, wording)
        result = result.but(unit=unit)
    else:
        market = open_data(data, read_settings(), wording=wording)
        result, histories = _audit_positions(table, rival, known, market, options, wording)
    return Audited(result.but(explanation=explanation_of(result, wording)), histories)


def _require_no_trading(options: AuditOptions) -> None:
    if options.model_dump(include=set(_OF_TRADING), exclude_defaults=True):
        raise UsageError(
            "Costs, a capital and the holdout concern positions, and not returns.",
            Remedy("If the file holds positions, name their prices with ", Option("data"), "."),
        )


def _audit_positions(
    table: SeriesTable,
    benchmark: SeriesTable | None,
    factors: Sequence[SeriesTable],
    market: Market,
    options: AuditOptions,
    wording: Wording,
) -> tuple[Audit, list[History]]:
    table = positions.as_weights(within(table, options), options.unit, market)
    costs = costs_for(
        market.venue, options.fee_bps, options.slippage_bps, options.costs, options.capital
    )
    notes = [*table.warnings, *market.warnings]
    notes += ["These prices are simulated."] * market.simulated
    with manual_run(market, "audit", options.include_holdout, notes.append, wording) as manual:
        weights, left_out = positions.on_bars(table, manual.market)
        seen = manual.market.until(positions.end_of(table, market))
        candidate = Candidate(weights, seen, costs, None)
        run, checks = candidate.run, run_checks(candidate)
        manual.count_weights(weights, costs)
        days, own, held = run.daily()
        notes += [*left_out, *run.notes()]
        returns = SeriesTable(table.source, days, ("positions",), own[:, None], warnings=(*notes,))
        if benchmark is None and not factors:
            benchmark = SeriesTable(market.name, days, (BENCHMARK,), held[:, None])
        result, histories = judge(returns, benchmark, factors, options, wording)
    if failures(checks):
        series = [each.but(credible=False) for each in result.series]
        result = result.but(verdict="not_credible", series=series)
    result = result.but(simulated=market.simulated)
    return result.but(checks=checks, costs=costs, metrics=run.metrics), histories
