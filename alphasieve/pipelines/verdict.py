"""From a campaign's experiments to its verdict. No other code opens the holdout for research."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Agent, Events, event, returning
from alphasieve.pipelines.task import Answer, ResearchContext
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.campaign import Campaign, Conclusion
from alphasieve.schemas.experiment import StoredExperiment
from alphasieve.services.queries import campaign_result
from alphasieve.tools.reports.summaries import campaign_summary, opening_summary
from alphasieve.tools.reports.verdicts import explain_verdict


@dataclass(frozen=True)
class Nomination:
    research: ResearchContext
    campaign: Campaign
    champion: StoredExperiment | None
    rivals: Sequence[StoredExperiment] = ()
    chosen_by_user: bool = False

    @property
    def reading(self) -> BriefReading | None:
        """How the champion follows the brief. A language model's designs differ in that."""
        designs = [self.champion] if self.champion else self.rivals
        own = None if self.chosen_by_user else next((e.brief_reading for e in designs), None)
        return own or self.campaign.brief_reading


class VerdictAgent(Agent[Nomination]):
    """Freezes the champion, tests it on the holdout if it is credible and failed no check.

    It returns an `Answer`.
    """

    name: str = "verdict"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        nomination = self.context
        keeper, champion, chosen = (
            nomination.research.keeper,
            nomination.champion,
            nomination.chosen_by_user,
        )
        conclusion = nomination.campaign.conclusion or await asyncio.to_thread(self._freeze)
        if conclusion.verdict is None:
            may_cite = champion and not chosen
            if may_cite and (cited := await asyncio.to_thread(keeper.cite, champion, conclusion)):
                conclusion = cited
            elif champion and (message := keeper.opening_message(champion, conclusion, chosen)):
                if not nomination.research.run.may_open:
                    yield returning(ctx, self._paused(champion, conclusion, message))
                    return
                yield event(ctx, message)
                holdout = await asyncio.to_thread(keeper.test, champion)
                verdict = "not_confirmed" if holdout.shortfalls else "confirmed"
                conclusion = conclusion.but(holdout=holdout, verdict=verdict)
            else:
                conclusion = conclusion.but(verdict="nothing_found")
            name = champion.strategy_name if champion else None
            explanation = explain_verdict(conclusion, name, chosen, nomination.rivals)
            if (reading := nomination.reading) and reading.warning:
                explanation = f"{reading.warning} {explanation}"
            conclusion = conclusion.but(explanation=explanation)
        yield returning(ctx, await asyncio.to_thread(self._answer, conclusion))

    def _freeze(self) -> Conclusion:
        """Saved before the opening, so that a resumed run cannot choose again."""
        nomination = self.context
        conclusion = nomination.research.keeper.conclude(nomination.champion, nomination.rivals)
        self._save(conclusion)
        return conclusion

    def _paused(self, champion: StoredExperiment, conclusion: Conclusion, message: str) -> Answer:
        summary = opening_summary(champion, conclusion, message)
        outcome = f"waits to test {champion.id} on the holdout"
        return Answer(None, summary, outcome, self.context.campaign.id, awaits_opening=True)

    def _answer(self, conclusion: Conclusion) -> Answer:
        research, campaign = self.context.research, self._save(conclusion)
        result = campaign_result(research.run.store, campaign)
        research.keeper.deliver(result)
        return Answer(
            result.but(duration_seconds=research.run.seconds),
            campaign_summary(result),
            f"{result.verdict}: champion {result.champion or 'none'}",
            campaign.id,
        )

    def _save(self, conclusion: Conclusion) -> Campaign:
        campaign = self.context.campaign.but(
            conclusion=conclusion, brief_reading=self.context.reading
        )
        self.context.research.run.store.campaigns.put(campaign)
        return campaign
