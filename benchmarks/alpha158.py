"""Alpha158 on real prices in Qlib's format: Alphasieve against pyqlib.

    python benchmarks/alpha158.py QLIB_ENVIRONMENT PRICES.parquet [--symbols N] [--repeats N]

The prices are a plain table of daily bars. Both sides start from the same folder on disk, use every
core and keep every result; imports and a first small run are not timed. It exits with 1 if the
results disagree or the target is missed. The same file is run in Qlib's environment for that side.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from timing import Seconds, median_of, timed_runs

TARGET = 30
TOLERANCE = 2e-4
"""Absolute below 1, and relative above. Qlib rounds each step to single precision."""
_PEER = "--as-peer"

Frames = dict[str, pd.DataFrame]


def peer(folder: Path) -> None:
    import qlib
    from qlib.contrib.data.loader import Alpha158DL
    from qlib.data import D

    qlib.init(provider_uri=str(folder), kernels=os.cpu_count(), logging_level="ERROR")
    expressions, names = Alpha158DL.get_feature_config()
    D.features(D.list_instruments(D.instruments(), as_list=True)[:1], expressions[:10])

    def cpu() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    wall, used = time.perf_counter(), cpu()
    values = D.features(D.instruments(), expressions)
    seconds = time.perf_counter() - wall, cpu() - used
    values.set_axis(names, axis=1).to_parquet(folder.parent / "values.parquet")
    report = {"version": qlib.__version__, "seconds": seconds}
    report["expressions"] = dict(zip(names, expressions, strict=True))
    (folder.parent / "peer.json").write_text(json.dumps(report))


def write_prices(prices: Path, symbols: int, folder: Path) -> Frames:
    """Adjusted, as Qlib keeps them."""
    from alphasieve.tools.scenarios.qlib.workspace import write_folder

    table = pd.read_parquet(prices)
    listed = sorted(table["symbol"].unique())
    table = table[table["symbol"].isin(listed[:: max(1, len(listed) // symbols)][:symbols])]
    wide = table.set_index(["time", "symbol"]).unstack()
    # Few sources give a mean price of the day, and both sides only divide it by the close.
    typical = (wide["high"] + wide["low"] + wide["close"]) / 3
    vwap = wide["turnover"] / wide["volume"] if "turnover" in table else typical
    factor = wide["adj_close" if "adj_close" in table else "close"] / wide["close"]
    fields = {name: wide[name] * factor for name in ("open", "high", "low", "close")}
    fields |= {"vwap": vwap * factor, "volume": wide["volume"] / factor, "factor": factor}
    days = wide.index.to_numpy("datetime64[s]")
    write_folder(folder, days, factor.columns, {n: f.to_numpy(float) for n, f in fields.items()})
    return fields


def traded_move(close: np.ndarray, volume: np.ndarray) -> float:
    moves = np.abs(close[1:] / close[:-1] - 1) * volume[1:]
    return moves.std(ddof=1) / (moves.mean() + 1e-12)


# The factors that Qlib loses on a nearly flat window, from the last n + 1 closes and volumes.
EXACT = {
    "CORR": lambda c, v: np.corrcoef(c[1:], np.log(v[1:] + 1))[0, 1],
    "CORD": lambda c, v: np.corrcoef(c[1:] / c[:-1], np.log(v[1:] / v[:-1] + 1))[0, 1],
    "RSQR": lambda c, _: np.corrcoef(c[1:], np.arange(len(c) - 1))[0, 1] ** 2,
    "WVMA": traded_move,
}


def outcomes(name: str, found: np.ndarray, peer: np.ndarray, fields: Frames) -> Counter[str]:
    """For each bar of a factor: that the two agree, or the deliberate difference that applies."""
    family, window = re.fullmatch(r"(.+?)(5|[1236]0)?", name).groups()
    bars = int(window) + 1 if window else 1  # a window of changes reads one bar more
    close, volume = fields["close"], fields["volume"]
    close_enough = np.abs(found - peer) <= TOLERANCE * np.maximum(np.abs(peer), 1)
    had_zero = (volume == 0).rolling(bars).max().to_numpy() == 1
    reasons = {
        "agree": close_enough | (np.isnan(found) & ~np.isfinite(peer)),
        "a day is missing from the window": close.rolling(bars).count().to_numpy() != bars,
        "a zero volume is divided by": np.isnan(found) & had_zero & (family == "CORD"),
    }
    counts, left = Counter(), close.notna().to_numpy()
    for reason, applies in reasons.items():
        counts[reason], left = np.count_nonzero(left & applies), left & ~applies
    for row, column in np.argwhere(left):
        stored = (f.iloc[row + 1 - bars : row + 1, column].to_numpy("f4") for f in (close, volume))
        with np.errstate(all="ignore"):
            exact = EXACT.get(family, lambda *_: np.inf)(*map(np.longdouble, stored))
        if not np.isclose(found[row, column], exact, rtol=1e-8, atol=1e-8, equal_nan=True):
            raise SystemExit(
                f"{name} of {close.columns[column]} on {close.index[row]:%Y-%m-%d} is "
                f"{found[row, column]}, and {peer[row, column]} in Qlib. Nothing is timed."
            )
        counts["Qlib's rounding; ours is right in extended precision"] += 1
    return counts


def check(ours: Frames, theirs: pd.DataFrame, fields: Frames) -> None:
    if list(ours) != list(theirs):
        raise SystemExit("The factors' names differ.")
    counts, theirs = Counter(), theirs.unstack("instrument")
    for name, frame in ours.items():
        peer = theirs[name].reindex_like(frame).to_numpy(float)
        counts += outcomes(name, frame.to_numpy(), peer, fields)
    for reason, count in counts.most_common():
        print(f"{count:>13,}  {count / counts.total():9.4%}  {reason}")


def check_translation(ours: Frames, expressions: dict[str, str], folder: Path) -> None:
    """Qlib's own text of each factor, through our parser, must give what the named set does."""
    import alphasieve

    for name, translated in alphasieve.evaluate(expressions, folder).items():
        np.testing.assert_allclose(translated, ours[name], rtol=1e-9, atol=1e-12, err_msg=name)


