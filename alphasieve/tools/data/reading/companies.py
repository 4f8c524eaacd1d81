"""Tables of words about companies: their profiles and their news."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alphasieve.tools.data.reading.raw_table import RawTable
from alphasieve.tools.data.reading.symbols import read_symbols
from alphasieve.tools.data.reading.table import DataTable
from alphasieve.tools.data.reading.times import is_midnight, read_instants
from alphasieve.tools.data.reading.timestamps import CORRECT_TIMES, NOT_A_TIME, read_timestamps

DESCRIPTIONS = ("name", "exchange", "sector", "industry")
SIZES = ("shares", "market_cap")


def read_profiles(raw: RawTable) -> DataTable:
    key = raw.roles["symbol"]
    facts = [raw.roles[role] for role in (*DESCRIPTIONS, *SIZES) if role in raw.roles]
    has_facts = np.any([raw.filled(column) for column in facts], axis=0)
    has_symbol = raw.matching(key, lambda text: text not in ("", raw.headers[key], "Total"))
    raw = raw.without_notes(has_symbol & has_facts, key, "is no symbol. Fill it in.", facts[0])
    columns = {"symbol": read_symbols(raw).column().cast(pa.string())}
    columns |= {role: _words(raw, role) for role in DESCRIPTIONS if role in raw.roles}
    columns |= {role: raw.numbers(raw.roles[role]) for role in SIZES if role in raw.roles}
    _note_unused(raw, [key, *facts], "a profile")
    return DataTable("profiles", pa.table(columns), raw.source, tuple(raw.warnings))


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
        role: _words(raw, role) for role in ("headline", "source") if role in raw.roles
    }
    rows = pa.table({"time": moments, "date_only": date_only, **words})
    # One story may be filed under several symbols, as `AAPL, MSFT`.
    listed = pc.split_pattern_regex(symbols.column().cast(pa.string()), r"\s*[,;|]\s*")
    rows = rows.take(pc.list_parent_indices(listed)).add_column(0, "symbol", listed.flatten())
    used = [raw.roles[role] for role in ("symbol", *words) if role in raw.roles]
    _note_unused(raw, [*when, *used], "news")
    return DataTable("news", rows, raw.source, tuple(raw.warnings))


def _words(raw: RawTable, role: str) -> pa.Array:
    texts, codes = raw.texts(raw.roles[role])
    return pa.array([text or None for text in texts], pa.string()).take(codes)


def _note_unused(raw: RawTable, used: list[int], kind: str) -> None:
    unused = [repr(header) for at, header in enumerate(raw.headers) if header and at not in used]
    if unused:
        raw.warn(f"columns that are no part of {kind} were left out: {', '.join(unused)}.")
