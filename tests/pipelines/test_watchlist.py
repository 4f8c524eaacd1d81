import asyncio
import json
from datetime import UTC, datetime

import pytest
from google.adk.runners import Runner
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from alphasieve import DataError, UsageError, build_watchlist
from alphasieve.agents.adk import text_of
from alphasieve.firestore.store import open_store
from alphasieve.pipelines.coordinator import build_app
from alphasieve.schemas.settings import read_settings
from tests.mornings import MORNING, days, market, warned


@pytest.fixture(scope="module")
def data():
    return market([days("AAA", 0.05), days("BBB.TO", 0.05), days("VIX", price=20)])


def stored(collection="watchlists"):
    with open_store(read_settings()) as store:
        return getattr(store, collection).find()


def exchanges_in(document):
    return [result.exchange for result in document.analysis_results]


async def test_one_exchange_fails_and_the_others_finish(data):
    document = await build_watchlist("NASDAQ,NYSE,MOON,TSX", data=data, as_of=MORNING)
    assert exchanges_in(document) == ["NASDAQ", "TSX"]
    assert set(document.exchanges_scanned) == {"NASDAQ", "NYSE", "MOON", "TSX"}
    causes = {error.exchange: error.cause for error in document.errors}
    assert "no stock that is known to be on NYSE" in causes["NYSE"]
    assert "EXCHANGES__MOON__CALENDAR" in causes["MOON"]
    assert stored() == [document]


async def test_if_all_fail_nothing_is_stored(data):
    with pytest.raises(DataError, match=r"(?s)Every exchange failed.*NASDAQ: The data is too old"):
        await build_watchlist(["NASDAQ", "NYSE"], data=data)
    assert stored() == []
    assert [operation.state for operation in stored("operations")] == ["failed"]


async def test_a_holiday_in_toronto_but_not_in_new_york():
    tables = [days(symbol, 0.05, end="2024-05-17") for symbol in ("AAA", "BBB.TO")]
    document = await build_watchlist("NASDAQ,TSX", data=market(tables), as_of="2024-05-20T09:00")
    new_york, toronto = document.analysis_results
    assert new_york.market_regime.time_of_day_state == "Pre_Market"
    assert toronto.market_regime.time_of_day_state == "Closed"
    assert warned(toronto, "TSX does not trade on 2024-05-20")
    assert (str(document.day), str(toronto.session)) == ("2024-05-20", "2024-05-21")
    tuesday = await build_watchlist("NASDAQ,TSX", data=market(tables), as_of="2024-05-21T09:00")
    assert exchanges_in(tuesday) == ["TSX"]
    assert "1 session missing" in tuesday.errors[0].cause


async def test_a_rerun_keeps_the_other_exchanges_and_clears_its_own_error(data):
    lse = {"exchanges": {"LSE": {"calendar": "XNYS", "suffix": ".TO"}}}
    first = await build_watchlist("NASDAQ,TSX,LSE", data=data, as_of=MORNING)
    again = await build_watchlist("NASDAQ", data=data, as_of=MORNING, min_gap=0.5)
    assert again.analysis_results[0].candidate_list == ()
    assert (again.analysis_results[1], again.errors) == (first.analysis_results[1], first.errors)
    mended = await build_watchlist("LSE", data=data, as_of=MORNING, settings=lse)
    assert (exchanges_in(mended), mended.errors) == (["NASDAQ", "TSX", "LSE"], ())
    failed = await build_watchlist("TSX,LSE", data=data, as_of=MORNING)
    assert failed.analysis_results == mended.analysis_results
    assert stored() == [failed]


async def test_runs_at_once_lose_nothing(data):
    runs = (build_watchlist(name, data=data, as_of=MORNING) for name in ("NASDAQ", "TSX"))
    await asyncio.gather(*runs)
    [document] = stored()
    assert sorted(exchanges_in(document)) == ["NASDAQ", "TSX"]


async def test_neither_a_replay_nor_the_evening_replaces_a_live_morning(monkeypatch):
    data = market([days("AAA", 0.05, end="2024-03-12")])
    documents = []
    for hour, as_of in ((13, None), (14, MORNING), (22, None)):
        clock = datetime(2024, 3, 12, hour, tzinfo=UTC)
        monkeypatch.setattr("alphasieve.tools.watchlist.context.now", lambda clock=clock: clock)
        documents.append(await build_watchlist("NASDAQ", data=data, as_of=as_of))
    assert [(str(d.day), d.replay) for d in documents] == [
        ("2024-03-12", False), ("2024-03-12", True), ("2024-03-13", False),
    ]  # fmt: skip
    assert stored() == documents


async def test_a_document_is_bounded():
    symbols = [f"S{number}" for number in range(100)]
    news = [(s, f"2024-03-12T1{n}:00", "漲" * 5_000) for s in symbols for n in range(3)]
    data = market([days(symbol, 0.05, count=25) for symbol in symbols], news=news)
    usual = await build_watchlist("NASDAQ", data=data, as_of=MORNING)
    assert len(usual.model_dump_json().encode()) < 100_000
    alike = {"exchanges": {"NYSE": {"aliases": "NASDAQ"}}}
    with pytest.raises(UsageError, match="Lower `top=`"):
        await build_watchlist("NASDAQ,NYSE", data=data, as_of=MORNING, top=100, settings=alike)
    assert stored() == [usual]


async def test_a_chat_on_the_sqlite_session_service(tmp_path):
    service = SqliteSessionService(str(tmp_path / "sessions.db"))
    runner = Runner(app=build_app(), session_service=service, auto_create_session=True)

    async def send(request):
        message = types.UserContent(json.dumps(request))
        events = [
            e async for e in runner.run_async(user_id="u", session_id="s", new_message=message)
        ]
        session = await service.get_session(app_name="alphasieve", user_id="u", session_id="s")
        return text_of(events[-1].content), session.state

    summary, state = await send({"exchanges": ["NASDAQ", "TSX"]})
    assert "simulated data" in summary
    assert "| SIMA |" in summary
    assert {key for key in state if key.endswith(("NASDAQ", "TSX"))} == {
        "result_NASDAQ", "result_TSX",
    }  # fmt: skip
    assert state["result_TSX"]["market_regime"]["exchange"] == "TSX"
    broken = {"exchanges": {"TSX": {"calendar": "MOON"}}}
    _, state = await send({"exchanges": ["NASDAQ", "TSX"], "settings": broken})
    assert state.get("result_TSX") is None


async def test_another_exchange_is_a_setting_and_keeps_its_own_clock():
    tables = [days(s, 0.05, calendar="XTKS", end="2024-03-12") for s in ("7203.T", "1306.T")]
    tokyo = {"exchanges": {"JPX": {"calendar": "XTKS", "proxy": "1306.T", "suffix": ".T"}}}
    document = await build_watchlist("jpx", data=market(tables), as_of=MORNING, settings=tokyo)
    [result] = document.analysis_results
    assert document.analysis_timestamp_utc == datetime(2024, 3, 12, tzinfo=UTC)
    assert result.market_regime.time_of_day_state == "Opening_Hour"
    assert result.market_regime.proxy == "1306.T"
    assert warned(result, "previous session, 2024-03-11")
