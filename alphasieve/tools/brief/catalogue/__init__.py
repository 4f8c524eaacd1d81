"""The known strategies. Each is a strategy file in this folder, which runs as it stands.

Its `metadata` says how a brief refers to it:

- `names`: what traders call it.
- `numbers`: the parameters that the numbers beside its name fill, for each count of numbers.
  One number fills both of `a=b`.
- `unit`: what a length of time is counted in, if not in bars.
- `side`: the side that it trades unless the brief says otherwise, if it has rules for both.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from alphasieve.schemas.strategy import StrategyConfig


@dataclass(frozen=True)
class KnownStrategy:
    config: StrategyConfig
    names: tuple[str, ...]
    numbers: dict[int, list[str]]
    unit: str | None
    side: str | None


@cache
def known_strategies() -> dict[str, KnownStrategy]:
    """The catalogue, by each strategy's own name."""
    catalogue = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".yaml"):
            fields = yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
            about = fields["metadata"]
            catalogue[fields["name"]] = KnownStrategy(
                StrategyConfig.model_validate(fields),
                tuple(about["names"]),
                {len(names.split()): names.split() for names in about.get("numbers", ())},
                about.get("unit"),
                about.get("side"),
            )
    return catalogue
