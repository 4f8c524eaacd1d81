"""The `model` block of a strategy, and what training it reports."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, ValidationError, model_validator

from alphasieve.schemas.record import Record

NetworkKind = Literal["linear", "mlp", "gru"]
PartKind = Literal[NetworkKind, "ridge", "trees"]
ModelKind = Literal[PartKind, "ensemble"]
ClassLabel = Literal["forward_return", "triple_barrier", "zigzag"]
LabelKind = Literal[ClassLabel, "return", "scaled_return", "rank", "zscore"]
Normalization = Literal["none", "rank", "zscore"]
_Width = Annotated[int, Field(ge=1, le=256)]

_HIDDEN: dict[str, tuple[int, ...]] = {"mlp": (32, 16), "gru": (12,)}
_SEEDS = {"mlp": 4, "gru": 2}
_ENSEMBLE: tuple[PartKind, ...] = ("ridge", "trees")
_LOOKBACK = 8
MOST_INPUTS = 256
_MOST_ACTIVATIONS = 4_000_000  # keeps one step under a second and a few hundred megabytes


class LabelSpec(Record):
    """What a model learns to foresee.

    `forward_return`, `triple_barrier` and `zigzag` sort a bar into up, flat or down. The others are
    values to regress on: the forward `return`, the `scaled_return` in units of the symbol's
    volatility, or the return's `rank` or `zscore` among the symbols.
    """

    kind: LabelKind = "forward_return"
    horizon: int = Field(default=5, ge=1, le=1_000)
    """In bars."""
    threshold: float | None = Field(default=None, ge=0, lt=1)
    """A fraction of the price: the flat band, the barriers' distance or the zigzag's reversal.

    Unset, the band is empty and the other two are the volatility over `horizon` bars.
    """
    cross_sectional: bool = False
    """The return is measured from the median of the symbols at that time."""

    @property
    def has_classes(self) -> bool:
        return self.kind in get_args(ClassLabel)

    @property
    def compares_symbols(self) -> bool:
        return self.cross_sectional or self.kind in ("rank", "zscore")

    @model_validator(mode="after")
    def _fit_the_kind(self) -> Self:
        follows_path = self.kind in ("triple_barrier", "zigzag")
        if follows_path and self.cross_sectional:
            raise ValueError(
                f"a {self.kind} label cannot be cross_sectional. Use kind: forward_return"
            )
        if follows_path and self.threshold == 0:
            raise ValueError(
                f"a {self.kind} label needs a threshold above 0. Give a fraction such as 0.02, "
                "or leave it out to follow each symbol's volatility"
            )
        if not self.has_classes and self.threshold is not None:
            raise ValueError(
                f"a {self.kind} label has no threshold. Remove it, or use kind: forward_return"
            )
        return self


class RidgeSettings(Record):
    """How a ridge regression is fitted."""

    penalty: float | None = Field(default=None, ge=1e-6, le=1_000)
    """Added to the diagonal of the inputs' correlations. Unset, the held-back tail chooses it."""


class TreeSettings(Record):
    """How gradient-boosted trees are grown."""

    rounds: int | None = Field(default=None, ge=1, le=2_000)
    """How many trees. Unset, the held-back tail chooses."""
    leaves: int = Field(default=31, ge=2, le=256)
    leaf_rows: int = Field(default=200, ge=1, le=100_000)
    """The fewest rows in a leaf."""
    learning_rate: float = Field(default=0.05, gt=0, le=1)
    input_share: float = Field(default=0.3, gt=0, le=1)
    """Of the inputs, drawn afresh for each tree."""


