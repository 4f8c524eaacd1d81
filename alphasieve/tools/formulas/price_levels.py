"""Where a formula depends on the level of a price, and whether that level tells of the future.

Adjusting for a split or a dividend rescales all of a symbol's earlier prices. A formula that is
unchanged by such a rescaling is safe. Any other knows which symbols will go on to split.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from alphasieve.tools.data.bars import PRICES, RAW_PRICES
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.splits import FACTOR, splits_in
from alphasieve.tools.formulas.definitions import expand
from alphasieve.tools.formulas.function import Series
from alphasieve.tools.formulas.market_value import hides_traded_prices
from alphasieve.tools.formulas.registry import FUNCTIONS
from alphasieve.tools.formulas.terms import UNDEFINED, Call, Constant, Field, Term, Text

ADJUSTED, WRITTEN, VOLUME = "close", "raw_close", "volume"
"""The three scales: that of adjusted prices, that of prices as written, and that of volume."""

_PER_SHARE = {"eps", "bvps", "dps"}
_NEGLIGIBLE = 1e-6  # a constant that only keeps a divisor from being zero
_ADJUSTMENT = 1e-4  # a smaller difference between two prices is rounding


class _Scale(NamedTuple):
    name: str
    symbol: str | None = None
    """The one that `symbol()` names, or `None` for each traded symbol's own."""
    is_logarithm: bool = False


_Unit = Mapping[_Scale, float] | None
"""The power of each scale, or the multiple of its logarithm. `None` goes with any unit."""


class LevelUse(NamedTuple):
    """A place where the level of a price decides something."""

    price: str
    """`ADJUSTED` or `WRITTEN`."""
    symbol: str | None
    across_symbols: bool
    """Otherwise it is set against a constant, or a figure that is not a price."""

    def __str__(self) -> str:
        price = f"{self.price} of {self.symbol}" if self.symbol else self.price
        against = "across symbols" if self.across_symbols else "with a figure that is not a price"
        return f"the level of {price} is compared {against}"


def level_uses(
    term: Term, key: str, fields: Collection[str], several_symbols: bool = True
) -> list[LevelUse]:
    """Find them in the formula of one key of a strategy, or of `model` for a model's input."""
    walk = _Walk(WRITTEN if "adj_close" in fields else ADJUSTED)
    unit = walk.unit_of(term)
    if key in ("rank_by", "weight", "model") and several_symbols:
        walk.note(unit, across_symbols=True)
    elif key not in ("rank_by", "model") and not key.endswith(("entry_stop", "entry_limit")):
        walk.note(unit)
    return list(dict.fromkeys(walk.uses))


def adjustment_of(
    use: LevelUse, market: Market, traded: Collection[str]
) -> Literal["adjusted", "traded", "unknown"]:
    """Whether the data shows that price to be adjusted, or to be the one that was traded.

    Many vendors adjust for splits without saying so, even in the column beside `adj_close`.
    """
    symbols = {use.symbol} if use.symbol else set(traded)
    kinds = {market.markets.get(symbol, market.venue.market) for symbol in symbols}
    stored = [own for bars in market.stored if (own := bars.of(symbols)).symbols]
    columns = [bars.columns for bars in stored]
    has_adjustments = any(
        (np.abs(own["adj_close"] / own["close"] - 1) > _ADJUSTMENT).any()
        for own in columns
        if "adj_close" in own
    )
    if (has_adjustments and use.price == ADJUSTED) or any(FACTOR in own for own in columns):
        return "adjusted"
    if "futures" in kinds or hides_traded_prices(market):
        return "adjusted"
    if kinds <= {"fx", "crypto"} or symbols <= market.references:
        return "traded"
    # A special dividend looks like a split too, but is far rarer than splits are.
    split = {each.symbol for each in splits_in(stored, market.venue) if each.ratio > 1.45}
    has_turnover = all({"turnover", VOLUME} <= own.keys() for own in columns)
    return "traded" if has_turnover or len(split) > len(symbols) / 20 else "unknown"


