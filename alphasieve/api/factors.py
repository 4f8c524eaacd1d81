"""Measuring factors, and listing those that were mined."""

from collections.abc import Sequence
from pathlib import Path

from alphasieve.api.backtests import Data, load_data, tell
from alphasieve.atomic_write import write_file
from alphasieve.schemas.factors import FactorReport, StoredFactor
from alphasieve.schemas.remedies import for_python
from alphasieve.schemas.settings import read_settings


def factor(
    formulas: Sequence[str] | str,
    market: Data,
    *,
    horizons: Sequence[int] = (1, 5, 20),
    quantiles: int = 5,
    timeframe: str | None = None,
    out: str | Path | None = None,
    include_holdout: bool = False,
) -> list[FactorReport]:
    """Measure how well formulas foresee which symbols will do best.

    On data that has been sealed, it stops at the seal. Each formula counts as a trial at each
    horizon.

    Args:
        formulas: Formulas, or the names of factors. `Alpha158` and `library` stand for many.
        market: What `load_data` returns, or anything that it takes.
        horizons: Over how many bars returns are measured, starting from the next open.
        quantiles: Into how many equal parts the symbols are sorted.
        timeframe: The length of a bar, such as `1w`. Default: the data's finest.
        out: An HTML file to write, with charts.
        include_holdout: Also use the sealed bars. Later verdicts on this data say so.

    Returns:
        A report for each formula, in order.

    Example:
        >>> [report] = alphasieve.factor("-returns(close, 5)", "simulated", horizons=[5])
        >>> len(report.horizons[0].quantile_returns)
        5
    """
    from alphasieve.services.factors import study_factors
    from alphasieve.services.manual_runs import manual_run

    opened, formulas = load_data(market), [formulas] if isinstance(formulas, str) else formulas
    notes = list(opened.warnings)

    def noted(message: str) -> None:
        notes.append(message)
        tell(message)

    with manual_run(opened, "factor", include_holdout, noted, for_python) as seen:
        study = study_factors(seen, formulas, list(horizons), quantiles, timeframe)
    if out:
        write_file(Path(out), study.html(notes))
    return study.reports


def factors(market: Data) -> list[StoredFactor]:
    """List the factors that campaigns have mined on some data, with the largest gain first.

    Any formula may use one by its `name`.

    Args:
        market: What `load_data` returns, or anything that it takes.

    Example:
        >>> [stored.formula for stored in alphasieve.factors("sample")]
        []
    """
    from alphasieve.firestore.store import open_store
    from alphasieve.services.stored_factors import factors_of

    with open_store(read_settings()) as store:
        return factors_of(store, load_data(market))
