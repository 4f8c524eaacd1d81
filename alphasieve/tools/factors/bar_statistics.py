"""Slow statistics of the parts of a bar, as a grid that no paper and no return has chosen from.

A factor that is in no library and too weak for the miner is often close to one of these.
"""

from collections.abc import Iterator
from itertools import combinations, product

_PARTS = {
    "return": "returns(close, 1)",
    "gap": "open / lag(close, 1) - 1",
    "body": "close / open - 1",
    "range": "high / low - 1",
    "upper_shadow": "high / max(open, close) - 1",
    "lower_shadow": "min(open, close) / low - 1",
    "close_in_range": "(close - low) / (high - low)",
    "volume": "log(volume / sma(volume, 120))",
}
_MEAN_WINDOWS = (15, 60, 200)
_WINDOW = 60
_LEADING, _FOLLOWING = ("return", "volume"), ("return", "volume", "range")


def bar_statistics() -> Iterator[tuple[str, str]]:
    """Each name with its formula."""
    for name, part in _PARTS.items():
        for window in _MEAN_WINDOWS:
            yield f"mean_{name}_{window}", f"sma({part}, {window})"
        for moment in ("std", "skew"):
            yield f"{moment}_of_{name}", f"{moment}({part}, {_WINDOW})"
    for one, other in combinations(_PARTS, 2):
        yield f"{one}_with_{other}", f"corr({_PARTS[one]}, {_PARTS[other]}, {_WINDOW})"
    for one, other in product(_LEADING, _FOLLOWING):
        yield f"{one}_before_{other}", f"corr(lag({_PARTS[one]}, 1), {_PARTS[other]}, {_WINDOW})"
