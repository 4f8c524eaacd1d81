"""The commands that run through the coordinator, and `calibrate`, which measures it."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer

from alphasieve.cli.options import (
    AssessorModel,
    Blind,
    Brief,
    Budget,
    BypassGates,
    Capital,
    Cost,
    Cycles,
    Data,
    Engine,
    EngineEnv,
    EngineTimeout,
    FeeBps,
    Gates,
    HoldoutStart,
    Json,
    Minutes,
    Model,
    Resume,
    Scheduler,
    Seed,
    SlippageBps,
    Strict,
    ValidationStart,
    Workers,
    read_costs,
)
from alphasieve.cli.output import note, plain, print_json, print_table, progress_bar, say
from alphasieve.schemas.errors import BriefError

if TYPE_CHECKING:
    from alphasieve.pipelines.runner import Ending, Watcher

app = typer.Typer()


@app.command()
def research(
    brief: Brief = None,
    data: Data = None,
    model: Model = None,
    assessor_model: AssessorModel = None,
    budget: Budget = None,
    blind: Blind = False,
    strategy: Annotated[
        Path | None, typer.Option(help="Run this strategy file, and design nothing.")
    ] = None,
    seed: Seed = 0,
    gates: Gates = None,
    bypass_gates: BypassGates = False,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    cost: Cost = None,
    capital: Capital = None,
    validation_start: ValidationStart = None,
    holdout_start: HoldoutStart = None,
    engine: Engine = "native",
    engine_env: EngineEnv = None,
    engine_timeout: EngineTimeout = 600,
    resume: Resume = None,
    strict: Strict = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the strategy, and store and spend nothing.")
    ] = False,
    json: Json = False,
) -> None:
    """Design, train, backtest and assess one strategy."""
    _ask_first("research", locals())
    _show(run_task("research", locals()), json)


@app.command()
def campaign(
    brief: Brief = None,
    data: Data = None,
    model: Model = None,
    assessor_model: AssessorModel = None,
    cycles: Cycles = None,
    minutes: Minutes = None,
    budget: Budget = None,
    blind: Blind = False,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    gates: Gates = None,
    bypass_gates: BypassGates = False,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    cost: Cost = None,
    capital: Capital = None,
    validation_start: ValidationStart = None,
    holdout_start: HoldoutStart = None,
    engine: Engine = "native",
    engine_env: EngineEnv = None,
    engine_timeout: EngineTimeout = 600,
    resume: Resume = None,
    strict: Strict = False,
    json: Json = False,
) -> None:
    """Search for an edge over many cycles, and say whether the best one is real."""
    _ask_first("campaign", locals())
    _show(run_task("campaign", locals()), json)


@app.command()
def confirm(
    target: Annotated[
        str | None,
        typer.Argument(metavar="FILE|ID", help="A strategy, an experiment or a campaign."),
    ] = None,
    data: Data = None,
    seed: Seed = 0,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    cost: Cost = None,
    capital: Capital = None,
    validation_start: ValidationStart = None,
    holdout_start: HoldoutStart = None,
    engine: Engine = "native",
    engine_env: EngineEnv = None,
    resume: Resume = None,
    json: Json = False,
) -> None:
    """Test one strategy on the sealed holdout. This spends an opening, and the next is stricter."""
    options = dict(locals())
    del options["target"]
    is_file = target and (Path(target).suffix or Path(target).exists())
    options |= {"strategy": target} if is_file else {"experiment": target}
    _show(run_task("confirm", options), json)


@app.command()
def compete(
    folder: Annotated[
        Path | None, typer.Argument(help="Holds train.csv, test.csv and any sample_submission.csv.")
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="COLUMN", help="What to predict.")] = None,
    metric: Annotated[
        Literal["rmse", "mae", "auc", "logloss", "accuracy", "spearman"] | None,
        typer.Option(case_sensitive=False, help="What the competition is scored by."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The submission.")] = None,
    group: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Keep rows with the same value in one fold."),
    ] = None,
    time: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Predict later rows from earlier ones.")
    ] = None,
    brief: Annotated[str | None, typer.Option(help="Advice for a language model.")] = None,
    model: Model = None,
    assessor_model: AssessorModel = None,
    cycles: Annotated[
        int | None, typer.Option(min=1, help="How many designs to try. Default: 12.")
    ] = None,
    minutes: Minutes = None,
    budget: Budget = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    gates: Gates = None,
    bypass_gates: BypassGates = False,
    resume: Resume = None,
    json: Json = False,
) -> None:
    """Search for a model of a table, as on Kaggle, and write its submission."""
    _show(run_task("compete", locals()), json)
    note(f"Wrote {out or 'the submission'}, from the champion fitted again on all training rows.")


@app.command()
def calibrate(
    markets: Annotated[int, typer.Option(min=0, help="How many markets have no edge.")] = 100,
    planted: Annotated[int, typer.Option(min=0, help="How many markets have an edge.")] = 45,
    mirages: Annotated[
        int, typer.Option(min=0, help="How many markets have an edge that cannot be traded.")
    ] = 0,
    mixed: Annotated[
        int, typer.Option(min=0, help="How many markets have such a mirage and a real edge.")
    ] = 0,
    strength: Annotated[float, typer.Option(help="The edge's alpha Sharpe after costs.")] = 2.0,
    years: float = 20,
    symbols: int = 4,
    timeframe: Literal["1d", "5m"] = "1d",
    edge: Annotated[
        str | None,
        typer.Option(
            help="Plant only this kind, such as many_factors. Default: each rule in turn."
        ),
    ] = None,
    cycles: Cycles = None,
    seed: Seed = 0,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Run campaigns on simulated markets, and count how often the verdict is wrong each way."""
    from alphasieve.pipelines import calibration
    from alphasieve.tools.simulation import EDGE_KINDS, EdgeKind, MarketSpec
    from alphasieve.tools.text import percent

    template = MarketSpec(seed, years, symbols, timeframe, strength=strength)
    specs = calibration.market_specs(
        template, markets, planted, [cast("EdgeKind", edge)] if edge else EDGE_KINDS
    )
    specs += calibration.mirage_specs(template, mirages, mixed)
    with progress_bar("Running campaigns") as progress:
        result = calibration.calibrate(specs, cycles, workers, progress)
    if json:
        print_json(result)
        return
    verdicts = ("confirmed", "not_confirmed", "nothing_found")
    rows = [
        (
            f"{'an edge and ' * bool(run.edge)}mirage: {run.mirage}" if run.mirage else run.edge,
            str(run.verdict),
        )
        for run in result.runs
    ]
    counts, kinds = Counter(rows), dict.fromkeys(kind for kind, _ in rows)
    print_table(
        ["Simulated edge", *verdicts],
        ((kind or "none", *(counts[kind, verdict] for verdict in verdicts)) for kind in kinds),
    )
    say(
        f"\nConfirmed with no edge: {percent(result.false_confirmation_rate)}. "
        f"Missed a planted edge: {percent(result.miss_rate)}."
    )
    if mirages or mixed:
        say(
            f"Confirmed a mirage: {percent(result.mirage_confirmation_rate)}. "
            f"Missed an edge beside a mirage: {percent(result.miss_rate_beside_a_mirage)}."
        )


