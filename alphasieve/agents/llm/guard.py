"""The guarded step, through which every question to a language model goes."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from google.adk.agents.invocation_context import InvocationContext
from google.adk.models.llm_response import LlmResponse
from google.genai.types import FinishReason
from pydantic import BaseModel, ValidationError

from alphasieve.agents.adk import Events, event
from alphasieve.agents.llm.budget import USUAL_TOKENS, SpendingAccount
from alphasieve.agents.llm.call import ModelCall
from alphasieve.agents.llm.failures import CallError, LlmOutageError
from alphasieve.agents.models import Model
from alphasieve.prompts import Prompt, render
from alphasieve.schemas.errors import LlmError
from alphasieve.tools.replies.reading import (
    UnusableReplyError,
    object_in,
    schema_of,
    without_thoughts,
)
from alphasieve.tools.text import counted

T = TypeVar("T")

SENT_BACK = "Sent back"

_LONGEST_WAIT = 60  # seconds
_MOST_PROBLEMS = 12
_PROBLEM_CHARACTERS = 600
_ECHOED_CHARACTERS = 6_000
_NOTE_CHARACTERS = 160
_ENDED = (None, FinishReason.STOP, FinishReason.FINISH_REASON_UNSPECIFIED)


@dataclass(frozen=True)
class Question(Generic[T]):
    agent: str
    """The name of the `LlmAgent` that asks it."""
    prompt: Prompt
    reply: type[BaseModel] | None
    """The schema that the provider is asked to follow. The reply is checked even so."""
    check: Callable[[dict[str, Any]], T]
    """Turns a reply into the answer, or raises `UnusableReplyError` or a `ValidationError`."""
    screen: Callable[[str], str] = str
    """Applied to all that is sent back to the model."""


class GuardedStep(Generic[T]):
    """Asks until a reply passes its check. `run` either sets `answer` or raises `LlmError`."""

    answer: T

    def __init__(
        self,
        model: Model,
        account: SpendingAccount,
        question: Question[T],
        most_calls: int | None = None,
    ) -> None:
        """`most_calls` caps the requests of every kind: the first, retries and repairs."""
        self._account, self._question, self._most_calls = account, question, most_calls
        self._settings = account.settings
        self._call = ModelCall(
            question.agent,
            model,
            question.prompt,
            schema_of(question.reply) if question.reply else None,
            min(USUAL_TOKENS, self._settings.llm_max_tokens),
        )
        self._calls = self._retries = self._repairs = 0

    async def run(self, ctx: InvocationContext) -> Events:
        """Yields a short line for each retry and repair, and never the reply itself."""
        while True:
            self._calls += 1
            try:
                response = await self._call.make(ctx, self._account)
            except CallError as error:
                note, seconds = self._retry(error)
                yield event(ctx, note)
                await asyncio.sleep(seconds)
                continue
            self._retries = 0
            try:
                self.answer = await asyncio.to_thread(self._read, response)
            except UnusableReplyError as error:
                yield event(ctx, self._repair(response, error.problems))
            else:
                return

    def _retry(self, error: CallError) -> tuple[str, float]:
        """What to tell the user and how long to wait, unless the error is final."""
        last = self._calls == self._most_calls
        if error.next_step == "drop_schema" and self._call.schema and not last:
            self._call = replace(self._call, schema=None)
            return f"{error} Asking without a schema; the reply is checked all the same.", 0
        if error.next_step != "retry":
            raise error
        if last or self._retries == self._settings.llm_retries or error.retry_after > _LONGEST_WAIT:
            wait = f"in {error.retry_after:g} seconds" if error.retry_after else "later"
            attempts = counted(self._retries + 1, "attempt")
            raise LlmOutageError(f"{error} Gave up after {attempts}; try again {wait}.") from error
        jitter = random.uniform(0.75, 1)  # noqa: S311
        backoff = min(self._settings.llm_backoff * 2**self._retries, _LONGEST_WAIT) * jitter
        seconds = max(backoff, error.retry_after)
        self._retries += 1
        return f"{error} Trying again in {seconds:.1f} s.", seconds

    def _read(self, response: LlmResponse) -> T:
        if response.finish_reason == FinishReason.MAX_TOKENS:
            raise UnusableReplyError(
                f"The reply was truncated at {self._call.max_tokens:,} tokens. Make it shorter."
            )
        # A prompt that Gemini blocks has an error code and no finish reason.
        ending = response.finish_reason or response.error_code
        if ending not in _ENDED:
            raise UnusableReplyError(f"The reply was refused ({getattr(ending, 'value', ending)}).")
        keys = self._question.reply.model_fields if self._question.reply else ()
        try:
            return self._question.check(object_in(_text(response), keys))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, f['loc']))}: {f['msg']}." for f in error.errors())
            raise UnusableReplyError(*faults) from error

    def _repair(self, response: LlmResponse, problems: tuple[str, ...]) -> str:
        """Prepare a call that asks for a better reply, or raise if no attempt is left."""
        question, most_tokens = self._question, self._settings.llm_max_tokens
        truncated = response.finish_reason == FinishReason.MAX_TOKENS
        listed = [problem[:_PROBLEM_CHARACTERS] for problem in problems[:_MOST_PROBLEMS]]
        if self._repairs == self._settings.llm_repairs or self._calls == self._most_calls:
            remedy = "Raise ALPHASIEVE_LLM_MAX_TOKENS" if truncated else "Try again"
            raise LlmError(
                f"{self._call.model.id} gave the {question.agent.replace('_', ' ')} no usable "
                f"reply in {counted(self._repairs + 1, 'attempt')}. The last:\n"
                + "".join(f"  {problem}\n" for problem in listed)
                + f"{remedy}, or name a more capable model."
            )
        self._repairs += 1
        # One message, not a conversation: Claude refuses earlier turns that were edited.
        feedback = render(
            "repair",
            reply="" if truncated else question.screen(_text(response))[:_ECHOED_CHARACTERS],
            problems=[question.screen(p)[:_PROBLEM_CHARACTERS] for p in problems[:_MOST_PROBLEMS]],
        )
        self._call = replace(
            self._call,
            prompt=replace(question.prompt, message=f"{question.prompt.message}\n\n{feedback}"),
            max_tokens=most_tokens if truncated else self._call.max_tokens,
        )
        more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        return f"{SENT_BACK}: {' '.join(listed[0].split())[:_NOTE_CHARACTERS]}{more}"


def _text(response: LlmResponse) -> str:
    parts = response.content.parts if response.content else None
    return without_thoughts("".join(part.text or "" for part in parts or () if not part.thought))
