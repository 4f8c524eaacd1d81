"""Setting up research: the data is sealed here, before any step is handed it."""

from collections.abc import Iterable
from dataclasses import dataclass

from alphasieve.agents.lab import Lab
from alphasieve.agents.staff import check_staff
from alphasieve.pipelines.operations import Run
from alphasieve.pipelines.referee import Referee
from alphasieve.pipelines.scenarios import kind_named
from alphasieve.schemas.campaign import AnyCampaign
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.experiment import AnyExperiment
from alphasieve.schemas.record import now
from alphasieve.schemas.requests import Study
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.trace import AnyTrace
from alphasieve.services.memory import trace_of
from alphasieve.tools.execution.executors import executor_for


@dataclass(frozen=True)
class Setup:
    lab: Lab
    referee: Referee
    """The one way to the holdout. It stays with the pipeline; steps get the lab alone."""

    def new_campaign(self) -> AnyCampaign:
        return AnyCampaign(
            id=self.lab.operation_id,
            started=now(),
            brief=self.lab.request.brief,
            scenario=self.referee.scenario,
            trials_before=self.referee.trials(),
        )

    def typed(self, experiments: Iterable[AnyExperiment]) -> list[AnyExperiment]:
        """Stored experiments, as this scenario's own records."""
        return [self.lab.execution.experiment.of(experiment) for experiment in experiments]

    def trace(self, trials: Trials, history: Iterable[AnyExperiment]) -> AnyTrace:
        return trace_of(self.lab.store, self.referee.scenario, trials, self.typed(history))


def set_up(run: Run, request: Study, *, designing: bool = True) -> Setup:
    check_staff(request, run.settings)
    kind = kind_named(request.engine)
    referee = kind.admit(run, request)
    scenario, research = referee.scenario, referee.research
    if run.operation.scenario not in (None, scenario.key):
        raise DataError(
            f"The data or the split of {scenario.dataset} have changed since {run.operation.id} "
            "began, so it cannot be resumed. Start a new run; its stored experiments remain."
        )
    run.note(scenario=scenario.key)
    execution = kind.execution(research)
    # Beside a strategy file the brief is only a label.
    ground = execution.environment(scenario, request.brief if designing else None)
    executor = executor_for(research, scenario.research_hash, request.scheduler)
    lab = Lab(
        operation_id=run.operation.id,
        request=request,
        settings=run.settings,
        store=run.store,
        execution=execution,
        executor=run.resources.enter_context(executor),
        ground=ground,
        llm_staff=kind.llm_staff,
        stop=run.stop,
    )
    # A step that is still running must end before the store and the executor are closed.
    run.resources.callback(lab.threads.shutdown, cancel_futures=True)
    return Setup(lab, referee)
