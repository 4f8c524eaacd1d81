"""Where datasets are: in the home, or in the bucket if one is set.

The functions of `tools.datasets` work on a folder. These give them the right one.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from alphasieve.schemas.remedies import Wording, for_terminal, worded
from alphasieve.schemas.settings import Settings
from alphasieve.tools.data.market import Market
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.datasets.sources import Source, open_market, stored_as
from alphasieve.tools.progress import Progress, unwatched

if TYPE_CHECKING:
    from alphasieve.tools.data.reading import ReadOptions

T = TypeVar("T")


def open_data(
    source: Source,
    settings: Settings,
    options: "ReadOptions | None" = None,
    progress: Progress = unwatched,
    wording: Wording = for_terminal,
) -> Market:
    """Open a dataset, a path or a DataFrame. Its warnings name options as `wording` does."""
    market = open_market(source, data_home(settings, source), options, progress)
    warnings = tuple(worded(warning, wording) for warning in market.warnings)
    return market if warnings == market.warnings else replace(market, warnings=warnings)


def anchored(source: str, settings: Settings) -> str:
    """The name or path of some data, spelled so that it means the same from any folder."""
    path = os.path.expanduser(source)  # noqa: PTH111 - never raises
    is_path = os.path.exists(path) and source not in BUILT_IN  # noqa: PTH110 - never raises
    if not is_path or stored_as(source, data_home(settings, source)):
        return source
    return str(Path(path).absolute())


def spellings_of(source: str | None, settings: Settings) -> tuple[str, ...]:
    """The ways in which stored records may name some data. Older ones have paths as typed."""
    return (source, anchored(source, settings)) if source else ()


def data_home(settings: Settings, source: "Source | None" = None) -> Path:
    """A folder to read from, with the newest version of `source` if that is a stored dataset.

    If it is not, or none is given, the folder serves to list the datasets.
    """
    if not settings.bucket or not isinstance(source, str | None) or source in BUILT_IN:
        return settings.home
    from alphasieve.services.bucket_mirror import open_mirror
    from alphasieve.tools.datasets.storage import is_name

    if source and not is_name(source) and os.path.exists(source):  # noqa: PTH110 - never raises
        return settings.home
    with open_mirror(settings.bucket, settings.home) as mirror:
        return mirror.home_of(source if source and is_name(source) else None)


def changed(settings: Settings, name: str, change: Callable[[Path], T]) -> T:
    """Add to, refresh or remove a dataset, by a function of its home.

    With a bucket, the function runs again on the new version if another machine got in first.
    """
    if not settings.bucket:
        return change(settings.home)
    from alphasieve.services.bucket_mirror import open_mirror

    with open_mirror(settings.bucket, settings.home) as mirror:
        return mirror.changed(name, change)
