"""Many cycles and one verdict, and how often such verdicts are wrong on simulated markets."""

from typing import Generic, Literal

from pydantic import computed_field
from typing_extensions import TypeVar

from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.checks import Attribution, Check
from alphasieve.schemas.design import Design
from alphasieve.schemas.evidence import (
    EarlierTest,
    Evidence,
    Holdout,
    RowHoldout,
    RunsBeforeSeal,
    Verdict,
)
from alphasieve.schemas.experiment import Comparison, Experiment, TableExperiment
from alphasieve.schemas.record import Instant, Keyed, Record
from alphasieve.schemas.scenario import Scenario, StoredScenario, TableScenario
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.usage import Usage

Limit = Literal["cycles", "time", "budget", "ideas", "evidence"]

_Experiment = TypeVar("_Experiment", default=Experiment)
_Scenario = TypeVar("_Scenario", default=Scenario)
_Evidence = TypeVar("_Evidence", default=Evidence)
_Holdout = TypeVar("_Holdout", default=Holdout)


class Failure(Record):
    cycle: int
    error: str
    design: Design | None
    """Kept so that it is not designed again."""


class Conclusion(Record):
    """The champion, the case for it, and what the holdout said."""

    trials: Trials
    """All that had been run on this data."""
    champion: str | None
    evidence: Evidence | Comparison | None = None
    checks: tuple[Check, ...] = ()
    attribution: Attribution | None = None
    holdout: Holdout | RowHoldout | None = None
    verdict: Verdict | None = None
    """`None` between freezing the champion and testing it."""
    explanation: str | None = None
    detectable_sharpe: float | None = None
    """On a market, the alpha Sharpe that would stand out from these trials four times in five."""
    cited: EarlierTest | None = None
    """The test that stands in for a new opening."""
    runs_before_seal: RunsBeforeSeal | None = None
    repriced: Experiment | None = None
    """The champion with its figures at the campaign's costs, if it was researched at others."""


class Campaign(Keyed):
    """Saved after every round, under its operation's id. `confirm` is a campaign of one cycle."""

    started: Instant
    brief: str | None
    brief_reading: BriefReading | None = None
    scenario: StoredScenario
    recalled: tuple[str, ...] = ()
    """The earlier experiments that it started from."""
    trials_before: Trials
    cycles_done: int = 0
    seconds: float = 0
    failures: tuple[Failure, ...] = ()
    ended_by: Limit | None = None
    conclusion: Conclusion | None = None


class CampaignResult(Record, Generic[_Experiment, _Scenario, _Evidence, _Holdout]):
    """What a campaign found.

    Attributes:
        id: What `resume` and commands such as `report` take. `None` if nothing could be stored.
        status: `completed`, or `failed` with an `error` and no verdict.
        verdict: `confirmed`, `not_confirmed` or `nothing_found`.
        explanation: The verdict in a few sentences.
        champion: The id of the best experiment.
        trials: All that were ever run on this data. Each point of a parameter grid is one.
        independent_trials: How many uncorrelated trials would give luck the same chances.
        evidence: The case for the champion, from training and validation alone.
        checks: Whether the champion could have been traded. A failure keeps the holdout sealed.
        attribution: How much of its return before the holdout was exposure to known factors.
        holdout: The test on the sealed data, if the seal was opened.
        cited: An earlier test of nearly the same strategy, whose result was used again.
        runs_before_seal: The backtests and sweeps that ran on this data before it was sealed.
        experiments: Those that the campaign stored, in order.
        failures: The cycles that ended in an error.
        brief_reading: The phrases of the brief that were followed, and those that were ignored.
        ended_by: The limit that was reached: `cycles`, `time`, `budget` or `ideas`. It is
            `evidence` if a book of factors stood out from luck before any of those.
        scenario: The data, split, costs and gates.
        usage: The tokens and money that language models used, if any was called.

    Example:
        >>> campaign = asyncio.run(alphasieve.run_campaign("trend", cycles=2))
        >>> campaign.verdict, len(campaign.experiments)
        ('nothing_found', 2)
    """

    id: str | None
    status: Literal["completed", "failed"]
    error: str | None = None
    verdict: Verdict | None = None
    explanation: str | None = None
    champion: str | None = None
    trials: int | None = None
    independent_trials: float | None = None
    evidence: _Evidence | None = None
    checks: tuple[Check, ...] = ()
    attribution: Attribution | None = None
    holdout: _Holdout | None = None
    cited: EarlierTest | None = None
    runs_before_seal: RunsBeforeSeal | None = None
    experiments: tuple[_Experiment, ...] = ()
    failures: tuple[Failure, ...] = ()
    ended_by: Limit | None = None
    brief: str | None = None
    brief_reading: BriefReading | None = None
    scenario: _Scenario | None = None
    usage: Usage | None = None
    duration_seconds: float


class CompetitionResult(CampaignResult[TableExperiment, TableScenario, Comparison, RowHoldout]):
    """What a campaign on a table found. Its evidence and its holdout hold a `Comparison`."""


class CalibrationRun(Record):
    seed: int
    edge: str | None
    """The kind that was planted."""
    verdict: Verdict
    champion: str | None
    research_t: float | None
    holdout_t: float | None
    trials: int
    mirage: str | None = None
    """The kind of edge that the market only seems to have."""
    mirage_verdict: Verdict | None = None
    """That of `confirm`, after the campaign, on the strategy that seems to earn the mirage."""
    failed_checks: tuple[str, ...] = ()
    """The names of those that any strategy failed."""


class Calibration(Record):
    runs: tuple[CalibrationRun, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def false_confirmation_rate(self) -> float | None:
        return _share([run.verdict == "confirmed" for run in self._with(edge=False, mirage=False)])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def miss_rate(self) -> float | None:
        return _share([run.verdict != "confirmed" for run in self._with(edge=True, mirage=False)])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mirage_confirmation_rate(self) -> float | None:
        runs = self._with(edge=False, mirage=True)
        return _share(["confirmed" in (run.verdict, run.mirage_verdict) for run in runs])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def miss_rate_beside_a_mirage(self) -> float | None:
        return _share([run.verdict != "confirmed" for run in self._with(edge=True, mirage=True)])

    def _with(self, edge: bool, mirage: bool) -> list[CalibrationRun]:
        return [run for run in self.runs if (bool(run.edge), bool(run.mirage)) == (edge, mirage)]


def _share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
