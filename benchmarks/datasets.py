"""Adding a large CSV file, against pyarrow reading it and writing Parquet; then opening it.

    python benchmarks/datasets.py [--symbols N] [--bars N] [--repeats N] [--threads N]

The add does all that `alphasieve data add` does: it reads, sorts, checks, hashes, writes, syncs to
disk and reports on quality. pyarrow only reads and writes, with its default settings.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import UTC
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.datasets.catalogue import add_files
from alphasieve.tools.datasets.storage import Dataset

LAYOUTS = {
    "daily, by symbol": ("D", False),
    "daily, by time": ("D", True),
    "minutes, by symbol": ("m", False),
}


def write_bars(path: Path, symbols: int, bars: int, unit: str, by_time: bool) -> None:
    rng = np.random.default_rng(0)
    if unit == "D":
        names = ["".join(chr(65 + n // 26**i % 26) for i in range(3)) for n in range(symbols)]
        times = np.busday_offset("2004-01-05", np.arange(bars))
    else:
        names = [f"COIN{n}USDT" for n in range(symbols)]
        times = np.datetime64("2020-01-01", "s") + np.arange(bars) * 60
    closes = 100 * np.exp(rng.normal(0, bars**-0.5, (symbols, bars)).cumsum(1))
    opens = closes * (1 + rng.normal(0, 0.002, closes.shape))
    columns = {
        "symbol": np.repeat(names, bars).reshape(symbols, bars),
        "time": np.tile(times, (symbols, 1)),
        "open": opens.round(4),
        "high": (np.maximum(opens, closes) * 1.003).round(4),
        "low": (np.minimum(opens, closes) / 1.003).round(4),
        "close": closes.round(4),
        "volume": rng.integers(1_000, 10**7, closes.shape),
    }
    table = pa.table({name: v.ravel("F" if by_time else "C") for name, v in columns.items()})
    plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(table, path, plain)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def measure(source: Path, folder: Path, rows: int) -> dict[str, tuple[float, float]]:
    dataset = Dataset(folder, "large")
    opened = []
    seconds = {
        "pyarrow": timed(
            lambda: pyarrow.parquet.write_table(pyarrow.csv.read_csv(source), folder / "plain")
        ),
        "add": timed(lambda: add_files([source], dataset.name, folder)),
        "open": timed(lambda: opened.append(dataset.read(dataset.manifest()))),
    }
    (market,) = opened
    if market.rows != rows:
        raise SystemExit(f"{market.rows:,} rows were stored, and not {rows:,}.")

    def lay_out() -> object:
        panel = market.panel(market.timeframes[0], market.symbols)
        return [panel.field(name) for name in PRICES]

    times = market.stored[0].times
    end = (times.min() + (times.max() - times.min()) * 0.8).item().replace(tzinfo=UTC)
    seconds |= {"panel": timed(lay_out), "until": timed(lambda: market.until(end))}
    dataset.remove()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--symbols", type=int, default=1_000)
    parser.add_argument("--bars", type=int, default=5_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=pa.cpu_count())
    given = parser.parse_args()
    pa.set_cpu_count(given.threads)
    rows = given.symbols * given.bars
    print(f"{rows:,} rows, {given.threads} threads; median of {given.repeats}, clock (CPU) seconds")
    for layout, (unit, by_time) in LAYOUTS.items():
        symbols = given.symbols if unit == "D" else 5
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch) / "bars.csv"
            write_bars(source, symbols, rows // symbols, unit, by_time)
            runs = [measure(source, Path(scratch), rows) for _ in range(given.repeats)]
        wall, cpu = (
            {step: statistics.median(run[step][clock] for run in runs) for step in runs[0]}
            for clock in (0, 1)
        )
        print(f"{layout}:")
        print("  " + "  ".join(f"{step} {wall[step]:.2f} ({cpu[step]:.2f})" for step in wall))
        print(
            f"  add / pyarrow: {wall['add'] / wall['pyarrow']:.2f} "
            f"({cpu['add'] / cpu['pyarrow']:.2f}); the aim is 2 or less"
        )


if __name__ == "__main__":
    main()
