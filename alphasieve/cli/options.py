"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alphasieve.schemas.errors import UsageError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Data = Annotated[
    str | None,
    typer.Option(help="A dataset's name, a file or a folder. Default: ALPHASIEVE_DATA, or sample."),
]
FeeBps = Annotated[
    float | None, typer.Option(min=0, help="Fee per side in basis points. Default: the market's.")
]
SlippageBps = Annotated[
    float | None,
    typer.Option(
        min=0,
        help="Slippage per side in basis points. Default: the market's. With --fee-bps it "
        "replaces all other costs too.",
    ),
]
Cost = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE",
        help="Replace one of the market's costs, such as fee_bps=2 or borrow_rate=0.03, and keep "
        "the others. It can be repeated.",
    ),
]
Capital = Annotated[
    float | None,
    typer.Option(
        metavar="AMOUNT",
        help="The size of the account. Orders then move prices, and take at most a tenth of a "
        "bar's volume. Default: orders are small.",
    ),
]
Seed = Annotated[
    int,
    typer.Option(
        min=0, help="Runs with the same seed, data and earlier experiments give the same results."
    ),
]

Brief = Annotated[str | None, typer.Argument(help="What to look for, in plain words.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Refuse a brief of which anything would be ignored.")
]
Model = Annotated[
    str | None,
    typer.Option(
        help="search (no LLM), opus, sonnet, haiku, gemini, a full Claude or Gemini id, or "
        "openai:NAME. Default: ALPHASIEVE_MODEL, or search."
    ),
]
AssessorModel = Annotated[
    str | None,
    typer.Option(help="The model that assesses each result. Default: the same as --model."),
]
Budget = Annotated[
    float | None, typer.Option(min=0, metavar="USD", help="The most to spend on language models.")
]
Blind = Annotated[
    bool, typer.Option("--blind", help="Hide dates and tickers from language models.")
]
Engine = Annotated[
    Literal["native", "qlib"], typer.Option(help="The engine that runs the backtests.")
]
EngineEnv = Annotated[
    str | None, typer.Option(metavar="PATH", help="The Python environment that has Qlib.")
]
EngineTimeout = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="The limit on one run of Qlib.")
]
Gates = Annotated[Path | None, typer.Option(help="A YAML or JSON file of gate thresholds.")]
BypassGates = Annotated[
    bool, typer.Option("--bypass-gates", help="Let every strategy pass the gates.")
]
Resume = Annotated[
    str | None, typer.Option(metavar="ID", help="Go on with an operation that was stopped.")
]
ValidationStart = Annotated[
    str | None,
    typer.Option(
        metavar="DATE",
        help="Where validation starts, for data that is not split yet. Default: at 60%.",
    ),
]
HoldoutStart = Annotated[
    str | None,
    typer.Option(
        metavar="DATE",
        help="Where the holdout starts, for data that is not split yet. Default: at 80%.",
    ),
]
Cycles = Annotated[
    int | None,
    typer.Option(
        min=1, help="How many strategies to try. Default: 120, or 20 with a language model."
    ),
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="How many steps run at once. Default: one for each core.")
]
Minutes = Annotated[
    float | None, typer.Option(min=0, help="Start no new round after this many minutes.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Train and backtest on a Dask cluster.")
]

Id = Annotated[str, typer.Argument(metavar="ID")]
Limit = Annotated[
    int | None, typer.Option(min=1, max=10**9, help="How many. Default: 50, or all with --json.")
]
After = Annotated[str | None, typer.Option(metavar="ID", help="Start with the one after this.")]


def read_costs(written: list[str] | None) -> dict[str, float] | None:
    """The values of `--cost`, by name."""
    costs: dict[str, float] = {}
    for text in written or ():
        name, _, value = (part.strip() for part in text.partition("="))
        if (name := name.lower().replace("-", "_")) in costs:
            raise UsageError(f"--cost gives {name} twice. Give it once.")
        try:
            costs[name] = float(value)
        except ValueError:
            raise UsageError(
                f"--cost {text} is not a name and a number. Write it as in fee_bps=2, or as in "
                "borrow_rate=0.03 for 3% a year."
            ) from None
    return costs or None


def require_page_file(out: Path) -> None:
    if out.is_dir():
        raise UsageError(f"{out} is a folder. Name a file, such as report.html.")
    if out.suffix.lower() in (".pdf", ".png", ".jpg", ".docx", ".xlsx"):
        raise UsageError(
            f"A report is an HTML file, and not a {out.suffix} file. Write "
            f"{out.with_suffix('.html')}, open it in a browser, and print it to PDF there."
        )
