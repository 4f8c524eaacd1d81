"""`GET /health` and `POST /pubsub`."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from fastapi import FastAPI, HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from alphasieve.schemas.errors import TransientError
from alphasieve.server.pubsub import open_envelope
from alphasieve.server.tokens import PushTokens, TokenError
from alphasieve.server.worker import Worker

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 256 * 1024
MAX_DELIVERIES = 64
"""Those at work and those that wait for their turn. Each has a thread."""
_BODY_SECONDS = 10


def build_routes(worker: Worker, tokens: PushTokens | None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    threads = ThreadPoolExecutor(MAX_DELIVERIES, "delivery")
    places = asyncio.Semaphore(MAX_DELIVERIES)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """It asks nothing of the store, whose outage a restart would not mend."""
        return {"status": "ok"}

    @app.post("/pubsub")
    async def pubsub(request: Request) -> Response:
        # Any page in the operator's browser can post to loopback, and has to send this header.
        if "origin" in request.headers:
            raise _refusal(HTTPStatus.FORBIDDEN, "it comes from a web page")
        if tokens:
            await _authenticate(request, tokens)
        if places.locked():
            raise _refusal(HTTPStatus.TOO_MANY_REQUESTS, f"{MAX_DELIVERIES} are in hand already")
        async with places:
            message = open_envelope(await _body(request))
            status = await asyncio.wrap_future(threads.submit(worker.deliver, message))
        return Response(status_code=status)

    return app


async def _authenticate(request: Request, tokens: PushTokens) -> None:
    try:
        await asyncio.to_thread(tokens.verify, request.headers.get("authorization", ""))
    except TokenError as error:
        log.warning("Refused a push: %s.", error)
        # What was expected is for the log alone.
        raise HTTPException(HTTPStatus.UNAUTHORIZED, None, {"WWW-Authenticate": "Bearer"}) from None
    except TransientError as error:
        log.warning("%s", error)
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE) from None


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    too_large = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
                    raise _refusal(too_large, f"its body is over {MAX_BODY_BYTES:,} bytes")
    except (TimeoutError, ClientDisconnect):
        raise _refusal(HTTPStatus.REQUEST_TIMEOUT, "its body did not arrive whole") from None
    return bytes(body)


def _refusal(status: HTTPStatus, reason: str) -> HTTPException:
    log.warning("Refused a push: %s.", reason, extra={"status": status.value})
    return HTTPException(status, f"The push was refused: {reason}.")
