"""The functions across symbols that take groups, against pandas and statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal

import alphasieve
from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.errors import DataError, FieldValidationError
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk
from tests.tools.formulas.examples import frame

SYMBOLS = [f"S{n:02}" for n in range(24)]
# Industries lie within sectors, and exchanges cut across both. S23 is a sector of its own.
GROUPS = pd.DataFrame(
    {
        "sector": [*"AAAAAAAABBBBBBBBCCCC", None, None, None, "D"],
        "industry": [*"aaaabbbbcccccdddeeee", None, None, None, "f"],
        "exchange": [*"XYZ" * 8],
    },
    SYMBOLS,
    dtype=object,
)
LABELS = GROUPS.fillna("none")


def market_with(table, groups=GROUPS):
    profiles = {symbol: Profile(**row) for symbol, row in groups.to_dict("index").items()}
    return replace(market_of(table), profiles=profiles)


def bars():
    rng = np.random.default_rng(1)
    table = walk(SYMBOLS, 30, seed=1)
    table = table[(table.time < "2015-01-20") | (rng.random(len(table)) > 0.15)]
    late = table.time > "2015-01-12"
    for name in ("x", "a", "b"):
        values = rng.normal(size=len(table)).round(1)
        table[name] = np.where(late & (rng.random(len(table)) < 0.1), np.nan, values)
    # On the last two bars there are fewer symbols than regressors, and then none.
    table.loc[(table.time == "2015-02-12") & (table.symbol > "S01"), "x"] = np.nan
    table.loc[table.time == "2015-02-13", "x"] = np.nan
    return table


TABLE = bars()
MARKET = market_with(TABLE)
X = frame("x", MARKET)


def by_group(statistic):
    return X.T.groupby(LABELS.sector).transform(statistic).T


def test_group_statistics_equal_those_of_pandas():
    ranks = X.T.groupby(LABELS.sector).rank(pct=True).T
    assert_allclose(frame("group_rank(x, sector)", MARKET), ranks)
    means = by_group("mean").where(frame("close", MARKET).notna())
    assert_allclose(frame("group_mean(x, sector)", MARKET), means, atol=1e-15)
    scores = frame("group_zscore(x, sector)", MARKET)
    assert_allclose(scores, (X - by_group("mean")) / by_group("std"), atol=1e-12)
    assert scores["S23"].isna().all()


@pytest.mark.parametrize("share", [0, 0.01, 0.2, 0.5])
def test_winsorize_clips_at_the_quantiles_of_each_bar(share):
    expected = X.clip(X.quantile(share, axis=1), X.quantile(1 - share, axis=1), axis=0)
    assert_allclose(frame(f"winsorize(x, {share})", MARKET), expected, atol=1e-15)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@pytest.mark.parametrize(
    "exposures",
    [
        ["a"],
        ["sector"],
        ["a", "sector", "b"],
        ["sector", "industry", "exchange", "a"],
        ["a", "2 * a - 3 * b", "b", "0.1", "group_mean(a, sector)", "sector", "sector"],
        ["a > 0", "close"],
    ],
    ids=", ".join,
)
def test_neutralize_equals_the_residuals_of_ordinary_least_squares(exposures):
    found = frame(f"neutralize(x, {', '.join(exposures)})", MARKET)
    numbers = [frame(text, MARKET) for text in exposures if text not in GROUPS]
    dummies = [pd.get_dummies(LABELS[text], dtype=float) for text in exposures if text in GROUPS]
    for time, x in X.iterrows():
        parts = [pd.Series(1.0, SYMBOLS), *(values.loc[time] for values in numbers), *dummies]
        design = pd.concat(parts, axis=1, ignore_index=True)
        kept = x.notna() & design.notna().all(axis=1)
        expected = sm.OLS(x[kept], design[kept]).fit().resid if kept.any() else x[kept]
        assert_allclose(found.loc[time], expected.reindex(SYMBOLS), atol=1e-9)


def test_an_exact_fit_leaves_exactly_zero_and_units_make_no_difference():
    assert set(frame("neutralize(0.3 * a + 7, a)", MARKET).stack().dropna()) == {0}
    assert set(frame("neutralize(x, a, sector, exchange)", MARKET)["S23"].dropna()) == {0}
    scaled = frame("neutralize(x, a * 1e14, b / 1e14)", MARKET)
    assert_allclose(scaled, frame("neutralize(x, a, b)", MARKET), atol=1e-12)


@pytest.mark.parametrize(
    "formula",
    [
        "group_rank(x, sector)",
        "group_mean(x, sector)",
        "group_zscore(x, industry)",
        "winsorize(x, 0.1)",
        "neutralize(x, a, exchange, sector)",
    ],
)
def test_symbols_outside_the_universe_change_no_bit(formula):
    inside = SYMBOLS[1:16:2] + SYMBOLS[16:22]
    members = market_with(TABLE.assign(in_universe=TABLE.symbol.isin(inside)))
    alone = frame(formula, market_with(TABLE[TABLE.symbol.isin(inside)]))
    assert_array_equal(frame(formula, members)[inside], alone)


def test_is_symbol_tells_the_legs_apart_and_refuses_an_unknown_one():
    legs = frame('where(is_symbol("S01"), 1, -1)', MARKET)
    assert_array_equal(legs.iloc[0], [-1, 1] + [-1] * 22)
    assert_array_equal(legs.isna(), frame("close", MARKET).isna())
    with pytest.raises(DataError, match="Did you mean 'S01'"):
        frame('is_symbol("s01")', MARKET)


def ranked(formula, **keys):
    return {"name": "x", "logic": {"rank_by": formula, "top": 3, "rebalance": "weekly"}} | keys


@pytest.mark.parametrize(
    ("formula", "kind", "advice"),
    [
        ("sector + 1", "unknown_field", "is a group, so it is not a number"),
        ("sector == industry", "unknown_field", "cannot be compared"),
        ("is_defined(sector)", "unknown_field", "is a group"),
        ("neutralize(sector, a)", "unknown_field", "is a group"),
        ("group_rank(x, close)", "type", "`close` is not a group"),
        ('group_rank(x, "sector")', "type", "bare name"),
        ("group_rank(x, sectr)", "unknown_group", "Did you mean 'sector'"),
        ("neutralize(x, indstry)", "unknown_field", "Did you mean 'industry'"),
        ("neutralize(x)", "arguments", "neutralize(x, exposure, ...)"),
        ("winsorize(x, 5)", "window", "0.5"),
        ('is_symbol("S1")', "unknown_symbol", "Did you mean"),
        ('is_symbol("S09")', "untradable_symbol", "does not trade S09"),
    ],
)
def test_a_misuse_is_named_and_never_corrected(formula, kind, advice):
    result = alphasieve.FieldValidator(MARKET).validate(ranked(formula, symbols=SYMBOLS[:5]))
    assert (result.errors[0].kind, result.corrections) == (kind, ())
    assert advice in result.errors[0].message


@pytest.mark.parametrize("formula", ["group_rank(close, sector)", "neutralize(close, sector)"])
def test_the_catalogue_has_groups_and_data_without_them_gets_the_fix(formula):
    assert alphasieve.FieldValidator().validate(ranked(formula)).is_valid
    with pytest.raises(FieldValidationError, match="table with the columns symbol and sector"):
        compile_strategy(ranked(formula), market_of(TABLE))


def test_a_column_of_numbers_with_the_name_of_a_group_is_still_a_field():
    strategy = ranked("sector * 2")
    assert alphasieve.StrategyFactory().parse_config(strategy).name == "x"
    assert (
        alphasieve.FieldValidator(market_with(TABLE.assign(sector=1))).validate(strategy).is_valid
    )


def test_only_the_groups_that_a_strategy_reads_enter_its_fingerprint():
    def fingerprint(formula, groups=GROUPS):
        return compile_strategy(ranked(formula), market_with(TABLE, groups)).fingerprint

    moved = (
        GROUPS.assign(sector=["B", *GROUPS.sector[1:]]).astype(object).where(GROUPS.notna(), None)
    )
    renamed = GROUPS.replace("A", "Banks")
    neutral = "neutralize(x, sector, a)"
    assert market_with(TABLE, moved).fingerprint == MARKET.fingerprint
    assert fingerprint(neutral, moved) != fingerprint(neutral)
    assert fingerprint(neutral, renamed) == fingerprint(neutral)
    assert fingerprint("neutralize(x, a, sector)") == fingerprint(neutral)
    assert fingerprint("neutralize(x, industry)", moved) == fingerprint("neutralize(x, industry)")


def test_a_portfolio_ranks_by_the_values_that_evaluate_gives():
    formula = "neutralize(group_zscore(winsorize(x, 0.1), sector), a, exchange)"
    scores = frame(formula, MARKET).stack().rename("score").rename_axis(["time", "symbol"])
    given = market_with(TABLE.join(scores, on=["time", "symbol"]))
    direct, copied = (alphasieve.backtest(ranked(text), given) for text in (formula, "score"))
    assert direct.metrics.total_trades > 0
    assert direct.metrics == copied.metrics
