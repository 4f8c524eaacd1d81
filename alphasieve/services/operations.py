"""The life of an operation: begun or resumed, and recorded however it ends."""

import asyncio
import secrets
import threading
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any

from alphasieve.firestore.store import Store
from alphasieve.schemas.errors import StoppedError, UsageError, explain
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Command, Option, Remedy
from alphasieve.schemas.requests import (
    MIN_CYCLES,
    CampaignRequest,
    ConfirmRequest,
    Request,
    read_request,
)
from alphasieve.schemas.settings import Settings
from alphasieve.services.datasets import anchored, changed, open_data
from alphasieve.services.liveness import alive
from alphasieve.services.queries import find_trading_experiment
from alphasieve.tools.data.market import Market
from alphasieve.tools.text import counted

_RESUMABLE = ("research", "campaign", "confirm", "compete")
_PLACES = {"data", "out", "workers", "scheduler", "engine_env", "engine_timeout"}
"""Where things are, and how they are run. These change no result."""
_STEERING = {"model", "assessor_model", "budget", "cycles", "minutes"}
"""These decide the cycles that are still to come."""


class Run:
    """An operation in progress.

    Args:
        market: Data that the caller has in memory, in place of the request's `data`.
        key: The id that the operation is to have. If it has been begun, it is resumed.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        request: Request,
        market: Market | None = None,
        key: str | None = None,
    ) -> None:
        self.settings, self.store = settings, store
        self.stop = threading.Event()
        self.may_open = True  # a chat holds this back until the user says yes
        self.resources = ExitStack()
        self._market, self._started = market, time.perf_counter()
        earlier = _resumed(store, settings, request) if request.resume else None
        if operation := earlier or (key and store.operations.get(key)):
            self.operation, self.request = operation, read_request(operation.request)
            return
        self.request, started = _settled(store, settings, request, market), now()
        self.operation = Operation(
            id=key or f"{started:%y%m%d}-{secrets.token_hex(4)}",
            task=request.task,
            request=self.request.model_dump(mode="json"),
            state="running",
            started=started,
        )

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def progress(self, done: int, total: int) -> None:
        """Cancelling a task does not end its thread. Long work calls this, and ends here."""
        if self.stop.is_set():
            raise StoppedError("The run was stopped.")

    def open_market(self) -> Market:
        return open_data(self._market or str(self.request.data), self.settings)

    def refresh_data(self) -> str:
        """Bring the dataset up to date from its vendors, and say what came of it."""
        from alphasieve.tools.datasets.vendors.fetching import refresh

        name = str(self.request.data)
        addition = changed(self.settings, name, lambda home: refresh(name, home, self.progress))
        failed = (f"\n{what} was not refreshed: {cause}" for what, cause in addition.failed.items())
        return f"Refreshed {name}: {counted(addition.rows_added, 'new bar')}.{''.join(failed)}"

    def note(self, **changes: object) -> None:
        self.operation = self.operation.but(heartbeat=now(), **changes)
        if not self.store.operations.create(self.operation):
            # A worker that was overtaken must not undo the completion of the one that took over.
            self.store.operations.update(
                self.operation.id, lambda old: old if old.state == "completed" else self.operation
            )

    def complete(self, outcome: str, result_id: str) -> None:
        """`outcome` is one line on what came of it."""
        is_own = result_id.startswith(self.operation.id)
        self.note(
            state="completed", finished=now(), outcome=outcome, result=None if is_own else result_id
        )

    def pause(self, reason: str) -> None:
        """End it for now. A resumed run goes on from here."""
        self.note(state="interrupted", finished=now(), outcome=reason)

    @asynccontextmanager
    async def recorded(self) -> AsyncIterator[None]:
        """Record the start and any failure, and free the resources. The block calls `complete`."""

        async def note(**changes: object) -> None:
            await asyncio.to_thread(self.note, **changes)

        async with alive(self.store, self.settings.home, self.operation.id):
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
            finally:
                self.stop.set()
                await asyncio.to_thread(self.resources.close)


def _settled(store: Store, settings: Settings, request: Request, market: Market | None) -> Request:
    """With its defaults and paths written out, so that it means the same in any shell."""
    data = market.name if market else request.data
    if isinstance(request, ConfirmRequest) and request.experiment:
        context = find_trading_experiment(store, request.experiment).context
        request, data = request.but(engine=context.engine), data or context.dataset
    if data is None:
        unset = None if "data" in settings.model_fields_set else request.DEFAULT_DATA
        data = unset or settings.data
    request = request.but(data=anchored(data, settings), model=request.model or settings.model)
    if isinstance(request, CampaignRequest):
        least = request.min_cycles or (None if request.cycles else MIN_CYCLES)
        return request.but(cycles=request.cycles_wanted, min_cycles=least)
    return request


def _resumed(store: Store, settings: Settings, request: Request) -> Operation:
    """The operation that the request names, with the request's changes. None is ignored."""
    operation = store.operations.require(str(request.resume))
    if operation.task != request.task:
        remedy = Remedy(
            "Resume it with ", Command(f"{operation.task} --resume {operation.id}"), "."
        )
        if operation.task not in _RESUMABLE:
            remedy = Remedy("Run ", Command(operation.task), " again.")
        raise UsageError(f"{operation.id} is a {operation.task} operation.", remedy)
    given = request.model_dump(exclude={"resume"}, exclude_defaults=True)
    values = request.model_dump(mode="json")
    if request.data:
        values["data"] = anchored(request.data, settings)
    changes = {name: values[name] for name in given if values[name] != operation.request.get(name)}
    _check_changes(store, operation, changes)
    return operation.but(request=operation.request | changes)


def _check_changes(store: Store, operation: Operation, changes: dict[str, Any]) -> None:
    key = operation.id
    if fixed := changes.keys() - _PLACES - _STEERING:
        raise UsageError(
            f"{key} must go on as it began.",
            Remedy(
                "Its ",
                *_options(fixed),
                " cannot change. Leave that out, or start a new run. ",
                Command(f"operations show {key}"),
                " shows its request.",
            ),
        )
    campaign = store.campaigns.get(key)
    is_over = operation.state == "completed" or (campaign and campaign.ended_by)
    if is_over and (late := changes.keys() & _STEERING):
        raise UsageError(
            f"{key} has run its last cycle.",
            Remedy(
                "It is too late to change its ",
                *_options(late),
                ". Start a new run, which will learn from this one's experiments.",
            ),
        )
    if "cycles" in changes:
        last = max((experiment.cycle for experiment in store.experiments_of(key)), default=0)
        if changes["cycles"] < last:
            raise UsageError(
                f"{key} has stored cycle {last}.",
                Remedy("Give ", Option("cycles", str(last)), " or more."),
            )


def _options(names: set[str]) -> list[str | Option]:
    options = (name if name == "brief" else Option(name) for name in sorted(names))
    return [part for option in options for part in (" and ", option)][1:]
