"""The keeper of a market's sealed bars."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from alphasieve.firestore.store import Store
from alphasieve.holdout.market_seal import plan_seal, store_seal
from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.campaign import CampaignResult, Conclusion
from alphasieve.schemas.errors import SealError
from alphasieve.schemas.evidence import Evidence, Holdout
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.requests import ResearchOptions
from alphasieve.schemas.scenario import Scenario
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.settings import SEARCH
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.alpha import detectable_sharpe, opening_level, p_value
from alphasieve.tools.evidence.champion import (
    MIN_HOLDOUT_DAYS,
    evidence_for,
    pick_champion,
    shortfalls,
    smallest_edge,
)
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.split import span, years_between
from alphasieve.tools.scenarios.engine import Trained
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.text import chance


class MarketKeeper:
    def __init__(
        self,
        store: Store,
        operation_id: str,
        request: ResearchOptions,
        engine: type[TradingEngine],
        market: Market,
        costs: Costs,
    ) -> None:
        self._store, self._operation_id, self._request = store, operation_id, request
        self._sealed = plan_seal(store, market, request.validation_start, request.holdout_start)
        self._is_stored, self._storing = False, threading.Lock()
        self._engine_type, research = engine, self._sealed.research_market()
        self.scenario = Scenario(
            kind=request.engine,
            engine_env=request.engine_env,
            engine_timeout=request.engine_timeout,
            dataset=request.data,
            dataset_hash=market.fingerprint,
            research_hash=research.fingerprint,
            simulated=market.simulated,
            seal=self._sealed.seal.id,
            split=self._sealed.seal.split,
            costs=costs,
            gates=request.gates,
            bypass_gates=request.bypass_gates,
        )

    @cached_property
    def engine(self) -> TradingEngine:
        research = self._sealed.research_market()
        return self._engine_type(self.scenario, research, self._request.design_brief)

    def introduction(self) -> str:
        scenario, label = self.scenario, self._sealed.label
        lines = [
            f"{scenario.dataset}{' (simulated)' if scenario.simulated else ''}: validation from "
            f"{label(scenario.split.validation_start)}, holdout sealed from "
            f"{label(scenario.split.holdout_start)}.",
            scenario.costs.describe(),
            *(f"Warning: {warning}" for warning in self._sealed.market.warnings),
        ]
        if self.engine.brief and self._request.model == SEARCH:
            used = ", ".join(self.engine.space.brief.words) or "none, so the search is unrestricted"
            lines.append(f"Words of the brief that the search designer uses: {used}.")
        return "\n".join(lines)

    def fix_split(self) -> None:
        with self._storing:
            if not self._is_stored:
                self._sealed, self._is_stored = store_seal(self._sealed), True

    def trials(self) -> Trials:
        return self._sealed.trials()

    def incumbent(self, recalled: Sequence[Experiment]) -> None:
        """An earlier champion has had its verdict, so a campaign stands on its own finds."""

    def choose_champion(self, experiments: Sequence[Experiment]) -> Experiment | None:
        return pick_champion(experiments)

    def prepare_confirmation(self, chosen: Experiment | None) -> Experiment | None:
        """The user's choice as it will be run. Raises whatever would waste the opening.

        `None` stands for a strategy file that is still to be trained.
        """
        sealed, name = self._sealed, self._sealed.market.name
        if sealed.holdout_days < MIN_HOLDOUT_DAYS:
            raise SealError(
                f"The holdout of {name}, from {sealed.label(sealed.unseen_from)}, has "
                f"{sealed.holdout_days} trading days, and a test needs {MIN_HOLDOUT_DAYS}. "
                "Add later data first. No opening was spent."
            )
        if chosen is None:
            return None
        if chosen.context.seal not in {seal.id for seal in sealed.seals}:
            raise SealError(
                f"{chosen.id} was trained on {chosen.context.dataset}, which is other data than "
                f"{name}.",
                Remedy("Name that data with ", Option("data"), ", or confirm a strategy file."),
            )
        self.engine.prepare(chosen.pinned_strategy)
        return chosen.but(strategy=chosen.pinned_strategy)

    def conclude(self, champion: Experiment | None, rivals: Sequence[Experiment]) -> Conclusion:
        def returns(key: str) -> DailyReturns:
            return DailyReturns.from_bytes(self._store.files.get(key))

        trials, evidence = self.trials(), None
        if champion and champion.returns:
            stress = self.engine.stress(champion.strategy, self._trained(champion))
            others = [returns(rival.returns) for rival in rivals if rival.returns]
            evidence = evidence_for(champion, returns(champion.returns), others, trials, stress)
        return Conclusion(
            trials=trials,
            champion=champion.id if champion else None,
            evidence=evidence,
            detectable_sharpe=smallest_edge(trials, years_between(*span(self.engine.research))),
        )

    def opening_message(
        self, champion: Experiment, conclusion: Conclusion, insist: bool
    ) -> str | None:
        evidence, days = conclusion.evidence, self._sealed.holdout_days
        is_credible = isinstance(evidence, Evidence) and evidence.credible
        if not (insist or is_credible) or days < MIN_HOLDOUT_DAYS:
            return None
        self.fix_split()
        level = opening_level(self._sealed.refreshed().opening_for(self._operation_id))
        return (
            f"Opening the holdout for {champion.strategy_name}, to test at {chance(level)}. "
            f"Its {days:,} days can show an alpha Sharpe of about "
            f"{self._detectable(level):.1f} or more."
        )

    def test(self, champion: Experiment) -> Holdout:
        sealed = self._sealed
        opening = sealed.open(self._operation_id)
        level = opening_level(opening.number)
        unseen = sealed.market.until(opening.through), sealed.unseen_from
        run = self.engine.test(champion.strategy, self._trained(champion), unseen)
        edge = run.returns.edge()
        p = p_value(edge) if edge else None
        return Holdout(
            opening=opening.number,
            level=level,
            start=sealed.unseen_from,
            end=opening.through,
            detectable_sharpe=self._detectable(level),
            metrics=run.metrics,
            edge=edge,
            p_value=p,
            intervals=run.returns.intervals(),
            shortfalls=shortfalls(run.metrics, p, level),
            looks=sealed.refreshed().looks,
            returns=self._store.files.put(run.returns.to_bytes()),
        )

    def deliver(self, result: CampaignResult[Any, Any, Any, Any]) -> None:
        """The verdict is all that there is to hand over."""

    def _trained(self, experiment: Experiment) -> Trained:
        weights = self._store.files.get(experiment.weights) if experiment.weights else None
        return Trained(experiment.training_result, weights)

    def _detectable(self, level: float) -> float:
        years = years_between(self._sealed.unseen_from, span(self._sealed.market)[1])
        return detectable_sharpe(years, level)
