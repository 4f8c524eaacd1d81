"""What a pushed request may ask for. Whoever can publish is not trusted as the operator is."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from alphasieve.schemas.errors import NotFoundError, UsageError
from alphasieve.schemas.requests import Request, read_request
from alphasieve.schemas.settings import Settings
from alphasieve.server.pubsub import Message
from alphasieve.services.datasets import data_home
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.datasets.sources import stored_as
from alphasieve.tools.datasets.storage import is_name
from alphasieve.tools.text import listing

# A field that requests gain later is refused until it is listed here. Before listing one, see that
# it cannot name a path, an address or a model.
_ANY_TASK = {"task", "data", "model", "budget", "refresh"}
_STUDY = _ANY_TASK | {"brief", "amendments", "strict", "assessor_model", "blind", "seed", "gates"}
_STUDY |= {"bypass_gates", "fee_bps", "slippage_bps", "costs", "capital"}
_STUDY |= {"validation_start", "holdout_start"}
_WATCHLIST_SETTINGS = {"settings", "min_gap", "min_volume", "min_price", "top"}
FIELDS = {
    "research": _STUDY | {"strategy", "dry_run"},
    "campaign": _STUDY | {"cycles", "minutes"},
    "watchlist": _ANY_TASK | {"exchanges", "as_of"} | _WATCHLIST_SETTINGS,
}

_OBJECT = TypeAdapter(dict[str, Any])
_SHOWN = 40


@dataclass(frozen=True)
class Admission:
    settings: Settings
    models: frozenset[str]
    """Those that the operator allows beside the default one and `search`."""

    def admit(self, message: Message) -> Request:
        # Unlike a caller's options, these are never read as files: gates or a strategy given as
        # text is simply of the wrong type.
        request = read_request(_fields_of(message))
        allowed = {"search", self.settings.model, *self.models}
        for model in (request.model, getattr(request, "assessor_model", None)):
            if model is not None and model not in allowed:
                raise UsageError(
                    f"This server does not use the model {model[:_SHOWN]!r}. Choose among "
                    f"{listing(sorted(allowed))}, or start it with --allow-model."
                )
        most = self.settings.budget
        if most is not None and request.budget is not None and request.budget > most:
            raise UsageError(
                f"The request's budget of ${request.budget:g} is above this server's ${most:g}. "
                "Ask for less, or start the server with a higher ALPHASIEVE_BUDGET."
            )
        if request.data is not None and request.data not in BUILT_IN:
            self._require_stored(request.data)
        return request

    def _require_stored(self, name: str) -> None:
        remedy = "Store the data with `alphasieve data add PATH --name NAME`, and give that name."
        if not is_name(name):
            # The value is not repeated: a URL may hold a password.
            raise UsageError(f"A pushed request names a dataset, never a path or a URL. {remedy}")
        if not stored_as(name, data_home(self.settings, name)):
            raise NotFoundError(f"There is no stored dataset {name!r}. {remedy}")


def _fields_of(message: Message) -> dict[str, Any]:
    if message.fault:
        raise UsageError(message.fault)
    try:
        given = _OBJECT.validate_json(message.data)
    except ValidationError as error:
        raise UsageError(
            f"The message's data is not a JSON object ({error.errors()[0]['msg']}). Send a request "
            'such as {"task": "research", "brief": "momentum"}.'
        ) from None
    fields = {name: value for name, value in given.items() if value is not None}
    task = str(fields.get("task", "watchlist" if "exchanges" in fields else "research"))
    if task not in FIELDS:
        raise UsageError(
            f"A pushed request cannot have the task {task[:_SHOWN]!r}. "
            f"The tasks are {', '.join(FIELDS)}."
        )
    if refused := sorted(repr(name[:_SHOWN]) for name in fields.keys() - FIELDS[task]):
        raise UsageError(
            f"A pushed {task} request cannot have {listing(refused)}. "
            f"Its fields are {', '.join(sorted(FIELDS[task]))}."
        )
    return fields
