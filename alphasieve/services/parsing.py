"""Turning a caller's options, which may be files and tables, into a request."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.requests import Request, read_request
from alphasieve.schemas.settings import read_settings
from alphasieve.services.datasets import open_data
from alphasieve.services.stored_factors import with_factors
from alphasieve.tools.data.market import Market
from alphasieve.tools.strategy import load_strategy
from alphasieve.tools.strategy.document import parse_document

_SETTINGS_FILES = {"gates": "min_accuracy: 0.4", "settings": "min_gap: 0.03"}


def parse_request(given: Mapping[str, Any]) -> tuple[Request, Market | None]:
    """The request, and the data if it is in memory, which a request cannot carry."""
    options, market = dict(given), None
    # Absolute, so that a resumed run finds them from any folder.
    for name, field in (("folder", "data"), ("out", "out"), ("engine_env", "engine_env")):
        if path := options.pop(name, None):
            options[field] = str(Path(path).expanduser().absolute())
    data = options.pop("data", None)
    if isinstance(data, str | Path):
        options["data"] = str(data)
    elif data is not None:
        market = open_data(data, read_settings())
    if options.get("strategy") is not None:
        options["strategy"] = load_strategy(with_factors(options["strategy"]))
    for name, example in _SETTINGS_FILES.items():
        if isinstance(options.get(name), str | Path):
            options[name] = _read_settings(name, Path(options[name]), example)
    return read_request(options), market


def _read_settings(name: str, path: Path, example: str) -> Any:
    remedy = f"It is YAML or JSON, with lines such as `{example}`."
    try:
        raw = path.expanduser().read_bytes()
        document = parse_document(raw.decode(json.detect_encoding(raw), "surrogateescape"))
    except (OSError, UnicodeDecodeError) as error:
        cause = getattr(error, "strerror", "It is not text")
        raise UsageError(f"The {name} file {path} cannot be read: {cause}. {remedy}") from error
    for fault in document.faults:
        if fault.kind != "missing_key":  # which is how an empty file is reported
            line, _ = document.line_and_column(fault)
            raise UsageError(f"The {name} file {path}, line {line}: {fault.message} {remedy}")
    return document.data
