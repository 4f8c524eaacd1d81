"""Building a recipe from clauses, and telling what kind it is and whether it may run."""

from alphasieve.schemas.design import Side
from alphasieve.tools.search.ground import SearchSpace, family_of, is_fine
from alphasieve.tools.search.patterns import HOLDS, PATTERNS
from alphasieve.tools.search.recipe import Axis, Clause, Recipe, Scale


def fits(recipe: Recipe, ground: SearchSpace) -> bool:
    first = recipe.clauses[0]
    if ground.environment.portfolios_only and not (recipe.rebalance and recipe.side == "long"):
        return False
    side = None if recipe.learner else only_side(first)
    if side and (len(recipe.timeframes) > 1 or ground.wishes.side not in (None, side)):
        return False
    return all(ground.allows(clause, recipe.timeframes[-1]) for clause in recipe.clauses)


def family(recipe: Recipe) -> str:
    if recipe.learner:
        return "model"
    first, *conditions = recipe.clauses
    if recipe.rebalance and first.operand is None:
        return "cross_section"
    undirected = [clause for clause in conditions if PATTERNS[clause.pattern].down is None]
    return family_of(undirected[0] if undirected else first)


def rule(
    ground: SearchSpace, *clauses: Clause, timeframe: str | None = None, hold: Scale | None = None
) -> Recipe:
    """The first clause's parameters are swept; the others' start at the middle of their ranges."""
    timeframes = (timeframe,) if timeframe else ground.timeframes
    axes = ground.axes_of(clauses[0], timeframes[-1])
    if PATTERNS[clauses[0].pattern].follow != "calendar":
        axes["hold"] = HOLDS[is_fine(timeframes[0])][hold or clauses[0].scale or "short"]
    for position, clause in enumerate(clauses[1:], start=1):
        for name, axis in ground.axes_of(clause, timeframes[-1], position).items():
            axes[name] = axis.pinned(round(axis.low + axis.step * ((axis.size - 1) // 2), 6))
    return recipe_of(ground, clauses, timeframes, axes)


def recipe_of(
    ground: SearchSpace,
    clauses: tuple[Clause, ...],
    timeframes: tuple[str, ...],
    axes: dict[str, Axis],
    **form: object,
) -> Recipe:
    side: Side = ground.wishes.side or ("long" if ground.environment.portfolios_only else "both")
    return Recipe(
        clauses=clauses,
        symbols=ground.wishes.symbols,
        timeframes=timeframes,
        side=side,
        axes=ground.affordable(axes, timeframes[0]),
    ).but(**form)


def only_side(clause: Clause) -> Side | None:
    """The one side that a leading clause trades, if its pattern has no direction of its own."""
    if PATTERNS[clause.pattern].down is not None:
        return None
    return "short" if clause.fade else "long"
