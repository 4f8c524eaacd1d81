"""`alphasieve report` and `alphasieve signals`: putting a stored result to use."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alphasieve.atomic_write import write_file
from alphasieve.cli.options import Json, require_page_file
from alphasieve.cli.output import note, print_json, print_table, progress_bar, say
from alphasieve.cli.records import stored
from alphasieve.schemas.errors import StoreError, UsageError

if TYPE_CHECKING:
    from alphasieve.schemas.signals import Forward, SignalsResult

app = typer.Typer()


@app.command()
def report(
    out: Annotated[
        Path, typer.Option(metavar="PATH", help="The file to write, or the folder with --all.")
    ],
    key: Annotated[str | None, typer.Argument(metavar="ID")] = None,
    everything: Annotated[
        bool,
        typer.Option("--all", help="Write an index, and every campaign's and watchlist's page."),
    ] = False,
    data: Annotated[
        str | None, typer.Option(help="Where an experiment's dataset is now, if it has moved.")
    ] = None,
    json: Json = False,
) -> None:
    """Write one HTML file on an experiment, a campaign or a watchlist."""
    if everything == (key is not None) or (everything and data):
        raise UsageError("Give either an ID, perhaps with --data, or --all.")
    if key is None:
        _write_site(out, json)
        return
    require_page_file(out)
    from alphasieve.firestore.store import open_store
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.reports import build_report

    settings = read_settings()
    with open_store(settings) as store, progress_bar("Writing the report") as progress:
        built = build_report(store, settings, key, data, progress)
    write_file(out, built.html)
    if built.left_out:
        note(f"Warning: {built.left_out}")
    if json:
        facts = {"id": built.id, "kind": built.kind, "left_out": built.left_out}
        print_json(facts | {"path": str(out.expanduser()), "bytes": len(built.html.encode())})
    else:
        say(f"Wrote the report on {built.kind} {built.id} to {out}.")


@app.command()
def signals(
    key: Annotated[str, typer.Argument(metavar="ID", help="An experiment, or a campaign.")],
    data: Annotated[str | None, typer.Option(help="Default: what it was researched on.")] = None,
    json: Json = False,
) -> None:
    """Show and log what a stored strategy would hold at the next open."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import open_data
    from alphasieve.services.queries import find_trading_experiment
    from alphasieve.services.signals import signals_of
    from alphasieve.tools.datasets.reminders import warning_lines

    settings = read_settings()
    with stored() as store:
        experiment = find_trading_experiment(store, key)
        market = open_data(data or experiment.context.dataset, settings)
        result = signals_of(store, experiment, market)
    for line in (*warning_lines(market.name, market.warnings, settings.home), *result.notes):
        note(line)
    if json:
        print_json(result)
    else:
        _print_positions(result)
        say(f"\n{_forward_text(result.forward)}")


def _write_site(folder: Path, json: bool) -> None:
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.reports import write_site
    from alphasieve.tools.text import counted

    with stored() as store, progress_bar("Writing the reports") as progress:
        site = write_site(store, read_settings(), folder, progress)
    if json:
        print_json(site)
    else:
        say(f"Wrote {counted(len(site.pages), 'page')} and their index. Open {site.index}")
    if site.failed:
        causes = "".join(f"\n  {key}: {cause}" for key, cause in site.failed.items())
        raise StoreError(f"The rest is written, but these pages could not be made:{causes}")


def _print_positions(result: "SignalsResult") -> None:
    from alphasieve.tools.text import percent

    standing = result.verdict.replace("_", " ") if result.verdict else "never tested on the holdout"
    say(f"{result.strategy_name} ({standing}), for the open after the bar of {result.as_of}:\n")
    rows = [(o.symbol, "exit", o.side, "0%", "", "") for o in result.orders if o.action == "exit"]
    for p in result.positions:
        stop, target = ("" if x is None else f"{x:.6g}" for x in (p.stop_price, p.target_price))
        prices = {"stop": p.entry_stop, "limit": p.entry_limit}
        action = p.action + "".join(f" at {kind} {x:.6g}" for kind, x in prices.items() if x)
        rows.append((p.symbol, action, p.side, percent(p.weight), stop, target))
    if rows:
        print_table(["Symbol", "Action", "Side", "Weight", "Stop", "Target"], rows)
    else:
        say("It holds nothing and orders nothing.")


def _forward_text(forward: "Forward | None") -> str:
    from alphasieve.tools.text import counted, percent

    if forward is None:
        return "There is no forward record yet. Add later bars and run this again to build one."
    low, high = forward.expected_range
    place = (
        "below"
        if forward.total_return < low
        else "above"
        if forward.total_return > high
        else "within"
    )
    return (
        f"In the {counted(forward.days, 'trading day')} since it was frozen it returned "
        f"{percent(forward.total_return)} (benchmark {percent(forward.benchmark_return)}). That is "
        f"{place} what its {forward.expected_from} led one to expect: "
        f"{percent(forward.expected_return)}, from {percent(low)} to {percent(high)}."
    )
