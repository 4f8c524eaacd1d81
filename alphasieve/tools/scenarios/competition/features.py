"""Formulas on a table. Rows have no order, so only the functions of a single row apply."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from alphasieve.schemas.errors import FormulaError
from alphasieve.tools.arrays import Floats
from alphasieve.tools.formulas import FUNCTIONS, Call, Constant, Field, Scope, Term, parse, walk
from alphasieve.tools.scenarios.competition.table import Table

ROW_FUNCTIONS = {name: f for name, f in FUNCTIONS.items() if f.over == "cells" and f.compute}


def terms_of(features: Mapping[str, str], table: Table) -> dict[str, Term]:
    """Each feature with the others written out."""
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
