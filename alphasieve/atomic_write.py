"""Writing a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_PREFIX = ".draft-"
"""Of the folder that a killed writer leaves beside its target."""


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write to, which replaces `target` in one step unless the block raises."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=DRAFT_PREFIX) as folder:
        draft = Path(folder, "draft")
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)


def write_file(path: Path, text: str, encoding: str = "utf-8") -> None:
    """A file is replaced whole or not at all. Missing folders are made."""
    try:
        target = path.expanduser()
        if target.exists() and not target.is_file():  # a pipe or a device, such as /dev/stdout
            target.write_text(text, encoding, newline="")
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(target) as draft:
            draft.write_text(text, encoding, newline="")
            if target.exists():
                shutil.copymode(target, draft)
    except OSError as error:
        raise OSError(f"{path} cannot be written: {error.strerror}. Name another file.") from error
