"""Scoring stored watchlists on the prices that have come since."""

from collections.abc import Sequence

from alphasieve.firestore.store import open_store
from alphasieve.schemas.errors import NotFoundError, UsageError
from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.watchlist import WatchlistScore
from alphasieve.services.datasets import data_home, open_data
from alphasieve.tools.watchlist.day_document import FRAME, source_of
from alphasieve.tools.watchlist.scoring import score_watchlists


def score_stored(keys: Sequence[str], data: str | None, top: int) -> WatchlistScore:
    """Those named, or else all of a dataset's. A day's live list then stands for its replay."""
    settings = read_settings()
    with open_store(settings) as store:
        if keys:
            documents = [store.watchlists.require(key) for key in dict.fromkeys(keys)]
        else:
            data = data or (settings.data if "data" in settings.model_fields_set else "simulated")
            source = source_of(data, data_home(settings, data))
            own = sorted(store.watchlists.find({"dataset": source}), key=lambda d: not d.replay)
            documents = sorted({d.day: d for d in own}.values(), key=lambda d: d.day)
    if not documents:
        raise NotFoundError(
            f"No stored watchlist was made from {data}. `alphasieve watchlists list` shows them."
        )
    sources = {data} if data else {document.dataset for document in documents}
    if len(sources) > 1 or sources == {FRAME}:
        raise UsageError(
            f"These watchlists were made from {' and '.join(sorted(sources))}. "
            "Name the prices to score them on with --data."
        )
    return score_watchlists(documents, open_data(sources.pop(), settings), top)
