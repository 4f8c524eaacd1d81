"""The research journal: operations, campaigns and hypotheses, and the account of each dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from alphasieve.firestore.store import Store
from alphasieve.schemas.campaign import Campaign, CampaignResult
from alphasieve.schemas.errors import NotFoundError
from alphasieve.schemas.evidence import Evidence, Holdout
from alphasieve.schemas.journal import CampaignEntry, DatasetJournal, SealAccount, WatchlistEntry
from alphasieve.schemas.memory import Hypothesis, Standing
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.scenario import Scenario
from alphasieve.services.liveness import as_it_stands
from alphasieve.services.queries import (
    campaign_experiments,
    campaign_result,
    champion_of,
    holdout_tests,
    holdout_verdicts,
)
from alphasieve.tools.evidence.alpha import opening_level
from alphasieve.tools.reports.summaries import campaign_summary, text, unfinished_summary
from alphasieve.tools.reports.verdicts import latest_test_text

_PAGE = 100
_STANDINGS: tuple[Standing, ...] = ("validated", "inconclusive", "refuted", "untested")


def newest_operations(store: Store, home: Path, after: str | None = None) -> Iterator[Operation]:
    """Newest first, from behind the one called `after`. One that died is not shown as running."""
    while page := store.operations.find(
        order_by="started", descending=True, limit=_PAGE, after=after
    ):
        yield from (as_it_stands(operation, home) for operation in page)
        after = page[-1].id


def newest_campaigns(
    store: Store,
    home: Path,
    *,
    after: str | None = None,
    datasets: Sequence[str] = (),
    verdict: str | None = None,
) -> Iterator[CampaignEntry]:
    """Those that match all that is given, newest first."""
    for operation in newest_operations(store, home, after):
        campaign = store.campaigns.get(operation.id)
        if campaign and (not datasets or campaign.scenario.dataset in datasets):
            entry = _entry(store, operation, campaign)
            if verdict in (None, entry.verdict):
                yield entry


def find_campaign(store: Store, key: str) -> Campaign:
    """A campaign by its own id, or by that of one of its experiments."""
    experiment = store.experiments.get(key)
    if campaign := store.campaigns.get(experiment.operation_id if experiment else key):
        return campaign
    raise NotFoundError(
        f"No campaign has the id {key!r}.",
        Remedy("See the ids with ", Command("campaigns list"), "."),
    )


def campaign_entry(store: Store, home: Path, key: str) -> CampaignEntry:
    campaign = find_campaign(store, key)
    return _entry(store, as_it_stands(store.operations.require(campaign.id), home), campaign)


def stored_campaign(store: Store, home: Path, key: str) -> CampaignResult[Any, Any, Any, Any]:
    """The result that the campaign gave. Until it has a verdict, `error` says how it stands."""
    campaign = find_campaign(store, key)
    result = campaign_result(store, campaign)
    operation = as_it_stands(store.operations.require(campaign.id), home)
    if operation.state == "completed":
        return result
    return result.but(status="failed", error=operation.error or f"It is {operation.state}.")


def campaign_text(store: Store, home: Path, key: str) -> str:
    """Its summary in Markdown, with any later test of its champion and its hypotheses."""
    campaign, result = find_campaign(store, key), stored_campaign(store, home, key)
    standings = Counter(h.status for h in hypotheses_by_standing(store, campaign=campaign.id))
    if not result.verdict:
        operation = as_it_stands(store.operations.require(campaign.id), home)
        return unfinished_summary(campaign, operation, result.experiments)
    champion = champion_of(store, campaign)
    tests = holdout_tests(store, champion) if champion else []
    parts = [campaign_summary(result)]
    if tests and tests[-1].started > campaign.started:
        parts.insert(0, f"Its champion has been tested since. {text(latest_test_text(tests))}")
    if standings:
        counts = ", ".join(f"{count:,} {status}" for status, count in standings.items())
        parts.append(
            f"Hypotheses: {counts}. See them with: alphasieve hypotheses --campaign {campaign.id}"
        )
    return "\n\n".join(parts)


def hypotheses_by_standing(
    store: Store,
    *,
    datasets: Sequence[str] = (),
    campaign: str | None = None,
    status: str | None = None,
) -> list[Hypothesis]:
    """The validated ones first, and the latest first within each standing.

    With `campaign`, only those that its experiments proposed or tested.
    """
    if campaign:
        asked = find_campaign(store, campaign)
        own = {experiment.id for experiment in campaign_experiments(store, asked)}
        on_its_data = store.hypotheses.find(
            {"seal": asked.scenario.seal}, order_by="updated", descending=True
        )
        found = [h for h in on_its_data if own & {h.proposed_by, *h.tests}]
    else:
        found = list(chain(*store.hypotheses.pages()))
    if datasets:
        seals = _seals_by_dataset(store)
        found = [h for h in found if any(h.seal in seals[name] for name in datasets)]
    found = [hypothesis for hypothesis in found if status in (None, hypothesis.status)]
    return sorted(found, key=lambda h: (_STANDINGS.index(h.status), -h.updated.timestamp(), h.id))


def dataset_journals(store: Store, home: Path) -> list[DatasetJournal]:
    """One for each dataset that has been researched or has a watchlist, by name."""
    seals, hypotheses = _seals_by_dataset(store), hypotheses_by_standing(store)
    campaigns = list(newest_campaigns(store, home))
    singles = Counter(
        operation.request.get("data")
        for operation in newest_operations(store, home)
        if operation.task == "research" and operation.state == "completed"
    )
    watchlists = defaultdict(list)
    for document in sorted(chain(*store.watchlists.pages()), key=lambda d: d.day, reverse=True):
        watchlists[document.dataset].append(
            WatchlistEntry(
                id=document.id,
                day=document.day.isoformat(),
                exchanges=document.exchanges_scanned,
                candidates=sum(len(result.candidate_list) for result in document.analysis_results),
            )
        )
    return [
        DatasetJournal(
            dataset=name,
            seals=[*filter(None, (_account(store, key) for key in sorted(seals[name])))],
            campaigns=[entry for entry in campaigns if entry.dataset == name],
            single_experiments=singles[name],
            hypotheses=[hypothesis for hypothesis in hypotheses if hypothesis.seal in seals[name]],
            watchlists=watchlists[name],
        )
        for name in sorted({*seals, *watchlists})
    ]


def _entry(store: Store, operation: Operation, campaign: Campaign) -> CampaignEntry:
    scenario, ended, champion = campaign.scenario, campaign.conclusion, champion_of(store, campaign)
    evidence = ended.evidence if ended else None
    holdout = ended.holdout if ended and not ended.cited else None
    edge = holdout.edge if isinstance(holdout, Holdout) else None
    return CampaignEntry(
        id=campaign.id,
        task=operation.task,
        started=campaign.started,
        state=operation.state,
        brief=campaign.brief,
        dataset=scenario.dataset,
        scenario=scenario.key,
        costs=scenario.costs.describe() if isinstance(scenario, Scenario) else None,
        cycles=campaign.cycles_done,
        verdict=ended.verdict if ended else None,
        champion=champion.id if champion else None,
        strategy_name=champion.strategy_name if champion else None,
        trials=ended.trials.count if ended else None,
        alpha_sharpe=evidence.edge.alpha_sharpe if isinstance(evidence, Evidence) else None,
        holdout_alpha_sharpe=edge.alpha_sharpe if edge else None,
        opening=holdout.opening if holdout else None,
        latest_verdict=holdout_verdicts(store, [champion])[champion.id] if champion else None,
    )


def _seals_by_dataset(store: Store) -> defaultdict[str, set[str]]:
    """From each operation's campaign or first experiment, so that not every experiment is read."""
    seals = defaultdict[str, set[str]](set)
    for operation in chain(*store.operations.pages()):
        if campaign := store.campaigns.get(operation.id):
            seals[campaign.scenario.dataset].add(campaign.scenario.seal)
        elif experiment := store.experiments.get(f"{operation.id}-1"):
            seals[experiment.context.dataset].add(experiment.context.seal)
    return seals


def _account(store: Store, key: str) -> SealAccount | None:
    """`None` if the campaign that planned this seal never counted a trial."""
    if seal := store.seals.get(key):
        earlier = [
            use.id
            for use in store.unsealed_uses.find()
            if use.start < seal.end and seal.start < use.end and {*use.symbols} & {*seal.symbols}
        ]
        ledgers, split, looks = [key, *seal.joined, *earlier], seal.split, len(seal.looks)
        openings = max((opening.number for opening in seal.openings), default=0)
    elif rows := store.row_seals.get(key):
        ledgers, split, looks, openings = [key], None, 0, len(rows.openings)
    else:
        return None
    return SealAccount(
        id=key,
        split=split,
        trials=store.trials_under(ledgers),
        openings=openings,
        next_level=opening_level(openings + 1),
        looks=looks,
    )
