"""OpenAI, and any server that speaks its Chat Completions API."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import openai
from google.adk.integrations.openai import OpenAILlm
from google.adk.models import BaseLlm

from alphasieve.agents.llm.failures import http_error, unreachable
from alphasieve.agents.models import Model


@asynccontextmanager
async def connect(model: Model) -> AsyncIterator[BaseLlm]:
    try:
        async with openai.AsyncOpenAI(api_key=model.key, max_retries=0, timeout=None) as client:
            _leave_out_nulls(client.chat.completions)
            yield OpenAILlm(model=model.id.removeprefix("openai:"), client=client)
    except openai.APIStatusError as error:
        raise http_error(model, error.status_code, error.body, error.response.headers) from None
    except openai.APIConnectionError as error:
        raise unreachable(model, error.__cause__ or error) from None


def _leave_out_nulls(completions: Any) -> None:
    """ADK sends `"tools": null` and the like, which Groq and some vLLM servers refuse."""
    create = completions.create
    completions.create = lambda **options: create(
        **{name: value for name, value in options.items() if value is not None}
    )
