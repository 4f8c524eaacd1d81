"""Descriptions of the fields and the groups that formulas can read."""

from datetime import date
from typing import Literal, NamedTuple

from alphasieve.schemas.record import Record

Category = Literal["price", "volume", "valuation", "fundamental", "other"]
Frequency = Literal["bar", "daily", "monthly", "quarterly", "annual"]


class FieldMetadata(Record):
    """The description of one field that formulas can read.

    Attributes:
        canonical_name: The field's own name, such as `close`.
        category: The kind of figure that the field holds.
        frequency: How often the field has a new value.
        dtype: The type of the values.
        description_en: What the field means, in English.
        description_zh: What the field means, in Chinese.
        aliases: The other names that formulas may use for the field.
        valid_range: The lowest and highest sound value. `None` means that there is no bound.
        warning: What you should know before you rely on this field in this dataset.
        first_date: The first day with a value. Only `FieldValidator.fields` measures this.
        last_date: The last day with a value, likewise.
        coverage: The share of the tradable symbols' bars that have a value, likewise.

    Example:
        >>> from alphasieve import DataFieldManifest
        >>> DataFieldManifest().get_field("pe_ratio").canonical_name
        'pe'
    """

    canonical_name: str
    category: Category = "other"
    frequency: Frequency = "bar"
    dtype: str = "float64"
    description_en: str
    description_zh: str
    aliases: tuple[str, ...] = ()
    valid_range: tuple[float | None, float | None] = (None, None)
    warning: str | None = None
    first_date: date | None = None
    last_date: date | None = None
    coverage: float | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The canonical name, followed by the aliases."""
        return (self.canonical_name, *self.aliases)


class GroupMetadata(Record):
    """A text column of the profiles, such as `sector`, which sorts the symbols into groups."""

    name: str
    count: int | None = None
    """How many groups the column names. The built-in catalogue does not know."""
    ungrouped: int | None = None
    """How many tradable symbols have no value. Together they form one more group."""


class FieldCheck(NamedTuple):
    """Whether a name is valid, and names to use if it is not. It is true for a valid name."""

    is_valid: bool
    suggestions: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.is_valid
