"""What is measured of a factor, the factors that were mined, and the miner's checkpoint."""

import re
from typing import Literal

from pydantic import Field

from alphasieve.schemas.keys import MINED_PREFIX
from alphasieve.schemas.record import Instant, Keyed, Record
from alphasieve.schemas.seal import Trials

MINED_NAME = re.compile(rf"\b{MINED_PREFIX}[0-9a-f]{{8}}\b")


class Slice(Record):
    """A factor's correlations in one year, or within one group of symbols."""

    name: str
    ic: float | None
    rank_ic: float | None
    bars: int
    """The times on which they could be measured."""


class Horizon(Record):
    """How well a factor foresaw the return from the next open to the one `horizon` bars later.

    Attributes:
        horizon: The number of bars.
        ic: The mean over time of Pearson's correlation across the symbols that have both values.
        rank_ic: The same for Spearman's.
        t_statistic: `rank_ic` over its standard error.
        ic_error: The standard error of `ic`. It allows for returns that overlap.
        rank_ic_error: The same for `rank_ic`.
        quantile_returns: The mean return of each quantile over the horizon, the lowest first.
        bars: The number of times on which the correlations could be measured.
        years: The correlations in each year.
        groups: The correlations within each group, such as a sector.
    """

    horizon: int
    ic: float | None
    rank_ic: float | None
    t_statistic: float | None
    ic_error: float | None
    rank_ic_error: float | None
    quantile_returns: tuple[float | None, ...]
    bars: int
    years: tuple[Slice, ...]
    groups: tuple[Slice, ...]


class FactorReport(Record):
    """What `factor` measures of one formula. No figure in it allows for costs.

    Attributes:
        formula: The formula, or the name that was given for it.
        coverage: The share of the members' bars on which it has a value.
        turnover: The share of its highest quantile that is replaced from one bar to the next.
        horizons: The results for each horizon.
        decay: By a delay in bars, its rank IC with the return over the one bar after that delay.
        group: What the symbols are grouped by, such as `sector`, if the data has a group.

    Example:
        >>> [report] = alphasieve.factor("reversal_week", "simulated", horizons=[1, 5])
        >>> [result.horizon for result in report.horizons]
        [1, 5]
    """

    formula: str
    coverage: float
    turnover: float | None
    horizons: tuple[Horizon, ...]
    decay: dict[int, float | None]
    group: str | None


class Factor(Record):
    """A member of a pool. Its figures are from the training window, and the choice flatters them.

    Attributes:
        name: What formulas call it.
        formula: Its formula, signed so that a higher value went with a higher return.
        source: `library`, `data`, `miner`, or the id of the language model that proposed it.
        hypothesis: Why it should work, or the paper that it comes from.
        ic: Its own correlation with the next returns.
        gain: The t statistic of what it added to the pool, on all training days.
        held_back_gain: The same on the days that were not used to breed it.
        turnover: One less the correlation of its ranks with those of a week earlier.
    """

    name: str
    formula: str
    source: str
    hypothesis: str | None = None
    ic: float | None = None
    gain: float | None = None
    held_back_gain: float | None = None
    turnover: float | None = None


class StoredFactor(Factor, Keyed):
    """A mined factor. It has the attributes of a member of a pool, and these.

    Attributes:
        seal: The seal of the data that it was mined on.
        dataset: The name of that data.
        mined_until: The miner saw only the bars before this.
        campaign: The id of the campaign that found it.

    Example:
        >>> alphasieve.factors("sample")
        []
    """

    seal: str
    dataset: str
    mined_until: Instant
    campaign: str


class Outcome(Record):
    """What became of a language model's proposal. The model is told this."""

    formula: str
    hypothesis: str
    result: str


Grid = Literal["alpha158", "statistics"]


class Pool(Record):
    """All that the miner needs to go on. It is saved after each generation."""

    known: tuple[Factor, ...]
    """From the library and the data's own fields. They are in it whatever they earned."""
    grids: dict[Grid, tuple[Factor, ...]] = Field(default_factory=dict)
    """What a book may add to the pool. The miner's gains are measured without them."""
    mined: tuple[Factor, ...] = ()
    parents: tuple[str, ...] = ()
    """The formulas that the next generation is bred from, the fittest first."""
    generation: int = 0
    is_growing: bool = False
    """Whether the latest stage of mining admitted a factor."""
    outcomes: tuple[Outcome, ...] = ()


class MiningStage(Keyed):
    """The mining of one cycle. Its id is that of the cycle's experiment."""

    operation_id: str
    cycle: int
    pool: Pool
    last_generation: int
    """The stage is over once the pool has reached this."""
    has_asked: bool = False
    """Whether a language model's proposals have been considered."""
    trials: Trials = Trials()
