"""Groups of symbols, such as sectors. A group comes from a text column of the profiles."""

from collections.abc import Collection, Sequence

import numpy as np

from alphasieve.tools.arrays import Ints
from alphasieve.tools.data.market import Market
from alphasieve.tools.text import closest, did_you_mean, listing

STANDARD_GROUPS = ("sector", "industry", "exchange")
"""The groups of the built-in catalogue. A dataset may have others."""


def group_names(market: Market) -> tuple[str, ...]:
    """The profile columns that have a value for at least one tradable symbol."""
    return tuple(n for n in market.groups if any(group_labels(market, n, market.symbols)))


def group_labels(market: Market, name: str, symbols: Sequence[str]) -> list[str | None]:
    """Each symbol's value in a profile column, or `None` if it has none."""
    profiles = (market.profiles.get(symbol) for symbol in symbols)
    return [profile.group(name) if profile else None for profile in profiles]


def group_codes(market: Market, name: str, symbols: Sequence[str]) -> Ints:
    """Number the groups in the order of their first symbols. Symbols with none share a number."""
    codes: dict[str | None, int] = {}
    labels = group_labels(market, name, symbols)
    return np.array([codes.setdefault(label, len(codes)) for label in labels], np.int64)


def no_such_group(name: str, known: Collection[str]) -> str:
    """Say that a group is missing, and how to add it."""
    others = did_you_mean(closest(name, known))
    if known and not others:
        others = f" The groups are {listing(list(known))}."
    return (
        f"There is no group {name!r}.{others} A group is a text column of the companies' profiles. "
        f"To add this one, add a table with the columns symbol and {name} to the data."
    )


def not_a_number(name: str) -> str:
    """Say where a group may stand, for one that stands where a number is needed."""
    return (
        f"{name!r} is a group, so it is not a number and cannot be compared. Give it to a function "
        f"such as group_rank(x, {name}) or neutralize(x, {name})."
    )
