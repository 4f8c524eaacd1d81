"""The product's trainer against the usual torch DataLoader loop, on one thread.

    python benchmarks/training.py [--rows N]

Both train an MLP 32-64-32-3 with AdamW for 5 epochs in batches of 256, check it on held-back
rows after each epoch, and are then scored on rows that neither has seen. The times are CPU
seconds, from raw arrays to a trained model. It exits with 1 if a speed-up or a loss is
worse than the limits in `TARGETS` and `LOSS_TOLERANCE`.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from alphasieve.schemas.model import NetworkSpec
from alphasieve.tools.training.examples import Examples
from alphasieve.tools.training.optimizer import predict_rows, train_network

INPUTS, HIDDEN, CLASSES = 32, (64, 32), 3
EPOCHS, BATCH, RATE = 5, 256, 0.001
TAIL_ROWS, TEST_ROWS = 10_000, 50_000
TARGETS = {1: 3.5, 8: 10.0}
LOSS_TOLERANCE = 1.005

Predictor = Callable[[np.ndarray], np.ndarray]


def table(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Noisy classes from a random network, so that there is something non-linear to learn."""
    rng = np.random.default_rng(0)
    inputs = rng.standard_normal((rows, INPUTS), np.float32)
    hidden = np.tanh(inputs @ rng.normal(0, 0.4, (INPUTS, 16)))
    logits = hidden @ rng.normal(0, 0.5, (16, CLASSES))
    return inputs, (logits + rng.gumbel(size=logits.shape)).argmax(1)


def with_data_loader(inputs: np.ndarray, classes: np.ndarray, rows: int) -> Predictor:
    torch.manual_seed(0)
    x, y = torch.from_numpy(inputs), torch.from_numpy(classes)
    first, second = HIDDEN
    model = nn.Sequential(
        nn.Linear(INPUTS, first),
        nn.ReLU(),
        nn.Linear(first, second),
        nn.ReLU(),
        nn.Linear(second, CLASSES),
    )
    optimiser = torch.optim.AdamW(model.parameters(), RATE)
    loader = DataLoader(TensorDataset(x[:rows], y[:rows]), BATCH, shuffle=True)
    tail = slice(rows, rows + TAIL_ROWS)
    for _ in range(EPOCHS):
        for batch, wanted in loader:
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(batch), wanted).backward()
            optimiser.step()
        with torch.no_grad():
            nn.functional.cross_entropy(model(x[tail]), y[tail])
    return lambda unseen: model(torch.from_numpy(unseen)).softmax(1).detach().numpy()


def with_alphasieve(inputs: np.ndarray, classes: np.ndarray, rows: int, seeds: int) -> Predictor:
    spec = NetworkSpec(
        hidden=HIDDEN,
        seeds=seeds,
        epochs=EPOCHS,
        patience=EPOCHS,
        epoch_rows=rows,
        batch_size=BATCH,
        learning_rate=RATE,
    )
    fitted, tail = np.arange(rows), np.arange(rows, rows + TAIL_ROWS)
    network, _ = train_network(
        spec,
        inputs,
        Examples(fitted, classes[fitted]),
        Examples(tail, classes[tail]),
        classes=CLASSES,
        seed=0,
    )
    return lambda unseen: predict_rows(network, unseen, np.arange(len(unseen)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    rows = parser.parse_args().rows
    if torch.cuda.is_available():
        parser.error("this compares CPU time: set CUDA_VISIBLE_DEVICES to nothing")
    torch.set_num_threads(1)
    inputs, classes = table(rows + TAIL_ROWS + TEST_ROWS)

    def measure(train: Callable[[np.ndarray, np.ndarray, int], Predictor]) -> tuple[float, float]:
        train(inputs, classes, 1_024)  # imports and first calls
        start = time.process_time()
        predictor = train(inputs, classes, rows)
        seconds = time.process_time() - start
        given = predictor(inputs[-TEST_ROWS:])[np.arange(TEST_ROWS), classes[-TEST_ROWS:]]
        return seconds, float(-np.log(given).mean())

    usual_seconds, usual_loss = measure(with_data_loader)
    print(f"{rows:,} rows, {EPOCHS} epochs, batch {BATCH}, one thread, torch {torch.__version__}\n")
    print("| Trainer | CPU s per model | Test loss | Speed-up | Target |\n|---|---|---|---|---|")
    print(f"| DataLoader loop | {usual_seconds:.2f} | {usual_loss:.4f} | | |")
    met = True
    for seeds, target in TARGETS.items():
        seconds, loss = measure(partial(with_alphasieve, seeds=seeds))
        ratio = usual_seconds / (seconds / seeds)
        met &= ratio >= target and loss <= usual_loss * LOSS_TOLERANCE
        print(
            f"| Alphasieve, {seeds} at once | {seconds / seeds:.2f} | {loss:.4f} | {ratio:.1f}x "
            f"| {target:g}x |"
        )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
