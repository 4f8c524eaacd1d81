"""Running one request through ADK's runner, for callers that are not ADK's own."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import aclosing
from typing import Any

from google.adk.apps import App
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from alphasieve.agents.events import text_of
from alphasieve.agents.state import OPERATION
from alphasieve.pipelines.coordinator import LATEST, CoordinatorAgent
from alphasieve.pipelines.operations import Ending
from alphasieve.services.parsing import request_from

Watcher = Callable[[str, str], None]
"""Called with the name of a step and what it has to say."""


def build_app(**options: Any) -> App:
    """Takes the coordinator's fields."""
    return App(name="alphasieve", root_agent=CoordinatorAgent(**options))


async def run_request(
    options: Mapping[str, Any],
    watch: Watcher | None = None,
    key: str | None = None,
    begun: Callable[[str], None] | None = None,
) -> Ending:
    """Takes a request's fields, with files and tables as users give them.

    It does not raise: the results are in the store, under the operation's id, which is `key`
    if one is given. `begun` is told that id, for a caller that may cancel the run.
    """
    started, operation_id, failure = time.perf_counter(), None, None
    try:
        request, market = await asyncio.to_thread(request_from, options)
        message = types.Content(role="user", parts=[types.Part(text=request.model_dump_json())])
        runner = Runner(
            app=build_app(market=market, operation_id=key),
            session_service=InMemorySessionService(),
            auto_create_session=True,
        )
        events = runner.run_async(user_id="user", session_id="run", new_message=message)
        async with runner, aclosing(events):
            async for event in events:
                if operation := event.actions.state_delta.get(OPERATION.key(LATEST)):
                    operation_id = operation["id"]
                    if begun:
                        begun(operation["id"])
                if watch and event.author != runner.app_name and (text := text_of(event.content)):
                    watch(event.author, text)
    except Exception as error:  # noqa: BLE001
        failure = error
    return Ending(operation_id, failure, time.perf_counter() - started)
