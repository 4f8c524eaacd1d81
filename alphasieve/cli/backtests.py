"""`alphasieve backtest`, `sweep` and `evaluate`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alphasieve.cli.options import Capital, Cost, Data, FeeBps, Json, Seed, SlippageBps, read_costs
from alphasieve.cli.output import note, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from alphasieve.services.manual_runs import ManualRun

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="A strategy file.")]
IncludeHoldout = Annotated[
    bool,
    typer.Option("--include-holdout", help="Also use the sealed bars. Later verdicts say so."),
]

_SHOWN = 20


@app.command()
def backtest(
    file: File,
    data: Data = None,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    cost: Cost = None,
    capital: Capital = None,
    include_holdout: IncludeHoldout = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Run a strategy at its default parameters."""
    from alphasieve.tools.backtest import costs_for
    from alphasieve.tools.text import metric_rows, percent

    with open_manual_run(data, "backtest", include_holdout) as (manual, notes):
        costs = costs_for(manual.market.venue, fee_bps, slippage_bps, read_costs(cost), capital)
        run = manual.backtest(file, costs, seed)
    remarks = run.notes()
    if json:
        weights = [{"time": time, "weights": held} for time, held in run.daily_weights()]
        figures = {"metrics": run.metrics, "live": run.live, "trades": run.trades}
        print_json(figures | {"weights": weights, "costs": costs, "notes": notes + remarks})
        return
    if run.live:
        both = zip(metric_rows(run.metrics), metric_rows(run.live.metrics), strict=True)
        columns = ["Metric", "Value", f"Live, from {run.live.start[:10]}"]
        print_table(columns, [(*whole, live[1]) for whole, live in both])
    else:
        print_table(["Metric", "Value"], metric_rows(run.metrics))
    if trades := run.trades[-_SHOWN // 2 :]:
        say(f"\nThe last {len(trades)} of {len(run.trades):,} trades (--json gives all):")
        print_table(
            ["Symbol", "Side", "Entry", "Price", "Exit", "Price", "Reason", "Net"],
            (
                (t.symbol, t.side, t.entry_time[:16], f"{t.entry_price:.6g}", t.exit_time[:16],
                 f"{t.exit_price:.6g}", t.exit_reason, percent(t.net_return))
                for t in trades
            ),
        )  # fmt: skip
    say("\n".join(["", costs.describe(), *remarks]))


@app.command()
def sweep(
    file: File,
    data: Data = None,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    cost: Cost = None,
    capital: Capital = None,
    include_holdout: IncludeHoldout = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Run a strategy at every point of its parameter grid."""
    import numpy as np

    from alphasieve.tools.backtest import costs_for
    from alphasieve.tools.text import percent, ratio

    with (
        open_manual_run(data, "sweep", include_holdout) as (manual, _),
        progress_bar("Sweeping") as progress,
    ):
        costs = costs_for(manual.market.venue, fee_bps, slippage_bps, read_costs(cost), capital)
        swept = manual.sweep(file, costs, seed, progress)
    for line in (costs.describe(), *swept.notes()):
        note(line)
    if json:
        print_json([{"parameters": values, "metrics": metrics} for values, metrics in swept.rows()])
        return
    best = [swept.row(int(point)) for point in np.argsort(-swept.metrics["sharpe"])[:_SHOWN]]
    print_table(
        [*swept.parameters, "Return", "Sharpe", "Alpha Sharpe", "Drawdown", "Trades"],
        (
            (*values.values(), percent(m.total_return), ratio(m.sharpe), ratio(m.alpha_sharpe),
             percent(m.max_drawdown), m.total_trades)
            for values, m in best
        ),
    )  # fmt: skip
    test = (
        "`alphasieve confirm` tests it"
        if manual.sealed and not include_holdout
        else "this sweep has seen every bar, so only later ones can test it"
    )
    say(
        f"\nThe best {len(best)} of {len(swept):,} points by Sharpe (--json gives all). The best "
        f"of many looks good by luck alone: {test}."
    )


# A formula may start with a minus sign.
@app.command(context_settings={"ignore_unknown_options": True})
def evaluate(
    formula: Annotated[str, typer.Argument(help="Such as 'rsi(close, 14) < 30'.")],
    data: Data = None,
    timeframe: Annotated[str | None, typer.Option(help="Default: the data's finest.")] = None,
    include_holdout: IncludeHoldout = False,
    json: Json = False,
) -> None:
    """Compute a formula on every bar."""
    import numpy as np

    with open_manual_run(data, "evaluate", include_holdout) as (manual, _):
        panel, values = manual.evaluate({formula: formula}, timeframe)
    rows = []
    for column, symbol in enumerate(panel.symbols):
        bars = np.flatnonzero(panel.present[:, column])
        bars = bars if json else bars[-max(1, _SHOWN // len(panel.symbols) // len(values)) :]
        times = panel.labels(bars)
        # A named set of features, such as Alpha158, is many formulas.
        for name, array in values.items():
            row = {"symbol": symbol, "factor": name} if len(values) > 1 else {"symbol": symbol}
            rows += [
                {**row, "time": time, "value": None if math.isnan(value) else value}
                for time, value in zip(times, array[bars, column].tolist(), strict=True)
            ]
    if json:
        print_json(rows)
        return
    cells = (row.values() for row in rows)
    print_table(
        [name.title() for name in rows[0]],
        ((*keys, "undefined" if value is None else f"{value:.8g}") for *keys, value in cells),
    )
    say(f"\nThe latest of {int(panel.present.sum()):,} bars (--json gives all).")


@contextmanager
def open_manual_run(
    data: str | None, command: str, include_holdout: bool
) -> "Iterator[tuple[ManualRun, list[str]]]":
    """The run, and the notes that have been printed about it."""
    from alphasieve.schemas.remedies import for_terminal
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import open_data
    from alphasieve.services.manual_runs import manual_run
    from alphasieve.tools.datasets.reminders import warning_lines

    notes: list[str] = []

    def tell(message: str) -> None:
        notes.append(message)
        note(message)

    settings = read_settings()
    market = open_data(data or settings.data, settings)
    notes += [f"Warning: {warning}" for warning in market.warnings]
    for line in warning_lines(market.name, market.warnings, settings.home):
        note(line)
    if market.simulated:
        tell("These prices are simulated.")
    with manual_run(market, command, include_holdout, tell, for_terminal) as opened:
        yield opened, notes
