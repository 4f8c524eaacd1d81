"""The research journal: what has been tried on each dataset, and what it has cost."""

from alphasieve.schemas.evidence import Verdict
from alphasieve.schemas.memory import Hypothesis
from alphasieve.schemas.record import Instant, Record
from alphasieve.schemas.seal import Split, Trials


class CampaignEntry(Record):
    """One campaign, competition or `confirm`, in a line.

    Attributes:
        id: What `get_campaign` and commands such as `report` take.
        task: `campaign`, `confirm` or `compete`.
        state: `completed`, `running`, `failed` or `interrupted`.
        scenario: A key that is equal for campaigns whose figures can be compared.
        trials: All that had been run on this data when it ended.
        alpha_sharpe: The champion's, in training and validation.
        holdout_alpha_sharpe: The champion's on the holdout, if this campaign tested it.
        opening: Which opening of the seal it spent, if any.
        latest_verdict: That of its champion's latest test, which may have come later.

    Example:
        >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=1))
        >>> alphasieve.list_campaigns()[0].dataset
        'sample'
    """

    id: str
    task: str
    started: Instant
    state: str
    brief: str | None
    dataset: str
    scenario: str
    costs: str | None
    cycles: int
    verdict: Verdict | None
    champion: str | None
    strategy_name: str | None
    trials: int | None
    alpha_sharpe: float | None
    holdout_alpha_sharpe: float | None
    opening: int | None
    latest_verdict: str | None


class SealAccount(Record):
    """What has been spent on one seal. Several datasets may share it."""

    id: str
    split: Split | None
    """`None` for the rows of a table."""
    trials: Trials
    openings: int
    next_level: float
    """The p value that the next test on this holdout has to get under."""
    looks: int


class WatchlistEntry(Record):
    id: str
    day: str
    exchanges: tuple[str, ...]
    candidates: int


class DatasetJournal(Record):
    dataset: str
    seals: tuple[SealAccount, ...]
    campaigns: tuple[CampaignEntry, ...]
    single_experiments: int
    """Those that `research` made outside any campaign."""
    hypotheses: tuple[Hypothesis, ...]
    watchlists: tuple[WatchlistEntry, ...]


class Site(Record):
    """What `write_reports` wrote.

    Attributes:
        index: The path of the page to open first.
        pages: The path of each campaign's and watchlist's page, by its id.
        failed: The cause for each page that could not be made, by its id.

    Example:
        >>> alphasieve.write_reports("journal").pages
        {}
    """

    index: str
    pages: dict[str, str]
    failed: dict[str, str]
