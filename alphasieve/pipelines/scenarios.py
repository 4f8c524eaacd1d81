"""The kinds of scenario. This is the one place that tells them apart.

Whatever brings in ADK, a model's SDK or the plotting library is imported when it is first used.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from alphasieve.agents.lab import LlmStaff
from alphasieve.firestore.store import Store
from alphasieve.pipelines.operations import Run
from alphasieve.pipelines.referee import Referee
from alphasieve.pipelines.trading import admit_market
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.experiment import AnyExperiment, Experiment
from alphasieve.tools.reports.details import Details, trading_details
from alphasieve.tools.reports.summaries import comparison_summary, experiment_summary
from alphasieve.tools.scenarios.engine import ExecutionStrategy
from alphasieve.tools.scenarios.qlib.engine import QlibExecution
from alphasieve.tools.scenarios.trading import BacktestExecution

if TYPE_CHECKING:
    from google.adk.agents import BaseAgent

    from alphasieve.pipelines.reporter import Reporter


def _plan_staff() -> "tuple[type[BaseAgent], type[BaseAgent]]":
    from alphasieve.agents.llm.plans import PlanAssessor, PlanDesigner

    return PlanDesigner, PlanAssessor


def _comparison_reporter(store: Store) -> "Reporter":
    from alphasieve.pipelines.reporter import Reporter

    return Reporter(store)


@dataclass(frozen=True)
class Views:
    """How stored results are shown. The defaults suit metrics that are a `Comparison`."""

    summary: Callable[[AnyExperiment], str] = comparison_summary
    details: Callable[[AnyExperiment], Details] = lambda _: Details()
    reporter: "Callable[[Store], Reporter]" = _comparison_reporter


@dataclass(frozen=True)
class Kind:
    execution: type[ExecutionStrategy[Any]]
    admit: Callable[[Run, Any], Referee]
    """Reads a request's data, seals part of it, and makes the scenario."""
    llm_staff: LlmStaff = _plan_staff
    views: Views = Views()


def _trading(execution: type[BacktestExecution]) -> Kind:
    def staff() -> "tuple[type[BaseAgent], type[BaseAgent]]":
        from alphasieve.agents.llm.assessor import LlmAssessor
        from alphasieve.agents.llm.designer import LlmDesigner

        return LlmDesigner, LlmAssessor

    def reporter(store: Store) -> "Reporter":
        from alphasieve.pipelines.trading_reporter import TradingReporter

        return TradingReporter(store)

    views = Views(lambda e: experiment_summary(Experiment.of(e)), trading_details, reporter)
    return Kind(execution, admit_market, staff, views)


def _competition() -> Kind:
    from alphasieve.pipelines.competition import admit_contest
    from alphasieve.tools.scenarios.competition.engine import CompetitionExecution

    return Kind(CompetitionExecution, admit_contest)


KINDS: dict[str, Callable[[], Kind]] = {
    "native": lambda: _trading(BacktestExecution),
    "qlib": lambda: _trading(QlibExecution),
    "competition": _competition,
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise UsageError(f"There is no engine {name[:40]!r}. The engines are {', '.join(KINDS)}.")
    return KINDS[name]()


def views_of(name: str) -> Views:
    """A kind that a user's program added is unknown to the CLI, which must still show its work."""
    return KINDS[name]().views if name in KINDS else Views()


def summary_of(experiment: AnyExperiment) -> str:
    return views_of(experiment.context.engine).summary(experiment)
