"""Safe corrections of misspelt field names. A name is corrected only if there is no doubt."""

import os
import re
import shutil
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from alphasieve.atomic_write import draft_of
from alphasieve.schemas.errors import ConfigParseError
from alphasieve.tools.formulas import FUNCTIONS
from alphasieve.tools.strategy.document import Document, parse_document
from alphasieve.tools.strategy.faults import Fault, KeyPath
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.names import written_names
from alphasieve.tools.strategy.standard_fields import INVENTED

Splice = tuple[int, int, str]
"""The start and the end of some text, and what replaces it."""

MIN_CONFIDENCE = 0.9
"""A correction needs more than this."""

# Words of the trade that happen to be one slip away from a field.
_REAL_WORDS = {"closed", "closer", "opens", "trade", "traded", "trader", "spreads", "asset"}
_NOTES = {"price:成交量": "; this counts shares, and price:成交金額 is the value traded"}


@dataclass(frozen=True)
class Respelling:
    corrected: str
    confidence: float
    """A fixed grade for each kind of slip, not a measured probability."""
    reason: str


def respell(name: str, fields: Mapping[str, str], rivals: Collection[str]) -> Respelling | None:
    """Find the one field that an unknown name is surely a slip for.

    `fields` maps each accepted name to its canonical name. `rivals` are the strategy's own names.
    """
    standard = DataFieldManifest().names()
    if name in standard or name in rivals or name in FUNCTIONS:
        return None
    if name in INVENTED:
        reason = f"the real name of that field{_NOTES.get(name, '')}"
        return Respelling(INVENTED[name], 0.95, reason) if INVENTED[name] in fields else None
    graded = {known: _grade(name, known) for known in fields}
    best = max(graded, key=lambda known: graded[known][0], default=None)
    if best is None or graded[best][0] <= MIN_CONFIDENCE or best in rivals:
        return None
    # Fields that the data lacks count too: a slip for one of those must not become another.
    others = {*rivals, *standard, *fields} - {k for k in fields if fields[k] == fields[best]}
    slips = OSA.distance(_folded(name), _folded(best))
    margin = slips + 1 if slips else 0
    for other in others:
        limit = margin if other in rivals else slips
        if OSA.distance(_folded(name), _folded(other)) <= limit:
            return None
    return Respelling(best, *graded[best])


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _grade(name: str, known: str) -> tuple[float, str]:
    typed, meant = (re.split(r"([_:])", _folded(text)) for text in (name, known))
    if typed == meant:
        return 0.99, "differs only in case, width or spacing"
    if len(typed) == len(meant):
        differing = [pair for pair in zip(typed, meant, strict=True) if pair[0] != pair[1]]
        if len(differing) == 1:
            return _grade_word(*differing[0])
    return 0.0, ""


def _grade_word(typed: str, meant: str) -> tuple[float, str]:
    """Grade one slip in a word of four or more letters.

    Elsewhere one change makes another word: pb and pe, ma20 and ma50, 最高價 and 最低價.
    """
    letters = re.fullmatch("[a-z]+", typed) and re.fullmatch("[a-z]{4,}", meant)
    if not letters or typed in _REAL_WORDS or OSA.distance(typed, meant) != 1:
        return 0.0, ""
    if sorted(typed) == sorted(meant):
        return 0.97, "two letters swapped"
    if re.sub(r"(.)\1", r"\1", typed) == re.sub(r"(.)\1", r"\1", meant):
        return 0.96, "a letter doubled, or not doubled"
    if typed[0] == meant[0] and len(meant) >= 5 and len(typed) < len(meant):
        return 0.94, "a letter left out"
    if typed[0] == meant[0] and len(meant) >= 6:
        return 0.92, "one letter wrong in a long word"
    return 0.8, ""


@dataclass(frozen=True)
class Edit:
    fault: Fault
    span: tuple[int, int]
    """Where the name stands in a script, or in a strategy's value without its outer spaces."""
    respelling: Respelling

    @property
    def splice(self) -> Splice:
        return *self.span, self.respelling.corrected


def strategy_edits(data: Any, faults: Iterable[Fault], manifest: DataFieldManifest) -> list[Edit]:
    edits = []
    for fault in faults:
        if fault.kind == "unknown_field":
            # A declared field can only be a field, while a formula may mean the file's own names.
            rivals = () if fault.path[0] == "required_fields" else written_names(data)
            text = str(reduce(getitem, _written_path(data, fault.path), data)).strip()
            edits += _edit(
                fault, text, manifest.names(), {*rivals, *manifest.group_names()} - {fault.path[-1]}
            )
    return edits


def script_edits(text: str, faults: Iterable[Fault], manifest: DataFieldManifest) -> list[Edit]:
    return [edit for fault in faults for edit in _edit(fault, text, manifest.names(), set())]


def _edit(fault: Fault, text: str, fields: Mapping[str, str], rivals: set[str]) -> list[Edit]:
    if not (fault.span and fault.name) or (start := text.find(fault.name, *fault.span)) < 0:
        return []
    respelling = respell(fault.name, fields, rivals)
    # In a feature called `close`, a slip for `close` cannot mean the feature or reach the field.
    if respelling is None or fault.path == ("features", respelling.corrected):
        return []
    return [Edit(fault, (start, start + len(fault.name)), respelling)]


def spliced(text: str, splices: Iterable[Splice]) -> str:
    for start, end, replacement in sorted(set(splices), reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def corrected_data(data: Any, edits: Sequence[Edit]) -> Any:
    """A copy with the edits made. What they do not touch is shared with the original."""
    for path in dict.fromkeys(edit.fault.path for edit in edits):
        splices = [edit.splice for edit in edits if edit.fault.path == path]
        data = _with_splices(data, _written_path(data, path), splices)
    return data


def corrected_text(document: Document, edits: Sequence[Edit]) -> str | None:
    """Return the corrected text, or `None` if it would not read back as the corrected data.

    That happens when an edit under a YAML anchor also reaches a second place.
    """
    splices = [
        (*span, edit.respelling.corrected)
        for edit in edits
        if (span := document.span_of(edit.fault.path, *edit.span))
    ]
    text = spliced(document.text, splices)
    return text if parse_document(text).data == corrected_data(document.data, edits) else None


def rewrite(file: Path, before: str, after: str) -> None:
    """Replace a file's text in one step. Its encoding, its mode and any link to it stay."""
    target = file.resolve()
    if not os.access(target, os.W_OK):
        raise ConfigParseError(f"{file} is read-only. Make it writable to correct it.")
    raw = target.read_bytes()
    for codec in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        with suppress(UnicodeError):
            old, new = (text.encode(codec, "surrogateescape") for text in (before, after))
            if raw.endswith(old):
                with draft_of(target) as draft:
                    draft.write_bytes(raw.removesuffix(old) + new)
                    shutil.copymode(target, draft)
                return
    raise ConfigParseError(f"{file} changed while it was being checked. Check it again.")


def _written_path(data: Any, path: KeyPath) -> KeyPath:
    """A required field may be written as a bare name, with no `field` key."""
    return path[:-1] if isinstance(reduce(getitem, path[:-1], data), str) else path


def _with_splices(data: Any, path: KeyPath, splices: list[Splice]) -> Any:
    if not path:
        before, value, after = data.partition(data.strip())
        return before + spliced(value, splices) + after
    changed: Any = dict(data) if isinstance(data, Mapping) else list(data)
    changed[path[0]] = _with_splices(changed[path[0]], path[1:], splices)
    return changed
