"""What a report on trading adds: the equity through the three windows, and a replay."""

from collections.abc import Sequence
from dataclasses import replace

from alphasieve.pipelines.reporter import Data, Reporter
from alphasieve.schemas.campaign import AnyCampaign, Campaign
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.experiment import AnyExperiment, Experiment
from alphasieve.schemas.keys import trading_scenario_key
from alphasieve.schemas.settings import Settings
from alphasieve.services.datasets import open_data
from alphasieve.services.queries import holdout_tests
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.progress import Progress
from alphasieve.tools.reports.html.pages import CampaignPage, ExperimentPage
from alphasieve.tools.reports.html.replay import replay
from alphasieve.tools.reports.html.track import Track


class TradingReporter(Reporter):
    def experiment_page(
        self, experiment: AnyExperiment, settings: Settings, data: Data, progress: Progress
    ) -> ExperimentPage:
        experiment = Experiment.of(experiment)
        tests = holdout_tests(self.store, experiment)
        page = ExperimentPage("trading", experiment, tests, self._track(experiment, tests))
        research = _research(settings, experiment, data)
        if isinstance(research, str):
            return replace(
                page,
                left_out="The trades, the parameter grid and the sensitivity to costs are left "
                f"out: {research}. To include them, name the data that the experiment ran on with "
                "--data.",
            )
        weights = self.store.files.get(experiment.weights) if experiment.weights else None
        return replace(page, replay=replay(experiment, research, weights, progress))

    def campaign_page(self, campaign: AnyCampaign) -> CampaignPage:
        page = super().campaign_page(self.store.campaigns.require(campaign.id))
        return replace(
            page,
            templates="trading",
            experiments=[Experiment.of(experiment) for experiment in page.experiments],
            line=[Experiment.of(experiment) for experiment in page.line],
        )

    def experiment_track(self, experiment: AnyExperiment) -> Track | None:
        experiment = Experiment.of(experiment)
        return self._track(experiment, holdout_tests(self.store, experiment))

    def campaign_track(self, campaign: AnyCampaign) -> Track | None:
        if not (campaign.conclusion and campaign.conclusion.champion):
            return None
        champion = self.store.experiments.require(campaign.conclusion.champion)
        return self._track(champion, [self.store.campaigns.require(campaign.id)])

    def _track(self, experiment: Experiment, campaigns: Sequence[Campaign]) -> Track | None:
        """With the holdout of the last of these campaigns, if that opened it."""
        if experiment.returns is None:
            return None
        conclusion = campaigns[-1].conclusion if campaigns else None
        holdout = conclusion.holdout if conclusion else None
        research = DailyReturns.from_bytes(self.store.files.get(experiment.returns))
        if not len(research.sessions):
            return None
        split = experiment.context.split
        if holdout is None:
            end = self.store.seals.require(experiment.context.seal).end
            return Track(research, None, split, (split.holdout_start, end))
        tested = DailyReturns.from_bytes(self.store.files.get(holdout.returns))
        return Track(research, tested, split, (holdout.start, holdout.end))


def _research(settings: Settings, experiment: Experiment, data: Data) -> Market | str:
    """The data as the experiment saw it, or why that is not to be had."""
    context = experiment.context
    try:
        market = open_data(data or context.dataset, settings)
    except DataError:
        if data:
            raise
        # The error itself stays out of the report: it may quote a sealed bar, or other datasets.
        return f"{context.dataset} is gone, or can no longer be read"
    research = market.until(context.split.holdout_start)
    key = trading_scenario_key(context.engine, research.fingerprint, context.split, context.costs)
    if key != context.scenario:
        return f"the bars of {market.name} before the seal are not those that the experiment saw"
    return research
