"""Writing a file whole or not at all."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_PREFIX = ".draft-"
"""Of the folder that a killed writer leaves beside its target."""
_WRITER = re.compile(r"\.draft-(\d{1,9})\.")
_LONGEST_WRITE = 86_400  # seconds


def draft_folder(parent: Path) -> tempfile.TemporaryDirectory[str]:
    """A scratch folder. Its name has this process's id, which tells later whether it is in use."""
    return tempfile.TemporaryDirectory(dir=parent, prefix=f"{DRAFT_PREFIX}{os.getpid()}.")


def drafts_in(folder: Path) -> dict[Path, bool]:
    """The scratch folders in a folder, and whether each one's writer is still at work."""
    # The first release used the other two names.
    patterns = (f"{DRAFT_PREFIX}*", "restoring-????????", "draft-????????")
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_dir())
    return {path: _is_in_use(path) for path in found}


def remove_abandoned_drafts(folder: Path) -> None:
    """Only those with our own prefix, since the folder may be the user's."""
    for path, is_in_use in drafts_in(folder).items():
        if not is_in_use and _WRITER.match(path.name):
            shutil.rmtree(path, ignore_errors=True)


def _is_in_use(draft: Path) -> bool:
    writer = _WRITER.match(draft.name)
    if writer is None or time.time() - draft.stat().st_mtime > _LONGEST_WRITE:
        return False
    try:
        if os.name == "posix":  # elsewhere this call would end the process
            os.kill(int(writer[1]), 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write to, which replaces `target` in one step unless the block raises."""
    with draft_folder(target.parent) as folder:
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
