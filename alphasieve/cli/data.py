"""`alphasieve data`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from alphasieve.cli.options import Json
from alphasieve.cli.output import note, print_json, print_table, progress_bar, say
from alphasieve.cli.records import stored
from alphasieve.schemas.errors import UsageError, VendorError

if TYPE_CHECKING:
    from alphasieve.schemas.dataset import Addition, DatasetSummary

app = typer.Typer(help="Add, fetch, inspect and remove datasets.", no_args_is_help=True)

Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE")]
Symbol = Annotated[
    str | None, typer.Option(help="The symbol of a file with no such column. Default: its name.")
]
Timezone = Annotated[
    str | None,
    typer.Option(help="The clock of times with no offset: Europe/Athens, America/New_York+7."),
]
AvailableAt = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The column with the day when a figure became known."),
]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 01/02/2024.")
]
Stamped = Annotated[
    Literal["open", "close"] | None, typer.Option(help="Which end of a bar its time marks.")
]
Columns = Annotated[
    str | None,
    typer.Option(help="Which column is which, by header or position: time=Datum,close=5."),
]
Decimal = Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark.")]
BarLength = Annotated[
    str | None, typer.Option(help="Join single trades or quotes into bars of this length: 5m, 1d.")
]
Reference = Annotated[
    bool | None,
    typer.Option("--reference/--tradable", help="Formulas read a reference; nothing trades it."),
]
Exchange = Annotated[
    str | None,
    typer.Option(help="Where these symbols are listed: NYSE, LSE, NSE, CME, or a code: XTKS."),
]
MarketName = Annotated[
    Literal["fx", "futures", "us", "canada", "taiwan", "china", "crypto", "generic"] | None,
    typer.Option(help="Whose costs and sessions apply. Default: told from symbols and times."),
]


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Files, archives or folders.")],
    name: Annotated[str, typer.Option(help="The dataset. One that exists is added to.")],
    reference: Reference = None,
    exchange: Exchange = None,
    market: MarketName = None,
    symbol: Symbol = None,
    timezone: Timezone = None,
    available_at: AvailableAt = None,
    date_order: DateOrder = None,
    stamped: Stamped = None,
    columns: Columns = None,
    decimal: Decimal = None,
    timeframe: BarLength = None,
    json: Json = False,
) -> None:
    """Store prices, profiles, news or fundamentals under a name."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import changed
    from alphasieve.tools.data.reading import ReadOptions
    from alphasieve.tools.datasets.catalogue import add_files
    from alphasieve.tools.datasets.listing import Listing

    mapped = _column_map(columns)
    options = ReadOptions(
        symbol, timezone, available_at, date_order, stamped, mapped, decimal, timeframe, exchange
    )
    stated = Listing(reference, exchange, market)
    with progress_bar(f"Adding to {name}") as progress:
        addition = changed(
            read_settings(),
            name,
            lambda home: add_files(paths, name, home, options, stated, progress),
        )
    _print_addition(addition, json)


