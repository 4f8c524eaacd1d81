"""From stored strategies to shares to buy and sell."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from alphasieve.atomic_write import write_file
from alphasieve.firestore.store import open_store
from alphasieve.schemas.orders import OrderList, OrderOptions
from alphasieve.schemas.remedies import for_python
from alphasieve.schemas.requests import checked
from alphasieve.schemas.settings import read_settings

if TYPE_CHECKING:
    from alphasieve.api.backtests import Data
    from alphasieve.tools.data.reading.single_table import TableSource


def orders(
    ids: str | Sequence[str],
    capital: float,
    *,
    holdings: "TableSource | Mapping[str, float] | None" = None,
    data: "Data | None" = None,
    allocation: Sequence[float] = (),
    lot: float | None = None,
    allow_stale: bool = False,
    decimal: Literal[".", ","] | None = None,
    csv: str | Path | None = None,
) -> OrderList:
    """List the whole lots to buy and sell at the next open. Nothing is sent to a broker.

    Args:
        ids: The id of an experiment or a campaign, or several that share one account.
        capital: The value of the account: its cash and its holdings.
        holdings: A file or a DataFrame with the columns `symbol` and `quantity`, or the quantities
            by symbol. A short position is negative. Default: only cash.
        data: What `load_data` returns or takes. Default: what the strategies were researched on.
        allocation: Each strategy's share of the capital. Default: equal shares.
        lot: The shares in one lot. Default: the market's rule.
        allow_stale: Give the orders of the last bar, however old it is.
        decimal: The decimal mark in the file of holdings.
        csv: Also write the orders to this file.

    Raises:
        DataError: The data is stale, or does not show the prices at which the symbols trade.

    Example:
        >>> strategy = {"name": "hold", "logic": {"entry": "close > 0"}}
        >>> study = asyncio.run(alphasieve.start_research(strategy=strategy, bypass_gates=True))
        >>> held = {"SPX": 20}
        >>> found = alphasieve.orders(study.experiment.id, 60_000, holdings=held, allow_stale=True)
        >>> [(order.side, order.symbol) for order in found.orders]
        [('sell', 'SPX'), ('buy', 'COMP')]
    """
    import pandas as pd

    from alphasieve.services.orders import orders_for
    from alphasieve.tools.reports.tables import orders_csv

    given = {"capital": capital, "allocation": allocation, "lot": lot, "decimal": decimal}
    options = checked(OrderOptions, given | {"allow_stale": allow_stale}, "orders")
    if isinstance(holdings, Mapping | pd.Series):
        holdings = pd.DataFrame(list(holdings.items()), columns=["symbol", "quantity"])
    keys, settings = [ids] if isinstance(ids, str) else ids, read_settings()
    with open_store(settings) as store:
        found = orders_for(store, settings, keys, data, holdings, options, for_python)
    if csv:
        write_file(Path(csv), orders_csv(found.orders), "utf-8-sig")
    return found
