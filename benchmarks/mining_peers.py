"""The peers' side of `mining.py`, each on one thread and written the fastest way we know.

    .venv-peers/bin/python benchmarks/mining_peers.py PEER FOLDER

It prints JSON: the scores, the seconds that they took, and the CPU seconds of any compiling.
"""

import json
import operator
import os
import resource
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
from timing import timed_runs

Inputs = Mapping[str, np.ndarray]
Work = Callable[[], Iterator[float]]
ARITHMETIC = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv
}  # fmt: skip


def computed(trees: list, fields: Mapping[str, object], functions: Mapping[str, Callable]) -> list:
    """Each distinct subterm of a batch is computed once."""
    known = {}

    def value(tree: object) -> object:
        if not isinstance(tree, list):
            return fields[tree] if isinstance(tree, str) else tree
        if (key := str(tree)) not in known:
            arguments = [value(part) for part in tree[1:]]
            if tree[0] not in (*ARITHMETIC, "abs", "min", "max"):
                arguments[-1] = int(arguments[-1])
            known[key] = (ARITHMETIC | functions)[tree[0]](*arguments)
        return known[key]

    return [value(tree) for tree in trees]


def members(values: np.ndarray, given: Inputs) -> np.ndarray:
    """A row for each day, with its members' values."""
    table = values.take(given["sources"]).astype(np.float32)
    table[(given["sources"] < 0) | np.isinf(table)] = np.nan
    return table


def score(ranks: np.ndarray, given: Inputs) -> float:
    counts = np.maximum((ranks == ranks).sum(axis=1, keepdims=True), 1)
    centred = np.nan_to_num(ranks - np.nansum(ranks, axis=1, keepdims=True) / counts, copy=False)
    spread = np.sqrt(np.einsum("rs,rs->r", centred, centred) / counts[:, 0])
    return float((np.einsum("rs,rs->r", centred, given["target"]) / np.maximum(spread, 1e-4)).sum())


def ranks_of(table: np.ndarray) -> np.ndarray:
    """Along each row, with NumPy's SIMD sort. Ties share their mean rank."""
    filled = np.fmin(table, np.inf)
    order = np.argsort(filled, axis=1) + np.arange(0, table.size, table.shape[1])[:, None]
    ordered = filled.take(order)
    is_first = np.ones(table.shape, np.bool_)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    lengths = np.diff(starts, append=table.size)
    ranks = np.empty(table.size, np.float32)
    ranks[order.ravel()] = np.repeat(starts % table.shape[1] + lengths / 2, lengths)
    return np.where(np.isnan(table), np.nan, ranks.reshape(table.shape))


def with_pandas(batches: list, given: Inputs, names: list[str]) -> Work:
    import pandas as pd

    def corr(x: pd.DataFrame, y: pd.DataFrame, n: int) -> pd.DataFrame:
        """Several times as fast as `rolling().corr`, which aligns the columns one by one."""
        mean_x, mean_y = x.rolling(n).mean(), y.rolling(n).mean()
        spread = x.rolling(n).std(ddof=0) * y.rolling(n).std(ddof=0)
        return ((x * y).rolling(n).mean() - mean_x * mean_y) / spread

    fields = {name: pd.DataFrame(given[name]) for name in names}
    functions = {
        "abs": abs, "min": np.minimum, "max": np.maximum, "corr": corr,
        "lag": lambda x, n: x.shift(n),
        "sma": lambda x, n: x.rolling(n).mean(),
        "std": lambda x, n: x.rolling(n).std(),
        "highest": lambda x, n: x.rolling(n).max(),
        "lowest": lambda x, n: x.rolling(n).min(),
    }  # fmt: skip

    def work() -> Iterator[float]:
        for batch in batches:
            for frame in computed(batch, fields, functions):
                ranks = pd.DataFrame(members(frame.to_numpy(), given)).rank(axis=1)
                yield score(ranks.to_numpy(), given)

    return work


