"""What copying, backing up, checking and pruning a store report."""

from typing import Literal

from alphasieve.schemas.record import Instant, Record

BACKUP_FORMAT = 1

Fate = Literal["added", "same", "merged", "replaced", "kept"]


class Damage(Record):
    what: str
    """Such as `store.sqlite`, `experiments/ID`, `files/KEY` or `datasets/NAME`."""
    cause: str


class Transfer(Record):
    counts: dict[str, dict[Fate, int]]
    """By collection, with `files` and `datasets`."""
    kept: tuple[str, ...]
    """What differed, and was left as the target had it, as `collection/id`."""
    replaced: tuple[str, ...]
    warnings: tuple[str, ...] = ()


class BackupContents(Record):
    """A backup's `backup.json`, by which a restore knows that nothing is missing."""

    format: int = BACKUP_FORMAT
    created: Instant
    counts: dict[str, int]
    left_out: tuple[Damage, ...] = ()


class StoreCheck(Record):
    """What `check_store` found.

    Attributes:
        sound: How many records, files and datasets could be read, by their kind.
        damaged: Each thing that is damaged or missing, as `what`, with its `cause`.
        repaired: What was done about a damaged database, if that was asked for.

    Example:
        >>> alphasieve.check_store().damaged
        ()
    """

    sound: dict[str, int]
    damaged: tuple[Damage, ...]
    repaired: str | None = None


class Pruning(Record):
    """What `prune_store` freed, or would free.

    Attributes:
        drafts: How many scratch folders a killed process had left.
        curves: How many experiments lost their stored returns, which can be computed again.
        files: How many files no record needed any longer.
        freed_bytes: The size of all that.

    Example:
        >>> alphasieve.prune_store().freed_bytes
        0
    """

    drafts: int
    curves: int
    files: int
    freed_bytes: int
