"""From a table's columns and a predictor's formulas to a matrix of finite inputs.

Rows have no order, so a formula may use only the functions of a single row. Everything that the
encoding learns, such as medians and the means of categories, comes from the fitted rows.
"""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
import pandas as pd

from alphasieve.schemas.competition import Predictor
from alphasieve.schemas.errors import FormulaError, TrainingDataError
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.formulas import FUNCTIONS, Call, Constant, Field, Scope, Term, parse, walk
from alphasieve.tools.scenarios.competition.folds import Table

ROW_FUNCTIONS = {name: f for name, f in FUNCTIONS.items() if f.over == "cells" and f.compute}
MAX_VALUES = 200_000_000
_INDICATORS = 64  # for one column; with more categories, it also gets their mean targets
_ALL_INDICATORS = 1_024
_PRIOR_ROWS = 10
_CROSS_FITS = 5

Pair = tuple[Floats, Floats]
"""Inputs for the fitted rows, and for the others."""


def terms_of(features: Mapping[str, str], table: Table) -> dict[str, Term]:
    """Parse each feature, with the features that it uses written out."""
    columns = {name: name for name in (*table.numbers, *table.categories)}
    if taken := sorted(columns.keys() & features.keys()):
        raise FormulaError(f"The feature `{taken[0]}` has the name of a column. Rename it.")
    scope = Scope(columns, features=features)
    terms = {name: parse(formula, scope) for name, formula in features.items()}
    for name, term in terms.items():
        for part in walk(term):
            if isinstance(part, Call) and part.function not in ROW_FUNCTIONS:
                allowed = ", ".join(n for n, f in ROW_FUNCTIONS.items() if not f.operator)
                raise FormulaError(
                    f"The feature `{name}` uses {part.function}(), which reads other rows. Use "
                    f"operators and {allowed}."
                )
            if isinstance(part, Field) and part.name not in table.numbers:
                raise FormulaError(
                    f"The feature `{name}` computes with `{part.name}`, which holds no numbers. "
                    "Leave it out: the model gets categories as they are."
                )
    return terms


def computed(terms: Mapping[str, Term], numbers: pd.DataFrame) -> pd.DataFrame:
    @cache
    def values(term: Term) -> Floats:
        match term:
            case Constant(value):
                return np.full((len(numbers), 1), value)
            case Field(name):
                return np.array(numbers[[name]], np.float64, order="C")
            case Call(function, arguments) if compute := ROW_FUNCTIONS[function].compute:
                with np.errstate(all="ignore"):
                    return np.asarray(compute(*map(values, arguments)))
        raise FormulaError(f"{term} has no value in a table.")

    return pd.DataFrame({name: values(term)[:, 0] for name, term in terms.items()}, numbers.index)


def encode(predictor: Predictor, fitted: Table, others: Table, wanted: Floats) -> Pair:
    """`wanted` is what the model should give for the fitted rows, a column for each output."""
    pairs, width = [(np.zeros((len(fitted), 1)), np.zeros((len(others), 1)))], 0
    for pair in _encodings(predictor, fitted, others, wanted):
        pairs.append(pair)
        width += pair[0].shape[1]
        if width * (rows := len(fitted) + len(others)) > MAX_VALUES:
            raise TrainingDataError(
                f"{predictor.name} needs over {width:,} inputs for {rows:,} rows, and the limit is "
                f"{MAX_VALUES:,} values. Keep fewer rows or columns."
            )
    known, new = zip(*pairs, strict=True)
    return np.hstack(known), np.hstack(new)


def _encodings(
    predictor: Predictor, fitted: Table, others: Table, wanted: Floats
) -> Iterator[Pair]:
    for name in fitted.numbers:
        known, new = fitted.numbers[name].to_numpy(), others.numbers[name].to_numpy()
        yield from _number(known, new, predictor.knots)
    terms = terms_of(predictor.features, fitted)
    features, new_features = computed(terms, fitted.numbers), computed(terms, others.numbers)
    for name, values in features.items():
        # A ratio can be anything on a new row, and a linear model would follow it there.
        bounded = new_features[name].clip(values.min(), values.max())
        yield from _number(values.to_numpy(), bounded.to_numpy(), 0)
    pairs = [(fitted.categories[name], others.categories[name]) for name in fitted.categories]
    pairs += [(fitted.numbers[name], others.numbers[name]) for name in predictor.categories]
    most = min(_INDICATORS, _ALL_INDICATORS // max(len(pairs), 1))
    for labels, new_labels in pairs:
        yield from _category(labels, new_labels, most, wanted, fitted.units)


def _number(known: Floats, new: Floats, knots: int) -> Iterator[Pair]:
    """Standardise a column. A missing value gets the median, and a flag that says so."""
    missing = np.isnan(known)
    if missing.all():
        return
    if missing.any():
        yield missing[:, None] * 1.0, np.isnan(new)[:, None] * 1.0
    present = known[~missing]
    if np.ptp(present) == 0:
        return
    bends = np.unique(np.quantile(present, np.arange(1, knots + 1) / (knots + 1)))
    bends = bends[(present.min() < bends) & (bends < present.max())]

    def inputs(values: Floats) -> Floats:
        filled = np.where(np.isnan(values), np.median(present), values)[:, None]
        # Each bend opens towards the nearer end, so that the penalty favours a straight line.
        bent = np.maximum((filled - bends) * np.where(bends < np.median(present), -1, 1), 0)
        return np.asarray(np.hstack([filled - present.mean(), bent]) / present.std())

    yield inputs(known), inputs(new)


def _category(
    labels: pd.Series, new_labels: pd.Series, most: int, wanted: Floats, units: Ints
) -> Iterator[Pair]:
    """A category that the fitted rows lack has no indicator, and the overall mean."""
    codes, levels = pd.factorize(labels.to_numpy(), sort=True, use_na_sentinel=False)
    new_codes = pd.Index(levels).get_indexer(pd.Index(new_labels.to_numpy()))
    counts = np.bincount(codes)
    common = np.argsort(-counts, kind="stable")[: min(most, (counts > 1).sum())]
    yield (codes[:, None] == common) * 1.0, (new_codes[:, None] == common) * 1.0
    if (counts > 1).sum() <= most:
        return

    def effects(rows: slice | np.ndarray) -> Floats:
        sums = np.zeros((len(levels) + 1, wanted.shape[1]))  # the last is for the unseen
        np.add.at(sums, codes[rows], wanted[rows] - wanted[rows].mean(axis=0))
        return sums / (np.bincount(codes[rows], minlength=len(sums))[:, None] + _PRIOR_ROWS)

    # A fitted row gets the mean of other rows: its own target would make the model trust it.
    parts = np.unique(units, return_inverse=True)[1] % _CROSS_FITS
    crossed = np.zeros(wanted.shape)
    for part in range(parts.max() + 1) if parts.any() else ():
        crossed[parts == part] = effects(parts != part)[codes[parts == part]]
    scale = crossed.std() or 1.0
    yield crossed / scale, effects(slice(None))[new_codes] / scale
