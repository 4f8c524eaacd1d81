"""Reading symbols, timeframes, indicators and other requests out of a brief in plain words."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from alphasieve.schemas.design import ParsedBrief
from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.scenario import Environment
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.brief import phrases
from alphasieve.tools.text import listing

_PERCENT = r"(\d+(?:\.\d+)?) ?%"
_STOP = r"stop(?:[ -]?loss)?|sl"
_TARGET = r"take[ -]?profit|(?:profit )?target|tp"
_PAIR = rf"(?:{phrases.CURRENCIES})[/_-]?(?:{phrases.CURRENCIES})"
_WORD = r"\^?[a-z0-9]+(?:[.=&_-][a-z0-9]+)*"
# A negation reaches over a few filler words and along a list: "don't use RSI or MACD".
_NEGATED = re.compile(
    rf"\b(?:{phrases.NEGATION})[ -]"
    r"(?:(?:use|using|trade|trading|train|want|need|any|an?|the|for) )*"
    r"(?:(?:\S+, )*\S+ (?:or|nor|and) )?$",
    re.IGNORECASE,
)
# After these, a word in small letters may be a ticker too.
_INTRODUCED = re.compile(r"\b(?:for|on|trade|trading|of) (?:\S+, )*(?:\S+ (?:and|or) )?$", re.I)
# "14-hour RSI" is a window, "hold for 4 hours" a duration, and "rebalance weekly" a schedule.
_BEFORE_NO_TIMEFRAME = re.compile(
    r"\b(?:hold\w*(?: \w+){0,3}|after|within|last|past|first|rebalanc\w+) $", re.IGNORECASE
)
_AFTER_NO_TIMEFRAME = re.compile(
    r" (?:rebalanc|revenue|return|loss|drawdown|hold|window|high|low)", re.I
)


@dataclass
class _Reader:
    """Finds phrases and blanks them out, so that no word is read twice."""

    brief: str
    rest: str
    tickers: tuple[str, ...]
    used: dict[int, str] = field(default_factory=dict)

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(rf"(?<![a-z0-9_^])(?:{pattern})(?![a-z0-9_])", self.rest, re.IGNORECASE)

    def take(self, match: re.Match[str]) -> bool:
        """Mark a phrase as used. False if the brief rules it out."""
        start, end = match.span()
        self.rest = self.rest[:start] + "\0" * (end - start) + self.rest[end:]
        negation = _NEGATED.search(self.before(match))
        self.used[start] = (negation[0] if negation else "") + self.brief[start:end]
        return negation is None

    def before(self, match: re.Match[str]) -> str:
        return self.brief[max(0, match.start() - 120) : match.start()]

    def choose(self, patterns: Mapping[str, str]) -> dict[str, bool]:
        """For each name whose pattern occurs, whether it is wanted."""
        return {
            name: self.take(match)
            for name, pattern in patterns.items()
            for match in self.find(pattern)
            # In "trade MA", MA is Mastercard.
            if not (match[0] in self.tickers and _INTRODUCED.search(self.before(match)))
        }

    def fraction(self, what: str) -> float | None:
        for match in self.find(rf"{_PERCENT} (?:{what})|(?:{what})(?: of| at|:)? {_PERCENT}"):
            self.take(match)
            return float(match[1] or match[2]) / 100
        return None


def read_brief(brief: str | None, environment: Environment, dataset: str) -> ParsedBrief:
    """Read what a brief asks for. It is an error to name a symbol that the data lacks."""
    text = " ".join((brief or "").split())
    reader = _Reader(text, text, environment.symbols)
    side = next(iter(reader.choose(phrases.SIDES)), None)
    stop_loss, take_profit = reader.fraction(_STOP), reader.fraction(_TARGET)
    timeframes = _timeframes(reader)
    indicators, themes = reader.choose(phrases.INDICATORS), reader.choose(phrases.THEMES)
    fields = reader.choose({name: _spelled(name) for name in environment.fields})
    kinds = reader.choose(phrases.MODEL_KINDS)
    model = [*kinds.values(), *reader.choose({"model": phrases.MODEL}).values()]
    simple = any(reader.choose({"simple": phrases.SIMPLE}).values())
    return ParsedBrief(
        symbols=_symbols(reader, environment, dataset),
        timeframes=timeframes,
        indicators=_wanted(indicators),
        themes=_wanted(themes),
        fields=_wanted(fields),
        unwanted=tuple(name for name, wanted in (indicators | themes).items() if not wanted),
        model=any(model) if model else None,
        model_kind=next(iter(_wanted(kinds)), None),
        side=side,
        simple=simple,
        stop_loss=stop_loss,
        take_profit=take_profit,
        words=tuple(dict.fromkeys(reader.used[start] for start in sorted(reader.used))),
    )


def read_exits(text: str) -> tuple[dict[str, float], str]:
    """Return the stop and the target that a text gives, and the rest of the text."""
    reader = _Reader(text, text, ())
    exits = {"stop_loss": reader.fraction(_STOP), "take_profit": reader.fraction(_TARGET)}
    return {name: size for name, size in exits.items() if size is not None}, reader.rest


def _wanted(choices: Mapping[str, bool]) -> tuple[str, ...]:
    return tuple(name for name, wanted in choices.items() if wanted)


def _spelled(name: str) -> str:
    return re.escape(name).replace("_", "[ _]")


def _timeframes(reader: _Reader) -> tuple[str, ...]:
    found = set()
    for match in reader.find(phrases.TIMEFRAME):
        if _BEFORE_NO_TIMEFRAME.search(reader.before(match)) or _AFTER_NO_TIMEFRAME.match(
            reader.brief, match.end()
        ):
            continue
        # MetaTrader puts the unit first: M5, H1.
        written = re.sub(r"^([a-z])(\d+)$", r"\2\1", match[0].lower())
        # "48 hours" is a span of time, not a bar.
        with suppress(UsageError):
            timeframe = Timeframe.parse(written)
            if reader.take(match):
                found.add(timeframe)
    return tuple(map(str, sorted(found)))


def _symbols(reader: _Reader, environment: Environment, dataset: str) -> tuple[str, ...]:
    known = {_key(symbol): symbol for symbol in (*environment.references, *environment.symbols)}
    # "RY" for RY.TO, and "EURUSD" for EURUSD=X.
    known = {_key(re.split("[.=]", symbol)[0]): symbol for symbol in known.values()} | known
    named: dict[str, bool] = {}
    for nickname, symbols in phrases.NICKNAMES.items():
        if symbol := next((s for s in symbols if s in environment.symbols), None):
            named |= reader.choose({symbol: nickname})
    missing = []
    for match in reader.find(f"{_PAIR}(?![.=]\\w)|{_WORD}"):
        symbol = known.get(_key(match[0]))
        if symbol and _stands_for(symbol, match, reader, environment):
            named[symbol] = reader.take(match)
        elif not symbol and _is_ticker(match, reader, environment) and reader.take(match):
            missing.append(match[0])
    if missing:
        raise DataError(
            f"The brief names {listing(missing)}, which {dataset} does not have before its "
            f"holdout. It has {listing(environment.symbols)}.",
            Remedy(
                "Name one of those, or pass other data with ",
                Option("data"),
                ". If a word in capitals is not a symbol, write it in small letters.",
            ),
        )
    if all(symbol in environment.references for symbol in named):
        return ()
    chosen = _wanted(named) or [symbol for symbol in environment.symbols if symbol not in named]
    return tuple(sorted(set(chosen) - set(environment.references)))


def _key(symbol: str) -> str:
    return re.sub(r"[/_^-]", "", symbol.upper())


def _stands_for(symbol: str, match: re.Match[str], reader: _Reader, among: Environment) -> bool:
    """Whether a word means a symbol. Some tickers are words too, such as A, ALL and LOW."""
    word = match[0]
    introduced = bool(_INTRODUCED.search(reader.before(match)))
    if word.upper() in phrases.NOT_TICKERS or len(word) == 1:
        next_word = reader.brief[match.end() :].split(" ")[1:2]
        ends_phrase = reader.brief[match.end() :][:1] != " " or next_word[0] in ("and", "or")
        return word == symbol and (introduced or ends_phrase)
    if word.isdigit():
        return introduced or not _is_year(word)
    return word == word.upper() or introduced or len(among.symbols) <= 20


def _is_ticker(match: re.Match[str], reader: _Reader, among: Environment) -> bool:
    word = match[0]
    if re.fullmatch(_PAIR, word, re.IGNORECASE):
        return True
    if re.fullmatch(r"\d{4,6}", word):
        return not _is_year(word) and any(symbol[:4].isdigit() for symbol in among.symbols)
    introduced = bool(_INTRODUCED.search(reader.before(match)))
    shouting = reader.brief.isupper() and " " in reader.brief
    return (
        bool(re.fullmatch(r"\^?[A-Z]{2,10}(?:[.=-][A-Z]{1,3})*|\d{4,6}\.[A-Z]{1,3}", word))
        and word not in phrases.NOT_TICKERS
        and (introduced or (len(word) <= 5 and not shouting))
    )


def _is_year(word: str) -> bool:
    return 1970 <= int(word) <= 2040
