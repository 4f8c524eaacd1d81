"""Claude, through the Anthropic API."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anthropic
from google.adk.models import BaseLlm
from google.adk.models.anthropic_llm import AnthropicLlm
from google.adk.models.llm_request import LlmRequest

from alphasieve.agents.llm.failures import http_error, unreachable
from alphasieve.agents.llm.models import Model


class _Claude(AnthropicLlm):
    def _build_anthropic_kwargs(
        self, llm_request: LlmRequest, *args: Any, **options: Any
    ) -> dict[str, Any]:
        """Ask for native structured output: ADK would force a tool call, which newer models refuse.

        The instruction is the same in every call of its kind, so it is marked for the cache.
        """
        request = super()._build_anthropic_kwargs(llm_request, *args, **options)
        cached = {"type": "text", "text": request["system"], "cache_control": {"type": "ephemeral"}}
        request["system"] = [cached]
        if schema := llm_request.config.response_json_schema:
            request["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        return request


@asynccontextmanager
async def connect(model: Model) -> AsyncIterator[BaseLlm]:
    bearer = model.key_variable == "ANTHROPIC_AUTH_TOKEN"
    client = anthropic.AsyncAnthropic(
        api_key=None if bearer else model.key,
        auth_token=model.key if bearer else None,
        max_retries=0,
        timeout=None,
    )
    try:
        async with client:
            yield _Claude(model=model.id, client=client)
    except anthropic.APIStatusError as error:
        raise http_error(model, error.status_code, error.body, error.response.headers) from None
    except anthropic.APIConnectionError as error:
        raise unreachable(model, error.__cause__ or error) from None
