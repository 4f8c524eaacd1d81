"""`alphasieve audit`: judging a backtest that was made elsewhere."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alphasieve.atomic_write import write_file
from alphasieve.cli.backtests import IncludeHoldout
from alphasieve.cli.options import (
    Capital,
    Cost,
    FeeBps,
    Json,
    SlippageBps,
    read_costs,
    require_page_file,
)
from alphasieve.cli.output import note, print_json, print_table, say

app = typer.Typer()

_Unit = Literal["fraction", "percent", "value", "cumulative"] | None
_SHOWN = 10


@app.command()
def audit(
    file: Annotated[
        Path, typer.Argument(help="Returns or an equity curve, with a column for each variant.")
    ],
    trials: Annotated[
        int | None,
        typer.Option(
            min=1, help="How many variants were tried in all. Default: those in the file."
        ),
    ] = None,
    benchmark: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The returns or prices of a benchmark.")
    ] = None,
    factors: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Factors' returns, such as Kenneth French's. Repeatable."
        ),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="The first year, month or day to judge.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last year, month or day to judge.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Compare before and after this. Default: the middle."),
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Judge only this series. Repeatable.")
    ] = None,
    unit: Annotated[
        _Unit, typer.Option(help="What the file's figures are, if they do not show it.")
    ] = None,
    benchmark_unit: Annotated[_Unit, typer.Option(help="The same for the benchmark.")] = None,
    factors_unit: Annotated[_Unit, typer.Option(help="The same for the factors.")] = None,
    excess: Annotated[
        bool,
        typer.Option("--excess", help="Subtract no risk-free rate, as for a long-short book."),
    ] = False,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="For dates such as 01/02/2024.")
    ] = None,
    decimal: Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark.")] = None,
    data: Annotated[
        str | None, typer.Option(help="Prices to trade on. The file then holds positions.")
    ] = None,
    fee_bps: FeeBps = None,
    slippage_bps: SlippageBps = None,
    cost: Cost = None,
    capital: Capital = None,
    include_holdout: IncludeHoldout = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write an HTML page.")
    ] = None,
    json: Json = False,
) -> None:
    """Judge a backtest from any tool: is it an edge, or luck?"""
    from alphasieve.schemas.audit import AuditOptions
    from alphasieve.schemas.remedies import for_terminal
    from alphasieve.schemas.requests import checked
    from alphasieve.services.audits import audit_of
    from alphasieve.tools.reports.audits import COLUMNS, reading_text, rows_of

    if out:
        require_page_file(out)
    given = {
        "trials": trials, "since": since, "until": until, "split": split, "column": column or (),
        "unit": unit, "benchmark_unit": benchmark_unit, "factors_unit": factors_unit,
        "excess": excess, "date_order": date_order, "decimal": decimal, "fee_bps": fee_bps,
        "slippage_bps": slippage_bps, "costs": read_costs(cost), "capital": capital,
        "include_holdout": include_holdout,
    }  # fmt: skip
    options = checked(AuditOptions, given, "audit")
    audited = audit_of(file, benchmark, factors or (), data, options, for_terminal)
    result = audited.result
    for line in result.notes:
        note(line)
    if out:
        write_file(out, audited.html())
        note(f"Wrote the page to {out}.")
    if json:
        print_json(result)
        return
    ranked = result.best_first()
    say(f"{reading_text(result)}\n")
    print_table(COLUMNS, rows_of(ranked[:_SHOWN]))
    if len(ranked) > _SHOWN:
        say(f"\nThe best {_SHOWN} of {len(ranked):,} (--json gives all).")
    say(f"\n{result.explanation}")
    if result.checks:
        say("")
        rows = ((check.name, check.status, check.message) for check in result.checks)
        print_table(["Check", "Status", "Finding"], rows)
