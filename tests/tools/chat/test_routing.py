from pathlib import Path

import pytest

from alphasieve.tools.chat import glossary, phrases
from alphasieve.tools.chat.intents import (
    Audit,
    Confirm,
    Definition,
    Factors,
    FollowUp,
    Question,
    Remark,
    Study,
    Watchlist,
)
from alphasieve.tools.chat.routing import choices_in, route

TOPICS = {
    "help": "help|Hi there!|hello, what can you do?|/help|?|how do I start|你好|你能做什麼",
    "status": "campaign status|is it done yet?|how far along is the campaign|progress|跑完了嗎",
    "why": "why did it fail?|why|what went wrong|is that any good?|is it overfit|為什麼失敗",
    "best": "show the best so far|best|what's the best one?|leaderboard|目前最好的是哪個",
    "result": "how did it do?|what was the Sharpe?|results|what is the verdict?|結果如何",
    "rules": "show me the rules|what parameters did it choose|explain the strategy|規則是什麼",
    "holdings": "what would it hold?|what should I buy today|positions|它會持有什麼",
    "report": "show me the report|report|can you open the report?|ok, report please|给我看报告",
    "chart": "plot the equity curve|chart",
    "data": "what data do I have?|list datasets|which symbols are there|我有哪些資料",
    "tried": "what have we tried?|history|list my experiments|試過哪些策略",
    "trials": "how many trials have I used?|when does the holdout start|any openings left?",
    "spending": "how much have I spent?|what did that cost me|花了多少錢",
    "costs": "what fees are assumed?|does it include slippage",
    "next": "what should I try next?|any ideas|下一步怎麼做",
}
WORDS = {
    "yes": "yes|Yes please|y|go ahead|yes, open it|是的|確認",
    "no": "no|no thanks|not yet|don't run anything|do not open the holdout|不要|先不要跑",
    "stop": "stop|STOP!|please stop the campaign|cancel|停止",
    "continue": "continue|go on|ok, continue|resume the campaign|繼續",
    "thanks": "ok|OK thanks|thank you very much|got it|hmm|好的|谢谢",
}


def cases(table):
    return [(message, key) for key, messages in table.items() for message in messages.split("|")]


def test_questions_find_their_topics():
    assert [(m, getattr(route(m), "topic", route(m))) for m, _ in cases(TOPICS)] == cases(TOPICS)


def test_words_that_steer():
    assert [(m, route(m)) for m, _ in cases(WORDS)] == [(m, Remark(w)) for m, w in cases(WORDS)]


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("what does alpha Sharpe mean?", Definition(("Alpha Sharpe",))),
        ("what's an opening", Definition(("Opening",))),
        ("difference between the seal and the holdout?", Definition(("Holdout", "Seal"))),
        ("what is RSI?", Definition(("rsi",))),
        ("夏普是什麼意思", Definition(("Sharpe ratio",))),
        ("Same-day reversal", Study("Same-day reversal")),
        ("When RSI(2) < 10, buy", Study("When RSI(2) < 10, buy")),
        ("stop loss 5%, breakouts", Study("stop loss 5%, breakouts")),
        ("could you please test RSI dips?", Study("test RSI dips", tone="order")),
        ("test: is it a dip?", Study("is it a dip?", tone="marked")),
        ("campaign", Study("", "campaign", tone="marked")),
        ("campaign of 40 cycles: trend", Study("trend", "campaign", 40, tone="marked")),
        ("run 12 cycles of breakouts", Study("breakouts", "campaign", 12, tone="order")),
        ("start a campaign for 5 minutes", Study("", "campaign", minutes=5, tone="marked")),
        ("research this file", Study("", tone="marked")),
        ("again", FollowUp("")),
        ("do it again, short only", FollowUp("short only")),
        ("without the stop", FollowUp("without the stop")),
        ("now on the NASDAQ instead", FollowUp("on the NASDAQ instead")),
        ("再跑一次，只做空", FollowUp("只做空")),
        ("test it on the holdout", Confirm("test it on the holdout")),
        ("show today's watchlist for TSX", Watchlist(" for TSX")),
        ("measure the factor -returns(close, 5)", Factors(("-returns(close, 5)",))),
        ("factors: rank(volume); library", Factors(("rank(volume)", "library"))),
        ("factor momentum, monthly", Study("factor momentum, monthly")),
        ("can you audit this?", Audit("audit this")),
        ("what if it held for 10 days?", Question("what if it held for 10 days?", None)),
        ("does momentum work?", Question("does momentum work?", None, is_free=True)),
        ("I like momentum", Study("I like momentum", tone="talk")),
        ("the campaign was useless", Study("the campaign was useless", tone="talk")),
        ("campaign looks good", Study("campaign looks good", tone="talk")),
    ],
)
def test_intents(message, intent):
    assert route(message) == intent


def test_a_budget_and_a_model_are_cut_from_a_brief():
    chosen = choices_in("campaign using sonnet with a budget of $2.50: dips with a risk budget 5%")
    assert chosen == ({"budget": 2.5, "model": "sonnet"}, "campaign : dips with a risk budget 5%")


def test_the_package_has_the_manuals_glossary():
    manual = Path(__file__).parents[3] / "docs" / "glossary.md"
    shipped = Path(glossary.__file__).with_suffix(".md")
    assert shipped.read_bytes() == manual.read_bytes(), f"Copy {manual} to {shipped}."
    assert set(phrases.TERMS) <= set(glossary.glossary())
    assert not any("](" in meaning for meaning in glossary.glossary().values())
