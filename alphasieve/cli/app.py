"""The `alphasieve` command: its subcommands, and how failures end."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from alphasieve.cli import (
    audit,
    backtests,
    data,
    factors,
    journal,
    orders,
    records,
    research,
    results,
    servers,
    stores,
    validation,
    watchlist,
)
from alphasieve.cli.output import note, say
from alphasieve.schemas.errors import UsageError, explain

app = typer.Typer(
    help="An autonomous quant researcher that does not fool itself.",
    epilog="Add --debug to any command to see the traceback of a failure.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    research,
    audit,
    backtests,
    factors,
    validation,
    results,
    orders,
    journal,
    watchlist,
    servers,
):
    app.add_typer(commands.app)
app.add_typer(data.app, name="data")
app.add_typer(records.experiments, name="experiments")
app.add_typer(records.operations, name="operations")
app.add_typer(stores.app, name="store")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"alphasieve {version('alphasieve')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Those that come before any command."""


def _tune_process() -> None:
    """Stop the upkeep that would take a fifth of a command's CPU time. No result depends on it."""
    # The libraries hold half a million objects for good, and each full collection visits them all.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # After each product of matrices, OpenBLAS's idle threads would spin for 2**26 clock ticks.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 on failure and 2 on bad usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    _tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    debug = "--debug" in arguments
    try:
        app([word for word in arguments if word != "--debug"], prog_name="alphasieve")
    except Exception as error:
        if debug:
            raise
        note(f"Error: {explain(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
