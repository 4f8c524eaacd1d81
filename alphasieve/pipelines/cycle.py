"""One research cycle.

    design - load - train - gate - backtest - gate - assess - store
                              +------ rejected --+------+

It has two stages, because a campaign makes a round's designs one by one and then runs them all at
once. A campaign that mines first chooses what to work on, and may mine before it designs a book.
Each costly step leaves a checkpoint in our own store, since ADK's resume would run all again.
"""

import asyncio
from collections.abc import Iterator
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Agent, Events, children, event
from alphasieve.agents.assessor import RuleAssessor
from alphasieve.agents.backtester import Backtester
from alphasieve.agents.designer import GivenDesign, SearchDesigner
from alphasieve.agents.gates import BacktestGate, TrainingGate
from alphasieve.agents.loader import Loader
from alphasieve.agents.miner import Allocator, BookDesigner, FactorMiner
from alphasieve.agents.recorder import Recorder
from alphasieve.agents.state import (
    ARMS,
    DESIGN,
    EVALUATION,
    EXPERIMENT,
    REJECTION,
    TRAINING,
    BranchState,
    Delta,
    Slot,
)
from alphasieve.agents.step import StepContext
from alphasieve.agents.trainer import Trainer
from alphasieve.schemas.experiment import Checkpoint
from alphasieve.tools.scenarios.trading import TradingEngine

_CHECKPOINTED: tuple[Slot[Any], ...] = (DESIGN, TRAINING, EVALUATION)


class CycleStage(Agent[StepContext]):
    def steps(self, state: BranchState) -> Iterator[Agent[StepContext]]:
        """It is asked for one step at a time, so it sees what the last one wrote."""
        raise NotImplementedError

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state, store = self.context.state(ctx), self.context.store
        for step in self.steps(state):
            async for progress in step.given(self.context).run_async(ctx):
                yield progress
                if any(s.key(state.branch) in progress.actions.state_delta for s in _CHECKPOINTED):
                    done = {slot.name: state.get(slot) for slot in _CHECKPOINTED}
                    await asyncio.to_thread(
                        store.checkpoints.put, Checkpoint(id=state.branch, **done)
                    )


class DesignStage(CycleStage):
    """From the trace in its branch's state to a design, or to all that an earlier attempt did."""

    name: str = "design"
    sub_agents: list[BaseAgent] = children(
        SearchDesigner, GivenDesign, Allocator, FactorMiner, BookDesigner
    )

    def steps(self, state: BranchState) -> Iterator[Agent[StepContext]]:
        if DESIGN not in state and self.context.mines:
            yield from self._book_steps(state)
        if DESIGN in state:
            return
        engine, model = self.context.engine, self.context.designer_model
        if self.context.request.given_strategy:
            yield self.child(GivenDesign)
        elif model is None:
            yield self.child(SearchDesigner)
        elif isinstance(engine, TradingEngine):
            from alphasieve.agents.llm.designer import LlmDesigner

            yield LlmDesigner(model=model, engine=engine)
        else:
            from alphasieve.agents.llm.table_designer import TableDesigner

            yield TableDesigner(model=model, engine=engine)

    def _book_steps(self, state: BranchState) -> Iterator[Agent[StepContext]]:
        engine, model = self.context.engine, self.context.designer_model
        yield self.child(Allocator)
        if state[ARMS][0] == "factors":
            if model and isinstance(engine, TradingEngine):
                from alphasieve.agents.llm.factor_proposer import FactorProposer

                yield FactorProposer(model=model, engine=engine)
            yield self.child(FactorMiner)
        yield self.child(BookDesigner)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        if done := await asyncio.to_thread(self._done_before, self.context.state(ctx)):
            yield event(ctx, delta=done)
        async for progress in super()._run_async_impl(ctx):
            yield progress

    def _done_before(self, state: BranchState) -> Delta:
        store, delta = self.context.store, Delta()
        if experiment := store.experiments.get(state.branch):
            return state.write(EXPERIMENT, experiment) | state.write(DESIGN, experiment.design)
        checkpoint = store.checkpoints.get(state.branch)
        for slot in _CHECKPOINTED if checkpoint else ():
            delta |= state.write(slot, getattr(checkpoint, slot.name))
        return delta


class ExperimentStage(CycleStage):
    """From a design to a stored experiment. An error stores none."""

    name: str = "experiment"
    sub_agents: list[BaseAgent] = children(
        Loader, Trainer, TrainingGate, Backtester, BacktestGate, RuleAssessor, Recorder
    )

    def steps(self, state: BranchState) -> Iterator[Agent[StepContext]]:
        if EXPERIMENT in state:
            return
        if TRAINING not in state:
            yield self.child(Loader)
            yield self.child(Trainer)
        yield self.child(TrainingGate)
        if REJECTION not in state:
            if EVALUATION not in state:
                yield self.child(Backtester)
            yield self.child(BacktestGate)
        if model := self.context.assessor_model:
            from alphasieve.agents.llm.assessor import LlmAssessor

            yield LlmAssessor(model=model)
        else:
            yield self.child(RuleAssessor)
        yield self.child(Recorder)
