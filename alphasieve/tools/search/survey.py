"""The first look at a market: one plain recipe for each idea that the data and the brief allow."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from alphasieve.schemas.errors import DesignError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.search.building import family, fits, recipe_of, rule
from alphasieve.tools.search.ground import SearchSpace, family_of, is_fine
from alphasieve.tools.search.patterns import PATTERNS
from alphasieve.tools.search.recipe import Axis, Clause, Learner, Recipe, Scale

# The other indicators measure much the same. They come in by name, or as variations.
_UNPROMPTED = (
    "move", "sma_gap", "stretch", "rsi_reading", "streak", "finish", "channel", "new_extreme",
    "gap", "heavy_volume", "accumulation", "turbulence", "weekday", "month_day", "season",
)  # fmt: skip
# What these say of one bar is lost on an hour of them.
_ONE_BAR = ("streak", "finish", "gap", "heavy_volume", "accumulation")
_RANKED = ("move", "risk")
_RANKED_ALONE = (*_RANKED, "stretch", "rsi_reading", "volume_ratio", "accumulation", "turbulence")
_REBALANCE = {"short": "daily", "medium": "weekly", "long": "monthly", None: "monthly"}
_MIN_RANKED = 2
_MIN_RANKED_BY_A_MODEL = 5
_MOST_LEADERS = 20
_MOST_FIELDS = 12


@lru_cache(maxsize=8)  # every design of a campaign starts from the same ones
def survey(ground: SearchSpace) -> tuple[Recipe, ...]:
    """In order of preference within each family."""
    wishes = ground.wishes
    recipes = [] if wishes.model is False else list(_learners(ground))
    if not wishes.model:
        asked = wishes.indicators or wishes.themes or wishes.fields or wishes.simple
        rules = list(_named(ground) if wishes.indicators else _unprompted(ground))
        themed = [recipe for recipe in rules if _answers(recipe, ground)]
        # "An RSI breakout" is still an RSI rule, though no RSI pattern is filed under breakouts.
        recipes = (themed or rules if wishes.indicators else themed) + ([] if asked else recipes)
    recipes = list({repr(r): r for r in recipes if fits(r, ground)}.values())
    if not recipes:
        raise DesignError(
            f"No pattern of the search designer fits {', '.join(wishes.words) or 'the brief'} on "
            "this data: volume ideas need volume, and ranking needs two symbols. Ask for "
            "something else, name a language model with --model, or give a file with --strategy."
        )
    return tuple(recipes)


def _stances(name: str, operand: str | None = None) -> Iterator[Clause]:
    scales: tuple[Scale | None, ...] = PATTERNS[name].scales or (None,)
    for scale, fade in product(scales, (True, False)):
        yield Clause(pattern=name, fade=fade, scale=scale, operand=operand)


def _named_patterns(ground: SearchSpace) -> list[str]:
    by_indicator = {pattern.indicator: name for name, pattern in PATTERNS.items()}
    return [by_indicator[indicator] for indicator in ground.wishes.indicators]


def _named(ground: SearchSpace) -> Iterator[Recipe]:
    """Every indicator of the brief in each rule, and no other."""
    names = _named_patterns(ground)
    for leading in names:
        others = [
            Clause(pattern=name, scale=PATTERNS[name].scales[0])
            for name in names
            if name != leading
        ]
        for clause in _stances(leading):
            yield rule(ground, clause, *others)
            ranking = "cross_section" in ground.wishes.themes or ground.environment.portfolios_only
            if ranking and not others:
                yield from _portfolios(ground, [clause])


def _unprompted(ground: SearchSpace) -> Iterator[Recipe]:
    """On fine bars only events are tried. Hourly bars show the rest as well, far more cheaply."""
    hourly = "1h" if "1h" in ground.slower_timeframes else None
    yield from _events(ground)
    for name in _UNPROMPTED:
        if not (hourly and name in _ONE_BAR):
            yield from (rule(ground, clause, timeframe=hourly) for clause in _stances(name))
    if Timeframe.parse(ground.timeframes[0]).is_intraday:
        # A market without a clock of its own may still keep New York's hours, which move in summer.
        foreign = ["new_york_clock"] if ground.environment.venue.timezone == "UTC" else []
        # A portfolio trades at the day's open alone, when spreads are widest. A rule need not.
        paired = ["relative_move"] if len(ground.symbols) >= _MIN_RANKED else []
        for name in ("clock", *foreign, *paired):
            yield from (rule(ground, clause, timeframe=hourly) for clause in _stances(name))
    if "1d" in ground.slower_timeframes:
        slow = [clause for clause in _stances("move") if clause.scale != "long"]
        yield from (rule(ground, clause, timeframe="1d") for clause in slow)
    ranked = _RANKED_ALONE if ground.environment.portfolios_only else _RANKED
    yield from _portfolios(ground, [clause for name in ranked for clause in _stances(name)])
    yield from _leaders(ground)
    for name in _fields(ground):
        yield from _portfolios(ground, list(_stances("field_level", name)))
        yield from (rule(ground, c) for c in _stances("field_change", name) if c.scale == "medium")


def _events(ground: SearchSpace) -> Iterator[Recipe]:
    """Moves on the finest bars: a symbol's own, under some condition, or those of others."""
    symbols, fine = ground.symbols, is_fine(ground.timeframes[0])
    holds: tuple[Scale, ...] = ("medium", "short") if fine else ("short",)
    # Costs do not shrink in quiet hours, so on fine bars a move's size in itself matters most.
    for clause in _stances("move"):
        for hold in holds if clause.scale == "short" else (None,):
            yield rule(ground, clause.but(absolute=fine), hold=hold)
        if fine and clause.scale != "long":
            yield rule(ground, clause, hold="medium")
    if fine:
        extremes = [clause for clause in _stances("new_extreme") if clause.scale == "long"]
        yield from (rule(ground, clause) for clause in extremes)
    for name, absent, fade in product(("volume_ratio", "turbulence"), (False, True), (False, True)):
        if not (fine and absent):
            condition = Clause(pattern=name, fade=absent, scale="medium")
            move = Clause(pattern="move", fade=fade, scale="short")
            given = rule(ground, move, condition, hold=holds[0])
            # Here it is the condition that makes the signal rare, so its level is swept too.
            swept = {"window": Axis(1, 3, 2), "level": Axis(0.0, 2.0, 1.0)}
            swept["level_2"] = PATTERNS[name].axes["level"]
            yield given.but(axes=ground.affordable(given.axes | swept, given.timeframes[0]))
    if len(symbols) > 1:
        yield from (
            rule(ground, clause.but(absolute=fine), hold=holds[0]) for clause in _stances("peers")
        )


