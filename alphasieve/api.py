"""The Python API. Each function takes its command's options as keywords."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import date, datetime
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from alphasieve.schemas.backtest import Costs, Metrics, Trade
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.remedies import for_python
from alphasieve.schemas.scenario import GateConfig
from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.services.datasets import open_data
from alphasieve.tools.data.market import Market
from alphasieve.tools.strategy.validator import StrategyFactory as Factory

if TYPE_CHECKING:
    import pandas as pd

    from alphasieve.schemas.campaign import CampaignResult, CompetitionResult
    from alphasieve.schemas.operation import ResearchResult
    from alphasieve.schemas.watchlist import DailyWatchlistDocument
    from alphasieve.tools.backtest import Backtest
    from alphasieve.tools.data.panel import Panel
    from alphasieve.tools.strategy import Source

Data: TypeAlias = "str | Path | pd.DataFrame | Market"


class BacktestResult:
    """`metrics`, `trades`, `costs`, and the `equity` and `benchmark` curves, which start at 1."""

    def __init__(self, run: "Backtest", costs: Costs) -> None:
        self._run = run
        self.metrics: Metrics = run.metrics
        self.costs = costs

    @property
    def trades(self) -> list[Trade]:
        return self._run.trades

    @cached_property
    def equity(self) -> "pd.Series[float]":
        return self._curve(self._run.equity, "equity")

    @cached_property
    def benchmark(self) -> "pd.Series[float]":
        return self._curve(self._run.benchmark, "benchmark")

    def _curve(self, values: Any, name: str) -> "pd.Series[float]":
        import pandas as pd

        times = _time_index(self._run.panel)[self._run.first_row :][: len(values)]
        return pd.Series(values, times, name=name)

    def _repr_html_(self) -> str:
        from alphasieve.notebook import html_of
        from alphasieve.tools.text import metric_rows

        return html_of({**dict(metric_rows(self.metrics)), "Costs": self.costs.describe()})

    def __repr__(self) -> str:
        from alphasieve.tools.text import headline

        return f"<BacktestResult: {headline(self.metrics)}>"


def load_data(source: Data, **reading: Any) -> Market:
    """A dataset by its name, a file or folder by its path, or a long DataFrame of bars.

    Keywords are the reading options of `data add`, such as `timezone` and `symbol`.
    """
    if isinstance(source, Market):
        return source
    options = None
    if reading:
        from alphasieve.tools.data.reading import ReadOptions

        known = [option.name for option in fields(ReadOptions)]
        if unknown := [name for name in reading if name not in known]:
            raise UsageError(
                f"load_data has no option {unknown[0]!r}. It takes {', '.join(known)}. To state a "
                "market, an exchange or references, store the data with `alphasieve data add`."
            )
        options = ReadOptions(**reading)
    market = open_data(source, read_settings(), options, wording=for_python)
    for warning in market.warnings:
        _tell(warning)
    return market


def backtest(
    strategy: "Source",
    market: Data,
    fee_bps: float | None = None,
    slippage_bps: float | None = None,
    *,
    include_holdout: bool = False,
    seed: int = 0,
) -> BacktestResult:
    """Run a strategy, given as a path, a dict or a config, at its default parameters."""
    from alphasieve.services.manual_runs import manual_run
    from alphasieve.tools.backtest import costs_for

    with manual_run(load_data(market), "backtest", include_holdout, _tell, for_python) as seen:
        costs = costs_for(seen.market.venue, fee_bps, slippage_bps)
        return BacktestResult(seen.backtest(strategy, costs, seed), costs)


class StrategyFactory(Factory):
    """From a strategy file to a backtest: `parse_config`, `create_strategy`, `execute`."""

    def create_strategy(self, source: "Source", market: "Data | None" = None) -> StrategyConfig:
        """Check its fields too, against some data or else the built-in catalogue."""
        return super().create_strategy(source, None if market is None else load_data(market))

    def execute(
        self,
        strategy: "Source",
        market: Data,
        *,
        fee_bps: float | None = None,
        slippage_bps: float | None = None,
    ) -> BacktestResult:
        """The same as `backtest`."""
        return backtest(strategy, market, fee_bps, slippage_bps)


def sweep(
    strategy: "Source",
    market: Data,
    fee_bps: float | None = None,
    slippage_bps: float | None = None,
    *,
    include_holdout: bool = False,
    seed: int = 0,
) -> "pd.DataFrame":
    """One row per grid point, with a column per parameter and per metric; NaN where undefined."""
    import pandas as pd

    from alphasieve.services.manual_runs import manual_run
    from alphasieve.tools.backtest import costs_for

    with manual_run(load_data(market), "sweep", include_holdout, _tell, for_python) as seen:
        swept = seen.sweep(strategy, costs_for(seen.market.venue, fee_bps, slippage_bps), seed)
    # A parameter may be called `alpha` or `beta`, as a metric is.
    parameters = {
        f"{name}_parameter" if name in swept.metrics else name: values
        for name, values in swept.parameters.items()
    }
    counts = {name: int for name, field in Metrics.model_fields.items() if field.annotation is int}
    return pd.DataFrame({**parameters, **swept.metrics}).astype(counts)


def evaluate(
    formulas: Mapping[str, str] | Sequence[str] | str,
    market: Data,
    *,
    timeframe: str | None = None,
    include_holdout: bool = False,
) -> "dict[str, pd.DataFrame]":
    """Each formula's values by time and symbol. One without a name goes by its text."""
    import pandas as pd

    from alphasieve.services.manual_runs import manual_run

    if not isinstance(formulas, Mapping):
        formulas = {text: text for text in ([formulas] if isinstance(formulas, str) else formulas)}
    with manual_run(load_data(market), "evaluate", include_holdout, _tell, for_python) as seen:
        panel, values = seen.evaluate(formulas, timeframe)
    times, symbols = _time_index(panel), pd.Index(panel.symbols, name="symbol")
    return {name: pd.DataFrame(array, times, symbols, copy=False) for name, array in values.items()}


