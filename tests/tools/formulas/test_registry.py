"""What holds for every function, whatever is added to the registry."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.formulas import FUNCTIONS, Scope, function_reference, parse, type_of, warm_up
from alphasieve.tools.formulas.function import Fixed
from alphasieve.tools.formulas.price_levels import level_uses
from tests.markets import market_of, walk
from tests.tools.formulas.examples import SCOPE, example, frame

PRICES = ["open", "high", "low", "close"]
SYMBOLS = ("AAA", "BBB", "CCC")
OF_OWN_BARS = [name for name, f in FUNCTIONS.items() if f.over in ("cells", "own_bars")]
WHOLE = walk(SYMBOLS, 240, seed=1, freq="D")
CUT = pd.Timestamp("2015-06-17")  # a Wednesday, so that a week is cut too


def market(table, later_reports=1.0):
    """With a weekly report for each symbol. Those after the cut are scaled."""
    days = pd.date_range("2014-10-01", periods=50, freq="W")
    known = np.tile(days.to_numpy("datetime64[s]"), 3)
    figures = np.arange(150.0) * np.where(known < CUT, 1, later_reports)
    eps = DatedField(
        "eps", "test", "monthly", SYMBOLS, np.repeat([0, 1, 2], 50), known, known, figures
    )
    profiles = {symbol: Profile(sector="Banks") for symbol in SYMBOLS}
    return replace(market_of(table), reports={"eps": eps}, profiles=profiles)


@pytest.fixture(scope="module", params=[0.0, 0.1], ids=["whole", "holed"])
def futures(request):
    """One past, followed by nothing, by one future, and by another with a new symbol and holes."""
    table = walk(SYMBOLS, 240, seed=1, freq="D", holes=request.param)
    table = table[(table.symbol != "BBB") | (table.time > "2015-01-20")]
    past = table[table.time < CUT]
    other = walk(("AAA", "ABC", "CCC"), 900, seed=2, freq="D", holes=0.2, vol=0.05)
    return market(past), market(table), market(pd.concat([past, other[other.time >= CUT]]), 9.0)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_future_changes_no_bit_of_the_past(name, futures):
    past, *longer = (frame(example(name), future) for future in futures)
    assert past.notna().any(axis=None)
    for values in longer:
        assert_array_equal(values.loc[past.index, past.columns], past)


@pytest.fixture(scope="module")
def holed():
    table = walk(SYMBOLS, 120, seed=3, holes=0.15)
    table = table[(table.symbol != "BBB") | table.time.between("2015-02-01", "2015-05-15")]
    return market(table), {symbol: market(rows) for symbol, rows in table.groupby("symbol")}


@pytest.mark.parametrize("name", OF_OWN_BARS)
def test_a_symbol_with_holes_has_the_values_it_has_alone(name, holed):
    together = frame(example(name), holed[0])
    for symbol, alone in holed[1].items():
        expected = frame(example(name), alone)[symbol].reindex(together.index)
        assert_allclose(together[symbol], expected, rtol=1e-11, atol=1e-11)


@pytest.fixture(scope="module")
def spoiled():
    table = WHOLE.copy()
    table.loc[table.time == "2015-03-01", [*PRICES, "volume"]] = np.nan
    return market(table)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_undefined_input_poisons_nothing_later(name, spoiled):
    assert frame(example(name), spoiled).loc["2015-03-16":].notna().all(axis=None)


@pytest.fixture(scope="module")
def whole():
    # The condition of the examples holds on the first bar, so that `bars_since` starts there.
    first = WHOLE.time == WHOLE.time.min()
    return market(WHOLE.assign(open=WHOLE.open.mask(first, WHOLE.close * 0.99)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_derived_warm_up_and_type_are_the_observed_ones(name, whole):
    formula = example(name)
    term = parse(formula, replace(SCOPE, fields={field: field for field in whole.fields}))
    values = frame(formula, whole).to_numpy()
    bars = warm_up(term, DAILY)
    assert np.isnan(values[:bars]).all()
    assert not np.isnan(values[bars:]).any()
    if type_of(term) == "condition":
        assert set(values[bars:].ravel()) <= {0, 1}


@pytest.fixture(scope="module")
def extreme():
    rng = np.random.default_rng(4)
    odd = [0, 0, 1, -1, 1e-310, 1e200, -1e200, 1.7e308, -1.7e308, np.inf]
    return market(WHOLE.assign(**{c: rng.choice(odd, len(WHOLE)) for c in [*PRICES, "volume"]}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", OF_OWN_BARS + [n for n, f in FUNCTIONS.items() if f.over == "symbols"]
)
def test_no_infinity_and_no_warning_comes_out(name, extreme):
    assert not np.isinf(frame(example(name), extreme)).any(axis=None)


@pytest.mark.parametrize(
    "name", [n for n in OF_OWN_BARS if any(isinstance(a, Fixed) for a in FUNCTIONS[n].arguments)]
)
@pytest.mark.parametrize("end", ["least", "most"])
def test_both_ends_of_every_range_work(name, end, whole):
    function = FUNCTIONS[name]
    usual = example(name).removeprefix(f"{name}(").removesuffix(")").split(", ")
    parts = [
        str(getattr(argument, end)) if isinstance(argument, Fixed) else text
        for argument, text in zip(function.arguments, usual, strict=True)
    ]
    formula = f"{name}({', '.join(parts)})"
    undefined = frame(formula, whole)["AAA"].isna()
    assert undefined.sum() == min(warm_up(parse(formula, SCOPE), DAILY), len(undefined))


def test_the_reference_page_is_current():
    """To renew it: python -m alphasieve.tools.formulas > docs/functions.md"""
    page = (Path(__file__).parents[3] / "docs" / "functions.md").read_text(encoding="utf-8")
    assert page.endswith(function_reference())


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_is_said_to_ignore_the_level_of_prices_does(name):
    scales = WHOLE.symbol.map({"AAA": 8.0, "BBB": 1.0, "CCC": 0.25})
    rescaled = WHOLE.assign(**{price: WHOLE[price] * scales for price in PRICES})
    before, after = (frame(example(name), market(table)) for table in (WHOLE, rescaled))
    term = parse(example(name), Scope({**SCOPE.fields, "eps": "eps"}, groups=SCOPE.groups))
    is_unchanged = np.allclose(before, after, equal_nan=True)
    if not level_uses(term, "rank_by", SCOPE.fields):
        assert is_unchanged
    elif not level_uses(term, "entry_stop", SCOPE.fields):
        assert not is_unchanged
