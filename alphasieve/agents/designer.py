"""The designers that need no language model."""

from alphasieve.agents.state import DESIGN, TRACE, BranchState, Delta
from alphasieve.agents.step import Step, StepContext
from alphasieve.schemas.design import Design, Idea
from alphasieve.schemas.errors import ExhaustedError
from alphasieve.schemas.remedies import Command, Remedy


def has_been_run(context: StepContext, pending: tuple[Design, ...], fingerprint: str) -> bool:
    """Whether a strategy that does the same has been run in this scenario, or is about to be."""
    if any(design.meaning == fingerprint for design in pending):
        return True
    same = {"context.scenario": context.engine.scenario.key, "meaning": fingerprint}
    return bool(context.store.experiments.find(same, limit=1))


def design_line(design: Design) -> str:
    return " ".join(f"{design.strategy.name}: {design.idea.hypothesis}".split())


class SearchDesigner(Step):
    name: str = "search_designer"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        context, trace = self.context, state[TRACE]
        for strategy, idea, parent_id in context.engine.propose(trace, context.request.seed):
            fingerprint = context.engine.prepare(strategy).fingerprint
            if not has_been_run(context, trace.pending, fingerprint):
                design = Design(
                    source="search",
                    strategy=strategy,
                    meaning=fingerprint,
                    idea=idea,
                    parent_id=parent_id,
                )
                return design_line(design), state.write(DESIGN, design)
        raise ExhaustedError(
            "The search designer has run every strategy that it can make for this brief on this "
            "data.",
            Remedy("See them with ", Command("experiments list"), ", or widen the brief."),
        )


class GivenDesign(Step):
    """Stands in for the designer when the user brings a strategy."""

    name: str = "strategy_file"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        strategy = self.context.request.given_strategy
        assert strategy is not None  # noqa: S101
        design = Design(
            source="user",
            strategy=strategy,
            meaning=self.context.engine.prepare(strategy).fingerprint,
            idea=Idea(
                family=strategy.type or "other",
                hypothesis=strategy.description or f"{strategy.name} has an edge.",
                rationale="The user gave it.",
            ),
        )
        return strategy.name, state.write(DESIGN, design)
