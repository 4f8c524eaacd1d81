"""A user's file as text, and writing it back with nothing changed but what was meant to be."""

import codecs
import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from alphasieve.atomic_write import draft_of
from alphasieve.schemas.errors import ConfigParseError

MAX_BYTES = 256 * 1024

NOT_UNICODE = re.compile("[\ud800-\udfff]")
"""What stands in the text for a byte that is not UTF-8, and is written back as that byte."""
SAVE_AS_UTF8 = "This is not UTF-8, so its letters could only be guessed. Save the file as UTF-8."

_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class TextFile:
    path: Path
    text: str
    """With its line ends as they are, and without a byte order mark."""
    raw: bytes
    encoding: str

    def rewrite(self, text: str) -> None:
        """Replace the content in one step, keeping the encoding, the mode and any link to it."""
        encoding = self.encoding.removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):
            encoding += "-le" if self.raw.startswith(codecs.BOM_LE) else "-be"
        before, after = (t.encode(encoding, "surrogateescape") for t in (self.text, text))
        target = self.path.resolve()
        if not os.access(target, os.W_OK):
            raise ConfigParseError(f"{self.path} is read-only. Make it writable to correct it.")
        with draft_of(target) as draft:
            draft.write_bytes(self.raw.removesuffix(before) + after)
            shutil.copymode(target, draft)


def read_text_file(path: Path) -> TextFile:
    path = path.expanduser()
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigParseError(
            f"{path} cannot be read: {error.strerror}. Give the path of a strategy file."
        ) from error
    if len(raw) > MAX_BYTES:
        raise ConfigParseError(
            f"{path} is larger than {MAX_BYTES // 1024} KiB, the limit for a strategy file. "
            "Data goes after --data."
        )
    # YAML and JSON are Unicode, told apart by their first bytes. Guessing at other encodings from
    # so little text misreads sound UTF-8.
    encoding = json.detect_encoding(raw)
    try:
        return TextFile(path, raw.decode(encoding, "surrogateescape"), raw, encoding)
    except UnicodeDecodeError as error:
        raise ConfigParseError(f"{path} is not text. Save it as YAML or JSON, in UTF-8.") from error


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in _LINE_END.finditer(text))]
