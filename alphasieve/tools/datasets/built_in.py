"""The datasets that need no adding."""

import gzip
from collections.abc import Callable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.data.bars import PRICES, Bars
from alphasieve.tools.data.market import Market

_SAMPLE_FILES = {"COMP": "nasdaq/nasdaq.csv.gz", "SPX": "sp500/sp500.csv.gz"}


@cache
def sample() -> Market:
    """The S&P 500 and the NASDAQ Composite, daily, 1999-2018, from the files that `arch` ships.

    Importing arch, pandas or pyarrow would take longer than the whole of a backtest.
    """
    package = find_spec("arch")
    if package is None or package.origin is None:
        raise DataError("The sample data comes with the arch package. Run: pip install arch")
    folder = Path(package.origin).parent / "data"
    files = [
        gzip.decompress((folder / file).read_bytes()).decode().replace("/", ",").splitlines()[1:]
        for file in _SAMPLE_FILES.values()
    ]
    lines = [line for file in files for line in file]
    month, day, year, *prices, _, volume = np.loadtxt(lines, delimiter=",").T.copy()
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).view("datetime64[M]")
    times = (months + (day - 1).astype(np.int64).view("timedelta64[D]")).astype("datetime64[s]")
    starts = np.cumsum([0, *map(len, files)])
    columns = dict(zip(PRICES, prices, strict=True)) | {"volume": volume}
    bars = Bars(DAILY, tuple(_SAMPLE_FILES), starts, times, columns)
    return Market("sample", VENUES["us"], (bars,))


def _simulated() -> Market:
    from alphasieve.tools.simulation import simulated_market

    return simulated_market()


BUILT_IN: Mapping[str, Callable[[], Market]] = {"sample": sample, "simulated": _simulated}
