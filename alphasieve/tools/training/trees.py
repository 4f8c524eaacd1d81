"""Gradient-boosted trees, grown by LightGBM and kept in its text format.

Ke and others, LightGBM: A Highly Efficient Gradient Boosting Decision Tree (2017). LightGBM takes a
second to import, so it is imported only when trees are run.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.model import TreeSettings
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.progress import Progress
from alphasieve.tools.training.examples import Examples, Scaling, Singles, TrainingWindow

if TYPE_CHECKING:
    import lightgbm

_MOST_ROUNDS = 1_000
_PATIENCE = 50  # rounds
_MOST_VALUES = 100_000_000  # rows times inputs: a longer history is sampled
_THREADED_VALUES = 5_000_000  # on fewer, threads mostly wait for each other
_CHUNK_ROWS = 32_768
_LEAST_LEAVES = 20  # that a short history must have rows for
_FIXED = {
    "objective": "regression",
    "max_bin": 63,
    "bin_construct_sample_cnt": 50_000,
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
    # Each input's histogram is then summed by one thread, so the number of threads changes nothing.
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


@dataclass(frozen=True, eq=False)
class Trees:
    scaling: Scaling
    text: str

    @property
    def rounds(self) -> int:
        return self._booster().current_iteration()

    @property
    def gains(self) -> Floats:
        """By how much the splits on each input lowered the squared error."""
        return np.asarray(self._booster().feature_importance("gain"), np.float64)

    def predict(self, inputs: Singles, rows: Ints, progress: Progress) -> Floats:
        booster, result = self._booster(), np.empty(len(rows))
        threads = _threads(len(rows) * inputs.shape[1])
        for start in range(0, len(rows), _CHUNK_ROWS):
            progress(start, len(rows))
            chunk = self.scaling.apply(inputs, rows[start : start + _CHUNK_ROWS])
            result[start : start + _CHUNK_ROWS] = booster.predict(chunk, num_threads=threads)
        return result

    def _booster(self) -> "lightgbm.Booster":
        import lightgbm

        try:
            return lightgbm.Booster(model_str=self.text)
        except lightgbm.basic.LightGBMError as error:
            raise StoreError(
                f"LightGBM cannot read the stored trees ({error}). Upgrade LightGBM, or run the "
                "strategy's research again."
            ) from error


def fit_trees(
    settings: TreeSettings,
    inputs: Singles,
    scaling: Scaling,
    window: TrainingWindow,
    seed: int,
    progress: Progress,
) -> Trees:
    """Fit every known row. Without a number of rounds, take the one that does best on the tail."""
    import lightgbm

    most = _MOST_VALUES // inputs.shape[1]
    count = min(len(window.known.rows), most)
    options: dict[str, Any] = _FIXED | {
        "num_leaves": settings.leaves,
        "min_data_in_leaf": min(settings.leaf_rows, max(count // _LEAST_LEAVES, 1)),
        "learning_rate": settings.learning_rate,
        # Of very few inputs each tree gets two, or it could never see how they act together.
        "feature_fraction": min(max(settings.input_share, 2 / inputs.shape[1]), 1),
        "seed": seed % 2**31,
        "num_threads": _threads(count * inputs.shape[1]),
    }

    def table(examples: Examples, bins_of: lightgbm.Dataset | None = None) -> lightgbm.Dataset:
        rows, targets = examples.sample(most)
        values = scaling.apply(inputs, rows)
        return lightgbm.Dataset(values, targets, reference=bins_of, params=options).construct()

    def watch(round_: lightgbm.callback.CallbackEnv) -> None:
        progress(round_.iteration, round_.end_iteration)

    rounds = settings.rounds
    if rounds is None:
        fitted = table(window.fitted)
        stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
        rounds = lightgbm.train(
            options, fitted, _MOST_ROUNDS, [table(window.tail, fitted)], callbacks=[watch, stop]
        ).best_iteration
        del fitted
    booster = lightgbm.train(options, table(window.known), max(rounds, 1), callbacks=[watch])
    return Trees(scaling, booster.model_to_string())


def _threads(values: int) -> int:
    """0 leaves the number to OpenMP."""
    return 0 if values >= _THREADED_VALUES else 1
