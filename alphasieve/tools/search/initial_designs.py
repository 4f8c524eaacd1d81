"""The designs that a search starts from: one recipe for each idea that is allowed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from alphasieve.schemas.errors import DesignError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.search.patterns import PATTERNS
from alphasieve.tools.search.recipe import Clause, ModelChoice, Recipe, Scale, Steps
from alphasieve.tools.search.space import (
    SearchSpace,
    family,
    family_of,
    fits,
    is_fine,
    recipe_of,
    rule_recipe,
)

# The other indicators measure much the same. They come in by name, or as variations.
_UNPROMPTED = (
    "move", "sma_gap", "stretch", "rsi_reading", "streak", "finish", "channel", "new_extreme",
    "gap", "heavy_volume", "accumulation", "turbulence", "weekday", "month_day", "season",
)  # fmt: skip
# These describe a single bar, and say nothing once fine bars are joined into hours.
_ONE_BAR = ("streak", "finish", "gap", "heavy_volume", "accumulation")
_RANKED = ("move", "risk")
_RANKED_ALONE = (*_RANKED, "stretch", "rsi_reading", "volume_ratio", "accumulation", "turbulence")
_REBALANCE = {"short": "daily", "medium": "weekly", "long": "monthly", None: "monthly"}
_MIN_RANKED = 2
_MIN_RANKED_BY_A_MODEL = 5
_MOST_LEADERS = 20
_MOST_FIELDS = 12
# Other prices, adjustments and numbers of shares. Their levels mean nothing across symbols.
_BOOKKEEPING = re.compile(r"(adj_?)?(vwap|factor|price)|settle(ment)?|contract|(.*_)?shares(_.*)?")


@lru_cache(maxsize=8)  # every design of a campaign starts from the same ones
def initial_designs(space: SearchSpace) -> tuple[Recipe, ...]:
    """List the recipes that a search starts from. Within a family, the preferred come first."""
    brief = space.brief
    recipes = [] if brief.model is False else list(_learners(space))
    if not brief.model:
        asked = brief.indicators or brief.themes or brief.fields or brief.simple
        rules = list(_named(space) if brief.indicators else _unprompted(space))
        themed = [recipe for recipe in rules if _answers(recipe, space)]
        # "An RSI breakout" is still an RSI rule, though no RSI pattern is filed under breakouts.
        recipes = (themed or rules if brief.indicators else themed) + ([] if asked else recipes)
    recipes = list({repr(r): r for r in recipes if fits(r, space)}.values())
    if not recipes:
        raise DesignError(
            f"No pattern of the search designer fits {', '.join(brief.words) or 'the brief'} on "
            "this data: volume ideas need volume, and ranking needs two symbols.",
            Remedy(
                "Ask for something else, name a language model with ",
                Option("model"),
                ", or give a file with ",
                Option("strategy"),
                ".",
            ),
        )
    return tuple(recipes)


def _clauses_of(name: str, operand: str | None = None) -> Iterator[Clause]:
    """Every way to use a pattern: at each of its scales, faded and followed."""
    scales: tuple[Scale | None, ...] = PATTERNS[name].scales or (None,)
    for scale, fade in product(scales, (True, False)):
        yield Clause(pattern=name, fade=fade, scale=scale, operand=operand)


def _named_patterns(space: SearchSpace) -> list[str]:
    by_indicator = {pattern.indicator: name for name, pattern in PATTERNS.items()}
    return [by_indicator[indicator] for indicator in space.brief.indicators]


def _named(space: SearchSpace) -> Iterator[Recipe]:
    """Yield rules that each use all the indicators of the brief, and no other."""
    names = _named_patterns(space)
    for leading in names:
        others = [
            Clause(pattern=name, scale=PATTERNS[name].scales[0])
            for name in names
            if name != leading
        ]
        for clause in _clauses_of(leading):
            yield rule_recipe(space, clause, *others)
            ranking = "cross_section" in space.brief.themes or space.environment.portfolios_only
            if ranking and not others:
                yield from _portfolios(space, [clause])


def _unprompted(space: SearchSpace) -> Iterator[Recipe]:
    """Yield the rules to try when the brief names no indicator.

    On fine bars only events are tried. Hourly bars show the rest as well, and far more cheaply.
    """
    hourly = "1h" if "1h" in space.slower_timeframes else None
    yield from _events(space)
    for name in _UNPROMPTED:
        if not (hourly and name in _ONE_BAR):
            yield from (
                rule_recipe(space, clause, timeframe=hourly) for clause in _clauses_of(name)
            )
    if Timeframe.parse(space.timeframes[0]).is_intraday:
        # A market without a clock of its own may still keep New York's hours, which move in summer.
        foreign = ["new_york_clock"] if space.environment.venue.timezone == "UTC" else []
        # A portfolio trades at the day's open alone, when spreads are widest. A rule need not.
        paired = ["relative_move"] if len(space.symbols) >= _MIN_RANKED else []
        for name in ("clock", *foreign, *paired):
            yield from (
                rule_recipe(space, clause, timeframe=hourly) for clause in _clauses_of(name)
            )
    if "1d" in space.slower_timeframes:
        slow = [clause for clause in _clauses_of("move") if clause.scale != "long"]
        yield from (rule_recipe(space, clause, timeframe="1d") for clause in slow)
    ranked = _RANKED_ALONE if space.environment.portfolios_only else _RANKED
    yield from _portfolios(space, [clause for name in ranked for clause in _clauses_of(name)])
    yield from _leaders(space)
    for name in _fields(space):
        yield from _portfolios(space, list(_clauses_of("field_level", name)))
        yield from (
            rule_recipe(space, c) for c in _clauses_of("field_change", name) if c.scale == "medium"
        )


def _events(space: SearchSpace) -> Iterator[Recipe]:
    """Moves on the finest bars: a symbol's own, under some condition, or those of others."""
    symbols, fine = space.symbols, is_fine(space.timeframes[0])
    holds: tuple[Scale, ...] = ("medium", "short") if fine else ("short",)
    # Costs do not shrink in quiet hours, so on fine bars a move's size in itself matters most.
    for clause in _clauses_of("move"):
        for hold in holds if clause.scale == "short" else (None,):
            yield rule_recipe(space, clause.but(absolute=fine), hold=hold)
        if fine and clause.scale != "long":
            yield rule_recipe(space, clause, hold="medium")
    if fine:
        extremes = [clause for clause in _clauses_of("new_extreme") if clause.scale == "long"]
        yield from (rule_recipe(space, clause) for clause in extremes)
    for name, absent, fade in product(("volume_ratio", "turbulence"), (False, True), (False, True)):
        if not (fine and absent):
            condition = Clause(pattern=name, fade=absent, scale="medium")
            move = Clause(pattern="move", fade=fade, scale="short")
            given = rule_recipe(space, move, condition, hold=holds[0])
            # Here it is the condition that makes the signal rare, so its level is swept too.
            swept = {"window": Steps(1, 3, 2), "level": Steps(0.0, 2.0, 1.0)}
            swept["level_2"] = PATTERNS[name].axes["level"]
            yield given.but(axes=space.affordable(given.axes | swept, given.timeframes[0]))
    if len(symbols) > 1:
        yield from (
            rule_recipe(space, clause.but(absolute=fine), hold=holds[0])
            for clause in _clauses_of("peers")
        )


