"""The headlines since the last close, classified by keyword."""

import re
from collections.abc import Collection

import numpy as np

from alphasieve.schemas.watchlist import CatalystDetail
from alphasieve.schemas.watchlist_settings import CatalystType
from alphasieve.tools.text import shortened
from alphasieve.tools.watchlist.context import ExchangeView

_KEPT = 3  # headlines a stock

# The first rule that matches wins, so that "Stocks to watch: earnings ahead" is a roundup and
# "Upgraded after earnings" an analyst's rating.
_RULES: dict[CatalystType, str] = {
    "Market_Roundup": r"\d+ (\w+ )?(stocks|etfs|biggest)|stocks (that|which|to watch|moving)|movers"
    r"|market update|earnings scheduled|week ahead|picks and pans|daily biotech pulse|52-week"
    r"|shares of (several|some|many)|companies are trading|top upgrades|options? alert",
    "Analyst_Rating": r"(up|down)grade[sd]?|price target|pt|(initiates|resumes) coverage"
    r"|(maintains|reiterates|reinstates|initiates) .*(buy|sell|hold|neutral|weight|perform)",
    "Merger": r"acquires?|acquired|acquisition|mergers?|merge|takeover|buyout|tender offer"
    r"|bid for|to buy \w+.* for \$\d+|spin-?off",
    "Regulatory": r"fda|phase (1|2|3|i{1,3})[ab]?|trial (results?|data)|topline|approv(al|es|ed)"
    r"|breakthrough therapy|orphan drug|clinical hold|recalls?",
    "Guidance": r"guidance|outlook|guides|(raises|cuts|lowers) .*forecast|profit warning"
    r"|(sees|expects|expecting) (q[1-4]|fy\d*)",
    "Earnings": r"earnings|eps|(q[1-4]|quarter|quarterly) (\w+ )?(results|sales|revenues?|profit"
    r"|loss)|(beats?|miss(es)?|tops) (\w+ )?(estimates?|expectations)",
    "Offering": r"(public|secondary|stock|share|equity|direct|notes) offering|private placement"
    r"|prices .*offering|convertible|buyback|repurchase|dividend|stock split",
    "Legal": r"lawsuit|sues|sued|settle(s|ment)|probe|investigation|subpoena|antitrust|fraud"
    r"|bankruptcy|chapter 11|class action|court",
    "Management": r"resigns?|steps? down|(names|appoints|new) .*(ceo|cfo)|layoffs?|activist",
    "Business": r"contract|partner(s|ship)|collaboration|agreement|launch(es)?|unveils?|awarded",
}
_PATTERNS = {kind: re.compile(rf"\b({rule})\b", re.IGNORECASE) for kind, rule in _RULES.items()}


def classify(headline: str) -> CatalystType:
    return next((kind for kind, rule in _PATTERNS.items() if rule.search(headline)), "Other")


def catalysts_of(view: ExchangeView, symbols: Collection[str]) -> dict[str, list[CatalystDetail]]:
    """For each symbol with news, its few strongest headlines, and the newest first among equals."""
    clock, news, scores = view.clock, view.market.news, view.settings.catalyst_scores
    since = max(len(clock.sessions) - 1 - view.settings.news_sessions, 0)
    is_recent = np.where(
        news.date_only, news.times >= clock.sessions[since], news.times >= clock.closes[since]
    )
    news = news.take(is_recent).known_by(clock.now, clock.today)
    found: dict[str, list[CatalystDetail]] = {}
    for row in reversed(range(len(news))):
        if news.symbols[row] in symbols:
            headline, time = shortened(news.headlines[row] or "", 300), str(news.times[row])
            found.setdefault(news.symbols[row], []).append(
                CatalystDetail(
                    type=classify(headline),
                    headline=headline,
                    source=news.sources[row] and shortened(news.sources[row], 60),
                    timestamp=time[:10] if news.date_only[row] else f"{time}+00:00",
                )
            )
    return {
        symbol: sorted(details, key=lambda detail: -scores[detail.type])[:_KEPT]
        for symbol, details in found.items()
    }
