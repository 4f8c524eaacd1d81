"""Seeded slips in valid files: each is repaired to the very same file, or refused in its place."""

import random
import re
import string
from collections import Counter
from pathlib import Path

from alphasieve.tools.formulas import FUNCTIONS
from alphasieve.tools.strategy import load_strategy
from alphasieve.tools.strategy.validator import FieldValidator

VALIDATOR = FieldValidator()
FIELDS = VALIDATOR.manifest.names()
ORIGINALS = [
    *(f.read_text("utf-8") for f in sorted(Path(__file__).parents[3].glob("examples/*.yaml"))),
    """\
name: liquid_value
required_fields:
  - {field: "price:成交股數", alias: shares}
features:
  cheap: pb < 1 and pe < 12 and price_earning_ratio:本益比 > 0
  liquid: sma(volume, 20) > 1000 and turnover > shares and market_value > 0
logic:
  entry: cheap and liquid and open > low
  exit: price:收盤價 > raw_high * 0.99 or dividend_yield < 2
constraints:
  take_profit: 0.2
""",
]
CALLED = [name for name, function in FUNCTIONS.items() if not function.operator]
KEYS = {"logic", "entry", "exit", "features", "parameters", "constraints", "stop_loss", "rank_by"}
KEYS |= {"default", "range", "step", "rebalance", "filter", "take_profit", "field", "alias"}
WORD = re.compile(r"#.*|(?:name|type|description|usage): [^}\n]*|([^\W\d]\w*(?::\w+)?)(:?)")


def places(text):
    """Each key of the format, and each use of a field, function, parameter or feature."""
    config = load_strategy(text)
    names = {*FIELDS, *CALLED, *config.parameters, *config.features}
    return [m for m in WORD.finditer(text) if m[1] in (KEYS if m[2] else names)]


def slip(word, rng):
    at, letter = rng.randrange(len(word) - 1), rng.choice(string.ascii_lowercase)
    return rng.choice(
        [
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + letter + word[at + 1 :],
            word[:at] + letter + word[at:],
            word + rng.choice("s12"),
            word.upper(),
            word.capitalize(),
        ]
    )


def corruptions(count):
    rng = random.Random(5)
    candidates = [(text, match) for text in ORIGINALS for match in places(text)]
    fields = [(text, match) for text, match in candidates if match[1] in FIELDS]
    while count:
        # Only fields are ever corrected, so they get every other slip.
        text, match = rng.choice(fields if count % 2 else candidates)
        wrong = slip(match[1], rng)
        # A slip that lands on another real name is another valid strategy, which nothing can see.
        real = wrong in FIELDS or wrong in FUNCTIONS or wrong in re.findall(r"\w+", text)
        if not real and wrong.count(":") == match[1].count(":") and wrong[-1] != ":":
            count -= 1
            yield text, match, wrong


def test_no_corruption_changes_the_meaning(tmp_path):
    file, outcomes = tmp_path / "s.yaml", Counter()
    for text, match, wrong in corruptions(300):
        broken = text[: match.start(1)] + wrong + text[match.end(1) :]
        file.write_text(broken, "utf-8")
        result = VALIDATOR.validate(file, fix=True)
        assert file.read_text("utf-8") == (text if result.is_valid else broken), wrong
        if not result.is_valid:
            before = broken[: match.start(1)].split("\n")
            place = len(before), len(before[-1]) + 1
            here = [e for e in result.errors if (e.line, e.column) == place]
            assert any(match[1] in error.suggestions for error in here), (wrong, result.errors)
        outcomes["repaired" if result.is_valid else "refused"] += 1
    print(dict(outcomes))  # noqa: T201 (docs/strategies.md quotes these counts)
    assert min(outcomes["repaired"], outcomes["refused"]) >= 30
