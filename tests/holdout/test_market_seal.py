from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

import alphasieve
from alphasieve.firestore.store import open_store
from alphasieve.holdout.market_seal import find_seal, plan_seal, reseal, store_seal
from alphasieve.schemas.errors import SealError
from alphasieve.schemas.settings import read_settings
from tests.markets import market_of, walk
from tests.studies import CROSSOVER, REVERSAL, prices, reverting, saved, stored


@pytest.fixture
def store():
    with open_store(read_settings()) as opened:
        yield opened


def seal(store, table, validation=None, holdout=None, timeframe="1d"):
    return store_seal(plan_seal(store, market_of(table, timeframe), validation, holdout))


def test_time_is_split_sixty_twenty_twenty(store):
    table = walk(bars=1_000)
    custody = seal(store, table)
    split = custody.seal.split
    assert split.validation_start.date() == table["time"][600].date()
    assert split.holdout_start.date() == table["time"][800].date()
    assert (len(custody.research_market().stored[0].times), custody.holdout_days) == (800, 200)


def test_a_few_days_of_minutes_are_split_by_bars(store):
    custody = seal(store, walk(bars=500, freq="min"), timeframe="1m")
    assert len(custody.research_market().stored[0].times) == 400


def test_later_data_extends_the_holdout(store):
    table = walk(bars=1_200)
    first, longer = seal(store, table[:1_000]), seal(store, table)
    assert (longer.seal.id, longer.seal.split) == (first.seal.id, first.seal.split)
    assert longer.holdout_days == 400


def test_chosen_dates_hold_and_cannot_be_changed_in_passing(store):
    table, dates = walk(bars=1_000), (date(2016, 1, 4), date(2017, 1, 2))
    assert seal(store, table, *dates).seal.split.holdout_start.date() == dates[1]
    assert seal(store, table, *dates).holdout_days == 480
    with pytest.raises(SealError, match="already split: validation from 2016-01-04"):
        seal(store, table, None, date(2018, 1, 2))


@pytest.mark.parametrize("dates", [(date(2017, 1, 2), date(2016, 1, 4)), (None, date(2000, 1, 3))])
def test_dates_out_of_order_seal_nothing(store, dates):
    with pytest.raises(SealError, match="leave no bars"):
        seal(store, walk(bars=1_000), *dates)
    assert stored("seals") == []


def test_the_same_prices_under_another_name_rescaled_and_rounded_keep_their_seal(store):
    table = walk(bars=1_000)
    original = seal(store, table)
    exported = table.assign(symbol="copy", close=(table["close"] / 4).round(2))[100:]
    assert seal(store, exported).seal.id == original.seal.id
    assert find_seal(store, market_of(walk(["OTHER"], 1_000, seed=1))) is None


def test_the_same_symbol_in_other_years_has_a_seal_of_its_own(store):
    early, late = (
        seal(store, walk(start="2001-01-01")),
        seal(store, walk(start="2015-01-05", seed=1)),
    )
    assert early.seal.id != late.seal.id


def test_a_piece_of_the_holdout_cannot_be_researched(store):
    table = walk(bars=1_000)
    seal(store, table)
    with pytest.raises(SealError, match="lies in the holdout"):
        seal(store, table[850:]).research_market()


def test_symbols_sealed_apart_stop_at_the_first_seal_and_are_tested_after_the_last(store):
    table = walk(["AAA", "BBB"], 1_000)
    one = seal(store, table[table["symbol"] == "AAA"], None, date(2017, 1, 2))
    two = seal(store, table[table["symbol"] == "BBB"], None, date(2018, 1, 2))
    two.open("earlier")
    both = seal(store, table)
    assert both.seal.split == one.seal.split
    assert both.unseen_from == two.seal.split.holdout_start
    assert both.open("joint").number == 2


def test_racing_campaigns_take_different_openings_and_a_resumed_one_keeps_its_own(store):
    table = walk()
    seal(store, table)

    def take(operation):
        with open_store(read_settings()) as own:
            return find_seal(own, market_of(table)).open(operation).number

    with ThreadPoolExecutor(8) as pool:
        numbers = list(pool.map(take, map(str, range(8))))
    assert sorted(numbers) == list(range(1, 9))
    assert take("3") == numbers[3]


def test_reseal_seals_only_bars_that_no_opening_has_seen(store):
    table = walk(bars=1_100)
    seal(store, table[:1_000]).open("first")
    with pytest.raises(SealError, match="have been seen"):
        reseal(store, market_of(table), None, date(2018, 6, 1))
    renewed = reseal(store, market_of(table), None, None)
    assert (renewed.holdout_days, renewed.opening_for("first")) == (100, 1)
    assert len(renewed.seal.retired) == 1


