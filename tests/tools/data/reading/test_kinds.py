from datetime import date, datetime

import pytest

from alphasieve.schemas.errors import DataError


def test_profiles(read):
    table = read(
        "Ticker,Company Name,Exchange,GICS Sector,Market Cap,Last,Country\n"
        'NA,"Nano, Ltd",NASDAQ,Tech,$1.5B,2.5,CN\n0050,Fund,TWSE,,,130,TW\n'
        "Total,,,,1.5B,,\nMy list\n"
    )
    assert table.kind == "profiles"
    assert table.rows.to_pydict() == {
        "symbol": ["NA", "0050"],
        "name": ["Nano, Ltd", "Fund"],
        "exchange": ["NASDAQ", "TWSE"],
        "sector": ["Tech", None],
        "market_cap": [1.5e9, None],
        "GICS_Sector": ["Tech", None],
        "Country": ["CN", "TW"],
    }
    assert "'Last'" in table.warnings[-1]


def test_news_with_and_without_a_time_of_day(read):
    table = read(
        "Date,Ticker,Title,Publisher\n"
        '2024-01-16 08:15,"ABC, XYZ","ABC buys XYZ, for ""cash""\nand stock",Wire\n'
        "2024-01-17,ABC,Up; then down,\n",
        timezone="America/New_York",
    )
    assert table.kind == "news"
    assert table.rows.to_pydict() == {
        "symbol": ["ABC", "XYZ", "ABC"],
        "time": [datetime(2024, 1, 16, 13, 15)] * 2 + [datetime(2024, 1, 17)],
        "date_only": [False, False, True],
        "headline": ['ABC buys XYZ, for "cash" and stock'] * 2 + ["Up; then down"],
        "source": ["Wire", "Wire", None],
    }


def test_a_headline_needs_its_time(read):
    with pytest.raises(DataError, match="line 3, column 'time': 'yesterday'"):
        read("symbol,time,headline\nA,2024-01-16,One\nA,yesterday,Two\n")


QUARTERS = ("quarterly", [date(2022, 3, 31), date(2022, 6, 30)])
MONTHS = ("monthly", [date(2022, 1, 31), date(2022, 2, 28)])
YEARS = ("annual", [date(2021, 12, 31), date(2022, 12, 31)])


@pytest.mark.parametrize(
    ("header", "cells", "wanted"),
    [
        ("year,quarter", ("2022,1", "2022,2"), QUARTERS),
        ("Fiscal Year,Period", ("2022,Q1", "2022,Q2"), QUARTERS),
        ("年度,季別", ("111,1", "111,2"), QUARTERS),
        ("date", ("2022-Q1", "2022-Q2"), QUARTERS),
        ("quarter", ("Q1 2022", "2022Q2"), QUARTERS),
        ("period_end", ("2022-03-31", "2022-06-30"), QUARTERS),
        ("end_date", ("20220331", "20220630"), QUARTERS),
        ("date", ("2022-01-01", "2022-04-01"), QUARTERS),
        ("date,period", ("2022-03-31,Q1", "2022-06-30,Q2"), QUARTERS),
        ("date,year,quarter", ("2022-03-31,2022,1", "2022-06-30,2022,2"), QUARTERS),
        ("month", ("2022-01", "2022-02"), MONTHS),
        ("month", ("202201", "202202"), MONTHS),
        ("資料年月", ("11101", "111/02"), MONTHS),
        ("year,month", ("2022,1", "2022,Feb"), MONTHS),
        ("year", ("2021", "FY2022"), YEARS),
        ("date", ("2022-01-13", "2022-01-14"), ("daily", [date(2022, 1, 13), date(2022, 1, 14)])),
    ],
)
def test_periods(read, header, cells, wanted):
    table = read(f"symbol,{header},ROE %\n0050,{cells[0]},12.5%\n0050,{cells[1]},(3.5)\n")
    assert table.kind == "dated"
    assert table.rows.to_pydict() == {
        "symbol": ["0050"] * 2,
        "period_end": wanted[1],
        "frequency": [wanted[0]] * 2,
        "available": [None, None],
        "ROE_pct": [12.5, -3.5],
    }


@pytest.mark.parametrize(
    ("header", "option"),
    [("filing_date", None), ("seen on", "Seen On"), ("date", None), ("date", "date")],
)
def test_the_day_that_figures_became_known(read, header, option):
    text = f"symbol,quarter,{header},eps\nA,2022-Q1,2022-05-13,1\nA,2022-Q2,2022-08-15,2\n"
    rows = read(text, available_at=option).rows
    assert rows["available"].to_pylist() == [date(2022, 5, 13), date(2022, 8, 15)]
    assert rows["period_end"].to_pylist() == QUARTERS[1]
    assert rows.column_names[4:] == ["eps"]


def test_figures_dated_only_by_when_they_became_known(read):
    rows = read("symbol,known,eps\nA,2022-05-01,1\nA,2022-08-01,2\n", available_at="known").rows
    assert rows["available"].to_pylist() == rows["period_end"].to_pylist()
    assert rows["frequency"].to_pylist() == ["quarterly"] * 2


def test_figures_known_before_their_period_ends_are_flagged(read):
    table = read("symbol,quarter,filed,eps\nA,2022-Q1,2022-01-13,1\n", available_at="filed")
    assert "known before their period ends" in table.warnings[0]


@pytest.mark.parametrize(
    ("text", "option", "message"),
    [
        ("A,2022-Q1,2022-05-13,1", "fild", "'fild' is not a column.*`available_at=`.*'filed'"),
        ("A,2022-Q1,soon,1", "filed", "line 2, column 'filed': 'soon'"),
        ("A,2022-Q1,,1\nA,2022-Q2,,1\nA,2022-Q5,,1", None, "line 4, column 'quarter': '2022-Q5'"),
        ("A,2022-Q1,,1\nA,2022-Q2,,2\nA,2022-Q3,,x", None, "line 4, column 'eps': 'x'"),
    ],
)
def test_faults_in_dated_fields(read, text, option, message):
    with pytest.raises(DataError, match=message):
        read(f"symbol,quarter,filed,eps\n{text}\n", available_at=option)
