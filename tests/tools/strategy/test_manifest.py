import pytest

from alphasieve.tools.datasets.sources import open_market
from alphasieve.tools.strategy import manifest_of
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.standard_fields import INVENTED
from tests.markets import market_of, walk


def manifest(**columns):
    return manifest_of(market_of(walk(bars=5).assign(**columns)))


def test_the_catalogue():
    catalogue = DataFieldManifest()
    names = [name for field in catalogue.fields for name in field.names]
    assert len(catalogue.fields) >= 17
    assert len(names) == len(set(names))
    assert set(INVENTED.values()) <= set(names)
    assert not set(INVENTED) & set(names)
    assert catalogue.get_field("price:收盤價").canonical_name == "raw_close"
    assert catalogue.get_aliases("volume") == ("price:成交股數",)
    assert "pb" in [f.canonical_name for f in catalogue.get_fields_by_category("valuation")]
    assert catalogue.get_field("nothing") is None


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("clsoe", "close"),
        ("price:成交量", "price:成交股數"),
        ("fundamental_features:本益比", "price_earning_ratio:本益比"),
        ("fundamental_features:ROE", "fundamental_features:ROE稅後"),
        ("收盤價", "price:收盤價"),
        ("yield", "dividend_yield"),
    ],
)
def test_suggestions(name, first):
    check = DataFieldManifest().validate_field(name)
    assert not check
    assert check.suggestions[0] == first
    assert len(check.suggestions) <= 3
    assert DataFieldManifest().validate_field(first)


def test_a_manifest_names_only_what_is_there():
    market = market_of(walk(bars=5).drop(columns="volume"))
    found = manifest_of(market)
    assert set(found.names().values()) == set(market.fields)
    assert not found.validate_field("price:成交股數")
    assert set(found.validate_field("price:成交量").suggestions) <= set(found.names())


def test_it_says_when_volume_is_all_zero():
    assert manifest().get_field("volume").warning is None
    assert "zero" in manifest(volume=0.0).get_field("volume").warning


@pytest.mark.parametrize(
    ("columns", "name", "column"),
    [
        ("derived_pe", "price_earning_ratio:本益比", "derived_pe"),
        ("derived_pe", "pb", None),
        ("derived_pe pe", "price_earning_ratio:本益比", "pe"),
        ("derived_pe pe_ratio", "pe", None),
        ("derived_roe_ttm_pct", "fundamental_features:ROE稅後", "derived_roe_ttm_pct"),
        ("derived_roe_ttm_pct roe_pct", "roe", "roe_pct"),
        ("derived_roe_ttm_pct roe_pct", "roe_ttm", "derived_roe_ttm_pct"),
        ("eps_ytd derived_eps_ttm", "eps", None),
        ("volume_pct", "price:成交股數", "volume"),
        ("turnover_pct", "price:成交金額", None),
        ("equity_pct", "equity", None),
    ],
)
def test_a_column_takes_a_standard_name_only_if_it_means_the_same(columns, name, column):
    assert manifest(**dict.fromkeys(columns.split(), 1.0)).names().get(name) == column


def test_dated_fields_keep_their_frequency(tmp_path, home):
    (tmp_path / "data").mkdir()
    walk(bars=90).to_csv(tmp_path / "data/bars.csv", index=False)
    (tmp_path / "data/sales.csv").write_text(
        "symbol,month,revenue_k_twd,yoy_pct\nAAA,2015-01,5,1.5\nAAA,2015-02,6,2.5\n"
    )
    found = manifest_of(open_market(tmp_path / "data", home))
    revenue = found.get_field("monthly_revenue:當月營收")
    assert (revenue.canonical_name, revenue.frequency) == ("revenue_k_twd", "monthly")
    assert found.names()["monthly_revenue:去年同月增減(%)"] == "yoy_pct"
