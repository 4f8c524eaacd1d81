"""Which symbol each row is about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from alphasieve.schemas.remedies import SYMBOL
from alphasieve.tools.data.reading.raw_table import OR_NAME_COLUMNS, Codes, RawTable

_PERIOD = "M[1-6]|M1[025]|M[23]0|H[1-468]|H12"
# How platforms name their exports. Anything else is a symbol just as it is written.
_SCHEMES = (
    r"DAT_(?:ASCII|MT|NT|XLSX|MS)_([A-Z0-9]+)_M1_\d+",  # HistData
    r"DAT_(?:ASCII|NT)_([A-Z0-9]+)_T_(?:[A-Z]+_)?\d+",
    r"([A-Z0-9]+(?:_PERP)?)-(?:aggT|t)rades-\d{4}-\d\d(?:-\d\d)?",
    r"([A-Z0-9.]+)_Ticks_.+",
    r"([A-Z]{6})_\d{12}_\d{12}",
    r"([A-Z0-9]+(?:_PERP)?)-\d+(?:[smhdw]|mo)-\d{4}-\d\d(?:-\d\d)?",  # Binance
    r"([A-Z]{6})(?:1|5|15|30|60|240|1440|10080|43200)",  # MetaTrader 4
    rf"([^\W_][^_]*)_(?:{_PERIOD}|D1|W1|MN1?)(?:_\d{{12}}){{0,2}}",  # and 5
    rf"([A-Z]{{6}})(?:{_PERIOD}|Daily|Weekly|Monthly)",
    r"([^\W_][^_]*)_(?:Daily|Weekly|Monthly)(?:_\d{12}){2}",
    r"([A-Z0-9.]+)_Candlestick_\d+_.+",  # Dukascopy
    r"([A-Z0-9.]+)_[^_]+_(?:Bid|Ask)(?:_\d{4}\.\d\d\.\d\d){2}",
    r"([a-z0-9]+)-(?:[smhd]|mn)\d+-(?:bid|ask)-\d{4}-.+",
    r"([a-z0-9]+)_[a-z0-9-]+_historical-data-[\d-]+",  # Barchart
    r"Download Data - [A-Z]+_[A-Z]+_[A-Z ]+_(\S+)",  # MarketWatch
    r"Quote-Equity-(.+)-EQ-[\d-]+to[\d-]+",  # NSE India
    r"([A-Z0-9]+(?: \d\d-\d\d)?)\.(?:Last|Bid|Ask)",  # NinjaTrader
    r"([A-Z0-9.!]+), \d*[SDWM]?(?:_\w{5})?",  # TradingView
    r"^(.+?)(?: Stock Price History| Historical Data)",  # Investing.com
    r"([a-z0-9-]+)_(?:us|uk|de|jp|hk)_[dwm]",  # Stooq
    r"STOCK_DAY_(\w{4,6})_\d{6}",  # TWSE
)
# `'0050` keeps its zeros in a spreadsheet, and pandas writes 1101.0 if the column has a gap.
_CODE = re.compile(r"^'?(\d+)(?:\.0)?$")
_EXCHANGE = re.compile(r"(?i)^(SH|SZ|BJ)\.?(?=\d)|(?<=\d)\.(TWO?|SS|SH|SZ|BJ|0)$|\.US$")
_COPY = r"(?: ?\(\d+\))?$"  # what a browser adds to a second download


@dataclass(frozen=True)
class Symbols:
    names: list[str]
    codes: Codes

    def column(self) -> pa.DictionaryArray:
        names = pa.array(self.names, pa.string())
        return pa.DictionaryArray.from_arrays(self.codes, names, safe=False)


def read_symbols(raw: RawTable) -> Symbols:
    given, column = raw.options.symbol, raw.roles.get("symbol")
    if column is None and "name" in raw.roles and len(raw.texts(raw.roles["name"])[0]) > 1:
        column = raw.roles["name"]
        raw.warn(f"column {raw.label(column)} was read as the symbol. ", OR_NAME_COLUMNS)
    if column is None:
        name = given or raw.symbol or _from_name(raw)
        return Symbols([name], np.zeros(len(raw.lines), np.int32))
    texts, codes = raw.texts(column)
    if "" in texts:
        row = int(np.argmax(codes == texts.index("")))
        raise raw.error(row, column, "is no symbol. Fill it in on every row.")
    spelled = [_CODE.sub(r"\1", unicodedata.normalize("NFKC", text)) for text in texts]
    order = {name: code for code, name in enumerate(dict.fromkeys(spelled))}
    names = list(order)
    if len(names) < len(texts):
        codes = np.array([order[name] for name in spelled], np.int32)[codes]
    alike: dict[str, str] = {}
    for name in names:
        if (other := alike.setdefault(name.upper().rstrip("."), name)) != name:
            raw.warn(f"{other} and {name} were kept as two symbols. If they are one, respell it.")
    if given and len(names) > 1:
        raw.warn(
            f"the given symbol {given} was not used, since the rows name {len(names)} symbols."
        )
    return Symbols([given] if given and len(names) == 1 else names, codes)


def spelled_as(names: Sequence[str], symbols: Sequence[str]) -> list[str]:
    """Names as the data spells them: 0050 for `50` or `0050.TW`, and BRK-B for `brk.b`.

    A name that fits no symbol, or more than one, stays as it is.
    """
    alike = defaultdict(list)
    for symbol in symbols:
        alike[_bare(symbol)].append(symbol)
    found = [alike[_bare(name)] for name in names]
    return [own[0] if len(own) == 1 else name for name, own in zip(names, found, strict=True)]


def _bare(symbol: str) -> str:
    return re.sub(r"[\W_]", "", _EXCHANGE.sub("", symbol)).lstrip("0").upper()


def _from_name(raw: RawTable) -> str:
    for scheme in _SCHEMES:
        if match := re.search(rf"(?:^|(?<=_)){scheme}{_COPY}", raw.name):
            symbol = match[1].upper() if raw.name.islower() else match[1]
            raw.warn(
                f"the symbol {symbol} was taken from the name. To change it, give ", SYMBOL, "."
            )
            return symbol
    return raw.name
