"""`alphasieve campaign`, `confirm`, `calibrate` and `data reseal`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from alphasieve.cli import research as shared
from alphasieve.cli.options import Data, FeeBps, Json, Seed, SlippageBps
from alphasieve.cli.output import plain, print_json, print_table, progress_bar, say
from alphasieve.cli.records import stored

if TYPE_CHECKING:
    from alphasieve.pipelines.operations import Ending
    from alphasieve.pipelines.session import Watcher

app = typer.Typer()
data_commands = typer.Typer()

Cycles = Annotated[
    int | None, typer.Option(min=1, help="Default: 120, or 20 with a language model.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="How many at once. Default: all cores.")]
Minutes = Annotated[float | None, typer.Option(min=0, help="Start no round after this.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Train and backtest on a Dask cluster.")
]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE")]


@app.command()
def campaign(
    brief: shared.Brief = None,
    data: Data = None,
    model: shared.Model = None,
    assessor_model: shared.AssessorModel = None,
    cycles: Cycles = None,
    minutes: Minutes = None,
    budget: shared.Budget = None,
    blind: shared.Blind = False,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    gates: shared.Gates = None,
    bypass_gates: shared.BypassGates = False,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    validation_start: shared.ValidationStart = None,
    holdout_start: shared.HoldoutStart = None,
    engine: shared.Engine = "native",
    engine_env: shared.EngineEnv = None,
    engine_timeout: shared.EngineTimeout = 600,
    resume: shared.Resume = None,
    json: Json = False,
) -> None:
    """Search for an edge over many cycles, and say whether the best one is real."""
    options = dict(locals())
    with live_leaderboard() as watch:
        ending = shared.run_task("campaign", options, watch)
    _print_verdict(ending, json)


@app.command()
def confirm(
    target: Annotated[
        str, typer.Argument(metavar="FILE|ID", help="A strategy, an experiment or a campaign.")
    ],
    data: Data = None,
    seed: Seed = 0,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    validation_start: shared.ValidationStart = None,
    holdout_start: shared.HoldoutStart = None,
    engine: shared.Engine = "native",
    engine_env: shared.EngineEnv = None,
    json: Json = False,
) -> None:
    """Test one strategy on the sealed holdout. This spends an opening, and the next is stricter."""
    options = dict(locals())
    del options["target"]
    if Path(target).suffix or Path(target).exists():
        options["strategy"] = Path(target)
    else:
        from alphasieve.services.signals import experiment_named

        with stored() as store:
            dataset = experiment_named(store, target).context.dataset
        options |= {"experiment": target, "data": data or dataset}
    _print_verdict(shared.run_task("confirm", options), json)


@app.command()
def calibrate(
    markets: Annotated[int, typer.Option(min=0, help="How many with no edge.")] = 100,
    planted: Annotated[int, typer.Option(min=0, help="How many with an edge.")] = 45,
    strength: Annotated[float, typer.Option(help="The edge's alpha Sharpe after costs.")] = 2.0,
    years: float = 20,
    symbols: int = 4,
    timeframe: Literal["1d", "5m"] = "1d",
    cycles: Cycles = None,
    seed: Seed = 0,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Run campaigns on simulated markets, and count how often the verdict is wrong each way."""
    from alphasieve.pipelines import calibration
    from alphasieve.tools.simulation import MarketSpec
    from alphasieve.tools.text import percent

    template = MarketSpec(seed, years, symbols, timeframe, strength=strength)
    specs = calibration.market_specs(template, markets, planted)
    with progress_bar("Running campaigns") as progress:
        result = calibration.calibrate(specs, cycles, workers, progress)
    if json:
        print_json(result)
        return
    verdicts = ("confirmed", "not_confirmed", "nothing_found")
    counts = Counter((run.edge, str(run.verdict)) for run in result.runs)
    kinds = dict.fromkeys(run.edge for run in result.runs)
    print_table(
        ["Simulated edge", *verdicts],
        ((kind or "none", *(counts[kind, verdict] for verdict in verdicts)) for kind in kinds),
    )
    say(
        f"\nConfirmed with no edge: {percent(result.false_confirmation_rate)}. "
        f"Missed a planted edge: {percent(result.miss_rate)}."
    )


@data_commands.command()
def reseal(
    data: Annotated[str, typer.Argument(help="A dataset's name, a file or a folder.")],
    validation_start: Day = None,
    holdout_start: Day = None,
    json: Json = False,
) -> None:
    """Retire a used holdout into the research data, and seal only the bars that nobody has seen."""
    from alphasieve.holdout import market_seal
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import open_data

    market = open_data(data, read_settings())
    dates = [day.date() if day else None for day in (validation_start, holdout_start)]
    with stored() as store:
        custody = market_seal.reseal(store, market, *dates)
        trials = custody.trials().count
    split = custody.seal.split
    if json:
        print_json({**dict(split.model_dump(mode="json")), "holdout_days": custody.holdout_days})
        return
    say(
        f"Validation now starts on {custody.label(split.validation_start)}, and the holdout on "
        f"{custody.label(split.holdout_start)}. It has {custody.holdout_days:,} trading days, and "
        f"grows as you add data. The {trials:,} trials so far still count."
    )


def _print_verdict(ending: "Ending", json: bool) -> None:
    from alphasieve.pipelines.results import campaign_result
    from alphasieve.tools.reports.summaries import campaign_summary, unmarked

    result = campaign_result(ending)
    if json:
        print_json(result)
    elif result.verdict:
        say(unmarked(campaign_summary(result)))
    if ending.error:
        raise ending.error


@contextmanager
def live_leaderboard() -> "Iterator[Watcher]":
    """On a terminal the standings update in place. Elsewhere each round prints one line."""
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from alphasieve.pipelines.campaign import LEADERBOARD
    from alphasieve.tools.reports.summaries import unmarked

    def watch(step: str, text: str) -> None:
        if step == LEADERBOARD and on_terminal:
            live.update(Text(plain(unmarked(text)), no_wrap=True, overflow="ellipsis"))
        else:
            shared.show_step(step, text.splitlines()[0] if step == LEADERBOARD else text)

    on_terminal = sys.stderr.isatty()
    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False) as live:
        yield watch
