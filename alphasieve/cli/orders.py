"""`alphasieve orders`: from stored strategies to shares to buy and sell."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from alphasieve.atomic_write import write_file
from alphasieve.cli.options import Json
from alphasieve.cli.output import note, print_json, print_table, say
from alphasieve.cli.records import stored

if TYPE_CHECKING:
    from alphasieve.schemas.orders import OrderList

app = typer.Typer()


@app.command()
def orders(
    keys: Annotated[list[str], typer.Argument(metavar="ID...", help="Experiments or campaigns.")],
    capital: Annotated[
        float,
        typer.Option(metavar="AMOUNT", help="The value of the account: its cash and its holdings."),
    ],
    holdings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of symbol and quantity. Default: only cash."),
    ] = None,
    data: Annotated[str | None, typer.Option(help="Default: what they were researched on.")] = None,
    allocation: Annotated[
        str | None,
        typer.Option(metavar="0.6,0.4", help="Each one's share of the capital. Default: equal."),
    ] = None,
    lot: Annotated[
        float | None, typer.Option(help="The shares in one lot. Default: the market's rule.")
    ] = None,
    allow_stale: Annotated[
        bool, typer.Option("--allow-stale", help="Give the orders of the last bar, however old.")
    ] = False,
    decimal: Annotated[
        Literal[".", ","] | None, typer.Option(help="The decimal mark in the holdings.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write a CSV file.")
    ] = None,
    json: Json = False,
) -> None:
    """List the whole lots to buy and sell at the next open. Nothing is sent to a broker."""
    from alphasieve.schemas.orders import OrderOptions
    from alphasieve.schemas.remedies import for_terminal
    from alphasieve.schemas.requests import checked
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.orders import orders_for
    from alphasieve.tools.reports.tables import orders_csv

    given = {"capital": capital, "lot": lot, "allow_stale": allow_stale, "decimal": decimal}
    shares = allocation.split(",") if allocation else ()
    options = checked(OrderOptions, given | {"allocation": shares}, "orders")
    with stored() as store:
        found = orders_for(store, read_settings(), keys, data, holdings, options, for_terminal)
    for line in found.notes:
        note(f"Warning: {line}")
    if csv:
        write_file(csv, orders_csv(found.orders), "utf-8-sig")
        note(f"Wrote the orders to {csv}.")
    if json:
        note(_balance(found))
        print_json(found.orders)
    else:
        _print_orders(found)
        say(f"\n{_balance(found)}")


def _print_orders(found: "OrderList") -> None:
    from alphasieve.tools.text import percent

    if not found.orders:
        say(f"There is nothing to trade at the open after the bar of {found.as_of}.")
        return
    say(f"Orders for the open after the bar of {found.as_of}:\n")
    print_table(
        ["Symbol", "Side", "Quantity", "Price", "Value", "Type", "Weight after", "Target"],
        (
            (o.symbol, o.side, f"{o.quantity:,}", f"{o.price:,.7g}", f"{o.value:,.0f}", o.type,
             percent(o.weight_after),
             percent(found.targets.get(o.symbol, 0)) if o.type == "market" else "")
            for o in found.orders
        ),
    )  # fmt: skip


def _balance(found: "OrderList") -> str:
    return (
        f"Cash goes from {found.cash_before:,.2f} to {found.cash_after:,.2f}, after about "
        f"{found.costs:,.2f} in costs. Rounding to whole lots left {found.left_by_rounding:,.2f} "
        f"unbought, which is {found.left_by_rounding / found.capital:.1%} of the capital."
    )
