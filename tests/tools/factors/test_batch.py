"""The batch evaluator gives the evaluator's values, and the breeder's formulas make sense."""

from datetime import UTC, datetime

import numpy as np
import pytest
from scipy.stats import rankdata

from alphasieve.schemas.seal import Split
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.factors.batch import BatchEvaluator, Cells
from alphasieve.tools.factors.breeding import Breeder
from alphasieve.tools.factors.library import vocabulary_of
from alphasieve.tools.factors.scoring import standard_ranks
from alphasieve.tools.factors.units import UnitError
from alphasieve.tools.formulas import Evaluator
from alphasieve.tools.search.environment import environment_of
from tests.markets import market_of, walk

MARKET = market_of(walk([f"S{number:02}" for number in range(40)], bars=330, holes=0.05))
DAY = datetime(2016, 1, 1, tzinfo=UTC)
VOCABULARY = vocabulary_of(
    MARKET, environment_of(MARKET, Split(validation_start=DAY, holdout_start=DAY)), pooled=False
)


def test_values_are_those_of_the_evaluator():
    formulas = [factor.formula for factor in VOCABULARY.known_factors()]
    formulas += ["close", "close", "3", "rsi(close, 14)", "atr(5)", "rank(close / open) * volume"]
    formulas += Breeder(VOCABULARY, "0").offspring(formulas[:20], 150)
    terms = [VOCABULARY.read(formula) for formula in formulas]
    evaluator = Evaluator(MARKET, DAILY, MARKET.symbols)
    chosen = np.random.default_rng(0).random(evaluator.panel.shape) < 0.3
    cells = Cells(chosen & evaluator.panel.present)
    for term, table in zip(terms, BatchEvaluator(evaluator, cells).values(terms), strict=True):
        expected = cells.take(evaluator.values(term))
        close = np.isclose(table, expected, rtol=1e-5, atol=1e-7, equal_nan=True)
        # Where a window is flat but for rounding, a rank or a quotient is anybody's guess.
        assert close.mean() > 0.97, term


def test_ranks_are_standard_with_ties_and_gaps():
    values = np.random.default_rng(1).integers(-5, 6, (50, 23)).astype(np.float32)
    values[values == 5], values[0], values[1] = np.nan, 2.0, np.arange(23)
    values[2] = 1 + np.random.default_rng(2).permutation(23) * 2.0**-22
    values[2, 0] = -1e6  # from which the others differ only in bits that a key leaves out
    ranks = rankdata(values[1:], axis=1, nan_policy="omit")
    expected = (ranks - np.nanmean(ranks, 1, keepdims=True)) / np.nanstd(ranks, 1, keepdims=True)
    found = standard_ranks(values)
    assert found[1:] == pytest.approx(np.nan_to_num(expected), abs=1e-6)
    assert not found[0].any()


def test_no_bred_formula_depends_on_how_a_symbol_is_adjusted():
    table = walk([f"S{number:02}" for number in range(6)], bars=330)
    split = table.assign(**{name: table[name] / 8 for name in ("open", "high", "low", "close")})
    split["volume"] *= 8
    first, second = (Evaluator(m, DAILY, m.symbols) for m in map(market_of, (table, split)))
    breeder = Breeder(VOCABULARY, "1")
    for formula in breeder.offspring(breeder.offspring([], 60), 200):
        term = VOCABULARY.read(formula)
        np.testing.assert_allclose(first.values(term), second.values(term), err_msg=formula)


@pytest.mark.parametrize(
    "formula",
    [
        "close",
        "std(volume, 5)",
        "(close + volume) / close",
        "rank(close)",
        "log(close)",
        "close > 5",
    ],
)
def test_nonsense_has_no_unit(formula):
    with pytest.raises(UnitError):
        VOCABULARY.check(VOCABULARY.read(formula))