class _NetworkSettings(Record):
    kind: ModelKind = "mlp"
    hidden: tuple[_Width, ...] | None = Field(default=None, min_length=1, max_length=4)
    """The width of each hidden layer. A GRU's first is the size of its state."""
    lookback: int | None = Field(default=None, ge=2, le=128)
    """How many bars a GRU reads for one prediction."""
    seeds: int | None = Field(default=None, ge=1, le=16)
    """How many networks are trained together and averaged."""
    epochs: int = Field(default=30, ge=1, le=200)
    epoch_rows: int = Field(default=32_768, ge=1_024, le=1_000_000)
    """An epoch ends once it has read this many rows. A GRU reads `lookback` for each example."""
    patience: int = Field(default=5, ge=1, le=200)
    """Training stops after this many epochs without a better loss on the held-back tail."""
    batch_size: int = Field(default=256, ge=16, le=4_096)
    learning_rate: float = Field(default=0.005, gt=0, le=1)
    weight_decay: float = Field(default=0.01, ge=0, le=1)

    @property
    def widths(self) -> tuple[int, ...]:
        return self.hidden or _HIDDEN.get(self.kind, ())

    @property
    def members(self) -> int:
        return self.seeds or _SEEDS.get(self.kind, 1)

    @property
    def window(self) -> int:
        """The rows behind one prediction."""
        return self.lookback or (_LOOKBACK if self.kind == "gru" else 1)


class NetworkSpec(_NetworkSettings):
    """A network and how it is trained, whatever it is fed. An unset size follows the kind."""

    kind: NetworkKind = "mlp"

    @model_validator(mode="after")
    def _fit_the_kind(self) -> Self:
        if self.kind == "linear" and self.hidden:
            raise ValueError("a linear model has no hidden layers. Remove hidden, or use kind: mlp")
        if self.kind != "gru" and self.lookback:
            raise ValueError("only a GRU has a lookback. Remove lookback, or use kind: gru")
        self.limit_step(sum(self.widths), "the sum of hidden")
        return self

    def limit_step(self, width: int, name: str) -> None:
        size = self.members * self.batch_size * self.window * width
        if size > _MOST_ACTIVATIONS:
            raise ValueError(
                f"seeds x batch_size x lookback x {name} is {size:,}, and the limit is "
                f"{_MOST_ACTIVATIONS:,}. Lower one of them"
            )


class ModelSpec(_NetworkSettings):
    """The `model` block. Its output is the feature `prediction`.

    That is P(up) - P(down) for a label with classes, and otherwise the label's expected value.
    """

    inputs: tuple[str, ...] = Field(min_length=1, max_length=MOST_INPUTS)
    label: LabelSpec = Field(default_factory=LabelSpec)
    refit_every: int | None = Field(default=None, ge=1)
    """Bars between walk-forward refits. Unset, research fits once, on the training window."""
    kinds: tuple[PartKind, ...] | None = Field(default=None, min_length=2)
    """The kinds whose predictions an ensemble averages. Unset, they are ridge and trees."""
    normalize: Normalization = "none"
    """Replaces each input by its rank or z-score among the members, on each bar."""
    missing: Literal["drop", "fill"] | None = None
    """Whether a bar needs every input, or half of them. Unset, only networks need every one."""
    ridge: RidgeSettings | None = None
    trees: TreeSettings | None = None
    mined: bool = False
    """The inputs were chosen on the training window, so research judges it on later bars alone."""

    @property
    def part_kinds(self) -> tuple[PartKind, ...]:
        return (self.kinds or _ENSEMBLE) if self.kind == "ensemble" else (self.kind,)

    @property
    def uses_up_training(self) -> bool:
        """Whether its predictions in the training window rest on that window's own returns."""
        return self.mined or not self.refit_every

    @property
    def is_network(self) -> bool:
        return self.kind in get_args(NetworkKind)

    @property
    def regresses(self) -> bool:
        """Only a network alone classifies. The others regress on a class as -1, 0 or 1."""
        return not (self.is_network and self.label.has_classes)

    @property
    def fills(self) -> bool:
        return self.missing == "fill" if self.missing else not self.is_network

    @property
    def window(self) -> int:
        """The rows behind one prediction."""
        return self.network("gru").window if "gru" in self.part_kinds else 1

    def network(self, kind: NetworkKind) -> NetworkSpec:
        """The network of one kind. In an ensemble, it takes only the sizes that its kind has."""
        settings = {name: getattr(self, name) for name in NetworkSpec.model_fields}
        if kind == "linear" and {"mlp", "gru"} & set(self.part_kinds):
            settings["hidden"] = None
        if kind != "gru" and "gru" in self.part_kinds:
            settings["lookback"] = None
        return NetworkSpec(**settings | {"kind": kind})

    @model_validator(mode="after")
    def _fit_the_kinds(self) -> Self:
        if self.kinds and self.kind != "ensemble":
            raise ValueError("only an ensemble has kinds. Remove kinds, or use kind: ensemble")
        kinds = self.part_kinds
        if len(set(kinds)) < len(kinds):
            raise ValueError("kinds names a kind twice. Name each kind once")
        for name in ("ridge", "trees"):
            if getattr(self, name) and name not in kinds:
                raise ValueError(f"the model has no {name}. Remove {name}, or use kind: {name}")
        networks = [kind for kind in get_args(NetworkKind) if kind in kinds]
        for kind in networks:
            try:
                self.network(kind).limit_step(len(self.inputs), "the number of inputs")
            except ValidationError as error:
                raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
        for name, field in NetworkSpec.model_fields.items():
            if not networks and name != "kind" and getattr(self, name) != field.default:
                moves = name in TreeSettings.model_fields and "trees" in kinds
                fix = "Move it under trees" if moves else "Remove it, or use kind: mlp"
                raise ValueError(f"{name} is a setting of networks, and this model has none. {fix}")
        return self


