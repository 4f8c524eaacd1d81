"""What a message in plain words asks for, given the session's latest research."""

import re

from alphasieve.firestore.store import Store
from alphasieve.pipelines.scenarios import summary_of
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.requests import Request, read_message, read_request
from alphasieve.schemas.trace import best_first
from alphasieve.services.signals import experiment_named
from alphasieve.tools.brief.reader import read_exits

HELP = """\
I design trading strategies, backtest them, and say whether an edge is real. You can write:

- **A brief**, for one strategy: `RSI dips on SPX, long only`
- **A campaign**, for many strategies and a verdict: `campaign of 40 cycles: mean reversion`
- **A follow-up**: `again with a 2% stop`, or `show the best so far`
- **A watchlist**: `watchlist for NASDAQ and TSX`
- **A request as JSON**, for every option: `{"task": "campaign", "data": "mine", "cycles": 40}`

Unless you name other data, research uses the S&P 500 and the NASDAQ Composite from 1999 to 2018. \
Add your own with `alphasieve data add FILE --name mine`."""

_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|howdy|greetings|good (?:morning|afternoon|evening)|there|alphasieve|help"
    r"|me|please|thanks?|thank you|what (?:can|do) you do|who are you|how (?:are you|does this work"
    r"|do i (?:start|use (?:this|you))))\b\W*)*",
    re.IGNORECASE,
)
_BEST = re.compile(
    r"(?:(?:show|what)\S* (?:me |is |was )?)?(?:the )?best(?: one| strategy| result)?"
    r"(?: so far)?\W*",
    re.IGNORECASE,
)
_AGAIN = re.compile(
    r"(?:(?:try|run|do|it|that|the|now) )*(?:again|same(?![- ]day)|once more)\b(.*)", re.I | re.S
)
_CAMPAIGN = re.compile(r"(?:(?:run|start) )?(?:a )?campaign\b[:,]?(.*)", re.IGNORECASE | re.DOTALL)
_WATCHLIST = re.compile(r"(?:(?:build|show|today's|the|a) )*watchlist\b(?: for|:)?(.*)", re.I)
_FILLER = re.compile(r"\b(?:again|and|but|with|an?|the|please)\b|\W", re.IGNORECASE)
_STUDIES = ("research", "campaign")
_CYCLES = re.compile(r"\b(?:(?:of|with|for|in) )?(\d{1,9}) cycles?\b[:,]?", re.IGNORECASE)
_CONDITIONS = (
    "data", "model", "assessor_model", "budget", "blind", "fee_bps", "slippage_bps", "gates",
    "bypass_gates", "engine", "engine_env", "engine_timeout",
)  # fmt: skip
"""What later briefs keep. A model must not outlast its budget, nor the data its costs."""
_CONSIDERED = 30


def followed(store: Store, *operations: Operation | None) -> Operation | None:
    """The first of these that is research and got as far as its data, as it now stands."""
    studies = (store.operations.get(o.id) for o in operations if o and o.task in _STUDIES)
    return next((study for study in studies if study and study.scenario), None)


def interpret(message: str, latest: Operation | None, store: Store) -> Request | str:
    """A request to run, or an answer that needs no run."""
    text = message.strip()
    if _GREETING.fullmatch(text.lstrip("/?-")):
        return HELP
    if _BEST.fullmatch(text):
        return _best(latest, store)
    if again := _AGAIN.fullmatch(text):
        return _again(again[1].strip(" ,."), latest, store)
    kept = {name: latest.request[name] for name in _CONDITIONS} if latest else {}
    if campaign := _CAMPAIGN.fullmatch(text):
        cycles = next(iter(_CYCLES.findall(campaign[1])), None)
        brief = _CYCLES.sub("", campaign[1]).strip(" ,")
        return read_request({**kept, "task": "campaign", "brief": brief, "cycles": cycles})
    if watchlist := _WATCHLIST.fullmatch(text):
        if exchanges := _FILLER.sub(" ", watchlist[1]).split():
            return read_request({"exchanges": exchanges})
        return "Name the exchanges, as in `watchlist for NASDAQ and TSX`."
    request = read_message(text)
    return request if text.startswith("{") else request.but(**kept)


def _best(latest: Operation | None, store: Store) -> str:
    """On the data of the session's latest experiment, or else of the store's."""
    recent = store.any_experiments_of(latest.id) if latest else []
    recent = recent or store.any_experiments.find(order_by="timestamp", descending=True, limit=1)
    if recent:
        same_data = {"context.seal": recent[0].context.seal}
        top = store.any_experiments.find(
            same_data, order_by="score", descending=True, limit=_CONSIDERED
        )
        for experiment in best_first(top):
            return summary_of(experiment)
    return "No strategy has passed the gates with enough trades yet. Send a brief, or `campaign`."


def _again(change: str, latest: Operation | None, store: Store) -> Request:
    """A new stop or target goes on the very same strategy. Any other change joins the brief."""
    if latest is None:
        raise UsageError("There is no research in this session to repeat. Send a brief first.")
    request = {**latest.request, "resume": None}
    request["brief"] = ". ".join(
        str(part).rstrip(".") for part in (request["brief"], change) if part
    )
    exits, rest = read_exits(change)
    if not exits or _FILLER.sub("", rest) or latest.state != "completed":
        return read_request({**request, "strategy": None} if change else request)
    strategy = experiment_named(store, latest.id).strategy
    changed = strategy.but(constraints=strategy.constraints.but(**exits))
    campaign_only = {"cycles": None, "minutes": None}
    return read_request({**request, **campaign_only, "task": "research", "strategy": changed})
