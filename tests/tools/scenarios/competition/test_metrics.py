import math

import numpy as np
import pytest
from scipy import stats

from alphasieve.tools.evidence.rows import z_score
from alphasieve.tools.scenarios.competition.metrics import METRICS

TWO = np.array([[0.9, 0.1], [0.6, 0.4], [0.65, 0.35], [0.2, 0.8]])
THREE = np.array([[0.7, 0.2, 0.1], [0.3, 0.3, 0.4], [0.1, 0.3, 0.6], [0.2, 0.7, 0.1]])
VALUES = np.array([[2.5], [0.0], [2.0], [8.0]])


@pytest.mark.parametrize(
    ("metric", "target", "prediction", "expected"),
    [
        ("rmse", [3, -0.5, 2, 7], VALUES, math.sqrt(0.375)),
        ("mae", [3, -0.5, 2, 7], VALUES, 0.5),
        ("spearman", [2, 1, 3, 4], VALUES, 0.8),
        ("spearman", [2, 1, 3, 4], np.ones((4, 1)), 0),
        ("spearman", [1, 1, 1, 1], VALUES, None),
        ("auc", [0, 0, 1, 1], TWO, 0.75),
        ("auc", [0, 0, 1, 1], np.full((4, 2), 0.5), 0.5),
        ("auc", [0, 1, 2, 1], THREE, (1 + 0.875 + 1) / 3),
        ("auc", [1, 1, 1, 1], TWO, None),
        ("logloss", [0, 0, 1, 1], TWO, -math.log(0.9 * 0.6 * 0.35 * 0.8) / 4),
        ("logloss", [0, 1, 2, 1], THREE, -math.log(0.7 * 0.3 * 0.6 * 0.7) / 4),
        ("logloss", [1], np.array([[1.0, 0.0]]), 15 * math.log(10)),
        ("accuracy", [0, 1, 2, 1], THREE, 0.75),
    ],
)
def test_values_worked_out_on_paper(metric, target, prediction, expected):
    assert METRICS[metric].value(np.array(target, float), prediction) == pytest.approx(expected)


def test_ranks_with_ties_agree_with_scipy():
    rng = np.random.default_rng(0)
    target, score = rng.integers(0, 2, 300) * 1.0, rng.integers(0, 9, 300) / 8
    pairs = stats.mannwhitneyu(score[target == 1], score[target == 0]).statistic
    area = pairs / (target.sum() * (300 - target.sum()))
    assert METRICS["auc"].value(target, np.c_[1 - score, score]) == pytest.approx(area)
    rho = stats.spearmanr(target, score).statistic
    assert METRICS["spearman"].value(target, score[:, None]) == pytest.approx(rho)


def test_the_z_score_is_students_test_and_copies_of_a_row_add_nothing():
    gains = np.random.default_rng(0).normal(0.3, 1, 40)
    p = stats.ttest_1samp(gains, 0, alternative="greater").pvalue
    assert z_score(gains) == pytest.approx(stats.norm.isf(p))
    assert z_score(gains.repeat(9), np.arange(40).repeat(9)) == pytest.approx(z_score(gains))
    assert z_score(np.zeros(9)) is None


@pytest.mark.parametrize("name", METRICS)
def test_a_prediction_that_knows_nothing_seldom_beats_the_uninformed_guess(name):
    metric, rng, passed = METRICS[name], np.random.default_rng(0), 0
    for _ in range(200):
        noise = rng.normal(0, 0.02, (100, 1))
        target, guess = rng.normal(size=100), np.zeros((100, 1))
        if metric.classifies:
            target, guess, noise = 1.0 * (target > 0), np.full((100, 2), 0.5), noise * [1, -1]
        passed += (
            z_score(metric.losses(target, guess) - metric.losses(target, guess + noise)) > 1.96
        )
    assert passed <= 11
