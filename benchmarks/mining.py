"""Computing and scoring bred formulas: Alphasieve against pandas, polars and KunQuant.

    python benchmarks/mining.py PRICES [--until DATE] [--formulas N] [--peers PYTHON] [--dask]

A formula's score is its mean daily rank IC with the 5-day return, across the members. Every side
runs on one thread, starts from prices in memory, and may share subterms within a batch of 32. The
peers are handed each symbol's bars without holes. `--dask` times the miner's own screen on local
clusters of one and two workers instead. It exits with 1 on a disagreement or a missed target.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from timing import Seconds, timed_runs

import alphasieve
from alphasieve.schemas.seal import Split
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.evidence.split import span
from alphasieve.tools.executors import executor_for
from alphasieve.tools.factors.analysis import forward_returns
from alphasieve.tools.factors.batch import BatchEvaluator, Cells
from alphasieve.tools.factors.breeding import Breeder
from alphasieve.tools.factors.library import Vocabulary, vocabulary_of
from alphasieve.tools.factors.scoring import standard_ranks
from alphasieve.tools.factors.screen import Screen, shards_of
from alphasieve.tools.formulas import (
    FUNCTIONS,
    Call,
    Constant,
    Evaluator,
    Term,
    fields_in,
    members_of,
    walk,
)
from alphasieve.tools.formulas.definitions import expand
from alphasieve.tools.search.environment import environment_of

TARGETS = {"pandas": 20, "polars": 1, "KunQuant": 1}
TOLERANCE = 1e-3
"""For 19 scores in 20. Where a window is flat, each side's rounding gives other values."""
FIELDS = ("open", "high", "low", "close", "volume", "vwap")
# What every peer has built in. That leaves out order statistics, at which pandas is slowest.
SHARED = {
    "add", "sub", "mul", "div", "abs", "min", "max", "lag", "change", "returns", "sma", "std",
    "zscore", "highest", "lowest", "corr",
}  # fmt: skip


def bred(vocabulary: Vocabulary, count: int) -> list[str]:
    """Formulas from the miner's own breeder. None is a child of another, so they share little."""
    kept = []
    for formula in Breeder(vocabulary, "benchmark").offspring([], 6 * count):
        term = vocabulary.read(formula)
        functions = {part.function for part in walk(term) if isinstance(part, Call)}
        if functions <= SHARED and fields_in(term) <= set(FIELDS):
            kept.append(formula)
    if len(kept) < count:
        raise SystemExit(f"Only {len(kept)} of the bred formulas can be run by every peer.")
    return sorted(kept[:count])


def tree_of(term: Term) -> object:
    """As nested lists, with each definition written out."""
    if not isinstance(term, Call):
        return term.value if isinstance(term, Constant) else term.name
    if FUNCTIONS[term.function].definition:
        return tree_of(expand(term))
    return [term.function, *map(tree_of, term.arguments)]


