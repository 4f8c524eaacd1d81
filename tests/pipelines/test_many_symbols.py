import asyncio
import weakref

import numpy as np
import pytest

import alphasieve
from alphasieve.agents.trainer import Trainer
from alphasieve.schemas.errors import TrainingError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools import capacity
from alphasieve.tools.backtest import signal_trader
from alphasieve.tools.data import market, panel
from alphasieve.tools.search.initial_designs import initial_designs
from alphasieve.tools.training.fitted import Fitted
from tests.markets import market_of, walk
from tests.studies import CROSSOVER, REVERSAL, prices, saved, stored

SYMBOLS = [f"S{n:02}" for n in range(30)]


def test_the_search_sizes_a_rule_to_use_its_capital(cli, tmp_path):
    data = prices(tmp_path, walk(SYMBOLS, 500))
    experiment = cli("research", "RSI", "--data", data, "--json").json["experiment"]
    size = experiment["training_result"]["parameters"]["trained_size"]
    file = tmp_path / "frozen.yaml"
    cli("experiments", "export", experiment["id"], "--out", file)
    assert f"trained_size: {size}" in file.read_text()


def test_training_chooses_the_size_that_fills_a_busy_bar(cli, tmp_path):
    # The same symbols are held on every bar. Six of them would get a sixth each, but for the cap.
    for top, size in ((6, 0.1), (15, 0.067), (30, 0.033)):
        table = walk(SYMBOLS, 400, vol=0.001)
        data = prices(tmp_path, table.assign(wanted=table.symbol.isin(SYMBOLS[:top]) * 1.0))
        strategy = {
            "name": "sized",
            "parameters": {"trained_size": 0.01},
            "logic": {"entry": "wanted > 0"},
            "constraints": {"max_position_size": "trained_size"},
        }
        found = cli("research", "--strategy", saved(tmp_path, strategy), "--data", data, "--json")
        assert found.json["experiment"]["training_result"]["parameters"] == {"trained_size": size}


async def test_the_search_takes_no_price_or_share_count_for_a_fundamental(monkeypatch):
    table = walk(SYMBOLS[:4], 400)
    noise = np.random.default_rng(0).uniform(1, 2, len(table))
    others = dict.fromkeys(["factor", "float_shares", "total_shares", "book_yield"], noise)
    data = alphasieve.load_data(table.assign(vwap=table.close, **others))
    work, contexts = Trainer.work, []
    monkeypatch.setattr(Trainer, "work", lambda s, at: contexts.append(s.context) or work(s, at))
    asked = await alphasieve.start_research("float_shares", data=data)
    assert "float_shares" in asked.experiment.strategy_name
    await alphasieve.start_research(data=data)
    read = {
        clause.operand for r in initial_designs(contexts[1].engine.space) for clause in r.clauses
    }
    assert read - {None, *SYMBOLS} == {"book_yield"}


def test_a_rule_is_backtested_once_on_the_validation_window(cli, tmp_path, monkeypatch):
    backtest, starts = Fitted.backtest, []

    def counted(fitted, market, costs, start=None, delay=0):
        starts.append(start)
        return backtest(fitted, market, costs, start, delay)

    monkeypatch.setattr(Fitted, "backtest", counted)
    assert cli("research", "--strategy", saved(tmp_path, CROSSOVER)).code == 0
    assert [start is None for start in starts] == [False, True]


async def test_campaigns_that_run_at_once_try_different_strategies():
    data = alphasieve.load_data(walk(SYMBOLS[:2], 400))
    runs = [alphasieve.run_campaign("no models", data=data, cycles=3) for _ in range(4)]
    found = [e.meaning for result in await asyncio.gather(*runs) for e in result.experiments]
    assert len(set(found)) == len(found) == 12
    assert stored("reservations") == []


@pytest.mark.parametrize("resumed_first", [False, True])
async def test_a_run_that_ended_blocks_no_design_and_resumes_with_it(monkeypatch, resumed_first):
    def fail(step, state):
        raise TrainingError("It broke.")

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "work", fail)
        broken = await alphasieve.start_research("RSI")
    assert len(stored("reservations")) == 1
    resume = {"resume": broken.operation_id}
    order = [resume, {"brief": "RSI"}] if resumed_first else [{"brief": "RSI"}, resume]
    first, second = [(await alphasieve.start_research(**options)).experiment for options in order]
    assert (first.meaning == second.meaning) is not resumed_first
    assert stored("reservations") == []


def test_a_rules_default_size_follows_the_members():
    table = walk(SYMBOLS[:8], 120, vol=1e-5)
    row, column = table.groupby("symbol").cumcount(), table.symbol.str[1:].astype(int)
    # Two are members at first. Four others take their place, and two of those are listed only then.
    table["in_universe"] = np.where(row < 60, column < 2, column.between(2, 5)) * 1
    table = table[(row >= 60) | ~column.between(4, 5)]
    strategy = {"name": "always", "logic": {"entry": "close > 0"}}
    for bars, weights in ((50, [1 / 2] * 2), (120, [1 / 4] * 4)):
        held = alphasieve.backtest(strategy, table[row[table.index] < bars]).weights.iloc[-1]
        assert held[held != 0].tolist() == pytest.approx(weights, abs=0.005)


def test_a_run_with_more_trades_than_there_was_room_for_gives_them_all(monkeypatch):
    whole = alphasieve.backtest(REVERSAL, "sample")
    monkeypatch.setattr(signal_trader, "_FIRST_TRADES", 10)
    assert alphasieve.backtest(REVERSAL, "sample").trades == whole.trades


@pytest.mark.parametrize(
    ("command", "spare", "said"),
    [
        ("research", 1_000_000, "Research on the 12,000 bars of"),
        ("backtest", 1_000_000, "A table of 400 times by 30 symbols needs about 0.5 GB"),
        ("backtest", 4_000_000, "A model with 100 inputs on 12,000 bars"),
    ],
)
def test_work_that_cannot_fit_is_refused(cli, tmp_path, monkeypatch, command, spare, said):
    model = {"kind": "ridge", "inputs": [f"returns(close, {n + 1})" for n in range(100)]}
    file = saved(tmp_path, {"name": "wide", "model": model, "logic": {"entry": "prediction > 0"}})
    monkeypatch.setattr(capacity, "memory", lambda: capacity._LIBRARIES + spare)
    given = [file] if command == "backtest" else []
    outcome = cli(command, *given, "--data", prices(tmp_path, walk(SYMBOLS, 400)))
    assert outcome.code == 1
    assert said in outcome.err
    assert "Use fewer" in outcome.err
    assert stored("ledger") == []


def test_panels_make_room_for_each_other_and_give_the_same_results(monkeypatch):
    first, second = (market_of(walk(SYMBOLS[:3], 400, seed=seed, holes=0.1)) for seed in (0, 1))
    expected = alphasieve.backtest(CROSSOVER, first).metrics
    kept = weakref.ref(first.panel(DAILY, first.symbols))
    monkeypatch.setattr(market, "_KEPT_CELLS", 2_000)
    monkeypatch.setattr(panel, "_FIELD_BYTES", 0)
    alphasieve.backtest(CROSSOVER, second)
    assert kept() is None
    assert alphasieve.backtest(CROSSOVER, first).metrics == expected
