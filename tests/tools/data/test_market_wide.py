"""Series that belong to no symbol: factors, statistics and spreads."""

import pytest

from tests.markets import walk


@pytest.fixture
def beside_bars(cli, tmp_path):
    """Adds a text to a dataset of bars, and gives what was said and a formula's values."""

    def run(text, formula):
        walk(["AAA"], 60, start="2024-02-01").to_csv(tmp_path / "bars.csv", index=False)
        (tmp_path / "other.csv").write_text(text)
        added = cli("data", "add", tmp_path / "bars.csv", tmp_path / "other.csv", "--name", "mine")
        assert added.code == 0, added.err
        rows = cli("evaluate", formula, "--data", "mine", "--json").json
        return added.out, {row["time"]: row["value"] for row in rows}

    return run


def test_factors_are_fields_from_the_next_session(beside_bars):
    text = (
        "This file was created by using the 202403 CRSP database.\nMissing data are -99.99.\n\n"
        ",Mom\n20240205,  -0.40\n20240206, -99.99\n20240207,   0.30\n\nAnnual\n,Mom\n2023, 9.0\n"
    )
    said, values = beside_bars(text, "Mom")
    assert [values[f"2024-02-0{day}"] for day in range(5, 9)] == [None, -0.4, None, 0.3]
    assert "visible from the session after its date" in said


def test_a_monthly_statistic_waits_for_its_publication(beside_bars):
    text = "observation_date,UNRATE\n2024-01-01,3.7\n2024-02-01,3.9\n2024-03-01,3.8\n"
    _, values = beside_bars(text, "UNRATE")
    assert [values[f"2024-{day}"] for day in ("02-20", "02-21", "03-21")] == [None, 3.7, 3.9]


def test_a_spread_keeps_its_negative_values_and_is_never_traded(beside_bars):
    text = "DATE,T10Y2Y\n2024-02-05,0.1\n2024-02-06,0.0\n2024-02-07,-0.2\n2024-02-08,-0.3\n"
    said, values = beside_bars(text, 'symbol("T10Y2Y", close)')
    assert [values[f"2024-02-0{day}"] for day in range(5, 9)] == [0.1, 0, -0.2, -0.3]
    assert "nothing trades them" in said


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Date,AAA,BBB\n2024-02-05,-0.01,0.02\n2024-02-06,-0.02,-0.01\n", "seem to be returns"),
        ("Date,Gold,Silver\n2024-02-05,2000,22\n2024-02-06,2010,23\n", "its ticker in capitals"),
    ],
)
def test_a_refusal_gives_the_true_reason(cli, tmp_path, text, reason):
    (tmp_path / "table.csv").write_text(text)
    assert reason in cli("data", "show", tmp_path / "table.csv").err


def test_the_dates_of_factors_may_be_in_any_column(beside_bars):
    _, values = beside_bars("SMB,HML,Date\n0.3,0.1,2024-02-05\n-0.2,0.4,2024-02-06\n", "SMB")
    assert values["2024-02-06"] == 0.3
