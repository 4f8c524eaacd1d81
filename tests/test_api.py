"""The public names document themselves, and their examples run."""

import asyncio
import doctest
import inspect
import shutil
from pathlib import Path

import pytest

import alphasieve
from tests.contests import houses, laid_out

ERRORS = [name for name in alphasieve.__all__ if name.endswith("Error")]


@pytest.mark.parametrize("name", ERRORS)
def test_an_error_says_when_it_is_raised(name):
    assert getattr(alphasieve, name).__doc__.strip().endswith((".", "Error"))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["AlphasieveError", *sorted({*alphasieve.__all__} - {*ERRORS})])
def test_a_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).parents[1] / "examples", "examples")
    laid_out(tmp_path / "houses", houses(120), test_rows=10)
    thing = getattr(alphasieve, name)
    names = {"alphasieve": alphasieve, "asyncio": asyncio, name: thing}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), names, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)
