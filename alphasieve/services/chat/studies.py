"""Research that is asked for in words: a brief, a follow-up, a strategy file or a confirmation."""

import re
from typing import Any

from alphasieve.holdout.market_seal import find_seal
from alphasieve.schemas.chat import Offer
from alphasieve.schemas.requests import CampaignRequest, Request, read_request
from alphasieve.schemas.settings import SEARCH
from alphasieve.services.chat.situation import Reply, Situation
from alphasieve.services.datasets import open_data
from alphasieve.services.queries import find_trading_experiment, holdout_tests
from alphasieve.tools.brief.reader import read_stops
from alphasieve.tools.chat.intents import Choice, Intent, Study
from alphasieve.tools.evidence.alpha import opening_level
from alphasieve.tools.reports.summaries import paragraphs, text
from alphasieve.tools.reports.verdicts import latest_test_text
from alphasieve.tools.strategy import load_strategy
from alphasieve.tools.text import chance


def study(asked: Study, chat: Situation) -> Reply:
    limits = {"cycles": asked.cycles, "minutes": asked.minutes}
    request = {**chat.conditions, "task": asked.task, "brief": asked.brief, **limits}
    return _started(read_request(request), chat)


def follow_up(change: str, chat: Situation) -> Reply:
    latest = chat.study
    if latest is None:
        return Reply("There is no research in this session to repeat. Send a brief first.")
    request: dict[str, Any] = {**latest.request, **chat.conditions, "resume": None}
    request["amendments"] = [*request.get("amendments", ()), *filter(None, [change])]
    exits = read_stops(change)
    if not exits or latest.state != "completed":
        return _started(read_request({**request, "strategy": None} if change else request), chat)
    strategy = find_trading_experiment(chat.store, latest.id).strategy
    changed = strategy.but(constraints=strategy.constraints.but(**exits))
    once = {"cycles": None, "minutes": None, "task": "research"}
    return _started(read_request({**request, **once, "strategy": changed}), chat)


def strategy_run(path: str, intent: Intent, chat: Situation) -> Reply:
    """A file that comes with a plain order runs at once. With any other words, it asks."""
    strategy = load_strategy(path)
    request = read_request({**chat.conditions, "strategy": strategy})
    if isinstance(intent, Study) and re.fullmatch(r"(?i)\w*(?: (?:it|this))?", intent.brief):
        return Reply(request=request)
    alone = "" if isinstance(intent, Choice) else " The rest of the message would not be used."
    question = f"Run {text(strategy.name)} on {text(chat.data)}?{alone} Say `yes`."
    return Reply(question, offer=_offer(request))


def confirmation(words: str, chat: Situation) -> Reply:
    """Announce a test on the holdout. Only a yes starts it."""
    key = chat.subject_of(words)
    experiment, run = find_trading_experiment(chat.store, key), chat.store.operations.get(key)
    if run and run.state != "completed":
        request = read_request({"task": run.task, "resume": run.id})
    else:
        request = read_request({"task": "confirm", "experiment": experiment.id})
    sealed = find_seal(chat.store, open_data(experiment.context.dataset, chat.settings))
    number = 1 + (len(sealed.openings) if sealed else 0)
    said = paragraphs(
        f"{text(experiment.strategy_name)} ({experiment.id}) is rated "
        f"{experiment.assessment.verdict}. "
        + text(latest_test_text(holdout_tests(chat.store, experiment))),
        f"A test spends opening {number} of the holdout, at {chance(opening_level(number))}. That "
        "cannot be undone, and each later test is stricter. Open the holdout? Say `yes` or `no`.",
    )
    return Reply(said, experiment.id, _offer(request).but(opens_holdout=True))


def suggestion(words: str, chat: Situation) -> str:
    """For a message that was not understood."""
    return (
        "I did not understand that, so nothing was run. Try a brief such as `RSI dips on SPX`, a "
        "question such as `why did it fail?`, or `help`. To have words taken as a brief, begin "
        "with `test:`."
    )


def _started(request: Request, chat: Situation) -> Reply:
    designer = request.model or chat.settings.model
    model = chat.assessor if designer == SEARCH else designer
    if isinstance(request, CampaignRequest) and model and not chat.may_pay:
        cycles = request.but(model=designer).cycles_wanted
        said = (
            f"This campaign calls {text(model)} in each of its {cycles} cycles. That costs money, "
            "and no budget is set. Say `yes` to do without one in this chat, or set one, as in "
            "`budget $5`."
        )
        return Reply(said, offer=_offer(request).but(lifts_budget=True))
    return Reply(request=request)


def _offer(request: Request) -> Offer:
    return Offer(request=request.model_dump(mode="json", exclude_unset=True))
