"""The chat: what a message in plain words asks for, and the files that go with an answer."""

import asyncio
import re

from google.adk.agents.invocation_context import InvocationContext
from google.genai import types

from alphasieve.agents.adk import Events, event
from alphasieve.firestore.store import Store
from alphasieve.schemas.errors import AlphasieveError, UsageError, explain
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.remedies import for_chat
from alphasieve.schemas.requests import Request, read_message, read_request
from alphasieve.services.operations import Run
from alphasieve.services.queries import best_experiment, find_trading_experiment, holdout_tests
from alphasieve.tools.brief.reader import read_exits
from alphasieve.tools.reports.summaries import experiment_summary

HELP = """\
I design trading strategies, backtest them, and say whether an edge is real. You can write:

- **A brief**, for one strategy: `RSI dips on SPX, long only`
- **A campaign**, for many strategies and a verdict: `campaign of 40 cycles: mean reversion`
- **A follow-up**: `again with a 2% stop`, or `show the best so far`
- **A watchlist**: `watchlist for NASDAQ and TSX`
- **A request as JSON**, for every option: `{"task": "campaign", "data": "mine", "cycles": 40}`

Unless you name other data, research uses the S&P 500 and the NASDAQ Composite from 1999 to 2018. \
Add your own with `alphasieve data add FILE --name mine`."""

_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|howdy|greetings|good (?:morning|afternoon|evening)|there|alphasieve|help"
    r"|me|please|thanks?|thank you|what (?:can|do) you do|who are you|how (?:are you|does this work"
    r"|do i (?:start|use (?:this|you))))\b\W*)*",
    re.IGNORECASE,
)
_BEST = re.compile(
    r"(?:(?:show|what)\S* (?:me |is |was )?)?(?:the )?best(?: one| strategy| result)?"
    r"(?: so far)?\W*",
    re.IGNORECASE,
)
_AGAIN = re.compile(
    r"(?:(?:try|run|do|it|that|the|now) )*(?:again|same(?![- ]day)|once more)\b(.*)", re.I | re.S
)
_CAMPAIGN = re.compile(r"(?:(?:run|start) )?(?:a )?campaign\b[:,]?(.*)", re.IGNORECASE | re.DOTALL)
_WATCHLIST = re.compile(r"(?:(?:build|show|today's|the|a) )*watchlist\b(?: for|:)?(.*)", re.I)
_FILLER = re.compile(r"\b(?:again|and|but|with|an?|the|please)\b|\W", re.IGNORECASE)
_STUDIES = ("research", "campaign")
_CYCLES = re.compile(r"\b(?:(?:of|with|for|in) )?(\d{1,9}) cycles?\b[:,]?", re.IGNORECASE)
_CONDITIONS = (
    "data", "model", "assessor_model", "budget", "blind", "fee_bps", "slippage_bps", "costs",
    "capital", "gates", "bypass_gates", "engine", "engine_env", "engine_timeout",
)  # fmt: skip
"""What later briefs keep. A model must not outlast its budget, nor the data its costs."""


def followed(store: Store, *operations: Operation | None) -> Operation | None:
    """The first of these that is research and got as far as its data, as it now stands."""
    studies = (store.operations.get(o.id) for o in operations if o and o.task in _STUDIES)
    return next((study for study in studies if study and study.scenario), None)


def interpret(message: str, latest: Operation | None, store: Store) -> Request | str:
    """A request to run, or an answer that needs no run."""
    text = message.strip()
    if _GREETING.fullmatch(text.lstrip("/?-")):
        return HELP
    if _BEST.fullmatch(text):
        return _best(latest, store)
    if again := _AGAIN.fullmatch(text):
        return _again(again[1].strip(" ,."), latest, store)
    kept = {name: latest.request[name] for name in _CONDITIONS} if latest else {}
    if campaign := _CAMPAIGN.fullmatch(text):
        cycles = next(iter(_CYCLES.findall(campaign[1])), None)
        brief = _CYCLES.sub("", campaign[1]).strip(" ,")
        return read_request({**kept, "task": "campaign", "brief": brief, "cycles": cycles})
    if watchlist := _WATCHLIST.fullmatch(text):
        if exchanges := _FILLER.sub(" ", watchlist[1]).split():
            return read_request({"exchanges": exchanges})
        return "Name the exchanges, as in `watchlist for NASDAQ and TSX`."
    request = read_message(text)
    return request if text.startswith("{") else request.but(**kept)


def _best(latest: Operation | None, store: Store) -> str:
    if best := best_experiment(store, latest.id if latest else None):
        return experiment_summary(best, holdout_tests(store, best))
    return "No strategy has passed the gates with enough trades yet. Send a brief, or `campaign`."


def _again(change: str, latest: Operation | None, store: Store) -> Request:
    """A new stop or target goes on the very same strategy. Any other change joins the brief."""
    if latest is None:
        raise UsageError("There is no research in this session to repeat. Send a brief first.")
    request = {**latest.request, "resume": None}
    request["brief"] = ". ".join(
        str(part).rstrip(".") for part in (request["brief"], change) if part
    )
    exits, rest = read_exits(change)
    if not exits or _FILLER.sub("", rest) or latest.state != "completed":
        return read_request({**request, "strategy": None} if change else request)
    strategy = find_trading_experiment(store, latest.id).strategy
    changed = strategy.but(constraints=strategy.constraints.but(**exits))
    campaign_only = {"cycles": None, "minutes": None}
    return read_request({**request, **campaign_only, "task": "research", "strategy": changed})


async def attachments(ctx: InvocationContext, run: Run, key: str) -> Events:
    """The equity chart to show inline, and the report to download."""
    if ctx.artifact_service is None:
        return
    try:
        files = await asyncio.to_thread(_files, run, key)
    except AlphasieveError as error:
        cause = explain(error, for_chat)
        yield event(ctx, f"The results are stored, but no report could be made of them: {cause}")
        return
    session = ctx.session
    for name, part in files.items():
        version = await ctx.artifact_service.save_artifact(
            app_name=session.app_name,
            user_id=session.user_id,
            session_id=session.id,
            filename=name,
            artifact=part,
        )
        saved = event(ctx)
        saved.actions.artifact_delta[name] = version
        yield saved


def _files(run: Run, key: str) -> dict[str, types.Part]:
    from alphasieve.services.reports import build_report, equity_png

    chart = equity_png(run.store, key)
    report = build_report(run.store, run.settings, key, None).html.encode()
    files = {f"equity-{key}.png": (chart, "image/png"), f"report-{key}.html": (report, "text/html")}
    return {
        name: types.Part(inline_data=types.Blob(data=content, mime_type=kind, display_name=name))
        for name, (content, kind) in files.items()
        if content
    }
