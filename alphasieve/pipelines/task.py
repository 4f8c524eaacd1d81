"""What a task returns, and how research is set up. The data is split before any step gets it."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from alphasieve.agents.adk import Agent
from alphasieve.agents.designer import require_whole
from alphasieve.agents.models import model_named
from alphasieve.agents.step import StepContext
from alphasieve.holdout.keeper import HoldoutKeeper
from alphasieve.holdout.market import MarketKeeper
from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.record import now
from alphasieve.schemas.requests import CampaignRequest, ResearchOptions
from alphasieve.schemas.settings import SEARCH
from alphasieve.services.liveness import is_running
from alphasieve.services.operations import Run
from alphasieve.tools.backtest import amended, costs_for
from alphasieve.tools.capacity import memory
from alphasieve.tools.cores import cores
from alphasieve.tools.executors import executor_for
from alphasieve.tools.scenarios import engine_named
from alphasieve.tools.scenarios.engine import TableEngine
from alphasieve.tools.scenarios.trading import TradingEngine

_JOBS_ON_A_CLUSTER = 256  # their threads here only wait
_FACTORS = re.compile(r"\bfactors?\b|因子", re.IGNORECASE)
_STEPS_BYTES = 4 * 2**30


@dataclass(frozen=True)
class Answer:
    """What a task returns."""

    result: Any
    """The record that `--json` prints and Python returns."""
    summary: str
    """The same in Markdown."""
    outcome: str
    """The same on one line, for the list of operations."""
    result_id: str
    awaits_opening: bool = False
    """The run has stopped short of the holdout, which it may not open. It has no result yet."""


class Task(Agent[Run]):
    """Carries out one kind of request, and returns an `Answer`."""


@dataclass(frozen=True)
class ResearchContext:
    run: Run
    keeper: HoldoutKeeper
    """The one way to the holdout. It stays with the pipelines."""
    steps: StepContext
    """All that the steps of a cycle get."""

    def new_campaign(self) -> Campaign:
        return Campaign(
            id=self.run.operation.id,
            started=now(),
            brief=self.steps.request.whole_brief,
            brief_reading=self.steps.engine.reading,
            scenario=self.keeper.scenario,
            trials_before=self.keeper.trials(),
        )


def set_up(run: Run, request: ResearchOptions, costs: Costs | None = None) -> ResearchContext:
    """`costs` stand in for the market's. The request's own `costs` and `capital` amend them."""
    designer = model_named(request.model, run.settings, request.budget)
    assessor = model_named(request.assessor_model or request.model, run.settings, request.budget)
    keeper = keeper_for(run, request, costs)
    scenario = keeper.scenario
    if run.operation.scenario not in (None, scenario.key):
        raise DataError(
            f"The data or the split of {scenario.dataset} have changed since {run.operation.id} "
            "began, so it cannot be resumed. Start a new run; its stored experiments remain."
        )
    run.note(scenario=scenario.key)
    if request.strict and designer is None:
        require_whole(keeper.engine.reading)
    executor = run.resources.enter_context(executor_for(keeper.engine, request.scheduler))
    workers = request.workers or (_JOBS_ON_A_CLUSTER if request.scheduler else _threads(keeper))
    threads = ThreadPoolExecutor(workers, thread_name_prefix="step")
    # A step that is still running must end before the store and the executor are closed.
    run.resources.callback(threads.shutdown, cancel_futures=True)
    steps = StepContext(
        operation_id=run.operation.id,
        request=request,
        settings=run.settings,
        store=run.store.for_research,
        engine=keeper.engine,
        executor=executor,
        threads=threads,
        workers=workers,
        progress=run.progress,
        fix_split=keeper.fix_split,
        is_running=partial(is_running, run.store, run.settings.home),
        designer_model=designer,
        assessor_model=assessor,
        mines=_mines(request, keeper.engine),
    )
    return ResearchContext(run, keeper, steps)


def _mines(request: ResearchOptions, engine: object) -> bool:
    """A language model reads more in a brief than code does, so that brief must ask for factors."""
    if not (isinstance(request, CampaignRequest) and isinstance(engine, TradingEngine)):
        return False
    if request.brief and request.model != SEARCH and not _FACTORS.search(request.brief):
        return False
    return engine.books is not None


def _threads(keeper: HoldoutKeeper) -> int:
    """One for each core, but only as many as there is memory for."""
    room = min(_STEPS_BYTES, memory() // 2)
    return max(min(cores(), room // (keeper.engine.step_bytes + 1)), 1)


def keeper_for(run: Run, request: ResearchOptions, costs: Costs | None = None) -> HoldoutKeeper:
    engine = engine_named(request.engine)
    if issubclass(engine, TradingEngine):
        market = run.open_market()
        engine.require_room_for(market)
        venue, changes, capital = market.venue, request.costs, request.capital
        if costs is None:
            costs = costs_for(venue, request.fee_bps, request.slippage_bps, changes, capital)
        elif changes or capital:
            costs = amended(costs, venue, changes or {}, capital)
        return MarketKeeper(run.store, run.operation.id, request, engine, market, costs)
    from alphasieve.holdout.table import TableKeeper

    assert issubclass(engine, TableEngine)  # noqa: S101
    return TableKeeper(run.store, run.operation.id, request, engine)
