"""Holding calls to language models to the budget and the daily cap."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from alphasieve.firestore.research_store import ResearchStore
from alphasieve.schemas.errors import BudgetError
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.settings import Settings
from alphasieve.schemas.usage import Spend, Usage

USUAL_TOKENS = 8_192
"""The first limit on a reply, thinking included. A budget must cover it, so it starts low."""
_GRACE_SECONDS = 10  # past the time-out: a call still open by then has lost its process


@dataclass(frozen=True)
class SpendingAccount:
    """Who pays for calls, and within which limits."""

    store: ResearchStore
    settings: Settings
    operation_id: str
    purpose: str
    budget: float | None = None

    def hold(self, model: str, most_usd: float | None) -> Spend | None:
        """Set aside the most that a call can cost, or raise `BudgetError`.

        `None` means that it depends on calls that are still open: ask again shortly. The hold is
        written before the others are read, so of two racing callers at least one sees both.
        """
        at = now()
        cost = None if most_usd is None else 0  # a model with no known price has no known cost
        spend = Spend(
            id=secrets.token_hex(12),
            at=at,
            day=at.date().isoformat(),
            operation_id=self.operation_id,
            purpose=self.purpose,
            model=model,
            usage=Usage(calls=1, input_tokens=0, cached_tokens=0, output_tokens=0, cost_usd=cost),
            state="open",
            held_usd=most_usd or 0,
        )
        self.store.spending.put(spend)
        fits = False
        try:
            fits = all(self._fits(spend, *limit) for limit in self._limits())
        finally:
            if not fits:
                self.release(spend)
        return spend if fits else None

    def settle(self, spend: Spend, usage: Usage | None) -> None:
        """A call whose usage is unknown, as after a time-out, counts as the most it could cost."""
        self.store.spending.put(
            spend.but(usage=usage or spend.usage_at_most, state="settled", held_usd=0)
        )

    def release(self, spend: Spend) -> None:
        """Forget a call that was not made, or that the provider turned away unbilled."""
        self.store.spending.delete(spend.id)

    def _limits(self) -> Iterator[tuple[str, float, str, Remedy]]:
        if (budget := self.settings.budget if self.budget is None else self.budget) is not None:
            yield "operation_id", budget, "budget", Remedy("Raise ", Option("budget"), ".")
        if self.settings.daily_cap is not None:
            remedy = Remedy("Raise ALPHASIEVE_DAILY_CAP, or wait for the next UTC day.")
            yield "day", self.settings.daily_cap, "daily cap", remedy

    def seconds_for(self, tokens: int) -> float:
        """How long a call may stay open. A reply is not streamed, so a long one needs more."""
        return self.settings.llm_timeout * max(1, tokens / USUAL_TOKENS)

    def _fits(self, spend: Spend, scope: str, limit: float, name: str, remedy: Remedy) -> bool:
        # Open calls are read first: one that settles meanwhile counts twice, and is never missed.
        others = [
            other
            for other in self.store.spending.find({"state": "open"})
            if other.id != spend.id and getattr(other, scope) == getattr(spend, scope)
        ]
        spent = self.store.spending.total("usage.cost_usd", {scope: getattr(spend, scope)})
        longest = self.seconds_for(self.settings.llm_max_tokens)
        oldest = spend.at - timedelta(seconds=longest + _GRACE_SECONDS)
        gone = spent + sum(other.held_usd for other in others if other.at < oldest)
        if gone + spend.held_usd > limit:
            raise BudgetError(
                f"The next call to {spend.model} could cost up to ${spend.held_usd:.4f}, and "
                f"${gone:.4f} of the {name} of ${limit:g} is spent.",
                remedy,
            )
        return spent + sum(other.held_usd for other in others) + spend.held_usd <= limit
