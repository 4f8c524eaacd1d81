"""The manual's commands, strategies, Python and links."""

import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from typer.main import get_command

from alphasieve.cli.app import app
from alphasieve.tools.strategy import load_strategy
from tests.studies import stored

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
# These need a key, a service or a person, or never end. Their options are still checked.
NOT_RUN = {
    "--model", "--scheduler", "--engine", "--resume", "--install-completion",
    "calibrate", "fetch", "serve", "web", "store", "compete",
}  # fmt: skip
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    for block in blocks(page, "(?:sh|bash|shell)"):
        for line in block.replace("\\\n", " ").splitlines():
            if found := re.match(
                r"(?:\w+=\S+ )*(?:\.venv/bin/)?alphasieve ((?:\"[^\"]*\"|[^>|])*)", line
            ):
                yield shlex.split(found[1], comments=True)


def check_options(words):
    command, rest = get_command(app), list(words)
    while rest and rest[0] in getattr(command, "commands", ()):
        command = command.commands[rest.pop(0)]
    known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    assert {word.split("=")[0] for word in rest if word.startswith("--")} <= known, words
    assert not (hasattr(command, "commands") and rest and rest[0] not in known), words


def is_self_contained(words, made):
    """Whether every file and dataset that it reads exists here."""
    written = {
        after for before, after in pairwise(words) if before in ("--out", "--csv", "--tradingview")
    }
    files = {word for word in words if re.fullmatch(r"\S*(/\S*|\.[a-z]{2,7})", word)} - written
    named = {after for before, after in pairwise(words) if before == "--data"}
    if words[0] == "data" and words[1] != "list":
        named.add(words[2])
    missing = [name for name in files | (named - made) if not Path(name).exists()]
    return not missing and not NOT_RUN & set(words) and "ID" not in words


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Runs a command beside the examples, with the latest ids in place of CAMPAIGN and the like."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    ids = {"EXPERIMENT": [], "CAMPAIGN": [], "WATCHLIST": []}

    def run(words):
        # Ids have a random part, so only the order in which they appear tells the latest.
        for name, seen in ids.items():
            seen += [record.id for record in stored(f"{name.lower()}s") if record.id not in seen]
        outcome = cli(*(ids[word][-1] if word in ids else word for word in words))
        assert outcome.code == 0, (words, outcome.err)
        return outcome.err + outcome.out

    return run


def comparable(text):
    """The text without its line breaks, spacing and ids, which differ from run to run."""
    return " ".join(re.sub(r"\d{6}-[0-9a-f]{8}", "ID", text).split())


@each_page
def test_commands(page, run):
    for words in commands(page):
        check_options(words)
        if page != TUTORIAL and is_self_contained(words, {"sample", "simulated"}):
            run([*words, "--cycles", "3"] if words[0] == "campaign" else words)


def test_the_tutorial_shows_what_its_commands_print(run):
    steps = re.findall(
        r"^```sh\nalphasieve ([^\n]*)\n```\n(?:\n```text\n(.*?)^```)?",
        TUTORIAL.read_text(),
        re.DOTALL | re.MULTILINE,
    )
    assert len(steps) >= 8
    for command, shown in steps:
        printed = comparable(run(shlex.split(command)))
        assert [line for line in shown.splitlines() if comparable(line) not in printed] == []


@each_page
def test_strategies(page):
    for block in blocks(page, "yaml"):
        if re.search("^name:", block, re.MULTILINE) and re.search("^logic:", block, re.MULTILINE):
            assert load_strategy(block).name


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_python_page(capsys):
    [program] = blocks(ROOT / "docs/running.md", "python")
    exec(program, {})
    assert "nothing_found" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_recipe_for_predictions(run, capsys):
    [program] = blocks(ROOT / "docs/audits.md", "python")
    exec(program, {})
    assert "trades" in capsys.readouterr().out
    assert "score" in run(["data", "add", "scored.csv", "--name", "scored"])


def test_the_readme_shows_what_its_audit_prints(run):
    printed = comparable(run(["audit", "examples/variants.csv"]))
    shown = blocks(ROOT / "README.md", "text")[0].splitlines()
    assert [line for line in shown if comparable(line) not in printed] == []


@each_page
def test_links(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
