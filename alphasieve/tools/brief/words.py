"""Cutting a brief into the words that the grammar reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from alphasieve.schemas.scenario import Environment
from alphasieve.tools.brief.symbols import SymbolFinder
from alphasieve.tools.brief.vocabulary import (
    ARTICLES,
    Atom,
    Sense,
    atoms_of,
    key_of,
    plain,
    spelling_of,
    vocabulary,
)

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"兩": 2}
_TENS = {"十": 10, "百": 100}
_METATRADER = re.compile(r"(?<![A-Za-z0-9])(?:[MH]\d{1,2}|D1|W1)(?![A-Za-z0-9])")
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d{1,2}[.)、])(?=\s)", re.MULTILINE)
_QUOTES = frozenset("\"'`“”「」『』")
_COMPARING = ("SIGN", "OVER", "CROSS", "TOUCH", "BREAKOUT")
_BETWEEN_SYMBOLS = ("AND", "OR", "COMMA", "SLASH")
_LONGEST_NUMBER = 12
_USUAL_BARS = {
    "m": ("m", "1 2 3 5 10 15 30 60"),
    "minute": ("m", "1 2 3 5 10 15 30 60"),
    "hour": ("h", "1 2 4"),
    "day": ("d", "1"),
    "week": ("w", "1"),
}
# A colon after these changes nothing: "stop: 2%".
_LABELS = (
    "STOP",
    "HOLD",
    "TIME_STOP",
    "SIZE",
    "RISK",
    "REBALANCE",
    "ROLE",
    "VOLATILITY_TARGET",
    "SPEED",
)
# Alone, 日線 is the daily chart and 月線 the 20-day average. After a number, they hold its unit.
_LINES = {"日": "day", "週": "week", "周": "week", "月": "month"}


@dataclass(frozen=True)
class Word:
    """One or more words of a brief that have one sense."""

    kind: str
    """A terminal of the grammar, or `UNKNOWN`."""
    meaning: str
    start: int
    end: int
    after: str = ""
    """The word before it, if that was passed over, as an article is."""
    note: str | None = None
    text: str = ""
    symbols: tuple[str, ...] = ()


def words_of(text: str, environment: Environment, finder: SymbolFinder) -> list[Word]:
    """The words that matter, in order. Whatever is not in the vocabulary is `UNKNOWN`."""
    text = _BULLET.sub(lambda bullet: " " * len(bullet[0]), plain(text))
    words: list[Word] = []
    passed = ""
    for word in _Scanner(text, environment, finder).words():
        previous = words[-1] if words else None
        if word.kind == "UNIT" and passed in ("a", "an"):
            words.append(
                Word("NUMBER", "1", text.lower().rindex(passed, 0, word.start), word.start)
            )
        if word.kind == "FILLER" or (word.kind == "STOCKS" and not _is_number(previous)):
            passed = word.text.lower()
        elif word.meaning == ":" and previous and previous.kind in _LABELS:
            continue
        elif previous and (halves := _apart(previous, word)):
            words += [replace(word, kind=kind, meaning=meaning) for kind, meaning in halves]
        elif previous and (joined := _joined(previous, word, words[-2:-1])):
            words[-1] = joined
        else:
            words.append(replace(word, after=passed))
            passed = ""
    words = _in_a_pairs_trade(_with_may_apart(_with_timeframes(words)))
    return _with_lists_joined(_with_codes(words, finder), environment.references)


def _is_number(word: Word | None) -> bool:
    return word is not None and word.kind in ("NUMBER", "PERCENT")


def _apart(previous: Word, word: Word) -> list[tuple[str, str]]:
    """The two words that one is, after a number or a unit: "5日線", "20-day high volume"."""
    if previous.kind == "NUMBER" and word.text[1:] in ("線", "线") and word.text[0] in _LINES:
        return [("UNIT", _LINES[word.text[0]]), ("AVERAGE", "sma")]
    if previous.kind == "UNIT" and word.text.lower() in ("high volume", "low volume"):
        return [("EDGE", "1" if word.meaning == "heavy_volume" else "-1"), ("VOLUME", "")]
    return []


def _joined(first: Word, second: Word, before: Sequence[Word]) -> Word | None:
    """The one word that two make, as a number and a percent sign do."""
    if first.kind == "NUMBER" and second.kind in ("SCALE", "MAGNITUDE"):
        value = f"{float(first.meaning) * float(second.meaning):.12g}"
        kind = "PERCENT" if second.kind == "SCALE" else "NUMBER"
        return replace(
            first, kind=kind, meaning=value, end=second.end, text=first.text + second.text
        )
    hour, _, minutes = first.meaning.partition(":")
    if first.kind in ("NUMBER", "TIME") and second.kind == "HALF_DAY" and hour.isdigit():
        time = f"{int(hour) % 12 + int(second.meaning):02}:{minutes or '00'}"
        return replace(first, kind="TIME", meaning=time, end=second.end)
    if first.kind == "DASH" and second.kind == "NUMBER" and first.end == second.start:
        is_range = before and _is_number(before[0]) and before[0].end == first.start
        if not is_range:
            return replace(second, meaning=f"-{second.meaning}", start=first.start)
    return None


def _with_timeframes(words: list[Word]) -> list[Word]:
    """Beside an indicator, "4h" is the length of the bars, while "14 hours" is its window."""
    for position in reversed(range(len(words) - 1)):
        count, unit = words[position], words[position + 1]
        bars = count.kind == "NUMBER" and unit.kind == "UNIT" and _USUAL_BARS.get(unit.meaning)
        beside = [
            word.kind
            for word in (
                *words[max(0, position - 1) : position],
                *words[position + 2 : position + 3],
            )
        ]
        is_indicated = "INDICATOR" in beside or ("AVERAGE" in beside and count.after == "on")
        if bars and is_indicated and count.meaning in bars[1].split():
            whole = replace(count, kind="TIMEFRAME", meaning=count.meaning + bars[0], end=unit.end)
            words[position : position + 2] = [whole]
    return words


def _with_may_apart(words: list[Word]) -> list[Word]:
    """In "buy in October, sell in May", the last words are an exit and no name."""
    if all(word.kind != "MONTH" for word in words):
        return words
    apart = []
    for word in words:
        if word.meaning == "sell_in_may":
            apart += [
                replace(word, kind="VERB", meaning="sell"),
                replace(word, kind="MONTH", meaning="5"),
            ]
        else:
            apart.append(word)
    return apart


def _in_a_pairs_trade(words: list[Word]) -> list[Word]:
    """There, "enter" and "exit" give levels of the spread. Elsewhere a hedge means nothing."""
    is_pair = any(word.meaning == "pairs_trade" for word in words)
    for position, word in enumerate(words):
        is_sigma = word.kind == "DEVIATION" or word.meaning == "zscore"
        if not is_pair and word.kind == "HEDGE":
            words[position] = replace(word, kind="UNKNOWN")
        elif is_pair and (is_sigma or word.text.lower() == "spread"):
            words[position] = replace(word, kind="SIGMA")
        elif is_pair and word.kind == "VERB" and word.meaning in ("enter", "exit"):
            role = "level" if word.meaning == "enter" else "exit_level"
            words[position] = replace(word, kind="LEG", meaning=role)
    return words


def _with_codes(words: list[Word], finder: SymbolFinder) -> list[Word]:
    """Tell codes such as 2330 from numbers."""
    kinds = ["", *(word.kind for word in words), ""]
    for position, word in enumerate(words):
        is_amount = kinds[position] in _COMPARING or kinds[position + 2] in ("UNIT", "LATE_SIGN")
        may_be_code = word.kind == "NUMBER" and not is_amount
        if may_be_code and (code := finder.code(word.text, word.start)):
            words[position] = replace(word, kind="SYMBOL", meaning=code)
    return words


def _with_lists_joined(words: list[Word], references: Sequence[str]) -> list[Word]:
    """A list of symbols is one word, however long it is. A reference such as VIX stands alone."""
    joined: list[Word] = []
    for word in words:
        kinds = [own.kind for own in joined[-3:]]
        gap = len(list(takewhile(_BETWEEN_SYMBOLS.__contains__, reversed(kinds))))
        is_listed = word.kind == "SYMBOL" and kinds[: len(kinds) - gap][-1:] == ["SYMBOL"]
        if is_listed and {word.meaning, joined[-1 - gap].meaning}.isdisjoint(references):
            del joined[len(joined) - gap :]
            first = joined.pop()
            word = replace(first, end=word.end, symbols=(*first.symbols, word.meaning))
        elif word.kind == "SYMBOL":
            word = replace(word, symbols=(word.meaning,))
        joined.append(word)
    return joined


class _Scanner:
    def __init__(self, text: str, environment: Environment, finder: SymbolFinder) -> None:
        self._text, self._finder, self._vocabulary = text, finder, vocabulary()
        self._atoms = atoms_of(text)
        self._keys = [key_of(atom.text) for atom in self._atoms]
        self._notes: dict[int, str] = {}
        own = (name for name in environment.fields if name != "volume" and atoms_of(name))
        self._fields = {spelling_of(name): Sense("FIELD", name) for name in own}
        self._beginnings = self._vocabulary.beginnings | {
            keys[:count] for keys in self._fields for count in range(1, len(keys) + 1)
        }

    def words(self) -> Iterator[Word]:
        self._respell()
        position = 0
        while position < len(self._atoms):
            start = self._atoms[position].start
            sense, end = self._word_at(position)
            notes = []
            while position < len(self._atoms) and self._atoms[position].start < end:
                notes.append(self._notes.get(position))
                position += 1
            yield Word(
                *sense, start, end, note=next(filter(None, notes), None), text=self._text[start:end]
            )

    def _respell(self) -> None:
        known = {key for keys in self._beginnings for key in keys}
        for position, atom in enumerate(self._atoms):
            is_strange = self._keys[position] not in known and atom.text.isalpha()
            if is_strange and (meant := self._vocabulary.respelled(atom.text)):
                self._keys[position] = key_of(meant)
                self._notes[position] = f'"{atom.text}" is read as "{meant}".'

    def _word_at(self, position: int) -> tuple[Sense, int]:
        """The sense of what starts at an atom, and where that ends in the text."""
        atom = self._atoms[position]
        sense, end = self._longest(position)
        named = self._finder.at(atom.start, end if sense else atom.start)
        if named:
            return Sense("SYMBOL", named[0]), named[1]
        if code := _METATRADER.match(self._text, atom.start):
            return Sense("TIMEFRAME", code[0][1:] + code[0][0].lower()), code.end()
        if self._text[atom.start : end] == "M":
            return Sense("UNIT", "month"), end  # a small m is a minute on intraday bars
        if sense:
            return sense, end
        if atom.text in _DIGITS or atom.text in _TENS:
            return self._chinese_number(position)
        return self._plain_sense(position), atom.end

    def _longest(self, position: int) -> tuple[Sense | None, int]:
        found, end, keys = None, 0, tuple[str, ...]()
        for index in range(position, len(self._atoms)):
            key = self._keys[index]
            if (*keys, key) in self._beginnings:
                keys = (*keys, key)
                # A bare word that the grammar needs, such as "open", is never a field of the data.
                sense = self._vocabulary.senses.get(keys)
                if not sense or sense.kind in ("FILLER", "UNKNOWN", "FIELD", "THEME"):
                    sense = self._fields.get(keys, sense)
                if sense:
                    found, end = sense, self._atoms[index].end
            elif not (keys and (key == "-" or key in ARTICLES)):
                break
        return found, end

    def _plain_sense(self, position: int) -> Sense:
        atom = self._atoms[position]
        if re.fullmatch(r"\d+:\d\d", atom.text):
            return Sense("TIME", atom.text.zfill(5))
        if re.fullmatch(r"[0-9.,]*[0-9]", atom.text) and len(atom.text) <= _LONGEST_NUMBER:
            is_decimal_comma = self._text[atom.end : atom.end + 1] == "%"
            return Sense("NUMBER", atom.text.replace(",", "." if is_decimal_comma else ""))
        if atom.text == "\n":
            return Sense("FULL_STOP", "")
        if atom.text == "-":
            return Sense("FILLER" if self._joins_words(position) else "DASH", "")
        is_idle = atom.text in ARTICLES or atom.text in _QUOTES or atom.text == "s"
        return Sense("FILLER" if is_idle else "UNKNOWN", "")

    def _joins_words(self, position: int) -> bool:
        """Whether a dash is the hyphen of "20-day" or "RSI-2", and no range, minus or pause."""
        if not 0 < position < len(self._atoms) - 1:
            return False
        before, dash, after = self._atoms[position - 1 : position + 2]
        if before.end != dash.start or dash.end != after.start:
            return False
        is_between_dates = {self._kind(position - 1), self._kind(position + 1)} <= {
            "MONTH",
            "WEEKDAY",
        }
        if _is_english(after):
            return not is_between_dates
        return _is_english(before) and self._kind(position - 1) not in _COMPARING

    def _kind(self, position: int) -> str:
        return self._vocabulary.senses.get((self._keys[position],), Sense("", "")).kind

    def _chinese_number(self, position: int) -> tuple[Sense, int]:
        is_percent = "".join(self._keys[position : position + 3]) == "百分之"
        total, digit, end = 0.0, 0.0, self._atoms[position].end
        for atom in self._atoms[position + 3 * is_percent :][:_LONGEST_NUMBER]:
            if atom.text in _TENS:
                total, digit = total + (digit or 1) * _TENS[atom.text], 0
            elif atom.text in _DIGITS and not digit:
                digit = _DIGITS[atom.text]
            elif is_percent and not total + digit and re.fullmatch(r"[0-9]+(\.[0-9]+)?", atom.text):
                digit = float(atom.text)
            else:
                break
            end = atom.end
        value = (total + digit) / (100 if is_percent else 1)
        return Sense("PERCENT" if is_percent else "NUMBER", f"{value:.12g}"), end


def _is_english(atom: Atom) -> bool:
    return atom.text.isascii() and atom.text[0].isalpha()
