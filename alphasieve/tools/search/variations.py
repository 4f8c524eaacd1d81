"""Ways to vary a recipe that did well. Each is a hypothesis about it, and most are one change."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from alphasieve.schemas.model import ClassLabel, NetworkKind
from alphasieve.tools.search.patterns import MEMORIES, PATTERNS
from alphasieve.tools.search.recipe import Clause, Recipe, Scale, Steps
from alphasieve.tools.search.space import SearchSpace, is_fine, only_side, rule_recipe

_CONDITIONS = (
    Clause(pattern="volume_ratio", scale="medium"),
    Clause(pattern="heavy_volume", scale="medium"),
    Clause(pattern="turbulence", scale="medium"),
    Clause(pattern="move", scale="long"),
)
_FINEST_STEP = 0.05
_QUARTER_HOUR = 0.25  # of a season in whole days or months, that leaves one
_MOST_TRIED_ALONE = 6
_SCALES: tuple[Scale, ...] = get_args(Scale)


@dataclass(frozen=True)
class Parent:
    recipe: Recipe
    chosen: Mapping[str, int | float]
    """The parameters that training picked."""
    space: SearchSpace
    mates: Sequence[tuple[Recipe, Mapping[str, int | float]]] = ()
    """Other recipes that did well, with their parameters."""

    @property
    def pinned(self) -> dict[str, Steps]:
        return {name: axis.pinned(self.chosen[name]) for name, axis in self.recipe.axes.items()}

    @property
    def is_rule(self) -> bool:
        return not self.recipe.rebalance and not self.recipe.learner

    @property
    def may_grow(self) -> bool:
        """Whether the brief lets other indicators in."""
        brief = self.space.brief
        return self.is_rule and not brief.indicators and not brief.simple

    def with_axes(self, axes: dict[str, Steps], **changes: object) -> Recipe:
        return self.recipe.but(
            axes=self.space.affordable(axes, self.recipe.timeframes[0]), **changes
        )


@dataclass(frozen=True)
class Variation:
    claim: str
    """The hypothesis, with `{}` for the parent's name."""
    weight: float
    make: Callable[[Parent], Iterator[Recipe]]
    wears_out: bool = True
    """Whether it teaches less each time that it is tried on the same strategy."""


def _zoom(parent: Parent) -> Iterator[Recipe]:
    """A finer grid about the chosen point, then a wider one. Either can pass the old edges."""
    axes = parent.recipe.axes
    reach = 2 if len(axes) <= 3 else 1
    for finer in (True, False):
        yield parent.with_axes({name: _around(parent, name, reach, finer=finer) for name in axes})
    for name in axes:
        yield parent.with_axes(parent.pinned | {name: _around(parent, name, 6, finer=False)})


