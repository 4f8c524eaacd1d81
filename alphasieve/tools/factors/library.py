"""The fields of a dataset that factors may read, and the known factors that those allow."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from alphasieve.schemas.errors import FormulaError
from alphasieve.schemas.factors import Factor, Grid
from alphasieve.schemas.scenario import Environment
from alphasieve.tools.data.market import Market
from alphasieve.tools.factors.grids import GRIDS, with_units
from alphasieve.tools.factors.units import (
    MONEY,
    PRICE,
    RATIO,
    TRADED_PRICE,
    VOLUME,
    Unit,
    UnitError,
    base_unit,
    require_comparable,
)
from alphasieve.tools.formulas import Field, Scope, Term, fields_in, parse, unparse
from alphasieve.tools.formulas.library.known import KNOWN
from alphasieve.tools.formulas.library.qlib import FACTORS
from alphasieve.tools.formulas.market_value import MARKET_VALUE
from alphasieve.tools.formulas.membership import IN_UNIVERSE
from alphasieve.tools.formulas.price_levels import level_uses
from alphasieve.tools.strategy import manifest_of

_MOST_OWN_FIELDS = 40
_LEAST_DEFINED = 0.05
# Columns that describe the quote or the contract, and say nothing about the company or the market.
_BOOKKEEPING = re.compile(r"price|contract|settle.*|spread|factor|.*shares.*|raw_.*|adj_?close")
_POOLED_FAMILIES = ("trend", "carry")
_POOLED_TOO = ("reversal_week", "reversal_years", "low_skew")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What the factors of one dataset can be made of."""

    names: Mapping[str, str]
    """Every name of a field, with the field that it means."""
    units: Mapping[str, Unit]
    """The unit of each field that factors may read."""
    own_fields: tuple[str, ...]
    """Those among them that are neither prices nor volumes, such as fundamentals."""
    pooled: bool
    """Factors are to time each symbol, as in futures, and not to rank the symbols."""

    def read(self, formula: str) -> Term:
        """The term as it is written, without the compiler's care for a changing universe."""
        return _parsed(formula, self)

    @cached_property
    def plain_scope(self) -> Scope:
        return Scope({name: f for name, f in self.names.items() if f != IN_UNIVERSE.name})

    def allows(self, formula: str) -> bool:
        try:
            self.check(self.read(formula))
        except (FormulaError, UnitError):
            return False
        return True

    def check(self, term: Term) -> None:
        """Raise a `UnitError` unless it makes sense, and would pass the check on looking ahead."""
        require_comparable(term, self.units)
        for use in level_uses(term, "model", self.names.values()):
            raise UnitError(str(use))

    def known_factors(self) -> list[Factor]:
        """The library's, and then each of the data's own fields that none of those reads."""
        factors = [
            Factor(name=name, formula=known.formula, source="library", hypothesis=known.source)
            for name, known in KNOWN.items()
            if self._suits(name, known.family) and self.allows(known.formula)
            if name not in self.names
        ]
        read = {name for factor in factors for name in fields_in(self.read(factor.formula))}
        return factors + [
            Factor(name=_name_for(field, position), formula=unparse(Field(field)), source="data")
            for position, field in enumerate(self.own_fields)
            if field not in read
        ]

    def grid(self, which: Grid) -> list[Factor]:
        """Those of a grid's factors that the data can give. They only rank symbols."""
        return [
            Factor(name=name, formula=formula, source="library")
            for name, formula in GRIDS[which]()
            if not self.pooled and name not in self.names and self.allows(formula)
        ]

    def first_candidates(self) -> Iterator[str]:
        """What the miner starts from: Alpha158, and plain changes of the data's own fields."""
        yield from filter(self.allows, map(with_units, FACTORS.values()))
        for field in map(unparse, map(Field, self.own_fields)):
            for bars in (5, 20, 60, 250):
                yield from (f"{name}({field}, {bars})" for name in ("change", "zscore", "sma"))

    def _suits(self, name: str, family: str) -> bool:
        if self.pooled:
            return family in _POOLED_FAMILIES or name in _POOLED_TOO
        return family != "trend"  # across symbols, that is momentum again


@lru_cache(maxsize=4_096)
def _parsed(formula: str, vocabulary: Vocabulary) -> Term:
    return parse(formula, vocabulary.plain_scope)


def vocabulary_of(market: Market, environment: Environment, pooled: bool) -> Vocabulary:
    manifest = manifest_of(market)
    has_range = len(market.closes_only.intersection(market.symbols)) < len(market.symbols) / 2
    prices = ["close", "raw_close", *(("open", "high", "low", "vwap") if has_range else ())]
    units = {name: PRICE for name in prices if name in market.fields}
    if "adj_close" in market.fields:
        units |= dict.fromkeys(units.keys() & {"raw_close", "vwap"}, TRADED_PRICE)
    informative = [name for name in environment.fields if not _is_sparse(market, name)]
    own: list[str] = []
    for field in manifest.fields:
        name = field.canonical_name
        if name == MARKET_VALUE:
            # An estimate from today's number of shares would tell of later issues.
            units |= {} if field.warning else {name: MONEY}
        elif name in informative and name not in units and not _BOOKKEEPING.fullmatch(name):
            if field.category == "volume":
                units[name] = {"volume": VOLUME, "turnover": MONEY}.get(name, base_unit(name))
            elif name != "vwap" and len(own) < _MOST_OWN_FIELDS:
                own.append(name)
    units |= {name: base_unit(f"{name}'s own") for name in own} | {IN_UNIVERSE.name: RATIO}
    return Vocabulary(manifest.names(), units, tuple(own), pooled)


def _is_sparse(market: Market, name: str) -> bool:
    """As a column is that only an index has, in a folder of stocks."""
    values = [bars.columns[name] for bars in market.stored if name in bars.columns]
    defined = sum(np.count_nonzero(~np.isnan(column)) for column in values)
    return bool(values and defined < _LEAST_DEFINED * market.rows)


def _name_for(field: str, position: int) -> str:
    return f"{field}_level" if field.isidentifier() else f"field_{position + 1}_level"
