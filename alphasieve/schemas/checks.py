"""Whether a strategy could have been traded, and where its return came from."""

from collections.abc import Iterable
from typing import Literal

from alphasieve.schemas.record import Record

CheckStatus = Literal["passed", "warning", "failed"]


class Check(Record):
    """One answer to the question whether a strategy could have been traded.

    Attributes:
        name: `costs`, `spread`, `look_ahead`, `survivorship`, `concentration`, `exposure` or
            `capacity`.
        status: `passed`, `warning` or `failed`. A failure bars the verdict `confirmed`. A check
            that cannot be made on the data is a warning.
        message: What was found and, after a failure, what would settle it.

    Example:
        >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=2))
        >>> [check.name for check in campaign.checks if check.status == "failed"]
        []
    """

    name: str
    status: CheckStatus
    message: str


def failures(checks: Iterable[Check]) -> list[Check]:
    return [check for check in checks if check.status == "failed"]


class Attribution(Record):
    """How much of a strategy's return before the holdout was exposure to well-known factors.

    Each return is a year's worth of the mean daily return. The parts add up to `total`.

    Attributes:
        total: The strategy's return after costs.
        market: The part that is its beta times the market's return.
        sector: The part from leaning toward sectors. `None` if the data cannot give the factor.
        size: The part from holding small companies against large ones, or `None`.
        momentum: The part from holding last year's winners against its losers, or `None`.
        volatility: The part from holding calm symbols against volatile ones, or `None`.
        unexplained: What is left.
        t_statistic: That of what is left.
        loadings: The slope on each factor but the sectors.

    Example:
        >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=2))
        >>> from_the_market = campaign.attribution.market / campaign.attribution.total
    """

    total: float
    market: float | None = None
    sector: float | None = None
    size: float | None = None
    momentum: float | None = None
    volatility: float | None = None
    unexplained: float
    t_statistic: float
    loadings: dict[str, float]

    def parts(self) -> dict[str, float | None]:
        """List each factor's part by its name.

        Example:
            >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=2))
            >>> list(campaign.attribution.parts())
            ['market', 'sector', 'size', 'momentum', 'volatility']
        """
        return self.model_dump(exclude={"total", "unexplained", "t_statistic", "loadings"})
