import pytest
import torch

from alphasieve.tools.training.layers import Layers

MEMBERS, ROWS, INPUTS, STATE = 2, 7, 4, 5


def modules(recurrent):
    gru = torch.nn.GRU(INPUTS, STATE) if recurrent else None
    first, last = torch.nn.Linear(STATE if recurrent else INPUTS, 6), torch.nn.Linear(6, 3)
    named = {
        "dense0.weight": first.weight, "dense0.bias": first.bias,
        "dense1.weight": last.weight, "dense1.bias": last.bias,
    }  # fmt: skip
    if gru:
        named |= {
            "input.weight": gru.weight_ih_l0, "input.bias": gru.bias_ih_l0,
            "state.weight": gru.weight_hh_l0, "state.bias": gru.bias_hh_l0,
        }  # fmt: skip
    return named, lambda x: last(first(gru(x)[1][0] if gru else x[0]).relu())


def stacked(tensors):
    return torch.stack([t.detach().reshape(len(t), -1) for t in tensors])


@pytest.mark.parametrize("window", [1, 6], ids=["mlp", "gru"])
def test_each_member_equals_torchs_own_modules_and_autograd(window):
    torch.manual_seed(0)
    members = [modules(window > 1) for _ in range(MEMBERS)]
    windows, slope = torch.randn(window, MEMBERS, ROWS, INPUTS), torch.randn(MEMBERS, 3, ROWS)
    expected = torch.stack([run(windows[:, m]).T for m, (_, run) in enumerate(members)])
    expected.backward(slope)

    weights = {name: stacked(named[name] for named, _ in members) for name in members[0][0]}
    gradients = {name: torch.full_like(weight, torch.nan) for name, weight in weights.items()}
    layers = Layers(weights)
    torch.testing.assert_close(layers.forward(windows, training=True), expected.detach())
    layers.backward(slope, gradients)
    for name, gradient in gradients.items():
        torch.testing.assert_close(gradient, stacked(named[name].grad for named, _ in members))
