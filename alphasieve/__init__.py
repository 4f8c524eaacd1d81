"""An autonomous quant researcher that does not fool itself.

The names in `__all__` are the public API. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alphasieve.api.backtests import (
        BacktestResult,
        StrategyFactory,
        backtest,
        evaluate,
        load_data,
        sweep,
    )
    from alphasieve.api.research import build_watchlist, compete, run_campaign, start_research
    from alphasieve.schemas.backtest import Costs, Metrics, Trade
    from alphasieve.schemas.campaign import CampaignResult
    from alphasieve.schemas.errors import (
        AlphasieveError,
        BacktestError,
        BudgetError,
        CampaignError,
        ConfigParseError,
        DataError,
        DesignError,
        FieldValidationError,
        FormulaError,
        LlmError,
        NotFoundError,
        SealError,
        StoreError,
        StrategyError,
        TrainingDataError,
        TrainingError,
        UsageError,
        VendorError,
    )
    from alphasieve.schemas.experiment import Experiment
    from alphasieve.schemas.fields import FieldMetadata
    from alphasieve.schemas.operation import ResearchResult
    from alphasieve.schemas.scenario import GateConfig
    from alphasieve.schemas.strategy import StrategyConfig
    from alphasieve.schemas.validation import ValidationResult
    from alphasieve.schemas.watchlist import DailyWatchlistDocument
    from alphasieve.tools.data.market import Market
    from alphasieve.tools.strategy.manifest import DataFieldManifest
    from alphasieve.tools.strategy.validator import FieldValidator

__all__ = [
    "AlphasieveError",
    "BacktestError",
    "BacktestResult",
    "BudgetError",
    "CampaignError",
    "CampaignResult",
    "ConfigParseError",
    "Costs",
    "DailyWatchlistDocument",
    "DataError",
    "DataFieldManifest",
    "DesignError",
    "Experiment",
    "FieldMetadata",
    "FieldValidationError",
    "FieldValidator",
    "FormulaError",
    "GateConfig",
    "LlmError",
    "Market",
    "Metrics",
    "NotFoundError",
    "ResearchResult",
    "SealError",
    "StoreError",
    "StrategyConfig",
    "StrategyError",
    "StrategyFactory",
    "Trade",
    "TrainingDataError",
    "TrainingError",
    "UsageError",
    "ValidationResult",
    "VendorError",
    "backtest",
    "build_watchlist",
    "compete",
    "evaluate",
    "load_data",
    "run_campaign",
    "start_research",
    "sweep",
]

_HOMES = (
    "schemas.errors",
    "schemas.backtest",
    "schemas.campaign",
    "schemas.experiment",
    "schemas.fields",
    "schemas.scenario",
    "schemas.operation",
    "schemas.strategy",
    "schemas.validation",
    "schemas.watchlist",
    "api.backtests",
    "api.research",
    "tools.data.market",
    "tools.strategy.manifest",
    "tools.strategy.validator",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if value := getattr(import_module(f"alphasieve.{home}"), name, None):
                return value
    raise AttributeError(f"module 'alphasieve' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
