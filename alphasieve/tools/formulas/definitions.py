"""Functions that are defined by a formula, and the warm-up that follows from any formula."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.formulas.binding import settings_of, substitute
from alphasieve.tools.formulas.function import Fixed
from alphasieve.tools.formulas.parser import parse
from alphasieve.tools.formulas.registry import FUNCTIONS
from alphasieve.tools.formulas.terms import Call, Parameter, Scope, Supplied, Term, Text


def expand(call: Call) -> Term:
    """The definition of the call's function, in the call's own arguments."""
    function = FUNCTIONS[call.function]
    leaves = [
        Parameter(argument.name) if isinstance(argument, Fixed) else Supplied(argument.name)
        for argument in function.arguments
    ]
    return substitute(_body(function.name), dict(zip(leaves, call.arguments, strict=True)))


@cache
def _body(name: str) -> Term:
    function = FUNCTIONS[name]
    scope = Scope(
        {field: field for field in function.reads},
        parameters=[a.name for a in function.arguments if isinstance(a, Fixed)],
        supplied=[a.name for a in function.arguments if not isinstance(a, Fixed)],
    )
    return parse(function.definition, scope)


def needed_once(terms: Iterable[Term]) -> frozenset[Term]:
    """The calls, in some bound terms or in their definitions, whose values have only one use."""
    uses: Counter[Term] = Counter()
    waiting = list(terms)
    while waiting:
        if isinstance(term := waiting.pop(), Call):
            uses[term] += 1
            if uses[term] == 1:
                waiting += term.arguments
                waiting += [expand(term)] if FUNCTIONS[term.function].definition else []
    return frozenset(term for term, count in uses.items() if count == 1)


def warm_up(term: Term, timeframe: Timeframe) -> int:
    """How many of a symbol's first bars pass before every window of a bound term is full.

    Bars of another timeframe are converted by their length, as on a market that never closes.
    Another symbol's bars count as this one's, and reports are not counted.
    """
    return _warm_up(term, timeframe, {})


def _warm_up(term: Term, timeframe: Timeframe, known: dict[tuple[Term, Timeframe], int]) -> int:
    if not isinstance(term, Call):
        return 0
    if (term, timeframe) not in known:
        match term:
            case Call("timeframe", (Text(name), inner)):
                other = Timeframe.parse(name)
                seconds = (_warm_up(inner, other, known) + 1) * other.seconds
                bars = (seconds - 1) // timeframe.seconds
            case _:
                bars = max([_warm_up(a, timeframe, known) for a in term.arguments], default=0)
                if FUNCTIONS[term.function].definition:
                    bars = _warm_up(expand(term), timeframe, known)
                else:
                    bars += FUNCTIONS[term.function].warm_up(*settings_of(term).values())
        known[term, timeframe] = bars
    return known[term, timeframe]
