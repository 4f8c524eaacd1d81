"""Keeping ranks and trades to a universe whose members change, such as an index.

A symbol's bars from before it joined still fill its windows. They must not be traded or ranked:
that it would join was not known then.
"""

import numpy as np

from alphasieve.tools.arrays import Bools
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.formulas.terms import UNDEFINED, Call, Constant, Field, Group, Term

IN_UNIVERSE = Field("in_universe")
"""The column of the bars that is 0 outside a symbol's membership. With no value, it is inside."""
IS_MEMBER = Call("ne", (IN_UNIVERSE, Constant(0.0)))


def for_members(term: Term) -> Term:
    """The term, undefined outside a symbol's membership. A group stays as it is."""
    match term:
        case Group():
            return term
        case Call("where", (condition, _, rest)) if (condition, rest) == (IS_MEMBER, UNDEFINED):
            return term
    return Call("where", (IS_MEMBER, term, UNDEFINED))


def members_of(panel: Panel) -> Bools:
    """Where each symbol is in the universe, as of its latest bar."""
    if not panel.has(IN_UNIVERSE.name):
        return np.ones(panel.shape, np.bool_)
    inside = np.where(panel.present, panel.field(IN_UNIVERSE.name) != 0, np.nan)
    return np.asarray(hold(inside) != 0)
