"""A book combines a pool of factors in a model, and holds its prediction as weights.

It is rendered as an ordinary strategy file, in which every factor's formula can be read.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from alphasieve.schemas.factors import Grid, Pool
from alphasieve.schemas.model import MOST_INPUTS, PartKind
from alphasieve.schemas.record import Record
from alphasieve.schemas.strategy import BOOK, StrategyConfig
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.checks.look_ahead import leak_in
from alphasieve.tools.data.market import Market
from alphasieve.tools.factors.library import Vocabulary, vocabulary_of
from alphasieve.tools.factors.screen import VOLATILITY, exposure_formula
from alphasieve.tools.formulas import members_of
from alphasieve.tools.formulas.market_value import MARKET_VALUE
from alphasieve.tools.search.space import SearchSpace

LEAST_RANKED = 30
LEAST_POOLED = 8
"""The symbols that a usual day must have: to rank them, and to pool the timing of futures."""

_LEAST_TRAINING_DAYS = 750
_LEAST_VALIDATION_DAYS = 120
_LEAST_GROUP = 6  # symbols on average
_MOST_INPUT_VALUES = 200_000_000  # 0.8 GB
_LEAST_INPUTS = 8
_YEAR = 250
_BAND = 0.2  # of the average weight
_BETA = "beta(returns(close, 1), cs_mean(returns(close, 1)), 120)"
_OWN_FEATURES = ("book_risk", "book_forecast", "book_score")


@dataclass(frozen=True, eq=False)
class BookSpace:
    """What the data and the brief leave to the search for a book."""

    vocabulary: Vocabulary
    symbols: tuple[str, ...]
    """Those that the brief names. If it names none, every symbol is traded."""
    breadth: int
    """The number of members on a usual day."""
    bars: int
    """Of all members together."""
    long_only: bool
    group: str | None

    @property
    def pooled(self) -> bool:
        return self.vocabulary.pooled

    @property
    def has_styles(self) -> bool:
        """Whether a book can be cleared of size or of groups."""
        return MARKET_VALUE in self.vocabulary.units or self.group is not None

    @property
    def most_inputs(self) -> int:
        return min(max(_MOST_INPUT_VALUES // self.bars, _LEAST_INPUTS), MOST_INPUTS)

    def factors_of(self, pool: Pool, grid: Grid | None = None) -> dict[str, str]:
        """The formulas by name. If they would not fit in memory, those with the largest gains."""
        factors = [*pool.known, *pool.mined, *(pool.grids.get(grid, ()) if grid else ())]
        strongest = sorted(factors, key=lambda factor: -(factor.gain or 0))
        kept = {factor.name for factor in strongest[: self.most_inputs]}
        return {factor.name: factor.formula for factor in factors if factor.name in kept}


def book_space(research: Market, space: SearchSpace) -> BookSpace | None:
    """`None` if the universe is too small to mine, or the brief asks for something else."""
    data, brief = space.environment, space.brief
    pooled = data.venue.market in ("futures", "fx")
    least = LEAST_POOLED if pooled else LEAST_RANKED
    is_suited = (
        data.timeframes[0] == str(DAILY)
        and not data.portfolios_only
        and len(space.symbols) >= least
        and data.training_days >= _LEAST_TRAINING_DAYS
        and data.validation_days >= _LEAST_VALIDATION_DAYS
    )
    if not (is_suited and space.leaves_room_for_books):
        return None
    panel = research.panel(DAILY, brief.symbols or research.symbols_at(DAILY))
    counts = (panel.present & members_of(panel)).sum(axis=1)
    if np.count_nonzero(counts[: -data.validation_days] >= least) < _LEAST_TRAINING_DAYS:
        return None
    breadth = max(int(np.median(counts[-data.validation_days :])), least)
    # A model would lean on a column that leaks, and then every book would fail its checks.
    honest = [name for name in data.fields if not leak_in(panel, name)]
    return BookSpace(
        vocabulary=vocabulary_of(research, data.but(fields=honest), pooled),
        symbols=brief.symbols,
        breadth=breadth,
        bars=int(counts.sum()),
        long_only=space.side == "long",
        group=_group(research, breadth),
    )


def _group(market: Market, breadth: int) -> str | None:
    for name in ("sector", "industry"):
        labels = {profile.group(name) for profile in market.profiles.values()} - {None}
        if 1 < len(labels) <= breadth / _LEAST_GROUP:
            return name
    return None


class Book(Record):
    """The choices that the search varies. They are kept in the strategy's metadata."""

    kinds: tuple[PartKind, ...] = ("ridge",)
    label: Literal["zscore", "rank", "scaled_return"] = "zscore"
    horizon: int = 5
    half_life: int = 3
    """Of the average that smooths the prediction, in bars. 0 leaves it as it is."""
    neutral: Literal["none", "market", "styles"] = "styles"
    """What the prediction is cleared of. Styles are beta, size and the group."""
    risk_scaled: bool = True
    """Calm symbols get more."""
    tilt: float = 2.0
    """Long only: how many average weights are added for one deviation of the score."""
    picks: bool = False
    """Hold only the best fifth, each until it leaves the best two fifths."""
    delay: int = 0
    """Bars to wait, which takes away whatever only the latest print would earn."""
    grid: Grid | None = None
    """What it adds to the pool's factors. Ridge then shrinks it much more."""
    mined: bool = True
    """If not, no return chose any of its factors, so every year of its walk forward is evidence."""


