"""A dry run: what research would test. It stores nothing, and calls no language model."""

from alphasieve.agents.designer import has_been_run, next_design, require_whole
from alphasieve.holdout.market import MarketKeeper
from alphasieve.pipelines.task import Answer, keeper_for
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.operation import ResearchResult
from alphasieve.schemas.requests import ResearchOptions
from alphasieve.schemas.scenario import TRADING_ENGINES
from alphasieve.schemas.settings import SEARCH
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.services.memory import recall, trace_of
from alphasieve.services.operations import Run
from alphasieve.tools.reports.summaries import plan_summary


def dry_run(run: Run) -> Answer:
    request = run.request
    assert isinstance(request, ResearchOptions)  # noqa: S101
    if request.engine not in TRADING_ENGINES:
        raise UsageError("A dry run shows a trading strategy, and this engine works on a table.")
    keeper = keeper_for(run, request)
    assert isinstance(keeper, MarketKeeper)  # noqa: S101
    engine, reading = keeper.engine, keeper.engine.reading
    if request.strict and request.model == SEARCH:
        require_whole(reading)
    strategy = request.given_strategy or engine.stated
    if strategy:
        engine.prepare(strategy)
    elif request.model == SEARCH:
        trace = trace_of(
            run.store, keeper.scenario, keeper.trials(), recall(run.store, keeper.scenario)
        )
        design = next_design(
            engine, lambda key: not has_been_run(run.store, trace, key), trace, request.seed
        )
        strategy = design.strategy if isinstance(design.strategy, StrategyConfig) else None
    if request.model != SEARCH and not request.given_strategy:
        note = "A dry run calls no language model, so this is only what code reads in the brief."
        reading = reading.but(notes=(*reading.notes, note))
    result = ResearchResult(
        status="dry_run",
        strategy=strategy,
        brief_reading=reading,
        operation_id=None,
        duration_seconds=run.seconds,
    )
    return Answer(result, plan_summary(strategy, reading), "dry run", run.operation.id)


def reading_of(run: Run) -> BriefReading:
    """How the search designer would follow a brief, for asking before it runs.

    It is empty if a language model designs, since that says itself what it cannot follow.
    """
    request = run.request
    if not isinstance(request, ResearchOptions) or request.model != SEARCH:
        return BriefReading()
    return keeper_for(run, request).engine.reading or BriefReading()
