import pytest

import alphasieve
from alphasieve.schemas.settings import read_settings
from alphasieve.services.datasets import anchored
from tests.markets import walk
from tests.studies import CROSSOVER, converse, prices, saved
from tests.tools.datasets.vendors.conftest import loopback  # noqa: F401
from tests.tools.datasets.vendors.test_eodhd import api  # noqa: F401

WHERE = "(an option of `alphasieve data add`)"


def test_a_warning_that_names_a_reading_option_leads_to_a_command_that_takes_it(cli, tmp_path):
    data, strategy = prices(tmp_path, walk(["EURUSD"], freq="h")), saved(tmp_path, CROSSOVER)
    assert cli("backtest", strategy, "--data", data).err.count(WHERE) == 1
    assert cli("data", "add", data, "--name", "mine", "--timezone", "Europe/Athens").code == 0
    outcome = cli("backtest", strategy, "--data", "mine")
    assert (outcome.code, "--timezone" in outcome.err) == (0, False)


@pytest.mark.filterwarnings("ignore:a.csv")
def test_in_python_that_warning_names_the_keyword_of_load_data(cli, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / "folder").mkdir(exist_ok=True)
        walk([f"{name[0]}-USD"], freq="h").to_csv(tmp_path / "folder" / name, index=False)
    [warning] = alphasieve.load_data(tmp_path / "folder").warnings
    assert "give `timezone=` (an option of `load_data`)" in warning
    assert warning.endswith("The same goes for 1 more file.")
    assert "give --timezone " in cli("data", "show", tmp_path / "folder").out
    # A stored dataset is not read again, so only adding it anew can change its clock.
    cli("data", "add", tmp_path / "folder", "--name", "mine")
    assert f"--timezone {WHERE}" in alphasieve.load_data("mine").warnings[0]


def test_an_error_is_worded_for_each_way_in(cli, tmp_path):
    data = prices(tmp_path, walk().rename(columns={"close": "x", "open": "y"}))
    with pytest.raises(alphasieve.DataError) as raised:
        alphasieve.load_data(data)
    assert "`columns={'open': 'NAME'}` (an option of `load_data`)" in str(raised.value)
    shown = cli("backtest", saved(tmp_path, CROSSOVER), "--data", data).err
    assert f"--columns open=NAME {WHERE}" in shown
    assert alphasieve.load_data(data, columns={"open": "y", "close": "x"}).symbols == ("AAA",)


def test_load_data_names_the_options_that_it_takes(tmp_path):
    with pytest.raises(alphasieve.UsageError, match=r"no option 'market'.*It takes symbol, "):
        alphasieve.load_data(prices(tmp_path, walk()), market="us")


def test_a_relative_path_is_anchored_and_a_name_is_not(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("file.csv", "mine", "sample"):
        walk().to_csv(name, index=False)
    assert cli("data", "add", "file.csv", "--name", "mine").code == 0
    assert anchored("file.csv", read_settings()) == str(tmp_path / "file.csv")
    assert anchored("./mine", read_settings()) == str(tmp_path / "mine")
    for name in ("mine", "sample", "absent.csv"):
        assert anchored(name, read_settings()) == name


def test_the_factory_takes_data_by_its_name():
    assert alphasieve.StrategyFactory().create_strategy(CROSSOVER, "sample").name == "crossover"


async def test_a_chat_request_can_refresh_its_data(cli, tmp_path, api):  # noqa: F811
    all_days, api.days = api.days, api.days[:-5]
    assert cli("data", "fetch", "mine", "--vendor", "eodhd", "--symbols", "AAA").code == 0
    api.days = all_days
    lines, _, _ = await converse(tmp_path, {"exchanges": "NYSE", "data": "mine", "refresh": True})
    assert lines[0] == ("refresh", "Refreshed mine: 5 new bars.")
    assert alphasieve.load_data("mine").rows == len(all_days)
