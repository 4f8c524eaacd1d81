"""A strategy that has been checked against a dataset and is ready to run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from alphasieve.schemas.errors import ConfigParseError
from alphasieve.schemas.keys import model_part
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.formulas import symbols_in, timeframes_in
from alphasieve.tools.formulas.terms import Term
from alphasieve.tools.strategy.grid import MAX_GRID, Number, axes_of, defaults_of
from alphasieve.tools.strategy.meaning import meaning_of

ENDINGS = ("stop_loss", "take_profit", "trailing_stop", "max_holding_bars")
"""With any of these, a position outlasts its entry condition."""


@dataclass(frozen=True)
class CompiledStrategy:
    config: StrategyConfig
    symbols: tuple[str, ...]
    """Those that are traded, sorted."""
    timeframe: Timeframe
    rules: Mapping[str, Term]
    """By their keys in `logic` and `constraints`, with the parameters unbound."""
    model_inputs: tuple[Term, ...] = ()
    """Bound to the defaults."""

    @property
    def rebalance(self) -> Literal["daily", "weekly", "monthly"] | None:
        return self.config.logic.rebalance

    @cached_property
    def timeframes(self) -> tuple[Timeframe, ...]:
        """All that are read, finest first."""
        read = {Timeframe.parse(text) for term in self._terms for text in timeframes_in(term)}
        return tuple(sorted({self.timeframe, *read}))

    @cached_property
    def references(self) -> tuple[str, ...]:
        """The symbols that are read through `symbol()`, sorted."""
        return tuple(sorted({symbol for term in self._terms for symbol in symbols_in(term)}))

    @cached_property
    def defaults(self) -> Mapping[str, Number]:
        return defaults_of(self.config.parameters)

    @cached_property
    def axes(self) -> Mapping[str, tuple[Number, ...]]:
        """The values of each ranged parameter. The grid is their product, the last one fastest.

        A grid too large to sweep is refused here, so that the defaults can still be run.
        """
        if excess := grid_excess(self.config):
            raise ConfigParseError(excess)
        return {name: axis.values() for name, axis in axes_of(self.config.parameters).items()}

    @cached_property
    def meaning(self) -> str:
        """Equal for strategies that differ only in their names, spacing and order."""
        inputs = {f"input {at}": term for at, term in enumerate(self.model_inputs)}
        model = self.config.model and model_part(self.config.model)
        settings = self.symbols, str(self.timeframe), self.rebalance, model
        axes = axes_of(self.config.parameters)
        return meaning_of({**self.rules, **inputs}, self.defaults, axes, settings)

    @property
    def _terms(self) -> tuple[Term, ...]:
        return (*self.rules.values(), *self.model_inputs)


def grid_excess(config: StrategyConfig) -> str | None:
    """Why the grid cannot be swept, if it cannot."""
    sizes = {name: axis.size for name, axis in axes_of(config.parameters).items()}
    if math.prod(sizes.values()) <= MAX_GRID:
        return None
    product = " x ".join(f"{size:,} of {name}" for name, size in sizes.items())
    return (
        f"The grid ({product}) is past the limit of {MAX_GRID:,} points for a sweep. "
        "Use larger steps or narrower ranges."
    )
