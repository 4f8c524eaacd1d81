"""YAML or JSON text as plain data that remembers where each key and value was written."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from alphasieve.tools.strategy.faults import Fault, KeyPath, shown

MAX_VALUES = 20_000
"""Values are counted with every alias expanded."""
MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 20

SAVE_AS_UTF8 = "This is not UTF-8, so its letters could only be guessed. Save the file as UTF-8."
# Python's "surrogateescape" puts one of these in the place of each byte that is not UTF-8.
_NOT_UNICODE = re.compile("[\ud800-\udfff]")

# YAML 1.1 would read the ticker 0050 as 40 and ON as true. Only the spellings of JSON are typed
# here, and not even those under keys that always hold text.
_TEXT_KEYS = {"name", "type", "description", "symbols", "timeframe"}
_NULLS = {"", "~", "null", "Null", "NULL"}
_TRUTHS = {"true": True, "false": False}
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")

# Tabs, and what comes with text copied from a page or a chat: no-break spaces and code fences.
_BLANKED = re.compile(r"[\t\xa0]|^```\w*(?=\s*$)", re.MULTILINE)

# What each visible character of a value was written as, by the style of quoting.
_UNITS = {
    '"': re.compile(
        r"\\[\snrt_]|(\\u[dD][89abAB]..\\u....|\\u....|\\U.{8}|\\x..|\\.|\S)",
    ),
    "'": re.compile(r"(''|\S)"),
}
_PLAIN_UNIT = re.compile(r"(\S)")


@dataclass(frozen=True)
class Written:
    """Where a key or a value stands in the text, and how it is quoted."""

    start: int
    end: int
    style: str | None = None
    value: str = ""


@dataclass
class Document:
    """`data` is None if the text cannot be parsed, and `faults` then says why."""

    text: str
    data: Any = None
    faults: list[Fault] = field(default_factory=list)
    keys: dict[KeyPath, Written] = field(default_factory=dict)
    values: dict[KeyPath, Written] = field(default_factory=dict)

    def line_and_column(self, fault: Fault) -> tuple[int, int]:
        offset = self._offset_of(fault)
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def _offset_of(self, fault: Fault) -> int:
        if fault.offset is not None:
            return fault.offset
        if fault.span and (span := self.span_of(fault.path, *fault.span)):
            return span[0]
        if not fault.on_key and fault.path in self.values:
            return self.values[fault.path].start
        path = fault.path
        while path and path not in self.keys:
            path = path[:-1]
        return self.keys[path].start if path else 0

    def span_of(self, path: KeyPath, start: int, end: int) -> tuple[int, int] | None:
        """Find some characters of a value in the text, despite quotes, escapes and line breaks."""
        written = self.values.get(path) or self.values.get(path[:-1])
        if written is None:
            return None
        unit = _UNITS.get(written.style or "", _PLAIN_UNIT)
        stop = written.end - (written.style in _UNITS)
        units = [m.span() for m in unit.finditer(self.text, written.start, stop) if m[1]]
        # Counted from the end, since a quote, an anchor or a block's header may come first.
        value = written.value.strip()
        first, last = (len("".join(value[at:].split())) for at in (start, max(start, end - 1)))
        if not 0 < last <= first <= len(units):
            return None
        return units[-first][0], units[-last][1]


class _RefusedError(Exception):
    def __init__(self, kind: str, message: str, offset: int) -> None:
        self.fault = Fault(kind, message, offset=offset)


def parse_document(text: str) -> Document:
    document = Document(text)
    # Blanks keep every offset true. Bytes that are not UTF-8 do no harm in a comment, and are
    # refused in a key or a value.
    blanked = _BLANKED.sub(lambda match: " " * len(match[0]), _NOT_UNICODE.sub("?", text))
    events = yaml.parse(blanked, yaml.SafeLoader)
    try:
        document.data = _Builder(document, events).root()
    except _RefusedError as refusal:
        document.faults.append(refusal.fault)
    except yaml.MarkedYAMLError as error:
        document.faults.append(_syntax_fault(error, text))
    except yaml.reader.ReaderError as error:
        message = "A control character is here. Remove it, and save the file as UTF-8."
        document.faults.append(Fault("syntax", message, offset=error.position))
    return document


def _syntax_fault(error: yaml.MarkedYAMLError, text: str) -> Fault:
    unclosed = error.context_mark and re.search("quoted|simple key", error.context or "")
    mark = error.context_mark if unclosed else error.problem_mark
    if re.search(r"^ *\t", text, re.MULTILINE):
        advice = "The file is indented with tabs: indent it with spaces alone."
    else:
        advice = (
            "Check the indentation and the brackets, and put in quotes any formula that holds "
            "': ' or starts with a quote."
        )
    message = f"This is not valid YAML or JSON: {error.problem}. {advice}"
    return Fault("syntax", message, offset=mark.index if mark else 0)


class _Builder:
    """Builds data from the parser's events, so that a limit stops it before the work is done."""

    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self._document = document
        self._events = map(self._decoded, events)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = self._characters = 0

    def root(self) -> Any:
        data = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if data is None:
                    data = self._node(event, ())
                elif getattr(event, "value", None) != "":
                    raise _refusal(event, "syntax", "A second document starts here. Remove it.")
        if data is None:
            raise _RefusedError("missing_key", "The file is empty. Write `name` and `logic`.", 0)
        return data

    def _decoded(self, event: Any) -> Any:
        if isinstance(event, yaml.ScalarEvent) and (
            stray := _NOT_UNICODE.search(self._document.text, *_span(event))
        ):
            raise _RefusedError("encoding", SAVE_AS_UTF8, stray.start())
        return event

    def _node(self, event: Any, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH:
            raise _refusal(event, "limit", f"Nesting is limited to {MAX_DEPTH} levels.")
        self._document.values[path] = Written(*_span(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise _refusal(
                event, "syntax", "YAML reads a leading ! as a tag. In a formula, write `not`."
            )
        values, characters = self._values, self._characters
        self._count(event, 1, len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            data = self._scalar(event, path)
        elif isinstance(event, yaml.SequenceStartEvent):
            data = [self._node(item, (*path, at)) for at, item in enumerate(self._children())]
        else:
            data = self._mapping(path)
        if event.anchor:
            size = self._values - values, self._characters - characters
            self._anchors[event.anchor] = (data, *size)
        return data

    def _scalar(self, event: yaml.ScalarEvent, path: KeyPath) -> Any:
        start, end = _span(event)
        # JSON writes a character past U+FFFF as two escapes.
        text = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._document.values[path] = Written(start, end, event.style, text)
        if event.style or event.tag:
            return text
        if text.count("(") > text.count(")") and self._document.text.startswith(",", end):
            message = "Inside [] or {}, YAML ends a value at a comma. Put this one in quotes."
            raise _refusal(event, "syntax", message)
        return _typed(text, path)

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise _refusal(event, "syntax", "A key must be a name, not a list or a mapping.")
            key, (start, end) = event.value, _span(event)
            value = self._node(next(self._events), (*path, key))
            if key in own:
                message = f"The key {shown(key)} is given twice. Keep one of them."
                fault = Fault("duplicate_key", message, (*path, key), name=key, offset=start)
                self._document.faults.append(fault)
            self._document.keys[(*path, key)] = Written(start, end)
            own[key] = value
        return own.pop("<<") | own if isinstance(own.get("<<"), dict) else own

    def _alias(self, event: yaml.AliasEvent) -> Any:
        if event.anchor not in self._anchors:
            raise _refusal(event, "syntax", f"No finished &{event.anchor} comes before this alias.")
        data, values, characters = self._anchors[event.anchor]
        self._count(event, values, characters)
        return data

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise _refusal(
                event,
                "limit",
                f"With its aliases expanded, the file is past the limit of {MAX_VALUES:,} values "
                f"or {MAX_CHARACTERS:,} characters. Remove what the strategy does not need.",
            )


def _span(event: Any) -> tuple[int, int]:
    return event.start_mark.index, event.end_mark.index


def _refusal(event: Any, kind: str, message: str) -> _RefusedError:
    return _RefusedError(kind, message, _span(event)[0])


def _typed(text: str, path: KeyPath) -> Any:
    in_metadata = path[:1] == ("metadata",)
    if path[:-1] == ("symbols",):
        return text
    if text in _NULLS:
        return None
    if path and path[-1] in _TEXT_KEYS and not in_metadata:
        return text
    if _WHOLE.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _TRUTHS.get(text.lower(), text)
