"""Judging a backtest that was made elsewhere."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from alphasieve.atomic_write import write_file
from alphasieve.schemas.audit import Audit, AuditOptions, Unit
from alphasieve.schemas.remedies import for_python
from alphasieve.schemas.requests import checked

if TYPE_CHECKING:
    from datetime import date

    from alphasieve.api.backtests import Data
    from alphasieve.tools.data.reading.single_table import TableSource


def audit(
    source: "TableSource",
    *,
    trials: int | None = None,
    benchmark: "TableSource | None" = None,
    factors: "TableSource | list[TableSource] | None" = None,
    since: "str | int | date | None" = None,
    until: "str | int | date | None" = None,
    split: "str | int | date | None" = None,
    column: str | Sequence[str] = (),
    unit: Unit | None = None,
    benchmark_unit: Unit | None = None,
    factors_unit: Unit | None = None,
    excess: bool = False,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decimal: Literal[".", ","] | None = None,
    data: "Data | None" = None,
    fee_bps: float | None = None,
    slippage_bps: float | None = None,
    costs: Mapping[str, float] | None = None,
    capital: float | None = None,
    include_holdout: bool = False,
    out: str | Path | None = None,
) -> Audit:
    """Judge whether a backtest from any tool shows an edge, or luck.

    Args:
        source: A file, a Series or a DataFrame, with dates and a column for each variant. It holds
            returns or the value of an account, at any frequency.
        trials: How many variants were tried in all. Default: those in the table.
        benchmark: The returns or prices of a benchmark, in the same forms.
        factors: The returns of factors, such as a file of Kenneth French's, or a list of such.
        since: The first year, month or day to judge.
        until: The last year, month or day to judge.
        split: Compare the alpha before and after this date. Default: the middle of the record.
        column: Judge only the series with this name, or these names.
        unit: `fraction`, `percent`, `value` or `cumulative`, if the figures do not show which.
        benchmark_unit: The same for the benchmark.
        factors_unit: The same for the factors.
        excess: Subtract no risk-free rate from the returns, as for a long-short book.
        date_order: For dates such as 01/02/2024.
        decimal: The decimal mark.
        data: What `load_data` returns or takes. The source then holds the share of equity in each
            symbol, as decided at each close, and is traded on these prices and checked.
        fee_bps: For positions, as for `backtest`. So are the next four.
        slippage_bps: The slippage for each side of a trade, in basis points.
        costs: Any of the market's costs to replace, by name.
        capital: The size of the account.
        include_holdout: Also use the sealed bars. Later verdicts on this data say so.
        out: Also write an HTML page to this file.

    Raises:
        DataError: A table cannot be read, its unit cannot be told, or it is too short to judge.

    Example:
        >>> result = alphasieve.audit("examples/variants.csv", trials=50)
        >>> result.verdict, result.trials
        ('not_credible', 50)
    """
    from alphasieve.services.audits import audit_of

    dates = {"since": since, "until": until, "split": split}
    given = {
        "trials": trials, "unit": unit, "benchmark_unit": benchmark_unit, "excess": excess,
        "factors_unit": factors_unit, "date_order": date_order, "decimal": decimal,
        "fee_bps": fee_bps, "slippage_bps": slippage_bps, "costs": costs, "capital": capital,
        "include_holdout": include_holdout,
        "column": [column] if isinstance(column, str) else list(map(str, column)),
        **{name: str(at).removesuffix(" 00:00:00") for name, at in dates.items() if at is not None},
    }  # fmt: skip
    files = [] if factors is None else factors if isinstance(factors, list | tuple) else [factors]
    options = checked(AuditOptions, given, "audit")
    audited = audit_of(source, benchmark, files, data, options, for_python)
    if out:
        write_file(Path(out), audited.html())
    return audited.result
