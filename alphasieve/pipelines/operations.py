"""The life of an operation: every run is recorded, with its error if it fails."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass

from alphasieve.firestore.store import Store
from alphasieve.pipelines.resuming import resumed
from alphasieve.schemas.errors import StoppedError, explain
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.record import now
from alphasieve.schemas.requests import CampaignRequest, Request, read_request
from alphasieve.schemas.settings import Settings
from alphasieve.services.datasets import changed, open_data
from alphasieve.tools.data.market import Market
from alphasieve.tools.text import counted


@dataclass(frozen=True)
class Ending:
    operation_id: str | None
    error: Exception | None
    seconds: float


class Run:
    """An operation in progress."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        request: Request,
        market: Market | None,
        key: str | None,
    ) -> None:
        """With a `key`, the operation has that id, and is resumed if it has been begun."""
        self.settings, self.store = settings, store
        self.stop = threading.Event()
        self.resources = ExitStack()
        self.outcome: str | None = None
        self.summary: str | None = None
        self._market = market
        if request.resume:
            self.operation = resumed(store, request)
        else:
            begun = store.operations.get(key) if key else None
            self.operation = begun or _begun(settings, request, market, key)
        self.request = read_request(self.operation.request)

    def open_market(self) -> Market:
        assert self.request.data is not None  # noqa: S101
        return open_data(self._market or self.request.data, self.settings)

    def refresh_data(self) -> str:
        """Bring the dataset up to date from its vendors, and say what came of it."""
        from alphasieve.tools.datasets.vendors import refresh

        def progress(done: int, total: int) -> None:
            if self.stop.is_set():
                raise StoppedError("The refresh was stopped.")

        name = str(self.request.data)
        addition = changed(self.settings, name, lambda home: refresh(name, home, progress))
        failed = (f"\n{what} was not refreshed: {cause}" for what, cause in addition.failed.items())
        return f"Refreshed {name}: {counted(addition.rows_added, 'new bar')}.{''.join(failed)}"

    def result_id(self) -> str:
        """That of the watchlist, the campaign or the one experiment that it stored."""
        key = self.operation.id
        return self.operation.result or (key if self.store.any_campaigns.get(key) else f"{key}-1")

    def note(self, **changes: object) -> None:
        self.operation = self.operation.but(**changes)
        if not self.store.operations.create(self.operation):
            # A worker that was overtaken must not undo the completion of the one that took over.
            self.store.operations.update(
                self.operation.id, lambda old: old if old.state == "completed" else self.operation
            )

    @asynccontextmanager
    async def recorded(self) -> AsyncIterator[None]:
        async def note(**changes: object) -> None:
            await asyncio.to_thread(self.note, **changes)

        await note(state="running", finished=None, error=None, error_type=None)
        try:
            yield
        except Exception as error:
            kind = type(error).__name__
            await note(state="failed", finished=now(), error=explain(error), error_type=kind)
            raise
        except BaseException:
            self.stop.set()
            await note(state="interrupted", finished=now())
            raise
        else:
            await note(state="completed", finished=now(), outcome=self.outcome)
        finally:
            self.stop.set()
            await asyncio.to_thread(self.resources.close)


def _begun(
    settings: Settings, request: Request, market: Market | None, key: str | None
) -> Operation:
    """Defaults are settled now, so that a resumed run means the same in any shell."""
    unset = None if "data" in settings.model_fields_set else request.DEFAULT_DATA
    data = market.name if market else request.data or unset or settings.data
    settled = request.but(data=data, model=request.model or settings.model)
    if isinstance(settled, CampaignRequest):
        settled = settled.but(cycles=settled.cycles_wanted)
    started = now()
    return Operation(
        id=key or f"{started:%y%m%d}-{secrets.token_hex(4)}",
        task=request.task,
        request=settled.model_dump(mode="json"),
        state="running",
        started=started,
    )
