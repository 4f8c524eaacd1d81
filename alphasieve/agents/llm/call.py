"""One request to a model: an ADK `LlmAgent`, run once and paid for."""

import asyncio
import json
import logging
import random
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass
from typing import Any

from google.adk.agents import LlmAgent, RunConfig
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.models import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.agents.llm.failures import CallError
from alphasieve.agents.models import CLAUDE, GEMINI, Model, Provider
from alphasieve.prompts import Prompt
from alphasieve.schemas.usage import Price, Spend, Usage

_FRAMING_TOKENS = 1_000  # roles, and the words in which a provider presents the schema
_POLL_SECONDS = (0.02, 0.2)  # drawn at random, so that two waiting calls do not collide for ever

# With no handler, Python prints a library's warnings and tracebacks on standard error.
for _library in ("google_adk", "google_genai"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


@dataclass(frozen=True)
class ModelCall:
    agent: str
    model: Model
    prompt: Prompt
    schema: dict[str, Any] | None
    max_tokens: int

    async def make(self, ctx: InvocationContext, account: SpendingAccount) -> LlmResponse:
        """Raises `BudgetError` before the request, or `CallError` after it."""
        spend = await self._hold(account)
        usage, billed = None, True
        try:
            response = await self._send(ctx, account.seconds_for(self.max_tokens))
            usage = _usage(response, self.model.price)
        except CallError as error:
            billed = error.maybe_billed
            raise
        finally:
            # Not on a thread: a cancelled task must still close its hold.
            if billed:
                account.settle(spend, usage)
            else:
                account.release(spend)
        return response

    async def _hold(self, account: SpendingAccount) -> Spend:
        text = self.prompt.instruction + self.prompt.message + json.dumps(self.schema)
        tokens = len(text.encode()) + _FRAMING_TOKENS  # no token is shorter than a byte
        price = self.model.price
        most = price.cost(written=tokens, output=self.max_tokens) if price else None
        while not (spend := await asyncio.to_thread(account.hold, self.model.id, most)):
            await asyncio.sleep(random.uniform(*_POLL_SECONDS))  # noqa: S311
        return spend

    async def _send(self, ctx: InvocationContext, seconds: float) -> LlmResponse:
        model = self.model
        # No streaming, and not ADK's limit on calls, which a long campaign would pass.
        config = (ctx.run_config or RunConfig()).model_copy(
            update={"streaming_mode": RunConfig().streaming_mode, "max_llm_calls": 0}
        )
        connect = await asyncio.to_thread(_connector, model.provider)
        try:
            async with connect(model) as llm, asyncio.timeout(seconds):
                events = self._agent(llm).run_async(ctx.model_copy(update={"run_config": config}))
                # The agent's events are kept back: a reply is not shown or stored unchecked.
                async with aclosing(events):
                    responses = [event async for event in events]
        except TimeoutError:
            raise CallError(
                f"{model.id} timed out: no reply in {seconds:g} seconds (ALPHASIEVE_LLM_TIMEOUT).",
                next_step="retry",
                maybe_billed=True,
            ) from None
        except (AttributeError, TypeError, ValueError) as error:
            # The SDKs pass on any body that comes with HTTP 200, such as a proxy's web page.
            raise CallError(
                f"The server for {model.id} did not answer in its API's format "
                f"({type(error).__name__}). Check {model.provider.url_variable}.",
                maybe_billed=True,
            ) from error
        return responses[-1] if responses else LlmResponse()

    def _agent(self, llm: BaseLlm) -> LlmAgent:
        def address(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
            # ADK would send the session's latest message, which is some other step's.
            llm_request.contents = [types.UserContent(self.prompt.message)]
            if self.schema:
                llm_request.config.response_mime_type = "application/json"
                setattr(llm_request.config, self.model.provider.schema_option, self.schema)

        return LlmAgent(
            name=self.agent,
            model=llm,
            # A callable, because ADK reads the braces of a string as variables.
            instruction=lambda _: self.prompt.instruction,
            include_contents="none",
            generate_content_config=types.GenerateContentConfig(max_output_tokens=self.max_tokens),
            before_model_callback=address,
        )


def _connector(provider: Provider) -> Callable[[Model], AbstractAsyncContextManager[BaseLlm]]:
    """What opens a client for one call. Importing a provider's SDK takes seconds."""
    if provider is CLAUDE:
        from alphasieve.agents.llm.claude import connect
    elif provider is GEMINI:
        from alphasieve.agents.llm.gemini import connect
    else:
        from alphasieve.agents.llm.openai_compatible import connect
    return connect


def _usage(response: LlmResponse, price: Price | None) -> Usage | None:
    counts = response.usage_metadata
    if counts is None or not counts.prompt_token_count:
        return None
    prompt, read = counts.prompt_token_count, counts.cached_content_token_count or 0
    written = response.cache_creation_token_count or 0
    # Providers differ on whether thinking is part of the reply's count; it is in every total.
    output = max((counts.total_token_count or 0) - prompt, counts.candidates_token_count or 0)
    fresh = max(prompt - read - written, 0)
    cost = price.cost(fresh=fresh, read=read, written=written, output=output) if price else None
    return Usage(
        calls=1, input_tokens=prompt, cached_tokens=read, output_tokens=output, cost_usd=cost
    )
