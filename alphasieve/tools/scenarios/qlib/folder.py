"""Writing daily series in Qlib's format, which `tools.data.reading.qlib` describes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.data.bars import time_labels
from alphasieve.tools.data.sessions import ONE_DAY


def write_folder(
    folder: Path, days: Times, symbols: Sequence[str], fields: Mapping[str, Floats]
) -> None:
    """Each field is by day and symbol. A symbol is listed from its first close to its last."""
    for part in ("calendars", "instruments", "features"):
        (folder / part).mkdir(parents=True)
    labels = time_labels(np.append(days, days[-1] + ONE_DAY), DAILY)
    _write_lines(folder / "calendars" / "day.txt", labels[:-1])
    # Qlib ends a step of its backtest where the next begins, so the last needs a day after it.
    _write_lines(folder / "calendars" / "day_future.txt", labels)
    listed = []
    for column, symbol in enumerate(symbols):
        rows = np.flatnonzero(~np.isnan(fields["close"][:, column]))
        if not len(rows):
            continue
        first, last = rows[0], rows[-1]
        listed.append(f"{symbol}\t{labels[first]}\t{labels[last]}")
        own = folder / "features" / symbol.lower()
        own.mkdir()
        for name, values in fields.items():
            series = np.append(first, values[first : last + 1, column])
            series.astype("<f4").tofile(own / f"{name}.day.bin")
    _write_lines(folder / "instruments" / "all.txt", listed)


def _write_lines(file: Path, lines: Sequence[str]) -> None:
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
