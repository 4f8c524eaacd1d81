"""The shape of a step in a research cycle that asks a language model."""

from typing import TypeVar

from pydantic import InstanceOf

from alphasieve.agents.adk import Agent
from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.agents.llm.guard import GuardedStep, Question
from alphasieve.agents.models import Model
from alphasieve.agents.step import StepContext
from alphasieve.prompts.anonymize import Disguise, anonymizer_for
from alphasieve.schemas.memory import Trace
from alphasieve.tools.scenarios.trading import TradingEngine

T = TypeVar("T")


class LlmStep(Agent[StepContext]):
    model: InstanceOf[Model]

    def guarded(self, question: Question[T]) -> GuardedStep[T]:
        """The step's calls count towards the operation's budget and the experiment's cost."""
        context = self.context
        account = SpendingAccount(
            context.store,
            context.settings,
            context.operation_id,
            context.experiment_id,
            context.request.budget,
        )
        return GuardedStep(self.model, account, question)

    def disguise(self, engine: TradingEngine, trace: Trace) -> Disguise:
        if self.context.request.blind:
            return anonymizer_for(engine.research, engine.space, trace)
        return Disguise()