def test_renaming_or_adding_again_resets_neither_trials_nor_openings(cli, tmp_path):
    table = reverting()
    table = table[table["symbol"] == "AAA"].drop(columns="symbol")
    strategy = saved(tmp_path, CROSSOVER)
    results = [
        cli("confirm", strategy, "--data", prices(tmp_path, table, "one.csv"), "--json").json
    ]
    renamed = prices(tmp_path, table, "two.csv")
    results.append(cli("confirm", strategy, "--data", renamed, "--json").json)
    for _ in range(2):
        cli("data", "add", renamed, "--name", "mine")
        results.append(cli("confirm", strategy, "--data", "mine", "--json").json)
        assert cli("data", "remove", "mine").code == 0
    assert [r["holdout"]["opening"] for r in results] == [1, 2, 3, 4]
    assert [r["holdout"]["level"] for r in results] == [0.05 / 2, 0.05 / 6, 0.05 / 12, 0.05 / 20]
    assert results[0]["trials"] == 5
    assert all(r["trials"] >= 10 for r in results[1:])
    assert {r["verdict"] for r in results} == {"not_confirmed"}


def test_confirm_takes_an_experiment_and_discloses_looks(cli, tmp_path):
    data, strategy = prices(tmp_path, reverting()), saved(tmp_path, REVERSAL)
    experiment = cli("research", "--strategy", strategy, "--data", data, "--json").json[
        "experiment"
    ]
    cli("backtest", strategy, "--data", data, "--include-holdout")
    assert "other data" in cli("confirm", experiment["id"], "--data", "sample").err
    result = cli("confirm", experiment["id"], "--json").json
    assert (result["verdict"], result["champion"]) == ("confirmed", experiment["id"])
    assert "looked at 1 time" in result["explanation"]
    assert len(stored("experiments")) == 1


def test_an_empty_holdout_spends_no_opening(cli, tmp_path):
    data, strategy = prices(tmp_path, reverting()), saved(tmp_path, REVERSAL)
    cli("confirm", strategy, "--data", data)
    assert cli("data", "reseal", data, "--json").json["holdout_days"] == 0
    outcome = cli("confirm", strategy, "--data", data)
    assert outcome.code == 1
    assert "No opening was spent" in outcome.err


async def test_manual_runs_cover_all_until_the_data_is_sealed_and_count_their_trials():
    market = alphasieve.load_data(walk(bars=500))
    assert len(alphasieve.backtest(CROSSOVER, market).equity) == 500
    assert len(stored("ledger")) == 1
    await alphasieve.start_research(data=market, strategy=REVERSAL)
    with pytest.warns(UserWarning, match="Stopping at the seal") as warned:  # noqa: PT031
        assert len(alphasieve.backtest(CROSSOVER, market).equity) == 400
        assert len(alphasieve.evaluate({"c": "close"}, market)["c"]) == 400
        for _ in range(2):
            alphasieve.sweep(CROSSOVER, market)
    assert {warning.filename for warning in warned} == {__file__}
    counts = {entry.command: entry.trials.count for entry in stored("ledger")}
    assert counts == {"research": 1, "backtest": 1, "sweep": 5}
    assert stored("seals")[0].looks == ()
    with pytest.warns(UserWarning, match="look is recorded"):
        assert len(alphasieve.backtest(CROSSOVER, market, include_holdout=True).equity) == 500
    assert len(stored("seals")[0].looks) == 1
    assert len(stored("experiments")) == 1


@pytest.mark.filterwarnings("ignore:Stopping at the seal")
@pytest.mark.parametrize("command", ["research", "sweep"])
async def test_trials_on_joined_symbols_count_for_each_of_them_alone(store, command):
    table = walk(["AAA", "BBB"], 1_000)
    alone = [table[table["symbol"] == symbol] for symbol in ("AAA", "BBB")]
    for part in alone:
        seal(store, part)
    if command == "research":
        await alphasieve.start_research(data=table, strategy=CROSSOVER)
    else:
        alphasieve.sweep(CROSSOVER, table)
    assert [seal(store, part).trials().count for part in (*alone, table)] == [5, 5, 5]


def test_confirm_tests_an_experiment_on_its_own_symbols(cli, tmp_path):
    table = reverting()
    own = prices(tmp_path, table[table["symbol"] == "AAA"], "own.csv")
    first = cli("confirm", saved(tmp_path, REVERSAL), "--data", own, "--json").json
    assert "You chose this strategy" in first["explanation"]
    wider = cli("confirm", first["id"], "--data", prices(tmp_path, table), "--json").json
    assert wider["champion"] == first["champion"]
    assert wider["holdout"]["metrics"] == first["holdout"]["metrics"]

    other = prices(tmp_path, table[table["symbol"] == "BBB"], "other.csv")
    refused = cli("confirm", first["champion"], "--data", other)
    assert (refused.code, len(stored("seals")[0].openings)) == (1, 2)
    assert "AAA" in refused.err


def test_a_sweep_of_every_bar_does_not_promise_a_test(cli, tmp_path):
    arguments = ["sweep", saved(tmp_path, CROSSOVER), "--data", prices(tmp_path, walk())]
    assert "only later ones can test it" in cli(*arguments).out
    cli("data", "reseal", arguments[-1])
    assert "`alphasieve confirm` tests it" in cli(*arguments).out


def test_a_mistyped_year_does_not_give_the_holdout_away(store):
    table = walk(bars=1_000)
    with pytest.raises(SealError, match="would seal nothing"):
        seal(store, table, None, date(2081, 1, 2))
    split = seal(store, table).seal.split
    with pytest.raises(SealError, match="would seal nothing"):
        reseal(store, market_of(table), None, date(2081, 1, 2))
    assert [kept.split for kept in store.seals.find()] == [split]
