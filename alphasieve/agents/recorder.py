"""Storing the experiment."""

from alphasieve.agents.state import (
    ASSESSMENT,
    DESIGN,
    EVALUATION,
    EXPERIMENT,
    REJECTION,
    TRAINING,
    BranchState,
    Delta,
)
from alphasieve.agents.step import Step
from alphasieve.schemas.design import Design
from alphasieve.schemas.experiment import StoredExperiment, read_experiment
from alphasieve.schemas.keys import reservation_key
from alphasieve.tools.capacity import release_memory

RECORDER = "store"
_WORTH_RELEASING = 100 * 2**20  # bytes


class Recorder(Step):
    name: str = RECORDER

    def work(self, state: BranchState) -> tuple[str, Delta]:
        store, experiment = self.context.store, self._experiment(state)
        if not store.experiments.create(experiment):
            # The operation is running twice at once. Both must go on with what its id stands for.
            experiment = store.experiments.require(experiment.id)
        store.checkpoints.delete(experiment.id)
        store.reservations.delete(reservation_key(experiment.context.scenario, experiment.meaning))
        if self.context.engine.step_bytes > _WORTH_RELEASING:
            release_memory()
        outcome = f"{experiment.strategy_name}, {experiment.assessment.verdict}"
        return f"stored experiment {experiment.id}: {outcome}", state.write(EXPERIMENT, experiment)

    def _experiment(self, state: BranchState) -> StoredExperiment:
        context, design, training = self.context, state[DESIGN], state[TRAINING]
        found = {name: value for name, value in state.get(EVALUATION) or () if value is not None}
        rejection = state.get(REJECTION)
        return read_experiment(
            {
                "id": context.experiment_id,
                "timestamp": design.at,
                "operation_id": context.operation_id,
                "cycle": context.cycle,
                "parent_id": design.parent_id,
                "strategy_name": design.strategy.name,
                "strategy": design.strategy,
                "meaning": design.meaning,
                "source": design.source,
                "idea": design.idea,
                "brief_reading": design.brief_reading,
                "context": self._provenance(design),
                "status": rejection.status if rejection else "completed",
                "gate_rejection_reason": rejection.reason if rejection else None,
                "training_result": training.result,
                "backtest_result": found.pop("metrics", None),
                "assessment": state[ASSESSMENT],
                "usage": context.store.usage_of({"purpose": context.experiment_id}),
                "weights": training.weights,
                **found,
            }
        )

    def _provenance(self, design: Design) -> dict[str, object]:
        request, engine = self.context.request, self.context.engine
        scenario = engine.scenario
        return {
            "brief": request.whole_brief,
            "dataset": scenario.dataset,
            "dataset_hash": scenario.dataset_hash,
            "simulated": scenario.simulated,
            "seed": request.seed,
            "engine": scenario.kind,
            "seal": scenario.seal,
            "scenario": scenario.key,
            "gates_bypassed": scenario.bypass_gates,
            **scenario.context,
            **engine.prepare(design.strategy).context,
        }
