"""What a chat message can ask for."""

from dataclasses import dataclass
from typing import Literal

Topic = Literal[
    "help", "status", "why", "best", "result", "rules", "holdings", "report", "chart", "data",
    "tried", "trials", "spending", "costs", "next", "watchlist", "factors",
]  # fmt: skip
Word = Literal["yes", "no", "stop", "continue", "thanks"]


@dataclass(frozen=True)
class Remark:
    """A word that steers the conversation. "ok" counts as thanks, and not as a yes."""

    word: Word


@dataclass(frozen=True)
class Question:
    text: str
    topic: Topic | None
    is_free: bool = False
    """It may ask more than the stored answer on its topic says."""


@dataclass(frozen=True)
class Definition:
    """A question on what some terms mean."""

    terms: tuple[str, ...]


@dataclass(frozen=True)
class Study:
    """Words that may be a brief. Whether they are one depends on the data."""

    brief: str
    task: Literal["research", "campaign"] = "research"
    cycles: int | None = None
    minutes: float | None = None
    tone: Literal["marked", "order", "statement", "talk"] = "statement"
    """From the surest to the least: `test: dips`, `test dips`, `dips`, `I like dips`."""
    is_dry: bool = False
    """Only show the strategy that would be tested."""


@dataclass(frozen=True)
class FollowUp:
    """The last research again, with a change if there is one."""

    change: str


@dataclass(frozen=True)
class Confirm:
    """A test on the holdout. The text may say of what."""

    text: str


@dataclass(frozen=True)
class Watchlist:
    words: str
    """Those that should name the exchanges, and perhaps a day."""


@dataclass(frozen=True)
class Factors:
    formulas: tuple[str, ...]


@dataclass(frozen=True)
class Audit:
    """A judgement of a backtest that was made elsewhere."""

    text: str


@dataclass(frozen=True)
class Choice:
    """The message only chooses the data, the model or the budget."""


Intent = (
    Remark | Question | Definition | Study | FollowUp | Confirm | Watchlist | Factors | Audit
) | Choice
