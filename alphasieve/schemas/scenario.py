"""The fixed conditions of a piece of research, and what a designer is told of them."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.extensible import CLOSED, Extensible
from alphasieve.schemas.gates import GateConfig
from alphasieve.schemas.keys import table_scenario_key, trading_scenario_key
from alphasieve.schemas.record import Record
from alphasieve.schemas.seal import Split
from alphasieve.schemas.venue import Venue

_Engines = Literal["native", "qlib"]


def _trading(kind: object) -> object:
    if isinstance(kind, str) and kind not in get_args(_Engines):
        raise UsageError(
            f"That id belongs to a {kind}, and this works on trading research alone. "
            "`alphasieve experiments show ID` shows any experiment."
        )
    return kind


Engine = Annotated[_Engines, BeforeValidator(_trading)]
"""The kinds of scenario that trade."""


class AnyScenario(Extensible):
    """Owns the data, its split and the gates. A design can set none of them."""

    kind: str
    dataset: str
    dataset_hash: str
    research_hash: str
    """The content hash of what lies outside the seal."""
    simulated: bool = False
    seal: str
    gates: GateConfig
    bypass_gates: bool

    @property
    def key(self) -> str:
        """Equal for scenarios in which one design gives the same results."""
        return table_scenario_key(self.kind, self.research_hash)

    @property
    def context(self) -> dict[str, object]:
        """Its own conditions, to be noted in each experiment."""
        return {}


class Scenario(AnyScenario):
    """Trading, which adds the costs and a split by time."""

    model_config = CLOSED

    kind: Engine = "native"
    engine_env: str | None = None
    engine_timeout: float = 600
    """In seconds, for one run of another engine."""
    split: Split
    costs: Costs

    @property
    def context(self) -> dict[str, object]:
        return {"split": self.split, "costs": self.costs}

    @property
    def key(self) -> str:
        return trading_scenario_key(self.kind, self.research_hash, self.split, self.costs)


class Environment(Record):
    """What a design may use. It is drawn from the bars before the seal alone."""

    venue: Venue
    symbols: tuple[str, ...]
    references: tuple[str, ...]
    timeframes: tuple[str, ...]
    """Those stored, finest first. Slower ones can be built from them."""
    fields: tuple[str, ...]
    """Those beyond the prices that hold any information, volume among them."""
    bars: int
    """The most that one symbol has, at the finest timeframe."""
    training_days: int
    validation_days: int
    bar_volatility: float | None = None
    """Of a typical symbol's returns at the finest timeframe, in the training window."""
    portfolios_only: bool = False
    """The engine runs only long ranked portfolios on daily bars."""
