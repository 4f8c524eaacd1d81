from itertools import islice

import pytest

import alphasieve
from alphasieve.schemas.design import ParsedBrief
from alphasieve.schemas.errors import DesignError
from alphasieve.tools.evidence.split import split_time
from alphasieve.tools.formulas import Call, walk
from alphasieve.tools.search.building import family, fits, rule
from alphasieve.tools.search.environment import environment_of
from alphasieve.tools.search.ground import SearchSpace
from alphasieve.tools.search.recipe import Clause
from alphasieve.tools.search.survey import survey
from alphasieve.tools.search.variations import VARIATIONS, Parent
from alphasieve.tools.search.vocabulary import INDICATORS, THEMES
from alphasieve.tools.search.writing import strategy_of
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of
from tests.markets import walk as bars
from tests.studies import reverting

DAILY = market_of(bars(["A1", "B1", "C1", "D1"], 2_500).assign(quality=lambda t: t["volume"] % 7))
INTRADAY = market_of(bars(["A1", "B1"], 14_000, freq="5min").assign(volume=0.0), "5m", "fx")


def ground_of(market, **wishes):
    return SearchSpace(environment_of(market, split_time(market)), ParsedBrief(**wishes))


def test_the_survey_covers_every_family_and_each_recipe_compiles():
    for market, absent in ((DAILY, set()), (INTRADAY, {"volume", "fields"})):
        ground = ground_of(market)
        recipes = survey(ground)
        assert set(map(family, recipes)) == {*THEMES, "fields", "model"} - absent
        meanings = {compile_strategy(strategy_of(r, ground), market).fingerprint for r in recipes}
        assert len(meanings) == len(recipes)


@pytest.mark.parametrize("end", ["low", "high"])
def test_variations_compile_from_either_edge_of_a_grid(end):
    ground = ground_of(DAILY)
    recipes = list(
        {
            (r.clauses[-1].pattern, bool(r.rebalance), len(r.clauses)): r for r in survey(ground)
        }.values()
    )
    chosen = [{name: getattr(axis, end) for name, axis in r.axes.items()} for r in recipes]
    made = set()
    for recipe, values in zip(recipes, chosen, strict=True):
        parent = Parent(recipe, values, ground, list(zip(recipes, chosen, strict=True)))
        for variation in VARIATIONS:
            for child in islice((c for c in variation.make(parent) if fits(c, ground)), 1):
                compile_strategy(strategy_of(child, ground), DAILY)
                made.add(variation.claim)
    assert made == {variation.claim for variation in VARIATIONS}


@pytest.mark.parametrize("indicator", INDICATORS)
def test_each_indicator_of_a_brief_has_a_rule(indicator):
    ground = ground_of(DAILY, indicators=(indicator,), side="long", stop_loss=0.02)
    strategy = compile_strategy(strategy_of(survey(ground)[0], ground), DAILY)
    assert set(strategy.rules) == {"entry", "exit", "stop_loss"}


def test_several_indicators_are_all_used():
    ground = ground_of(DAILY, indicators=("rsi", "macd", "adx"))
    for recipe in survey(ground):
        entry = compile_strategy(strategy_of(recipe, ground), DAILY).rules["entry"]
        assert {"rsi", "macd_hist", "adx"} <= {
            t.function for t in walk(entry) if isinstance(t, Call)
        }


def test_a_wish_that_the_data_cannot_meet_is_refused():
    with pytest.raises(DesignError, match="volume ideas need volume"):
        survey(ground_of(INTRADAY, themes=("volume",), words=("volume",)))


async def test_effort_goes_to_the_family_that_works():
    result = await alphasieve.run_campaign("trend or reversal", data=reverting(), cycles=30)
    families = [experiment.idea.family for experiment in result.experiments]
    assert families.count("reversal") >= 2 * families.count("trend")
    assert any(experiment.parent_id for experiment in result.experiments)


def test_on_short_data_a_slow_average_fits_the_training_window():
    ground = ground_of(market_of(bars(bars=300)), indicators=("sma",))
    assert max(r.axes["window"].high * r.axes["ratio"].high for r in survey(ground)) == 30


