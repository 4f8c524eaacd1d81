"""Gemini, through the Gemini API. It caches the shared start of prompts unasked."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from google.adk.models import BaseLlm
from google.adk.models.google_llm import Gemini
from google.genai import Client, errors, types

from alphasieve.agents.llm.failures import http_error, unreachable
from alphasieve.agents.models import Model


@asynccontextmanager
async def connect(model: Model) -> AsyncIterator[BaseLlm]:
    try:
        # Left to itself the SDK uses aiohttp if that is installed, and the errors would differ.
        async with httpx.AsyncClient() as transport:
            options = types.HttpOptions(httpx_async_client=transport)
            with Client(vertexai=False, api_key=model.key, http_options=options) as client:
                yield Gemini(model=model.id, client=client)
    except errors.APIError as error:
        raise http_error(model, error.code, error.details, error.response.headers) from None
    except httpx.TransportError as error:
        raise unreachable(model, error) from None
