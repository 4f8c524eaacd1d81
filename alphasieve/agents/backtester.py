"""Trying the trained strategy on the validation data."""

from alphasieve.agents.state import DESIGN, EVALUATION, TRAINING, BranchState, Delta
from alphasieve.agents.step import Step
from alphasieve.tools.scenarios.engine import Trained
from alphasieve.tools.text import headline


class Backtester(Step):
    name: str = "backtest"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        context, strategy, training = self.context, state[DESIGN].strategy, state[TRAINING]
        weights = context.store.get_file(training.weights) if training.weights else None
        trained = Trained(training.result, weights)
        validated = context.executor(
            lambda engine, progress: engine.validate(strategy, trained, progress), context.progress
        )
        result = validated.result
        if validated.returns:
            result = result.but(returns=context.store.put_file(validated.returns))
        return f"validation: {headline(result.metrics)}", state.write(EVALUATION, result)
