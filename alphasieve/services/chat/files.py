"""The data that comes with a message: an attached file, a path, or a dataset's name."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PureWindowsPath

from alphasieve.atomic_write import draft_of
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import ReadingOption, for_chat, worded
from alphasieve.schemas.settings import Settings
from alphasieve.services.datasets import anchored, data_home
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.reports.summaries import bullets, dataset_facts, paragraphs, text

_ENDINGS = r"csv|tsv|txt|parquet|feather|xlsx?|json|zip|gz|ya?ml"
_LEAD = (
    r"(?:\b(?:on|in|of|from|with|using|use|to) (?:the )?(?:(?:data(?:set)?|file|folder) )?|用\s*)?"
)
_QUOTED = re.compile(r"\"([^\"\n]+)\"|'([^'\n]+)'|`([^`\n]+)`")
_PATH = re.compile(
    rf"(?<![!#-&*-9;-_a-~])(?:(?:~|\.\.?)?/[\w.]|[A-Z]:\\|[\w./\\-]+\.(?:{_ENDINGS})(?![a-z]))",
    re.IGNORECASE,
)
_WORD_END = re.compile(r"[.,:;!?)]*(?:\s|$)|[，。：；？]")
_MOST_WORDS = 6  # in a path that has spaces and no quotes


def keep_attachments(files: Sequence[tuple[str, bytes]], settings: Settings) -> str:
    """Save them in the home, so that a run can be resumed. Several files are one folder."""
    # A file keeps its name, which may be all that gives its symbol. The sender's folders do not.
    named = {PureWindowsPath(name).name.lstrip(".") or "data": content for name, content in files}
    if len(named) < len(files):
        raise DataError("Two of the attached files have the same name. Rename one of them.")
    digest = hashlib.sha256(b"".join(name.encode() + named[name] for name in sorted(named)))
    folder = settings.home / "attachments" / digest.hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in named.items():
        with draft_of(folder / name) as draft:
            draft.write_bytes(content)
    return str(folder / next(iter(named)) if len(named) == 1 else folder)


def source_in(message: str, settings: Settings) -> tuple[str | None, str]:
    """The file, folder or dataset that a message names, and the rest of the message."""
    for written, source in (*_paths(message), *_datasets(message, settings)):
        rest = re.sub(_LEAD + re.escape(written), " ", message, count=1, flags=re.IGNORECASE)
        return anchored(source, settings), re.sub(" +", " ", rest).strip(" ,:，：")
    return None, message


def is_strategy_file(source: str) -> bool:
    return source.lower().endswith((".yaml", ".yml"))


def describe_data(source: str, settings: Settings) -> str:
    """How the data is read, with any doubts about it."""
    from alphasieve.tools.datasets.catalogue import describe

    summary = describe(source, data_home(settings, source))
    warnings = (f"Warning: {text(worded(warning, for_chat))}" for warning in summary.warnings)
    return paragraphs(bullets(dataset_facts(summary, for_chat(ReadingOption("market")))), *warnings)


def _paths(message: str) -> Iterator[tuple[str, str]]:
    """Each path as it is written, and as it is meant. One that does not exist is an error."""
    for quoted in _QUOTED.finditer(message):
        if _PATH.search(path := quoted[0][1:-1]) and _exists(path):
            yield quoted[0], path
            return
    for start in _PATH.finditer(message):
        tail = message[start.start() :]
        spans = [tail[: end.start()] for end in islice(_WORD_END.finditer(tail), _MOST_WORDS)]
        if path := next((span for span in reversed(spans) if _exists(span)), ""):
            yield path, path
            return
        # "/help" and "high /low" are no paths.
        if re.search(rf"\.(?:{_ENDINGS})$|.[/\\].", spans[0], re.IGNORECASE):
            raise DataError(
                f"There is no file or folder called {spans[0]!r}, so nothing was run. Give its "
                "whole path, in quotes if it has spaces, or attach the file."
            )


def _datasets(message: str, settings: Settings) -> Iterator[tuple[str, str]]:
    """A name counts only where data is expected, since it may be an ordinary word too."""
    from alphasieve.tools.datasets.storage import stored_datasets

    stored = (dataset.name for dataset in stored_datasets(data_home(settings)))
    for name in sorted([*BUILT_IN, *stored], key=len, reverse=True):
        word = rf"[`\"']?{re.escape(name)}[`\"']?(?![a-z0-9_-])"
        before = r"(?:\b(?:on|use|using|switch to|about|describe|dataset) (?:the |my )?|用\s*)"
        places = (
            rf"(?<![\w-])((?:my )?{word} data(?:set)?)\b",
            rf"{before}({word})",
            rf"\b(?:is|'s|are) in ({word})\?",
            rf"^({word})$",
        )
        if found := re.search("|".join(places), message, re.IGNORECASE):
            yield next(filter(None, found.groups())), name


def _exists(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111 - these never raise
