"""Writing the folder in which `qrun` runs: the data in Qlib's format, the targets and the config.

Qlib passes expressions to `eval`, imports the classes that its config names, and renders the config
as a template. So no text of a strategy or a dataset is written here, not even a symbol: only this
module's own constants, dates and numbers. `tools.data.reading.qlib` describes the data's format.
"""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from alphasieve.schemas.errors import BacktestError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.backtest.bar_arrays import last_rows
from alphasieve.tools.backtest.portfolio_kernel import Targets
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.data.bars import time_labels
from alphasieve.tools.data.sessions import ONE_DAY
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.formulas.library.history import lag

CONFIG = "workflow.yaml"
CAPITAL = 1e9
"""It is large because Qlib takes small amounts for zero. No result depends on its size."""

_BENCHMARK = "BENCHMARK"
_LABEL = "Ref($open, -2) / Ref($open, -1) - 1"
_PRICE_LIMITS = {"china": 0.095, "taiwan": 0.095}  # Qlib's own figure for a limit of 10%
_LARGEST = 1e30  # fits single precision


@dataclass(frozen=True, eq=False)
class Job:
    """One backtest: the rows to trade, and what to hold."""

    window: Window
    targets: Targets
    scores: Floats
    """What the targets were ranked by, on every row of the panel."""

    def __post_init__(self) -> None:
        costs = self.window.costs
        if costs.has_size:
            raise BacktestError(
                "Qlib is run with small orders, so it has no impact and no limit on their size.",
                Remedy("Leave out ", Option("capital"), " or ", Option("engine"), "."),
            )
        if costs.slippage.size > 1 or costs.rates["long_carry"].any():
            raise BacktestError(
                "Qlib charges one rate a side, and these costs have a spread, a rollover or "
                "financing.",
                Remedy(
                    "Replace them by giving both ",
                    Option("fee_bps"),
                    " and ",
                    Option("slippage_bps"),
                    ".",
                ),
            )


def write_workspace(folder: Path, job: Job) -> None:
    """Everything comes from the job's window, so the folder has no later bar than it does."""
    panel, first = job.window.panel, job.window.first_row
    codes = [f"S{column}" for column in range(len(panel.symbols))]
    fields = {name: values[first:] for name, values in _fields(job).items()}
    benchmark = {"close": job.window.benchmark}
    nothing = np.full(job.window.rows, np.nan)
    fields = {name: np.c_[values, benchmark.get(name, nothing)] for name, values in fields.items()}
    write_folder(folder / "data", panel.times[first:], [*codes, _BENCHMARK], fields)

    days = panel.labels(np.arange(len(panel.times)))
    targets = {
        days[row]: {codes[at]: weight for at, weight in zip(picks, weights, strict=True) if at >= 0}
        for row, picks, weights in zip(*(part.tolist() for part in job.targets[:3]), strict=True)
        if row < len(days)
    }
    traded = sorted({code for weights in targets.values() for code in weights})
    config = _config(job, days[first], days[-1], traded or [_BENCHMARK])
    (folder / "targets.json").write_text(json.dumps(targets), encoding="utf-8")
    (folder / CONFIG).write_text(json.dumps(config, indent=1), encoding="utf-8")  # JSON is YAML
    shutil.copy(Path(__file__).with_name("bridge.py"), folder)


def _fields(job: Job) -> dict[str, Floats]:
    panel = job.window.panel
    opens, closes = panel.field("open"), panel.field("close")
    latest = hold(closes)
    # Qlib would hold a delisted symbol for ever. Its last close stays, so that it can be sold.
    ended = np.arange(len(closes))[:, None] > last_rows(panel)
    return {
        "open": np.where(ended, latest, opens),
        "close": np.where(ended, latest, closes),
        # Qlib holds this against the price limit. Its own runs to the close, after the order.
        "change": opens / lag(latest, 1) - 1,
        "score": job.scores.clip(-_LARGEST, _LARGEST),
    }


def _config(job: Job, first: str, last: str, traded: list[str]) -> dict[str, Any]:
    costs, span = job.window.costs, {"start_time": first, "end_time": last}
    slippage = float(costs.slippage[0, 0])
    # Qlib has one rate a side, so taxes that differ by date or symbol are averaged.
    rates = costs.rates[costs.periods[-job.window.rows :]]
    buy_fee, sell_fee = float(rates["buy_fee"].mean()), float(rates["sell_fee"].mean())
    exchange = {
        "codes": traded,
        "deal_price": "open",
        "limit_threshold": _PRICE_LIMITS.get(job.window.panel.venue.market),
        "trade_unit": None,
        "open_cost": (1 + slippage) * (1 + buy_fee) - 1,
        "close_cost": 1 - (1 - slippage) * (1 - sell_fee),
        "min_cost": 0,
    }
    backtest = span | {"account": CAPITAL, "benchmark": _BENCHMARK, "exchange_kwargs": exchange}
    columns = {"feature": ["$score"], "label": [_LABEL]}
    loader = _instance("qlib.data.dataset.loader", "QlibDataLoader", config=columns)
    handler = _instance(
        "qlib.data.dataset.handler", "DataHandlerLP", instruments="all", data_loader=loader, **span
    )
    portfolio = {"strategy": _instance("bridge", "Targets"), "backtest": backtest}
    records = "qlib.workflow.record_temp"
    return {
        "sys": {"rel_path": ["."]},
        # This region has no price limit or lot of its own.
        "qlib_init": {"provider_uri": "data", "region": "us", "kernels": 1},
        "task": {
            "model": _instance("bridge", "Scores"),
            "dataset": _instance(
                "qlib.data.dataset", "DatasetH", handler=handler, segments={"test": [first, last]}
            ),
            "record": [
                _instance(records, "SignalRecord", model="<MODEL>", dataset="<DATASET>"),
                _instance(records, "SigAnaRecord"),
                _instance(records, "PortAnaRecord", config=portfolio),
            ],
        },
    }


def _instance(module: str, name: str, **arguments: Any) -> dict[str, Any]:
    return {"class": name, "module_path": module, "kwargs": arguments}


def write_folder(
    folder: Path, days: Times, symbols: Sequence[str], fields: Mapping[str, Floats]
) -> None:
    """Write (days, symbols) fields. A symbol is listed from its first close to its last."""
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