def with_polars(batches: list, given: Inputs, names: list[str]) -> Work:
    """Each field is one column, symbol after symbol. A run of nulls keeps the symbols apart."""
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars as pl

    (rows, symbols), gap = given["close"].shape, 250
    kept = np.arange(rows + gap) < (~np.isnan(given["close"])).sum(axis=0)[:, None] + gap
    place = np.cumsum(kept).reshape(kept.shape) - 1
    sources = given["sources"][given["sources"] >= 0]
    picks = pl.Series(place[sources % symbols, sources // symbols])
    days = pl.Series("day", np.nonzero(given["sources"] >= 0)[0]).set_sorted()
    target = pl.Series("target", given["target"][given["sources"] >= 0])
    fields = {
        name: pl.Series(np.pad(given[name].T, ((0, 0), (0, gap)), constant_values=np.nan)[kept])
        .fill_nan(None)
        for name in names
    }  # fmt: skip

    def of_pair(function: Callable) -> Callable:
        return lambda x, y, *n: pl.select(function(pl.lit(x), pl.lit(y), *n)).to_series()

    def defined(x: pl.Series) -> pl.Series:
        return x.set(~x.is_finite().fill_null(True), None)

    functions = {
        "abs": abs,
        "div": lambda x, y: defined(x / y),
        "min": of_pair(lambda x, y: pl.when(x < y).then(x).when(x >= y).then(y)),
        "max": of_pair(lambda x, y: pl.when(x > y).then(x).when(x <= y).then(y)),
        "corr": lambda x, y, n: defined(
            of_pair(lambda a, b: pl.rolling_corr(a, b, window_size=n))(x, y)
        ),
        "lag": pl.Series.shift, "sma": pl.Series.rolling_mean, "std": pl.Series.rolling_std,
        "highest": pl.Series.rolling_max, "lowest": pl.Series.rolling_min,
    }  # fmt: skip
    centred = (rank := pl.col("value").rank()) - rank.mean()
    daily = (centred * pl.col("target")).sum() / rank.std(ddof=0)

    def work() -> Iterator[float]:
        for batch in batches:
            for column in computed(batch, fields, functions):
                value = column.gather(picks).cast(pl.Float32).alias("value")
                by_day = pl.DataFrame([days, value, target]).group_by("day").agg(daily=daily)
                yield by_day["daily"].fill_nan(0).sum()

    return work


def with_kunquant(batches: list, given: Inputs, names: list[str]) -> Work:
    """Its own ranks across symbols are slower than NumPy's, so NumPy scores its output."""
    from KunQuant import ops
    from KunQuant.Driver import KunCompilerConfig
    from KunQuant.jit import cfake
    from KunQuant.Op import Builder, Input, Output
    from KunQuant.runner import KunRunner
    from KunQuant.Stage import Function

    functions = {
        "abs": ops.Abs, "min": ops.Min, "max": ops.Max, "lag": ops.BackRef, "sma": ops.WindowedAvg,
        "std": ops.WindowedStddev, "highest": ops.WindowedMax, "lowest": ops.WindowedMin,
        "corr": lambda x, y, n: ops.WindowedCorrelation(x, n, y),
    }  # fmt: skip
    config, graphs, reads = KunCompilerConfig(input_layout="TS", output_layout="TS"), [], []
    for number, batch in enumerate(batches):
        reads.append([name for name in names if f"'{name}'" in str(batch)])
        with (builder := Builder()):
            fields = {name: Input(name) for name in reads[-1]}
            for at, value in enumerate(computed(batch, fields, functions)):
                Output(value, f"f{at}")
        graphs.append((f"batch{number}", Function(builder.ops), config))
    one_by_one = cfake.CppCompilerConfig(for_each=lambda sources, run: list(map(run, sources)))
    library = cfake.compileit(graphs, "formulas", one_by_one)
    executor, symbols = KunRunner.createSingleThreadExecutor(), given["close"].shape[1]
    spare = -symbols % 16  # it is fastest on whole vectors
    arrays = {name: np.pad(given[name], ((0, 0), (0, spare))).astype(np.float32) for name in names}
    sources = given["sources"]
    wide = {**given, "sources": np.where(sources < 0, -1, sources + sources // symbols * spare)}

    def run(name: str, inputs: Inputs) -> Inputs:
        rows = len(next(iter(inputs.values())))
        return KunRunner.runGraph(executor, library.getModule(name), inputs, 0, rows)

    def work() -> Iterator[float]:
        for number, batch in enumerate(batches):
            outputs = run(f"batch{number}", {name: arrays[name] for name in reads[number]})
            for at in range(len(batch)):
                table = members(outputs[f"f{at}"], wide)
                yield score(ranks_of(table), given)

    return work


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main() -> None:
    peer, folder = sys.argv[1], Path(sys.argv[2])
    batches = json.loads((folder / "formulas.json").read_text())
    given, scores, started = dict(np.load(folder / "inputs.npz")), [], cpu_seconds()
    prepare = {"pandas": with_pandas, "polars": with_polars, "KunQuant": with_kunquant}[peer]
    work = prepare(batches, given, sorted(given.keys() - {"sources", "target"}))
    compiling = cpu_seconds() - started if peer == "KunQuant" else 0
    with np.errstate(all="ignore"):
        [seconds] = timed_runs(lambda: scores.extend(work()), 1)
    print(json.dumps({"scores": scores, "seconds": seconds, "compiling": compiling}))


if __name__ == "__main__":
    main()