@app.command()
def show(
    source: Annotated[str, typer.Argument(help="A dataset's name, a file or a folder.")],
    reference: Reference = None,
    exchange: Exchange = None,
    market: MarketName = None,
    symbol: Symbol = None,
    timezone: Timezone = None,
    available_at: AvailableAt = None,
    date_order: DateOrder = None,
    stamped: Stamped = None,
    columns: Columns = None,
    decimal: Decimal = None,
    timeframe: BarLength = None,
    json: Json = False,
) -> None:
    """Describe a dataset, or show how a file is read, with a report on its quality."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import data_home
    from alphasieve.tools.data.reading import ReadOptions
    from alphasieve.tools.datasets.catalogue import describe
    from alphasieve.tools.datasets.listing import Listing

    mapped = _column_map(columns)
    options = ReadOptions(
        symbol, timezone, available_at, date_order, stamped, mapped, decimal, timeframe, exchange
    )
    stated = Listing(reference, exchange, market)
    with progress_bar(f"Reading {source}") as progress:
        summary = describe(source, data_home(read_settings(), source), options, stated, progress)
    if json:
        print_json(summary)
    else:
        _print_summary(summary)


@app.command()
def fetch(
    name: Annotated[str | None, typer.Argument(help="The dataset. Alone, it is refreshed.")] = None,
    vendor: Annotated[
        Literal["yahoo", "eodhd", "finlab"] | None,
        typer.Option(help="Default: the dataset's last vendor, or yahoo."),
    ] = None,
    symbols: Annotated[str | None, typer.Option(help="As the vendor spells them: A,B.")] = None,
    timeframe: Annotated[str | None, typer.Option(help="Default: 1d.")] = None,
    start: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The first day to fetch.")
    ] = None,
    fields: Annotated[str | None, typer.Option(help="finlab's names, with commas between.")] = None,
    profiles: Annotated[bool, typer.Option("--profiles", help="From EODHD, too.")] = False,
    news: Annotated[bool, typer.Option("--news", help="From EODHD, too.")] = False,
    list_fields: Annotated[
        bool, typer.Option("--list-fields", help="List finlab's fields, and fetch nothing.")
    ] = False,
    reference: Reference = None,
    exchange: Exchange = None,
    market: MarketName = None,
    json: Json = False,
) -> None:
    """Download from Yahoo, EODHD or finlab, or bring a fetched dataset up to date."""
    from alphasieve.schemas.dataset import Subscription
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import changed
    from alphasieve.tools.datasets.listing import Listing
    from alphasieve.tools.datasets.vendors import fetching

    settings = read_settings()
    if list_fields:
        _print_finlab_fields(settings.home, json)
        return
    if name is None:
        raise UsageError("Name the dataset: alphasieve data fetch NAME --symbols A,B")
    stated = Listing(reference, exchange, market)
    asked = (vendor, symbols, timeframe, start, fields, profiles, news, stated != Listing())

    def download(home: Path) -> "Addition":
        if not any(asked):
            return fetching.refresh(name, home, progress)
        wanted = Subscription(
            vendor=vendor or fetching.usual_vendor(name, home),
            symbols=_items(symbols),
            timeframe=timeframe or "1d",
            start=start.date() if start else None,
            fields=_items(fields),
            profiles=profiles,
            news=news,
        )
        return fetching.fetch(name, home, wanted, stated, progress)

    with progress_bar(f"Fetching {name}") as progress:
        addition = changed(settings, name, download)
    _print_addition(addition, json)
    if addition.failed:
        causes = "".join(f"\n  {what}: {cause}" for what, cause in addition.failed.items())
        raise VendorError(f"The rest is stored, but these were not fetched:{causes}")


@app.command("list")
def list_all(json: Json = False) -> None:
    """List the built-in and the stored datasets."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import data_home
    from alphasieve.tools.datasets.catalogue import list_datasets
    from alphasieve.tools.text import listing

    entries = list_datasets(data_home(read_settings()), lambda text: note(f"Warning: {text}"))
    if json:
        print_json(entries)
        return
    print_table(
        ["Name", "Version", "Market", "Timeframes", "Bars", "Symbols"],
        (
            [
                entry.name,
                entry.version or ("simulated" if entry.simulated else "built in"),
                entry.market,
                ", ".join(entry.timeframes),
                f"{entry.rows:,}",
                listing(entry.symbols, 4),
            ]
            for entry in entries
        ),
    )


@app.command()
def remove(name: Annotated[str, typer.Argument(help="The dataset.")], json: Json = False) -> None:
    """Delete a stored dataset. Its experiments, its trials and its seal stay."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import changed
    from alphasieve.tools.datasets.storage import Dataset

    changed(read_settings(), name, lambda home: Dataset(home, name).remove())
    if json:
        print_json({"removed": name})
    else:
        say(f"Removed {name}.")


@app.command()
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
        sealed = market_seal.reseal(store, market, *dates)
        trials = sealed.trials().count
    split = sealed.seal.split
    if json:
        print_json(split.model_dump(mode="json") | {"holdout_days": sealed.holdout_days})
        return
    say(
        f"Validation now starts on {sealed.label(split.validation_start)}, and the holdout on "
        f"{sealed.label(split.holdout_start)}. It has {sealed.holdout_days:,} trading days, and "
        f"grows as you add data. The {trials:,} trials so far still count."
    )


def _column_map(text: str | None) -> dict[str, str]:
    pairs = [[side.strip() for side in item.split("=", 1)] for item in _items(text)]
    for pair in pairs:
        if len(pair) != 2 or not all(pair):
            raise UsageError(
                f"--columns has {'='.join(pair)!r}. Write name=header or name=position, with "
                "commas between: time=Datum,close=5."
            )
    return {name.lower(): column for name, column in pairs}


def _items(text: str | None) -> tuple[str, ...]:
    return tuple(item.strip() for item in (text or "").split(",") if item.strip())


def _print_finlab_fields(home: Path, json: bool) -> None:
    from alphasieve.tools.datasets.vendors.finlab import Finlab

    catalogue = Finlab(home).catalogue()
    for warning in catalogue.warnings:
        note(f"Warning: {warning}")
    if json:
        print_json(catalogue)
    else:
        say("\n".join(catalogue.fields))


def _print_addition(addition: "Addition", json: bool) -> None:
    from alphasieve.tools.text import counted

    if json:
        print_json(addition)
        return
    if addition.changed:
        replaced = f", {addition.rows_replaced:,} replaced" if addition.rows_replaced else ""
        say(f"Stored {addition.name}: {counted(addition.rows_added, 'bar')} added{replaced}.\n")
    else:
        say(f"{addition.name} had all of this already.\n")
    _print_summary(addition)


def _print_summary(summary: "DatasetSummary") -> None:
    from alphasieve.schemas.settings import read_settings
    from alphasieve.tools.datasets.reminders import mark_given
    from alphasieve.tools.reports.summaries import dataset_facts

    for label, text in dataset_facts(summary, "--market").items():
        if text:
            say(f"{label:<12}{text}")
    for warning in summary.warnings:
        say(f"\nWarning: {warning}")
    mark_given(summary.name, summary.warnings, read_settings().home)
