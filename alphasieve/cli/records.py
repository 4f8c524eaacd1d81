"""`alphasieve operations`, and what all listings of stored records share."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import typer

from alphasieve.cli.options import After, Id, Json, Limit
from alphasieve.cli.output import note, print_json, print_table

if TYPE_CHECKING:
    from alphasieve.firestore.store import Store
    from alphasieve.schemas.record import Keyed

operations = typer.Typer(help="Every run, with its state and any error.", no_args_is_help=True)

PAGE = 50


@operations.command("list")
def list_operations(limit: Limit = None, after: After = None, json: Json = False) -> None:
    """List operations, newest first."""
    limit = limit or (None if json else PAGE)
    with stored() as store:
        found = store.operations.find(order_by="started", descending=True, limit=limit, after=after)
    if json:
        print_json(found)
    elif found:
        print_table(
            ["Id", "Started (UTC)", "Task", "State", "Outcome"],
            (
                (o.id, f"{o.started:%Y-%m-%d %H:%M}", o.task, o.state, o.error or o.outcome or "")
                for o in found
            ),
        )
    footnote(found, limit, "operations")


@operations.command("show")
def show_operation(key: Id, json: Json = False) -> None:
    """Show one operation, with its request."""
    with stored() as store:
        operation = store.operations.require(key)
    if json:
        print_json(operation)
        return
    facts = operation.model_dump(mode="json", exclude={"request", "scenario"}) | operation.request
    print_table(["Field", "Value"], ((k, value) for k, value in facts.items() if value is not None))


def stored() -> "AbstractContextManager[Store]":
    from alphasieve.firestore.store import open_store
    from alphasieve.schemas.settings import read_settings

    return open_store(read_settings())


def footnote(
    found: "Sequence[Keyed]", limit: int | None, kind: str, made_by: str = "research"
) -> None:
    if not found:
        note(f"No {kind}. `alphasieve {made_by}` makes one.")
    elif len(found) == limit:
        note(f"For older ones: alphasieve {kind} list --after {found[-1].id}")
