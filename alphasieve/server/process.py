"""The life of the server's process."""

import logging
import os
import socket
from types import FrameType
from typing import NoReturn

import uvicorn

from alphasieve.firestore.store import open_store
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.settings import read_settings
from alphasieve.server.admission import Admission
from alphasieve.server.logs import log_as_json
from alphasieve.server.pubsub import Topic
from alphasieve.server.routes import build_routes
from alphasieve.server.tokens import PushTokens
from alphasieve.server.worker import Limits, Worker

log = logging.getLogger(__name__)

_GRACE_SECONDS = 7
"""Cloud Run kills the process 10 seconds after SIGTERM."""


class Server(uvicorn.Server):
    def __init__(self, worker: Worker, tokens: PushTokens | None) -> None:
        routes = build_routes(worker, tokens)
        super().__init__(
            uvicorn.Config(routes, log_config=None, timeout_graceful_shutdown=_GRACE_SECONDS)
        )
        self._worker = worker

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop the work at once: uvicorn alone would wait for it to finish."""
        self.should_exit = True
        self._worker.closing.set()


def serve(
    host: str,
    port: int,
    tokens: PushTokens | None,
    models: frozenset[str],
    limits: Limits,
    topic: str | None,
) -> NoReturn:
    settings = read_settings()
    publish = Topic(topic).publish if topic else None
    # The store is opened only to fail now if its settings are wrong.
    with open_store(settings), _listener(host, port) as listener:
        log_as_json()
        paid = {settings.model, *models} - {"search"}
        if paid and settings.daily_cap is None:
            log.warning("Whoever can publish can spend without limit. Set ALPHASIEVE_DAILY_CAP.")
        server = Server(Worker(Admission(settings, models), limits, publish), tokens)
        log.info("Listening on %s port %d.", *listener.getsockname()[:2])
        server.run([listener])
        log.info("Stopped.")
        # A normal exit would wait for a thread that is deep in a computation or a dead connection.
        # Nothing is lost with it: what counts is in the store, and its lease runs out.
        os._exit(0)


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {host} port {port}: {error}. Choose another --host or --port."
        ) from error
