from datetime import datetime

import pandas as pd
import pytest

from alphasieve.schemas.errors import DataError, UsageError


def bars(*stamps, header="time"):
    return f"{header},open,high,low,close\n" + "".join(f"{stamp},1,2,1,2\n" for stamp in stamps)


def times(table):
    return [f"{time:%Y-%m-%d %H:%M}" for time in table.rows["time"].to_pylist()]


def days(table):
    assert str(table.timeframe) == "1d"
    assert all(time.endswith("00:00") for time in times(table))
    return [time[:10] for time in times(table)]


@pytest.mark.parametrize(
    "form",
    [
        "2024-01-{}", "2024/1/{}", "2024.01.{}", "202401{}", "{}.01.2024", "1/{}/2024", "1/{}/24",
        "{}-Jan-24", '"Jan {}, 2024"', "{} janvier 2024", '"Tuesday, January {}, 2024"',
        "2024年1月{}日", "113/01/{}", "11301{}", "2024-01-{} 16:00:00", "202401{}.0",
        "2024-01-{}T00:00:00+08:00", "2024-01-{} 00:00:00-05:00", "2024-01-{}T14:30:00Z",
        "2024년 1월 {}일",
    ],
)  # fmt: skip
def test_days_in_every_form(read, form):
    table = read(bars(*(form.format(day) for day in (16, 17, 18))))
    assert days(table) == ["2024-01-16", "2024-01-17", "2024-01-18"]


@pytest.mark.parametrize(
    ("header", "form", "zoned"),
    [
        ("time", "2024-01-16 14:{}", False),
        ("time", "16/01/2024 2:{} PM", False),
        ("time", "2024/1/16 下午 02:{}:00", False),
        ("time", "2024-01-16 오후 2:{}", False),
        ("time", "16/01/2024 02:{}:00 p. m.", False),
        ("time", "Tue Jan 16 2024 15:{}:00 GMT+0100 (Central European Standard Time)", True),
        ("Europe/Athens", "2024-01-16 16:{}", True),
        ("time", "20240116 14{}00", False),
        ("time", "2024011614{}", False),
        ("time", "2024011614{}00", False),
        ("date,time", "2024.01.16,14:{}", False),
        ("date,time", "20240116,14{}00", False),
        ("date,time", "20240116,14{}", False),
        ("date,time", "45307,14:{}", False),
        ("date,time", "2024-01-16,2024-01-16 14:{}:00", False),
        ("Gmt time", "16.01.2024 14:{}:00.000", True),
        ("Time (EET)", "2024.01.16 16:{}:00", True),
        ("Local time", "16.01.2024 15:{}:00.000 GMT+0100", True),
        ("time", "2024-01-16T14:{}:00.000Z", True),
        ("time", "2024-01-16T14:{}:00.000000000+00:00", True),
        ("time", "2024-01-16 09:{}:00-0500", True),
        ("time", "20240116  09:{}:00 US/Eastern", True),
        ("time", "2024-01-16 09:{} EST", True),
    ],
)
def test_times_in_every_form(read, header, form, zoned):
    table = read(bars(*(form.format(minute) for minute in (30, 35, 40)), header=header))
    assert times(table) == ["2024-01-16 14:30", "2024-01-16 14:35", "2024-01-16 14:40"]
    assert str(table.timeframe) == "5m"
    assert any("--timezone" in warning for warning in table.warnings) != zoned


@pytest.mark.parametrize(
    "stamps",
    [
        [1705415400 * unit + step * 300 * unit for step in range(2)]
        for unit in (1, 10**3, 10**6, 10**9)
    ]
    + [
        [1705415400000, 1705415700000000],
        [1705415400.0, 1705415700.0],
        [45307.604167, 45307.607639],
    ],
)
def test_epochs_in_any_unit_and_excel_days(read, stamps):
    assert times(read(bars(*stamps))) == ["2024-01-16 14:30", "2024-01-16 14:35"]


def test_an_epoch_that_a_spreadsheet_has_rounded_is_refused(read):
    with pytest.raises(DataError, match=r"line 2.*1\.70542E\+12"):
        read(bars("1.70542E+12", "1.70542E+12"))


def test_day_and_month_that_cannot_be_told_apart(read):
    text = bars("01/02/2024", "02/02/2024", "03/02/2024")
    with pytest.raises(DataError, match=r"line 2.*'01/02/2024'.*order=.* dmy \(2024-02-01\)"):
        read(text)
    assert days(read(text, date_order="dmy"))[0] == "2024-02-01"
    assert times(read(text, date_order="mdy"))[2] == "2024-03-02 00:00"


def test_spacing_can_tell_day_from_month(read):
    table = read(bars("01/02/2024", "02/02/2024", "05/02/2024", "06/02/2024"))
    assert days(table) == ["2024-02-01", "2024-02-02", "2024-02-05", "2024-02-06"]
    assert "--date-order" in table.warnings[0]


def test_a_file_has_one_order_of_day_and_month(read):
    with pytest.raises(DataError, match=r"line 4.*'01/18/2024'"):
        read(bars("16/01/2024", "17/01/2024", "01/18/2024"))


def test_years_of_the_republic_cross_one_hundred(read):
    assert days(read(bars("99/12/31", "100/01/03"))) == ["2010-12-31", "2011-01-03"]


