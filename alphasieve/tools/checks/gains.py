"""The checks that warn of where a gain came from: survivors, a few days, or well-known factors."""

import numpy as np

from alphasieve.schemas.venue import WEEKDAY_MARKETS
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import Backtest
from alphasieve.tools.checks.attribution import FEWEST_RANKED
from alphasieve.tools.checks.candidate import NO_EDGE, Candidate, Finding
from alphasieve.tools.data.survivorship import FEWEST_SYMBOLS, SURVIVORS_FLATTER, attrition_of
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.text import counted, percent

_FEW_DAYS = 3, 10  # one day in a hundred, within these bounds


def check_survivorship(candidate: Candidate) -> Finding:
    market = candidate.market
    if market.venue.market == "fx":
        return Finding("passed", "Currency pairs are not delisted, so none is missing for that.")
    attrition = attrition_of(market)
    if attrition.symbols < FEWEST_SYMBOLS or market.venue.market in WEEKDAY_MARKETS:
        return Finding(
            "warning",
            f"This cannot be checked: the data cannot show whether its "
            f"{counted(attrition.symbols, 'symbol')} would have been picked without hindsight.",
        )
    finding = f"On these bars, {attrition}."
    if attrition.is_too_low:
        return Finding("warning", f"{finding} {SURVIVORS_FLATTER}")
    return Finding("passed", finding)


def check_concentration(candidate: Candidate) -> Finding:
    if candidate.edge is None:
        return NO_EDGE
    active, symbols = candidate.returns.active, candidate.run.panel.symbols
    few = int(np.clip(len(active) // 100, *_FEW_DAYS))
    share = np.sort(active)[-few:].sum() / active.sum()
    finding, is_narrow = (
        f"The best {few} of {len(active):,} days hold {share:.0%} of the alpha",
        share > 0.5,
    )
    gains = _gains_by_symbol(candidate.run)
    if len(candidate.market.symbols) > 1 and gains.sum() > 0:
        share = gains.max() / gains.sum()
        finding += f", and {symbols[gains.argmax()]} holds {share:.0%} of the gain"
        # Of two or three symbols, one is bound to hold about half.
        is_narrow |= share > max(0.5, 1.8 / len(candidate.market.symbols))
    if is_narrow:
        return Finding("warning", f"{finding}. So narrow a gain may well not come again.")
    return Finding("passed", f"{finding}.")


def _gains_by_symbol(run: Backtest) -> Floats:
    """Before costs, and as shares of the equity at the time."""
    rows, weights = slice(run.first_row, run.first_row + len(run.equity)), run.weights
    opens, closes = run.panel.field("open")[rows], hold(run.panel.field("close"))[rows]
    overnight = np.nansum(weights[:-1] * (opens[1:] / closes[:-1] - 1), axis=0)
    return np.asarray(overnight + np.nansum(weights * (1 - opens / closes), axis=0))


def check_exposure(candidate: Candidate) -> Finding:
    if candidate.edge is None:
        return NO_EDGE
    if (attribution := candidate.attribution) is None:
        return Finding("warning", "This cannot be checked: there are too few days.")
    alpha, parts = candidate.edge.alpha, attribution.parts()
    measured = {name: part for name, part in parts.items() if part is not None}
    left = f"{percent(attribution.unexplained)} a year is left of an alpha of {percent(alpha)}"
    if attribution.unexplained < alpha / 2:
        largest = max(measured.keys() - {"market"} or measured, key=measured.__getitem__)
        return Finding(
            "warning",
            f"Known factors explain most of the alpha, and {largest} most of all: {left}. Such "
            "exposure is cheap to buy, and falls when the factor does.",
        )
    if measured.keys() <= {"market"}:
        return Finding(
            "warning",
            "This cannot be checked beyond the market: factors of sector, size, momentum and "
            f"volatility need at least {FEWEST_RANKED} symbols.",
        )
    missing = [name for name in parts if name not in measured]
    unknown = f" The data gives no factor for {' or '.join(missing)}." if missing else ""
    return Finding("passed", f"After {', '.join(measured)}, {left}.{unknown}")
