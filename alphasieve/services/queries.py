"""Looking up what research has stored."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from alphasieve.firestore.collection import WHERE_IDS_ARE
from alphasieve.firestore.store import Store
from alphasieve.holdout.earlier_tests import champions_of
from alphasieve.schemas.campaign import Campaign, CampaignResult, CompetitionResult
from alphasieve.schemas.errors import NotFoundError, UsageError
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.scenario import Scenario
from alphasieve.schemas.watchlist import DailyWatchlistDocument
from alphasieve.tools.evidence.champion import pick_champion

_PAGE = 50
_CONSIDERED = 30


def find_result(store: Store, key: str) -> StoredExperiment | Campaign | DailyWatchlistDocument:
    """What an id stands for. That of an operation stands for what it stored."""
    if found := store.experiments.get(key) or store.campaigns.get(key) or store.watchlists.get(key):
        return found
    operation = store.operations.get(key)
    if operation is None:
        raise NotFoundError(
            f"No experiment, campaign or watchlist has the id {key!r}.", WHERE_IDS_ARE
        )
    if operation.result:
        return find_result(store, operation.result)
    if experiments := store.experiments_of(key):
        return experiments[0]
    raise NotFoundError(
        f"The {operation.task} operation {key} is {operation.state}, and stored no result.",
        Remedy("See ", Command(f"operations show {key}"), "."),
    )


def find_experiment(store: Store, key: str) -> StoredExperiment:
    """An experiment by its own id or its run's, or a campaign's champion."""
    found = find_result(store, key)
    if isinstance(found, DailyWatchlistDocument):
        raise NotFoundError(
            f"{key} is a watchlist, and not an experiment.",
            Remedy("See it with ", Command(f"watchlists show {found.id}"), "."),
        )
    if not isinstance(found, Campaign):
        return found
    if found.conclusion is None or found.conclusion.champion is None:
        raise NotFoundError(
            f"Campaign {key} has no champion.",
            Remedy("Give one of the ids from ", Command(f"experiments list --campaign {key}"), "."),
        )
    return store.experiments.require(found.conclusion.champion)


def find_trading_experiment(store: Store, key: str) -> Experiment:
    experiment = find_experiment(store, key)
    if not isinstance(experiment, Experiment):
        raise UsageError(
            f"That id belongs to a {experiment.context.engine}, and this works on trading "
            "research alone.",
            Remedy("See any experiment with ", Command("experiments show ID"), "."),
        )
    return experiment


def newest_experiments(
    store: Store,
    *,
    campaign: str | None = None,
    after: str | None = None,
    datasets: tuple[str, ...] = (),
    status: str | None = None,
    rating: str | None = None,
    source: str | None = None,
) -> Iterator[StoredExperiment]:
    """Those that match all that is given, newest first, from behind the one called `after`."""
    for experiment in _newest_first(store, campaign, after):
        if (
            experiment.context.dataset in (datasets or [experiment.context.dataset])
            and status in (None, experiment.status)
            and rating in (None, experiment.assessment.verdict)
            and source in (None, experiment.source)
        ):
            yield experiment


def best_experiment(store: Store, operation_id: str | None) -> StoredExperiment | None:
    """The best on the data of that operation, or else on the data that was researched last."""
    recent = store.experiments_of(operation_id) if operation_id else []
    recent = recent or store.experiments.find(order_by="timestamp", descending=True, limit=1)
    if not recent:
        return None
    same_data = {"context.seal": recent[0].context.seal}
    top = store.experiments.find(same_data, order_by="score", descending=True, limit=_CONSIDERED)
    return pick_champion(top)


def holdout_tests(store: Store, experiment: StoredExperiment) -> list[Campaign]:
    """The campaigns that tested this strategy on the holdout, oldest first.

    Without any, its own campaign counts if that cited the test of a strategy nearly the same.
    """
    tests = []
    if isinstance(experiment, Experiment):
        tested = _tested_under(store, experiment.context.seal)
        tests = [campaign for campaign, champion in tested if experiment.trades_like(champion)]
    own = None if tests else store.campaigns.get(experiment.operation_id)
    if own and (ended := own.conclusion) and ended.champion == experiment.id:
        return [own] if ended.holdout or ended.cited else []
    return tests


def holdout_verdicts(
    store: Store, experiments: Sequence[StoredExperiment]
) -> dict[str, str | None]:
    """The verdict of each one's latest test, if it has had one. Each seal is read once."""
    tested = cache(partial(_tested_under, store))
    verdicts: dict[str, str | None] = dict.fromkeys(experiment.id for experiment in experiments)
    for experiment in experiments:
        if isinstance(experiment, Experiment):
            for campaign, champion in tested(experiment.context.seal):
                if campaign.conclusion and experiment.trades_like(champion):
                    verdicts[experiment.id] = campaign.conclusion.verdict
    return verdicts


def champion_of(store: Store, campaign: Campaign) -> StoredExperiment | None:
    """With its figures at the campaign's own costs."""
    conclusion = campaign.conclusion
    if conclusion is None or conclusion.champion is None:
        return None
    return conclusion.repriced or store.experiments.require(conclusion.champion)


def campaign_experiments(store: Store, campaign: Campaign) -> list[StoredExperiment]:
    """Its own or, if it only confirmed an experiment that was stored already, that one."""
    return store.experiments_of(campaign.id) or [*filter(None, [champion_of(store, campaign)])]


def campaign_result(store: Store, campaign: Campaign) -> CampaignResult[Any, Any, Any, Any]:
    """A campaign that has no verdict has failed, and still lists the experiments that it stored."""
    kind = CampaignResult if isinstance(campaign.scenario, Scenario) else CompetitionResult
    fields: dict[str, Any] = {"status": "failed"}
    if (conclusion := campaign.conclusion) and conclusion.verdict:
        fields = {
            "status": "completed",
            "verdict": conclusion.verdict,
            "explanation": conclusion.explanation,
            "champion": conclusion.champion,
            "trials": conclusion.trials.count,
            "independent_trials": conclusion.trials.independent,
            "evidence": conclusion.evidence,
            "checks": conclusion.checks,
            "attribution": conclusion.attribution,
            "holdout": conclusion.holdout,
            "cited": conclusion.cited,
            "runs_before_seal": conclusion.runs_before_seal,
        }
    return kind(
        id=campaign.id,
        experiments=campaign_experiments(store, campaign),
        failures=campaign.failures,
        ended_by=campaign.ended_by,
        brief=campaign.brief,
        brief_reading=campaign.brief_reading,
        scenario=campaign.scenario,
        usage=store.usage_of({"operation_id": campaign.id}),
        duration_seconds=campaign.seconds,
        **fields,
    )


def _tested_under(store: Store, seal_id: str) -> list[tuple[Campaign, Experiment]]:
    seal = store.seals.require(seal_id)
    opened = champions_of(store, (*seal.retired, *seal.openings))
    return [(c, champion) for c, champion in opened if c.conclusion and c.conclusion.holdout]


def _newest_first(
    store: Store, campaign: str | None, after: str | None
) -> Iterator[StoredExperiment]:
    if campaign:
        own = store.experiments_of(store.operations.require(campaign).id)
        last = store.experiments.require(after).cycle if after else None
        yield from (e for e in reversed(own) if last is None or e.cycle < last)
        return
    while page := store.experiments.find(
        order_by="timestamp", descending=True, limit=_PAGE, after=after
    ):
        yield from page
        after = page[-1].id
