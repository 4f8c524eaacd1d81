"""Changing one reading by a later one, such as "short only" or "without the stop"."""

from typing import Any

from alphasieve.schemas.brief import Condition, ParsedBrief, Rule

_IDEAS = ("indicators", "themes", "fields", "model", "model_kind")
_SIGNALS = (
    "entry", "exit", "short_entry", "short_exit", "entry_stop", "entry_limit", "short_entry_stop",
    "short_entry_limit",
)  # fmt: skip
_RANKING = ("factors", "weight", "top", "bottom", "keep_within", "rebalance", "neutral_to")
_ADDED_TO = ("unwanted", "excluded", "filter")


def amended(earlier: ParsedBrief, later: ParsedBrief) -> ParsedBrief:
    """The earlier reading, with whatever the later one speaks of in its place.

    A wish that is replaced is no longer asked for, so its phrase is neither used nor ignored.
    """
    if not earlier.phrases:
        return later
    topics = {topic for phrase in later.phrases for topic in phrase.topics}
    fields = ParsedBrief.model_fields.keys() - {"phrases", *_ADDED_TO}
    changes = {name: value for name, value in later if name in fields and (name in topics or value)}
    replaced = _replaced(earlier, later) | changes.keys()
    record = earlier.cleared(*replaced).but(**changes)
    record = record.but(
        unwanted=(
            *(own for own in record.unwanted if own not in (*later.indicators, *later.themes)),
            *later.unwanted,
        ),
        **_without(record, later.unwanted),
        **_symbols(earlier, later),
    )
    for condition in later.filter:
        record = _with_condition(record, condition)
    kept = [
        phrase for phrase in earlier.phrases if not phrase.topics or set(phrase.topics) - replaced
    ]
    return record.but(phrases=(*kept, *later.phrases))


def _replaced(earlier: ParsedBrief, later: ParsedBrief) -> set[str]:
    """The fields that a later wish makes pointless, though it does not speak of them."""
    if later.name:
        return {
            "features",
            *_SIGNALS,
            *_IDEAS,
            *(("factors", "weight") if later.factors else _RANKING),
        }
    if later.factors:
        return {"name", *_SIGNALS, *_IDEAS}
    if later.entry or later.short_entry:
        is_added = bool(earlier.entry) != bool(later.entry) and (
            earlier.entry or earlier.short_entry
        )
        return {*_IDEAS, *_RANKING, *(("side",) if is_added else ("name",))}
    if later.side == "long":
        return (
            {"short_entry", "short_exit"} if earlier.entry else {"bottom"} if earlier.top else set()
        )
    if later.side == "short":
        return {"entry", "exit"} if earlier.short_entry else {"top"} if earlier.bottom else set()
    return set()


def _without(record: ParsedBrief, unwanted: tuple[str, ...]) -> dict[str, Any]:
    """ "Without RSI" takes the idea, and every condition on it, out of the brief."""
    ideas = {
        topic: tuple(name for name in getattr(record, topic) if name not in unwanted)
        for topic in ("indicators", "themes", "fields")
    }

    def kept(rule: Rule) -> Rule:
        return tuple(own for own in rule if not any(name in own.formula for name in unwanted))

    rules = {topic: kept(getattr(record, topic)) for topic in ("entry", "short_entry", "filter")}
    return ideas | rules


def _symbols(earlier: ParsedBrief, later: ParsedBrief) -> dict[str, Any]:
    if later.excluded and earlier.symbols and not later.decides("symbols"):
        return {
            "symbols": tuple(s for s in earlier.symbols if s not in later.excluded) or later.symbols
        }
    return {}


def _with_condition(record: ParsedBrief, new: Condition) -> ParsedBrief:
    """ "RSI below 20" replaces the entry's condition on RSI. Any other joins the filter."""
    for topic in ("entry", "short_entry", "filter"):
        rule: Rule = getattr(record, topic)
        same = [
            own
            for own in rule
            if new.subject and (own.subject, own.direction) == (new.subject, new.direction)
        ]
        if same:
            return record.but(**{topic: tuple(new if own is same[0] else own for own in rule)})
    return record.but(filter=(*record.filter, new))
