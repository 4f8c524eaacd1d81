"""Writing a file whole or not at all."""

import os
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
