from datetime import UTC, datetime

import alphasieve


def values(formula, *days, market="sample"):
    table = alphasieve.evaluate(formula, market)[formula]
    column = table["SPX"].set_axis(table.index.strftime("%Y-%m-%d"))
    return [column[day] for day in days]


def test_trading_days_follow_the_exchanges_calendar():
    # Good Friday was 29 March 2013, and 1 April was a Monday.
    days = ("2013-03-01", "2013-03-27", "2013-03-28", "2013-04-01")
    assert values("trading_day_of_month()", *days) == [1, 19, 20, 1]
    assert values("trading_days_to_month_end()", *days) == [19, 1, 0, 21]
    assert values("next_session_weekday()", *days) == [1, 4, 1, 2]
    assert values("next_session_month()", *days) == [3, 3, 4, 4]


def test_the_last_bar_of_the_data_is_not_taken_for_the_last_of_its_month():
    early = alphasieve.load_data("sample").until(datetime(2013, 3, 15, 12, tzinfo=UTC))
    assert values("trading_days_to_month_end()", "2013-03-14", market=early) == [10]