class _Walk:
    def __init__(self, written: str) -> None:
        self.uses: list[LevelUse] = []
        self._units: dict[Term, _Unit] = {}
        self._scales = {
            **dict.fromkeys((*PRICES, "adj_close", FACTOR), ADJUSTED),
            **dict.fromkeys((*RAW_PRICES, "vwap"), written),
            VOLUME: VOLUME,
        }

    def unit_of(self, term: Term) -> _Unit:
        if term not in self._units:
            self._units[term] = self._of_call(term) if isinstance(term, Call) else self._leaf(term)
        return self._units[term]

    def note(self, unit: _Unit, across_symbols: bool = False) -> None:
        """Record the prices in a unit. Splits cancel in a price times as much volume."""
        powers = unit or {}
        prices = [
            scale
            for scale, power in powers.items()
            if scale.name != VOLUME and powers.get(scale._replace(name=VOLUME)) != power
        ]
        across_symbols |= len({scale.symbol for scale in prices}) > 1
        self.uses += [LevelUse(scale.name, scale.symbol, across_symbols) for scale in prices]

    def _leaf(self, term: Term) -> _Unit:
        """Another column may well be a price, such as a bid, unless it is a per-share figure."""
        match term:
            case Field(name) if name in self._scales:
                return {_Scale(self._scales[name]): 1.0}
            case Field(name) if "per_share" not in name and _PER_SHARE.isdisjoint(name.split("_")):
                return None
        return {}

    def _of_call(self, call: Call) -> _Unit:
        function = FUNCTIONS[call.function]
        if function.definition:
            return self.unit_of(expand(call))
        every = list(map(self.unit_of, call.arguments))
        given = zip(function.arguments_for(len(every)), call.arguments, every, strict=True)
        numbers = [(t, u) for a, t, u in given if isinstance(a, Series) and a.type != "condition"]
        units = [unit for _, unit in numbers]
        if function.over == "symbols":
            for unit in units:
                self.note(unit, across_symbols=True)
            return {}
        if function.reads:
            return {_Scale(ADJUSTED): 1.0} if function.unit in ("same", "change") else {}
        if isinstance(function.unit, tuple):
            return _product(call, units, function.unit)
        if call.function in ("pow", "log", "exp", "symbol"):
            return self._reshaped(call, units[0])
        if function.within is not None or function.unit in ("same", "change", "compared"):
            return self._joined(call, [None if _is_nothing(t) else unit for t, unit in numbers])
        for unit in units if function.unit is None else ():
            self.note(unit)
        return {}

    def _joined(self, call: Call, units: list[_Unit]) -> _Unit:
        """The unit of a function whose arguments must all have one unit."""
        kind = FUNCTIONS[call.function].unit
        if signs := {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}.get(call.function):
            shift = _sum(zip((_only(unit, True) for unit in units), signs, strict=True))
            units = [unit and _only(unit, False) for unit in units]
        else:
            shift = {}
        known = [unit for unit in units if unit is not None]
        for other in known[1:]:
            self.note(_sum([(known[0], 1), (other, -1)]))
        if kind == "compared":
            return {}
        if not known:
            return None
        unit = max(known, key=len)
        return _only(unit, False) if kind == "change" else {**unit, **shift}

    def _reshaped(self, call: Call, unit: _Unit) -> _Unit:
        match call:
            case _ if not unit:
                return unit
            case Call("symbol", (Text(name), _)):
                return _sum(
                    ({s._replace(symbol=s.symbol or name): 1.0}, p) for s, p in unit.items()
                )
            case Call("pow", (_, Constant(exponent))):
                return _sum([(unit, exponent)])
            case Call("log" | "exp") if _only(unit, call.function == "exp") == unit:
                return {s._replace(is_logarithm=call.function == "log"): p for s, p in unit.items()}
        self.note(unit)
        return {}


def _product(call: Call, units: list[_Unit], powers: tuple[float, ...]) -> _Unit:
    if call == UNDEFINED or None in units:
        return None
    unit = _sum(zip((_only(unit, False) for unit in units), powers, strict=True))
    if FUNCTIONS[call.function].over != "cells":  # a variance is taken about the mean
        return unit
    parts = zip(call.arguments, powers, strict=True)
    multiple = math.prod(
        t.value**power for t, power in parts if isinstance(t, Constant) and t.value
    )
    return {**unit, **_sum((_only(each, True), multiple) for each in units)}


def _sum(parts: Iterable[tuple[_Unit, float]]) -> dict[_Scale, float]:
    total: dict[_Scale, float] = {}
    for unit, times in parts:
        for scale, power in (unit or {}).items():
            total[scale] = round(total.get(scale, 0.0) + times * power, 9)
    return {scale: power for scale, power in total.items() if abs(power) > _NEGLIGIBLE}


def _only(unit: _Unit, logarithms: bool) -> dict[_Scale, float]:
    return {s: power for s, power in (unit or {}).items() if s.is_logarithm == logarithms}


def _is_nothing(term: Term) -> bool:
    """Zero is the same in every unit."""
    return isinstance(term, Constant) and abs(term.value) < _NEGLIGIBLE
