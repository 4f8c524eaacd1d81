"""The forward and backward pass of a whole ensemble at once.

The members share each batched matrix product, and the gradients are written out by hand: see
`optimizer` for the reason. Activations have the shape (members, units, rows). With the rows last,
each gate or class is one contiguous run of memory.
"""

from collections.abc import Mapping

import torch
from torch import Tensor

Weights = Mapping[str, Tensor]
"""`LAYER.weight` is (members, outputs, inputs) and `LAYER.bias` is (members, outputs, 1)."""


class Layers:
    """An optional GRU, as in `torch.nn.GRU`, then dense layers with ReLU between them."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        depth = sum(name.startswith("dense") for name in weights) // 2
        self._dense = [(f"dense{layer}.weight", f"dense{layer}.bias") for layer in range(depth)]
        self._recurrent = "state.weight" in weights
        self._layer_inputs: list[Tensor] = []
        self._steps: list[tuple[Tensor, ...]] = []

    def forward(self, windows: Tensor, *, training: bool = False) -> Tensor:
        """From (window, members, rows, inputs) to (members, outputs, rows)."""
        self._layer_inputs, self._steps = [], []
        values = self._recur(windows, training) if self._recurrent else windows[0].mT
        for layer, (weight, bias) in enumerate(self._dense):
            if layer:
                values.relu_()
            self._layer_inputs.append(values)
            values = torch.bmm(self._weights[weight], values).add_(self._weights[bias])
        return values

    def backward(self, gradient: Tensor, gradients: Weights) -> None:
        """Fill `gradients`, from that of the loss at the outputs of the last training pass."""
        for layer in reversed(range(len(self._dense))):
            weight, bias = self._dense[layer]
            values = self._layer_inputs[layer]
            torch.bmm(gradient, values.mT, out=gradients[weight])
            torch.sum(gradient, 2, keepdim=True, out=gradients[bias])
            if layer or self._recurrent:
                gradient = torch.bmm(self._weights[weight].mT, gradient)
            if layer:
                gradient.mul_(values.sign_())
        if self._recurrent:
            self._unroll(gradient, gradients)

    def _recur(self, windows: Tensor, training: bool) -> Tensor:
        weights = self._weights
        members, _, size = weights["state.weight"].shape
        state = windows.new_zeros(members, size, windows.shape[2])
        for row in windows:
            read = torch.bmm(weights["input.weight"], row.mT).add_(weights["input.bias"])
            held = torch.bmm(weights["state.weight"], state).add_(weights["state.bias"])
            gates = torch.add(read[:, : 2 * size], held[:, : 2 * size]).sigmoid_()
            reset, update = gates.chunk(2, 1)
            recalled = held[:, 2 * size :]
            candidate = torch.addcmul(read[:, 2 * size :], reset, recalled).tanh_()
            if training:
                self._steps.append((row, state, gates, recalled, candidate))
            state = torch.lerp(candidate, state, update)
        return state

    def _unroll(self, gradient: Tensor, gradients: Weights) -> None:
        """Backpropagation through time."""
        for name in ("input.weight", "input.bias", "state.weight", "state.bias"):
            gradients[name].zero_()
        for row, state, gates, recalled, candidate in reversed(self._steps):
            reset, update = gates.chunk(2, 1)
            carried = gradient * update
            at_candidate = gradient - carried
            at_candidate.addcmul_(at_candidate * candidate, candidate, value=-1)
            at_gates = torch.cat([at_candidate * recalled, (state - candidate).mul_(gradient)], 1)
            at_gates.mul_(torch.addcmul(gates, gates, gates, value=-1))
            at_read = torch.cat([at_gates, at_candidate], 1)
            at_held = torch.cat([at_gates, at_candidate * reset], 1)
            gradients["input.weight"].baddbmm_(at_read, row)
            gradients["input.bias"].add_(at_read.sum(2, keepdim=True))
            gradients["state.weight"].baddbmm_(at_held, state.mT)
            gradients["state.bias"].add_(at_held.sum(2, keepdim=True))
            gradient = carried.baddbmm_(self._weights["state.weight"].mT, at_held)
