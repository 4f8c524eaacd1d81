"""What the coordinator can be asked to do."""

import json
import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, JsonValue, StrictBool, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from alphasieve.schemas.competition import MetricName
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.record import Record
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.scenario import GateConfig
from alphasieve.schemas.settings import SEARCH, ModelName
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.watchlist_settings import WatchlistSettings, read_watchlist_settings

MAX_BRIEF_CHARACTERS = 10_000
MAX_AMENDMENTS = 30
MAX_AMENDMENT_CHARACTERS = 1_000
MAX_CYCLES = 2_000
MIN_CYCLES = 12
"""The default `min_cycles`, for a campaign that is not told how many cycles to run."""


class _SharedOptions(Record):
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


class ResearchOptions(_SharedOptions):
    """What all requests for research share."""

    brief: str | None = Field(default=None, max_length=MAX_BRIEF_CHARACTERS)
    amendments: tuple[Annotated[str, Field(max_length=MAX_AMENDMENT_CHARACTERS)], ...] = Field(
        default=(), max_length=MAX_AMENDMENTS
    )
    """Later changes to the brief, in order, such as "short only". The later wish wins."""
    strict: StrictBool = False
    """Refuse a brief of which anything would be ignored."""
    assessor_model: ModelName | None = None
    """Default: the designer's."""
    blind: bool = False
    """Hide dates and tickers from language models, which may remember those years."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    gates: GateConfig = Field(default_factory=GateConfig)
    bypass_gates: bool = False
    fee_bps: float | None = Field(default=None, ge=0)
    slippage_bps: float | None = Field(default=None, ge=0)
    costs: dict[str, float] | None = Field(default=None, max_length=20)
    """Each replaces one field of the market's `Costs`."""
    capital: float | None = Field(default=None, gt=0)
    validation_start: date | None = None
    holdout_start: date | None = None
    workers: int | None = Field(default=None, ge=1, le=256)
    """How many steps may compute at once. It never changes a result."""
    scheduler: str | None = None
    """The address of a Dask scheduler, on whose workers training and backtests then run."""
    engine: str = "native"
    """The kind of scenario."""
    engine_env: str | None = None
    """The Python environment in which another engine is installed."""
    engine_timeout: float = Field(default=600, gt=0)

    @property
    def given_strategy(self) -> StrategyConfig | None:
        """The user's own strategy, which takes the place of a design."""
        return getattr(self, "strategy", None)

    @property
    def whole_brief(self) -> str | None:
        """The brief with its amendments, for people and language models to read."""
        if not self.amendments:
            return self.brief
        return ". ".join(part.rstrip(". ") for part in (self.brief, *self.amendments) if part)

    @property
    def is_designed(self) -> bool:
        """Whether a designer is to follow the brief. Beside a given strategy it is only a label."""
        return not (self.given_strategy or getattr(self, "experiment", None))


class ResearchRequest(ResearchOptions):
    task: Literal["research"] = "research"
    strategy: StrategyConfig | None = None
    """Run this one, and skip the designer."""
    dry_run: StrictBool = False
    """Show the strategy that would be tested, and store and spend nothing."""

    @model_validator(mode="after")
    def _changes_nothing(self) -> Self:
        if self.dry_run and (self.resume or self.refresh):
            raise ValueError("a dry run changes nothing, so it cannot resume or refresh")
        return self


class CampaignRequest(ResearchOptions):
    task: Literal["campaign"] = "campaign"
    cycles: int | None = Field(default=None, ge=1, le=MAX_CYCLES)
    minutes: float | None = Field(default=None, gt=0)
    min_cycles: int | None = Field(default=None, ge=1, le=MAX_CYCLES)
    """After so many, a book of factors that stands out from luck ends the campaign."""

    @property
    def cycles_wanted(self) -> int:
        """By default the search covers all its ideas, and a language model spends little."""
        return self.cycles or (120 if self.model == SEARCH else 20)


class CompeteRequest(CampaignRequest):
    """`data` is the competition's folder."""

    task: Literal["compete"] = "compete"  # type: ignore[assignment]
    engine: Literal["competition"] = "competition"
    target: str | None = None
    metric: MetricName | None = None
    group: str | None = None
    time: str | None = None
    out: str | None = None

    @property
    def cycles_wanted(self) -> int:
        return self.cycles or 12

    @model_validator(mode="after")
    def _whole(self) -> Self:
        lacking = [name for name in ("data", "target", "metric", "out") if not getattr(self, name)]
        if lacking and not self.resume:
            raise UsageError(
                f"This competition lacks: {', '.join(lacking).replace('data', 'folder')}.",
                Remedy(
                    "Give a folder, ",
                    Option("target"),
                    ", ",
                    Option("metric"),
                    " and ",
                    Option("out"),
                    ".",
                ),
            )
        if self.group and self.time:
            raise UsageError(
                "Folds follow groups or time, and not both.",
                Remedy("Give one of ", Option("group"), " and ", Option("time"), "."),
            )
        if self.target and self.target in (self.group, self.time):
            raise UsageError(f"{self.target!r} is the target, so it cannot also decide the folds.")
        return self


