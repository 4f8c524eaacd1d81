"""What a formula is measured in, so that the miner adds no price to a volume.

A factor must also mean the same for every symbol. The level of a price does not, and once it is
adjusted for later splits it tells of the future. Nor does a number of shares.
"""

from collections import Counter
from collections.abc import Mapping

from alphasieve.tools.formulas import FUNCTIONS, Call, Constant, Field, Term
from alphasieve.tools.formulas.definitions import expand
from alphasieve.tools.formulas.function import Series

Unit = frozenset[tuple[str, float]]
"""The exponent of each base unit."""


def base_unit(name: str) -> Unit:
    return frozenset({(name, 1.0)})


RATIO: Unit = frozenset()
PRICE, VOLUME, MONEY = map(base_unit, ("price", "volume", "money"))

TRADED_PRICE = base_unit("traded price")
"""Of the prices as written, where the others are adjusted for dividends too."""

_LEVELS = ("price", "traded price", "volume")


class UnitError(ValueError):
    """A formula makes no sense in its units."""


def require_comparable(term: Term, fields: Mapping[str, Unit]) -> None:
    """Raise a `UnitError` unless the term's values can be compared across symbols."""
    _require_unadjusted(unit_of(term, fields))


def unit_of(term: Term, fields: Mapping[str, Unit]) -> Unit:
    if isinstance(term, Field):
        return _unit_of_field(term.name, fields)
    if not isinstance(term, Call):
        return RATIO
    name, function = term.function, FUNCTIONS[term.function]
    if function.definition:
        return unit_of(expand(term), fields)
    given = zip(function.arguments_for(len(term.arguments)), term.arguments, strict=True)
    series = [t for a, t in given if isinstance(a, Series) and a.type != "condition"]
    units = [unit_of(part, fields) for part in term.arguments if part in series]
    for part in (*term.arguments, *map(Field, function.reads)):
        if part not in series:
            unit_of(part, fields)
    if function.over == "symbols":
        for unit in units:
            _require_unadjusted(unit)
    if isinstance(function.unit, tuple):
        return _product(units, function.unit, fields.get("raw_close", PRICE))
    keeps = function.unit in ("same", "change") or function.within is not None
    if keeps or function.unit == "compared":
        # Zero is the same in every unit.
        stated = {u for u, part in zip(units, series, strict=True) if part != Constant(0.0)}
        if len(stated) > 1:
            raise UnitError(f"`{function.operator or name}` joins values of different units")
        return next(iter(stated), PRICE if function.reads else RATIO) if keeps else RATIO
    for unit in units if function.unit is None else ():
        _require_unadjusted(unit)
    return RATIO


def _unit_of_field(name: str, fields: Mapping[str, Unit]) -> Unit:
    if name not in fields:
        raise UnitError(f"`{name}` is not among the fields that factors may read")
    return fields[name]


def _require_unadjusted(unit: Unit) -> None:
    for base, _ in sorted(unit):
        if base in _LEVELS:
            raise UnitError(
                f"it uses the level of a {base}, which means something else for each symbol. "
                f"Divide that by another {base}"
            )


def _product(units: list[Unit], powers: tuple[float, ...], traded_price: Unit) -> Unit:
    exponents: Counter[str] = Counter()
    for unit, power in zip(units, powers, strict=True):
        exponents.update({base: exponent * power for base, exponent in unit})
    # Splits cancel in a traded price times a volume, which is the money that was traded.
    [(price, _)] = traded_price
    if (traded := exponents[price]) == exponents["volume"]:
        exponents.update({price: -traded, "volume": -traded, "money": traded})
    return frozenset((base, exponent) for base, exponent in exponents.items() if exponent)