def against_peers(
    market: alphasieve.Market, vocabulary: Vocabulary, formulas: list[str], python: Path
) -> None:
    panel = market.panel(DAILY, market.symbols)
    returns = forward_returns(panel, 5)
    chosen = members_of(panel) & ~np.isnan(returns)
    cells = Cells(chosen & (chosen.sum(axis=1, keepdims=True) > 2))
    target = standard_ranks(cells.take(returns).astype(np.float32))
    target /= cells.filled.sum(axis=1, keepdims=True) * len(target)
    scores = []

    def ours() -> None:
        batch = BatchEvaluator(Evaluator(market, DAILY, market.symbols), cells)
        scores.clear()
        for shard in shards_of(formulas):
            for table in batch.values([vocabulary.read(formula) for formula in shard]):
                scores.append(float(np.einsum("rs,rs->", standard_ranks(table), target)))

    own = min(timed_runs(ours, 2))  # the first run loads the kernels
    print(f"{len(formulas):,} formulas, {panel.shape[1]} symbols x {panel.shape[0]:,} days")
    print(f"Alphasieve  {own.wall:7.1f} s ({own.cpu:.1f} s of CPU)", flush=True)
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), panel, cells, target)
        trees = [[tree_of(vocabulary.read(f)) for f in shard] for shard in shards_of(formulas)]
        Path(folder, "formulas.json").write_text(json.dumps(trees))
        for peer, least in TARGETS.items() if python else ():
            command = [python, Path(__file__).with_name("mining_peers.py"), peer, folder]
            report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            gaps, theirs = (
                np.abs(np.subtract(report["scores"], scores)),
                Seconds(*report["seconds"]),
            )
            if not np.quantile(gaps, 0.95) < TOLERANCE:
                raise SystemExit(f"{peer} disagrees on {np.mean(~(gaps < TOLERANCE)):.0%}.")
            ratio, compiling = theirs.cpu / own.cpu, report["compiling"]
            print(
                f"{peer:11} {theirs.wall:7.1f} s ({theirs.cpu:.1f} s of CPU): {ratio:.1f}x by CPU. "
                f"Scores differ by {np.median(gaps):.0e} in the median."
                + (f" Compiling took {compiling:.0f} s of CPU more." if compiling else ""),
                flush=True,
            )
            missed += [peer] if ratio < least else []
    if missed:
        raise SystemExit(f"That is short of the target against {' and '.join(missed)}.")


def write_inputs(folder: Path, panel: Panel, cells: Cells, target: np.ndarray) -> None:
    """Each symbol's bars from the top of its column, and where each scored cell then lies."""
    own_row, columns = panel.present.cumsum(axis=0) - 1, np.arange(panel.shape[1])
    place = own_row * panel.shape[1] + columns
    packed = {name: np.full(panel.shape, np.nan) for name in FIELDS if panel.has(name)}
    for name, values in packed.items():
        values.ravel()[place[panel.present]] = panel.field(name)[panel.present]
    sources = np.nan_to_num(cells.take(place.astype(float)), nan=-1).astype(np.int64)
    np.savez(folder / "inputs.npz", sources=sources, target=target, **packed)


def on_dask(market: alphasieve.Market, vocabulary: Vocabulary, formulas: list[str]) -> None:
    from distributed import LocalCluster

    pool, found = tuple(factor.formula for factor in vocabulary.known_factors()), []

    def timed(address: str | None, threads: int) -> float:
        data = {"market": market, "words": vocabulary}
        with executor_for(data, address) as run, ThreadPoolExecutor(threads) as at:

            def job(shard: list[str]) -> list[float]:
                def gains(data: dict, _: object) -> list[float]:
                    if "screen" not in data:
                        data["screen"] = Screen(
                            data["market"], data["market"].symbols, data["words"]
                        )
                    return [score.gain for score in data["screen"].scores(shard, pool)]

                return run(gains, lambda *_: None)

            list(at.map(job, [formulas[:1]] * 8))  # each worker builds its screen
            started = time.perf_counter()
            found.append(list(at.map(job, shards_of(formulas))))
            return time.perf_counter() - started

    print(f"No cluster, one thread  {timed(None, 1):.1f} s")
    for workers in (1, 2):
        with LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            print(f"{workers} Dask worker(s)        {timed(cluster.scheduler_address, 8):.1f} s")
    if not found[0] == found[1] == found[2]:
        raise SystemExit("The scores differ between the runs.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices")
    parser.add_argument("--until", type=datetime.fromisoformat)
    parser.add_argument("--formulas", type=int, default=1_000)
    parser.add_argument("--peers", type=Path, help="The Python that has the peers.")
    parser.add_argument("--dask", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    market = alphasieve.load_data(options.prices)
    market = market.until(options.until.replace(tzinfo=UTC)) if options.until else market
    end = span(market)[1]
    environment = environment_of(market, Split(validation_start=end, holdout_start=end))
    vocabulary = vocabulary_of(market, environment, pooled=False)
    formulas = bred(vocabulary, options.formulas)
    if options.dask:
        on_dask(market, vocabulary, formulas)
    else:
        against_peers(market, vocabulary, formulas, options.peers)


if __name__ == "__main__":
    main()
