"""The assessor in the chat: it answers a question from what it looks up, and stores nothing."""

import asyncio
from collections.abc import Callable
from typing import Any

from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.adk import Agent, Events, event
from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.agents.llm.guard import GuardedStep, Question
from alphasieve.agents.models import Model
from alphasieve.prompts import Prompt, render
from alphasieve.schemas.llm import AnswerReply, Lookup
from alphasieve.tools.replies.figure_check import FigureCheck
from alphasieve.tools.replies.reading import UnusableReplyError
from alphasieve.tools.reports.summaries import paragraphs, text
from alphasieve.tools.text import usage_text

_MOST_ROUNDS = 4
_MOST_LOOKUPS = 4  # in one round
_LONGEST_ANSWER = 3_000  # characters


class ChatAssessor(Agent[str]):
    """Its context is the question.

    Tools are asked for in the reply's JSON, so each round is one guarded call with any provider.
    """

    name: str = "chat_assessor"
    model: InstanceOf[Model]
    account: InstanceOf[SpendingAccount]
    look_up: Callable[[Lookup], str]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        found, reply = dict[str, str](), AnswerReply(lookups=[Lookup(tool="experiment")])
        for round_ in range(1, _MOST_ROUNDS + 1):
            for lookup in reply.lookups[:_MOST_LOOKUPS]:
                name = f"{lookup.tool} {lookup.argument[:80]}".strip()
                found[name] = await asyncio.to_thread(self.look_up, lookup)
            question = self._question(found, is_last=round_ == _MOST_ROUNDS)
            step = GuardedStep(self.model, self.account, question)
            async for progress in step.run(ctx):
                yield progress
            if (reply := step.answer).answer:
                break
        usage = await asyncio.to_thread(
            self.account.store.usage_of, {"purpose": self.account.purpose}
        )
        source = f"Answered by {self.model.id}{f' ({usage_text(usage)})' if usage else ''}."
        yield event(ctx, paragraphs(*map(text, [*reply.answer.splitlines(), source])))

    def _question(self, found: dict[str, str], *, is_last: bool) -> Question[AnswerReply]:
        # The question's own figures may be repeated, but do not count as results.
        message = render("chat_question", found=found, question=self.context, is_last=is_last)
        figures = FigureCheck.against("\n".join(found.values()), shown=message)

        def check(given: dict[str, Any]) -> AnswerReply:
            reply = AnswerReply.model_validate(given)
            if not reply.answer and (is_last or not reply.lookups):
                raise UnusableReplyError("answer: it is empty. Answer from what you were shown.")
            if len(reply.answer) > _LONGEST_ANSWER:
                raise UnusableReplyError(f"Keep the answer under {_LONGEST_ANSWER:,} characters.")
            if faults := list(figures.faults([reply.answer])):
                raise UnusableReplyError(*faults)
            return reply

        prompt = Prompt(render("chat_assessor", most_lookups=_MOST_LOOKUPS), message)
        return Question(self.name, prompt, AnswerReply, check)
