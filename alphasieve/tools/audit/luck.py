"""Weighing each series against the best that luck gives among all the trials."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from alphasieve.schemas.audit import AuditedSeries
from alphasieve.tools.arrays import Floats
from alphasieve.tools.audit.history import History
from alphasieve.tools.evidence.alpha import normal_score, t_at_score
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.evidence.overfitting import overfitting_probability
from alphasieve.tools.evidence.trials import independent_trials, luck_probability, t_needed

MOST_BEARABLE = 10**9
_MOST_BLOCKS = 512
_DRAWS = 8_192  # of luck, which count the independent trials to within a few percent
_COMPARABLE_LENGTH = 0.7  # of the longest series: a shorter one would cut all the others short


def independent_count(histories: Sequence[History], trials: int) -> float:
    """Trials that are not among the series count in full: nothing shows that they are alike."""
    judged = [history for history in histories if history.edge]
    times = reduce(np.union1d, (history.times for history in judged))
    blocks = min(len(times), _MOST_BLOCKS)
    residuals = [
        np.bincount(
            np.searchsorted(times, history.times) * blocks // len(times),
            history.fit.residuals,
            blocks,
        )
        for history in judged
    ]
    return round(independent_trials(np.array(residuals), _DRAWS), 2) + trials - len(histories)


def weighed(series: AuditedSeries, independent: float) -> AuditedSeries:
    if series.p_value is None or series.t_statistic is None:
        return series
    luck = luck_at(series.t_statistic, series.degrees_of_freedom, independent)
    least = min(max(series.p_value, LUCK_LEVEL / MOST_BEARABLE / 2), 0.5)
    bearable = min(int(math.log1p(-LUCK_LEVEL) / math.log1p(-least)), MOST_BEARABLE)
    return series.but(luck_probability=luck, credible=luck <= LUCK_LEVEL, bearable_trials=bearable)


def luck_at(t: float, freedom: float, independent: float) -> float:
    """The chance that the best trial reaches `t`, with so many degrees of freedom."""
    return luck_probability(normal_score(t, freedom), independent)


def credible_t(freedom: float, independent: float) -> float:
    """The lowest t statistic that is credible."""
    return t_at_score(t_needed(independent, LUCK_LEVEL), freedom)


def overfitting(histories: Sequence[History]) -> float | None:
    """Among the series that are nearly as long as the longest, on the periods that all have."""
    judged = [history for history in histories if history.edge]
    longest = max(len(history.times) for history in judged)
    kept = [history for history in judged if len(history.times) >= _COMPARABLE_LENGTH * longest]
    shared = reduce(np.intersect1d, (history.times for history in kept))
    rows: list[Floats] = [each.active[np.searchsorted(each.times, shared)] for each in kept]
    return overfitting_probability(np.array(rows))
