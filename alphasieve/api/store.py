"""Looking after the store."""

from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.transfer import Pruning, StoreCheck
from alphasieve.services import prune, rescue


def check_store(*, repair: bool = False) -> StoreCheck:
    """Read every record, file and dataset, and name what is damaged.

    Args:
        repair: Rebuild a damaged database from what can still be read. The old file is kept.

    Example:
        >>> [damage.what for damage in alphasieve.check_store().damaged]
        []
    """
    return rescue.check_store(read_settings(), repair, lambda _: None)


def prune_store(*, dry_run: bool = False) -> Pruning:
    """Free abandoned drafts, and the curves of experiments that led nowhere.

    Args:
        dry_run: Only say what would be freed.

    Raises:
        StoreError: An operation is running, or a record is damaged. Nothing was removed.

    Example:
        >>> alphasieve.prune_store(dry_run=True).curves
        0
    """
    return prune.prune_store(read_settings(), dry_run)
