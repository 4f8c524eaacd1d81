"""The functions that run through the coordinator."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.remedies import for_python
from alphasieve.schemas.scenario import GateConfig

if TYPE_CHECKING:
    from alphasieve.api.backtests import Data
    from alphasieve.schemas.campaign import CampaignResult, CompetitionResult
    from alphasieve.schemas.operation import ResearchResult
    from alphasieve.schemas.watchlist import DailyWatchlistDocument
    from alphasieve.tools.strategy import Source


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
    costs: Mapping[str, float] | None = None,
    capital: float | None = None,
    validation_start: date | str | None = None,
    holdout_start: date | str | None = None,
    engine: str = "native",
    engine_env: str | None = None,
    engine_timeout: float = 600,
    resume: str | None = None,
    strict: bool = False,
    dry_run: bool = False,
) -> "ResearchResult":
    """Design, train, backtest and assess one strategy. The holdout is not used.

    Args:
        brief: A rule to test or an idea to explore, in plain words.
        model: Who designs: `search`, which needs no key, or a language model such as `sonnet`.
            Default: `ALPHASIEVE_MODEL`, or `search`.
        bypass_gates: Let the strategy pass the gates, whatever its results.
        data: What `load_data` returns or takes. Default: `ALPHASIEVE_DATA`, or `sample`.
        strategy: Run this strategy, given as a path, a dict or a config, and design nothing.
        assessor_model: Who assesses the result. Default: the same as `model`.
        budget: The most to spend on language models, in US dollars.
        blind: Hide dates and tickers from language models.
        seed: Runs with the same seed, data and earlier experiments give the same results.
        gates: The thresholds of the gates, or the path of a YAML or JSON file of them.
        fee_bps: The fee for each side of a trade, in basis points. Default: the market's.
        slippage_bps: The same for slippage. Giving both replaces all of the market's costs.
        costs: Figures that each replace one of the market's costs, by the names of `Costs`.
        capital: The size of the account. It turns on market impact and a limit on volume.
        validation_start: Where validation starts, for data that is not split yet. Default: at 60%.
        holdout_start: Where the holdout starts, for data that is not split yet. Default: at 80%.
        engine: What runs the backtests: `native` or `qlib`.
        engine_env: The path of the Python environment that has Qlib.
        engine_timeout: The limit on one run of Qlib, in seconds.
        resume: The id of a stopped operation to go on with.
        strict: Fail, before any trial, if anything in the brief would be ignored.
        dry_run: Return the `strategy` and the `brief_reading`, and store and spend nothing.

    Returns:
        The result. A run that fails has the status `failed` and an `error`, and does not raise.

    Raises:
        UsageError: An argument makes no sense.

    Example:
        >>> cycle = asyncio.run(alphasieve.start_research("RSI on SPX"))
        >>> cycle.status, cycle.experiment.source
        ('completed', 'search')
    """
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
    costs: Mapping[str, float] | None = None,
    capital: float | None = None,
    validation_start: date | str | None = None,
    holdout_start: date | str | None = None,
    engine: str = "native",
    engine_env: str | None = None,
    engine_timeout: float = 600,
    resume: str | None = None,
    strict: bool = False,
) -> "CampaignResult":
    """Search for an edge over many cycles, and say whether the best one is real.

    If the best strategy stands out from luck, it is tested once on the sealed holdout. That spends
    an opening, and the next test on this data is stricter. The arguments that are not listed here
    are those of `start_research`.

    Args:
        brief: What to look for, in plain words.
        model: Who designs: `search`, which needs no key, or a language model such as `sonnet`.
        cycles: How many strategies to try. Default: 120, or 20 with a language model.
        minutes: Start no new round after this many minutes.
        workers: How many steps run at once. It changes no result. Default: one for each core.
        scheduler: The address of a Dask scheduler, whose workers then train and backtest.

    Returns:
        The result. A campaign that fails has the status `failed`, an `error` and no verdict.

    Raises:
        UsageError: An argument makes no sense.

    Example:
        >>> asyncio.run(alphasieve.run_campaign("trend", cycles=2)).verdict
        'nothing_found'
    """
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
    """Search for a model of a table, as on Kaggle, and write its submission.

    The arguments that are not listed here are those of `run_campaign`.

    Args:
        folder: It holds `train.csv`, `test.csv`, and perhaps `sample_submission.csv`.
        target: The column to predict.
        metric: `rmse`, `mae`, `auc`, `logloss`, `accuracy` or `spearman`.
        out: The path of the submission.
        group: A column whose equal values are kept in one fold.
        time: A column by which only earlier rows may predict later ones.
        brief: Advice for a language model.
        cycles: How many designs to try. Default: 12.

    Returns:
        The result. Unless its status is `failed`, the submission has been written.

    Example:
        >>> rules = {"target": "price", "metric": "rmse", "cycles": 1}
        >>> entry = alphasieve.compete("houses", out="submission.csv", **rules)
        >>> asyncio.run(entry).holdout.metrics.metric
        'rmse'
    """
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
    """Tell what kind of day it is on each exchange, and which stocks are in play.

    Args:
        exchanges: Such as `["NASDAQ", "TSX"]`.
        data: What `load_data` returns or takes. Default: `ALPHASIEVE_DATA`, or `simulated`.
        as_of: Replay an earlier moment. A date means half an hour before that day's open.
        model: A language model to read the headlines. Without one they are read by keyword.
        budget: The most to spend on that model, in US dollars.
        **options: `min_gap`, `min_volume`, `min_price`, `top`, and `settings` for all the others.

    Returns:
        The day's stored watchlist. An exchange that failed is listed in its `errors`.

    Raises:
        DataError: Every exchange failed.

    Example:
        >>> asyncio.run(alphasieve.build_watchlist(["NASDAQ"])).exchanges_scanned
        ('NASDAQ',)
    """
    given = {"exchanges": exchanges, "data": data, "as_of": as_of, "model": model, "budget": budget}
    document: DailyWatchlistDocument = await _run("watchlist", given | options)
    return document


async def _run(task: str, options: Mapping[str, Any]) -> Any:
    from alphasieve.pipelines.runner import run_request

    ending = await run_request(task, options, wording=for_python)
    if ending.error and (ending.result is None or isinstance(ending.error, UsageError)):
        raise ending.error
    return ending.result
