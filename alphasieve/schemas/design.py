"""What a brief asks for, and what a designer answers."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field, JsonValue, SerializeAsAny

from alphasieve.schemas.record import Instant, OpenRecord, Record, now
from alphasieve.schemas.strategy import StrategyConfig

Side = Literal["long", "short", "both"]


class ParsedBrief(Record):
    """What code can read in a brief. An empty field means that the brief does not say."""

    symbols: tuple[str, ...] = ()
    timeframes: tuple[str, ...] = ()
    """Finest first."""
    indicators: tuple[str, ...] = ()
    themes: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    """Indicators and themes that the brief rules out."""
    model: bool | None = None
    model_kind: str | None = None
    side: Side | None = None
    simple: bool = False
    stop_loss: float | None = None
    take_profit: float | None = None
    words: tuple[str, ...] = ()
    """The words of the brief that these came from."""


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
    at: Instant = Field(default_factory=now)
    """Designs are made one by one, so this orders experiments however their steps overlap."""