class Score(Record):
    """How one predictor did on the validation rows."""

    accuracy: float
    """The share of rows whose likeliest class was the label, or whose sign was the label's."""
    loss: float
    """Cross-entropy or squared error, scaled so that the uninformed guess scores ln 2."""
    hit_rate: float | None
    """How often the sign of `prediction` was that of the return over `horizon` bars."""
    rank_ic: float | None
    """The mean over time of its rank correlation with that return, across 3 or more symbols."""


class PartScore(Score):
    kind: PartKind


class Baselines(Record):
    linear: Score
    """A logistic regression on the same inputs, or a ridge regression if the model regresses."""
    uninformed: Score
    """Always the share of each class among the training labels, or their mean."""


class Curves(Record):
    """Scaled losses inside the training window: before training, then after each epoch."""

    training: tuple[float, ...]
    tail: tuple[float, ...]
    best_epoch: int
    """The epoch whose weights were kept, as an index into the curves."""


class Contribution(Record):
    """What one input gives to the latest fit."""

    input: str
    share: float
    """Of the sizes of ridge's coefficients, the trees' gains, or the inputs' effect on a network.

    The shares add up to 1. An ensemble has the mean of its kinds' shares.
    """
    coefficient: float | None
    """What one deviation of the input adds to ridge's prediction, if the model has a ridge."""
    coverage: float
    """The share of the members' bars on which it has a value."""


class ModelReport(Record):
    """`test_` figures, `hit_rate` and `rank_ic` are the model's `Score` on the validation rows."""

    kind: ModelKind
    test_accuracy: float
    test_loss: float
    hit_rate: float | None
    rank_ic: float | None
    initial_loss: float
    final_loss: float
    """The scaled loss on the fitted rows: before training, and with the weights that were kept."""
    baselines: Baselines
    curves: Curves | None
    """Of a model that is one network."""
    training_rows: int
    tail_rows: int
    validation_rows: int
    fits: int
    """1, or the number of walk-forward refits. Curves and rows are those at the boundary."""
    parts: tuple[PartScore, ...] = ()
    """How each kind of an ensemble did alone."""
    penalty: float | None = None
    """Ridge's, in the latest fit."""
    rounds: int | None = None
    """The number of trees in the latest fit."""
    contributions: tuple[Contribution, ...] = ()
    """The largest share first."""
