"""What every request to the coordinator has."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, StrictBool

from alphasieve.schemas.record import Record

SEARCH = "search"
"""The name that stands for no language model."""

ModelName = Annotated[
    str, AfterValidator(lambda name: SEARCH if name.strip().lower() == SEARCH else name.strip())
]


class Task(Record):
    """`data` and `model` default to the settings."""

    DEFAULT_DATA: ClassVar[str | None] = None
    """In place of the settings' own default."""

    task: str
    data: str | None = None
    model: ModelName | None = None
    budget: float | None = Field(default=None, ge=0)
    """US dollars for the whole operation."""
    refresh: StrictBool = False
    """Bring the dataset up to date from its vendors first."""
    resume: str | None = None
    """The id of an operation to go on with. Its own request then applies."""
