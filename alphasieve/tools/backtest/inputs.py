"""Two questions about a formula that take less work than its value on every bar."""

from collections.abc import Callable, Iterator

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.formulas import FUNCTIONS, Call, Constant, Evaluator, Term, Text, walk
from alphasieve.tools.formulas.binding import settings_of
from alphasieve.tools.formulas.definitions import expand


def values_on(rows: Ints, term: Term, evaluator: Evaluator) -> Floats:
    """A bound formula on some rows. Only what looks back is computed on all of them."""
    if isinstance(term, Constant):
        return np.where(evaluator.panel.present[rows], term.value, np.nan)
    if isinstance(term, Call) and FUNCTIONS[term.function].definition:
        return values_on(rows, expand(term), evaluator)
    if isinstance(term, Call) and (compute := _within_a_row(term)):
        settings = settings_of(term)
        inputs = [
            settings[place] if place in settings else values_on(rows, argument, evaluator)
            for place, argument in enumerate(term.arguments)
        ]
        with np.errstate(all="ignore"):
            return compute(*inputs)
    return evaluator.values(term)[rows]


def _within_a_row(call: Call) -> Callable[..., Floats] | None:
    """How to compute a call that needs only its arguments on the same row."""
    function = FUNCTIONS[call.function]
    return (
        function.compute if function.over in ("cells", "symbols") and not function.reads else None
    )


def inputs_of(term: Term) -> Iterator[Term]:
    """The fields and windows that a bound formula waits for. It does not wait for events."""
    match term:
        case Constant() | Text():
            pass
        case Call("symbol" | "timeframe" as function, (source, inner)) if _has_event(inner):
            yield from (Call(function, (source, part)) for part in inputs_of(inner))
        case Call(_, arguments) if _within_a_row(term) or _has_event(term):
            for argument in arguments:
                yield from inputs_of(argument)
        case _:
            yield term


def _has_event(term: Term) -> bool:
    return any(
        isinstance(part, Call) and FUNCTIONS[part.function].waits_for_event for part in walk(term)
    )


def first_defined(term: Term, evaluator: Evaluator) -> int:
    """The first row on which any symbol has a value. One that never has any holds nothing up."""
    start, rows, total = 0, 256, len(evaluator.panel.times)
    while start < total:
        values = values_on(np.arange(start, min(start + rows, total)), term, evaluator)
        defined = np.flatnonzero(~np.isnan(values))
        if len(defined):
            return start + int(defined[0] // values.shape[1])
        start, rows = start + rows, 2 * rows
    return 0
