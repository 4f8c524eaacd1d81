"""Numbers as people write them: grouped, signed, in a currency, or with a K or an M."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from alphasieve.tools.data.reading.table import DecimalMark

BLANKS = ("", "-", "--", "---", "----", "—", "–", ".", "na", "n/a", "#n/a", "nan", "null", "none")

_VOTES = 101
_POWERS = {"": 0, "k": 3, "m": 6, "b": 9, "t": 12, "万": 4, "萬": 4, "亿": 8, "億": 8}
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽元円]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|TWD|HKD|INR)"
_DIGITS: dict[DecimalMark, str] = {
    ".": r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[ '’]\d{3})+)|\d+)(?:\.\d*)?|\.\d+",
    ",": r"(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d+)(?:,\d+)?|,\d+",
}
_NUMBER = {
    mark: re.compile(
        rf"(?P<bracket>\()?(?P<before>[-+]?(?:{_CURRENCY} ?)?[-+]?)(?P<digits>{digits})"
        rf"(?:[eE](?P<power>[-+]?\d{{1,3}})| ?(?P<suffix>[kKmMbBT万萬亿億]))?"
        rf"(?: ?(?:%|{_CURRENCY}))?(?P<after>-?)(?(bracket)\))"
    )
    for mark, digits in _DIGITS.items()
}
_PLAIN = {mark: str.maketrans(mark, ".", " '’.,".replace(mark, "")) for mark in _DIGITS}


def is_blank(text: str) -> bool:
    return text.lower() in BLANKS


def is_number(text: str) -> bool:
    return any(number(text, mark) is not None for mark in _NUMBER)


def number(text: str, mark: DecimalMark) -> float | None:
    """The value of a cell, or None if it is no number. A percentage stays in per cent."""
    parts = _NUMBER[mark].fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not parts:
        return None
    power = parts["power"] or _POWERS[(parts["suffix"] or "").lower()]
    value = float(f"{parts['digits'].translate(_PLAIN[mark])}e{power}")
    negative = parts["bracket"] or parts["after"] or "-" in parts["before"]
    return (-value if negative else value) if math.isfinite(value) else None


def evident_mark(cells: Iterable[str]) -> DecimalMark | None:
    """Tell the decimal mark from the cells that are numbers under only one of the two marks."""
    votes: Counter[DecimalMark] = Counter()
    for cell in cells:
        if "," in cell or "." in cell:
            fitting = [mark for mark in _NUMBER if number(cell, mark) is not None]
            votes.update(fitting if len(fitting) == 1 else ())
            if votes.total() == _VOTES:
                break
    return max(votes, key=votes.__getitem__, default=None)
