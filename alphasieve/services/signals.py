"""Using a stored strategy: its signals on the latest bars, and its export as a file."""

from alphasieve.firestore.store import Store
from alphasieve.holdout.market_seal import find_seal
from alphasieve.schemas.campaign import Conclusion
from alphasieve.schemas.errors import BacktestError
from alphasieve.schemas.evidence import Holdout
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.record import now
from alphasieve.schemas.scenario import Scenario
from alphasieve.schemas.signals import Forward, Signals, SignalsResult
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.services.queries import holdout_tests
from alphasieve.tools.backtest import Backtest
from alphasieve.tools.backtest.notes import adjustment_note, fill_notes
from alphasieve.tools.data.forming import forming_notes
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.forward import (
    days_from,
    forward_record,
    next_orders,
    positions_after_open,
)
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.split import span
from alphasieve.tools.reports.verdicts import latest_test_text
from alphasieve.tools.strategy import CompiledStrategy, compile_strategy
from alphasieve.tools.training.fitted import Fitted
from alphasieve.tools.training.trained import TrainedModel


def frozen_strategy(experiment: Experiment) -> StrategyConfig:
    """With the chosen parameters, and the symbols and timeframe that it was researched on."""
    return experiment.pinned_strategy.but(
        parameters=experiment.training_result.parameters,
        metadata={**experiment.strategy.metadata, "experiment": experiment.id},
    )


def signals_of(store: Store, experiment: Experiment, market: Market) -> SignalsResult:
    """Run it to the last bar as the backtest would, and log what it holds next."""
    strategy = compile_strategy(experiment.pinned_strategy, market)
    run = _run(store, experiment, strategy, market)
    latest = _signals(experiment, market, run)
    through = latest.through
    notes = ["These prices are simulated."] if market.simulated else []
    if any(
        p.stop_price or p.target_price or p.entry_stop or p.entry_limit for p in latest.positions
    ):
        notes += adjustment_note(
            run.panel, "These stops, targets and entry prices", as_written=True
        )
    notes += forming_notes(market, run.panel)
    notes += [f"Since validation began: {note}" for note in fill_notes(run.metrics)]
    notes += strategy.warnings
    if strategy.profile_values and strategy.fingerprint != experiment.meaning:
        notes.append(
            "The profiles that it reads have changed since it was tested, so these are not quite "
            "the rules that were judged."
        )
    if check := experiment.failed_check:
        notes.append(f"This strategy failed the check `{check.name}`. {check.message}")
    is_new = store.signals.create(latest)
    log = store.signals.find({"experiment": experiment.id})
    if not is_new and (earlier := store.signals.require(latest.id)).orders != latest.orders:
        notes.append(
            f"The orders logged for this bar on {earlier.logged_at:%Y-%m-%d} were different, so "
            "the data has been revised since. The log keeps the first ones."
        )
    tests = holdout_tests(store, experiment)
    tested = tests[-1].conclusion if tests else None
    if tested and tested.cited:
        notes.append(latest_test_text(tests))
        tested = None
    scenario = tests[-1].scenario if tests else None
    if isinstance(scenario, Scenario) and (costs := scenario.costs) != experiment.context.costs:
        notes.append(f"Its holdout test was at other costs than it has here. {costs.describe()}")
    forward = _forward(store, experiment, DailyReturns.of(run), log, tested, market)
    sealed = find_seal(store, market) if forward else None
    if sealed and through > sealed.seal.split.holdout_start:
        if is_new or all(look.through < through for look in sealed.looks):
            sealed.record_look("signals")
        notes.append("The forward record shows bars of the holdout. Later verdicts disclose that.")
    return SignalsResult(
        **dict(latest),
        strategy_name=experiment.strategy_name,
        verdict=tested.verdict if tested else None,
        forward=forward,
        logged=len(log),
        notes=tuple(notes),
    )


def next_signals(store: Store, experiment: Experiment, market: Market) -> Signals:
    """What it holds next. Nothing is logged, and no return is shown, so this is no look."""
    strategy = compile_strategy(experiment.pinned_strategy, market)
    return _signals(experiment, market, _run(store, experiment, strategy, market))


def _signals(experiment: Experiment, market: Market, run: Backtest) -> Signals:
    through = span(market)[1]
    return Signals(
        id=f"{experiment.id}_{through:%Y%m%dT%H%M%S}",
        experiment=experiment.id,
        logged_at=now(),
        dataset=market.name,
        as_of=run.panel.labels(run.panel.times.argsort()[-1:])[0],
        through=through,
        positions=positions_after_open(run),
        orders=next_orders(run),
    )


def _run(
    store: Store, experiment: Experiment, strategy: CompiledStrategy, market: Market
) -> Backtest:
    # The file's own defaults stay, since a model's inputs were bound to them.
    model = None
    if experiment.weights:
        model = TrainedModel.from_bytes(store.files.get(experiment.weights))
    fitted = Fitted(strategy, experiment.training_result.parameters, model)
    run = fitted.backtest(
        market, experiment.context.costs, experiment.context.split.validation_start
    )
    if run.ruined:
        raise BacktestError(
            f"{experiment.strategy_name} loses all its equity before the last bar of "
            f"{market.name}, so it has no signals. Choose another strategy."
        )
    return run


def _forward(
    store: Store,
    experiment: Experiment,
    returns: DailyReturns,
    log: list[Signals],
    tested: Conclusion | None,
    market: Market,
) -> Forward | None:
    """It counts as frozen from the earliest moment after which no bar can have shaped it."""
    split, venue = experiment.context.split, market.venue
    since = max(split.holdout_start, min(experiment.timestamp, *(line.through for line in log)))
    if tested and isinstance(tested.holdout, Holdout):
        since = tested.holdout.end
        past = DailyReturns.from_bytes(store.files.get(tested.holdout.returns))
        return forward_record(since, days_from(returns, since, venue), past, "holdout")
    if experiment.backtest_result is None:
        return None
    if experiment.returns:
        research = DailyReturns.from_bytes(store.files.get(experiment.returns))
        past = days_from(research, split.validation_start, venue)
    else:  # Its curve has been pruned, and this run starts where validation did.
        days = len(returns.sessions) - len(days_from(returns, split.holdout_start, venue).sessions)
        past = DailyReturns(
            returns.sessions[:days], returns.strategy[:days], returns.benchmark[:days]
        )
    return forward_record(since, days_from(returns, since, venue), past, "validation")
