"""The costs of a run: a market's own, with what the user gave in their place."""

import difflib
from collections.abc import Mapping

from alphasieve.schemas.backtest import Costs, as_given
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.market_costs import MARKET_COSTS
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.venue import Venue

_ALL_GIVEN = "as given"
_SIZE = ("capital", "impact", "max_participation")

_BASIS_POINTS = 0, 1_000, "10 basis points are 0.1%"
_RATE = 0, 1, "0.05 is 5% a year"
_RANGES: dict[str, tuple[float, float, str]] = {
    "fee_bps": _BASIS_POINTS,
    "slippage_bps": _BASIS_POINTS,
    "sales_tax_bps": _BASIS_POINTS,
    "spread_share": (0, 2, "0.5 is half of the spread"),
    "rollover_bps": _BASIS_POINTS,
    "borrow_rate": _RATE,
    "financing_rate": _RATE,
    "margin_rate": _RATE,
    "capital": (1, 10**15, "it is the starting equity, in the currency of the prices"),
    "impact": (0, 10, "1 is usual"),
    "max_participation": (0.0001, 1, "0.1 is a tenth of a bar's volume"),
}


def costs_for(
    venue: Venue,
    fee_bps: float | None = None,
    slippage_bps: float | None = None,
    costs: Mapping[str, float] | None = None,
    capital: float | None = None,
) -> Costs:
    """A market's costs, of which each figure that is given replaces only itself.

    But `fee_bps` and `slippage_bps` together first replace all of them.
    """
    given = dict(costs or {})
    for name, figure in ("fee_bps", fee_bps), ("slippage_bps", slippage_bps), ("capital", capital):
        if figure is not None and name in given:
            raise UsageError(f"`{name}` is given twice. Give it once.")
        given |= {} if figure is None else {name: figure}
    for name, figure in given.items():
        _check(name, figure)
    if "capital" not in given and (idle := [name for name in _SIZE if name in given]):
        raise UsageError(
            f"`{idle[0]}` has no effect while orders are small.",
            Remedy("Give the size of the account with ", Option("capital"), "."),
        )
    if fee_bps is not None and slippage_bps is not None:
        return Costs(source=_ALL_GIVEN, **given)
    market = MARKET_COSTS[venue.market]
    replaced = [as_given(name) for name in _RANGES if name in given and name not in _SIZE]
    source = ", ".join([f"{market.name} defaults", *replaced])
    return Costs(source=source, **{**market.figures, **given})


def amended(
    costs: Costs, venue: Venue, changes: Mapping[str, float], capital: float | None
) -> Costs:
    """Earlier costs, of which each figure that is given replaces only itself."""
    own = costs.model_dump(
        exclude={"source"}, exclude_defaults=costs.market is None, exclude_none=True
    )
    kept = {
        name: figure
        for name, figure in own.items()
        if (costs.capital if name in _SIZE else costs.market_multiple(name) is None)
    }
    given = kept | dict(changes) | ({} if capital is None else {"capital": capital})
    if costs.market is None:
        return costs_for(venue, given.pop("fee_bps"), given.pop("slippage_bps"), given)
    return costs_for(venue, costs=given)


def dropped_costs(costs: Costs, venue: Venue, has_spread: bool) -> dict[str, float]:
    """The market's own charges that were lost when a fee and a slippage replaced them all."""
    if costs.source != _ALL_GIVEN:
        return {}
    market = MARKET_COSTS[venue.market]
    own = {**market.figures, "margin_rate": market.margin_rate}
    kept = {"fee_bps", "slippage_bps"} | (set() if has_spread else {"spread_share"})
    return {
        name: own[name]
        for name in _RANGES
        if own.get(name) and name not in kept and not getattr(costs, name)
    }


def _check(name: str, figure: object) -> None:
    if name not in _RANGES:
        near = difflib.get_close_matches(str(name), _RANGES, 1, 0.5)
        guess = f" Did you mean `{near[0]}`?" if near else ""
        raise UsageError(f"There is no cost `{name}`.{guess} The costs are {', '.join(_RANGES)}.")
    lowest, highest, unit = _RANGES[name]
    if isinstance(figure, bool | str) or not hasattr(figure, "__float__"):
        raise UsageError(f"`{name}` is {figure!r}. Give a number: {unit}.")
    if not lowest <= (value := float(figure)) <= highest:
        is_bps = name.endswith("_bps")
        what = f"The {name.removesuffix('_bps').replace('_', ' ')}" if is_bps else f"`{name}`"
        raise UsageError(
            f"{what} is {value:g}{' basis points a side' if is_bps else ''}. Give a figure from "
            f"{lowest:g} to {highest:,}: {unit}."
        )