def _around(parent: Parent, name: str, reach: int, *, finer: bool) -> Steps:
    centre, step = parent.chosen[name], parent.recipe.axes[name].step
    if finer:
        step = max(1, step // 2) if isinstance(step, int) else max(_FINEST_STEP, step / 2)
    least, most = _bounds(parent, name)
    values = [round(centre + step * k, 6) for k in range(-reach, reach + 1)]
    inside = [value for value in values if least <= value <= most or value == centre]
    return Steps(inside[0], inside[-1], step)


def _bounds(parent: Parent, name: str) -> tuple[float, float]:
    kind, _, number = name.partition("_")
    pattern = PATTERNS[parent.recipe.clauses[int(number or 1) - 1].pattern]
    longest = parent.space.longest_window(parent.recipe.timeframes[-1])
    match kind:
        case "window":
            return pattern.least_window, longest // (6 if "ratio" in pattern.axes else 1)
        case "hold":
            return 1, longest
        case "memory":
            return MEMORIES[False].low, longest
        case "length":
            return _QUARTER_HOUR, pattern.axes[kind].high
        case "picks":
            return 1, len(parent.space.symbols) // 2
        case "level" if parent.recipe.learner:
            return 0, 4
        case "level":
            return 0, pattern.axes[kind].high * (1.2 if "50" in pattern.up else 2.5)
        case _:
            return pattern.axes[kind].low, pattern.axes[kind].high


def _sides(parent: Parent) -> Iterator[Recipe]:
    recipe = parent.recipe
    directed = not parent.is_rule or not only_side(recipe.clauses[0])
    if directed and not parent.space.side:
        sides = ("both", "long") if recipe.rebalance else ("both", "long", "short")
        yield from (recipe.but(side=side) for side in sides if side != recipe.side)


def _scales(parent: Parent) -> Iterator[Recipe]:
    recipe, first = parent.recipe, parent.recipe.clauses[0]
    if recipe.rebalance:
        yield from (recipe.but(rebalance=period) for period in ("daily", "weekly", "monthly"))
    elif parent.is_rule:
        others = parent.space.slower_timeframes
        for timeframe in (*others, *parent.space.timeframes) if others else ():
            if timeframe != recipe.timeframes[0]:
                yield _like(parent, first, timeframe)
        for scale in _SCALES if first.scale and "ratio" not in recipe.axes else ():
            yield _like(parent, first.but(scale=scale))


def _other_indicators(parent: Parent) -> Iterator[Recipe]:
    """Another measure of the same thing."""
    first = parent.recipe.clauses[0]
    if not parent.is_rule or parent.space.brief.indicators or first.operand:
        return
    if PATTERNS[first.pattern].fade == "reversal":
        for name, pattern in PATTERNS.items():
            if name != first.pattern and pattern.fade == "reversal":
                scale = first.scale or "short"
                if not pattern.scales and scale == "short":
                    yield _like(parent, Clause(pattern=name, fade=first.fade))
                elif scale in pattern.scales:
                    yield _like(parent, Clause(pattern=name, fade=first.fade, scale=scale))


def _volatilities(parent: Parent) -> Iterator[Recipe]:
    """Measure moves against another volatility: the training window's, or a recent one."""
    first, *conditions = parent.recipe.clauses
    if parent.is_rule and "$noise" in PATTERNS[first.pattern].measure:
        axes = {
            name: _around(parent, name, 2 if name == "level" else 1, finer=False)
            for name in parent.recipe.axes
            if name != "memory"
        }
        timeframe = parent.recipe.timeframes[-1]
        memory = MEMORIES[is_fine(timeframe)].up_to(parent.space.longest_window(timeframe))
        recent = (first.but(absolute=False), *conditions)
        if memory.size > 1:
            yield parent.with_axes(axes | {"memory": memory}, clauses=recent)
        yield parent.with_axes(axes, clauses=(first.but(absolute=not first.absolute), *conditions))


def _like(parent: Parent, first: Clause, timeframe: str | None = None) -> Recipe:
    """The parent with another first clause or timeframe, and a fresh grid."""
    recipe = parent.recipe
    if timeframe is None and len(recipe.timeframes) == 1:
        timeframe = recipe.timeframes[0]
    fresh = rule_recipe(parent.space, first, *recipe.clauses[1:], timeframe=timeframe)
    return fresh.but(side=recipe.side, symbols=recipe.symbols)


def _conditions(parent: Parent) -> Iterator[Recipe]:
    """A second condition, in place of any that it has."""
    if parent.may_grow:
        first, *present = parent.recipe.clauses
        kept = {name: axis for name, axis in parent.pinned.items() if not name.endswith("_2")}
        for clause in (c.but(fade=fade) for c in _CONDITIONS for fade in (False, True)):
            if clause not in (first, first.but(fade=not first.fade), *present):
                axes = parent.space.axes_of(clause, parent.recipe.timeframes[-1], position=1)
                yield parent.with_axes(kept | axes, clauses=(first, clause))


def _crossings(parent: Parent) -> Iterator[Recipe]:
    """The pattern of another good recipe as a second condition."""
    if parent.may_grow and len(parent.recipe.clauses) == 1:
        first, timeframe = parent.recipe.clauses[0], parent.recipe.timeframes[-1]
        own_side = only_side(first) or parent.recipe.side
        for mate, chosen in parent.mates:
            clause, side = mate.clauses[0], parent.recipe.side
            if mate_side := only_side(clause):
                if own_side not in ("both", mate_side):
                    continue
                # It agrees on its one side, when it fires. Faded, it would ask for its absence.
                clause, side = clause.but(fade=False), mate_side
            comparable = mate.timeframes == parent.recipe.timeframes and not mate.rebalance
            if comparable and not mate.learner and clause.pattern != first.pattern:
                axes = {
                    name: axis.pinned(chosen["window"]) if name == "window_2" else axis
                    for name, axis in parent.space.axes_of(clause, timeframe, position=1).items()
                }
                yield parent.with_axes(parent.pinned | axes, clauses=(first, clause), side=side)


def _pruned(parent: Parent) -> Iterator[Recipe]:
    recipe = parent.recipe
    if parent.may_grow and len(recipe.clauses) > 1:
        axes = {name: axis for name, axis in recipe.axes.items() if not name.endswith("_2")}
        yield recipe.but(axes=axes, clauses=recipe.clauses[:1])


def _symbols(parent: Parent) -> Iterator[Recipe]:
    """One symbol alone, where there are few. A fresh grid would let luck pick the symbol."""
    recipe = parent.recipe
    symbols = recipe.symbols or parent.space.symbols
    alone = parent.is_rule and all("cs_" not in PATTERNS[c.pattern].measure for c in recipe.clauses)
    if alone and not parent.space.brief.symbols and 1 < len(symbols) <= _MOST_TRIED_ALONE:
        yield from (parent.with_axes(parent.pinned, symbols=(symbol,)) for symbol in symbols)


def _learners(parent: Parent) -> Iterator[Recipe]:
    if learner := parent.recipe.learner:
        others = [learner.but(walk_forward=True)]
        others += [learner.but(horizon=h) for h in (2 * learner.horizon, learner.horizon // 2 or 1)]
        others += [learner.but(label=label) for label in get_args(ClassLabel)]
        if not parent.space.brief.model_kind:
            others += [learner.but(kind=kind) for kind in get_args(NetworkKind)]
        longest = parent.space.longest_window(parent.recipe.timeframes[0])
        yield from (parent.recipe.but(learner=o) for o in others if o.horizon <= longest)


# None adds a stop. A bar does not say whether the price jumped over one, so a near stop, filled at
# its own level, shows a gain that nobody could have had.
VARIATIONS = (
    Variation("Better parameters for {} lie near the chosen ones.", 6, _zoom, wears_out=False),
    Variation("{} is better without its last addition.", 3, _pruned),
    Variation("{} trains better with another network, label or horizon.", 3, _learners),
    Variation("Another indicator measures the effect behind {} better.", 3, _other_indicators),
    Variation("{} sizes up a move better against another volatility.", 3, _volatilities),
    Variation("{} earns more on a different side of the market.", 2, _sides),
    Variation("{} works better in one kind of market.", 2, _conditions),
    Variation("The effect behind {} is stronger at another horizon.", 2, _scales),
    Variation("The effect behind {} is in one symbol only.", 3, _symbols),
    Variation("{} is stronger when another good signal agrees.", 1, _crossings),
)
