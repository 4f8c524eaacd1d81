"""Where the heavy steps of any scenario run: on a thread here, or on a Dask cluster.

On a cluster the data is left once with the scheduler, and a job carries only its name. So a job
outlives the worker that had it, workers need no shared disk, and they never get sealed data.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, Protocol, TypeVar

from alphasieve.schemas.errors import ClusterError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.progress import Progress, unwatched

T = TypeVar("T")
Job = Callable[[Any, Progress], T]
"""Called with the data and a `Progress`. It holds small records only, since it may travel."""


_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 120  # for a cluster that has no worker
_POLL_SECONDS = 0.5
_CACHED = 2

_cache: dict[str, object] = {}
_fetching = Lock()


class Executor(Protocol):
    def __call__(self, job: Job[T], progress: Progress) -> T:
        """Run a job on the executor's data, and wait for it."""


@contextmanager
def executor_for(data: object, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:

        def here(job: Job[T], progress: Progress) -> T:
            return job(data, progress)

        yield here
        return

    with _on_cluster(data, scheduler) as executor:
        yield executor


@contextmanager
def _on_cluster(data: object, address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError as error:
        raise UsageError("A scheduler needs Dask. Install it: pip install '.[dask]'") from error
    try:
        client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}: {error}.",
            Remedy(
                "Start one with `dask scheduler`, or leave out ",
                Option("scheduler"),
                " to run here.",
            ),
        ) from error
    published = f"alphasieve-{secrets.token_hex(8)}"

    def run(job: Job[T], progress: Progress) -> T:
        future = client.submit(_on_worker, job, published, pure=False)
        while True:
            try:
                result: T = future.result(timeout=_POLL_SECONDS)
                return result
            except TimeoutError:
                progress(0, 1)
                _require_worker(client, address)
            except (distributed.CancelledError, distributed.KilledWorker) as error:
                raise ClusterError(
                    f"The cluster at {address} dropped a job: {error!r}. Check that its scheduler "
                    "is up and its workers have enough memory."
                ) from error

    with client:
        _require_worker(client, address)
        client.publish_dataset(data, name=published)
        try:
            yield run
        finally:
            if client.status == "running":
                client.unpublish_dataset(published)


def _require_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except (TimeoutError, OSError, RuntimeError) as error:
        raise ClusterError(
            f"The cluster at {address} has no worker. Start one with `dask worker {address}`."
        ) from error


def _on_worker(job: Job[T], published: str) -> T:
    import distributed

    with _fetching:
        if published not in _cache:
            if len(_cache) >= _CACHED:
                del _cache[next(iter(_cache))]
            _cache[published] = distributed.get_client().get_dataset(published)
        data = _cache[published]
    return job(data, unwatched)
