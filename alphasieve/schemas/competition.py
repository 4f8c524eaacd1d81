"""The records of a prediction competition."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Discriminator, Field, Tag, model_validator

from alphasieve.schemas.design import Plan
from alphasieve.schemas.llm import Feature, Reasoning, Reply
from alphasieve.schemas.model import NetworkSpec
from alphasieve.schemas.record import Record

MetricName = Literal["rmse", "mae", "auc", "logloss", "accuracy", "spearman"]


class Rules(Record):
    target: str
    metric: MetricName
    group: str | None = None
    """The column whose equal values stay on one side of every split."""
    time: str | None = None
    """The column by which only earlier rows may predict later ones."""

    @property
    def folds(self) -> str:
        return "by-time" if self.time else "grouped" if self.group else "stratified"


class TreeSpec(Record):
    """Gradient-boosted trees."""

    kind: Literal["trees"] = "trees"
    rounds: int = Field(default=500, ge=1, le=2_000)
    """The most trees for each output. A held-back tail decides how many are kept."""
    leaves: int = Field(default=15, ge=2, le=256)
    leaf_rows: int = Field(default=20, ge=1, le=10_000)
    """The fewest rows in a leaf."""
    learning_rate: float = Field(default=0.05, gt=0, le=1)
    input_share: float = Field(default=0.5, gt=0, le=1)
    """Of the inputs, drawn afresh for each split."""


def _family(model: Any) -> str:
    kind = model.get("kind") if isinstance(model, dict) else getattr(model, "kind", None)
    return "trees" if kind == "trees" else "network"


Learner = Annotated[
    Annotated[NetworkSpec, Tag("network")] | Annotated[TreeSpec, Tag("trees")],
    Discriminator(_family),
]


class Predictor(Plan):
    """A design. Every usable column is an input already."""

    model_config = ConfigDict(extra="forbid")

    features: dict[str, str] = Field(default_factory=dict, max_length=100)
    """Further inputs, as formulas."""
    categories: tuple[str, ...] = ()
    """Numeric columns that are also read as categories."""
    knots: int = Field(default=0, ge=0, le=31)
    """How often the line through each numeric column may bend."""
    model: Learner = Field(default_factory=lambda: NetworkSpec(kind="linear"))

    @model_validator(mode="after")
    def _rows_have_no_order(self) -> Self:
        if self.model.kind == "gru":
            raise ValueError("a GRU reads sequences, and a table has none. Use kind: mlp or trees")
        return self


LINEAR = Predictor(name="linear")
"""The baseline."""


class Choice(Record):
    """What cross-validation chooses for a predictor."""

    penalty: float
    """The linear model's ridge penalty."""
    share: float = 0
    """The weight of the network or the trees in their blend with the linear model."""


class Scores(Record):
    """The metric for a predictor and for the two baselines, where the rows define it."""

    value: float | None
    linear: float | None
    uninformed: float | None


class Fold(Scores):
    fold: int
    training_rows: int
    rows: int


class ModelReply(Reply):
    kind: Literal["linear", "mlp", "trees"]
    hidden: list[int] | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    leaves: int | None = None
    leaf_rows: int | None = None


class PredictorReply(Reasoning):
    """A `Predictor` in the shape that every provider of language models can be held to."""

    name: str
    features: list[Feature]
    categories: list[str]
    knots: int
    model: ModelReply
