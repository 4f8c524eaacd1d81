"""The designers that need no language model."""

from collections.abc import Iterable
from typing import Any

from alphasieve.agents.state import DESIGN, TRACE, BranchState, Delta
from alphasieve.agents.step import Step
from alphasieve.firestore.research_store import ResearchStore
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.design import Design, Idea, Proposal
from alphasieve.schemas.errors import BriefError, ExhaustedError
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.remedies import Command, Option, Remedy
from alphasieve.tools.scenarios.engine import Engine


def has_been_run(store: ResearchStore, trace: Trace[Any], fingerprint: str) -> bool:
    """Whether a strategy that does the same has been run in this scenario, or is about to be."""
    if any(design.meaning == fingerprint for design in trace.pending):
        return True
    same = {"context.scenario": trace.scenario.key, "meaning": fingerprint}
    return bool(store.experiments.find(same, limit=1))


def require_whole(reading: BriefReading | None) -> None:
    """Refuse a brief of which anything is ignored."""
    if reading and reading.ignored:
        raise BriefError(
            " ".join([f"Nothing was run. {reading.dropped}", *reading.notes]),
            Remedy("Say it in other words, or leave out ", Option("strict"), "."),
            reading,
        )


def design_line(design: Design) -> str:
    return " ".join(f"{design.strategy.name}: {design.idea.hypothesis}".split())


def design_of(engine: Engine[Any, Any], proposal: Proposal) -> Design:
    return Design(
        source="search",
        meaning=engine.prepare(proposal.strategy).fingerprint,
        brief_reading=engine.reading,
        **proposal._asdict(),
    )


def first_new_design(
    engine: Engine[Any, Any], store: ResearchStore, trace: Trace[Any], proposals: Iterable[Proposal]
) -> Design | None:
    designs = (design_of(engine, proposal) for proposal in proposals)
    return next((d for d in designs if not has_been_run(store, trace, d.meaning)), None)


def next_design(
    engine: Engine[Any, Any], store: ResearchStore, trace: Trace[Any], seed: int, cycle: int = 1
) -> Design:
    if cycle == 1 and (stated := engine.first_proposal()):
        return design_of(engine, stated)
    if design := first_new_design(engine, store, trace, engine.propose(trace, seed)):
        return design
    raise ExhaustedError(
        "The search designer has run every strategy that it can make for this brief on this data.",
        Remedy("See them with ", Command("experiments list"), ", or widen the brief."),
    )


class SearchDesigner(Step):
    name: str = "search_designer"

    def work(self, state: BranchState) -> tuple[str, Delta]:
        context = self.context
        design = next_design(
            context.engine, context.store, state[TRACE], context.request.seed, context.cycle
        )
        return design_line(design), state.write(DESIGN, design)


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
