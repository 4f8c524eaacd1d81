"""What may be asked of each vendor, and how a dataset remembers it."""

import re

from alphasieve.schemas.dataset import Subscription
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.datasets.catalogue import Subscriptions
from alphasieve.tools.datasets.vendors.eodhd import Eodhd
from alphasieve.tools.datasets.vendors.finlab import Finlab
from alphasieve.tools.datasets.vendors.yahoo import Yahoo
from alphasieve.tools.text import listing

_SYMBOL = re.compile(r"[\^A-Z0-9][A-Z0-9=&._-]{0,31}")
_TIMEFRAMES = {"yahoo": Yahoo.timeframes, "eodhd": Eodhd.timeframes, "finlab": Finlab.timeframes}


def checked(wanted: Subscription) -> Subscription:
    symbols = tuple(sorted({symbol.upper() for symbol in wanted.symbols}))
    timeframe = str(Timeframe.parse(wanted.timeframe))
    offered = _TIMEFRAMES[wanted.vendor]
    if odd := [repr(symbol) for symbol in symbols if not _SYMBOL.fullmatch(symbol)]:
        raise UsageError(f"{listing(odd)} cannot be a symbol. Put commas between symbols.")
    if timeframe not in offered:
        raise UsageError(
            f"{wanted.vendor} has no {timeframe} bars. Choose among {listing(offered)}; slower "
            "timeframes are built from those."
        )
    if wanted.vendor != "finlab" and not symbols:
        raise UsageError("Say which symbols to fetch: --symbols A,B")
    if wanted.vendor != "finlab" and wanted.fields:
        raise UsageError("--fields is for --vendor finlab.")
    if wanted.vendor != "eodhd" and (wanted.profiles or wanted.news):
        raise UsageError("--profiles and --news are for --vendor eodhd.")
    return wanted.model_copy(update={"symbols": symbols, "timeframe": timeframe})


def subscribed(known: Subscriptions, new: Subscription) -> Subscriptions:
    """A symbol's bars of one timeframe come from the latest request that named it."""
    kept = []
    for old in known:
        if old.vendor == new.vendor == "finlab":
            symbols = old.symbols and new.symbols and sorted({*old.symbols, *new.symbols})
            fields = tuple(dict.fromkeys([*old.fields, *new.fields]))
            new = new.model_copy(update={"symbols": tuple(symbols), "fields": fields})
        elif old.timeframe != new.timeframe or not old.symbols:
            kept.append(old)
        elif old.model_copy(update={"symbols": new.symbols}) == new:
            new = new.model_copy(update={"symbols": tuple(sorted({*old.symbols, *new.symbols}))})
        elif rest := tuple(symbol for symbol in old.symbols if symbol not in new.symbols):
            kept.append(old.model_copy(update={"symbols": rest}))
    return (*kept, new)
