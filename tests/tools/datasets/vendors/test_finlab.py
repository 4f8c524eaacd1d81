"""Against a stand-in for the finlab package, with the shapes that its client returns."""

import sys
from types import ModuleType

import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.datasets.sources import open_market
from alphasieve.tools.datasets.vendors.finlab import BAR_FIELDS

ROE, REVENUE, PE = (
    "fundamental_features:ROE稅後", "monthly_revenue:當月營收", "price_earning_ratio:本益比",
)  # fmt: skip
FINLAB = ("data", "fetch", "tw", "--vendor", "finlab")
TOKEN = "made-up-token"


@pytest.fixture
def finlab(monkeypatch):
    days = pd.bdate_range("2022-04-01", "2022-09-30", name="date")
    prices = pd.DataFrame({"0050": 100.0, "2330": np.arange(len(days)) + 500.0}, days)
    prices.loc[:"2022-04-05", "0050"] = np.nan
    quarters = ["2022-Q1", "2022-Q2"]
    package = ModuleType("finlab")
    package.failure = None
    package.tables = dict.fromkeys(BAR_FIELDS.values(), prices) | {
        ROE: pd.DataFrame({"0050": [1.0, 2.0], "2330": [9.0, 10.0]}, quarters),
        "etl:financial_statements_disclosure_dates": pd.DataFrame(
            {"2330": pd.to_datetime(["2022-05-12", "2022-08-11"])}, quarters
        ),
        REVENUE: pd.DataFrame({"2330": [7.0, 8.0]}, pd.to_datetime(["2022-05-10", "2022-06-10"])),
        PE: prices / 25,
        "security_categories": pd.DataFrame({"stock_id": ["2330"], "name": ["x"]}),
    }

    def answer(value):
        print("A notice")  # noqa: T201
        if package.failure:
            raise package.failure
        return value

    parts = {
        "data": {
            "get": lambda name: answer(package.tables[name]),
            "search": lambda: answer(pd.Series(list(package.tables))),
        },
        "auth": {"get_session": lambda: None},
        "exceptions": {"FinlabError": type("FinlabError", (Exception,), {})},
    }
    for name, members in parts.items():
        setattr(package, name, ModuleType(name))
        vars(getattr(package, name)).update(members)
        monkeypatch.setitem(sys.modules, f"finlab.{name}", getattr(package, name))
    monkeypatch.setitem(sys.modules, "finlab", package)
    monkeypatch.setenv("FINLAB_API_TOKEN", TOKEN)
    return package


def test_figures_show_from_the_session_after_their_filing(cli, finlab, home):
    added = cli(*FINLAB, "--fields", f"{ROE},{REVENUE},{PE},price:收盤價", "--json").json
    assert (added["symbols"], added["market"]) == (["0050", "2330"], "taiwan")
    assert added["fields"]["roe"] == {"frequency": "quarterly", "written": ROE}
    panel = open_market("tw", home).panel(DAILY, ["0050", "2330"])

    def first_day(name, column, value):
        return str(panel.times[np.argmax(panel.field(name)[:, column] == value)])[:10]

    assert first_day("roe", 1, 9) == "2022-05-13"
    assert first_day("roe", 1, 10) == "2022-08-12"
    assert first_day("roe", 0, 1) == "2022-06-03"  # no filing date, so the deadline
    assert first_day("monthly_revenue", 1, 8) == "2022-06-13"
    assert first_day("pe", 1, 20) == "2022-04-04"
    assert not cli("data", "fetch", "tw", "--json").json["changed"]


def test_the_cached_fields_are_used_when_finlab_is_out_of_reach(cli, finlab):
    listing = ("data", "fetch", "--vendor", "finlab", "--list-fields", "--json")
    finlab.failure = ConnectionError()
    assert "No list of its fields is cached" in cli(*listing).err
    finlab.failure = None
    assert cli(*listing).json["fields"] == list(finlab.tables)
    finlab.failure = ConnectionError()
    outcome = cli(*listing)
    assert (outcome.code, outcome.json["fields"]) == (0, list(finlab.tables))
    assert "Warning: finlab cannot be reached" in outcome.err


def test_an_invented_field_is_answered_with_the_real_one(cli, finlab):
    outcome = cli(*FINLAB, "--fields", "price:成交量")
    assert (outcome.code, "price:成交股數" in outcome.err) == (2, True)


def test_what_cannot_be_a_field_or_has_no_prices_is_named(cli, finlab):
    outcome = cli(*FINLAB, "--symbols", "2330,9999", "--fields", "security_categories", "--json")
    assert (outcome.code, outcome.json["symbols"]) == (1, ["2330"])
    assert set(outcome.json["failed"]) == {"9999", "security_categories"}


def test_the_token_reaches_no_error(cli, finlab):
    finlab.failure = RuntimeError(f"{TOKEN} was refused at https://a.example/?sig=secret")
    outcome = cli(*FINLAB)
    assert (outcome.code, "was refused" in outcome.err) == (1, True)
    assert TOKEN not in outcome.err
    assert "secret" not in outcome.err


def test_no_login_is_a_message_and_not_a_prompt(cli, finlab, monkeypatch):
    monkeypatch.delenv("FINLAB_API_TOKEN")
    assert "python -m finlab login" in cli(*FINLAB).err