@pytest.mark.parametrize(
    ("zone", "winter", "summer"),
    [
        ("America/New_York", "15:00", "14:00"),
        ("America/New_York+7", "08:00", "07:00"),
        ("UTC-5", "15:00", "15:00"),
        ("+05:30", "04:30", "04:30"),
        ("utc", "10:00", "10:00"),
    ],
)
def test_the_timezone_option(read, zone, winter, summer):
    table = read(bars("2024-03-08 10:00", "2024-03-08 11:00", "2024-03-11 10:00"), timezone=zone)
    assert times(table)[::2] == [f"2024-03-08 {winter}", f"2024-03-11 {summer}"]
    assert table.warnings == ()


@pytest.mark.parametrize("zone", ["Mars/Olympus", "America", "../x", "UTC+99"])
def test_an_unknown_zone_is_refused(read, zone):
    with pytest.raises(UsageError, match="`timezone=`"):
        read(bars("2024-01-16"), timezone=zone)


@pytest.mark.parametrize("direction", [1, -1])
def test_the_hour_that_clocks_repeat(read, direction):
    shown = [
        f"2024-11-03 {clock}" for clock in ("00:30", "01:00", "01:30", "01:00", "01:30", "02:00")
    ]
    table = read(bars(*shown[::direction]), timezone="America/New_York")
    wanted = pd.date_range("2024-11-03 04:30", periods=6, freq="30min")
    assert table.rows["time"].to_pylist()[::direction] == list(wanted)


def test_the_hour_that_clocks_skip(read):
    with pytest.raises(DataError, match=r"line 3.*skipped.*`timezone=`"):
        read(bars("2024-03-10 01:30", "2024-03-10 02:30"), timezone="America/New_York")


def test_offsets_that_change(read):
    stamps = "2024-03-08 09:30-05:00", "2024-03-08 10:30-05:00", "2024-03-11 09:30-04:00"
    assert times(read(bars(*stamps)))[::2] == ["2024-03-08 14:30", "2024-03-11 13:30"]


@pytest.mark.parametrize("stamps", [("09:35", "09:40"), ("09:34:59", "09:39:59")])
def test_bars_stamped_at_their_close(read, stamps):
    table = read(bars(*(f"2024-01-16 {stamp}" for stamp in stamps)), stamped="close")
    assert times(table) == ["2024-01-16 09:30", "2024-01-16 09:35"]


@pytest.mark.parametrize(
    ("zone", "hour"),
    [
        ("Asia/Taipei", 0),
        ("Europe/London", 0),
        ("Australia/Sydney", 10),
        ("America/New_York", -7),  # the FX day starts the evening before
        ("America/New_York", 9.5),
        ("America/New_York", 16),
    ],
)
def test_daily_bars_in_epochs_get_their_session(read, zone, hour):
    sessions = pd.bdate_range("2024-02-26", "2024-04-12")
    stamps = (sessions + pd.Timedelta(hours=hour)).tz_localize(zone)
    table = read(bars(*(int(stamp.timestamp()) for stamp in stamps)))
    assert days(table) == list(sessions.strftime("%Y-%m-%d"))


def test_too_few_daily_bars_to_show_their_zone(read):
    text = bars("2024-01-15T16:00:00Z", "2024-01-16T16:00:00Z")
    assert "--timezone" in read(text).warnings[0]
    assert days(read(text, timezone="Asia/Taipei")) == ["2024-01-16", "2024-01-17"]


@pytest.mark.parametrize(
    ("frequency", "timeframe"), [("W-MON", "1w"), ("BME", "1mo"), ("4h", "4h"), ("30s", "30s")]
)
def test_timeframes(read, frequency, timeframe):
    stamps = pd.date_range("2023-01-01", periods=14, freq=frequency)
    assert str(read(bars(*stamps[::-1])).timeframe) == timeframe


def test_a_short_first_bar_does_not_set_the_timeframe(read):
    clocks = ["09:30", *(f"{hour}:00" for hour in range(10, 16))]
    stamps = [f"2024-01-{day} {clock}" for day in (16, 17) for clock in clocks]
    assert str(read(bars(*stamps)).timeframe) == "1h"


def test_symbols_of_different_timeframes_become_two_tables(read_all):
    start = datetime(2024, 1, 16)
    rows = [(time, "FAST") for time in pd.date_range(start, periods=30, freq="5min")]
    rows += [(time, "SLOW") for time in pd.date_range(start, periods=12)]
    rows += [(start + pd.Timedelta(minutes=minutes), "THIN") for minutes in (0, 20, 65)]
    fast, slow = read_all(bars(*(f"{t},{s}" for t, s in sorted(rows)), header="time,symbol"))
    assert (str(fast.timeframe), set(fast.rows["symbol"].to_pylist())) == ("5m", {"FAST", "THIN"})
    assert (str(slow.timeframe), slow.rows["symbol"].to_pylist()) == ("1d", ["SLOW"] * 12)


@pytest.mark.parametrize("clocks", [(0, 9, 10), (0, 900, 1000), (0, 90000, 100000)])
def test_a_time_of_day_that_was_stored_as_a_number(read, clocks):
    table = read(bars(*(f"2024-01-16,{clock}" for clock in clocks), header="date,time"))
    assert times(table) == ["2024-01-16 00:00", "2024-01-16 09:00", "2024-01-16 10:00"]