def test_weeks_are_counted_by_the_calendar():
    assert ground_of(DAILY).bars("1w") == 500  # of 2,500 weekdays


def parent_of(recipe, ground, mates=()):
    def lowest(recipe):
        return {name: axis.low for name, axis in recipe.axes.items()}

    return Parent(recipe, lowest(recipe), ground, [(mate, lowest(mate)) for mate in mates])


def children(words, parent):
    (variation,) = (v for v in VARIATIONS if words in v.claim)
    return list(variation.make(parent))


def test_another_timeframe_keeps_the_side_and_the_symbols():
    ground = ground_of(INTRADAY)
    led = rule(ground, Clause(pattern="leader", scale="short", operand="A1"))
    varied = children("another horizon", parent_of(led.but(side="short", symbols=("B1",)), ground))
    assert {child.timeframes for child in varied} == {("5m",), ("1h",)}
    assert {(child.side, child.symbols) for child in varied} == {("short", ("B1",))}


@pytest.mark.parametrize(("fade", "side", "other"), [(1, "short", "long"), (0, "long", "short")])
def test_a_mate_without_a_direction_agrees_where_it_fires_and_on_its_side(fade, side, other):
    ground = ground_of(DAILY)
    gap = rule(ground, Clause(pattern="gap"))
    mates = [rule(ground, Clause(pattern="weekday", fade=fade))]
    (child,) = children("agrees", parent_of(gap, ground, mates))
    features = strategy_of(child, ground).features
    assert features[f"go_{side}"].endswith(" and weekday_2 == day_2")
    assert f"go_{other}" not in features
    assert children("agrees", parent_of(gap.but(side=other), ground, mates)) == []


def test_each_of_a_few_symbols_is_tried_alone_unless_the_brief_chose_them():
    ground = ground_of(DAILY)
    gap = rule(ground, Clause(pattern="gap"))
    alone = [strategy_of(c, ground) for c in children("one symbol", parent_of(gap, ground))]
    assert [list(strategy.symbols) for strategy in alone] == [["A1"], ["B1"], ["C1"], ["D1"]]
    assert len({strategy.name for strategy in alone}) == 4
    chosen = ground_of(DAILY, symbols=("A1", "B1"))
    assert children("one symbol", parent_of(rule(chosen, Clause(pattern="gap")), chosen)) == []


def test_a_yardstick_is_tried_over_several_memories():
    ground = ground_of(DAILY)
    parent = parent_of(rule(ground, Clause(pattern="move", scale="short")), ground)
    (child,) = (c for v in VARIATIONS for c in v.make(parent) if "memory" in c.axes)
    strategy = strategy_of(child, ground)
    assert "std(returns(close, 1), memory)" in " ".join(strategy.features.values())
    assert child.axes["memory"].high <= ground.longest_window("1d")


def test_a_market_on_utc_is_also_searched_by_new_yorks_clock():
    def clocks(market):
        patterns = {clause.pattern for r in survey(ground_of(market)) for clause in r.clauses}
        return {pattern for pattern in patterns if "clock" in pattern}

    assert clocks(market_of(bars(bars=3_000, freq="1h"), "1h", "crypto")) == {
        "clock",
        "new_york_clock",
    }
    assert clocks(INTRADAY) == {"clock"}


def test_intraday_symbols_are_traded_against_each_other_and_never_one_alone():
    ground = ground_of(INTRADAY)
    paired = [r for r in survey(ground) if r.clauses[0].pattern == "relative_move"]
    assert {(r.timeframes, r.rebalance) for r in paired} == {(("1h",), None)}
    assert children("one symbol", parent_of(paired[0], ground)) == []
    lone = survey(ground_of(INTRADAY, symbols=("A1",)))
    assert "relative_move" not in {recipe.clauses[0].pattern for recipe in lone}


def test_no_variation_adds_a_stop():
    ground = ground_of(DAILY)
    parent = parent_of(rule(ground, Clause(pattern="gap")), ground)
    strategies = [strategy_of(child, ground) for v in VARIATIONS for child in v.make(parent)]
    assert {strategy.constraints.stop_loss for strategy in strategies} == {None}
