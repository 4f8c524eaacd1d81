"""Asking for JSON in a way that every provider takes, and reading the design in a reply."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from pydantic import BaseModel

from alphasieve.schemas.design import Idea
from alphasieve.schemas.errors import LlmError
from alphasieve.schemas.llm import Reasoning

_SCHEMA_KEYWORDS = ("type", "enum", "items", "anyOf", "properties")
_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>|\A\s*<think(?:ing)?>.*", re.DOTALL)
_OPENING = re.compile(r"""\{\s*["'}]""")
_STRING = r'"(?:[^"\\]|\\.)*+(?:"|\Z)'
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[][{{}}]", re.DOTALL)
_NESTING = {"{": 1, "[": 1, "]": -1, "}": -1}
_STRING_OR_SLIP = re.compile(rf"{_STRING}|\b(?:True|False|None)\b|,(?=\s*[\]}}])", re.DOTALL)
_SLIPS = {"True": "true", "False": "false", "None": "null", ",": " "}
_DEEPEST = 20


class UnusableReplyError(LlmError):
    """Its problems go back to the model word for word."""

    def __init__(self, *problems: str) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


def schema_of(reply: type[BaseModel]) -> dict[str, Any]:
    """A JSON schema with no references, defaults or bounds, whose objects are closed and whole."""
    written = reply.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(written["$defs"][node["$ref"].rpartition("/")[2]])
        kept = {key: node[key] for key in _SCHEMA_KEYWORDS if key in node}
        if "items" in kept:
            kept["items"] = plain(kept["items"])
        if "anyOf" in kept:
            kept["anyOf"] = [plain(option) for option in kept["anyOf"]]
        if "properties" in kept:
            kept["properties"] = {name: plain(part) for name, part in kept["properties"].items()}
            kept |= {"required": list(kept["properties"]), "additionalProperties": False}
        return kept

    return {"title": written["title"], **plain(written)}


def without_thoughts(text: str) -> str:
    return _THOUGHTS.sub("", text, count=1).strip()


def object_in(text: str, keys: Collection[str] = ()) -> dict[str, Any]:
    """The JSON object in a reply, whatever is around it. Of several, the one with any of `keys`."""
    if not text:
        raise UnusableReplyError("The reply was empty.")
    found, faults = [], []
    for span in _braced(text):
        try:
            found.append(_parsed(span))
        except ValueError as error:
            faults.append(f"The reply is not valid JSON: {error}.")
    answers = [candidate for candidate in found if not candidate.keys().isdisjoint(keys)]
    if not answers and (faults or not found):
        raise UnusableReplyError(*faults[:1] or ["The reply holds no JSON object."])
    first, *others = answers or found
    if any(other != first for other in others):
        raise UnusableReplyError("The reply holds several JSON objects. Give exactly one.")
    return first


def _braced(text: str) -> Iterator[str]:
    """The outermost objects. One that never closes is the last, so no part passes for a whole."""
    end = 0
    while opening := _OPENING.search(text, end):
        depth, end = 0, len(text)
        for token in _STRING_OR_BRACKET.finditer(text, opening.start()):
            depth += _NESTING.get(token[0], 0)
            if depth > _DEEPEST:
                raise UnusableReplyError(f"The reply nests more than {_DEEPEST} levels.")
            if depth == 0:
                end = token.end()
                break
        yield text[opening.start() : end]


def _parsed(span: str) -> dict[str, Any]:
    """Python's constants and trailing commas can mean only one thing, so they are let through."""
    mended = _STRING_OR_SLIP.sub(lambda match: _SLIPS.get(match[0], match[0]), span)
    parsed: dict[str, Any] = json.loads(mended, strict=False, object_pairs_hook=_unrepeated)
    # JSON can spell NaN and half a character, and the store can hold neither.
    json.dumps(parsed, ensure_ascii=False, allow_nan=False).encode()
    return parsed


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"the key {key!r} is given {count} times")
    return dict(pairs)


LONGEST_PROSE = 1_000
"""Characters in one text of a model's that is stored."""

_WRAPPERS = ("strategy", "config", "design")
_SECTIONS = ("parameters", "features", "portfolio", "constraints")


def read_draft(reply: dict[str, Any]) -> tuple[Reasoning, dict[str, Any]]:
    """The strategy is unchecked: whatever is wrong with it is left for the validator to name."""
    draft = _filled(reply)
    for key in _WRAPPERS:
        if "logic" not in draft and isinstance(draft.get(key), dict):
            draft = {**draft.pop(key), **draft}
    reasoning = Reasoning.model_validate(draft)
    draft = {key: part for key, part in draft.items() if key not in Reasoning.model_fields}
    if draft.get("symbols") == []:
        del draft["symbols"]
    for section in _SECTIONS:
        if isinstance(draft.get(section), list):
            draft[section] = _by_name(section, draft[section])
    return reasoning, draft


def idea_of(family: str, claim: str, reasoning: Reasoning) -> Idea:
    rationale = reasoning.rationale or "The model gave none."
    return Idea(
        family=family, hypothesis=claim[:LONGEST_PROSE], rationale=rationale[:LONGEST_PROSE]
    )


def _filled(value: Any) -> Any:
    """Without null and blank values, which is how a model leaves out a key that it must write.

    Whole numbers lose their point, since a schema's `number` comes back as 20 or 20.0.
    """
    if isinstance(value, dict):
        return {key: _filled(part) for key, part in value.items() if part not in (None, "")}
    if isinstance(value, list):
        return [_filled(part) for part in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _by_name(section: str, entries: list[Any]) -> dict[str, Any]:
    if not all(isinstance(entry, dict) and isinstance(entry.get("name"), str) for entry in entries):
        raise UnusableReplyError(f"{section}: each entry must be an object with a `name`.")
    for name, count in Counter(entry["name"] for entry in entries).items():
        if count > 1:
            raise UnusableReplyError(f"{section}: {name!r} is defined {count} times. Keep one.")
    named = {}
    for entry in entries:
        rest = {key: part for key, part in entry.items() if key != "name" and part != []}
        if rest.keys() in ({"formula"}, {"value"}):
            (named[entry["name"]],) = rest.values()
        elif rest or section not in ("portfolio", "constraints"):
            named[entry["name"]] = rest
    return named
