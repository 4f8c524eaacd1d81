"""The two gates."""

from alphasieve.agents.state import EVALUATION, REJECTION, TRAINING, BranchState, Delta
from alphasieve.agents.step import Step
from alphasieve.schemas.experiment import Rejection
from alphasieve.schemas.scenario import GateConfig
from alphasieve.tools.evidence.assessment import backtest_fault, training_fault


class Gate(Step):
    is_quick = True

    def judge(self, state: BranchState, gates: GateConfig) -> Rejection | None:
        raise NotImplementedError

    def work(self, state: BranchState) -> tuple[str, Delta]:
        scenario = self.context.engine.scenario
        gate = self.name.replace("_", " ")
        if scenario.bypass_gates:
            return f"bypassed the {gate}", {}
        if rejection := self.judge(state, scenario.gates):
            return f"rejected at the {gate}: {rejection.reason}", state.write(REJECTION, rejection)
        return f"passed the {gate}", {}


class TrainingGate(Gate):
    name: str = "training_gate"

    def judge(self, state: BranchState, gates: GateConfig) -> Rejection | None:
        reason = training_fault(state[TRAINING].result, gates)
        return Rejection(status="gate_rejected_training", reason=reason) if reason else None


class BacktestGate(Gate):
    name: str = "backtest_gate"

    def judge(self, state: BranchState, gates: GateConfig) -> Rejection | None:
        reason = backtest_fault(state[EVALUATION], gates)
        return Rejection(status="gate_rejected_backtest", reason=reason) if reason else None
