"""The kinds of research that the cycle can run. Each is one `Engine`, and one entry here."""

from collections.abc import Callable
from typing import Any

from alphasieve.schemas.errors import UsageError
from alphasieve.tools.scenarios.engine import Engine
from alphasieve.tools.scenarios.trading import TradingEngine


def _qlib() -> type[TradingEngine]:
    from alphasieve.tools.scenarios.qlib.engine import QlibEngine

    return QlibEngine


def _competition() -> type[Engine[Any, Any]]:
    from alphasieve.tools.scenarios.competition.engine import CompetitionEngine

    return CompetitionEngine


ENGINES: dict[str, Callable[[], type[Engine[Any, Any]]]] = {
    "native": lambda: TradingEngine,
    "qlib": _qlib,
    "competition": _competition,
}
"""Each gives its class when asked, so that a run imports only the libraries that it needs."""


def engine_named(name: str) -> type[Engine[Any, Any]]:
    if name not in ENGINES:
        raise UsageError(f"There is no engine {name[:40]!r}. The engines are {', '.join(ENGINES)}.")
    return ENGINES[name]()
