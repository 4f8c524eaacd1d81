"""The record of a run, which is kept whether it succeeds or not, and the lease on it."""

from typing import Literal

from pydantic import JsonValue

from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.record import Instant, Keyed, Record
from alphasieve.schemas.strategy import StrategyConfig


class Operation(Keyed):
    task: str
    request: dict[str, JsonValue]
    state: Literal["running", "completed", "failed", "interrupted"]
    """A process that is killed leaves `running` here. See `services.liveness`."""
    started: Instant
    heartbeat: Instant | None = None
    """When its process last said that it was alive."""
    finished: Instant | None = None
    error: str | None = None
    error_type: str | None = None
    outcome: str | None = None
    """One line on what came of it."""
    result: str | None = None
    """The id of the stored result, where that is not the operation's own."""
    scenario: str | None = None
    """The key of the scenario that it began in, which a resumed run must match."""


class ResearchResult(Record):
    """What one research cycle came to.

    Attributes:
        status: `completed`, `gate_rejected`, `dry_run`, or `failed` with an `error`.
        experiment: The stored experiment. One that a gate rejected is stored too.
        strategy: The one that was tested, or that a dry run would test.
        brief_reading: The phrases of the brief that were followed, and those that were ignored.
        error: The cause of a failure, and what to do about it.
        operation_id: What `resume` takes. `None` if the store could not record the run.
        duration_seconds: How long it ran.

    Example:
        >>> asyncio.run(alphasieve.start_research("RSI on SPX")).status
        'completed'
    """

    status: Literal["completed", "gate_rejected", "dry_run", "failed"]
    experiment: Experiment | None = None
    strategy: StrategyConfig | None = None
    brief_reading: BriefReading | None = None
    error: str | None = None
    operation_id: str | None
    duration_seconds: float


class Claim(Keyed):
    """A lease on the operation with the same id. It outlives the work, to answer duplicates."""

    holder: str
    """New for every attempt."""
    expires: Instant
    finished: bool = False
    """The operation has completed, or has failed for good."""
    experiments: int = 0
    """How many were stored when the last slice ended."""
    idle_slices: int = 0
    """How many slices in a row have ended with no new experiment."""
