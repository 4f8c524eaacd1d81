"""Training: parameters for a rule, and weights too for a model."""

from alphasieve.agents.state import DESIGN, TRAINING, BranchState, Delta
from alphasieve.agents.step import Step
from alphasieve.schemas.experiment import Training
from alphasieve.schemas.keys import research_trial_key
from alphasieve.schemas.scenario import Scenario
from alphasieve.tools.text import percent, settings_text


class Trainer(Step):
    name: str = "train"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        context, design = self.context, state[DESIGN]
        scenario, strategy, seed = context.engine.scenario, design.strategy, context.request.seed
        trained = context.executor(
            lambda engine, progress: engine.train(strategy, seed, progress), context.progress
        )
        result = trained.result
        # The trials were run, so they count now, whatever becomes of the cycle.
        context.fix_split()
        variant = seed if result.is_random else None
        key = research_trial_key(scenario.seal, scenario.key, design.meaning, variant)
        until = scenario.split.validation_start if isinstance(scenario, Scenario) else None
        context.store.record_trials(
            key, scenario.seal, "research", strategy.name, result.trials, until, later=1
        )
        weights = context.store.put_file(trained.weights) if trained.weights else None
        chosen = f"chose {settings_text(result.parameters)}" if result.parameters else "trained"
        accuracy = result.test_accuracy
        checked = "" if accuracy is None else f"; validation accuracy {percent(accuracy)}"
        return (
            f"{chosen} ({result.trials.count:,} tried){checked}",
            state.write(TRAINING, Training(result=result, weights=weights)),
        )
