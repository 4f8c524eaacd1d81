"""Portfolio construction: from scores or raw weights to target weights. Nothing here trades."""

from alphasieve.tools.portfolio.ranking import Picks, pick
from alphasieve.tools.portfolio.risk import PastReturns
from alphasieve.tools.portfolio.schedule import decision_rows, fill_rows, is_due
from alphasieve.tools.portfolio.sizing import Book, Sizing, size_book

__all__ = [
    "Book",
    "PastReturns",
    "Picks",
    "Sizing",
    "decision_rows",
    "fill_rows",
    "is_due",
    "pick",
    "size_book",
]
