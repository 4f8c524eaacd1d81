"""The published values are those of Bailey and López de Prado, 2012 and 2014."""

import math

import numpy as np
import pytest
from scipy import stats

from alphasieve.tools.evidence.overfitting import (
    TrackRecord,
    deflated_sharpe,
    probabilistic_sharpe,
    track_record,
)
from alphasieve.tools.evidence.trials import expected_best


@pytest.mark.parametrize(("trials", "published"), [(100, 0.9004), (46, 0.9505)])
def test_the_published_deflated_sharpe(trials, published):
    record = TrackRecord(2.5 / math.sqrt(250), 1_250, skew=-3, kurtosis=10)
    assert deflated_sharpe(record, trials, 0.5 / 250) == pytest.approx(published, abs=5e-5)


def test_the_published_threshold():
    assert math.sqrt(0.5 / 250) * expected_best(100) == pytest.approx(0.1132, abs=5e-5)


@pytest.mark.parametrize(
    ("record", "published"),
    [
        (TrackRecord(0.458, 24), 0.982),
        (TrackRecord(0.458, 24, -2.448, 10.164), 0.913),
        (TrackRecord(0.458, 36, -2.448, 10.164), 0.953),
    ],
)
def test_the_published_probabilistic_sharpe(record, published):
    assert probabilistic_sharpe(record) == pytest.approx(published, abs=0.001)


def test_the_published_minimum_track_record_is_where_confidence_reaches_95_percent():
    day = 1 / math.sqrt(252)
    shorter, longer = (TrackRecord(2 * day, years * 252) for years in (2.725, 2.735))
    assert probabilistic_sharpe(shorter, day) < 0.95 < probabilistic_sharpe(longer, day)


def test_a_record_has_raw_kurtosis():
    returns = np.random.default_rng(0).gumbel(size=500)
    record = track_record(returns)
    assert record.periods == 500
    assert record.sharpe == pytest.approx(returns.mean() / stats.tstd(returns))
    assert record.skew == pytest.approx(stats.skew(returns))
    assert record.kurtosis == pytest.approx(stats.kurtosis(returns, fisher=False))


def test_few_or_constant_returns_have_no_record():
    assert track_record(np.arange(5.0)) is None
    assert track_record(np.full(100, 0.01)) is None


def test_by_default_the_best_of_noise_is_deflated_to_an_even_chance():
    markets = np.random.default_rng(1).standard_normal((200, 50, 250))
    records = [track_record(trials[trials.mean(axis=1).argmax()]) for trials in markets]
    assert np.mean([probabilistic_sharpe(record) for record in records]) > 0.97
    assert np.mean([deflated_sharpe(record, 50) for record in records]) == pytest.approx(
        0.5, abs=0.04
    )
