"""What research remembers: hypotheses, and the history that a designer learns from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Literal

from typing_extensions import TypeVar

from alphasieve.schemas.design import Design
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.record import Instant, Keyed
from alphasieve.schemas.scenario import StoredScenario
from alphasieve.schemas.seal import Trials

E = TypeVar("E", bound=StoredExperiment, default=Experiment)

Standing = Literal["untested", "validated", "refuted", "inconclusive"]


class Hypothesis(Keyed):
    """A claim about a market. It is judged without the holdout, so `validated` is no verdict."""

    seal: str
    statement: str
    status: Standing
    updated: Instant
    proposed_by: str
    """The experiment whose design or assessment first stated it."""
    tests: dict[str, Standing]
    """What each experiment that tested it found, by the experiment's id."""


@dataclass(frozen=True, kw_only=True)
class Trace(Generic[E]):
    """The scenario and its history. Nothing in it comes from the holdout."""

    scenario: StoredScenario
    trials: Trials
    """All that were ever run on this data."""
    history: tuple[E, ...] = ()
    """The experiments recalled, oldest first."""
    hypotheses: tuple[Hypothesis, ...] = ()
    pending: tuple[Design, ...] = ()
    """Designs with no result: those of the present round, and any whose cycle failed."""

    def ranked(self) -> list[E]:
        return best_first(self.history)

    def in_this_scenario(self) -> list[E]:
        """The experiments whose figures can be compared with a new one's, oldest first."""
        key = self.scenario.key
        return [experiment for experiment in self.history if experiment.context.scenario == key]


def best_first(experiments: Iterable[E]) -> list[E]:
    """Those that passed the gates and have a score. Repeats of a result are left out.

    Any that failed a check come last, however well they seem to have done.
    """
    distinct: dict[tuple[float, str], E] = {}
    for experiment in experiments:
        if experiment.status == "completed" and experiment.score is not None:
            distinct.setdefault((-experiment.score, experiment.strategy_name), experiment)
    return sorted(map(distinct.__getitem__, sorted(distinct)), key=lambda e: bool(e.failed_check))