def _ask_first(task: str, options: dict[str, Any]) -> None:
    """If a person is at the terminal and a wish would be dropped, go on only after a yes."""
    is_settled = any(options.get(name) for name in ("json", "strict", "dry_run", "resume"))
    if is_settled or not (options["brief"] and sys.stdin.isatty() and sys.stdout.isatty()):
        return
    from alphasieve.pipelines.runner import read_first

    reading = read_first(task, {name: value for name, value in options.items() if name != "json"})
    if reading.ignored:
        note("\n".join([f"This would not be what you asked. {reading.dropped}", *reading.notes]))
        if not typer.confirm("Go on without that?", err=True):
            raise BriefError("Nothing was run.")


def run_task(task: str, options: dict[str, Any]) -> "Ending":
    """Send a command's options to the coordinator, and show its progress on standard error."""
    import asyncio

    from alphasieve.pipelines.runner import run_request

    request = {name: value for name, value in options.items() if name != "json"}
    if "cost" in request:
        request["costs"] = read_costs(request.pop("cost"))
    keys: list[str] = []
    try:
        with _progress() as watch:
            return asyncio.run(run_request(task, request, watch=watch, begun=keys.append))
    except KeyboardInterrupt:
        if keys and "resume" in options:
            note(
                f"Interrupted, with nothing lost. Go on with: alphasieve {task} --resume {keys[0]}"
            )
        raise


def _show(ending: "Ending", json: bool) -> None:
    from alphasieve.tools.reports.summaries import unmarked

    if json:
        print_json(ending.result)
    elif ending.summary:
        say(unmarked(ending.summary))
    if ending.error:
        raise ending.error


@contextmanager
def _progress() -> "Iterator[Watcher]":
    """Shows each step. On a terminal the standings update in place."""
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from alphasieve.pipelines.campaign import LEADERBOARD
    from alphasieve.tools.reports.summaries import unmarked

    def watch(step: str, text: str) -> None:
        if step == LEADERBOARD and on_terminal:
            live.update(Text(plain(unmarked(text)), no_wrap=True, overflow="ellipsis"))
            return
        for line in text.splitlines()[: 1 if step == LEADERBOARD else None]:
            note(f"{step:>16}  {line}")

    on_terminal = sys.stderr.isatty()
    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False) as live:
        yield watch
