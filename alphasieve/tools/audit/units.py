"""Telling fractions, percentages and values apart, and turning each into returns.

A unit is taken only where the figures rule the others out. Otherwise the user is asked.
"""

import math
from dataclasses import replace

import numpy as np

from alphasieve.schemas.audit import Unit
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.audit.periods import periods_per_year
from alphasieve.tools.data.reading.series import SeriesTable
from alphasieve.tools.evidence.alpha import varies
from alphasieve.tools.text import percent

_CALMEST = 0.006  # the annual volatility below which figures are not those of a strategy
_WILDEST = 3.0  # and that above which they are not
_NO_STEADY_RETURN = 10  # figures that are always positive, and typically above this, are values
# The spread of a series' steps over the spread of its figures is 1.4 for unrelated figures, and
# falls towards 0 for a curve that adds them up.
_CURVE, _CURVE_FROM_ZERO = 0.45, 0.8
_MEANINGS: dict[Unit, str] = {
    "fraction": "if 0.01 is a gain of 1%",
    "percent": "if 1 is a gain of 1%",
    "value": "if they are the value of an account",
    "cumulative": "if 0.5 is a gain of 50% since the start",
}


def as_returns(table: SeriesTable, unit: Unit | None, option: str) -> tuple[SeriesTable, Unit]:
    """The table as returns in fractions, and the unit that it was in. `option` gives the unit."""
    if table.in_percent and unit in ("fraction", "value"):
        raise DataError(
            f"{table.source} says that its figures are in percent.",
            Remedy("Leave out ", Option(option, unit), "."),
        )
    unit = unit or _evident_unit(table, option)
    values = table.values / 100 if unit == "percent" or table.in_percent else table.values
    if unit == "cumulative":
        values = 1 + values
    if unit in ("value", "cumulative"):
        _require(table, values < 0, f"is a value below zero, in the unit {unit}", option)
        values = np.column_stack([_changes(curve) for curve in values.T])
    else:
        _require(table, values < -1, f"is a loss of more than all, in the unit {unit}", option)
        if table.values.min(where=~np.isnan(values), initial=1) > 0 and _are_curves(table).all():
            warning = f"{table.source} looks like the value of an account, and was read as returns."
            table = replace(table, warnings=(*table.warnings, warning))
    has_figure = np.asarray(~np.isnan(values).all(axis=1))
    if not has_figure.any():
        raise DataError(f"{table.source} has too few figures to give a return.")
    return replace(table, values=values).where(has_figure), unit


def _evident_unit(table: SeriesTable, option: str) -> Unit:
    columns = [column[~np.isnan(column)] for column in table.values.T]
    moving = [at for at, column in enumerate(columns) if len(column) > 1 and varies(column)]
    if not moving:
        raise DataError(
            f"The figures in {table.source} never change, so there is nothing to judge."
        )
    curves = _are_curves(table)
    is_value = {at: _is_value(columns[at], curves[at]) for at in moving}
    if all(is_value.values()) and not table.in_percent:
        return "value"
    # A rate of interest beside returns moves as slowly as a curve does.
    judged = [at for at in moving if not is_risk_free(table.names[at])] or moving
    summed = [table.names[at] for at in judged if curves[at] or is_value[at]]
    if summed and len(summed) < len(judged) and not table.in_percent:
        other = next(table.names[at] for at in judged if table.names[at] not in summed)
        raise DataError(
            f"In {table.source}, column {summed[0]!r} looks like a curve of values, and column "
            f"{other!r} looks like returns.",
            Remedy(
                "Keep the columns of one kind, or choose them with ", Option("column"), ". ",
                _choices(option, "fraction", "percent", "value"),
            ),
        )  # fmt: skip
    if len(summed) == len(judged):
        raise DataError(
            f"The figures in {table.source} move like a running total, but do not stay above zero "
            "as the value of an account does. If they are profits in money, add the capital.",
            _choices(option, "cumulative", "fraction", "percent"),
        )
    return "percent" if table.in_percent else _scale(table, [columns[at] for at in judged], option)


def _scale(table: SeriesTable, columns: list[Floats], option: str) -> Unit:
    """Fraction or percent, whichever alone gives losses and a volatility that are possible."""
    spread = float(np.median([column.std() for column in columns]))
    volatility = spread * math.sqrt(periods_per_year(table.times))
    lowest = min(column.min() for column in columns)
    if all(column.min() > 0 for column in columns):
        raise DataError(
            f"Every figure in {table.source} is above zero, so they could be returns or values.",
            _choices(option, "fraction", "percent", "value"),
        )
    if lowest < -100 or volatility / 100 > _WILDEST:
        raise DataError(
            f"The figures in {table.source} are too large to be returns. If they are profits in "
            "money, add them up from the capital, to give the value of the account.",
            _choices(option, "percent"),
        )
    if lowest < -1:
        return "percent"
    if volatility / 100 < _CALMEST:
        return "fraction"
    raise DataError(
        f"The figures in {table.source} could be fractions, with a volatility of "
        f"{percent(volatility)} a year, or percentages, with one of {percent(volatility / 100)}.",
        _choices(option, "fraction", "percent"),
    )


def is_risk_free(name: str) -> bool:
    return name.casefold() in ("rf", "risk_free", "riskfree", "risk-free")


def risky(table: SeriesTable) -> SeriesTable:
    """Without the risk-free rate, which is no strategy, and would pass for the best of them."""
    kept = [at for at, name in enumerate(table.names) if not is_risk_free(name)]
    if len(kept) in (0, len(table.names)):
        return table
    warnings = (*table.warnings, f"{table.source}: the risk-free rate was left out.")
    names = tuple(table.names[at] for at in kept)
    return replace(table, names=names, values=table.values[:, kept], warnings=warnings)


def _is_value(column: Floats, is_curve: bool) -> bool:
    if column.min() < 0 or column[0] == 0:
        return False
    return is_curve or float(np.median(column)) > _NO_STEADY_RETURN


def _are_curves(table: SeriesTable) -> Bools:
    return np.array([_is_curve(column[~np.isnan(column)]) for column in table.values.T])


def _is_curve(column: Floats) -> bool:
    if len(column) < 3:
        return False
    starts_as_one = column[0] in (0, 1)
    return bool(
        np.diff(column).std() < (_CURVE_FROM_ZERO if starts_as_one else _CURVE) * column.std()
    )


def _changes(curve: Floats) -> Floats:
    """The return since the figure before. An account that has fallen to zero has no later ones."""
    rows = np.flatnonzero(~np.isnan(curve))
    rows = rows[np.maximum.accumulate(curve[rows]) > 0]  # zeros before an account was opened
    changes = np.full(len(curve), np.nan)
    before = curve[rows[:-1]]
    changes[rows[1:]] = curve[rows[1:]] / np.where(before > 0, before, np.nan) - 1
    return changes


def _require(table: SeriesTable, impossible: Bools, problem: str, option: str) -> None:
    if impossible.any():
        row, column = np.argwhere(impossible)[0]
        raise DataError(
            f"In {table.source}, {table.values[row, column]:g} in column {table.names[column]!r} "
            f"on {table.times[row].astype('datetime64[D]')} {problem}.",
            Remedy("Correct it, or give another ", Option(option), "."),
        )


def _choices(option: str, *units: Unit) -> Remedy:
    ways = [Remedy(Option(option, unit), f" {_MEANINGS[unit]}") for unit in units]
    joined = [part for way in ways[:-1] for part in (way, ", ")]
    return Remedy("Give ", *joined, "or " if joined else "", ways[-1], ".")
