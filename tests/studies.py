"""Strategies, files and comparisons that the tests of research share."""

import json

import numpy as np
import pandas as pd
import yaml
from google.adk.runners import Runner
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from alphasieve.agents.adk import text_of
from alphasieve.firestore.store import open_store
from alphasieve.pipelines.coordinator import build_app
from alphasieve.schemas.settings import read_settings
from tests.markets import walk

CROSSOVER = {
    "name": "crossover",
    "parameters": {"window": {"default": 10, "range": [5, 25], "step": 5}},
    "logic": {"entry": "close > sma(close, window)"},
}
REVERSAL = {
    "name": "reversal",
    "logic": {"entry": "returns(close, 1) < 0", "short_entry": "returns(close, 1) > 0"},
}


def saved(folder, strategy):
    path = folder / f"{strategy['name']}.yaml"
    path.write_text(yaml.safe_dump(strategy, sort_keys=False))
    return path


def prices(folder, table, name="prices.csv"):
    table.to_csv(folder / name, index=False)
    return folder / name


def reverting(bars=1_500, seed=0, pull=0.35, until=None):
    """Two symbols that give back part of each move on the next bar, up to the row `until`."""
    tables = []
    for _, table in walk(["AAA", "BBB"], bars, seed=seed).groupby("symbol"):
        moves = table["close"].pct_change().fillna(0)
        drift = (-pull * moves.shift(1, fill_value=0)).where(
            pd.RangeIndex(bars) < (until or bars), 0
        )
        after = (1 + drift).cumprod()
        before = after.shift(1, fill_value=1)
        moved = table.assign(open=table["open"] * before, close=table["close"] * after)
        ends = moved[["open", "close"]]
        tables.append(moved.assign(high=ends.max(axis=1) * 1.002, low=ends.min(axis=1) * 0.998))
    return pd.concat(tables, ignore_index=True)


def with_drift(table, drift):
    """The table with a log return added to each bar, from its open to its close."""
    after = np.exp(drift.fillna(0).groupby(table.symbol).cumsum())
    table = table.assign(
        open=table.open * after / np.exp(drift.fillna(0)), close=table.close * after
    )
    ends = table[["open", "close"]]
    return table.assign(high=ends.max(axis=1) * 1.002, low=ends.min(axis=1) * 0.998)


def with_slow_edge(table, size):
    """The table with an honest column `mood`, which moves slowly and which prices follow."""
    shocks = pd.Series(np.random.default_rng(0).standard_normal(len(table)))
    mood = 8 * shocks.ewm(halflife=20).mean()
    return with_drift(table, size * mood.shift()).assign(mood=mood)


def bouncing(bars=1_500, half_spread=0.005):
    """Two symbols with no edge, whose closes are bids or asks and whose opens copy those."""
    table = walk(["AAA", "BBB"], bars)
    close = table["close"] * (
        1 + half_spread * np.random.default_rng(0).choice([-1, 1], len(table))
    )
    table = table.assign(close=close, open=close.groupby(table["symbol"]).shift().fillna(close))
    return with_drift(table, 0 * close)


def stored(collection):
    with open_store(read_settings()) as store:
        return getattr(store, collection).find()


def substance(experiment):
    """What must repeat: everything but ids, times and where the data came from."""
    whole = experiment if isinstance(experiment, dict) else experiment.model_dump(mode="json")
    parent = whole["parent_id"] and whole["parent_id"].rpartition("-")[2]
    left_out = ("id", "timestamp", "operation_id", "context")
    return {name: value for name, value in whole.items() if name not in left_out} | {
        "parent_id": parent
    }


async def converse(folder, message, session="one", artifacts=None, chat=None, files=None):
    """Send a message as `adk run` does, on SQLite sessions. Gives the lines, error and state."""
    sessions = SqliteSessionService(str(folder / "sessions.db"))
    runner = Runner(
        app=build_app(chat=chat),
        session_service=sessions,
        artifact_service=artifacts,
        auto_create_session=True,
    )
    text = message if isinstance(message, str) else json.dumps(message)
    blobs = [types.Blob(display_name=name, data=data) for name, data in (files or {}).items()]
    parts = [types.Part(text=text), *(types.Part(inline_data=blob) for blob in blobs)]
    content = types.Content(role="user", parts=parts)
    lines, error = [], None
    async with runner:
        try:
            async for event in runner.run_async(
                user_id="u", session_id=session, new_message=content
            ):
                if said := text_of(event.content):
                    lines.append((event.author, said))
        except Exception as raised:  # noqa: BLE001
            error = raised
        kept = await sessions.get_session(app_name="alphasieve", user_id="u", session_id=session)
    return lines, error, kept.state


async def said(folder, message, **options):
    """All that the chat says to a message that does not fail."""
    lines, error, _ = await converse(folder, message, **options)
    assert error is None, (message, error)
    return "\n".join(text for _, text in lines)
