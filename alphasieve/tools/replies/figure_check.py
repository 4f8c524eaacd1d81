"""Finding the figures in an assessor's text that the results do not bear out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

_NUMBER = re.compile(
    r"(?<![A-Za-z0-9_.])(?P<sign>(?<![%)])[-−–+])?(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))"
    r"(?P<decimals>\.\d+)?(?P<percent> ?(?:%|per ?cent\b))?"
)
# The words for each kind of result.
_MEASURES = {
    "sharpe": r"sharpe",
    "sortino": r"sortino",
    "t": r"t[- ]?(?:stat\w*|value|score)",
    "win rate": r"(?:win|hit)(?:ning)?[- ](?:rate|ratio)|won|winners",
    "profit factor": r"profit[- ]factor",
    "drawdown": r"draw-?downs?",
    "return": r"return(?:s|ed|ing)?|gain(?:s|ed)?|(?<!take.)profits?(?!.target)|lost|earned|cagr",
    "trades": r"trades",
    "accuracy": r"accura(?:cy|te)",
    "alpha": r"alpha",
    "beta": r"beta",
    "exposure": r"exposure",
}
_LINKS = (
    r"of|was|is|at|were|a|an|the|only|just|about|around|roughly|nearly|near|approximately|some|to|"
    r"by|ratio|reached|hit|stood|came|in|on|rose|fell|dropped|training|validation|window|"
    r"negative|minus|above|below|over|under"
)
_BEFORE = {
    name: re.compile(rf"\b(?:{words})(?:[ :=(~≈]+(?:{_LINKS})\b)*[ :=(~≈]+$", re.IGNORECASE)
    for name, words in _MEASURES.items()
}
_QUALIFIERS = r"total|annual\w*|net|max\w*|training|validation|benchmark|alpha"
_AFTER = {
    name: re.compile(rf"(?: (?:{_QUALIFIERS}))* (?:{words})\b", re.IGNORECASE)
    for name, words in _MEASURES.items()
}
_MINUS = re.compile(r"\b(?:lost|negative|minus) $", re.IGNORECASE)
_FALLING = re.compile(
    r"\b(?:los[est]\w*|negative|down|fell|fall|drop\w*|declin\w*)\b(?:,? [a-z]+){0,3} $", re.I
)
_LOSS = re.compile(r"(?: [a-z]+)? (?:loss|decline|drop)\b", re.IGNORECASE)
# A hypothesis may say "after a 5% drawdown" of the market, unless it speaks of what happened.
_OF_MARKETS = {"return", "drawdown", "beta"}
_DEFINITE = re.compile(r"\b(?:its|the|this)\b(?:(?: \w+){1,2} of)? $", re.IGNORECASE)
_PAST = re.compile(
    r"\b(?:was|were|made|returned|gained|earned|lost|achieved|delivered|reached|scored|showed)\b"
    r"(?: [a-z]+){0,3} $",
    re.IGNORECASE,
)
_WHOLE_TOLERANCE = 0.1  # 12% passes for 12.4%, but 1 does not for 0.6
_REACH = 80  # characters around a figure in which its name is looked for


@dataclass(frozen=True)
class _Figure:
    text: str
    value: float
    """A percentage is held as a fraction."""
    unit: float
    """The worth of its last digit."""
    rough: bool
    measures: tuple[str, ...]
    """The results that are named just before or after it."""
    falling: bool
    """The words around it may give it a minus sign."""
    happened: bool
    """It is told as a fact about the past, not as something to try."""

    def states(self, truth: float) -> bool:
        tolerance = self.unit / 2 * (1 + 1e-9)
        if self.rough:
            tolerance = min(tolerance, _WHOLE_TOLERANCE * abs(truth))
        either_sign = (self.falling and self.value > 0) or "drawdown" in self.measures
        values = (self.value, -self.value) if either_sign else (self.value,)
        return any(abs(value - truth) <= tolerance for value in values)


@dataclass(frozen=True)
class FigureCheck:
    shown: str
    """All that the assessor was told."""
    measures: Mapping[str, Sequence[float]]
    """The true values of each kind of result, by the keys of `_MEASURES`."""

    @classmethod
    def against(cls, results: str, shown: str) -> Self:
        """For results that are at hand as text, with each figure beside its name."""
        figures = list(_figures(results))
        measures = {name: [f.value for f in figures if name in f.measures] for name in _MEASURES}
        return cls(shown, measures)

    def faults(self, texts: Iterable[str], *, proposals: bool = False) -> Iterator[str]:
        """A figure beside a result's name must be that result, and any other must have been shown.

        `proposals` may hold other numbers too, such as a window to try.
        """
        shown = [figure.value for figure in _figures(self.shown)]
        shown += [value for values in self.measures.values() for value in values]
        for text in texts:
            for figure in _figures(text):
                named = figure.measures
                if proposals and _OF_MARKETS.issuperset(named) and not figure.happened:
                    continue
                if named:
                    truths = (value for name in named for value in self.measures.get(name, ()))
                    if not any(map(figure.states, truths)):
                        yield _fault(figure, text, f"is not the {named[0]} in the results")
                elif not any(map(figure.states, shown)):
                    yield _fault(figure, text, "is not in the results")


def _fault(figure: _Figure, text: str, fault: str) -> str:
    return f'{figure.text} {fault}: "{text[:200]}" Quote the figure as given, or leave it out.'


def _figures(text: str) -> Iterator[_Figure]:
    for match in _NUMBER.finditer(text):
        before = text[max(0, match.start() - _REACH) : match.start()]
        after = text[match.end() : match.end() + _REACH]
        decimals, scale = match["decimals"] or "", 0.01 if match["percent"] else 1
        size = float(f"{match['digits'].replace(',', '') or 0}{decimals}") * scale
        named = [name for name, words in _AFTER.items() if words.match(after)]
        # "A drawdown of 412 bars" and "returns over 5 days" name a length, not the result.
        if not re.match(r"[- ]?(?:bar|day|week|month|year|hour|minute|trial|bp)|[a-z]", after):
            named += [name for name, words in _BEFORE.items() if words.search(before)]
        yield _Figure(
            text=match[0],
            value=-size if match["sign"] in ("-", "−", "–") or _MINUS.search(before) else size,
            unit=scale / 10 ** max(len(decimals) - 1, 0),
            rough=not decimals,
            measures=tuple(named),
            falling=not match["sign"] and bool(_FALLING.search(before) or _LOSS.match(after)),
            happened=bool(_PAST.search(before) or (named and _DEFINITE.search(before))),
        )
