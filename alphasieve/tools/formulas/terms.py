"""A checked formula as a tree of terms, and the names that it may use.

Equal terms compare and hash as equal, so each is computed only once.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Constant:
    value: float


@dataclass(frozen=True)
class Text:
    """A quoted argument: a symbol, or a timeframe, time zone or time in its canonical spelling."""

    value: str


@dataclass(frozen=True)
class Field:
    """A column of the data, by its canonical name."""

    name: str


@dataclass(frozen=True)
class Group:
    """A text column of the profiles, such as `sector`, which sorts the symbols into groups."""

    name: str


@dataclass(frozen=True)
class Parameter:
    """A number that is chosen later, once per grid point."""

    name: str


@dataclass(frozen=True)
class Supplied:
    """A series that the caller hands to the evaluator, such as a model's `prediction`."""

    name: str


@dataclass(frozen=True)
class Call:
    """A function of the registry.

    Operators are functions too: `add`, `sub`, `mul`, `div`, `pow`, `mod`, `neg`, `lt`, `le`, `gt`,
    `ge`, `eq`, `ne`, `not`, and the two-argument `and` and `or`.
    """

    function: str
    arguments: tuple["Term", ...]

    # Features share their subtrees, so whatever walks the whole tree is remembered at each node.
    @cached_property
    def size(self) -> int:
        """The number of calls, with every feature written out."""
        return 1 + sum(part.size for part in self.arguments if isinstance(part, Call))

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.arguments if isinstance(part, Call)), default=0)

    @cached_property
    def _hash(self) -> int:
        return hash((self.function, self.arguments))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Call"], tuple[str, tuple["Term", ...]]]:
        # Another process hashes strings differently.
        return Call, (self.function, self.arguments)


Term = Constant | Text | Field | Group | Parameter | Supplied | Call

UNDEFINED = Call("div", (Constant(0.0), Constant(0.0)))


def walk(term: Term) -> Iterator[Term]:
    """Each distinct part of a term, itself included."""
    seen, waiting = {term}, [term]
    while waiting:
        part = waiting.pop()
        yield part
        if isinstance(part, Call):
            fresh = [argument for argument in dict.fromkeys(part.arguments) if argument not in seen]
            seen.update(fresh)
            waiting += fresh


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use. Parameters hide features, and features hide fields."""

    fields: Mapping[str, str]
    """Maps every accepted name or alias to its canonical field."""
    parameters: Collection[str] = ()
    features: Mapping[str, str] = field(default_factory=dict)
    supplied: Collection[str] = ()
    groups: Collection[str] = ()
    """These are not among `names`, since only some arguments take a group."""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([*self.fields, *self.parameters, *self.features, *self.supplied])