def main(scratch: Path) -> None:
    import alphasieve

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("prices", type=Path)
    parser.add_argument("--symbols", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=15)
    options, folder = parser.parse_args(), scratch / "data"
    warnings.simplefilter("ignore", UserWarning)
    fields = write_prices(options.prices, options.symbols, folder)
    days, symbols = fields["close"].shape
    print(f"158 factors, {symbols} symbols x {days} days, {os.cpu_count()} cores")

    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
    command = [options.environment / "bin" / "python", __file__, _PEER, folder]
    subprocess.run(command, env=os.environ | quiet, check=True)
    report = json.loads((scratch / "peer.json").read_text())
    ours = alphasieve.evaluate("Alpha158", folder)
    check(ours, pd.read_parquet(scratch / "values.parquet"), fields)
    check_translation(ours, report["expressions"], folder)
    del ours

    # A copy for each run, since a folder that was opened before is not read again.
    copies = [shutil.copytree(folder, scratch / f"copy{n}") for n in range(options.repeats)]
    runs = timed_runs(lambda: alphasieve.evaluate("Alpha158", copies.pop()), options.repeats)
    own, theirs = median_of(runs), Seconds(*report["seconds"])
    print("our runs     ", *(f"{run.wall:.2f}" for run in runs))
    print(f"Alphasieve    {own.wall:.2f} s ({own.cpu:.2f} s of CPU)")
    print(f"pyqlib {report['version']}  {theirs.wall:.2f} s ({theirs.cpu:.2f} s of CPU)")
    print(f"ratio         {theirs.wall / own.wall:.1f}x ({theirs.cpu / own.cpu:.1f}x by CPU)")
    if theirs.wall / own.wall < TARGET:
        raise SystemExit(f"That is short of the target of {TARGET}x.")


if __name__ == "__main__":
    if sys.argv[1:2] == [_PEER]:
        peer(Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as home:
            os.environ["ALPHASIEVE_HOME"] = home
            main(Path(home))
