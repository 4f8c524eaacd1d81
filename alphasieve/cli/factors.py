"""`alphasieve factor` and `factors`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alphasieve.atomic_write import write_file
from alphasieve.cli.backtests import IncludeHoldout, open_manual_run
from alphasieve.cli.options import Data, Json
from alphasieve.cli.output import note, print_json, print_table, progress_bar, say
from alphasieve.cli.records import stored
from alphasieve.schemas.errors import UsageError

if TYPE_CHECKING:
    from alphasieve.schemas.factors import FactorReport

app = typer.Typer()

_MOST_IN_DETAIL = 3


# A formula may start with a minus sign.
@app.command(context_settings={"ignore_unknown_options": True})
def factor(
    formulas: Annotated[
        list[str],
        typer.Argument(
            metavar="FORMULA...",
            help="Such as '-returns(close, 5)', a factor's name, Alpha158, or library.",
        ),
    ],
    data: Data = None,
    horizons: Annotated[str, typer.Option(help="In bars, with commas between them.")] = "1,5,20",
    quantiles: Annotated[int, typer.Option(help="Into how many the symbols are sorted.")] = 5,
    timeframe: Annotated[str | None, typer.Option(help="Default: the data's finest.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write an HTML page.")
    ] = None,
    include_holdout: IncludeHoldout = False,
    json: Json = False,
) -> None:
    """Measure how well formulas foresee which symbols will do best."""
    from alphasieve.services.factors import study_factors
    from alphasieve.tools.reports.tables import overview_table

    if unknown := [word for word in formulas if word.startswith("--")]:
        raise UsageError(f"There is no option {unknown[0]}. See `alphasieve factor --help`.")
    bars = _whole_numbers(horizons)
    with (
        open_manual_run(data, "factor", include_holdout) as (manual, notes),
        progress_bar("Measuring") as progress,
    ):
        study = study_factors(manual, formulas, bars, quantiles, timeframe, progress)
    if out:
        write_file(out, study.html(notes))
        note(f"Wrote the page to {out}.")
    if json:
        print_json(study.reports)
    elif len(study.reports) > _MOST_IN_DETAIL:
        print_table(*overview_table(study.reports))
        say(f"\nGive up to {_MOST_IN_DETAIL} factors, or --out, for quantiles, years and groups.")
    else:
        for report in study.reports:
            _print_report(report)
    if not json:
        say("No figure allows for costs. The best of many factors looks good by luck alone.")


@app.command()
def factors(
    data: Data = None,
    library: Annotated[
        bool, typer.Option("--library", help="List the built-in factors and their sources.")
    ] = False,
    json: Json = False,
) -> None:
    """List the factors that campaigns have mined on some data."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import open_data
    from alphasieve.services.stored_factors import factors_of
    from alphasieve.tools.formulas.library.known import KNOWN
    from alphasieve.tools.text import correlation, ratio

    if library:
        if json:
            print_json([{"name": name, **known._asdict()} for name, known in KNOWN.items()])
        else:
            print_table(
                ["Name", "Family", "Formula", "Source"], [(n, *k) for n, k in KNOWN.items()]
            )
        return
    settings = read_settings()
    market = open_data(data or settings.data, settings)
    with stored() as store:
        found = factors_of(store, market)
    if json:
        print_json(found)
    elif not found:
        say(f"No factor has been mined on {market.name}. `alphasieve campaign` mines them.")
    else:
        print_table(
            ["Name", "Formula", "IC", "Gain", "Held back", "Turnover", "From"],
            (
                (f.name, f.formula, correlation(f.ic), ratio(f.gain), ratio(f.held_back_gain),
                 ratio(f.turnover), f.source)
                for f in found
            ),
        )  # fmt: skip
        say(
            "\nGain is the t statistic of what a factor added to the pool. All figures are from "
            "the training window, and the choice flatters them."
        )


def _whole_numbers(text: str) -> list[int]:
    try:
        return [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise UsageError(f"--horizons takes whole numbers, as in 1,5,20, not {text!r}.") from None


def _print_report(report: "FactorReport") -> None:
    from alphasieve.tools.reports.tables import horizon_table, slice_table
    from alphasieve.tools.text import correlation, percent

    def show(title: str, columns: list[str], rows: Iterable[Iterable[object]]) -> None:
        say(f"\n{title}")
        print_table(columns, map(list, rows))

    say(
        f"{report.formula}\nIt has a value on {percent(report.coverage)} of the bars. "
        f"{percent(report.turnover)} of its top quantile is replaced on each bar."
    )
    show("By horizon, with the mean return of each quantile:", *horizon_table(report))
    show(
        "Rank IC with the return of one bar, after a delay:",
        ["Delay", *map(str, report.decay)],
        [["Rank IC", *map(correlation, report.decay.values())]],
    )
    for title, (columns, rows) in (
        ("Rank IC by year:", slice_table(report, "years")),
        (f"Rank IC within each {report.group}:", slice_table(report, "groups")),
    ):
        if rows:
            show(title, columns, rows)
    say("")
