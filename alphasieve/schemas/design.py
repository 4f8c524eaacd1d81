"""What a brief asks for, and what a designer answers."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field, JsonValue, SerializeAsAny

from alphasieve.schemas.extensible import CLOSED, Extensible
from alphasieve.schemas.record import Instant, Record, now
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


class Plan(Extensible):
    """What a design configures, where that is not a trading strategy."""

    name: str = Field(min_length=1, max_length=200)


AnyStrategy = Annotated[StrategyConfig | SerializeAsAny[Plan], Field(union_mode="left_to_right")]


class Proposal(NamedTuple):
    strategy: AnyStrategy
    idea: Idea
    parent_id: str | None = None


class AnyDesign(Extensible):
    source: str
    """`search`, `user`, or the id of a language model."""
    strategy: AnyStrategy
    meaning: str
    """Equal for strategies that mean the same."""
    idea: Idea
    parent_id: str | None = None
    at: Instant = Field(default_factory=now)
    """Designs are made one by one, so this orders experiments however their steps overlap."""


class Design(AnyDesign):
    model_config = CLOSED

    strategy: StrategyConfig
