"""Measuring the user's factors. Each is a trial at each horizon."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.factors import FactorReport
from alphasieve.schemas.keys import factor_trial_key
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.services.manual_runs import ManualRun
from alphasieve.services.stored_factors import written_out
from alphasieve.tools.factors.analysis import FactorAnalysis, Measured, check_settings
from alphasieve.tools.formulas import Scope, Term, parse, problems, unparse
from alphasieve.tools.formulas.evaluator import evaluator_for
from alphasieve.tools.formulas.library.known import KNOWN
from alphasieve.tools.formulas.library.qlib import factors_named
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.strategy import manifest_of
from alphasieve.tools.strategy.manifest import market_value_warnings

MOST_FORMULAS = 1_000
LIBRARY = "library"
"""The name that stands for every known factor that the data can give."""


@dataclass(frozen=True)
class FactorStudy:
    dataset: str
    simulated: bool
    factors: Sequence[Measured]

    @property
    def reports(self) -> list[FactorReport]:
        return [factor.report for factor in self.factors]

    def html(self, notes: Sequence[str]) -> str:
        from alphasieve.tools.reports.html.pages import factors_html

        return factors_html(self.factors, self.dataset, self.simulated, notes)


def study_factors(
    run: ManualRun,
    formulas: Sequence[str],
    horizons: Sequence[int],
    quantiles: int,
    timeframe: str | None = None,
    progress: Progress = unwatched,
) -> FactorStudy:
    check_settings(horizons, quantiles)
    market, manifest = run.market, manifest_of(run.market)
    terms = _terms(formulas, Scope(manifest.names(), groups=manifest.group_names()))
    for warning in market_value_warnings([term for _, term in terms], manifest):
        run.tell(warning)
    length = Timeframe.parse(timeframe) if timeframe else None
    evaluator = evaluator_for([term for _, term in terms], market, length)
    analysis, measured = FactorAnalysis(market, evaluator.panel, horizons, quantiles), []
    for done, (formula, term) in enumerate(terms):
        progress(done, len(terms))
        measured.append(analysis.measure(formula, evaluator.values(term)))
        if all(np.isnan(ics).all() for ics in measured[-1].rank_ics.values()):
            run.tell(
                f"Warning: {formula} could not be measured. On no bar do three symbols have a "
                "later return and values that differ."
            )
    ledger, bars = run.ledger(), str(evaluator.panel.timeframe)
    for (formula, term), factor in zip(terms, measured, strict=True):
        for horizon in factor.rank_ics:
            key = factor_trial_key(ledger, market.fingerprint, unparse(term), bars, horizon)
            run.store.record_trials(key, ledger, "factor", formula, Trials(count=1, independent=1))
    return FactorStudy(market.name, market.simulated, measured)


def _terms(formulas: Sequence[str], scope: Scope) -> list[tuple[str, Term]]:
    named = [pair for formula in formulas for pair in _members(formula, scope).items()]
    if not 0 < len(named) <= MOST_FORMULAS:
        raise UsageError(f"Give from 1 to {MOST_FORMULAS:,} formulas, and not {len(named):,}.")
    return [(name, parse(written_out(text), scope)) for name, text in named]


def _members(formula: str, scope: Scope) -> dict[str, str]:
    """A set's factors by their names, or else the formula by its own text."""
    if formula.strip().casefold() == LIBRARY and formula.strip() not in scope.names:
        return {name: name for name in KNOWN if not problems(name, scope)}
    return factors_named(formula, scope.fields.values()) or {formula: formula}
