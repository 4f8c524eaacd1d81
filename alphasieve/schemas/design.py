"""What a designer answers."""

from typing import Annotated, NamedTuple

from pydantic import Field, JsonValue, SerializeAsAny

from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.record import Instant, OpenRecord, Record, now
from alphasieve.schemas.strategy import StrategyConfig


class Idea(Record):
    """Why a strategy was tried."""

    family: str
    hypothesis: str
    """The claim about the market that it tests."""
    rationale: str
    words_used: tuple[str, ...] = ()
    recipe: dict[str, JsonValue] | None = None
    """The search designer's own account of the design, from which it breeds others."""


class Plan(OpenRecord):
    """What a design for a table configures. Each scenario has its own fields."""

    name: str = Field(min_length=1, max_length=200)


Strategy = Annotated[StrategyConfig | SerializeAsAny[Plan], Field(union_mode="left_to_right")]


class Proposal(NamedTuple):
    """A design that the search would like to run, unless it has been run already."""

    strategy: Strategy
    idea: Idea
    parent_id: str | None = None


class Design(Record):
    """What one cycle will test, and why."""

    source: str
    """`search`, `user`, or the id of a language model."""
    strategy: Strategy
    meaning: str
    """The strategy's fingerprint, which is equal for strategies that do the same."""
    idea: Idea
    parent_id: str | None = None
    brief_reading: BriefReading | None = None
    at: Instant = Field(default_factory=now)
    """Designs are made one by one, so this orders experiments however their steps overlap."""
