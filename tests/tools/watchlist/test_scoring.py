from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from alphasieve.schemas.errors import DataError
from alphasieve.tools.watchlist.scoring import score_watchlists
from tests.mornings import MORNING, analyse, days, market, minutes

CHANGES = {"PICK": 0.05, "FLAT": 0}


def listed(data, as_of=MORNING):
    return SimpleNamespace(id=as_of, analysis_results=[analyse(data, as_of)])


def with_session(*times):
    """Daily bars up to Monday, and intraday ones on Tuesday that rise by a dollar each."""
    bars = [(f"2024-03-12 {time}", 100 + n, 1e6) for n, time in enumerate(times)]
    daily = [days(symbol, change) for symbol, change in CHANGES.items()]
    return market(daily, [minutes(symbol, *bars) for symbol in CHANGES])


def test_part_of_a_session_is_not_scored_as_the_whole():
    partial, whole = with_session("09:30", "11:55"), with_session("09:30", "11:55", "15:55")
    with pytest.raises(DataError, match="2024-03-12 stop 240 minutes before its close"):
        score_watchlists([listed(partial)], partial, 1)
    [score] = score_watchlists([listed(partial)], whole, 1).lists
    assert (score.picks.range, score.picks.open_to_close) == pytest.approx((0.04, 0.02))


def test_a_daily_bar_is_not_scored_while_it_forms(monkeypatch):
    data = market([days(symbol, end="2024-03-12") for symbol in CHANGES])
    morning = listed(with_session("09:30"))
    noon = datetime(2024, 3, 12, 16, tzinfo=UTC)
    monkeypatch.setattr("alphasieve.tools.watchlist.scoring.now", lambda: noon)
    with pytest.raises(DataError, match="2024-03-12 is not over"):
        score_watchlists([morning], data, 1)


def test_two_lists_for_one_session_count_once():
    data = with_session("09:30", "15:55")
    score = score_watchlists([listed(data, "2024-03-11T20:00"), listed(data)], data, 1)
    assert [str(each.session) for each in score.lists] == ["2024-03-12"] * 2
    in_atrs = next(c for c in score.comparisons if c.measure == "range_in_atrs")
    assert (in_atrs.against, in_atrs.wins + in_atrs.losses) == ("rest", 1)
