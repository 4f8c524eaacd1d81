"""One turn of the chat: a message is read, and what its reply calls for is done."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace

from google.adk.agents.invocation_context import InvocationContext
from google.adk.sessions.base_session_service import GetSessionConfig

from alphasieve.agents.adk import Events, event, text_of
from alphasieve.agents.models import choose_model
from alphasieve.agents.state import CONVERSATION, OPERATION, BranchState, Delta
from alphasieve.firestore.store import Store, open_store
from alphasieve.pipelines.chat.job import Job
from alphasieve.pipelines.chat.reports import ReportLink, show_files, show_page
from alphasieve.pipelines.dry_run import dry_run
from alphasieve.schemas.chat import Conversation, Offer
from alphasieve.schemas.errors import NotFoundError
from alphasieve.schemas.keys import digest
from alphasieve.schemas.requests import CampaignRequest, Request, ResearchRequest
from alphasieve.schemas.settings import Settings, read_settings
from alphasieve.services.chat.answers import standing_of
from alphasieve.services.chat.files import keep_attachments
from alphasieve.services.chat.lookups import Lookups
from alphasieve.services.chat.replies import respond
from alphasieve.services.chat.situation import Reply, Situation, as_stored, followed
from alphasieve.services.operations import Run
from alphasieve.services.queries import find_experiment
from alphasieve.tools.reports.summaries import paragraphs

# The branches of session state.
_CHAT = "chat"
_LATEST = "latest"
"""Its `OPERATION` slot holds the session's latest operation."""
_FOLLOWED = "followed"
"""This one holds the earlier operation that follow-ups refer to."""

_HOW_TO_STOP = "If you stop this campaign or reload the page, say `continue` to go on."

Work = Callable[[InvocationContext, Run], Events]


@dataclass(frozen=True)
class Chat:
    """How the chat is served, and the runs that its sessions have going."""

    keeps_going: bool = False
    """A failure is told and not raised, for a chat that an exception would end."""
    is_attended: bool = True
    report_link: ReportLink | None = None
    _jobs: dict[Job, str] = field(default_factory=dict, init=False)

    async def turn(self, ctx: InvocationContext, work: Work) -> Events:
        """`work` carries out a run."""
        settings = read_settings()
        for job in self._jobs_of(ctx):
            if job.task.cancelling():  # after a reload, "continue" must find it stopped
                await asyncio.wait([job.task])
        with open_store(settings) as store:
            chat = await asyncio.to_thread(self._situation, ctx, settings, store)
            reply, conversation = await asyncio.to_thread(_read, ctx, chat)
            chat = replace(chat, conversation=conversation)
            async with aclosing(self._act(ctx, chat, reply, work)) as events:
                async for said in events:
                    yield said

    async def _act(
        self, ctx: InvocationContext, chat: Situation, reply: Reply, work: Work
    ) -> Events:
        remembered = _remember(ctx, chat.conversation)
        if reply.request:
            running = self._run(ctx, chat, reply, reply.request, work, remembered)
            async with aclosing(running) as events:
                async for said in events:
                    yield said
            return
        if reply.text or remembered:
            yield event(ctx, reply.text, remembered)
        if reply.error:
            raise reply.error
        if reply.stops:
            for job in self._jobs_of(ctx):
                job.stop()
        if reply.shows_files and reply.subject:
            async for said in show_files(ctx, chat, reply.subject, self.report_link, asked=True):
                yield said
        if reply.page:
            yield await show_page(ctx, chat, reply.page, self.report_link)
        if reply.question:
            async for said in _consult(ctx, chat, reply.question):
                yield said

    async def _run(
        self,
        ctx: InvocationContext,
        chat: Situation,
        reply: Reply,
        request: Request,
        work: Work,
        remembered: Delta,
    ) -> Events:
        run = await asyncio.to_thread(Run, chat.settings, chat.store, request)
        run.may_open = reply.may_open
        if isinstance(request, ResearchRequest) and request.dry_run:
            plan = await asyncio.to_thread(dry_run, run)
            yield event(ctx, paragraphs(reply.text, plan.summary), remembered)
            return
        latest, earlier = (BranchState(ctx.session.state, name) for name in (_LATEST, _FOLLOWED))
        remembered |= earlier.write(OPERATION, chat.study) if chat.study else {}
        is_long = isinstance(request, CampaignRequest) and self.report_link and not request.resume
        said = paragraphs(reply.text, _HOW_TO_STOP if is_long else "")
        yield event(ctx, said, remembered | latest.write(OPERATION, run.operation))
        job = Job(ctx, run, lambda private: work(private, run))
        self._jobs[job] = _key(ctx)
        try:
            async for progress in job.events():
                yield progress
        finally:
            await _despite_cancelling(asyncio.create_task(self._end(ctx, chat, job)))
        if job.task.cancelled():
            yield event(ctx, await asyncio.to_thread(standing_of, run.operation, chat))
            return
        answer = job.task.result()
        await catch_up(ctx)
        delta = latest.write(OPERATION, run.operation)
        if answer.awaits_opening:
            offer = Offer(request={"task": request.task, "resume": run.operation.id})
            delta |= _remember(ctx, _recall(ctx).but(offer=offer.but(opens_holdout=True)))
            yield event(ctx, paragraphs(answer.summary, self._how_to_open(run)), delta)
            return
        yield event(ctx, answer.summary, delta)
        async for shown in show_files(ctx, chat, answer.result_id, self.report_link, asked=False):
            yield shown

    async def _end(self, ctx: InvocationContext, chat: Situation, job: Job) -> None:
        """If the page has gone, stop the run, and leave word for when the page is back."""
        was_left = not job.task.done()
        job.stop()
        try:
            if was_left:
                await catch_up(ctx)
                stopped = job.run.operation.but(state="interrupted")
                notice = event(ctx, await asyncio.to_thread(standing_of, stopped, chat))
                await ctx.session_service.append_event(ctx.session, notice)
        except Exception:
            logging.getLogger(__name__).exception("The chat was not told that its run stopped.")
        finally:
            await asyncio.wait([job.task])
            del self._jobs[job]

    def _how_to_open(self, run: Run) -> str:
        if self.is_attended:
            return "Open the holdout? Say `yes` or `no`."
        command = f"alphasieve {run.request.task} --resume {run.operation.id}"
        return (
            f"Nobody is here to say yes, so the holdout stays sealed. To open it, run `{command}`."
        )

    def _jobs_of(self, ctx: InvocationContext) -> list[Job]:
        return [job for job, key in list(self._jobs.items()) if key == _key(ctx)]

    def _situation(self, ctx: InvocationContext, settings: Settings, store: Store) -> Situation:
        latest, earlier = (
            as_stored(store, settings, BranchState(ctx.session.state, name).get(OPERATION))
            for name in (_LATEST, _FOLLOWED)
        )
        running = (job.run.operation for job in self._jobs_of(ctx) if not job.task.done())
        return Situation(
            settings,
            store,
            _recall(ctx),
            account=f"chat-{digest(_key(ctx))[:12]}",
            latest=latest,
            study=followed(latest, earlier),
            running=next(running, None),
            is_attended=self.is_attended,
        )


