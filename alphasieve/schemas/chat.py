"""What a chat remembers from one message to the next."""

from pydantic import Field, JsonValue

from alphasieve.schemas.record import Record


class Offer(Record):
    """What a yes would start: a request, or a question to a language model."""

    request: dict[str, JsonValue] | None = None
    question: str | None = None
    opens_holdout: bool = False
    lifts_budget: bool = False
    """The yes also lets language models be called with no budget, for the rest of the chat."""


class Conversation(Record):
    choices: dict[str, JsonValue] = Field(default_factory=dict)
    """The data, model and budget that were chosen in words. They hold until they are changed."""
    subject: str | None = None
    """The id of the result that "it" means, if that is not the latest run's."""
    offer: Offer | None = None
    needs_no_budget: bool = False
