"""Opening data by its name, by its path, or from a DataFrame.

Reading and storage are imported where they are used: they bring in pyarrow, which the built-in
data does without.
"""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, TypeAlias

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.tools.data.market import Market
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.text import listing

if TYPE_CHECKING:
    from pandas import DataFrame

    from alphasieve.tools.data.reading import DataTable, ReadOptions
    from alphasieve.tools.datasets.listing import Listing
    from alphasieve.tools.datasets.storage import Dataset

Source: TypeAlias = "str | Path | DataFrame | Market"

_KEPT_MARKETS = 4
_KEPT_BYTES = 256 * 2**20
_opened: dict[str, Market] = {}
_opening = Lock()


def open_market(
    source: Source, home: Path, options: "ReadOptions | None" = None, progress: Progress = unwatched
) -> Market:
    """A built-in or stored dataset by its name, a file or folder by its path, or a long table."""
    market = open_any(source, home, options, progress)
    if not market.symbols:
        add = Command("data add PRICES OTHER_TABLES --name NAME")
        remedy = Remedy("Put it in one dataset with some prices, with ", add, ".")
        held = {"dated fields": list(market.reports), "references": sorted(market.references)}
        others = "".join(
            f" It has the {kind} {listing(own, 5)}." for kind, own in held.items() if own
        )
        raise DataError(f"{market.name} has no bars to trade.{others}", remedy)
    return market


def open_any(
    source: Source,
    home: Path,
    options: "ReadOptions | None" = None,
    progress: Progress = unwatched,
    stated: "Listing | None" = None,
) -> Market:
    """Open data, even if it has nothing to trade.

    A stored name is preferred to a path, so `./name` is how to mean the path.
    """
    if isinstance(source, Market):
        return source
    if isinstance(source, str) and source in BUILT_IN:
        return BUILT_IN[source]()

    from alphasieve.tools.data.arrow import release_arrow_memory
    from alphasieve.tools.data.reading import ReadOptions, qlib_folder, read_frame, read_path
    from alphasieve.tools.datasets.listing import Listing

    options = options or ReadOptions()
    stated = stated or Listing(exchange=options.exchange)
    if not isinstance(source, str | os.PathLike):
        return _market_of("DataFrame", read_frame(source, options), stated)
    dataset = stored_as(source, home)
    path = dataset.manifest_file if dataset else _existing(source, home)
    # Branches that load at once wait here for the first, and then share what it read.
    with _opening:
        state = sorted(_state_of((qlib_folder(path) or path).absolute()))
        key = repr((str(source), state, options, stated))
        market = _opened.pop(key, None)
        if market is None and dataset:
            manifest = dataset.manifest()
            warnings = manifest.warnings + manifest.suspicions
            market = replace(dataset.read(manifest), warnings=warnings)
        elif market is None:
            market = _market_of(str(source), read_path(path, options, progress), stated)
        release_arrow_memory()
        _opened[key] = market
        while len(_opened) > 1 and sum(kept.nbytes for kept in _opened.values()) > _KEPT_BYTES:
            del _opened[next(iter(_opened))]
        if len(_opened) > _KEPT_MARKETS:
            del _opened[next(iter(_opened))]
    return market


def stored_as(source: str | Path, home: Path) -> "Dataset | None":
    """The stored dataset that a source names, if it names one."""
    from alphasieve.tools.datasets.storage import Dataset, is_name

    dataset = Dataset(home, source) if isinstance(source, str) and is_name(source) else None
    return dataset if dataset and dataset.exists() else None


def _existing(source: str | Path, home: Path) -> Path:
    from alphasieve.tools.datasets.storage import stored_datasets

    path = os.path.expanduser(source)  # noqa: PTH111 - pathlib raises for an unknown user
    if not os.path.exists(path):  # noqa: PTH110 - pathlib takes "" for ".", and raises if too long
        names = [*BUILT_IN, *(dataset.name for dataset in stored_datasets(home))]
        raise DataError(
            f"There is no dataset, file or folder called {str(source)!r}. The datasets are "
            f"{listing(names)}.",
            Remedy("Add one with ", Command("data add PATH --name NAME"), "."),
        )
    return Path(path)


def _state_of(path: "Path | os.DirEntry[str]") -> Iterator[tuple[str, int, int, int, int]]:
    """Facts about the files under a path, which change whenever one of them is written."""
    if path.is_file():
        s = path.stat()
        yield os.fspath(path), s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns
    elif path.is_dir():
        for entry in os.scandir(path):
            if not (entry.is_symlink() and entry.is_dir()):
                yield from _state_of(entry)


def _market_of(name: str, tables: "list[DataTable]", stated: "Listing | None") -> Market:
    from alphasieve.tools.data.quality import quality_warnings
    from alphasieve.tools.datasets.assembly import add_tables, empty_market

    change = add_tables(empty_market(name), tables, stated)
    warnings = (*change.market.warnings, *change.notes, *quality_warnings(change.market))
    return replace(change.market, warnings=warnings)
