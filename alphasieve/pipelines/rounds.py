"""One round of a campaign: designs made one by one from the same memory, then run at once."""

from dataclasses import dataclass, replace
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Agent, Events, children, event, fan_out, returning
from alphasieve.agents.miner import MINER
from alphasieve.agents.recorder import RECORDER
from alphasieve.agents.state import DESIGN, EXPERIMENT, TRACE, Delta
from alphasieve.agents.step import StepContext
from alphasieve.pipelines.cycle import CycleStage, DesignStage, ExperimentStage
from alphasieve.schemas.design import Design
from alphasieve.schemas.errors import BudgetError, ExhaustedError
from alphasieve.schemas.experiment import StoredExperiment
from alphasieve.schemas.memory import Trace

_USUAL_ROUND = 8
_LEAST_ROUNDS = 15  # a long campaign has wider rounds, which a cluster can use
_ASKING = ("designer", "assessor")  # their retries and repairs take long and cost money


def next_round(done: int, wanted: int) -> range:
    """The cycles to run next. Rounds start small, while each result still teaches much."""
    size = min(max(_USUAL_ROUND, wanted // _LEAST_ROUNDS), max(1, done // 2))
    return range(done + 1, min(done + size, wanted) + 1)


def done_before_round_of(cycle: int, wanted: int) -> int:
    done = 0
    while (cycles := next_round(done, wanted)) and cycles[-1] < cycle:
        done = cycles[-1]
    return done


@dataclass(frozen=True)
class RoundPlan:
    steps: StepContext
    trace: Trace[Any]
    cycles: range


@dataclass(frozen=True)
class RoundResult:
    """Each cycle that was begun is in `experiments` or in `errors`."""

    cycles: range
    experiments: list[StoredExperiment]
    designs: dict[int, Design]
    errors: dict[int, Exception]


class Round(Agent[RoundPlan]):
    """Returns a `RoundResult`. A cycle that fails leaves the others running."""

    name: str = "round"
    sub_agents: list[BaseAgent] = children(DesignStage, ExperimentStage)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        plan, designs, errors = self.context, dict[int, Design](), dict[int, Exception]()
        states = {cycle: plan.steps.for_cycle(cycle).state(ctx) for cycle in plan.cycles}
        for cycle, state in states.items():
            trace = replace(plan.trace, pending=(*plan.trace.pending, *designs.values()))
            yield event(ctx, delta=state.write(TRACE, trace))
            async for change in self._run(ctx, self.child(DesignStage), [cycle], errors):
                yield change
            if isinstance(errors.get(cycle), BudgetError | ExhaustedError):
                break
            if design := state.get(DESIGN):
                designs[cycle] = design
        async for change in self._run(ctx, self.child(ExperimentStage), list(designs), errors):
            yield change
        experiments = [state[EXPERIMENT] for state in states.values() if EXPERIMENT in state]
        # The store has it all now, and a session's state should not grow with the campaign.
        cleared: Delta = {key: None for state in states.values() for key in state.keys}
        yield event(ctx, delta=cleared)
        yield returning(ctx, RoundResult(plan.cycles, experiments, designs, errors))

    async def _run(
        self,
        ctx: InvocationContext,
        stage: CycleStage,
        cycles: list[int],
        errors: dict[int, Exception],
    ) -> Events:
        """The steps' changes of state, and few of their lines: more would bury the leaderboard."""
        branches = {f"cycle_{n}": stage.given(self.context.steps.for_cycle(n)) for n in cycles}
        failures: dict[str, Exception] = {}
        async for step in fan_out(ctx, branches, failures):
            changes = step.actions.state_delta
            if step.author in (RECORDER, MINER) or (step.author in _ASKING and not changes):
                yield step
            elif changes:
                yield step.model_copy(update={"content": None})
        errors |= {branches[name].context.cycle: error for name, error in failures.items()}
