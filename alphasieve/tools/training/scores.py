"""How well a model's outputs did on rows that the fit never saw."""

import math

import numpy as np

from alphasieve.schemas.model import Score
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.training.examples import Examples
from alphasieve.tools.training.features import Features
from alphasieve.tools.training.labels import returns_foreseen
from alphasieve.tools.training.network import TINY, scaled_loss
from alphasieve.tools.training.stages import signed

_LEAST_RANKED = 3


def scores(
    features: Features, examples: Examples, *guesses: Floats, uninformed: Floats
) -> list[Score]:
    """Score each set of outputs, and then the uninformed guess. Rows follow `examples`."""
    rows, targets = examples
    first = features.time_of(rows[0])
    returns = returns_foreseen(features.spec.label, features.panel)[first:]

    def score(outputs: Floats) -> Score:
        predictions = features.on_panel(rows, signed(outputs))[first:]
        agreement = np.sign(predictions) * np.sign(returns)
        hits, misses = np.sum(agreement > 0), np.sum(agreement < 0)
        if features.spec.regresses:
            right = ((signed(outputs) > 0) == (targets > 0))[targets != 0]
            loss = scaled_error(outputs, uninformed, targets)
        else:
            right = outputs.argmax(1) == targets
            loss = scaled_loss(outputs, uninformed, targets.astype(np.int64))
        return Score(
            accuracy=float(right.sum() / max(len(right), 1)),
            loss=loss,
            hit_rate=float(hits / (hits + misses)) if hits + misses else None,
            rank_ic=rank_ic(predictions, returns),
        )

    return [score(guess) for guess in (*guesses, uninformed)]


def scaled_error(outputs: Floats, uninformed: Floats, targets: Ints | Floats) -> float:
    """The squared error over that of the uninformed guess, times ln 2: a classifier's scale."""
    own, theirs = (np.mean((guess - targets[:, None]) ** 2) for guess in (outputs, uninformed))
    return math.log(2) * float(own / max(float(theirs), TINY))


def rank_ic(predictions: Floats, returns: Floats) -> float | None:
    """Spearman's correlation across symbols, averaged over the times at which it is defined."""
    paired = ~np.isnan(predictions + returns)
    ranked = paired.sum(1) >= _LEAST_RANKED
    x, y = (_centred_ranks(np.where(paired, v, np.nan)[ranked]) for v in (predictions, returns))
    norms = np.sqrt((x * x).sum(1) * (y * y).sum(1))
    varied = norms > 0
    return float(np.mean((x * y).sum(1)[varied] / norms[varied])) if varied.any() else None


def _centred_ranks(values: Floats) -> Floats:
    """Rank along each row. Ties share their mean rank, and NaN gets 0."""
    order = np.argsort(values)
    ordered = np.take_along_axis(values, order, 1)
    places = np.arange(values.shape[1])
    opens_tie = np.diff(ordered, prepend=np.nan) != 0
    closes_tie = np.diff(ordered, append=np.nan) != 0
    firsts = np.maximum.accumulate(np.where(opens_tie, places, 0), 1)
    lasts = np.minimum.accumulate(np.where(closes_tie, places, len(places))[:, ::-1], 1)[:, ::-1]
    ranks = np.empty_like(values)
    np.put_along_axis(ranks, order, (firsts + lasts) / 2, 1)
    known = ~np.isnan(values)
    return np.where(known, ranks - (known.sum(1, keepdims=True) - 1) / 2, 0)
