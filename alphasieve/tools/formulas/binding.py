"""Building terms: joining parts into calls, giving parameters values, and folding constants."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from alphasieve.schemas.errors import FormulaError
from alphasieve.tools.formulas.function import Fixed, Quoted
from alphasieve.tools.formulas.inspection import parameters_in, type_of, unparse
from alphasieve.tools.formulas.registry import FUNCTIONS
from alphasieve.tools.formulas.terms import Call, Constant, Parameter, Term, Text, walk

MAX_DEPTH = 100
"""The most levels of nesting, counted through features too."""
MAX_SIZE = 5_000
"""The most operators and calls, with every feature written out."""


def bind(term: Term, parameters: Mapping[str, float]) -> Term:
    """The term with a value for every parameter, its constants folded and its windows checked."""
    values: dict[Term, Term] = {}
    for name in sorted(parameters_in(term)):
        if not math.isfinite(parameters.get(name, math.nan)):
            raise FormulaError(f"The parameter `{name}` needs a finite number as its value.")
        values[Parameter(name)] = Constant(float(parameters[name]))
    return substitute(term, values)


def substitute(term: Term, replacements: dict[Term, Term]) -> Term:
    """The term with some parts replaced. `replacements` gains each call that is rebuilt."""
    if isinstance(term, Call) and term not in replacements:
        call = Call(term.function, tuple([substitute(a, replacements) for a in term.arguments]))
        try:
            settings_of(call)
        except FormulaError as error:
            raise FormulaError(f"In `{unparse(term)}`, {error}") from None
        replacements[term] = fold(call)
    return replacements.get(term, term)


def settings_of(call: Call) -> dict[int, float | str]:
    """The checked values of a call's fixed and quoted arguments, by position."""
    settings: dict[int, float | str] = {}
    arguments = FUNCTIONS[call.function].arguments_for(len(call.arguments))
    for position, (argument, term) in enumerate(zip(arguments, call.arguments, strict=True)):
        if isinstance(argument, Quoted) and isinstance(term, Text):
            settings[position] = term.value
        elif isinstance(argument, Fixed):
            value = constant_value(term)
            if value is None:
                raise FormulaError(
                    f"`{unparse(term)}` has no value yet. Bind its parameters first."
                )
            if objection := argument.objection(call.function, value):
                raise FormulaError(objection)
            settings[position] = int(value) if argument.whole else value
    return settings


def fold(call: Call) -> Term:
    """A constant in place of a call that is one. A condition stays a call, to keep its type."""
    if FUNCTIONS[call.function].result == "condition":
        return call
    value = constant_value(call)
    if value is None or math.isnan(value) or type_of(call) == "condition":
        return call
    return Constant(value)


def constant_value(term: Term) -> float | None:
    """The value of a term that needs neither data nor parameters: NaN if it is undefined."""
    if isinstance(term, Constant):
        return term.value
    if not isinstance(term, Call):
        return None
    function = FUNCTIONS[term.function]
    if function.over != "cells" or function.compute is None:
        return None
    inputs = []
    for argument in term.arguments:
        if (value := constant_value(argument)) is None:
            return None
        inputs.append(np.full((1, 1), value))
    with np.errstate(all="ignore"):
        return float(function.compute(*inputs)[0, 0])


def is_fixed(term: Term) -> bool:
    """Whether a term is one number once its parameters are bound."""
    return all(
        FUNCTIONS[part.function].over == "cells"
        if isinstance(part, Call)
        else isinstance(part, Constant | Parameter)
        for part in walk(term)
    )


class PastLimitError(Exception):
    """A formula is too large. This stops the parser at once, however deep in features it is."""


def too_deep() -> PastLimitError:
    return PastLimitError(
        f"The formula is nested past the limit of {MAX_DEPTH} levels, features included. "
        "Simplify it, or group a long chain with brackets."
    )


def join(function: str, parts: Sequence[Term | None]) -> Term | None:
    """Make a call, within the limits. A faulty part is `None`, and then so is the call."""
    arguments = tuple(part for part in parts if part is not None)
    if len(arguments) < len(parts):
        return None
    call = Call(function, arguments)
    if call.depth > MAX_DEPTH:
        raise too_deep()
    if call.size > MAX_SIZE:
        raise PastLimitError(
            f"With its features written out, the formula is past the limit of {MAX_SIZE:,} "
            "operations. Simplify it."
        )
    return fold(call)


def chain(function: str, parts: Sequence[Term | None]) -> Term | None:
    """Join any number of parts with a function of two arguments, from left to right."""
    linked = parts[0]
    for part in parts[1:]:
        linked = join(function, [linked, part])
    return linked