class ConfirmRequest(ResearchOptions):
    """Either a strategy, which is trained first, or a stored experiment as it stands."""

    task: Literal["confirm"] = "confirm"
    model: Literal["search"] = "search"
    bypass_gates: bool = True
    strategy: StrategyConfig | None = None
    experiment: str | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if not self.resume and (self.strategy is None) == (self.experiment is None):
            raise ValueError("give either a strategy or an experiment")
        return self


class WatchlistRequest(_SharedOptions):
    DEFAULT_DATA = "simulated"

    task: Literal["watchlist"] = "watchlist"
    exchanges: tuple[str, ...] = Field(min_length=1, max_length=12)
    as_of: str | None = None
    """An ISO 8601 date or time. Without an offset it is each exchange's own."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    min_gap: float | None = None
    min_volume: float | None = None
    min_price: float | None = None
    top: int | None = None

    @field_validator("exchanges", mode="before")
    @classmethod
    def _named_once_each(cls, given: Any) -> Any:
        listed = [given] if isinstance(given, str) else given
        if not isinstance(listed, list | tuple | set):
            return given
        names = [name.upper() for part in listed for name in re.split(r"[\s,]+", str(part))]
        if not all(re.fullmatch(r"[A-Z0-9_]{0,20}", name) for name in names):
            raise ValueError("name the exchanges with commas between them, as in NASDAQ,TSX")
        return tuple(dict.fromkeys(filter(None, names)))

    @field_validator("as_of", mode="before")
    @classmethod
    def _in_iso_form(cls, given: Any) -> str | None:
        return None if given is None else read_as_of(str(given).strip()).isoformat()

    def settled(self) -> WatchlistSettings:
        common = {"min_gap", "min_volume", "min_price", "top"}
        options = self.model_dump(include=common, exclude_none=True)
        return read_watchlist_settings(self.settings | options)


def read_as_of(text: str) -> date | datetime:
    try:
        return datetime.fromisoformat(text) if len(text) > 10 else date.fromisoformat(text)
    except ValueError as error:
        raise ValueError(
            "write a time such as 2020-03-16, 2020-03-16T09:00 or 2020-03-16T09:00-04:00"
        ) from error


Request = ResearchRequest | CampaignRequest | ConfirmRequest | WatchlistRequest

_TASKS: dict[str, type[Request]] = {
    "research": ResearchRequest,
    "campaign": CampaignRequest,
    "compete": CompeteRequest,
    "confirm": ConfirmRequest,
    "watchlist": WatchlistRequest,
}


def is_json_request(text: str) -> bool:
    """Other text with braces in it is plain words."""
    return bool(re.match(r'\s*\{\s*["}]', text))


def read_json_request(text: str) -> Request:
    try:
        return read_request(json.loads(text))
    except json.JSONDecodeError as error:
        raise UsageError(
            f"The message starts like a JSON request but is not valid JSON: {error}. "
            "Mend it, or start a brief with a word."
        ) from error


R = TypeVar("R", bound=Record)


def read_request(given: Mapping[str, Any]) -> Request:
    """Null and blank values count as not given."""
    options = {
        name: value
        for name, value in given.items()
        if value is not None and not (isinstance(value, str) and not value.strip())
    }
    task = str(options.get("task", "watchlist" if "exchanges" in options else "research"))
    if task not in _TASKS:
        raise UsageError(f"There is no task {task!r}. The tasks are {', '.join(_TASKS)}.")
    return checked(_TASKS[task], options, task)


def checked(kind: type[R], options: Mapping[str, Any], task: str) -> R:
    """The options as a record. An error names each one that is wrong."""
    try:
        return kind.model_validate(options)
    except ValidationError as error:
        faults = "; ".join(_described(fault, kind) for fault in error.errors())
        raise UsageError(f"The {task} request is not valid. {faults}.") from error


def _described(fault: ErrorDetails, request: type[Record]) -> str:
    place = ".".join(map(str, fault["loc"])) or "As a whole"
    holders: dict[object, type[Record]] = {(): request, ("gates",): GateConfig}
    holder = holders.get(fault["loc"][:-1])
    if fault["type"] == "extra_forbidden" and holder:
        return f"{place}: there is no such key. The keys are {', '.join(holder.model_fields)}"
    reason = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {reason} (got {str(fault['input'])[:40]!r})"
