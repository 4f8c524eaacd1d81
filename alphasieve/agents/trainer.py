"""Training: parameters for a rule, weights too for a model."""

from alphasieve.agents.state import DESIGN, TRACE, TRAINING, BranchState, Delta
from alphasieve.agents.step import Step
from alphasieve.firestore.ledger import record_trials
from alphasieve.schemas.experiment import Training
from alphasieve.schemas.keys import research_trial_key
from alphasieve.tools.scenarios.jobs import TrainingJob
from alphasieve.tools.text import percent, settings_text


class Trainer(Step):
    name: str = "train"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        lab, scenario, design = self.lab, state[TRACE].scenario, state[DESIGN]
        job = TrainingJob(type(lab.execution), scenario, design.strategy, lab.request.seed)
        trained = lab.executor(job, lab.progress)
        result = trained.result
        # Counted now: the trials were run, whatever becomes of the cycle.
        seed = lab.request.seed if result.is_random else None
        key = research_trial_key(scenario.seal, scenario.key, design.meaning, seed)
        record_trials(
            lab.store, key, scenario.seal, "research", design.strategy.name, result.trials
        )
        weights = lab.store.files.put(trained.weights) if trained.weights else None
        chosen = f"chose {settings_text(result.parameters)}" if result.parameters else "trained"
        accuracy = result.test_accuracy
        checked = "" if accuracy is None else f"; validation accuracy {percent(accuracy)}"
        return (
            f"{chosen} ({result.trials.count:,} tried){checked}",
            state.write(TRAINING, Training(result=result, weights=weights)),
        )
