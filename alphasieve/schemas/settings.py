"""The `ALPHASIEVE_*` environment variables."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.usage import Price

_PREFIX = "ALPHASIEVE_"


SEARCH = "search"
"""The name that stands for no language model."""

ModelName = Annotated[
    str, AfterValidator(lambda name: SEARCH if name.strip().lower() == SEARCH else name.strip())
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("alphasieve", appauthor=False))
    store: Literal["sqlite", "firestore"] = "sqlite"
    bucket: str | None = None
    """The Cloud Storage bucket that holds files and datasets, with either store."""
    model: ModelName = SEARCH
    data: str = "sample"
    models: Annotated[dict[str, str | Price], NoDecode] = Field(default_factory=dict)
    """Rows that add to or replace those of the table of models: a name's id, or an id's price."""
    budget: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """US dollars for an operation that is given no budget of its own."""
    daily_cap: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """US dollars in a UTC day, over all the operations in the store."""
    llm_timeout: float = Field(default=180, gt=0, le=86_400)
    """Seconds to wait for a reply of up to 8,192 tokens. A longer one gets more in proportion."""
    llm_retries: int = Field(default=4, ge=0, le=20)
    llm_backoff: float = Field(default=1, ge=0, le=60)
    """Seconds before the first retry. Each further one waits twice as long."""
    llm_repairs: int = Field(default=3, ge=0, le=20)
    llm_max_tokens: int = Field(default=32_000, ge=1)

    @field_validator("models", mode="before")
    @classmethod
    def _table(cls, table: Any) -> Any:
        rows = json.loads(table) if isinstance(table, str) else table
        if not isinstance(rows, dict):
            return rows
        # Read before the union is tried, so that a fault in a price is reported as one.
        return {k: v if isinstance(v, str) else Price.model_validate(v) for k, v in rows.items()}

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()


def read_settings() -> Settings:
    """The settings as the environment has them now."""
    try:
        return Settings()
    except ValidationError as error:
        raise UsageError(
            " ".join(
                f"{_PREFIX}{str(fault['loc'][0]).upper()} is {fault['input']!r}: "
                f"{''.join(f'{key}: ' for key in fault['loc'][1:])}{fault['msg']}."
                for fault in error.errors()
            )
        ) from error
