"""From a message to its reply. Whatever spends an opening, or money with no limit, asks first."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from alphasieve.schemas.chat import Conversation, Offer
from alphasieve.schemas.errors import AlphasieveError, NotFoundError, UsageError, explain
from alphasieve.schemas.remedies import for_chat
from alphasieve.schemas.requests import (
    MAX_BRIEF_CHARACTERS,
    is_json_request,
    read_json_request,
    read_request,
)
from alphasieve.schemas.watchlist_settings import read_watchlist_settings
from alphasieve.services.chat.analyses import audit, measure_factors
from alphasieve.services.chat.answers import answer, standing_of
from alphasieve.services.chat.files import describe_data, is_strategy_file, source_in
from alphasieve.services.chat.situation import Reply, Situation
from alphasieve.services.chat.studies import (
    NO_BUDGET,
    NOT_UNDERSTOOD,
    confirmation,
    follow_up,
    strategy_run,
    study,
    suggestion,
)
from alphasieve.tools.chat import phrases
from alphasieve.tools.chat.glossary import meaning_of, terms_in
from alphasieve.tools.chat.intents import (
    Audit,
    Choice,
    Confirm,
    Definition,
    Factors,
    FollowUp,
    Intent,
    Question,
    Remark,
    Study,
    Watchlist,
)
from alphasieve.tools.chat.routing import choices_in, route
from alphasieve.tools.reports.summaries import paragraphs, text

_WAITING = "A test on the holdout is waiting for your `yes`."
_ONLY_A_YES = "To have it run, say `yes`. Until then nothing is spent."
_DAY = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:+-]+)?")


def respond(message: str, attached: str | None, chat: Situation) -> tuple[Reply, Conversation]:
    """The reply, and what the chat remembers after it. `attached` is the path of an attachment."""
    if is_json_request(message):
        return _script(message, attached, chat)
    if len(message) > MAX_BRIEF_CHARACTERS:
        raise UsageError(
            f"The message has {len(message):,} characters, and the limit is "
            f"{MAX_BRIEF_CHARACTERS:,}. To send data or a strategy, attach it as a file."
        )
    choices, rest = choices_in(message)
    source, rest = _source(attached, rest, chat)
    intent = route(rest, has_choices=bool(source or choices))
    if isinstance(intent, Audit) or (source and _asks_for_audit(intent, source)):
        return _settled(audit(source, rest, chat), intent, chat)
    if source and is_strategy_file(source):
        chat = chat.choosing(choices)
        return _settled(strategy_run(source, intent, chat), intent, chat)
    if source and not attached and isinstance(intent, Question | Definition):
        about = intent.topic if isinstance(intent, Question) else None
        if about in (None, "data"):
            return _settled(Reply(describe_data(source, chat.settings)), intent, chat)
    is_talk = isinstance(intent, Study) and intent.tone == "talk"
    if is_talk or isinstance(intent, Question | Definition):  # these only mention what they name
        choices, source = {}, attached
    chat = chat.choosing(choices | ({"data": source} if source else {}))
    said = [f"The {name} is now {_shown(value)}." for name, value in choices.items()]
    if source and not (isinstance(intent, Question) and intent.topic == "data"):
        said += ["This is now the data of this chat:", describe_data(source, chat.settings)]
    try:
        reply = _reply(intent, chat)
    except NotFoundError as error:
        reply = Reply(explain(error, for_chat))
    except AlphasieveError as error:
        reply = Reply(error=error)
    if source and reply.text == NOT_UNDERSTOOD:
        reply = _reply(Choice(), chat)
    return _settled(replace(reply, text=paragraphs(*said, reply.text)), intent, chat)


def _source(attached: str | None, message: str, chat: Situation) -> tuple[str | None, str]:
    """The message may name its own attachment, which is no path on this machine."""
    if attached is None:
        return source_in(message, chat.settings)
    name = re.escape(re.split(r"[/\\]", attached)[-1])
    return attached, re.sub(rf"(?:\b(?:on|in|from|with) )?{name}", "", message)


def _asks_for_audit(intent: Intent, source: str) -> bool:
    """As in "is this luck?", with a file."""
    words = intent.text if isinstance(intent, Question) else ""
    return bool(re.search(phrases.AUDIT_QUESTION, words, re.IGNORECASE)) and Path(source).is_file()


def _script(message: str, attached: str | None, chat: Situation) -> tuple[Reply, Conversation]:
    request, said = read_json_request(message), ""
    if attached and is_strategy_file(attached):
        raise UsageError('Send a strategy file by itself, or put it in the request\'s "strategy".')
    if attached:
        if request.data:
            raise UsageError("The request names its data, and a file is attached. Give only one.")
        request, said = request.but(data=attached), describe_data(attached, chat.settings)
    # Research in JSON states all its conditions, and later briefs keep those.
    choices = {} if request.task in ("research", "campaign") else chat.conversation.choices
    conversation = chat.conversation.but(choices=choices, subject=None, offer=None)
    return Reply(said, request=request, may_open=True), conversation


def _reply(intent: Intent, chat: Situation) -> Reply:
    match intent:
        case Remark():
            return _on_remark(intent, chat)
        case Definition(terms):
            return Reply(paragraphs(*map(meaning_of, terms)))
        case Question():
            return _on_question(intent, chat)
        case Study():
            return study(intent, chat)
        case FollowUp(change):
            return follow_up(change, chat)
        case Confirm(words):
            offer = chat.conversation.offer
            is_a_yes = offer and offer.opens_holdout and not re.search(r"\d|best", words)
            return _accepted(chat) if is_a_yes else confirmation(words, chat)
        case Watchlist(words):
            return _watchlist(words, chat)
        case Choice():
            return Reply("Nothing was run. Send a brief, or `campaign`.")
        case Factors(formulas):
            return measure_factors(formulas, chat)
        case Audit(words):
            return audit(None, words, chat)


def _settled(reply: Reply, intent: Intent, chat: Situation) -> tuple[Reply, Conversation]:
    """An offer lapses with the next message, but one may ask about an opening before deciding."""
    conversation, offer = chat.conversation, chat.conversation.offer
    if chat.running and (reply.request or (reply.offer and reply.offer.request)):
        return Reply(f"Nothing new was started. {standing_of(chat.running, chat)}"), conversation
    if offer and offer.lifts_budget and (reply.request or reply.question):
        conversation = conversation.but(needs_no_budget=intent == Remark("yes"))
    if offer and not reply.offer:
        is_reading = isinstance(intent, Question | Definition) and not reply.question
        if intent == Remark("thanks"):
            reply = Reply(_ONLY_A_YES, offer=offer)
        elif isinstance(intent, Choice) and offer.lifts_budget and chat.may_pay:
            budget = {"budget": chat.budget}
            request = offer.request and offer.request | budget
            kept = offer.but(request=request, lifts_budget=False)
            reply = Reply(
                f"The budget is now {_shown(chat.budget)}. Run it? Say `yes`.", offer=kept
            )
        elif is_reading and offer.opens_holdout:
            reply = replace(reply, text=paragraphs(reply.text, _WAITING), offer=offer)
    subject = None if reply.request else reply.subject or conversation.subject
    return reply, conversation.but(offer=reply.offer, subject=subject)


def _on_remark(remark: Remark, chat: Situation) -> Reply:
    offer = chat.conversation.offer
    match remark.word:
        case "yes":
            return _accepted(chat)
        case "continue":
            return _resumed(chat)
        case "stop" if chat.running:
            return Reply("Stopping. Its results are kept, and `continue` goes on.", stops=True)
        case "stop" | "no" if offer and offer.opens_holdout:
            return Reply("The holdout stays sealed. To test later, say `open the holdout`.")
        case "stop" if not offer:
            return Reply("Nothing is running in this chat.")
        case "stop" | "no":
            return Reply(standing_of(chat.running, chat) if chat.running else "Nothing was run.")
        case "thanks":
            return Reply("Send a brief or a question when you are ready. `help` has examples.")


def _accepted(chat: Situation) -> Reply:
    offer = chat.conversation.offer
    if offer is None:
        return Reply("Nothing is waiting for a yes. Send a brief or a question, or say `help`.")
    request = read_request(offer.request) if offer.request else None
    return Reply(request=request, question=offer.question, may_open=offer.opens_holdout)


def _resumed(chat: Situation) -> Reply:
    offer, run = chat.conversation.offer, chat.running or chat.last_operation()
    if offer and not offer.opens_holdout:
        return Reply(_ONLY_A_YES, offer=offer)
    if run is None:
        return Reply("There is no run to continue. Send a brief, or `campaign`.")
    if not (run.state == "interrupted" or (run.state == "failed" and run.scenario)):
        return Reply(f"There is nothing to continue. {standing_of(run, chat)}")
    steering: Mapping[str, object] = {"task": run.task, "resume": run.id}
    campaign = chat.store.campaigns.get(run.id)
    if "budget" in chat.conversation.choices and not (campaign and campaign.ended_by):
        steering = {**steering, "budget": chat.budget}
    if chat.latest is None:
        question = f"This chat has no run. The latest elsewhere is the {run.task} {run.id}"
        about = f"on {text(str(run.request['data']))}, which has not finished"
        return Reply(
            f"{question} {about}. Go on with it? Say `yes`.", offer=Offer(request=steering)
        )
    return Reply(f"Going on with {run.id}.", request=read_request(steering))


def _on_question(question: Question, chat: Situation) -> Reply:
    stored = _stored_answer(question, chat)
    if not question.is_free or chat.assessor is None:
        return stored
    if chat.conditions.get("blind"):
        blind = "Research here is blind, so no question goes to the language model."
        return replace(stored, text=paragraphs(stored.text, blind))
    if chat.may_pay:
        return Reply(subject=stored.subject, question=question.text)
    price = f"I can put this question to {text(chat.assessor)}. {NO_BUDGET}"
    offer = Offer(question=question.text, lifts_budget=True)
    return replace(stored, text=paragraphs(stored.text * bool(question.topic), price), offer=offer)


def _stored_answer(question: Question, chat: Situation) -> Reply:
    if question.topic is None:
        meanings = map(meaning_of, terms_in(question.text))
        return Reply(paragraphs(suggestion(question.text, chat), *meanings))
    try:
        return answer(question.topic, question.text, chat)
    except AlphasieveError as error:
        return Reply(explain(error, for_chat))


def _watchlist(words: str, chat: Situation) -> Reply:
    """Only known exchanges are scanned, since one that fails stays in the day's list."""
    known, day = read_watchlist_settings({}).exchanges, _DAY.search(words)
    names = re.sub(phrases.WATCHLIST_FILLER, " ", _DAY.sub("", words), flags=re.IGNORECASE).split()
    exchanges = [phrases.EXCHANGE_NAMES.get(name.upper(), name.upper()) for name in names]
    if not exchanges:
        return _stored_answer(Question(words, "watchlist"), chat)
    if unknown := [name for name in exchanges if name not in known]:
        return Reply(
            f"No watchlist was built: I know no exchange called {text(' or '.join(unknown))}. Name "
            f"some of {', '.join(known)}, as in `watchlist for NASDAQ and TSX on 2020-03-16`."
        )
    data = chat.conversation.choices.get("data")
    request = {"exchanges": exchanges, "as_of": day and day[0], "data": data}
    return Reply(request=read_request(request))


def _shown(choice: object) -> str:
    return f"${choice:g}" if isinstance(choice, float) else text(str(choice))
