"""The files that go with an answer: the equity chart to show inline, and the report."""

import asyncio
import base64
import html
from typing import Literal
from urllib.parse import quote

from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.genai import types

from alphasieve.agents.adk import Events, event
from alphasieve.atomic_write import write_file
from alphasieve.schemas.errors import AlphasieveError, explain
from alphasieve.schemas.keys import digest
from alphasieve.schemas.remedies import for_chat
from alphasieve.services.chat.situation import Page, Situation
from alphasieve.tools.reports.summaries import text

ReportLink = Literal["page", "download"]
"""ADK's own link to an HTML artifact saves it with no name, so a browser is given one of these."""

REPORTS = "/reports"
"""Where the server has the pages."""


async def show_files(
    ctx: InvocationContext, chat: Situation, key: str, link: ReportLink | None, *, asked: bool
) -> Events:
    """Outside a browser, a report that was `asked` for is written to the home."""
    if ctx.artifact_service is None and not asked:
        return
    try:
        chart, name, report = await asyncio.to_thread(_files, chat, key)
    except AlphasieveError as error:
        cause = explain(error, for_chat)
        yield event(ctx, f"The results are stored, but no report could be made of them: {cause}")
        return
    if chart and ctx.artifact_service:
        yield await _saved(ctx, f"equity-{key}.png", chart, "image/png")
    if ctx.artifact_service:
        saved = await _saved(ctx, f"report-{key}.html", report.encode(), "text/html")
        yield _linked(ctx, link, key, name, report) if link else saved
    if asked and not link:
        yield await _written(ctx, chat, name, report)


async def show_page(
    ctx: InvocationContext, chat: Situation, page: Page, link: ReportLink | None
) -> Event:
    """The server cannot build this page again, so a browser downloads it."""
    name = f"{page.kind}-{digest(page.html)[:8]}.html"
    if link:
        return _linked(ctx, "download", f"the {page.kind}", name, page.html)
    return await _written(ctx, chat, name, page.html)


async def _written(ctx: InvocationContext, chat: Situation, name: str, report: str) -> Event:
    path = chat.settings.home / "reports" / name
    await asyncio.to_thread(write_file, path, report)
    return event(ctx, f"The report is in {text(str(path))}")


def _files(chat: Situation, key: str) -> tuple[bytes | None, str, str]:
    from alphasieve.services.reports import build_report, equity_png, file_name

    report = build_report(chat.store, chat.settings, key)
    return equity_png(chat.store, key), f"report-{file_name(key)}", report.html


async def _saved(ctx: InvocationContext, name: str, content: bytes, kind: str) -> Event:
    assert ctx.artifact_service is not None  # noqa: S101
    session, saved = ctx.session, event(ctx)
    saved.actions.artifact_delta[name] = await ctx.artifact_service.save_artifact(
        app_name=session.app_name,
        user_id=session.user_id,
        session_id=session.id,
        filename=name,
        artifact=types.Part(
            inline_data=types.Blob(data=content, mime_type=kind, display_name=name)
        ),
    )
    return saved


def _linked(ctx: InvocationContext, link: ReportLink, key: str, name: str, report: str) -> Event:
    """The one tag that the chat is sent. `event` would disarm it."""
    if link == "page":
        verb, target = "Open", f'href="{REPORTS}/{quote(key, safe="")}" target="_blank"'
    else:
        content = base64.b64encode(report.encode()).decode()
        verb, target = "Download", f'download="{name}" href="data:text/html;base64,{content}"'
    anchor = f"<a {target}>{verb} the report on {html.escape(key)}</a>"
    return event(ctx).model_copy(update={"content": types.ModelContent(anchor)})
