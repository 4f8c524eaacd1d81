"""The replies that language models are asked for.

All providers must accept these as schemas, so they hold no dicts, tuples or bounds, and at most
16 unions, which is Claude's limit. That is why most optional texts are left empty, and not null.
What a reply means is checked here, not by the provider.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from alphasieve.schemas.model import LabelKind, ModelKind, Normalization
from alphasieve.schemas.strategy import Rebalance

Family = Literal[
    "trend", "reversal", "breakout", "volume", "volatility", "calendar", "cross_section", "fields",
    "other",
]  # fmt: skip


class Reply(BaseModel):
    """Keys that were not asked for are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True, str_strip_whitespace=True)


def _texts(given: Any) -> Any:
    """A list of texts, also from one text or from objects that each hold one."""
    texts = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(texts, list):
        return texts
    keys = ("text", "statement", "field", "name")
    texts = [next((t[k] for k in keys if k in t), t) if isinstance(t, dict) else t for t in texts]
    return [text for text in texts if not isinstance(text, str) or text.strip()]


Texts = Annotated[list[str], BeforeValidator(_texts)]


class FieldChoice(Reply):
    idea: str = ""
    fields: Texts


class FactorProposal(Reply):
    hypothesis: str
    formula: str


class FactorProposals(Reply):
    factors: list[FactorProposal]


class ParameterReply(Reply):
    name: str
    default: float
    range: list[float] | None = None
    step: float | None = None


class Feature(Reply):
    name: str
    formula: str


class Label(Reply):
    kind: LabelKind = "forward_return"
    horizon: int = 5
    cross_sectional: bool = False


class ModelReply(Reply):
    kind: ModelKind = "mlp"
    inputs: list[str]
    label: Label = Label()
    normalize: Normalization = "none"
    refit_every: int | None = None


class RulesReply(Reply):
    entry: str | None = None
    exit: str | None = None
    short_entry: str | None = None
    short_exit: str | None = None
    entry_stop: str = ""
    entry_limit: str = ""
    short_entry_stop: str = ""
    short_entry_limit: str = ""


class HoldingsReply(Reply):
    rank_by: str = ""
    weight: str = ""
    filter: str | None = None
    top: str = ""
    bottom: str = ""
    keep_within: str = ""
    rebalance: Rebalance = "weekly"


class Sizing(Reply):
    name: Literal["gross", "volatility_target", "max_weight", "max_leverage", "band", "trade_rate"]
    value: str


class Constraint(Reply):
    name: Literal[
        "stop_loss", "take_profit", "trailing_stop", "max_position_size", "min_holding_days",
        "max_holding_bars",
    ]  # fmt: skip
    value: str


class Reasoning(Reply):
    hypothesis: str = ""
    rationale: str = ""
    parent: str | None = None


class Departure(Reply):
    phrase: str
    reason: str = "It gave no reason."


class Account(Reply):
    """What a designer says of how it follows the brief."""

    declined: str = ""
    followed: Texts = []
    departures: list[Departure] = []


class DesignReply(Account, Reasoning):
    """The reasoning comes first, so that it is written first. The rest is a strategy file."""

    name: str
    type: Family = "other"
    symbols: list[str] = []
    timeframe: str | None = None
    parameters: list[ParameterReply] = []
    features: list[Feature] = []
    model: ModelReply | None = None
    logic: RulesReply | HoldingsReply
    portfolio: list[Sizing] = []
    constraints: list[Constraint] = []


class AssessmentReply(Reply):
    observations: Texts
    hypotheses: Texts = []


class Lookup(Reply):
    tool: Literal["experiment", "latest", "best", "glossary"]
    argument: str = ""


class AnswerReply(Reply):
    """Either what to look up first, or the answer."""

    lookups: list[Lookup] = []
    answer: str = ""
