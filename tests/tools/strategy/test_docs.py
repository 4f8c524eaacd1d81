import doctest
import re
from pathlib import Path

import pytest

from alphasieve import DataFieldManifest, FieldValidator, load_data
from alphasieve.schemas import fields, strategy, validation
from alphasieve.tools.strategy import manifest, validator

ROOT = Path(__file__).parents[3]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_first_strategy_is_valid_on_the_sample():
    result = FieldValidator(load_data("sample")).validate(blocks("strategies.md", "yaml")[0])
    assert (result.errors, result.warnings) == ((), ())


@pytest.mark.parametrize(
    ("page", "claim"),
    [("strategies.md", "result.metrics.total_trades > 0"), ("fields.md", "result.is_valid")],
)
def test_the_python_runs(page, claim, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(blocks(page, "python")[0], names)
    assert eval(claim, names)


def test_the_page_lists_the_whole_catalogue():
    page = (ROOT / "docs/fields.md").read_text("utf-8")
    assert [name for name in DataFieldManifest().names() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("module", [fields, strategy, validation, manifest, validator])
def test_the_examples_in_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
