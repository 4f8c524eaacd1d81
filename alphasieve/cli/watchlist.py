"""`alphasieve watchlist`, and `alphasieve watchlists` for the stored ones."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alphasieve.atomic_write import write_file
from alphasieve.cli.options import After, Budget, Id, Json, Limit, Model
from alphasieve.cli.output import note, print_json, print_table, say
from alphasieve.cli.records import PAGE, footnote, stored
from alphasieve.cli.research import run_task

if TYPE_CHECKING:
    from alphasieve.schemas.watchlist import DailyWatchlistDocument

app = typer.Typer()
watchlists = typer.Typer(help="Stored watchlists, and how they did.", no_args_is_help=True)
app.add_typer(watchlists, name="watchlists")

Csv = Annotated[Path | None, typer.Option(dir_okay=False, help="Also write a row per candidate.")]
TradingView = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Also write a list for TradingView to import.")
]


@app.command()
def watchlist(
    exchanges: Annotated[
        list[str], typer.Option(metavar="A,B", help="NASDAQ, NYSE, TSX, TWSE, or one you set up.")
    ],
    data: Annotated[
        str | None,
        typer.Option(help="A dataset, file or folder. Default: ALPHASIEVE_DATA, or simulated."),
    ] = None,
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Replay a moment, such as 2020-03-16T09:00. With no offset it is the exchange's "
            "own time. A date is half an hour before its open.",
        ),
    ] = None,
    model: Model = None,
    budget: Budget = None,
    min_gap: Annotated[
        float | None, typer.Option(help="The smallest move. Default: 0.02, which is 2%.")
    ] = None,
    min_volume: Annotated[
        float | None, typer.Option(help="The least volume, in shares. Default: 100000.")
    ] = None,
    min_price: Annotated[float | None, typer.Option(help="The lowest price. Default: 5.")] = None,
    top: Annotated[
        int | None, typer.Option(help="How many candidates for each exchange. Default: 20.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(help="A YAML or JSON file of thresholds and exchanges.")
    ] = None,
    csv: Csv = None,
    tradingview: TradingView = None,
    json: Json = False,
) -> None:
    """Tell what kind of day it is on each exchange, and which stocks are in play."""
    options = {
        name: value for name, value in locals().items() if name not in ("csv", "tradingview")
    }
    ending = run_task("watchlist", options)
    if ending.error:
        raise ending.error
    _deliver(ending.result, csv, tradingview, json)


@watchlists.command("list")
def list_watchlists(limit: Limit = None, after: After = None, json: Json = False) -> None:
    """List watchlists, newest first."""
    limit = limit or (None if json else PAGE)
    with stored() as store:
        found = store.watchlists.find(
            order_by="analysis_timestamp_utc", descending=True, limit=limit, after=after
        )
    if json:
        print_json(found)
    elif found:
        print_table(
            ["Id", "As of (UTC)", "Candidates", "Failed"],
            (
                (d.id, f"{d.analysis_timestamp_utc:%Y-%m-%d %H:%M}",
                 ", ".join(f"{r.exchange} {len(r.candidate_list)}" for r in d.analysis_results),
                 ", ".join(error.exchange for error in d.errors))
                for d in found
            ),
        )  # fmt: skip
    footnote(found, limit, "watchlists", made_by="watchlist")


@watchlists.command("show")
def show_watchlist(
    key: Id, csv: Csv = None, tradingview: TradingView = None, json: Json = False
) -> None:
    """Show or export one watchlist."""
    with stored() as store:
        _deliver(store.watchlists.require(key), csv, tradingview, json)


@watchlists.command("score")
def score_watchlists(
    keys: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Default: all of the dataset's.")
    ] = None,
    data: Annotated[
        str | None, typer.Option(help="The later prices. Default: the watchlists' own dataset.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many candidates are a list's picks.")] = 5,
    json: Json = False,
) -> None:
    """Did the picks move more than the other stocks, and more than the largest gaps?"""
    from alphasieve.services.watchlist_scores import score_stored
    from alphasieve.tools.text import counted
    from alphasieve.tools.watchlist.rendering import score_table

    score = score_stored(keys or [], data, top)
    if json:
        print_json(score)
        return
    say(f"{counted(len(score.lists), 'list')}, by the first {top} picks of each, in its session:\n")
    print_table(*score_table(score))
    if score.unscored:
        note(f"Not scored: {counted(len(score.unscored), 'list')}, such as {score.unscored[0]}")


def _deliver(
    document: "DailyWatchlistDocument", csv: Path | None, tradingview: Path | None, json: bool
) -> None:
    from alphasieve.tools.watchlist.rendering import csv_of, tradingview_list

    if json:
        print_json(document)
        for error in document.errors:
            note(f"{error.exchange} failed: {error.cause}")
    else:
        _show(document)
    if csv:
        # Without the mark at its start, Excel takes UTF-8 for the local code page.
        write_file(csv, csv_of(document), "utf-8-sig")
    if tradingview:
        write_file(tradingview, tradingview_list(document))


def _show(document: "DailyWatchlistDocument") -> None:
    from alphasieve.tools.watchlist import rendering as summary

    say(summary.title(document))
    for result in document.analysis_results:
        say("\n".join(["", summary.heading(result), *summary.introduction(result), ""]))
        if result.candidate_list:
            print_table(*summary.candidate_table(result))
            width = max(len(stock.code) for stock in result.candidate_list)
            lines = (f"{code:{width}}  {why}" for code, why in summary.reasons(result))
            say("\n".join(["", *lines, ""]))
        for line in summary.footnotes(result):
            say(line)
    say("\n".join(["", *summary.ending(document)]))
