"""Reading the research journal, and writing its pages."""

from itertools import islice
from pathlib import Path

from alphasieve.firestore.store import open_store
from alphasieve.schemas.campaign import CampaignResult
from alphasieve.schemas.journal import CampaignEntry, Site
from alphasieve.schemas.memory import Hypothesis
from alphasieve.schemas.settings import read_settings
from alphasieve.services import journal
from alphasieve.services.datasets import spellings_of


def list_campaigns(
    *,
    data: str | None = None,
    verdict: str | None = None,
    limit: int | None = None,
    after: str | None = None,
) -> list[CampaignEntry]:
    """List campaigns, competitions and runs of `confirm`, newest first.

    Args:
        data: Only those on this dataset.
        verdict: Only those that ended `confirmed`, `not_confirmed` or `nothing_found`.
        limit: The most to give. Default: all.
        after: Start with the one after the campaign that has this id.

    Example:
        >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=1))
        >>> [entry.verdict for entry in alphasieve.list_campaigns(data="sample")]
        ['nothing_found']
    """
    settings = read_settings()
    with open_store(settings) as store:
        datasets = spellings_of(data, settings)
        found = journal.newest_campaigns(
            store, settings.home, after=after, datasets=datasets, verdict=verdict
        )
        return list(islice(found, limit))


def get_campaign(campaign: str) -> CampaignResult:
    """Read a stored campaign's result. One that has no verdict yet has the status `failed`.

    Args:
        campaign: Its id, or that of one of its experiments.

    Example:
        >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=1))
        >>> alphasieve.get_campaign(campaign.id).champion == campaign.champion
        True
    """
    settings = read_settings()
    with open_store(settings) as store:
        return journal.stored_campaign(store, settings.home, campaign)


def compare_campaigns(*campaigns: str) -> list[CampaignEntry]:
    """Give the main figures of some campaigns. They can be compared if their `scenario` is equal.

    Args:
        *campaigns: Their ids.

    Example:
        >>> ids = [asyncio.run(alphasieve.run_campaign(b, cycles=1)).id for b in ("RSI", "MACD")]
        >>> [entry.brief for entry in alphasieve.compare_campaigns(*ids)]
        ['RSI', 'MACD']
    """
    settings = read_settings()
    with open_store(settings) as store:
        return [journal.campaign_entry(store, settings.home, key) for key in campaigns]


def list_hypotheses(
    *, data: str | None = None, campaign: str | None = None, status: str | None = None
) -> list[Hypothesis]:
    """List the claims that research has made, with the validated ones first.

    Args:
        data: Only those on this dataset.
        campaign: Only those that the campaign with this id proposed or tested.
        status: Only those that are `validated`, `inconclusive`, `refuted` or `untested`.

    Example:
        >>> cycle = asyncio.run(alphasieve.start_research("RSI on SPX"))
        >>> cycle.experiment.idea.hypothesis in [h.statement for h in alphasieve.list_hypotheses()]
        True
    """
    settings = read_settings()
    with open_store(settings) as store:
        datasets = spellings_of(data, settings)
        return journal.hypotheses_by_standing(
            store, datasets=datasets, campaign=campaign, status=status
        )


def write_reports(folder: str | Path) -> Site:
    """Write an index by dataset, and every campaign's and watchlist's page. They open offline.

    Args:
        folder: It is made if it is missing. Pages from an earlier call are replaced.

    Returns:
        The paths that were written, and the cause for any page that could not be made.

    Example:
        >>> alphasieve.write_reports("journal").index
        'journal/index.html'
    """
    from alphasieve.services.reports import write_site

    settings = read_settings()
    with open_store(settings) as store:
        return write_site(store, settings, Path(folder))
