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
    ("number", "claim"), [(0, "result.metrics.total_trades > 0"), (1, "result.is_valid")]
)
def test_the_python_runs(number, claim, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(blocks("strategies.md", "python")[number], names)
    assert eval(claim, names)


def test_the_page_lists_the_whole_catalogue():
    page = (ROOT / "docs/formulas.md").read_text("utf-8")
    assert [name for name in DataFieldManifest().names() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("module", [fields, strategy, validation, manifest, validator])
def test_the_examples_in_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
