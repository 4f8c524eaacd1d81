from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from alphasieve.schemas.competition import LINEAR, Choice, Predictor
from alphasieve.tools.progress import unwatched
from alphasieve.tools.scenarios.competition.cross_validation import CrossValidation
from alphasieve.tools.scenarios.competition.folds import folds_of, last_share
from alphasieve.tools.scenarios.competition.predictors import (
    PredictorFit,
    logistic_outputs,
    median_outputs,
    ridge_outputs,
)
from alphasieve.tools.scenarios.competition.search import variations
from tests.contests import houses, laid_out, opened

HOUSES = houses()


def splits(table, rules):
    sealed = last_share(table, rules, 0.2)
    return [(np.flatnonzero(~sealed), np.flatnonzero(sealed)), *folds_of(table, rules)]


def test_every_split_keeps_the_share_of_a_rare_class(tmp_path):
    laid_out(tmp_path, HOUSES.assign(rare=HOUSES["Id"] <= 20), "rare")
    contest, table = opened(tmp_path, "rare", "auc")
    assert [table.target[rows].sum() for _, rows in splits(table, contest.rules)] == [4] * 6


def test_no_group_is_on_both_sides_and_no_fit_sees_the_future(tmp_path):
    laid_out(tmp_path, HOUSES)
    contest, table = opened(tmp_path, group="agent")
    assert "agent" not in table.categories
    for fitted, scored in splits(table, contest.rules):
        assert not set(HOUSES["agent"][fitted]) & set(HOUSES["agent"][scored])
        assert 50 < len(scored) < 90
    contest, table = opened(tmp_path, time="sold")
    for fitted, scored in splits(table, contest.rules):
        assert HOUSES["sold"][fitted].max() < HOUSES["sold"][scored].min()


def test_linear_models_agree_with_statsmodels():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 3)) @ rng.normal(size=(3, 3))
    y, design = x @ [1, -0.5, 0] + rng.laplace(size=400), sm.add_constant(x)
    [squares] = ridge_outputs(x, y, x, [1e-9])
    np.testing.assert_allclose(squares[:, 0], sm.OLS(y, design).fit().predict(), atol=1e-6)
    [medians] = median_outputs(x, y, x, [1e-9])
    np.testing.assert_allclose(medians[:, 0], sm.QuantReg(y, design).fit().predict(), atol=0.06)
    classes = np.digitize(y, [-1, 1])
    [chances] = logistic_outputs(x, classes, x, [1e-9], 3)
    expected = sm.MNLogit(classes, design).fit(disp=0).predict()
    np.testing.assert_allclose(chances, expected, atol=1e-3)


@pytest.mark.parametrize("model", [{"epochs": 2}, {"kind": "trees", "rounds": 20}])
def test_a_prediction_depends_on_no_other_row_that_is_predicted_and_on_no_target(tmp_path, model):
    laid_out(tmp_path, HOUSES)
    contest, table = opened(tmp_path)
    fitted, others = table.take(np.arange(250)), table.take(np.arange(250, 340))
    predictor = Predictor(name="all", knots=3, features={"f": "1 / Area_m2"}, model=model)
    choice = Choice(penalty=1, share=0.5)
    whole = PredictorFit(predictor, contest.rules, fitted, others).predict(choice, 0)
    few = replace(others.take(np.arange(5)), target=np.full(5, np.nan))
    np.testing.assert_allclose(
        PredictorFit(predictor, contest.rules, fitted, few).predict(choice, 0), whole[:5]
    )


@pytest.mark.parametrize("effect", [0, 1])
def test_many_categories_are_learned_without_leaking_the_target(tmp_path, effect):
    rng = np.random.default_rng(0)
    shop = rng.integers(0, 400, 2_000)
    sales = effect * rng.normal(size=400)[shop] + rng.normal(0, 0.5, 2_000)
    laid_out(tmp_path, pd.DataFrame({"shop": [f"s{n}" for n in shop], "price": sales}))
    contest, table = opened(tmp_path)
    validation = CrossValidation(table, contest.rules)
    share = validation.scaled_loss(validation.linear.prediction) / np.log(2)
    assert share < 0.5 if effect else 0.99 < share < 1.01


@pytest.mark.parametrize("effect", [0, 1])
def test_the_search_finds_a_product_only_where_there_is_one(tmp_path, effect):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 6)), columns=list("abcdey"))
    laid_out(tmp_path, table.eval(f"y = y + a + {effect} * b * c"), "y")
    contest, rows = opened(tmp_path, "y")
    validation = CrossValidation(rows, contest.rules)
    first = next(variations(validation, LINEAR)).strategy
    assert first.features == ({"b_times_c": "b * c"} if effect else {})
    if effect:
        found = validation.validate(first, 0, unwatched).prediction
        assert validation.scaled_loss(found) < 0.6 * validation.scaled_loss(
            validation.linear.prediction
        )


def test_trees_learn_a_rule_that_no_line_can(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(800, 3)), columns=list("abc"))
    laid_out(tmp_path, table.assign(y=(table["a"] > 0.3) ^ (table["b"] > -0.3)), "y")
    contest, rows = opened(tmp_path, "y", "logloss")
    validation = CrossValidation(rows, contest.rules)
    trees = Predictor(name="trees", model={"kind": "trees", "rounds": 40, "learning_rate": 0.3})
    found = validation.validate(trees, 0, unwatched)
    assert found.choice.share == 1
    assert (found.prediction.argmax(axis=1) == validation.scored.target).mean() > 0.97


@pytest.mark.parametrize("present", [{"north"}, {"north", "south"}])
def test_models_give_a_chance_to_a_class_that_they_never_saw(tmp_path, present):
    laid_out(tmp_path, HOUSES, "district")
    contest, table = opened(tmp_path, "district", "logloss")
    fitted = table.take(HOUSES["district"][:340].isin(present).to_numpy())
    trees = Predictor(name="trees", model={"kind": "trees", "rounds": 5})
    fit = PredictorFit(trees, contest.rules, fitted, table)
    for chances in (fit.nonlinear(0, unwatched)[0], *fit.linear([100, 1])):
        assert chances.shape == (340, 3)
        assert 0 < chances[:, 1].min() <= chances[:, 1].max() < 0.05


@pytest.mark.parametrize(("metric", "centre"), [("mae", np.median), ("rmse", np.mean)])
def test_trees_aim_at_what_the_metric_rewards(tmp_path, metric, centre):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=1_000), "price": rng.lognormal(size=1_000)})
    laid_out(tmp_path, table)
    contest, rows = opened(tmp_path, metric=metric)
    trees = Predictor(name="trees", model={"kind": "trees", "rounds": 5})
    values, _ = PredictorFit(trees, contest.rules, rows, rows).nonlinear(0, unwatched)
    assert values.mean() == pytest.approx(centre(rows.target), abs=0.05)
