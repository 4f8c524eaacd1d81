import math

import numpy as np
import pytest
import torch

from alphasieve.schemas.errors import TrainingDataError, TrainingError
from alphasieve.schemas.model import NetworkSpec
from alphasieve.tools.training.examples import Examples
from alphasieve.tools.training.optimizer import predict_rows, train_network

FITTED, TAIL, UNSEEN = np.split(np.arange(3_000), [2_000, 2_400])
QUICK = NetworkSpec(epochs=8)


def table():
    return np.random.default_rng(0).standard_normal((3_000, 3), np.float32)


def train(inputs, targets, classes, spec=QUICK, seed=0):
    parts = (Examples(rows, targets[rows]) for rows in (FITTED, TAIL))
    return train_network(spec, inputs, *parts, classes=classes, seed=seed)


def test_it_classifies_a_plain_table():
    inputs = table()
    quadrant = 2 * (inputs[:, 0] > 0) + (inputs[:, 1] > 0)
    network, _ = train(inputs, quadrant, 4)
    probabilities = predict_rows(network, inputs, UNSEEN)
    np.testing.assert_allclose(probabilities.sum(1), 1, rtol=1e-5)
    assert np.mean(probabilities.argmax(1) == quadrant[UNSEEN]) > 0.95


def test_a_linear_regression_finds_least_squares_in_the_targets_own_units():
    inputs = table()
    noise = np.random.default_rng(1).normal(0, 100, len(inputs))
    targets = 5_000 + inputs @ [300.0, -200.0, 0.0] + noise
    network, curves = train(inputs, targets, None, NetworkSpec(kind="linear"))
    design = np.c_[inputs, np.ones(len(inputs))]
    exact = design[UNSEEN] @ np.linalg.lstsq(design[FITTED], targets[FITTED])[0]
    assert np.std(predict_rows(network, inputs, UNSEEN)[:, 0] - exact) < 20
    assert curves.tail[0] == pytest.approx(math.log(2))


def test_units_an_outlier_and_a_constant_do_not_hide_a_signal():
    inputs = table()
    classes = (inputs[:, 0] > 0).astype(int)
    inputs[:, 0] = 1e12 + 1e10 * inputs[:, 0]
    inputs[5, 0], inputs[:, 1] = 1e25, 7
    network, _ = train(inputs, classes, 2)
    assert np.mean(predict_rows(network, inputs, UNSEEN).argmax(1) == classes[UNSEEN]) > 0.95


def test_a_rare_flag_is_still_an_input():
    inputs = table()
    inputs[:, 0] = np.arange(len(inputs)) % 400 == 0
    network, _ = train(inputs, (inputs[:, 1] > 0).astype(int), 2)
    assert network.scaling.gain[0] == pytest.approx(1 / inputs[FITTED, 0].std())


def test_scaling_comes_from_the_fitted_rows_alone():
    inputs, classes = table(), np.arange(3_000) % 2
    before, _ = train(inputs, classes, 2)
    inputs[TAIL[0] :] = inputs[TAIL[0] :] * 50 + 9
    after, _ = train(inputs, classes, 2)
    np.testing.assert_array_equal(before.scaling, after.scaling)


def test_it_stops_early_and_keeps_the_best_epoch():
    inputs, noise = table(), np.random.default_rng(2).integers(2, size=3_000)
    network, curves = train(inputs, noise, 2, NetworkSpec(patience=3, learning_rate=0.02))
    assert len(curves.tail) - 1 == curves.best_epoch + 3
    kept = network.loss(predict_rows(network, inputs, TAIL), noise[TAIL])
    assert kept == pytest.approx(curves.tail[curves.best_epoch]) == min(curves.tail[1:])


def test_members_differ_and_the_callers_torch_is_left_alone():
    before = torch.get_num_threads(), torch.get_rng_state().tolist()
    network, _ = train(table(), np.arange(3_000) % 2, 2)
    assert len({member.tobytes() for member in network.weights["dense0.weight"]}) == 4
    assert (torch.get_num_threads(), torch.get_rng_state().tolist()) == before


def test_a_loss_that_is_not_finite_is_an_error():
    reckless = QUICK.model_copy(update={"learning_rate": 1e30})
    with pytest.raises(TrainingError, match=r"not finite after epoch 1\. Lower its learning_rate"):
        train(table(), np.arange(3_000) % 2, 2, reckless)


def test_unusable_arrays_are_named():
    inputs, classes = table(), np.arange(3_000) % 2
    with pytest.raises(TrainingDataError, match="2,000 rows to fit, with 1 distinct"):
        train(inputs, classes * 0, 2)
    with pytest.raises(TrainingDataError, match="no order"):
        train(inputs, classes, 2, NetworkSpec(kind="gru"))
