"""The table of models: what a name stands for, who serves it and what it costs."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec

from alphasieve.schemas.errors import LlmError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.settings import SEARCH, Settings
from alphasieve.schemas.usage import Price

# docs/llm.md says where the prices come from.
MODELS: dict[str, str | Price] = {
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "gemini": "gemini-3.8-flash",
    "claude-opus-5-6": Price(input=4, output=20, cached=0.20),
    "claude-opus-5-5": Price(input=4, output=20, cached=0.20),
    "claude-sonnet-5-6": Price(input=2, output=10, cached=0.10),
    "claude-sonnet-5-5": Price(input=2, output=10, cached=0.10),
    "claude-haiku-5-5": Price(input=0.10, output=0.50, cached=0.01),
    "gemini-3.8-flash": Price(input=1.50, output=7.50, cached=0.15),
}


@dataclass(frozen=True)
class Provider:
    ids: str
    """A pattern for the ids of its models."""
    key_variables: tuple[str, ...]
    """In the order in which its SDK reads them."""
    url_variable: str
    schema_option: str
    """Where in a request's config its ADK class looks for the reply's schema."""


CLAUDE = Provider(
    r"claude-[\w.@-]+",
    ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "ANTHROPIC_BASE_URL",
    "response_json_schema",
)
GEMINI = Provider(
    r"gemini-[\w.-]+",
    ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "GOOGLE_GEMINI_BASE_URL",
    "response_json_schema",
)
OPENAI = Provider(r"openai:\S.*", ("OPENAI_API_KEY",), "OPENAI_BASE_URL", "response_schema")


@dataclass(frozen=True)
class Model:
    id: str
    provider: Provider
    price: Price | None
    key_variable: str
    key: str = field(repr=False)


def model_named(name: str | None, settings: Settings, budget: float | None) -> Model | None:
    """`None` stands for the search, which needs no language model."""
    return None if name in (None, SEARCH) else choose_model(str(name), settings, budget)


def choose_model(name: str, settings: Settings, budget: float | None = None) -> Model:
    """The model that a user named, if it can be used."""
    table = MODELS | settings.models
    row = table.get(name.strip(), table.get(name.strip().lower()))
    model_id = row if isinstance(row, str) else name.strip()
    provider = next((p for p in (CLAUDE, GEMINI, OPENAI) if re.fullmatch(p.ids, model_id)), None)
    if provider is None:
        names = ", ".join(alias for alias, meant in table.items() if isinstance(meant, str))
        raise UsageError(
            f"There is no model {model_id!r}. Use search (no language model), {names}, a full id "
            "that starts with claude- or gemini-, or openai:NAME."
        )
    price = priced if isinstance(priced := table.get(model_id), Price) else None
    if price is None and {budget, settings.budget, settings.daily_cap} != {None}:
        raise UsageError(
            f"{model_id} has no known price, so it cannot be held to a budget or a daily cap. "
            "Give its price in US dollars for a million tokens, 0 if it is free: "
            f"""ALPHASIEVE_MODELS='{{"{model_id}": {{"input": 0, "output": 0}}}}'."""
        )
    model = Model(model_id, provider, price, *_key(model_id, provider))
    if provider is OPENAI and not find_spec("openai"):
        raise LlmError("openai:NAME needs an extra. Run: pip install 'alphasieve[openai]'")
    return model


def _key(model_id: str, provider: Provider) -> tuple[str, str]:
    for variable in provider.key_variables:
        if key := os.environ.get(variable, "").strip():
            # An HTTP client would refuse such a header with an error that quotes it.
            if not re.fullmatch(r"[ -~]+", key):
                raise LlmError(
                    f"{variable} holds a line break or a character outside ASCII, which no key "
                    "has. Copy the key again."
                )
            return variable, key
    local = " (to any text, for a local server that checks none)" if provider is OPENAI else ""
    raise LlmError(
        f"{model_id} needs a key. Set {' or '.join(provider.key_variables)}{local}.",
        Remedy("Or use ", Option("model", SEARCH), ", which needs none."),
    )
