"""Claude, through the Anthropic API."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

import anthropic
from google.adk.models import BaseLlm
from google.adk.models.anthropic_llm import message_to_generate_content_response
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from pydantic import InstanceOf

from alphasieve.agents.adk import text_of
from alphasieve.agents.llm.failures import http_error, unreachable
from alphasieve.agents.models import Model


class _Claude(BaseLlm):
    """Asks for structured output. ADK's own class forces a tool call, which new models refuse."""

    client: InstanceOf[anthropic.AsyncAnthropic]

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        config = llm_request.config
        assert config.max_output_tokens  # noqa: S101
        schema = config.response_json_schema
        # The instruction is the same in every call of its kind, so it is marked for the cache.
        instruction = str(config.system_instruction)
        message = await self.client.messages.create(
            model=self.model,
            max_tokens=config.max_output_tokens,
            system=[{"type": "text", "text": instruction, "cache_control": {"type": "ephemeral"}}],
            messages=[
                {"role": "user", "content": [{"type": "text", "text": text_of(content)}]}
                for content in llm_request.contents
            ],
            output_config={"format": {"type": "json_schema", "schema": schema}}
            if schema
            else anthropic.omit,
        )
        yield message_to_generate_content_response(message)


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
