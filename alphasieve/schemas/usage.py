"""Tokens and money spent on language models."""

from typing import Literal

from pydantic import Field

from alphasieve.schemas.record import Instant, Keyed, Record

_CACHE_WRITE = 1.25  # times the input price; only Claude reports such tokens


class Price(Record):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(default=None, ge=0)
    """For input read from the provider's cache. Unset, it costs as much as other input."""

    def cost(self, *, fresh: int = 0, read: int = 0, written: int = 0, output: int = 0) -> float:
        """The cost of input that was fresh, read from the cache or written to it, and of output."""
        cached = self.input if self.cached is None else self.cached
        uncached = (fresh + written * _CACHE_WRITE) * self.input
        return (uncached + read * cached + output * self.output) / 1e6


class Usage(Record):
    calls: int
    input_tokens: int
    """Cached ones included."""
    cached_tokens: int
    output_tokens: int
    cost_usd: float | None
    """`None` if a model has no known price."""


class Spend(Keyed):
    """One call."""

    at: Instant
    day: str
    operation_id: str
    purpose: str
    """The experiment, or other result, that it was made for."""
    model: str
    usage: Usage
    state: Literal["open", "settled"] = "settled"
    held_usd: float = 0
    """While the call is open, the most that it can cost. Its usage is then still empty."""

    @property
    def usage_at_most(self) -> Usage:
        """A call that is still open counts as the most that it can cost."""
        return self.usage.but(cost_usd=self.held_usd) if self.held_usd else self.usage