async def catch_up(ctx: InvocationContext) -> None:
    """Take in what other turns have stored. ADK refuses an event for a session that is stale."""
    session = ctx.session
    stored = await ctx.session_service.get_session(
        app_name=session.app_name,
        user_id=session.user_id,
        session_id=session.id,
        config=GetSessionConfig(num_recent_events=0),
    )
    if stored:
        session.state.update(stored.state)
        session.last_update_time = stored.last_update_time


def _read(ctx: InvocationContext, chat: Situation) -> tuple[Reply, Conversation]:
    parts = ctx.user_content.parts if ctx.user_content else None
    blobs = [part.inline_data for part in parts or () if part.inline_data]
    files = [(blob.display_name or "data", blob.data or b"") for blob in blobs]
    attached = keep_attachments(files, chat.settings) if files else None
    return respond(text_of(ctx.user_content), attached, chat)


async def _consult(ctx: InvocationContext, chat: Situation, question: str) -> Events:
    """All of a chat's questions are paid for from one budget."""
    from alphasieve.agents.llm.budget import SpendingAccount
    from alphasieve.agents.llm.chat_assessor import ChatAssessor

    def subject() -> str | None:
        with suppress(NotFoundError):
            return find_experiment(chat.store, chat.subject_of(question)).id
        return None

    store, purpose = chat.store.for_research, f"{chat.account}-{ctx.invocation_id}"
    assessor = ChatAssessor(
        model=choose_model(str(chat.assessor), chat.settings, chat.budget),
        account=SpendingAccount(store, chat.settings, chat.account, purpose, chat.budget),
        look_up=Lookups(store, await asyncio.to_thread(subject)),
    )
    async for said in assessor.given(question).run_async(ctx):
        yield said


def _key(ctx: InvocationContext) -> str:
    return f"{ctx.session.user_id}/{ctx.session.id}"


def _recall(ctx: InvocationContext) -> Conversation:
    return BranchState(ctx.session.state, _CHAT).get(CONVERSATION) or Conversation()


def _remember(ctx: InvocationContext, conversation: Conversation) -> Delta:
    state = BranchState(ctx.session.state, _CHAT)
    return {} if conversation == _recall(ctx) else state.write(CONVERSATION, conversation)


async def _despite_cancelling(task: asyncio.Task[None]) -> None:
    """ADK cancels a turn more than once, and its run must end before the store is closed."""
    while not task.done():
        with suppress(asyncio.CancelledError):
            await asyncio.wait([task])
    task.result()
