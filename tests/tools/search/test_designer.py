import json
from itertools import islice

import pytest

import alphasieve
from alphasieve.schemas.brief import ParsedBrief
from alphasieve.schemas.errors import DesignError
from alphasieve.tools.brief.meaning.names import SEARCHED
from alphasieve.tools.evidence.split import split_time
from alphasieve.tools.formulas import Call, walk
from alphasieve.tools.search.environment import environment_of
from alphasieve.tools.search.initial_designs import initial_designs
from alphasieve.tools.search.recipe import Clause, recipe_key
from alphasieve.tools.search.render import render_strategy
from alphasieve.tools.search.space import SearchSpace, family, fits, rule_recipe
from alphasieve.tools.search.variations import VARIATIONS, Parent
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of
from tests.markets import walk as bars
from tests.studies import reverting

THEMES = ("cross_section", "trend", "reversal", "breakout", "volume", "volatility", "calendar")
DAILY = market_of(bars(["A1", "B1", "C1", "D1"], 2_500).assign(quality=lambda t: t["volume"] % 7))
INTRADAY = market_of(bars(["A1", "B1"], 14_000, freq="5min").assign(volume=0.0), "5m", "fx")


def space_of(market, **brief):
    return SearchSpace(environment_of(market, split_time(market)), ParsedBrief(**brief))


def test_the_initial_designs_cover_every_family_and_each_recipe_compiles():
    for market, absent in ((DAILY, set()), (INTRADAY, {"volume", "fields"})):
        space = space_of(market)
        recipes = initial_designs(space)
        assert set(map(family, recipes)) == {*THEMES, "fields", "model"} - absent
        fingerprints = {
            compile_strategy(render_strategy(r, space), market).fingerprint for r in recipes
        }
        assert len(fingerprints) == len(recipes)


@pytest.mark.parametrize("end", ["low", "high"])
def test_variations_compile_from_either_edge_of_a_grid(end):
    space = space_of(DAILY)
    recipes = list(
        {
            (r.clauses[-1].pattern, bool(r.rebalance), len(r.clauses)): r
            for r in initial_designs(space)
        }.values()
    )
    chosen = [{name: getattr(axis, end) for name, axis in r.axes.items()} for r in recipes]
    made = set()
    for recipe, values in zip(recipes, chosen, strict=True):
        parent = Parent(recipe, values, space, list(zip(recipes, chosen, strict=True)))
        for variation in VARIATIONS:
            for child in islice((c for c in variation.make(parent) if fits(c, space)), 1):
                compile_strategy(render_strategy(child, space), DAILY)
                made.add(variation.claim)
    assert made == {variation.claim for variation in VARIATIONS}


@pytest.mark.parametrize("indicator", SEARCHED)
def test_each_indicator_of_a_brief_has_a_rule(indicator):
    space = space_of(DAILY, indicators=(indicator,), side="long", stop_loss=0.02)
    strategy = compile_strategy(render_strategy(initial_designs(space)[0], space), DAILY)
    assert set(strategy.rules) == {"entry", "exit", "stop_loss"}


def test_several_indicators_are_all_used():
    space = space_of(DAILY, indicators=("rsi", "macd", "adx"))
    for recipe in initial_designs(space):
        entry = compile_strategy(render_strategy(recipe, space), DAILY).rules["entry"]
        assert {"rsi", "macd_hist", "adx"} <= {
            t.function for t in walk(entry) if isinstance(t, Call)
        }


def test_a_request_that_the_data_cannot_meet_is_refused():
    with pytest.raises(DesignError, match="volume ideas need volume"):
        initial_designs(space_of(INTRADAY, themes=("volume",)))


async def test_effort_goes_to_the_family_that_works():
    result = await alphasieve.run_campaign("trend or reversal", data=reverting(), cycles=30)
    families = [experiment.idea.family for experiment in result.experiments]
    assert families.count("reversal") >= 2 * families.count("trend")
    assert any(experiment.parent_id for experiment in result.experiments)


def test_on_short_data_a_slow_average_fits_the_training_window():
    space = space_of(market_of(bars(bars=300)), indicators=("sma",))
    assert max(r.axes["window"].high * r.axes["ratio"].high for r in initial_designs(space)) == 30


