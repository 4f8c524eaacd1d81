"""Where datasets are: in the home, or in the bucket if one is set.

The functions of `tools.data` work on a folder. These give them the right one.
"""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.settings import Settings
from alphasieve.tools.data.market import Market
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.datasets.sources import Source, open_market, stored_as
from alphasieve.tools.progress import Progress, unwatched

if TYPE_CHECKING:
    from alphasieve.tools.data.reading import ReadOptions

T = TypeVar("T")

_READING_OPTION = re.compile(
    r"--(?:symbol|timezone|available-at|date-order|stamped|columns|decimal)\b"
)
_WHERE_OPTIONS_GO = (
    "Give reading options to `alphasieve data add PATH --name NAME`, then use --data NAME. "
    "In Python they are keywords of `load_data`."
)


def open_data(
    source: Source,
    settings: Settings,
    options: "ReadOptions | None" = None,
    progress: Progress = unwatched,
) -> Market:
    """Whatever `--data` names. Its commands take no reading option, so advice says which do."""
    if isinstance(source, Market):
        return open_market(source, settings.home)
    try:
        market = open_market(source, data_home(settings, source), options, progress)
    except DataError as error:
        if _READING_OPTION.search(str(error)):
            raise DataError(f"{error}\n{_WHERE_OPTIONS_GO}") from error
        raise
    warnings = list(market.warnings)
    advising = [at for at, warning in enumerate(warnings) if _READING_OPTION.search(warning)]
    if not advising:
        return market
    warnings[advising[-1]] += f" {_WHERE_OPTIONS_GO}"
    return replace(market, warnings=tuple(warnings))


def anchored(source: str, settings: Settings) -> str:
    """What `--data` names, spelled so that it means the same from any folder."""
    is_path = os.path.exists(source) and source not in BUILT_IN  # noqa: PTH110 - never raises
    if not is_path or stored_as(source, data_home(settings, source)):
        return source
    return str(Path(source).absolute())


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
