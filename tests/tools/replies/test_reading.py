import pytest

from alphasieve.tools.replies.reading import UnusableReplyError, object_in, without_thoughts

WANTED = {"name": "a } b, True,]", "on": True}
TEXT = '{"name": "a } b, True,]", "on": true}'


def read(text):
    return object_in(without_thoughts(text), ["name"])


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{TEXT}\n```",
        f"```\n{TEXT}",
        f'<think>Perhaps {{"name": "draft"}}?</think>\n{TEXT}',
        f'Perhaps {{"name": "draft"}}?</think>{TEXT}',
        f'Here is {{my}} design: {TEXT} Isn\'t it "good"? {{',
        f"[{TEXT}]",
        f"\ufeff{TEXT}\n{TEXT}",
        f'With {{"window": 3}}: {TEXT}',
        '{"name": "a } b, True,]", "on": True,\n}',
    ],
)
def test_the_object_is_found_whatever_is_around_it(text):
    assert read(text) == WANTED


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (" \n", "empty"),
        (f"<think>I could say {TEXT}", "empty"),
        ('"a bare string"', "no JSON object"),
        (f'{{"logic": {TEXT}, "more": "cut o', "not valid JSON"),
        ("{'name': 'single quotes'}", "double quotes"),
        ('{"name": "a", "name": "b"}', "'name' is given 2 times"),
        ('{"name": NaN}', "not valid JSON"),
        ('{"name": 1e999}', "not valid JSON"),
        ('{"name": "\\ud800"}', "not valid JSON"),
        (f'{TEXT} or {{"name": "other"}}', "several"),
        ('{"name": ' * 5_000, "nests more than"),
        ('{"name": ' + "[" * 500 + "]" * 500 + "}", "nests more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_or_ambiguous_reply_is_named(text, problem):
    with pytest.raises(UnusableReplyError, match=problem):
        read(text)