def test_a_stored_recipe_is_known_in_any_order_and_without_fields_that_came_later():
    recipe = rule_recipe(space_of(DAILY), Clause(pattern="move", scale="short"))
    stored = json.loads(json.dumps(recipe.model_dump(exclude_defaults=True), sort_keys=True))
    assert list(stored["axes"]) != list(recipe.axes)
    assert "learner" not in stored
    assert recipe_key(stored) == recipe_key(recipe) != recipe_key(recipe.but(side="long"))


def test_weeks_are_counted_by_the_calendar():
    assert space_of(DAILY).bars("1w") == 500  # of 2,500 weekdays


def parent_of(recipe, space, mates=()):
    def lowest(recipe):
        return {name: axis.low for name, axis in recipe.axes.items()}

    return Parent(recipe, lowest(recipe), space, [(mate, lowest(mate)) for mate in mates])


def children(words, parent):
    (variation,) = (v for v in VARIATIONS if words in v.claim)
    return list(variation.make(parent))


def test_another_timeframe_keeps_the_side_and_the_symbols():
    space = space_of(INTRADAY)
    led = rule_recipe(space, Clause(pattern="leader", scale="short", operand="A1"))
    varied = children("another horizon", parent_of(led.but(side="short", symbols=("B1",)), space))
    assert {child.timeframes for child in varied} == {("5m",), ("1h",)}
    assert {(child.side, child.symbols) for child in varied} == {("short", ("B1",))}


@pytest.mark.parametrize(("fade", "side", "other"), [(1, "short", "long"), (0, "long", "short")])
def test_a_mate_without_a_direction_agrees_where_it_fires_and_on_its_side(fade, side, other):
    space = space_of(DAILY)
    gap = rule_recipe(space, Clause(pattern="gap"))
    mates = [rule_recipe(space, Clause(pattern="weekday", fade=fade))]
    (child,) = children("agrees", parent_of(gap, space, mates))
    features = render_strategy(child, space).features
    assert features[f"go_{side}"].endswith(" and weekday_2 == day_2")
    assert f"go_{other}" not in features
    assert children("agrees", parent_of(gap.but(side=other), space, mates)) == []


def test_each_of_a_few_symbols_is_tried_alone_unless_the_brief_chose_them():
    space = space_of(DAILY)
    gap = rule_recipe(space, Clause(pattern="gap"))
    alone = [render_strategy(c, space) for c in children("one symbol", parent_of(gap, space))]
    assert [list(strategy.symbols) for strategy in alone] == [["A1"], ["B1"], ["C1"], ["D1"]]
    assert len({strategy.name for strategy in alone}) == 4
    chosen = space_of(DAILY, symbols=("A1", "B1"))
    assert (
        children("one symbol", parent_of(rule_recipe(chosen, Clause(pattern="gap")), chosen)) == []
    )


def test_a_recent_volatility_is_tried_over_several_memories():
    space = space_of(DAILY)
    parent = parent_of(rule_recipe(space, Clause(pattern="move", scale="short")), space)
    (child,) = (c for v in VARIATIONS for c in v.make(parent) if "memory" in c.axes)
    strategy = render_strategy(child, space)
    assert "std(returns(close, 1), memory)" in " ".join(strategy.features.values())
    assert child.axes["memory"].high <= space.longest_window("1d")


def test_a_market_on_utc_is_also_searched_by_new_yorks_clock():
    def clocks(market):
        patterns = {
            clause.pattern for r in initial_designs(space_of(market)) for clause in r.clauses
        }
        return {pattern for pattern in patterns if "clock" in pattern}

    assert clocks(market_of(bars(bars=3_000, freq="1h"), "1h", "crypto")) == {
        "clock",
        "new_york_clock",
    }
    assert clocks(INTRADAY) == {"clock"}


def test_intraday_symbols_are_traded_against_each_other_and_never_one_alone():
    space = space_of(INTRADAY)
    paired = [r for r in initial_designs(space) if r.clauses[0].pattern == "relative_move"]
    assert {(r.timeframes, r.rebalance) for r in paired} == {(("1h",), None)}
    assert children("one symbol", parent_of(paired[0], space)) == []
    lone = initial_designs(space_of(INTRADAY, symbols=("A1",)))
    assert "relative_move" not in {recipe.clauses[0].pattern for recipe in lone}


def test_no_variation_adds_a_stop():
    space = space_of(DAILY)
    parent = parent_of(rule_recipe(space, Clause(pattern="gap")), space)
    strategies = [render_strategy(child, space) for v in VARIATIONS for child in v.make(parent)]
    assert {strategy.constraints.stop_loss for strategy in strategies} == {None}
