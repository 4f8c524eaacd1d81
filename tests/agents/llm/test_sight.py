import re

import pytest

from alphasieve.prompts.anonymize import Anonymizer
from tests.loopback.replies import design
from tests.markets import walk


@pytest.fixture(scope="module")
def blindfold():
    return Anonymizer(
        "tech_stocks",
        ["A", "ALL", "LOW", "AAPL", "BRK.B", "RY.TO", "EURUSD", "2330"],
        ["^VIX"],
        in_play=["LOW", "AAPL", "RY.TO", "EURUSD", "^VIX"],
        nicknames={"Apple": "AAPL"},
        vocabulary=["low", "raw_low"],
    )


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("AAPL, aapl_trend, Apple's", "?, ?_trend, ?'s"),
        ("BRK.B, RY.TO, RY, eur/usd, 2330, vix", "?, ?, ?, ?, ?, ?"),
        (
            "A rule for all of A, ALL and LOW: low < raw_low",
            "A rule for all of ?, ? and ?: low < raw_low",
        ),
        ("tech_stocks since 2008.", "[dataset] since [date]."),
        ("2020-03-16, 16/3/20, 20200316, 2020年3月16日", "[date], [date], [date], [date]"),
        ("16th of March 2020; March 16, 2020; Oct '87", "[date]; [date]; [date]"),
        (
            "the 1990s, 2007-09, 2008-2009, 2020Q1, '08",
            "the [date], [date], [date]-[date], [date]Q1, [date]",
        ),
        ("sell in May, sma(close, 200) > 0.2019, 2,013 trades, 0.2330", None),
    ],
)
def test_names_and_dates_are_hidden_and_nothing_else(blindfold, text, seen):
    assert re.sub(r"(ASSET|REFERENCE)\d", "?", blindfold.hide(text)) == (seen or text)


def test_aliases_map_back(blindfold):
    formula = 'symbol("^VIX", close) > symbol("BRK.B", low)'
    assert blindfold.reveal({"rules": [blindfold.hide(formula)]}) == {"rules": [formula]}


def test_no_date_ticker_or_dataset_reaches_any_prompt(claude, research, tmp_path):
    data = tmp_path / "megacaps.csv"
    walk(("AAPL", "MSFT"), 600).to_csv(data, index=False)
    named = design(name="msft_2016", symbols=["MSFT"], hypothesis="MSFT bounced in March 2016.")
    claude.script("designer", named)
    claude.script("assessor", {"observations": ["MSFT did."], "hypotheses": ["AAPL leads MSFT."]})
    assert research("--data", data).code == 0
    claude.requests.clear()

    def obeying(asked):
        alias = re.search(r"exactly these symbols: (\w+)", asked.message)[1]
        claim = re.search(r"# Open hypotheses\n\n- (.*)", asked.message)[1]
        return design(f'symbol("{alias}", close > open)', symbols=[alias], hypothesis=claim)

    faulty = design(symbols=["NOPE"]), design("year() > 2015")
    claude.script("designer", *faulty, obeying)
    claude.script("assessor", {"observations": ["ASSET1 and ASSET2 differ."]})
    brief = "Trade aapl in megacaps, as on 2015-08-24."
    experiment = research(brief, "--data", data, "--blind").json["experiment"]

    assert len(claude.requests) == 4
    for request in claude.requests:
        assert not re.findall(r"(?i)aapl|msft|megacaps|march|(?:19|20)\d\d", request.text)
    assert "`year()` cannot be used" in claude.requests[2].message
    assert experiment["strategy"]["logic"]["entry"] == 'symbol("AAPL", close > open)'
    assert experiment["context"]["symbols"] == ["AAPL"]
    assert experiment["idea"]["hypothesis"] == "AAPL leads MSFT."
    assert {"AAPL", "MSFT"} < set(experiment["assessment"]["observations"][0].split())


def test_two_classes_of_one_share_keep_their_own_aliases():
    classes = ["BRK.A", "BRK.B"]
    sight = Anonymizer("mine", classes, [], in_play=classes, nicknames={}, vocabulary=[])
    hidden = sight.hide("BRK.A against BRK.B")
    assert "BRK" not in hidden
    assert sight.reveal(hidden) == "BRK.A against BRK.B"
