"""The terms that the chat can explain: the glossary's, and the functions of formulas."""

import re
from functools import cache
from importlib.resources import files

from alphasieve.tools.chat import phrases
from alphasieve.tools.formulas import FUNCTIONS

_ROW = re.compile(r"^\| (?!Term )(.+?) \| (.+) \|$", re.MULTILINE)
_POINTER = re.compile(r" See \[[^]]*\]\([^)]*\)\.")
_LINK = re.compile(r"\[([^]]*)\]\([^)]*\)")


@cache
def glossary() -> dict[str, str]:
    """Each term's meaning in Markdown, without the links into the manual."""
    page = files(__package__).joinpath("glossary.md").read_text(encoding="utf-8")
    return {term: _LINK.sub(r"\1", _POINTER.sub("", text)) for term, text in _ROW.findall(page)}


def terms_in(text: str) -> tuple[str, ...]:
    """The terms that a text names. "Alpha Sharpe" is one, and not two."""
    found = []
    for term in sorted(glossary(), key=len, reverse=True):
        text, count = re.subn(_whole(f"{re.escape(term)}s?"), " ", text, flags=re.IGNORECASE)
        found += [term] * bool(count)
    found += [t for t, names in phrases.TERMS.items() if re.search(_whole(names), text, re.I)]
    indicators = (name for name, f in FUNCTIONS.items() if f.category == "Classic indicators")
    words = re.findall(r"[a-z_0-9]+", text.lower())
    called = [word for word in words if word in FUNCTIONS and ("_" in word or f"{word}(" in text)]
    return tuple(dict.fromkeys([*found, *(name for name in indicators if name in words), *called]))


def meaning_of(term: str) -> str:
    if term in glossary():
        return f"**{term}**: {glossary()[term].removesuffix('.')}."
    return f"`{FUNCTIONS[term].signature}`: {FUNCTIONS[term].summary}"


def _whole(pattern: str) -> str:
    return rf"(?<![a-z_])(?:{pattern})(?![a-z_])"
