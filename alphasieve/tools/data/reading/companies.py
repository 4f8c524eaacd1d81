"""Tables of words about companies: their profiles and their news."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alphasieve.tools.data.reading.dates import looks_like_time
from alphasieve.tools.data.reading.headers import field_name, folded
from alphasieve.tools.data.reading.raw_table import RawTable
from alphasieve.tools.data.reading.symbols import read_symbols
from alphasieve.tools.data.reading.table import DataTable
from alphasieve.tools.data.reading.times import is_midnight, read_instants
from alphasieve.tools.data.reading.timestamps import CORRECT_TIMES, NOT_A_TIME, read_timestamps

DESCRIPTIONS = ("name", "exchange", "sector", "industry")
SIZES = ("shares", "market_cap")


def read_profiles(raw: RawTable) -> DataTable:
    key, groups = raw.roles["symbol"], _groups(raw)
    facts = raw.columns_of(*DESCRIPTIONS, *SIZES)
    facts += groups.values()
    has_facts = np.any([raw.filled(column) for column in facts], axis=0)
    has_symbol = raw.matching(key, lambda text: text not in ("", raw.headers[key], "Total"))
    raw = raw.without_notes(has_symbol & has_facts, key, "is no symbol. Fill it in.", facts[0])
    columns = {"symbol": read_symbols(raw).column().cast(pa.string())}
    columns |= {role: _words(raw, raw.roles[role]) for role in DESCRIPTIONS if role in raw.roles}
    columns |= {role: raw.numbers(raw.roles[role]) for role in SIZES if role in raw.roles}
    columns |= {name: _words(raw, column) for name, column in groups.items()}
    _note_unused(raw, [key, *facts], "a profile")
    return DataTable("profiles", pa.table(columns), raw.source, tuple(raw.warnings))


def lists_groups(raw: RawTable) -> bool:
    """Whether a table has one row for each symbol, and a column of text to group them by."""
    symbols, _ = raw.texts(raw.roles["symbol"])
    return len(symbols) == len(raw.lines) and bool(_groups(raw))


def _groups(raw: RawTable) -> dict[str, int]:
    """The further columns of text, by the names that formulas will know them by.

    A sector or an industry under another header, such as `AssetClass`, has that name as well.
    """
    own = ("symbol", *DESCRIPTIONS, *SIZES)
    used = raw.columns_of(*own)
    named = [role for role in ("sector", "industry") if role in raw.roles]
    renamed = {raw.roles[role] for role in named if folded(raw.headers[raw.roles[role]]) != role}
    groups: dict[str, int] = {}
    for column, header in enumerate(raw.headers):
        if column in renamed or (header and column not in used and _holds_words(raw, column)):
            groups[field_name(header, [*own, *groups])] = column
    return groups


def _holds_words(raw: RawTable, column: int) -> bool:
    cells = raw.sample(column)
    return 2 * sum(map(looks_like_time, cells)) < len(cells) and not raw.holds_numbers(column)


def read_news(raw: RawTable, when: list[int]) -> DataTable:
    headline = raw.roles["headline"]
    stamps = read_timestamps(raw, *when)
    keep = stamps.readable & raw.filled(headline)
    raw = raw.without_notes(keep, when[0], NOT_A_TIME, headline, CORRECT_TIMES)
    stamps = stamps.where(keep)
    symbols = read_symbols(raw)
    date_only = is_midnight(stamps.shown)
    if stamps.instants is not None and not date_only.all():
        date_only &= np.isnat(stamps.instants)
    moments, timed = stamps.shown.copy(), ~date_only
    if timed.any():
        codes = symbols.codes[timed]
        moments[timed] = read_instants(raw.where(timed), stamps.where(timed), codes)
    words: dict[str, pa.Array] = {
        role: _words(raw, raw.roles[role]) for role in ("headline", "source") if role in raw.roles
    }
    rows = pa.table({"time": moments, "date_only": date_only, **words})
    # One story may be filed under several symbols, as `AAPL, MSFT`.
    listed = pc.split_pattern_regex(symbols.column().cast(pa.string()), r"\s*[,;|]\s*")
    rows = rows.take(pc.list_parent_indices(listed)).add_column(0, "symbol", listed.flatten())
    used = raw.columns_of("symbol", *words)
    _note_unused(raw, [*when, *used], "news")
    return DataTable("news", rows, raw.source, tuple(raw.warnings))


def _words(raw: RawTable, column: int) -> pa.Array:
    texts, codes = raw.texts(column)
    return pa.array([text or None for text in texts], pa.string()).take(codes)


def _note_unused(raw: RawTable, used: list[int], kind: str) -> None:
    unused = [repr(header) for at, header in enumerate(raw.headers) if header and at not in used]
    if unused:
        raw.warn(f"columns that are no part of {kind} were left out: {', '.join(unused)}.")
