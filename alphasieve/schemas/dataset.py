"""What a dataset holds besides its bars, and what the `data` commands report."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field
from pydantic_core import to_json

from alphasieve.schemas.record import Record
from alphasieve.schemas.venue import MarketKind, Venue

FORMAT = 1
NEWEST_FORMAT = 2
"""A dataset is stored in this format only if it has something that format 1 cannot hold."""

ReportFrequency = Literal["daily", "monthly", "quarterly", "annual"]
VendorName = Literal["yahoo", "eodhd", "finlab"]
FileName = Annotated[str, Field(pattern=r"^[a-z]+-[0-9a-f]+\.parquet$")]


class FieldInfo(Record):
    frequency: Literal["bar"] | ReportFrequency
    written: str
    """The name as the source wrote it, such as `fundamental_features:ROE稅後`."""


class Profile(Record):
    """What is known of a company. It has no date, so it describes the company as it is today.

    Attributes:
        groups: The further text columns of the table of profiles, such as a country, by name.

    Example:
        >>> profile = Profile(sector="Energy", groups={"country": "Canada"})
        >>> profile.group("sector"), profile.group("country"), profile.group("industry")
        ('Energy', 'Canada', None)
    """

    name: str | None = None
    exchange: str | None = None
    sector: str | None = None
    industry: str | None = None
    shares: float | None = None
    market_cap: float | None = None
    groups: dict[str, str] = Field(default_factory=dict)

    def group(self, name: str) -> str | None:
        """The company's group under one heading, or None if the profile does not say.

        Args:
            name: `sector`, `industry`, `exchange`, or the name of another text column.
        """
        standard = {"sector": self.sector, "industry": self.industry, "exchange": self.exchange}
        return standard[name] if name in standard else self.groups.get(name)


class Subscription(Record):
    """What a dataset fetches from a vendor, and fetches again when it is refreshed."""

    vendor: VendorName
    symbols: tuple[str, ...] = ()
    """As the vendor spells them. An empty list asks finlab for every stock."""
    timeframe: str = "1d"
    start: date | None = None
    fields: tuple[str, ...] = ()
    profiles: bool = False
    news: bool = False


class VendorFields(Record):
    """The names that a vendor offers."""

    format: int = FORMAT
    listed_on: date
    fields: tuple[str, ...]
    warnings: tuple[str, ...] = ()


class StoredBars(Record):
    file: FileName
    timeframe: str
    symbols: tuple[str, ...]
    rows: int


class StoredField(Record):
    file: FileName
    written: str
    source: str
    frequency: ReportFrequency
    market_wide: bool = False


class Manifest(Record):
    """One version of a stored dataset: its `dataset.json`."""

    format: int = FORMAT
    version: int
    fingerprint: str
    venue: Venue
    inferred: bool
    markets: dict[str, MarketKind]
    references: tuple[str, ...]
    bars: tuple[StoredBars, ...]
    headers: dict[str, str]
    fields: dict[str, StoredField]
    news: FileName | None
    profiles: dict[str, Profile]
    subscriptions: tuple[Subscription, ...]
    warnings: tuple[str, ...]
    """What was assumed or left out while the sources were read and cleaned."""
    suspicions: tuple[str, ...]
    """The quality warnings about this version as a whole."""
    closes_only: tuple[str, ...] = ()
    venues: dict[str, Venue] = Field(default_factory=dict)

    @property
    def least_format(self) -> int:
        """The oldest format that holds all of this."""
        is_newer = (
            self.closes_only
            or self.venues
            or "futures" in self.markets.values()
            or any(profile.groups for profile in self.profiles.values())
            or any(field.market_wide for field in self.fields.values())
        )
        return NEWEST_FORMAT if is_newer else FORMAT

    def as_json(self) -> str:
        """The text to store. Fields at their defaults are left out, since format 1 lacks some."""
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return to_json({"format": self.format} | fields, indent=1).decode()

    @property
    def files(self) -> set[str]:
        tables = {part.file for part in self.bars} | {f.file for f in self.fields.values()}
        return tables | ({self.news} if self.news else set())


class Bar(Record):
    symbol: str
    time: str
    open: float | None
    """None where the symbol has closes alone, as are the high and the low."""
    high: float | None
    low: float | None
    close: float
    volume: float | None


class DatasetEntry(Record):
    name: str
    version: int | None
    """Counts the changes to a stored dataset. Files and built-in data have none."""
    fingerprint: str
    market: MarketKind
    simulated: bool = False
    symbols: tuple[str, ...]
    """Every symbol that has bars, including the references."""
    timeframes: tuple[str, ...]
    rows: int


class DatasetSummary(DatasetEntry):
    market_inferred: bool
    calendar: str | None
    timezone: str
    calendars: dict[str, int] = Field(default_factory=dict)
    """How many symbols keep each calendar. A market's name stands in where it has none."""
    references: tuple[str, ...]
    first: Bar | None
    last: Bar | None
    fields: dict[str, FieldInfo]
    profiles: int
    headlines: int
    closes_only: tuple[str, ...] = ()
    """The symbols that have no open, high or low."""
    groups: tuple[str, ...] = ()
    """The text columns of the profiles, such as `sector`."""
    warnings: tuple[str, ...]


class Addition(DatasetSummary):
    """A dataset after `data add` or `data fetch`, and what that did to it."""

    changed: bool
    rows_added: int
    rows_replaced: int
    failed: dict[str, str] = Field(default_factory=dict)
    """The symbols that a vendor did not deliver, and why."""
