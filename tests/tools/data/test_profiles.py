import pytest

from alphasieve.tools.datasets.sources import open_any


def test_text_columns_become_groups_and_a_later_table_adds_to_them(cli, tmp_path, home):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text(
        "symbol,sector,Home Country,weight,as_of\nA,Energy,CA,1.5,2024-02-16\nB,Banks,,2,2024-02-16"
    )
    second.write_text("symbol,theme\nA,Oil sands\nB,Payments\n")
    cli("data", "add", first, "--name", "mine", "--exchange", "TSX")
    added = cli("data", "add", second, "--name", "mine", "--json").json
    assert added["groups"] == ["sector", "exchange", "Home_Country", "theme"]
    profiles = open_any("mine", home).profiles
    assert [[profiles[symbol].group(name) for name in added["groups"]] for symbol in "AB"] == [
        ["Energy", "TSX", "CA", "Oil sands"],
        ["Banks", "TSX", None, "Payments"],
    ]


@pytest.mark.parametrize(
    ("folder", "symbol", "groups", "shares"),
    [
        ("us_daily", "A", {"sector": "Industrials", "gics_sector": "Health Care"}, 293_039_707),
        ("tw_daily", "1101", {"industry": "01"}, 7_551_181_742),
        ("cn_csi300", "SH600000", {"industry": "银行"}, None),
    ],
)
def test_real_tables_of_profiles(shared, home, folder, symbol, groups, shares):
    profile = open_any(shared / "market" / folder / "metadata.csv", home).profiles[symbol]
    assert ({name: profile.group(name) for name in groups}, profile.shares) == (groups, shares)
