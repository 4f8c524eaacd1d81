"""The orders that take one account to what some stored strategies want. None is sent anywhere."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from alphasieve.firestore.store import Store
from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.orders import OrderList, OrderOptions
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Command, Notice, Option, Remedy, Wording, worded
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.signals import SignalsResult
from alphasieve.services.datasets import open_data
from alphasieve.services.queries import find_trading_experiment
from alphasieve.services.signals import signals_of
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.reading import ReadOptions
from alphasieve.tools.data.reading.holdings import read_holdings
from alphasieve.tools.data.reading.single_table import TableSource
from alphasieve.tools.data.reading.symbols import spelled_as
from alphasieve.tools.data.sessions import utc_time
from alphasieve.tools.datasets.sources import Source
from alphasieve.tools.orders.account import order_list
from alphasieve.tools.orders.quotes import sessions_missed
from alphasieve.tools.strategy import compile_strategy
from alphasieve.tools.text import counted, listing, percent

MOST_SESSIONS_MISSED = 5
"""Vendors can be some days late. A strategy that trades within the day may miss none."""


def orders_for(
    store: Store,
    settings: Settings,
    keys: Sequence[str],
    data: "Source | None",
    holdings: "TableSource | None",
    options: OrderOptions,
    wording: Wording,
) -> OrderList:
    """It also logs each strategy's signals, which builds its forward record."""
    experiments = _experiments(store, keys)
    shares = _shares(options.allocation, len(experiments))
    market = open_data(_common_dataset(experiments) if data is None else data, settings)
    held, notes = _holdings(holdings, market, options)
    compiled = [compile_strategy(each.pinned_strategy, market) for each in experiments]
    universe = {symbol for strategy in compiled for symbol in strategy.symbols}
    symbols = sorted(universe | held.keys())
    timeframe = next(t for t in market.timeframes if set(symbols) <= set(market.symbols_at(t)))
    is_intraday = any(strategy.timeframe.is_intraday for strategy in compiled)
    notes += _notes_on_age(market, market.panel(timeframe, list(universe)), is_intraday, options)
    if foreign := sorted(held.keys() - universe):
        notes.append(f"No strategy here trades {listing(foreign, 10)}, so the orders close it.")
    signals = [signals_of(store, experiment, market) for experiment in experiments]
    found = order_list(
        [(p, share) for own, share in zip(signals, shares, strict=True) for p in own.positions],
        held,
        market.panel(timeframe, symbols),
        [experiment.context.costs for experiment in experiments],
        options.capital,
        options.lot,
    )
    said = [*(note for own in signals for note in _warnings(own)), *notes, *found.notes]
    return found.but(notes=list(dict.fromkeys(worded(note, wording) for note in said)))


def _experiments(store: Store, keys: Sequence[str]) -> list[Experiment]:
    experiments = [find_trading_experiment(store, key) for key in keys]
    if not experiments or len({each.id for each in experiments}) < len(experiments):
        raise UsageError("Name at least one experiment or campaign, and each strategy only once.")
    return experiments


def _shares(allocation: Sequence[float], count: int) -> Sequence[float]:
    if allocation and (len(allocation) != count or round(sum(allocation), 9) > 1):
        raise UsageError(
            f"The allocation has {counted(len(allocation), 'share')} that sum to "
            f"{sum(allocation):g}, for {counted(count, 'id')}.",
            Remedy("Give ", Option("allocation"), " a share for each, with a sum of at most 1."),
        )
    return allocation or [1 / count] * count


def _common_dataset(experiments: Sequence[Experiment]) -> str:
    first, *others = dict.fromkeys(experiment.context.dataset for experiment in experiments)
    if others:
        raise UsageError(
            f"The strategies were researched on different data: {listing([first, *others])}. One "
            "account needs one price for each symbol.",
            Remedy("Give ", Option("data"), " that has the symbols of them all."),
        )
    return first


def _holdings(
    source: "TableSource | None", market: Market, options: OrderOptions
) -> tuple[Mapping[str, float], list[str]]:
    if source is None:
        return {}, [
            Notice("The account is taken to be all cash. If not, give ", Option("holdings"), ".")
        ]
    written, warnings = read_holdings(source, ReadOptions(decimal=options.decimal))
    held: dict[str, float] = defaultdict(float)
    for symbol, name in zip(spelled_as(list(written), market.symbols), written, strict=True):
        held[symbol] += written[name]
    notes = list(warnings)
    if unknown := [symbol for symbol in held if symbol not in market.symbols]:
        notes.append(
            f"{market.name} has no price for the holdings of {listing(unknown, 10)}. They are left "
            "alone, so the capital must not include them. If the data has one of them under "
            "another name, correct that first, or it will be bought again."
        )
    return {symbol: held[symbol] for symbol in held if symbol not in unknown}, notes


def _notes_on_age(
    market: Market, panel: Panel, is_intraday: bool, options: OrderOptions
) -> list[str]:
    missed = sessions_missed(panel, now())
    last = panel.sessions[-1].astype("datetime64[D]")
    age = f"{market.name} ends on {last}, which is {counted(missed, 'trading day')} ago."
    if missed > (0 if is_intraday else MOST_SESSIONS_MISSED) and not options.allow_stale:
        raise DataError(
            f"The data is stale: {age} Orders from it would be for old signals at old prices.",
            Remedy(
                "Add the latest bars with ", Command("data add"), " or ", Command("data fetch"),
                ". To see the orders of that day, give ", Option("allow_stale"), ".",
            ),
        )  # fmt: skip
    if panel.closes_at[-1] > utc_time(now()):
        return ["The last bar has not closed yet, so the signals may still change."]
    return [f"{age} Signals and prices may have changed since."] if missed else []


def _warnings(signals: SignalsResult) -> list[str]:
    name, forward, found = signals.strategy_name, signals.forward, []
    if signals.verdict != "confirmed":
        test = "did not pass its test" if signals.verdict else "has never been tested"
        found.append(f"{name} is not confirmed: it {test} on the holdout.")
    if forward and forward.total_return < forward.expected_range[0]:
        found.append(
            f"{name} has fallen below its range: it returned {percent(forward.total_return)} in "
            f"the {counted(forward.days, 'trading day')} since it was frozen, and at least "
            f"{percent(forward.expected_range[0])} was expected."
        )
    if any(position.stop_price or position.target_price for position in signals.positions):
        levels = Command(f"signals {signals.experiment}")
        found.append(
            Notice(f"The stops and targets of {name} are not orders here. See ", levels, ".")
        )
    return [*found, *signals.notes]