def _leaders(space: SearchSpace) -> Iterator[Recipe]:
    symbols, fine = space.symbols, is_fine(space.timeframes[0])
    leaders = (
        *space.environment.references,
        *(symbols if 1 < len(symbols) <= _MOST_LEADERS else ()),
    )
    for leader in leaders[:_MOST_LEADERS]:
        led = rule_recipe(
            space,
            Clause(pattern="leader", scale="short", absolute=fine, operand=leader),
            hold="medium" if fine else "short",
        )
        followers = tuple(symbol for symbol in symbols if symbol != leader)
        yield led if space.brief.symbols or leader not in symbols else led.but(symbols=followers)


def _fields(space: SearchSpace) -> list[str]:
    names = space.brief.fields or [
        name for name in space.environment.fields if not _BOOKKEEPING.fullmatch(name)
    ]
    return [name for name in names if name not in ("volume", "spread")][:_MOST_FIELDS]


def _portfolios(space: SearchSpace, clauses: list[Clause]) -> Iterator[Recipe]:
    count, brief = len(space.symbols), space.brief
    if count < _MIN_RANKED or len(space.timeframes) > 1 or brief.side == "short":
        return
    if (brief.stop_loss or brief.take_profit) and "cross_section" not in brief.themes:
        return
    timeframe = "1d" if "1d" in space.slower_timeframes else space.timeframes[0]
    step = max(1, count // 10)
    for clause in clauses:
        axes = {n: axis for n, axis in space.axes_of(clause, timeframe).items() if n == "window"}
        axes["picks"] = Steps(step, step * min(4, count // 2 // step), step)
        yield recipe_of(space, (clause,), (timeframe,), axes, rebalance=_REBALANCE[clause.scale])


def _learners(space: SearchSpace) -> Iterator[Recipe]:
    brief = space.brief
    # Unasked, a model gets hourly bars: on finer ones it is slow, and costs eat what it finds.
    hourly = not brief.model and "1h" in space.slower_timeframes
    timeframes = ("1h",) if hourly else space.timeframes
    names = _named_patterns(space) or ["move", "finish", "turbulence", "heavy_volume"]
    inputs = [clause for name in names for clause in _clauses_of(name) if not clause.fade]
    inputs += [Clause(pattern="field_level", operand=name) for name in brief.fields]
    usable = tuple(clause for clause in inputs if space.allows(clause, timeframes[-1]))
    far = 12 if is_fine(timeframes[0]) else 5
    axes = {"level": Steps(0.0, 2.0, 0.5), "hold": Steps(1, 2 * far - 1, far - 1)}
    for kind, horizon in (("mlp", far), ("linear", 1), ("gru", 2)) if usable else ():
        learner = ModelChoice.model_validate({"kind": brief.model_kind or kind, "horizon": horizon})
        yield recipe_of(space, usable, timeframes, axes, learner=learner)
    ranking = usable and (
        len(space.symbols) >= _MIN_RANKED_BY_A_MODEL or space.environment.portfolios_only
    )
    for ranked in _portfolios(space, [Clause(pattern="field_level")] if ranking else []):
        learner = ModelChoice.model_validate({"kind": brief.model_kind or "mlp", "horizon": 5})
        yield ranked.but(clauses=usable, learner=learner, rebalance="weekly")


def _answers(recipe: Recipe, space: SearchSpace) -> bool:
    """Whether a recipe is about the themes and fields that the brief asks for."""
    brief, first = space.brief, recipe.clauses[0]
    if brief.simple and len(recipe.clauses) > max(1, len(brief.indicators)):
        return False
    if brief.fields and not brief.indicators:
        return first.operand in brief.fields
    if "cross_section" in brief.themes and len(brief.themes) > 1:
        return recipe.rebalance is not None and family_of(first) in brief.themes
    return not brief.themes or bool({family(recipe), family_of(first)} & set(brief.themes))
