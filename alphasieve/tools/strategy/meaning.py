"""A hash of what a strategy does, whatever its names, spacing and order."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from alphasieve.schemas.keys import Verbatim, digest, key_text
from alphasieve.tools.formulas.terms import Call, Constant, Field, Parameter, Supplied, Term, Text
from alphasieve.tools.strategy.grid import Axis, Number

_COMMUTATIVE = {"and", "or", "add", "mul", "eq", "ne"}
_MIRRORED = {"gt": "lt", "ge": "le", "crosses_above": "crosses_below"}


def meaning_of(
    terms: Mapping[str, Term],
    defaults: Mapping[str, Number],
    axes: Mapping[str, Axis],
    settings: object,
) -> str:
    """`settings` is all else that matters, as plain values."""

    def spell(term: Term) -> tuple[str, list[str]]:
        """A term with its ranged parameters nameless, and their names in order."""
        if isinstance(term, Parameter) and term.name in axes:
            axis = axes[term.name]
            ends = map(_fraction, (axis.lowest, axis.highest, axis.step))
            return key_text((float(defaults[term.name]), *ends)), [term.name]
        if isinstance(term, Parameter):
            term = Constant(float(defaults[term.name]))
        if not isinstance(term, Call):
            return _leaf(term), []
        parts = [spell(operand) for operand in _operands(term)]
        if term.function in _COMMUTATIVE:
            parts.sort(key=lambda part: part[0])
        elif term.function in _MIRRORED:
            parts.reverse()
        text = f"{_MIRRORED.get(term.function, term.function)}({','.join(p[0] for p in parts)})"
        return text, [name for _, names in parts for name in names]

    spelt = {key: spell(term) for key, term in sorted(terms.items())}
    uses = [name for _, names in spelt.values() for name in names]
    sharing = [uses.index(name) for name in uses]
    return digest([(key, text) for key, (text, _) in spelt.items()], sharing, settings)


def _leaf(term: Constant | Text | Field | Supplied) -> str:
    """These words are part of stored keys. They stay, whatever the classes are called."""
    match term:
        case Constant():
            return f"Constant(value={key_text(term.value)})"
        case Text():
            return f"Text(value={key_text(term.value)})"
        case Field():
            return f"Field(name={key_text(term.name)})"
        case Supplied():
            return f"Supplied(name={key_text(term.name)})"


def _fraction(number: Fraction) -> Verbatim:
    return Verbatim(f"Fraction({number.numerator}, {number.denominator})")


def _operands(call: Call) -> Iterator[Term]:
    """The arguments, with a chain of `and` or of `or` laid flat."""
    is_chain = call.function in ("and", "or")
    for argument in call.arguments:
        if is_chain and isinstance(argument, Call) and argument.function == call.function:
            yield from _operands(argument)
        else:
            yield argument
