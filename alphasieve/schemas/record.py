"""What all records have in common."""

import textwrap
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, PlainSerializer

from alphasieve.notebook import html_of

_SHOWN_CHARACTERS = 2_000

Instant = Annotated[
    AwareDatetime,
    # One width and one zone, so that the store can order instants as text.
    PlainSerializer(
        lambda at: at.astimezone(UTC).isoformat(timespec="microseconds"), str, when_used="json"
    ),
]


class Record(BaseModel):
    """Immutable, closed to unknown keys, and free of NaN, which JSON and the stores refuse."""

    # Validators are built on first use: a command pays only for the records that it touches.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, record: "Record") -> Self:
        """The same fields, checked as this kind of record."""
        if isinstance(record, cls):
            return record
        return cls.model_validate(record.model_dump(mode="json"))

    def but(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        return self.model_validate({**dict(self), **changes})

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        return f"<strong>{type(self).__name__}</strong>{html_of(self.model_dump(mode='json'))}"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(textwrap.shorten(repr(self), _SHOWN_CHARACTERS))


class OpenRecord(Record):
    """A record to which a scenario may add fields of its own. They are kept as plain JSON."""

    model_config = ConfigDict(extra="allow")


class Keyed(Record):
    """A record that the store keeps."""

    id: str


def now() -> datetime:
    return datetime.now(UTC)
