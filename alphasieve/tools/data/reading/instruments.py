"""Exchanges' own files, which may list a share, its bonds and its futures under one symbol."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from alphasieve.tools.arrays import Bools, Ints, Times
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.reading.dates import day_of, looks_like_time
from alphasieve.tools.data.reading.headers import folded
from alphasieve.tools.data.reading.raw_table import RawTable
from alphasieve.tools.data.reading.symbols import Symbols
from alphasieve.tools.text import counted, listing

# A share moves between India's series, as from EQ to BE under surveillance, and stays one share.
_INDIAN_SHARES = ("EQ", "BE", "BZ", "SM", "ST", "SZ", "RR", "IV")
# By header: the values that mean the ordinary trading of a share. The first is always there.
_ORDINARY = {
    "series": _INDIAN_SHARES,
    "sctysrs": _INDIAN_SHARES,
    "boardid": ("TQBR", "TQTF", "EQBR"),
    "交易時段": ("一般",),
}
# The year comes first, or the name is one of BSE's (EQ270317) or NSE's (cm27MAR2017bhav).
_DAY_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d-?[01]\d-?[0-3]\d)(?!\d)|^EQ(\d\d)(\d\d)(\d\d)|(\d\d)([A-Z]{3})(\d{4})"
)
_TELLING = """series sctysrs boardid board exchange segment contract contractmonth deliverymonth
    month expiry expirydt expirydate expiration xprydt 到期月份週別 限月 strike strikepr strikeprice
    strkpric optiontyp optiontype optntp"""


def dated_by_name(raw: RawTable) -> RawTable:
    """A day's prices of many symbols may have their date only in the file's name."""
    roles = raw.roles.keys()
    if not roles >= {"symbol", *PRICES} or roles & {"time", "clock"} or raw.headerless:
        return raw
    named = _DAY_IN_NAME.search(raw.name)
    day = named and day_of(named[1] or "-".join(filter(None, named.groups())), "dmy")
    if not day or (raw.roles["symbol"] and looks_like_time(raw.cell(0, 0))):
        return raw
    raw.warn("no column has the date, so it was taken from the file's name.")
    dates = pa.chunked_array([pa.repeat(day.isoformat(), len(raw.lines))])
    return replace(raw, headers=[*raw.headers, "date"], columns=[*raw.columns, dates])


def ordinary_rows(raw: RawTable) -> Bools:
    """Mark the rows of shares, where a column tells them from bonds, odd lots and block trades."""
    keep = np.ones(len(raw.lines), np.bool_)
    for column, ordinary in _with_ordinary(raw).items():
        texts, codes = raw.texts(column)
        is_ordinary = np.array([folded(text).upper() in ordinary for text in texts], np.bool_)
        keep &= is_ordinary[codes]
        if not is_ordinary.all():
            raw.warn(
                f"rows whose {raw.label(column)} is not that of ordinary trading, such as bonds "
                "and block trades, are left out. To use one, save its rows in a file of their own."
            )
    return keep


def told_apart(raw: RawTable, symbols: Symbols, times: Times) -> Symbols:
    """If rows repeat a symbol and time, add what tells them apart, as in `CL-2024-06`."""
    telling = set(_TELLING.split())
    columns = [
        at
        for at, header in enumerate(raw.headers)
        if folded(header) in telling and at not in _with_ordinary(raw)
    ]
    if not columns:
        return symbols
    names, codes, used = symbols.names, symbols.codes.astype(np.int64), []
    repeats = _repeats(codes, times)
    for column in columns:
        if not repeats:
            break
        texts, own = raw.texts(column)
        pairs, paired = np.unique(codes * len(texts) + own, return_inverse=True)
        if (fewer := _repeats(paired, times)) < repeats:
            parts = [(names[pair // len(texts)], texts[pair % len(texts)]) for pair in pairs]
            names = ["-".join(filter(None, part)) for part in parts]
            codes, repeats = paired, fewer
            used.append(raw.label(column))
    if used:
        raw.warn(
            f"a symbol has several series, so its {listing(used)} is added to it. That gives "
            f"{counted(len(names), 'symbol')}, such as {names[0]}."
        )
    return Symbols(names, codes)


def _with_ordinary(raw: RawTable) -> dict[int, tuple[str, ...]]:
    known = {at: _ORDINARY.get(folded(header)) for at, header in enumerate(raw.headers)}
    return {
        at: own for at, own in known.items() if own and own[0] in map(str.upper, raw.texts(at)[0])
    }


def _repeats(codes: Ints, times: Times) -> int:
    keys = np.sort(codes * (1 << 36) + times.view(np.int64))
    return int((keys[1:] == keys[:-1]).sum())
