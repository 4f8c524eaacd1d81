"""Running the trained strategy."""

from alphasieve.agents.state import DESIGN, EXECUTION, TRACE, TRAINING, BranchState, Delta
from alphasieve.agents.step import Step
from alphasieve.tools.scenarios.jobs import RunJob


class Backtester(Step):
    name: str = "backtest"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        lab, training = self.lab, state[TRAINING]
        trained = lab.trained(training.result, training.weights)
        job = RunJob(type(lab.execution), state[TRACE].scenario, state[DESIGN].strategy, trained)
        executed = lab.executor(job, lab.progress)
        result = executed.result
        if executed.returns:
            result = result.but(returns=lab.store.files.put(executed.returns))
        return f"validation: {lab.execution.headline(result)}", state.write(EXECUTION, result)