async def start_research(
    brief: str | None = None,
    model: str | None = None,
    bypass_gates: bool = False,
    *,
    data: "Data | None" = None,
    strategy: "Source | None" = None,
    assessor_model: str | None = None,
    budget: float | None = None,
    blind: bool = False,
    seed: int = 0,
    gates: GateConfig | Mapping[str, float] | str | Path | None = None,
    fee_bps: float | None = None,
    slippage_bps: float | None = None,
    validation_start: date | str | None = None,
    holdout_start: date | str | None = None,
    engine: str = "native",
    engine_env: str | None = None,
    engine_timeout: float = 600,
    resume: str | None = None,
) -> "ResearchResult":
    """Run one research cycle. A run that fails returns the status `failed`, with its `error`."""
    result: ResearchResult = await _run("research", locals())
    return result


async def run_campaign(
    brief: str | None = None,
    model: str | None = None,
    *,
    data: "Data | None" = None,
    cycles: int | None = None,
    minutes: float | None = None,
    assessor_model: str | None = None,
    budget: float | None = None,
    blind: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    gates: GateConfig | Mapping[str, float] | str | Path | None = None,
    bypass_gates: bool = False,
    fee_bps: float | None = None,
    slippage_bps: float | None = None,
    validation_start: date | str | None = None,
    holdout_start: date | str | None = None,
    engine: str = "native",
    engine_env: str | None = None,
    engine_timeout: float = 600,
    resume: str | None = None,
) -> "CampaignResult":
    """Run a campaign to its verdict. One that fails returns the status `failed` and no verdict."""
    result: CampaignResult = await _run("campaign", locals())
    return result


async def compete(
    folder: str | Path | None = None,
    *,
    target: str | None = None,
    metric: str | None = None,
    out: str | Path | None = None,
    group: str | None = None,
    time: str | None = None,
    brief: str | None = None,
    model: str | None = None,
    assessor_model: str | None = None,
    cycles: int | None = None,
    minutes: float | None = None,
    budget: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    gates: GateConfig | Mapping[str, float] | str | Path | None = None,
    bypass_gates: bool = False,
    resume: str | None = None,
) -> "CompetitionResult":
    """Run a campaign on a table. Unless its status is `failed`, it has written the submission."""
    result: CompetitionResult = await _run("compete", locals())
    return result


async def build_watchlist(
    exchanges: Sequence[str] | str,
    *,
    data: "Data | None" = None,
    as_of: datetime | date | str | None = None,
    model: str | None = None,
    budget: float | None = None,
    **options: Any,
) -> "DailyWatchlistDocument":
    """Build and store the day's watchlist. If every exchange fails, so does this."""
    given = {"exchanges": exchanges, "data": data, "as_of": as_of, "model": model, "budget": budget}
    document: DailyWatchlistDocument = await _run("watchlist", given | options)
    return document


async def _run(task: str, options: Mapping[str, Any]) -> Any:
    from alphasieve.pipelines.runner import run_request

    ending = await run_request(task, options, wording=for_python)
    if ending.error and (ending.result is None or isinstance(ending.error, UsageError)):
        raise ending.error
    return ending.result


def _time_index(panel: "Panel") -> "pd.DatetimeIndex":
    import pandas as pd

    zone = "UTC" if panel.timeframe.is_intraday else None
    return pd.DatetimeIndex(panel.times, name="time").tz_localize(zone)


def _tell(message: str) -> None:
    """Points at the user's own line, however deep the call that warns."""
    modules = (call.frame.f_globals.get("__name__", "") for call in inspect.stack(context=0))
    ours = takewhile(lambda name: name.partition(".")[0] in ("alphasieve", "contextlib"), modules)
    warnings.warn(message, stacklevel=1 + len(list(ours)))
