"""From a formula as people write it to text that Python's parser reads, character for character.

Names and quoted text are blanked out, and are read back from the original by their offsets. So a
name can be any word of the data, and `ast`, which counts bytes, sees only ASCII on one line.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from alphasieve.tools.formulas.diagnostics import Problem

_WORDS = {"and": "and", "or": "or", "not": "not", "true": "True", "false": "False"}
_REFUSED_KEYWORDS = frozenset({"lambda", "if", "else", "for", "in", "is", "None"})
_STATEMENTS = frozenset({"import", "from", "def", "class", "del"})

# What other languages write: the fix, and a stand-in that lets the other checks go on.
_FOREIGN = {
    "&&": ("Write `and`.", "*"),
    "||": ("Write `or`.", "*"),
    "!": ("Write `not`.", "-"),
    "~": ("Write `not`.", "-"),
    "===": ("Write `==`.", "=="),
    "!==": ("Write `!=`.", "!="),
    "<>": ("Write `!=`.", "!="),
    "≠": ("Write `!=`.", "<"),
    "=>": ("Write `>=`.", ">="),
    "≥": ("Write `>=`.", ">"),
    "=<": ("Write `<=`.", "<="),
    "≤": ("Write `<=`.", "<"),
    "=": ("To compare, write `==`.", "<"),
    ":=": ("Name a formula under `features` instead.", "<"),
    "^": ("For a power, write `**`.", "*"),
    "//": ("Write `floor(x / y)`.", "/"),
    "$$": ("Add Qlib's quarterly figures as a dated table, and write their plain names.", ""),
    "$": ("It goes only right before a field's name.", ""),
    "?": ("Write `where(condition, x, y)`.", "?"),
}
_QLIB_SIGNS = re.compile(r"[$&|]")
_OPERAND_COMES_NEXT = re.compile(r"(^|[-+*/<>=&|(,]|\b(?i:and|or|not))\s*$")

_NUMBER = r"(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKENS = rf"""
    (?P<text>"[^"\n]*"|'[^'\n]*')
  | (?P<label>(?<=,)\s*\w+\s*=(?![=<>]))
  | (?P<blank>\s+|\#[^\n]*)
  | (?P<percent>{_NUMBER}(?:%(?!\s*[\w(.])|\s*%(?=\s*(?:$|[),*/<>=]|(?i:and|or)\b))))
  | (?P<number>{_NUMBER})(?P<unit>\w*)
  | (?P<dollar>\$(?!\d+\b)[\w、：（）]+)
  | (?P<name>(?!lambda\b)[^\W\d]\w*(?::\w+(?:\(%\))?)?|lambda)
  | (?P<kept>[<>=!]=(?!=))
  | (?P<foreign>{"|".join(map(re.escape, sorted(_FOREIGN, key=len, reverse=True)))})
  | (?P<other>[^ -~]|["'\\])
"""


def python_source(text: str, names: Collection[str]) -> tuple[str, list[Problem]]:
    """Return Python source of the same length, and the mistakes that show in single tokens."""
    found: list[Problem] = []

    def replace(token: re.Match[str]) -> str:
        written = token[0]
        is_name = token["name"] and written in names and written.lower() not in _WORDS
        if is_name or token["known"] or token["dollar"] or _is_qlib_call(token):
            return "_" * len(written)
        stand_in, problem = _stand_in(token)
        if problem:
            found.append(problem)
        return stand_in.ljust(len(written))

    return _pattern(frozenset(names)).sub(replace, text), found


def _is_qlib_call(token: re.Match[str]) -> bool:
    """Whether a word is Qlib's `And(a, b)`, `Or(a, b)` or `Not(a)`, and not ours in capitals."""
    word, text = token[0], token.string
    if word not in ("And", "Or", "Not") or not text[token.end() :].lstrip().startswith("("):
        return False
    if word == "Not":
        return bool(_QLIB_SIGNS.search(text))
    return bool(_OPERAND_COMES_NEXT.search(text[: token.start()]))


@lru_cache(maxsize=16)
def _pattern(names: frozenset[str]) -> re.Pattern[str]:
    """A known name with a colon is one token, whatever brackets or signs it has."""
    known = sorted((name for name in names if ":" in name), key=len, reverse=True)
    choices = "|".join(map(re.escape, known)) or "(?!)"
    return re.compile(rf"(?P<known>(?:{choices})(?!(?<=\w)\w|\(%\)))|{_TOKENS}", re.VERBOSE)


def _stand_in(token: re.Match[str]) -> tuple[str, Problem | None]:
    written = token[0]

    def mistake(message: str) -> Problem:
        return Problem("syntax", message, *token.span())

    if token["text"]:
        return f'"{" " * (len(written) - 2)}"', None
    if written.startswith("#") and "\n" not in token.string.strip():
        return "", mistake(
            "A comment here may hide the rest of the formula, since YAML's `>` joins lines. "
            "Remove it, or keep the lines apart with `|`."
        )
    if token["blank"]:
        return "", None
    if token["percent"]:
        fraction = float(written.rstrip("% \t\r\n").replace("_", "")) / 100
        return "1", mistake(f"Write `{written}` as a fraction: {fraction:.12g}.")
    if token["label"]:
        message = f"Leave out `{written.strip()}`: arguments go by position. To compare, use `==`."
        return "", Problem("arguments", message, token.end() - len(written.strip()), token.end())
    if token["unit"]:
        return "1", mistake(
            f"`{written}` is not a number. A window is a plain count of bars, and a timeframe "
            'goes in quotes, as in timeframe("1h", close).'
        )
    if token["name"]:
        if written in _STATEMENTS:
            message = f"`{written}` is not allowed: a formula has no imports or statements."
            return written, Problem("forbidden", message, *token.span(), written)
        if written in _REFUSED_KEYWORDS:
            return written, None
        return _WORDS.get(written.lower(), "_" * len(written)), None
    if token["foreign"]:
        fix, stand_in = _FOREIGN[written]
        return stand_in, mistake(f"`{written}` is not in the language. {fix}")
    if token["other"]:
        if written in "\"'":
            return "?", mistake("This quote is never closed.")
        return "?", mistake(
            f"{written!r} is not in the language. Use plain ASCII quotes, brackets and signs."
        )
    return written, None
