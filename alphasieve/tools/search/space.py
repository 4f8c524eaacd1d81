"""The search space: which recipes the data and the brief allow, and how one is built."""

import math
from dataclasses import dataclass
from functools import cached_property

from alphasieve.schemas.brief import ParsedBrief, Side
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.scenario import Environment
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.search.patterns import FINE_SIGMAS, HOLDS, PATTERNS, SIGMAS, WINDOWS
from alphasieve.tools.search.recipe import Clause, Recipe, Scale, Steps, numbered

_MOST_POINTS = 300
_LEAST_POINTS = 150
_BAR_POINTS = 150_000_000  # symbol-bars times grid points: a sweep of about a second
_VERY_MANY_BARS, _FEW_POINTS = 10_000_000, 16  # there, one point takes about a second
_WINDOWS_IN_HISTORY = 8
_FOLLOWED_BY_BOOKS = {"phrases", "symbols", "excluded", "side", "themes", "timeframes"}
_HARD_TO_SHORT = ("china", "taiwan")


@dataclass(frozen=True)
class SearchSpace:
    """The symbols, timeframes and windows that the data and the brief leave to the search."""

    environment: Environment
    brief: ParsedBrief

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        return self.brief.symbols or self.environment.symbols

    @property
    def side(self) -> Side | None:
        """The side that is settled, by the brief or by a market that allows few short sales."""
        environment = self.environment
        is_long = environment.portfolios_only or environment.venue.market in _HARD_TO_SHORT
        return self.brief.side or ("long" if is_long else None)

    @cached_property
    def timeframes(self) -> tuple[str, ...]:
        finest = self.environment.timeframes[0]
        for wanted in self.brief.timeframes:
            if not Timeframe.parse(finest).builds(Timeframe.parse(wanted)):
                raise DataError(
                    f"The brief asks for {wanted} bars, which cannot be built from the data's "
                    f"{', '.join(self.environment.timeframes)} bars.",
                    Remedy(
                        "Ask for a slower timeframe, or pass finer data with ", Option("data"), "."
                    ),
                )
        return self.brief.timeframes or ("1d" if self.environment.portfolios_only else finest,)

    @property
    def leaves_room_for_books(self) -> bool:
        """Whether the brief asks for nothing that a book of mined factors would ignore."""
        brief = self.brief
        asked = brief.model_dump(exclude_defaults=True).keys() - _FOLLOWED_BY_BOOKS
        return not (
            asked
            or set(brief.themes) - {"cross_section"}
            or set(brief.timeframes) - {str(DAILY)}
            or brief.side == "short"
        )

    @property
    def slower_timeframes(self) -> list[str]:
        """The slower timeframes that are worth trying, if the brief names none."""
        if self.brief.timeframes:
            return []
        finest = Timeframe.parse(self.timeframes[0])
        return [
            name
            for name in ("1h", "1d")
            if finest < (slower := Timeframe.parse(name))
            and finest.builds(slower)
            and self.bars(name) >= 1_000
        ]

    def bars(self, timeframe: str) -> int:
        """About how many bars a symbol has."""
        wanted, finest = Timeframe.parse(timeframe), Timeframe.parse(self.environment.timeframes[0])
        days = self.environment.training_days + self.environment.validation_days
        if wanted.is_intraday or wanted == finest:
            return self.environment.bars * finest.seconds // wanted.seconds
        if wanted > DAILY and self.environment.venue.market != "crypto":
            days = days * 7 // 5  # weeks and months are as long as their weekends too
        return days * DAILY.seconds // wanted.seconds

    def longest_window(self, timeframe: str) -> int:
        return max(5, self.bars(timeframe) // _WINDOWS_IN_HISTORY)

    def allows(self, clause: Clause, timeframe: str) -> bool:
        pattern = PATTERNS[clause.pattern]
        if pattern.needs_volume and "volume" not in self.environment.fields:
            return False
        if {pattern.indicator, family_of(clause)} & set(self.brief.unwanted):
            return False
        windows = WINDOWS[is_fine(timeframe)]
        return clause.scale is None or windows[clause.scale].low <= self.longest_window(timeframe)

    def axes_of(self, clause: Clause, timeframe: str, position: int = 0) -> dict[str, Steps]:
        """The whole range of each of a clause's parameters."""
        pattern, fine = PATTERNS[clause.pattern], is_fine(timeframe)
        axes = dict(pattern.axes)
        if fine and not position and axes.get("level") == SIGMAS and clause.scale:
            axes["level"] = FINE_SIGMAS[clause.scale]
        if clause.scale:
            low, high, step = WINDOWS[fine][clause.scale]
            window = Steps(max(low, pattern.least_window), high, step)
            ratio = axes["ratio"].high if "ratio" in axes else 1
            axes = {"window": window.up_to(self.longest_window(timeframe) // ratio), **axes}
        return {numbered(name, position): axis for name, axis in axes.items()}

    def affordable(self, axes: dict[str, Steps], timeframe: str) -> dict[str, Steps]:
        """The grid, with steps doubled until a sweep of this much data stays quick."""
        cells = max(1, self.bars(timeframe) * len(self.symbols))
        limit = min(_MOST_POINTS, max(_LEAST_POINTS, _BAR_POINTS // cells))
        limit = _FEW_POINTS if cells > _VERY_MANY_BARS else limit
        axes = dict(axes)
        while math.prod(axis.size for axis in axes.values()) > limit:
            name = max(axes, key=lambda name: axes[name].size)
            low, _, step = axes[name]
            steps = (axes[name].size - 1) // 2
            axes[name] = Steps(low, round(low + steps * 2 * step, 6), 2 * step)
        return axes


def family_of(clause: Clause) -> str:
    pattern = PATTERNS[clause.pattern]
    return pattern.fade if clause.fade else pattern.follow


def is_fine(timeframe: str) -> bool:
    """Whether the bars are shorter than an hour."""
    return Timeframe.parse(timeframe).seconds < 3_600


def fits(recipe: Recipe, space: SearchSpace) -> bool:
    """Whether the data and the brief allow a recipe."""
    first = recipe.clauses[0]
    if space.environment.portfolios_only and not (recipe.rebalance and recipe.side == "long"):
        return False
    if space.brief.wants_portfolio and not recipe.rebalance:
        return False
    if space.brief.wants_signals and recipe.rebalance:
        return False
    side = None if recipe.learner else only_side(first)
    if side and (len(recipe.timeframes) > 1 or space.side not in (None, side)):
        return False
    return all(space.allows(clause, recipe.timeframes[-1]) for clause in recipe.clauses)


def family(recipe: Recipe) -> str:
    """The family of ideas that a recipe belongs to, such as `trend` or `model`."""
    if recipe.learner:
        return "model"
    first, *conditions = recipe.clauses
    if recipe.rebalance and first.operand is None:
        return "cross_section"
    undirected = [clause for clause in conditions if PATTERNS[clause.pattern].down is None]
    return family_of(undirected[0] if undirected else first)


def rule_recipe(
    space: SearchSpace, *clauses: Clause, timeframe: str | None = None, hold: Scale | None = None
) -> Recipe:
    """Build a recipe for entries and exits.

    The first clause's parameters are swept. The others are pinned at the middle of their ranges.
    """
    timeframes = (timeframe,) if timeframe else space.timeframes
    axes = space.axes_of(clauses[0], timeframes[-1])
    if PATTERNS[clauses[0].pattern].follow != "calendar":
        axes["hold"] = HOLDS[is_fine(timeframes[0])][hold or clauses[0].scale or "short"]
    for position, clause in enumerate(clauses[1:], start=1):
        for name, axis in space.axes_of(clause, timeframes[-1], position).items():
            axes[name] = axis.pinned(round(axis.low + axis.step * ((axis.size - 1) // 2), 6))
    return recipe_of(space, clauses, timeframes, axes)


def recipe_of(
    space: SearchSpace,
    clauses: tuple[Clause, ...],
    timeframes: tuple[str, ...],
    axes: dict[str, Steps],
    **form: object,
) -> Recipe:
    return Recipe(
        clauses=clauses,
        symbols=space.brief.symbols,
        timeframes=timeframes,
        side=space.side or "both",
        axes=space.affordable(axes, timeframes[0]),
    ).but(**form)


def only_side(clause: Clause) -> Side | None:
    """The one side that a leading clause trades, if its pattern has no direction of its own."""
    if PATTERNS[clause.pattern].down is not None:
        return None
    return "short" if clause.fade else "long"
