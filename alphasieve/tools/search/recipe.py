"""A recipe describes a strategy by the parts that the search varies and recombines."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic import JsonValue
from pydantic_core import to_json

from alphasieve.schemas.brief import Side
from alphasieve.schemas.model import ClassLabel, NetworkKind
from alphasieve.schemas.record import Record

Scale = Literal["short", "medium", "long"]


class Steps(NamedTuple):
    """A parameter's range and step. Whole numbers stay whole, and equal ends give one value."""

    low: int | float
    high: int | float
    step: int | float

    @property
    def size(self) -> int:
        return round((self.high - self.low) / self.step) + 1

    def pinned(self, value: int | float) -> "Steps":
        return Steps(value, value, self.step)

    def up_to(self, most: int | float) -> "Steps":
        """Without the values above `most`, though the lowest always stays."""
        steps = int(max(0, min(self.high, most) - self.low) // self.step)
        return Steps(self.low, self.low + steps * self.step, self.step)


class Clause(Record):
    """One pattern. The first of a recipe says which way to trade; a second says when."""

    pattern: str
    fade: bool = False
    """Trade against the pattern; for a second clause without a direction, in its absence."""
    scale: Scale | None = None
    absolute: bool = False
    """Measure moves against the training window's volatility, and not the recent one."""
    operand: str | None = None
    """The field or the leading symbol that the pattern reads."""


class ModelChoice(Record):
    """The model that a recipe trains, and what it learns to predict."""

    kind: NetworkKind
    label: ClassLabel = "forward_return"
    horizon: int
    walk_forward: bool = False


class Recipe(Record):
    """It is stored in `Idea.recipe`, so its field names stay and a new field needs a default."""

    clauses: tuple[Clause, ...]
    """The patterns to trade. If there is a learner, they are its inputs."""
    symbols: tuple[str, ...]
    """If this is empty, every symbol is traded."""
    timeframes: tuple[str, ...]
    """It trades on the first, and the others must agree."""
    side: Side
    axes: dict[str, Steps]
    """The range of each parameter. Names of the second clause end in `_2`, and so on."""
    rebalance: Literal["daily", "weekly", "monthly"] | None = None
    """This is set only for a ranked portfolio."""
    learner: ModelChoice | None = None


def recipe_key(recipe: Recipe | Mapping[str, JsonValue]) -> str:
    """Identify a recipe, whatever the order of its keys and whichever release stored it."""
    return _canonical(to_json(recipe))


@lru_cache(maxsize=4_096)  # each design of a campaign reads the recipes of all earlier ones
def _canonical(text: bytes) -> str:
    return json.dumps(Recipe.model_validate_json(text).model_dump(mode="json"), sort_keys=True)


def numbered(name: str, position: int) -> str:
    return f"{name}_{position + 1}" if position else name
