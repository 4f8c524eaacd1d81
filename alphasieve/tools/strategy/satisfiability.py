"""Proving that a condition can never hold, whatever the prices are.

The search assumes that some conditions are true and that others do not fire, takes them apart
down to comparisons, and looks for one way through that has no contradiction. If it
finds one, or runs out of steps, nothing is proved and the condition is accepted.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.formulas import FUNCTIONS, constant_value
from alphasieve.tools.formulas.terms import Call, Constant, Field, Supplied, Term

_MOST_STEPS = 2_000

# The orders of two values under which each comparison is true.
_ORDERS = {
    "lt": frozenset("<"),
    "le": frozenset("<="),
    "gt": frozenset(">"),
    "ge": frozenset(">="),
    "eq": frozenset("="),
    "ne": frozenset("<>"),
}
_ANY_ORDER = frozenset("<=>")
_MIRROR = {"<": ">", "=": "=", ">": "<"}
_CROSSINGS = {"crosses_above": "gt", "crosses_below": "lt"}
COMPARISONS = (*_ORDERS, *_CROSSINGS)

# Pairs of prices of one bar, of which the first is never above the second.
_IN_A_BAR = {
    (prefix + lower, prefix + higher)
    for prefix in ("", "raw_")
    for lower, higher in [
        ("low", "open"), ("low", "close"), ("low", "high"), ("open", "high"), ("close", "high"),
    ]
}  # fmt: skip


@dataclass(frozen=True)
class _Claim:
    """A condition has this truth value. If the claim is not firm, it may be undefined instead."""

    term: Term
    truth: bool
    firm: bool


def never_holds(condition: Term, unless: Sequence[Term] = ()) -> bool:
    """Whether a bound condition is provably never true on a bar where none of `unless` fires."""
    claims = (_Claim(condition, True, True), *(_Claim(term, False, False) for term in unless))
    ways: list[tuple[tuple[_Claim, ...], tuple[_Claim, ...]]] = [(claims, ())]
    for _ in range(_MOST_STEPS):
        if not ways:
            return True
        left, atoms = ways.pop()
        if not left:
            if not _contradict(atoms):
                return False
            continue
        claim, term, rest = left[0], left[0].term, left[1:]
        function = term.function if isinstance(term, Call) else None
        parts = [replace(claim, term=a) for a in term.arguments] if isinstance(term, Call) else []
        if function == "not":
            ways.append(((replace(parts[0], truth=not claim.truth), *rest), atoms))
        elif function == ("and" if claim.truth else "or"):
            ways.append(((*parts, *rest), atoms))
        elif function in ("and", "or"):
            ways.extend(((part, *rest), atoms) for part in parts)
        else:
            ways.append((rest, (*atoms, claim, *_implied(claim))))
    return False


def _implied(claim: _Claim) -> Iterator[_Claim]:
    term = claim.term
    if isinstance(term, Call) and term.function in _CROSSINGS and claim.truth and claim.firm:
        yield replace(claim, term=Call(_CROSSINGS[term.function], term.arguments))


def _contradict(atoms: Sequence[_Claim]) -> bool:
    """Whether some claims contradict each other. Only firm claims show that a value is defined."""
    orders: dict[tuple[Term, Term], frozenset[str]] = {}
    defined: set[Term] = set()
    for claim in atoms:
        term = claim.term
        if (value := constant_value(term)) is not None:
            if claim.firm if math.isnan(value) else bool(value) != claim.truth:
                return True
        elif isinstance(term, Call) and term.function in _ORDERS:
            left, right = term.arguments
            allowed = _ORDERS[term.function] if claim.truth else _ANY_ORDER - _ORDERS[term.function]
            if left == right:
                allowed &= {"="}
            mirrored = frozenset(_MIRROR[order] for order in allowed)
            orders[left, right] = orders.get((left, right), _ANY_ORDER) & allowed
            orders[right, left] = orders.get((right, left), _ANY_ORDER) & mirrored
            defined.update(term.arguments if claim.firm else ())
        elif claim.firm and any(o.term == term and o.truth != claim.truth for o in atoms):
            return True
    sure = {
        pair: allowed
        for pair, allowed in orders.items()
        if all(side in defined or isinstance(side, Constant) for side in pair)
    }
    return any(
        not allowed or (allowed == {">"} and _at_most(*pair)) for pair, allowed in sure.items()
    ) or any(_no_value_fits(term, sure) for term in defined)


def _no_value_fits(term: Term, orders: dict[tuple[Term, Term], frozenset[str]]) -> bool:
    # Each end is paired with whether it is open, so that tuples compare as the ends do.
    lowest, highest = _bounds(term)
    floor, ceiling = (lowest, 0), (highest, 0)
    for (left, right), allowed in orders.items():
        if left == term and isinstance(right, Constant):
            strict = int("=" not in allowed)
            if "<" not in allowed:
                floor = max(floor, (right.value, strict))
            if ">" not in allowed:
                ceiling = min(ceiling, (right.value, -strict))
    return floor > ceiling


def _bounds(term: Term) -> tuple[float, float]:
    if isinstance(term, Constant):
        return term.value, term.value
    if isinstance(term, Field) and term.name.removeprefix("raw_") in PRICES:
        return math.ulp(0), math.inf  # a bar without positive prices is dropped when it is read
    if isinstance(term, Supplied):
        return -1, 1  # a model's prediction, P(up) - P(down)
    if not isinstance(term, Call):
        return -math.inf, math.inf
    function = FUNCTIONS[term.function]
    return function.bounds if function.within is None else _bounds(term.arguments[function.within])


def _at_most(lower: Term, higher: Term) -> bool:
    """A window includes the current bar, and a bar's prices lie between its low and its high."""
    match lower, higher:
        case _ if lower == higher:
            return True
        case Field(low), Field(high):
            return (low, high) in _IN_A_BAR
        case _, Call("highest", (series, _)):
            return _at_most(lower, series)
        case Call("lowest", (series, _)), _:
            return _at_most(series, higher)
        case _, Call("add", (series, Constant(shift))) if shift >= 0:
            return _at_most(lower, series)
        case Call("sub", (series, Constant(shift))), _ if shift >= 0:
            return _at_most(series, higher)
    return False
