"""The assessor that needs no language model."""

from alphasieve.agents.state import (
    ASSESSMENT,
    DESIGN,
    EVALUATION,
    REJECTION,
    TRACE,
    TRAINING,
    BranchState,
    Delta,
)
from alphasieve.agents.step import Step
from alphasieve.schemas.experiment import Assessment
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.evidence.assessment import Findings

_MOST_QUESTIONS = 3


def findings_in(state: BranchState) -> Findings:
    training = state[TRAINING].result
    trials = state[TRACE].trials + training.trials
    strategy = state[DESIGN].strategy
    is_mined = isinstance(strategy, StrategyConfig) and strategy.is_mined
    return Findings(training, state.get(EVALUATION), state.get(REJECTION), trials, is_mined)


class RuleAssessor(Step):
    name: str = "rule_assessor"
    is_quick = True

    def work(self, state: BranchState) -> tuple[str, Delta]:
        findings, questions = findings_in(state), []
        if findings.rating in ("promising", "inconclusive"):
            questions = self.context.engine.next_hypotheses(
                state[DESIGN], findings.training.parameters
            )
        assessment = Assessment(
            source="rules",
            verdict=findings.rating,
            observations=tuple(findings.observations()),
            hypotheses=tuple(questions[:_MOST_QUESTIONS]),
        )
        return f"assessed as {assessment.verdict}", state.write(ASSESSMENT, assessment)