def book_of(strategy: StrategyConfig) -> tuple[Book, dict[str, str]] | None:
    """The choices and the factors of a strategy that was rendered here."""
    if not (strategy.is_book and isinstance(kept := strategy.metadata.get(BOOK), dict)):
        return None
    factors = {name: text for name, text in strategy.features.items() if name not in _OWN_FEATURES}
    return Book.model_validate(kept), factors


def render_book(book: Book, factors: Mapping[str, str], space: BookSpace) -> StrategyConfig:
    draft = _pooled(book, space) if space.pooled else _across_symbols(book, space)
    return StrategyConfig.model_validate(
        draft
        | {
            "name": _name(book, factors),
            "type": "factors",
            "description": describe_book(book, factors, space),
            "symbols": space.symbols or None,
            "timeframe": str(DAILY),
            "features": {**factors, **draft["features"]},
            "model": _model(book, list(factors), space),
            "metadata": {BOOK: book.model_dump(mode="json")},
        }
    )


def describe_book(book: Book, factors: Mapping[str, str], space: BookSpace) -> str:
    aim = "time each market" if space.pooled else "foresee which symbols will do best"
    return (
        f"{len(factors)} factors, combined by {' and '.join(book.kinds)}, {aim} over "
        f"{book.horizon} days."
    )


def _name(book: Book, factors: Mapping[str, str]) -> str:
    words = [
        f"{len(factors)}_factors",
        *book.kinds,
        "rank" if book.label == "rank" else "",
        f"{book.horizon}d",
        f"smoothed{book.half_life}" if book.half_life else "",
        {"none": "", "market": "hedged", "styles": "neutral"}[book.neutral],
        "scaled" if book.risk_scaled else "",
        "picks" if book.picks else "" if book.tilt == Book().tilt else f"tilt{book.tilt:g}",
        "delayed" if book.delay else "",
        "" if book.mined else "all_years",
    ]
    return "book_of_" + "_".join(filter(None, words))


def _model(book: Book, names: list[str], space: BookSpace) -> dict[str, Any]:
    is_ensemble = len(book.kinds) > 1
    model: dict[str, Any] = {
        "kind": "ensemble" if is_ensemble else book.kinds[0],
        "kinds": book.kinds if is_ensemble else None,
        "inputs": [exposure_formula(name, pooled=True) for name in names]
        if space.pooled
        else names,
        "normalize": "none" if space.pooled else "rank",
        "missing": "fill",
        "label": {"kind": book.label, "horizon": book.horizon},
        "refit_every": _YEAR if book.kinds == ("ridge",) else 2 * _YEAR,  # the others are slow
        "mined": book.mined,
    }
    # Returns are nearly all noise, so a tail is too short to choose these settings by.
    if "ridge" in book.kinds:
        model["ridge"] = {"penalty": 2 if book.grid else 0.1}
    if "trees" in book.kinds:
        model["trees"] = {"rounds": 120, "learning_rate": 0.06, "leaf_rows": 1_000}
    return model


def _smoothed(forecast: str, book: Book) -> str:
    forecast = f"lag({forecast}, {book.delay})" if book.delay else forecast
    if not book.half_life:
        return forecast
    return f"ewm({forecast}, {1 - 0.5 ** (1 / book.half_life):.2g})"


def _pooled(book: Book, space: BookSpace) -> dict[str, Any]:
    """Each market is held by its forecast over its volatility, and the whole at a steady risk."""
    score = _smoothed("prediction", book)
    return {
        "features": {"book_risk": VOLATILITY, "book_score": score},
        "logic": {
            "weight": f"{'max(book_score, 0)' if space.long_only else 'book_score'} / book_risk",
            "rebalance": "daily",
        },
        "portfolio": {
            "volatility_target": 0.1,
            "max_weight": 2,
            "max_leverage": 10,
            "band": float(f"{_BAND / space.breadth:.2g}"),
        },
    }


def _across_symbols(book: Book, space: BookSpace) -> dict[str, Any]:
    features = {"book_forecast": _smoothed("cs_zscore(prediction)", book)}
    score = "book_forecast"
    if book.risk_scaled:
        # The floor keeps a stock that a bid has pinned from taking over the book.
        features["book_risk"] = f"clip(coalesce({VOLATILITY} / cs_mean({VOLATILITY}), 1), 0.5, 3)"
        score = "book_forecast / book_risk"
    if book.neutral != "none":
        score = f"neutralize({score}, {', '.join(_exposures(book, space))})"
    features["book_score"] = f"clip(cs_zscore({score}), -3, 3)"
    gross = 1 if space.long_only else 2
    logic: dict[str, Any] = {"rebalance": "daily"}
    if book.picks:
        sides = {"top": "20%", "bottom": None if space.long_only else "20%"}
        logic |= {"rank_by": "book_score", "keep_within": "40%", **sides}
    else:
        logic["weight"] = (
            f"max(1 + {book.tilt:g} * book_score, 0)" if space.long_only else "book_score"
        )
    band = float(f"{_BAND * gross / space.breadth * (5 if book.picks else 1):.2g}")
    return {"features": features, "logic": logic, "portfolio": {"gross": gross, "band": band}}


def _exposures(book: Book, space: BookSpace) -> list[str]:
    """Each has a value wherever the score has, so that no symbol drops out for lack of one."""
    exposures = [f"coalesce({_BETA}, 1)"]
    if book.neutral == "styles":
        size = MARKET_VALUE if MARKET_VALUE in space.vocabulary.units else None
        exposures += [f"coalesce(rank({size}), 0.5)"] if size else []
        exposures += [space.group] if space.group else []
    return exposures
