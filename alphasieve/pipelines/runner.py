"""Running one request through ADK's runner, for the command line, Python and the server."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from google.adk.events import Event
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, InMemorySessionService, Session
from google.genai import types

from alphasieve.agents.adk import text_of
from alphasieve.firestore.store import open_store
from alphasieve.pipelines.coordinator import build_app
from alphasieve.pipelines.dry_run import reading_of
from alphasieve.pipelines.task import Answer
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.campaign import CampaignResult, CompetitionResult
from alphasieve.schemas.errors import BriefError, StoreError, explain
from alphasieve.schemas.operation import ResearchResult
from alphasieve.schemas.remedies import Wording, for_terminal
from alphasieve.schemas.settings import read_settings
from alphasieve.services.operations import Run
from alphasieve.services.parsing import parse_request
from alphasieve.services.queries import campaign_result
from alphasieve.tools.reports.summaries import campaign_summary

Watcher = Callable[[str, str], None]
"""Called with the name of a step and what it has to say."""


@dataclass(frozen=True)
class Ending:
    result: Any
    """The task's own record. After an error its status is `failed`, or it is `None`."""
    summary: str | None = None
    error: Exception | None = None


async def run_request(
    task: str,
    options: Mapping[str, Any],
    *,
    wording: Wording = for_terminal,
    watch: Watcher | None = None,
    begun: Callable[[str], None] | None = None,
) -> Ending:
    """Parse a task's options, which may be files and tables, and run it. This does not raise.

    `begun` is told the operation's id, for a caller that may cancel the run.
    """
    started, run, partial = time.perf_counter(), None, None
    try:
        request, market = await asyncio.to_thread(parse_request, {**options, "task": task})
        settings = read_settings()
        with open_store(settings) as store:
            run = await asyncio.to_thread(Run, settings, store, request, market)
            if begun:
                begun(run.operation.id)
            try:
                answer = await carry_out(run, watch)
            except Exception as error:
                # A campaign that failed still lists the experiments that it stored.
                own = run.operation.id
                if not isinstance(error, StoreError) and (campaign := store.campaigns.get(own)):
                    partial = campaign_result(store, campaign)
                raise
            return Ending(answer.result, answer.summary)
    except Exception as error:  # noqa: BLE001
        failure: dict[str, Any] = {
            "status": "failed",
            "error": explain(error, wording),
            "duration_seconds": time.perf_counter() - started,
        }
        if isinstance(error, BriefError):
            failure["brief_reading"] = error.reading
        if partial:
            # A competition can reach its verdict, and then fail to write the submission.
            summary = campaign_summary(partial) if partial.verdict else None
            return Ending(partial.but(**failure), summary, error)
        key = run.operation.id if run and not options.get("dry_run") else None
        return Ending(_failed(task, key, failure), None, error)


def read_first(task: str, options: Mapping[str, Any]) -> BriefReading:
    """How the search designer would follow a request's brief. Nothing is stored."""
    request, market = parse_request({**options, "task": task})
    settings = read_settings()
    with open_store(settings) as store:
        return reading_of(Run(settings, store, request, market))


async def carry_out(run: Run, watch: Watcher | None = None) -> Answer:
    """Hand an operation to the coordinator. It raises the operation's error."""
    runner = Runner(app=build_app(run), session_service=_StateOnly(), auto_create_session=True)
    message = types.UserContent(run.request.task)
    events = runner.run_async(user_id="user", session_id="run", new_message=message)
    async with runner, aclosing(events):
        async for event in events:
            if isinstance(event.output, Answer):
                answer = event.output
            elif watch and event.author != runner.app_name and (text := text_of(event.content)):
                watch(event.author, text)
    return answer


class _StateOnly(InMemorySessionService):
    """Keeps no past events. Nobody reads them here, and each one would slow down the next."""

    async def append_event(self, session: Session, event: Event) -> Event:
        session.events.clear()
        return await BaseSessionService.append_event(self, session, event)


def _failed(task: str, key: str | None, failure: Mapping[str, Any]) -> object:
    if task == "watchlist":
        return None
    if task == "research":
        return ResearchResult(operation_id=key, **failure)
    return (CompetitionResult if task == "compete" else CampaignResult)(id=key, **failure)
