"""The formula language: parsed, checked and computed here, and never run as Python."""

from alphasieve.tools.formulas.binding import bind, constant_value, is_fixed
from alphasieve.tools.formulas.definitions import warm_up
from alphasieve.tools.formulas.diagnostics import Problem
from alphasieve.tools.formulas.evaluator import Evaluator, evaluate_formulas
from alphasieve.tools.formulas.function import Function
from alphasieve.tools.formulas.inspection import (
    fields_in,
    groups_in,
    parameters_in,
    symbols_in,
    timeframes_in,
    type_of,
    unparse,
)
from alphasieve.tools.formulas.kernels.cells import TIE
from alphasieve.tools.formulas.library.qlib import factors_named
from alphasieve.tools.formulas.membership import members_of
from alphasieve.tools.formulas.parser import parse, problems
from alphasieve.tools.formulas.registry import FUNCTIONS, function_reference
from alphasieve.tools.formulas.terms import (
    UNDEFINED,
    Call,
    Constant,
    Field,
    Group,
    Parameter,
    Scope,
    Supplied,
    Term,
    Text,
    walk,
)

__all__ = [
    "FUNCTIONS",
    "TIE",
    "UNDEFINED",
    "Call",
    "Constant",
    "Evaluator",
    "Field",
    "Function",
    "Group",
    "Parameter",
    "Problem",
    "Scope",
    "Supplied",
    "Term",
    "Text",
    "bind",
    "constant_value",
    "evaluate_formulas",
    "factors_named",
    "fields_in",
    "function_reference",
    "groups_in",
    "is_fixed",
    "members_of",
    "parameters_in",
    "parse",
    "problems",
    "symbols_in",
    "timeframes_in",
    "type_of",
    "unparse",
    "walk",
    "warm_up",
]
