import pytest

from tests.markets import walk


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "s.yaml"
    path.write_text("name: x\nlogic:\n  entry: clsoe > open and pe < 15\n")
    return path


def test_validate_reports_and_then_fixes(cli, file):
    before = cli("validate", file, "--json")
    assert (before.code, before.json["is_valid"]) == (1, False)
    error = before.json["errors"][0]
    assert (error["line"], error["column"], error["kind"]) == (3, 10, "unknown_field")
    assert error["suggestions"][0] == "close"
    assert "line 3, column 10" in before.err
    assert "clsoe" in file.read_text()

    after = cli("validate", file, "--fix")
    assert after.code == 0
    assert "clsoe -> close" in after.out
    assert file.read_text() == "name: x\nlogic:\n  entry: close > open and pe < 15\n"


def test_a_dataset_takes_the_place_of_the_catalogue(cli, file, monkeypatch):
    result = cli("validate", file, "--data", "sample", "--fix", "--json")
    assert (result.code, [e["name"] for e in result.json["errors"]]) == (1, ["pe"])
    monkeypatch.setenv("ALPHASIEVE_DATA", "sample")
    assert cli("validate", file).code == 1


@pytest.mark.parametrize(
    "content", [b"name: [", b"", b"- 1", b"#" * 300_000, b"\xff\x81\x00\x9d"], ids=len
)
def test_a_broken_file_still_gets_json(cli, file, content):
    file.write_bytes(content)
    result = cli("validate", file, "--json")
    assert (result.code, result.json["is_valid"], len(result.json["errors"])) == (1, False, 1)


def test_fields(cli):
    assert len(cli("fields", "--json").json["fields"]) >= 17
    sample = cli("fields", "--data", "sample")
    assert "price:收盤價" in sample.out
    assert "本益比" not in sample.out


def test_groups_and_shares_from_the_profiles_to_the_report(cli, tmp_path):
    bars, profiles, file = (tmp_path / name for name in ("bars.csv", "profiles.csv", "small.yaml"))
    walk(("AAA", "BBB", "CCC", "DDD"), 600).to_csv(bars, index=False)
    profiles.write_text("symbol,theme,shares\nAAA,Oil,5\nBBB,Oil,6\nCCC,Banks,5\nDDD,,6\n")
    formula = "neutralize(-log(market_cap), theme)"
    file.write_text(f"name: small\nlogic:\n  rank_by: {formula}\n  top: 1\n  rebalance: weekly\n")
    assert cli("data", "add", bars, profiles, "--name", "mine").code == 0
    listed = cli("fields", "--data", "mine").out
    assert "`theme` is a group, with 2 values. It is blank for 1 symbol." in listed
    for command in (("backtest", file), ("evaluate", formula)):
        outcome = cli(*command, "--data", "mine")
        assert (outcome.code, "not point in time" in outcome.err) == (0, True)

    key = cli("research", "--strategy", file, "--data", "mine", "--json").json["experiment"]["id"]
    report = ("report", key, "--out", tmp_path / "report.html", "--json")
    assert not cli(*report).json["left_out"]
    profiles.write_text("symbol,theme\nBBB,Banks\n")
    assert cli("data", "add", profiles, "--name", "mine").code == 0
    assert "profiles of mine are not those" in cli(*report).json["left_out"]
