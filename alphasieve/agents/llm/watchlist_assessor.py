"""The assessor that asks a language model twice: about the regime, and about the candidates.

The model gives words and the types of headlines. Tickers, figures, scores and statuses are code's.
"""

import asyncio
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.adk import Events, event
from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.agents.llm.guard import GuardedStep, Question
from alphasieve.agents.models import Model
from alphasieve.agents.watchlist import RESULT, ExchangeAgent
from alphasieve.prompts import Prompt, render
from alphasieve.schemas.errors import LlmError
from alphasieve.schemas.llm import Reply
from alphasieve.schemas.watchlist import ExchangeAnalysisResult, StockCandidateObject
from alphasieve.schemas.watchlist_settings import CatalystType
from alphasieve.tools.replies.figure_check import FigureCheck
from alphasieve.tools.replies.reading import UnusableReplyError
from alphasieve.tools.text import listing, shortened
from alphasieve.tools.watchlist.ranking import ranked
from alphasieve.tools.watchlist.rendering import regime_line

_LONGEST = 400  # characters of a note or an explanation


class RegimeReply(Reply):
    note: str


class HeadlineReading(Reply):
    number: int
    type: CatalystType


class CandidateReading(Reply):
    code: str
    headlines: list[HeadlineReading]
    explanation: str


class CandidatesReply(Reply):
    candidates: list[CandidateReading]


class WatchlistAssessor(ExchangeAgent):
    """A call that fails is not repeated. The list then keeps code's reading, with a warning."""

    name: str = "assessor"
    model: InstanceOf[Model]
    account: InstanceOf[SpendingAccount]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.state(ctx)
        result = state[RESULT]
        askings = {"There is no note on the regime": self._about_regime}
        if result.candidate_list:
            askings["The headlines are classified by keyword"] = self._about_candidates
        for otherwise, question in askings.items():
            step = GuardedStep(self.model, self.account, question(result), most_calls=1)
            try:
                async for progress in step.run(ctx):
                    yield progress
                result = step.answer
            except LlmError as error:
                warning = shortened(" ".join(f"{otherwise}: {error}".split()), 1_000)
                result = result.but(warnings=(*result.warnings, warning))
        spent = {"purpose": self.account.purpose}
        result = result.but(usage=await asyncio.to_thread(self.account.store.usage_of, spent))
        line = f"{result.exchange}: headlines read by {result.assessor}"
        yield event(ctx, line, state.write(RESULT, result))

    def _about_regime(self, result: ExchangeAnalysisResult) -> Question[ExchangeAnalysisResult]:
        message = render("watchlist_day", result=result, regime=regime_line(result.market_regime))
        prompt = Prompt(render("watchlist_regime", longest=_LONGEST), message)
        return Question("regime_note", prompt, RegimeReply, partial(_noted, result, message))

    def _about_candidates(self, result: ExchangeAnalysisResult) -> Question[ExchangeAnalysisResult]:
        instruction = render("watchlist_candidates", longest=_LONGEST)
        message = "\n".join(map(_described, result.candidate_list))
        check = partial(_explained, result.but(assessor=self.model.id))
        return Question("catalyst_reader", Prompt(instruction, message), CandidatesReply, check)


def _noted(
    result: ExchangeAnalysisResult, shown: str, reply: dict[str, Any]
) -> ExchangeAnalysisResult:
    note = RegimeReply.model_validate(reply).note
    if faults := list(_faults(note, FigureCheck(shown, {}))):
        raise UnusableReplyError(*faults)
    return result.but(market_regime=result.market_regime.but(note=note))


def _explained(result: ExchangeAnalysisResult, reply: dict[str, Any]) -> ExchangeAnalysisResult:
    readings = {r.code: r for r in CandidatesReply.model_validate(reply).candidates}
    if readings.keys().isdisjoint(stock.code for stock in result.candidate_list):
        raise UnusableReplyError("The reply is about none of the candidates.")
    stocks = [
        _read(stock, readings[stock.code]) if stock.code in readings else stock
        for stock in result.candidate_list
    ]
    warnings = list(result.warnings)
    if unexplained := [stock.code for stock in stocks if stock.explanation is None]:
        warnings.append(
            f"{result.assessor} gave no explanation, or one with figures of its own, for "
            f"{listing(unexplained, 10)}."
        )
    return result.but(candidate_list=ranked(stocks, result.settings), warnings=warnings)


def _read(stock: StockCandidateObject, reading: CandidateReading) -> StockCandidateObject:
    types = {headline.number: headline.type for headline in reading.headlines}
    news = [
        catalyst.but(type=types.get(number, catalyst.type))
        for number, catalyst in enumerate(stock.catalyst_details, start=1)
    ]
    figures = FigureCheck(_described(stock), {"return": [stock.gap]})
    is_sound = not any(_faults(reading.explanation, figures))
    return stock.but(catalyst_details=news, explanation=reading.explanation if is_sound else None)


def _faults(text: str, figures: FigureCheck) -> Iterator[str]:
    if not 0 < len(text) <= _LONGEST:
        yield f"The text must have 1 to {_LONGEST} characters, and has {len(text):,}."
    yield from figures.faults([text])


def _described(stock: StockCandidateObject) -> str:
    """One line of JSON, so that no headline can pass for anything but a string."""
    facts = {
        "code": stock.code,
        "name": stock.name,
        "industry": stock.industry or stock.sector,
        "move": f"{stock.gap:+.1%}",
        "moved_in": stock.moved_in,
        "last_price": round(stock.last_price, 2),
        "relative_volume": stock.relative_volume and round(stock.relative_volume, 1),
        "cluster": stock.correlation_cluster_id,
        "headlines": [
            {"number": number, "text": catalyst.headline}
            for number, catalyst in enumerate(stock.catalyst_details, start=1)
        ],
    }
    return json.dumps(facts, ensure_ascii=False)
