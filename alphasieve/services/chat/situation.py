"""How a chat stands when a message arrives, and what can be replied to it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from alphasieve.firestore.store import Store
from alphasieve.schemas.chat import Conversation, Offer
from alphasieve.schemas.errors import AlphasieveError, NotFoundError
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.requests import Request
from alphasieve.schemas.settings import SEARCH, Settings
from alphasieve.services.journal import newest_operations
from alphasieve.services.liveness import as_it_stands
from alphasieve.services.queries import best_experiment

_CONDITIONS = (
    "data", "model", "assessor_model", "budget", "blind", "fee_bps", "slippage_bps", "costs",
    "capital", "gates", "bypass_gates", "engine", "engine_env", "engine_timeout",
)  # fmt: skip
"""What later briefs keep. A model must not outlast its budget, nor the data its costs."""
_ID = re.compile(r"\b\d{6}-[0-9a-f]{8}(?:-\d+)?\b", re.ASCII)
_CYCLE = re.compile(r"\bcycle (\d+)\b", re.IGNORECASE)
_BEST = re.compile(r"\bbest\b|最好|最佳", re.IGNORECASE)


class Page(NamedTuple):
    """A report that has no stored result behind it."""

    kind: str
    html: str


@dataclass(frozen=True)
class Reply:
    """What to say, and at most one thing to do after it."""

    text: str = ""
    subject: str | None = None
    """The id of the result that the text is about."""
    offer: Offer | None = None
    request: Request | None = None
    may_open: bool = False
    """The request may spend an opening without asking."""
    stops: bool = False
    question: str | None = None
    """For a language model to answer."""
    shows_files: bool = False
    """The subject's chart and report follow the text."""
    page: Page | None = None
    error: AlphasieveError | None = None
    """What the message asked for failed, but the choices that it made still hold."""


@dataclass(frozen=True)
class Situation:
    settings: Settings
    store: Store
    conversation: Conversation
    account: str
    """The id under which this chat's questions to a language model are paid for."""
    latest: Operation | None
    study: Operation | None
    """The latest research that got as far as its data. Follow-ups refer to it."""
    running: Operation | None = None
    is_attended: bool = True
    """Somebody is there to answer a question."""

    @property
    def conditions(self) -> dict[str, Any]:
        """The options that a request in words is given."""
        kept = {name: self.study.request[name] for name in _CONDITIONS} if self.study else {}
        chosen = self.conversation.choices
        return kept | ({"assessor_model": None} if "model" in chosen else {}) | chosen

    @property
    def data(self) -> str:
        return str(self.conditions.get("data") or self.settings.data)

    @property
    def assessor(self) -> str | None:
        """The name of the language model that assesses, if one was named."""
        named = self.conditions
        name = named.get("assessor_model") or named.get("model") or self.settings.model
        return None if name == SEARCH else str(name)

    @property
    def budget(self) -> float | None:
        budget: float | None = self.conditions.get("budget")
        return self.settings.budget if budget is None else budget

    @property
    def may_pay(self) -> bool:
        """Whether a limit on spending was stated, or the user has done without one."""
        has_limit = self.budget is not None or self.settings.daily_cap is not None
        return has_limit or self.conversation.needs_no_budget or not self.is_attended

    def choosing(self, choices: Mapping[str, object]) -> Self:
        chosen = {**self.conversation.choices, **choices}
        return replace(self, conversation=self.conversation.but(choices=chosen))

    def last_operation(self) -> Operation | None:
        """This chat's or, in a new chat, the store's."""
        return self.latest or next(newest_operations(self.store, self.settings.home), None)

    def subject_of(self, text: str) -> str:
        """The id of the run or the experiment that a message speaks of."""
        if key := _ID.search(text):
            return key[0]
        last = self.last_operation()
        if last is None:
            raise NotFoundError(
                "Nothing has been run yet. Send a brief, such as `RSI dips on SPX`."
            )
        if cycle := _CYCLE.search(text):
            return f"{(self.study or last).id}-{cycle[1]}"
        if _BEST.search(text) and (best := best_experiment(self.store, (self.study or last).id)):
            return best.id
        return self.conversation.subject or last.id


def as_stored(store: Store, settings: Settings, operation: Operation | None) -> Operation | None:
    """An operation that a chat remembers, as it stands now."""
    stored = store.operations.get(operation.id) if operation else None
    return as_it_stands(stored, settings.home) if stored else None


def followed(*operations: Operation | None) -> Operation | None:
    """The first of these that is research and got as far as its data."""
    studies = (o for o in operations if o and o.task in ("research", "campaign"))
    return next((study for study in studies if study.scenario), None)
