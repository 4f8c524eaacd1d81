"""Picking a champion, weighing it against luck, and what it must show on the holdout."""

import math
from collections.abc import Sequence
from functools import partial, reduce
from statistics import NormalDist
from types import MappingProxyType

import numpy as np

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.evidence import Evidence, Stress, Year
from alphasieve.schemas.experiment import Edge, Experiment, StoredExperiment
from alphasieve.schemas.memory import E, best_first
from alphasieve.schemas.seal import Trials
from alphasieve.tools.evidence.alpha import MIN_DAYS
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.evidence.days import DAYS_HELD, Figures, too_little
from alphasieve.tools.evidence.overfitting import (
    deflated_sharpe,
    overfitting_probability,
    probabilistic_sharpe,
    track_record,
)
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.trials import luck_probability, t_needed
from alphasieve.tools.formulas import Call, Constant, Parameter, Term, walk
from alphasieve.tools.formulas.membership import IS_MEMBER
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.text import chance, percent

# In standard errors of the alpha. The best of a few useless additions gains about half of one.
_NUMBER = 0.05
_ADDITION = 0.3
_ENTRIES = ("entry", "short_entry")
_STOPS = ("stop_loss", "take_profit", "trailing_stop")


def price_of_complexity(strategy: CompiledStrategy) -> float:
    """A little for each distinct number, and more for each further entry condition or stop."""
    rules = strategy.rules
    terms = {part for term in (*rules.values(), *strategy.model_inputs) for part in walk(term)}
    numbers = sum(isinstance(term, Constant | Parameter) for term in terms)
    joins = [sum(map(_is_join, walk(rules[name]))) for name in _ENTRIES if name in rules]
    additions = max(joins, default=0) + sum(name in rules for name in (*_STOPS, "filter"))
    return _NUMBER * numbers + _ADDITION * additions


def book_score(edge: Edge, returns: DailyReturns, metrics: Metrics) -> float:
    """The t statistic with costs charged once more, since an edge fades and its costs do not.

    There is no charge for complexity, which has had no way to fit the bars that are scored.
    """
    years = len(returns.sessions) / returns.per_year
    yearly_costs = metrics.costs_paid / float(np.cumprod(1 + returns.strategy).mean()) / years
    error = edge.alpha / edge.t_statistic if edge.alpha * edge.t_statistic > 0 else math.inf
    return edge.t_statistic - yearly_costs / error


def _is_join(term: Term) -> bool:
    """Membership of an index is joined to every entry by the compiler, and is nobody's choice."""
    return (
        isinstance(term, Call)
        and term.function in ("and", "or")
        and IS_MEMBER not in term.arguments
    )


_POWER = 0.8
_COMPARABLE_LENGTH = 0.7  # of the longest record: a shorter one would cut all the others short
_LOSS, _NO_ALPHA = "lost money", "kept no alpha"  # in validation
_MIRAGE = "could not have been traded"
_FLAWS = (None, _LOSS, _NO_ALPHA, _MIRAGE)


def pick_champion(experiments: Sequence[E]) -> E | None:
    """The best score among those that made money and kept their alpha in validation, if any did."""
    return next(iter(champion_first(experiments)), None)


def champion_first(experiments: Sequence[E]) -> list[E]:
    """In the order in which they would be chosen."""
    return sorted(best_first(experiments), key=lambda e: _FLAWS.index(flaw_of(e)))


def flaw_of(experiment: StoredExperiment) -> str | None:
    """Why one with a lower score would be chosen before it."""
    if not isinstance(experiment, Experiment):
        return None
    if experiment.failed_check:
        return _MIRAGE
    edge, result = experiment.validation_edge, experiment.backtest_result
    if not (edge and edge.alpha > 0):
        return _NO_ALPHA
    return None if result and result.total_return > 0 else _LOSS


def smallest_edge(trials: Trials, years: float) -> float:
    """The alpha Sharpe that stands out from so many trials four times in five."""
    needed = t_needed(trials.independent, LUCK_LEVEL)
    return (needed + NormalDist().inv_cdf(_POWER)) / math.sqrt(years)


def evidence_for(
    champion: Experiment,
    returns: DailyReturns,
    rivals: Sequence[DailyReturns],
    trials: Trials,
    stress: Stress,
) -> Evidence | None:
    """`None` if the champion's returns are too few or too flat to judge."""
    edge, validation = champion.research_edge, champion.validation_edge
    if edge is None:
        return None
    luck = luck_probability(edge.t_statistic, trials.independent)
    total_return = float(np.prod(1 + returns.strategy) - 1)
    lasted = validation is not None and validation.alpha > 0
    record = track_record(returns.active)
    return Evidence(
        credible=luck <= LUCK_LEVEL and lasted and total_return > 0,
        edge=edge,
        total_return=total_return,
        validation_alpha=validation.alpha if validation else None,
        t_needed=t_needed(trials.independent, LUCK_LEVEL),
        luck_probability=luck,
        probabilistic_sharpe=probabilistic_sharpe(record) if record else None,
        deflated_sharpe=deflated_sharpe(record, trials.independent) if record else None,
        overfitting_probability=_overfitting(rivals),
        intervals=returns.intervals(),
        stress=stress,
        years=_years(returns),
    )


def _overfitting(rivals: Sequence[DailyReturns]) -> float | None:
    if len(rivals) < 2:
        return None
    longest = max(len(rival.sessions) for rival in rivals)
    kept = [rival for rival in rivals if len(rival.sessions) >= _COMPARABLE_LENGTH * longest]
    shared = reduce(partial(np.intersect1d, assume_unique=True), (rival.sessions for rival in kept))
    rows = [rival.active[np.searchsorted(rival.sessions, shared)] for rival in kept]
    return overfitting_probability(np.array(rows))


def _years(returns: DailyReturns) -> tuple[Year, ...]:
    years = returns.sessions.astype("datetime64[Y]").astype(np.int64) + 1970
    return tuple(
        Year(
            year=year,
            total_return=np.prod(1 + returns.strategy[years == year]) - 1,
            benchmark_return=np.prod(1 + returns.benchmark[years == year]) - 1,
            alpha=returns.active[years == year].sum(),
        )
        for year in np.unique(years).tolist()
    )


MIN_HOLDOUT_DAYS = MIN_DAYS + 1
MIN_HOLDOUT_TRADES = 10


def shortfalls(
    metrics: Metrics, p_value: float | None, level: float, figures: Figures = MappingProxyType({})
) -> tuple[str, ...]:
    """Each condition of a confirmation that a holdout run fails."""
    found = []
    if p_value is None:
        found.append("its returns were too few or too flat to test")
    elif p_value > level:
        found.append(
            f"luck gives such an alpha {chance(p_value)} of the time, and the limit was "
            f"{chance(level)}"
        )
    if metrics.total_return <= 0:
        found.append(f"it returned {percent(metrics.total_return)} after costs")
    if little := too_little(metrics, figures, MIN_HOLDOUT_TRADES, MIN_DAYS):
        verb, least = ("had", MIN_DAYS) if DAYS_HELD in figures else ("made", MIN_HOLDOUT_TRADES)
        found.append(f"it {verb} {little}, and it takes {least} to judge")
    return tuple(found)
