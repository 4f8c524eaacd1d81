"""A program that was written against a release must keep working."""

import json
from pathlib import Path

import pytest

from tests.released.surface import surface

RELEASED = sorted(Path(__file__).parent.glob("*-surface.json"))


def breaks(released, present, place=""):
    """What is gone or has changed, and each new option or parameter that has to be given."""
    if not isinstance(released, dict):
        yield from [f"{place} was {released}, and is {present}"] * (released != present)
        return
    for name, part in released.items():
        if name in present:
            yield from breaks(part, present[name], f"{place} {name}")
        else:
            yield f"{place} {name} is gone"
    for name in (
        present.keys() - released.keys() if place.endswith(("options", "parameters")) else ()
    ):
        if present[name].get("required") or present[name]["default"] == "required":
            yield f"{place} {name} is new and has no default"


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_commands_options_and_signatures_are_all_still_there(path):
    released = json.loads(path.read_text())
    assert len(released["commands"]) > 30
    assert list(breaks(released, json.loads(json.dumps(surface())))) == []


def test_each_kind_of_break_is_noticed():
    released = {"parameters": {"data": {"default": "None"}, "seed": {"default": "0"}}}
    present = {"parameters": {"seed": {"default": "1"}, "capital": {"default": "required"}}}
    assert list(breaks(released, present)) == [
        " parameters data is gone",
        " parameters seed default was 0, and is 1",
        " parameters capital is new and has no default",
    ]
