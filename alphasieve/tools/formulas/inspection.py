"""Questions about a term that need no data: its type, what it reads, and its text."""

from alphasieve.tools.formulas.function import ValueType
from alphasieve.tools.formulas.registry import FUNCTIONS
from alphasieve.tools.formulas.terms import (
    Call,
    Constant,
    Field,
    Group,
    Parameter,
    Term,
    Text,
    walk,
)

_LEVELS = ("or", "and", "not", "lt le gt ge eq ne", "add sub", "mul div mod", "neg", "pow")
_PRECEDENCE = {name: level for level, names in enumerate(_LEVELS) for name in names.split()}


def type_of(term: Term) -> ValueType:
    if not isinstance(term, Call):
        return "number"
    function = FUNCTIONS[term.function]
    if not (mirrors := function.mirrors):
        return function.result
    parts = zip(function.arguments, term.arguments, strict=True)
    types = {type_of(part) for argument, part in parts if argument.name in mirrors}
    return "condition" if types == {"condition"} else "number"


def parameters_in(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in walk(term) if isinstance(part, Parameter))


def fields_in(term: Term) -> frozenset[str]:
    """The fields that are named, and those that indicators such as `atr` read."""
    parts = list(walk(term))
    read = [FUNCTIONS[part.function].reads for part in parts if isinstance(part, Call)]
    return frozenset(part.name for part in parts if isinstance(part, Field)).union(*read)


def groups_in(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in walk(term) if isinstance(part, Group))


def symbols_in(term: Term) -> frozenset[str]:
    """The symbols whose bars are read through `symbol()`."""
    return quoted_in(term, "symbol")


def timeframes_in(term: Term) -> frozenset[str]:
    return quoted_in(term, "timeframe")


def quoted_in(term: Term, function: str) -> frozenset[str]:
    """The quoted arguments of every call of one function."""
    calls = (part for part in walk(term) if isinstance(part, Call) and part.function == function)
    return frozenset(a.value for call in calls for a in call.arguments if isinstance(a, Text))


def unparse(term: Term) -> str:
    """Text that parses back to the same term."""
    match term:
        case Constant(value):
            return repr(value + 0.0).removesuffix(".0")
        case Text(text):
            return f"'{text}'" if '"' in text else f'"{text}"'
        case Field(name) if not name.isidentifier():
            return f"field({unparse(Text(name))})"
        case Call(name, arguments):
            return _unparse_call(name, arguments)
    return term.name


def _unparse_call(name: str, arguments: tuple[Term, ...]) -> str:
    operator = FUNCTIONS[name].operator
    if operator is None:
        return f"{name}({', '.join(map(unparse, arguments))})"
    level = _PRECEDENCE[name]
    if len(arguments) == 1:
        return ("not " if name == "not" else operator) + _operand(arguments[0], level)
    groups_left = level not in (_PRECEDENCE["eq"], _PRECEDENCE["pow"])
    left = _operand(arguments[0], level if groups_left else level + 1)
    return f"{left} {operator} {_operand(arguments[1], level + 1)}"


def _operand(term: Term, least: int) -> str:
    """In brackets, if it binds more loosely than its place needs."""
    name = term.function if isinstance(term, Call) else ""
    if isinstance(term, Constant) and term.value < 0:
        name = "neg"
    return f"({unparse(term)})" if _PRECEDENCE.get(name, least) < least else unparse(term)
