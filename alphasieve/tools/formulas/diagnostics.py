"""What can be wrong with a formula, where it is, and what to write instead."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from alphasieve.schemas.errors import FieldValidationError, FormulaError
from alphasieve.tools.formulas.library.qlib import UNSUPPORTED
from alphasieve.tools.formulas.registry import FUNCTIONS, QLIB_OPERATORS
from alphasieve.tools.text import closest, did_you_mean

ProblemKind = Literal[
    "syntax",
    "forbidden",
    "unknown_field",
    "unknown_group",
    "unknown_function",
    "arguments",
    "type",
    "window",
    "limit",
    "circular",
]

MISSING_DATA = frozenset({"unknown_field", "unknown_group"})
"""The kinds of problem that other data could remove."""

_QUOTED_CHARACTERS = 120
_LISTED_PROBLEMS = 10


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    message: str
    start: int
    end: int
    """`text[start:end]` is at fault."""
    name: str | None = None
    """The field, function or feature concerned."""
    suggestions: tuple[str, ...] = ()
    """Names that could stand in its place, likeliest first."""


def error_for(text: str, problems: Sequence[Problem]) -> FormulaError:
    """One error that lists the problems of a text."""
    quoted = " ".join(text.split())
    if len(quoted) > _QUOTED_CHARACTERS:
        quoted = f"{quoted[:_QUOTED_CHARACTERS]}..."
    lines = [f"at character {p.start + 1}: {p.message}" for p in problems[:_LISTED_PROBLEMS]]
    if len(problems) > _LISTED_PROBLEMS:
        lines.append(f"and {len(problems) - _LISTED_PROBLEMS} more.")
    message = f"In `{quoted}`," + ("\n  " if len(lines) > 1 else " ") + "\n  ".join(lines)
    if any(problem.kind in MISSING_DATA for problem in problems):
        return FieldValidationError(message)
    return FormulaError(message)


# Other tools' names, where spelling alone would suggest nothing or the wrong thing.
_KNOWN_AS = {
    "ma": "sma", "mean": "sma", "avg": "sma", "average": "sma", "rolling_mean": "sma",
    "ts_mean": "sma", "stdev": "std", "stddev": "std", "rolling_std": "std", "ts_std": "std",
    "rolling_max": "highest", "ts_max": "highest", "rolling_min": "lowest", "ts_min": "lowest",
    "shift": "lag", "ref": "lag", "delay": "lag", "diff": "change", "delta": "change",
    "mom": "change", "pct_change": "returns", "crossover": "crosses_above",
    "crossunder": "crosses_below", "correlation": "corr", "iif": "where", "ln": "log",
    "nz": "coalesce", "fillna": "coalesce", "cs_rank": "rank", "weekday": "day_of_week",
}  # fmt: skip


def refusal(node: ast.expr, written: Callable[[ast.expr], str]) -> tuple[ProblemKind, str]:
    """Why a piece of Python is not a formula, and what to write."""
    match node:
        case ast.Attribute() | ast.Call(ast.Attribute()):
            return "forbidden", (
                f"Attribute access is not allowed: `{written(node)}`. "
                "Call a function instead, as in sma(close, 20) or lag(close, 1)."
            )
        case ast.Subscript(series, index):
            bars = written(index).lstrip("-")
            return "forbidden", (
                f"Subscripts are not allowed: `{written(node)}`. For an earlier bar, write "
                f"lag({written(series)}, {bars if bars.isdigit() else 1})."
            )
        case ast.Lambda() | ast.Call(ast.Lambda()):
            return "forbidden", "A lambda is not allowed. Name a formula under `features` instead."
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return "forbidden", "A comprehension is not allowed. Use a rolling function, like sum."
        case ast.IfExp(test, body, otherwise):
            parts = ", ".join(map(written, (test, body, otherwise)))
            return "syntax", f"`if` is not in the language. Write where({parts})."
        case ast.Compare():
            return "syntax", "`in` and `is` are not in the language. Use `==`, or is_defined(x)."
        case ast.Constant(str()):
            return "type", (
                f"{written(node)} is text, and a number is needed. "
                f"For a field, leave out the quotes or write field({written(node)})."
            )
        case ast.Constant(int() | float()):
            return "limit", "This number is too large. Use one below 1e308."
        case ast.Tuple():
            return "syntax", (
                "A comma belongs between arguments. Write numbers without one, "
                "and join conditions with `and`."
            )
    return "forbidden", (
        f"`{written(node)}` is not allowed. A formula has numbers, names, operators and functions."
    )


def unknown_function(name: str, start: int, end: int) -> Problem:
    if name == "__import__":
        return Problem("forbidden", "Imports are not allowed in a formula.", start, end, name)
    suggestions: tuple[str, ...] = ()
    if name in FUNCTIONS:
        advice = f" Write `{FUNCTIONS[name].signature}`."
    elif name in UNSUPPORTED:
        advice = f" {UNSUPPORTED[name]}"
    else:
        functions = {**FUNCTIONS, **QLIB_OPERATORS} if name.istitle() else FUNCTIONS
        named = [function.name for function in functions.values() if not function.operator]
        usual = _KNOWN_AS.get(name.lower())
        suggestions = (usual,) if usual else closest(name, sorted(named))
        signatures = [functions[suggestion].signature for suggestion in suggestions]
        advice = did_you_mean(signatures) or " docs/functions.md lists the functions."
    message = f"`{name}` is not a function.{advice}"
    return Problem("unknown_function", message, start, end, name, suggestions)


def syntax_problem(error: SyntaxError, source: str, indent: int) -> Problem:
    last = len(source.rstrip())
    if not last:
        return Problem("syntax", "The formula is empty. Write one such as `close > open`.", 0, 0)
    start = min(indent + error.offset, last) - 1 if error.offset else last - 1
    cause = "something is missing or out of place" if "invalid syntax" in error.msg else error.msg
    message = f"This cannot be read: {cause}. Check the operators, commas and brackets."
    return Problem("syntax", message, start, start + 1)