def _leaders(ground: SearchSpace) -> Iterator[Recipe]:
    symbols, fine = ground.symbols, is_fine(ground.timeframes[0])
    leaders = (
        *ground.environment.references,
        *(symbols if 1 < len(symbols) <= _MOST_LEADERS else ()),
    )
    for leader in leaders[:_MOST_LEADERS]:
        led = rule(
            ground,
            Clause(pattern="leader", scale="short", absolute=fine, operand=leader),
            hold="medium" if fine else "short",
        )
        followers = tuple(symbol for symbol in symbols if symbol != leader)
        yield led if ground.wishes.symbols or leader not in symbols else led.but(symbols=followers)


def _fields(ground: SearchSpace) -> list[str]:
    names = ground.wishes.fields or ground.environment.fields
    return [name for name in names if name not in ("volume", "spread")][:_MOST_FIELDS]


def _portfolios(ground: SearchSpace, clauses: list[Clause]) -> Iterator[Recipe]:
    count, wishes = len(ground.symbols), ground.wishes
    if count < _MIN_RANKED or len(ground.timeframes) > 1 or wishes.side == "short":
        return
    if wishes.stop_loss or wishes.take_profit:
        return
    timeframe = "1d" if "1d" in ground.slower_timeframes else ground.timeframes[0]
    step = max(1, count // 10)
    for clause in clauses:
        axes = {n: axis for n, axis in ground.axes_of(clause, timeframe).items() if n == "window"}
        axes["picks"] = Axis(step, step * min(4, count // 2 // step), step)
        yield recipe_of(ground, (clause,), (timeframe,), axes, rebalance=_REBALANCE[clause.scale])


def _learners(ground: SearchSpace) -> Iterator[Recipe]:
    wishes = ground.wishes
    # Unasked, a model gets hourly bars: on finer ones it is slow, and costs eat what it finds.
    hourly = not wishes.model and "1h" in ground.slower_timeframes
    timeframes = ("1h",) if hourly else ground.timeframes
    names = _named_patterns(ground) or ["move", "finish", "turbulence", "heavy_volume"]
    inputs = [clause for name in names for clause in _stances(name) if not clause.fade]
    inputs += [Clause(pattern="field_level", operand=name) for name in wishes.fields]
    usable = tuple(clause for clause in inputs if ground.allows(clause, timeframes[-1]))
    far = 12 if is_fine(timeframes[0]) else 5
    axes = {"level": Axis(0.0, 2.0, 0.5), "hold": Axis(1, 2 * far - 1, far - 1)}
    for kind, horizon in (("mlp", far), ("linear", 1), ("gru", 2)) if usable else ():
        learner = Learner.model_validate({"kind": wishes.model_kind or kind, "horizon": horizon})
        yield recipe_of(ground, usable, timeframes, axes, learner=learner)
    ranking = usable and (
        len(ground.symbols) >= _MIN_RANKED_BY_A_MODEL or ground.environment.portfolios_only
    )
    for ranked in _portfolios(ground, [Clause(pattern="field_level")] if ranking else []):
        learner = Learner.model_validate({"kind": wishes.model_kind or "mlp", "horizon": 5})
        yield ranked.but(clauses=usable, learner=learner, rebalance="weekly")


def _answers(recipe: Recipe, ground: SearchSpace) -> bool:
    wishes, first = ground.wishes, recipe.clauses[0]
    if wishes.simple and len(recipe.clauses) > max(1, len(wishes.indicators)):
        return False
    if wishes.fields and not wishes.indicators:
        return first.operand in wishes.fields
    if "cross_section" in wishes.themes and len(wishes.themes) > 1:
        return recipe.rebalance is not None and family_of(first) in wishes.themes
    return not wishes.themes or bool({family(recipe), family_of(first)} & set(wishes.themes))
