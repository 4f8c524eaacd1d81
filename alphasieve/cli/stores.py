"""`alphasieve store`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alphasieve.cli.options import Json
from alphasieve.cli.output import note, plain, print_json, print_table, say

if TYPE_CHECKING:
    from alphasieve.schemas.transfer import Fate, Transfer

app = typer.Typer(help="Check, prune, back up, restore and move the store.", no_args_is_help=True)

_PLACE = "sqlite or firestore, with +gs://BUCKET if its files and datasets are in one."
_FATES: "tuple[Fate, ...]" = ("added", "same", "merged", "replaced", "kept")

Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Replace records and datasets that differ. Seals and the ledger are always merged.",
    ),
]


@app.command()
def copy(
    source: Annotated[str, typer.Argument(help=_PLACE)],
    target: Annotated[str, typer.Argument(help=_PLACE)],
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Copy records, files and datasets into another store.

    Alone, sqlite is all in ALPHASIEVE_HOME, and firestore goes with ALPHASIEVE_BUCKET.
    """
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.transfer import copy_store, place_of

    origin, goal = (place_of(text, read_settings()) for text in (source, target))
    with _status() as tell:
        transfer = copy_store(origin, goal, overwrite, tell)
    _print_transfer(transfer, json)
    if any(place.store == "firestore" and not place.bucket for place in (origin, goal)):
        note(
            f"Firestore has no bucket, so its files and datasets are those in {goal.home}. "
            "To share them between machines, write firestore+gs://BUCKET."
        )


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
    json: Json = False,
) -> None:
    """Write the store, its files and its datasets to one file."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.backup import back_up

    with _status() as tell:
        contents = back_up(read_settings(), file, overwrite, tell)
    for damage in contents.left_out:
        note(f"Warning: the backup leaves out {damage.what}. {damage.cause}")
    if json:
        print_json(contents)
        return
    held = ", ".join(f"{kind} {count:,}" for kind, count in contents.counts.items() if count)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB): {held or 'the store is empty'}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `store backup` wrote.")],
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Merge a backup into the store. Nothing is deleted."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services import backup

    with _status() as tell:
        transfer = backup.restore(read_settings(), file, overwrite, tell)
    for warning in transfer.warnings:
        note(f"Warning: {warning}")
    _print_transfer(transfer, json)


@app.command()
def check(
    repair: Annotated[
        bool,
        typer.Option("--repair", help="Rebuild a damaged database from what can still be read."),
    ] = False,
    json: Json = False,
) -> None:
    """Read every record, file and dataset, and name what is damaged. Exit 1 if anything is."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.rescue import check_store

    with _status() as tell:
        found = check_store(read_settings(), repair, tell)
    if found.repaired:
        note(f"Warning: {found.repaired}")
    if json:
        print_json(found)
    else:
        sound = ", ".join(f"{kind} {count:,}" for kind, count in found.sound.items() if count)
        say(f"Sound: {sound or 'nothing is stored'}.")
        say(
            "\n".join(f"Damaged: {d.what}. {d.cause}" for d in found.damaged)
            or "Nothing is damaged."
        )
    if found.damaged:
        note(
            "`alphasieve store restore FILE` mends what a backup holds. `alphasieve store backup` "
            "still saves all that is sound."
        )
        raise typer.Exit(1)


@app.command()
def prune(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be freed.")
    ] = False,
    json: Json = False,
) -> None:
    """Free abandoned drafts, and the curves of experiments that led nowhere."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.prune import prune_store
    from alphasieve.tools.text import counted

    freed = prune_store(read_settings(), dry_run)
    if json:
        print_json(freed)
        return
    say(
        f"{'This would free' if dry_run else 'Freed'} {freed.freed_bytes / 1e6:,.1f} MB: "
        f"{counted(freed.drafts, 'draft')} and {counted(freed.files, 'file')}, among them the "
        f"curves of {counted(freed.curves, 'experiment')}. Seals, trials and champions are kept."
    )


@contextmanager
def _status() -> Iterator[Callable[[str], None]]:
    """A line that shows only on a terminal. There is no bar: counting first would cost reads."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda text: status.update(Text(plain(text)))


def _print_transfer(transfer: "Transfer", json: bool) -> None:
    from alphasieve.tools.text import listing

    if json:
        print_json(transfer)
    elif transfer.counts:
        print_table(
            ["", *(fate.capitalize() for fate in _FATES)],
            (
                [kind, *(f"{counts.get(fate, 0):,}" for fate in _FATES)]
                for kind, counts in transfer.counts.items()
            ),
        )
    else:
        say("There was nothing to copy.")
    if transfer.kept:
        note(
            f"These differ, and were kept as they are: {listing(transfer.kept)}. "
            "--overwrite replaces them."
        )
    if transfer.replaced:
        note(f"Replaced: {listing(transfer.replaced)}.")
