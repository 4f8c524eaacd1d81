"""Research on a market: its scenario, and the referee of its sealed bars."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from alphasieve.agents.lab import Lab
from alphasieve.holdout.market_seal import MarketSeal, seal_market
from alphasieve.pipelines.operations import Run
from alphasieve.schemas.campaign import (
    AnyCampaign,
    AnyCampaignResult,
    AnyConclusion,
    CampaignResult,
    Conclusion,
)
from alphasieve.schemas.errors import SealError
from alphasieve.schemas.evidence import Holdout
from alphasieve.schemas.experiment import AnyExperiment, Experiment
from alphasieve.schemas.requests import Study
from alphasieve.schemas.scenario import Scenario
from alphasieve.schemas.seal import Trials
from alphasieve.tools.backtest import costs_for
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.alpha import detectable_sharpe, opening_level, p_value
from alphasieve.tools.evidence.champion import (
    MIN_HOLDOUT_DAYS,
    pick_champion,
    shortfalls,
    smallest_edge,
    weigh,
)
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.split import span, years_between
from alphasieve.tools.reports.summaries import campaign_summary, leaderboard
from alphasieve.tools.reports.verdicts import explain_verdict
from alphasieve.tools.scenarios.trading import BacktestExecution
from alphasieve.tools.text import chance


def admit_market(run: Run, request: Study) -> "MarketReferee":
    market = run.open_market()
    custody = seal_market(run.store, market, request.validation_start, request.holdout_start)
    research = custody.research_market()
    scenario = Scenario(
        kind=request.engine,
        engine_env=request.engine_env,
        engine_timeout=request.engine_timeout,
        dataset=market.name,
        dataset_hash=market.fingerprint,
        research_hash=research.fingerprint,
        simulated=market.simulated,
        seal=custody.seal.id,
        split=custody.seal.split,
        costs=costs_for(market.venue, request.fee_bps, request.slippage_bps),
        gates=request.gates,
        bypass_gates=request.bypass_gates,
    )
    return MarketReferee(scenario, research, custody)


@dataclass(frozen=True)
class MarketReferee:
    scenario: Scenario
    research: Market
    custody: MarketSeal
    insist: bool = False
    """Open the holdout even for a champion that is not credible."""

    def trials(self) -> Trials:
        return self.custody.trials()

    def introduction(self, lab: Lab) -> str:
        scenario, label = self.scenario, self.custody.label
        lines = [
            f"{scenario.dataset}{' (simulated)' if scenario.simulated else ''}: validation from "
            f"{label(scenario.split.validation_start)}, holdout sealed from "
            f"{label(scenario.split.holdout_start)}.",
            scenario.costs.describe(),
            *(f"Warning: {warning}" for warning in self.custody.market.warnings),
        ]
        if lab.request.brief and lab.request.model == "search":
            used = ", ".join(lab.ground.brief.words) or "none, so the search is unrestricted"
            lines.append(f"Words of the brief that the search designer uses: {used}.")
        return "\n".join(lines)

    def incumbent(self, recalled: Sequence[Experiment]) -> None:
        """An earlier champion has had its verdict, so a campaign stands on its own finds."""

    def standings(
        self, campaign: AnyCampaign, experiments: Sequence[Experiment], cycles: int
    ) -> str:
        return leaderboard(campaign, experiments, cycles)

    def choose(self, experiments: Sequence[Experiment]) -> Experiment | None:
        return pick_champion(experiments)

    def summon(self, lab: Lab, chosen: AnyExperiment | None) -> tuple[Self, Experiment | None]:
        custody, request = self.custody, lab.request
        if custody.holdout_days < MIN_HOLDOUT_DAYS:
            raise SealError(
                f"The holdout of {custody.market.name}, from {custody.label(custody.unseen_from)}, "
                f"has {custody.holdout_days} trading days, and a test needs {MIN_HOLDOUT_DAYS}. "
                "Add later data first. No opening was spent."
            )
        if chosen is None:
            return replace(self, insist=True), None
        if chosen.context.seal not in {seal.id for seal in custody.seals}:
            raise SealError(
                f"{chosen.id} was trained on {chosen.context.dataset}, which is other data than "
                f"{custody.market.name}. Name that data with --data, or confirm a file."
            )
        experiment, scenario = Experiment.of(chosen), self.scenario
        # If the data can no longer run it, that must show before an opening is spent.
        lab.execution.prepare(experiment.pinned_strategy)
        if request.fee_bps is None and request.slippage_bps is None:
            scenario = scenario.but(costs=experiment.context.costs)
        referee = replace(self, scenario=scenario, insist=True)
        return referee, experiment.but(strategy=experiment.pinned_strategy)

    def weigh(
        self, lab: Lab, champion: Experiment | None, rivals: Sequence[Experiment]
    ) -> Conclusion:
        def returns(key: str) -> DailyReturns:
            return DailyReturns.from_bytes(lab.store.files.get(key))

        trials, evidence = self.trials(), None
        if champion and champion.returns:
            assert isinstance(lab.execution, BacktestExecution)  # noqa: S101
            trained = lab.trained(champion.training_result, champion.weights)
            stress = lab.execution.stress(self.scenario, champion.strategy, trained)
            others = [returns(rival.returns) for rival in rivals if rival.returns]
            evidence = weigh(champion, returns(champion.returns), others, trials, stress)
        return Conclusion(
            trials=trials,
            champion=champion.id if champion else None,
            evidence=evidence,
            detectable_sharpe=smallest_edge(trials, years_between(*span(self.research))),
        )

    def notice(self, lab: Lab, champion: Experiment, conclusion: AnyConclusion) -> str | None:
        evidence, days = Conclusion.of(conclusion).evidence, self.custody.holdout_days
        if not (self.insist or (evidence and evidence.credible)) or days < MIN_HOLDOUT_DAYS:
            return None
        level = opening_level(self.custody.refreshed().opening_for(lab.operation_id))
        return (
            f"Opening the holdout for {champion.strategy_name}, to test at {chance(level)}. "
            f"Its {days:,} days can show an alpha Sharpe of about "
            f"{self._detectable(level):.1f} or more."
        )

    def test(self, lab: Lab, champion: Experiment) -> Holdout:
        custody = self.custody
        opening = custody.open(lab.operation_id)
        level = opening_level(opening.number)
        run = lab.execution.hold_out(
            self.scenario,
            champion.strategy,
            lab.trained(champion.training_result, champion.weights),
            (custody.market.until(opening.through), custody.unseen_from),
        )
        edge = run.returns.edge()
        p = p_value(edge) if edge else None
        return Holdout(
            opening=opening.number,
            level=level,
            start=custody.unseen_from,
            end=opening.through,
            detectable_sharpe=self._detectable(level),
            metrics=run.metrics,
            edge=edge,
            p_value=p,
            intervals=run.returns.intervals(),
            shortfalls=shortfalls(run.metrics, p, level),
            looks=custody.refreshed().looks,
            returns=lab.store.files.put(run.returns.to_bytes()),
        )

    def explain(self, conclusion: AnyConclusion, name: str | None) -> str:
        explanation = explain_verdict(Conclusion.of(conclusion), name)
        if self.insist and conclusion.verdict == "confirmed":
            explanation += (
                " You chose this strategy. If results on those dates guided you, as those of a "
                "`backtest` or `sweep` from before the data was sealed would, this test flatters."
            )
        return explanation

    def report(self, lab: Lab, result: AnyCampaignResult) -> str:
        return campaign_summary(CampaignResult.of(result))

    def _detectable(self, level: float) -> float:
        custody = self.custody
        return detectable_sharpe(years_between(custody.unseen_from, span(custody.market)[1]), level)
