import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from arch.bootstrap import StepM
from scipy.signal import lfilter

import alphasieve

DAYS = pd.bdate_range("2015-01-01", periods=780)
MONTHS = pd.date_range("2000-01-31", periods=240, freq="ME")


def noise(index, columns=1, mean=0.0, spread=0.01, seed=0):
    draws = np.random.default_rng(seed).normal(mean, spread, (len(index), columns))
    return pd.DataFrame(draws, index, [f"v{at}" for at in range(columns)])


def sharpe(returns, per_year):
    return returns.mean() / returns.std() * per_year**0.5


def french(factors, dates="%Y%m%d"):
    """As the library lays its files out: a preamble, percent, and then a table of years."""
    header = "," + ",".join(factors.columns)
    rows = [
        f"{day:{dates}}," + ",".join(f"{100 * x:8.2f}" for x in row)
        for day, row in zip(factors.index, factors.to_numpy(), strict=True)
    ]
    return "\r\n".join([
        "This file was created using the 202512 CRSP database.",
        "Until 202405, the rate is from one source. From 202406, it is from another.", "",
        header, *rows, "", " Annual Factors: January-December ", header,
        "  2015" + ",   12.00" * factors.shape[1], "",
        "Copyright 2025 Eugene F. Fama and Kenneth R. French", "",
    ])  # fmt: skip


@pytest.fixture
def audit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(table, *options):
        if isinstance(table, str):
            (tmp_path / "run.csv").write_text(table)
        else:
            table.to_csv("run.csv")
        return cli("audit", "run.csv", *options, "--json")

    return run


@pytest.fixture
def factors():
    table = noise(DAYS, 3, seed=1).round(4).set_axis(["Mkt-RF", "SMB", "HML"], axis=1)
    return table.assign(RF=0.0001)


@pytest.mark.parametrize(
    ("frequency", "per_year"),
    [("B", 260.9), ("D", 365.25), ("W-FRI", 52), ("ME", 12), ("MS", 12), ("QE", 4), ("h", 8766)],
)
def test_the_sharpe_ratio_is_annual_at_any_frequency(audit, frequency, per_year):
    returns = noise(pd.date_range("1970", periods=200, freq=frequency), 1, 0.001, 0.002)
    [series] = audit(returns).json["series"]
    assert series["sharpe"] == pytest.approx(sharpe(returns.v0, per_year), rel=0.005)
    assert series["alpha"] == pytest.approx(returns.v0.mean() * per_year, rel=0.01)


@pytest.mark.parametrize(
    ("write", "unit"),
    [
        (lambda r: r, "fraction"),
        (lambda r: 100 * r, "percent"),
        (lambda r: r.map("{:.6%}".format), "percent"),
        (lambda r: 45_000 * (1 + r).cumprod(), "value"),
        (lambda r: (1 + r).cumprod()[::-1], "value"),
        (lambda r: r.to_period("M"), "fraction"),
        (lambda r: r.set_index([r.index.year, r.index.month.rename("month")]), "fraction"),
        (lambda r: r.assign(RF=0.001), "fraction"),
        (lambda r: r.tz_localize("Asia/Taipei"), "fraction"),
        (lambda r: r.reset_index(names="date"), "fraction"),
        (lambda r: r.stack().rename_axis(["date", "variant"]).rename("return"), "fraction"),
    ],
)
def test_each_way_of_writing_a_record_gives_the_same_figures(audit, write, unit):
    returns = noise(MONTHS, 2, 0.01, 0.04)
    result = audit(write(returns), "--since", "2000-02").json
    assert result["unit"] == unit
    alphas = {series["name"]: series["alpha"] for series in result["series"]}
    assert alphas == pytest.approx(dict(12 * returns[1:].mean()))


@pytest.mark.parametrize(
    ("table", "unit", "scale"),
    [
        (noise(DAYS, spread=0.2), "percent", 0.01),
        (noise(DAYS, spread=0.2), "fraction", 1),
        (noise(MONTHS, mean=0.9, spread=0.1), "percent", 0.01),
    ],
)
def test_a_unit_that_cannot_be_told_is_asked_for(audit, table, unit, scale):
    refused = audit(table)
    assert (refused.code, f"--unit {unit}" in refused.err) == (1, True)
    [series] = audit(table, "--unit", unit).json["series"]
    assert series["alpha"] == pytest.approx(scale * table.v0.mean() * series["periods_per_year"])


def test_cumulative_returns_are_not_taken_for_returns(audit):
    returns = noise(DAYS)
    curve = (1 + returns).cumprod() - 1
    assert "--unit cumulative" in audit(curve).err
    [series] = audit(curve, "--unit", "cumulative").json["series"]
    assert series["sharpe"] == pytest.approx(sharpe(returns.v0[1:], series["periods_per_year"]))


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (noise(DAYS, spread=500), (), "profits in money"),
        (noise(DAYS, spread=1), ("--unit", "fraction"), "a loss of more than all"),
        (noise(DAYS), ("--unit", "value"), "a value below zero"),
        (noise(DAYS).assign(curve=np.linspace(100, 200, 780)), (), "--column"),
        (noise(DAYS[:10]), (), "takes 20 returns"),
        (noise(DAYS), ("--since", "2030"), "runs from 2015-01-01 to 2017-12-27"),
        (noise(DAYS), ("--until", "last year"), "--until as in 2015"),
        (noise(DAYS), ("--column", "v9"), "'v0'"),
        (noise(DAYS), ("--out", "audit.pdf"), "print it to PDF"),
        (noise(DAYS), ("--fee-bps", 5), "name their prices with --data"),
        (noise(DAYS).reset_index(drop=True), (), "no column of dates"),
        (pd.concat([noise(DAYS), noise(DAYS[:1], seed=5)]), (), "another row for the same time"),
        ("EntryTime,ReturnPct\n2020-01-02,0.1\n2020-02-03,-0.1\n", (), "lists trades"),
        ("date,r\n01/02/2020,0.01\n03/04/2020,-0.01\n04/08/2020,0\n", (), "--date-order as"),
    ],
)
def test_what_cannot_be_judged_is_refused_with_the_fix(audit, table, options, cause):
    refused = audit(table, *options)
    assert (refused.code > 0, refused.out, cause in refused.err) == (True, "", True), refused.err


def test_an_equity_curve_of_backtesting_py(audit):
    equity = 10_000 * (1 + noise(DAYS).v0).cumprod()
    drawdown = 1 - equity / equity.cummax()
    duration = pd.Series([pd.Timedelta(days=3)], DAYS[5:6]).reindex(DAYS)
    curve = pd.DataFrame({"Equity": equity, "DrawdownPct": drawdown, "DrawdownDuration": duration})
    [series] = audit(curve).json["series"]
    assert (series["name"], series["max_drawdown"]) == ("Equity", pytest.approx(drawdown.max()))
    stats = pd.Series({"Sharpe Ratio": 1.0, "_equity_curve": curve}, dtype=object)
    assert alphasieve.audit(stats).series[0].sharpe == pytest.approx(series["sharpe"])


@pytest.mark.parametrize("index_name", [None, "Date"])
@pytest.mark.parametrize("saved_as", ["csv", "xlsx", "frame"])
def test_a_grid_of_vectorbt(tmp_path, index_name, saved_as):
    grid = pd.MultiIndex.from_product([(5, 10), (100, 200)], names=["fast", "slow"])
    returns = noise(DAYS[:60], 4).set_axis(grid, axis=1).rename_axis(index_name)
    source = tmp_path / f"grid.{saved_as}"
    returns.to_excel(source) if saved_as == "xlsx" else returns.to_csv(source)
    result = alphasieve.audit(returns if saved_as == "frame" else source)
    expected = {
        f"fast={fast}, slow={slow}": sharpe(column, result.series[0].periods_per_year)
        for (fast, slow), column in returns.items()
    }
    assert {series.name: series.sharpe for series in result.series} == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:The default formatting")
@pytest.mark.parametrize("kind", ["parquet", "json"])
def test_other_formats_of_pandas(tmp_path, kind):
    returns = noise(MONTHS, 2).rename_axis("Date")
    getattr(returns, f"to_{kind}")(tmp_path / f"run.{kind}")
    alphas = [series.alpha for series in alphasieve.audit(tmp_path / f"run.{kind}").series]
    assert alphas == pytest.approx(list(12 * returns.mean()), abs=1e-8)


def test_series_may_start_and_end_at_different_dates(audit):
    returns = noise(MONTHS, 4, 0.005, 0.03)
    returns.iloc[:150, 0] = returns.iloc[100:, 1] = returns.iloc[5:, 2] = np.nan
    result = audit(returns.assign(idle=0.0)).json
    assert [series["periods"] for series in result["series"]] == [90, 100, 5, 240, 240]
    expected = [sharpe(returns.v0, 12), sharpe(returns.v1, 12), None, sharpe(returns.v3, 12), None]
    assert [series["sharpe"] for series in result["series"]] == pytest.approx(expected)
    assert result["trials"] == 5
    assert "Too short or too flat to judge: v2, idle." in result["notes"]


@pytest.mark.parametrize("excess", [False, True])
def test_loadings_and_alpha_equal_statsmodels(audit, factors, excess):
    with zipfile.ZipFile("factors.zip", "w") as archive:
        archive.writestr("F-F_Research_Data_Factors_daily.csv", french(factors[20:]))
    returns = 0.8 * factors["Mkt-RF"] - 0.3 * factors.HML + noise(DAYS, mean=0.001).v0
    result = audit(returns, "--factors", "factors.zip", *["--excess"] * excess).json
    net = (returns - (not excess) * factors.RF)[20:]
    fit = sm.OLS(net, sm.add_constant(factors[20:].drop(columns="RF"))).fit()
    [series] = result["series"]
    assert series["loadings"] == pytest.approx(dict(fit.params[1:]))
    assert series["alpha"] == pytest.approx(fit.params.const * series["periods_per_year"])
    assert series["r_squared"] == pytest.approx(fit.rsquared)
    assert series["t_statistic"] == pytest.approx(fit.tvalues.const, rel=0.1)
    assert result["risk_free_subtracted"] is not excess
    assert any("20 were left out" in note for note in result["notes"])


@pytest.mark.parametrize("stamp", ["ME", "MS", "BME", "W-FRI", "W-WED"])
def test_daily_factors_are_compounded_to_the_series(audit, tmp_path, factors, stamp):
    (tmp_path / "factors.csv").write_text(french(factors))
    periods = ((1 + factors).resample(stamp).prod() - 1)[1:-1]
    returns = periods["Mkt-RF"] + noise(periods.index).v0
    [series] = audit(returns, "--factors", "factors.csv").json["series"]
    fit = sm.OLS(returns - periods.RF, sm.add_constant(periods.drop(columns="RF"))).fit()
    assert series["loadings"] == pytest.approx(dict(fit.params[1:]))


def test_a_daily_series_is_compounded_to_monthly_factors_in_whole_months(audit, tmp_path, factors):
    monthly = ((1 + factors).resample("ME").prod() - 1).round(4)
    monthly.iloc[5, 1] = -0.9999
    (tmp_path / "factors.csv").write_text(french(monthly, "%Y%m"))
    returns = (factors.SMB + noise(DAYS).v0)["2015-01-15":"2017-12-10"]
    result = audit(returns, "--factors", "factors.csv", "--excess").json
    months = ((1 + returns).resample("ME").prod() - 1)[1:-1].drop(monthly.index[5])
    fit = sm.OLS(months, sm.add_constant(monthly.loc[months.index].drop(columns="RF"))).fit()
    assert result["frequency"] == "monthly"
    assert result["series"][0]["alpha"] == pytest.approx(12 * fit.params.const)


def test_a_rising_benchmark_is_no_edge(audit):
    market = noise(DAYS, mean=0.002, seed=3).v0
    close = 100 * (1 + market).cumprod()
    bars = {"Open": close, "Close": close * 1.1 + 5, "Adj Close": close, "Volume": 1000}
    pd.DataFrame(bars).rename_axis("Date").to_csv("index.csv")
    returns = 1.5 * market + noise(DAYS, spread=0.002).v0
    assert audit(returns).json["verdict"] == "credible"
    [series] = audit(returns, "--benchmark", "index.csv").json["series"]
    assert not series["credible"]
    assert series["loadings"] == {
        "benchmark": pytest.approx(np.polyfit(market[1:], returns[1:], 1)[0])
    }


def test_a_result_bears_the_trials_that_it_says(audit):
    returns = noise(DAYS, mean=0.0015)
    alone = audit(returns).json
    bearable = alone["series"][0]["bearable_trials"]
    assert f"up to {bearable:,} independent trials" in alone["explanation"]
    assert "confirmed" not in str(alone).lower()
    results = [audit(returns, "--trials", count).json for count in (bearable, bearable + 1)]
    assert [result["verdict"] for result in results] == ["credible", "not_credible"]
    assert results[0]["t_needed"] <= alone["series"][0]["t_statistic"] < results[1]["t_needed"]


def test_copies_count_once_and_unseen_trials_in_full():
    copies = noise(DAYS, 30, spread=0.0002).add(noise(DAYS, seed=1).v0, axis=0)
    assert alphasieve.audit(copies).independent_trials < 1.3
    assert 70 < alphasieve.audit(copies, trials=100).independent_trials < 71.3
    unrelated = alphasieve.audit(noise(DAYS, 30), trials=2)
    assert (unrelated.trials, unrelated.independent_trials > 26) == (30, True)


def test_the_survivors_are_those_of_archs_stepwise_test():
    returns = noise(DAYS[:400], 12).add(noise(DAYS[:400], seed=1, spread=0.005).v0, axis=0)
    returns[["v2", "v7"]] += 0.003
    stepwise = StepM(np.zeros(400), -returns, reps=200, seed=0)
    stepwise.compute()
    result = alphasieve.audit(returns)
    survivors = [series.name for series in result.series if series.credible]
    assert survivors == stepwise.superior_models == ["v2", "v7"]
    assert result.overfitting_probability < 0.05


def test_the_best_of_smoothed_fat_tailed_noise_is_seldom_credible():
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(20):
        shocks = rng.standard_t(3, (240, 25)) + rng.standard_t(3, (240, 1))
        table = pd.DataFrame(0.01 * lfilter([1], [1, -0.6], shocks, axis=0), MONTHS)
        verdicts.append(alphasieve.audit(table).verdict)
    assert verdicts.count("credible") <= 2


def test_smoothing_is_found_and_undone():
    true = noise(pd.bdate_range("2000", periods=4000), mean=0.001).v0
    [honest] = alphasieve.audit(true).series
    result = alphasieve.audit(true.ewm(alpha=0.4).mean())
    assert honest.unsmoothed_sharpe is None
    assert result.series[0].sharpe > 1.8 * honest.sharpe
    assert result.series[0].unsmoothed_sharpe == pytest.approx(honest.sharpe, rel=0.15)
    assert "smoothed" in result.explanation


def test_decay_after_a_date(audit):
    returns = noise(MONTHS, spread=0.02)
    returns[:"2011"] += 0.015
    result = audit(returns, "--split", "2012").json
    decay = result["series"][0]["decay"]
    before, after = (
        audit(returns, *window).json for window in (("--until", 2011), ("--since", 2012))
    )
    assert decay["before"].items() <= before["series"][0].items()
    assert decay["after"].items() <= after["series"][0].items()
    assert (decay["before"]["periods"], decay["p_value"] < 0.001) == (144, True)
    assert "It has decayed" in result["explanation"]


def test_frenchs_own_files(shared):
    folder = shared / "market/french"
    files = [folder / "F-F_Research_Data_Factors_CSV.zip", folder / "F-F_Momentum_Factor.csv"]
    result = alphasieve.audit(
        folder / "49_Industry_Portfolios_CSV.zip", factors=files, column="Soda"
    )
    [soda] = result.series
    assert (result.unit, soda.start) == ("percent", "1963-07-31")
    assert list(soda.loadings) == ["Mkt-RF", "SMB", "HML", "Mom"]
    assert 0.7 < soda.loadings["Mkt-RF"] < 1


def test_a_funds_table_of_years_and_months(audit):
    returns = noise(MONTHS, mean=0.01, spread=0.03).v0
    grid = pd.DataFrame(
        returns.to_numpy().reshape(-1, 12), range(2000, 2020), MONTHS[:12].strftime("%b")
    )
    [series] = audit(grid.assign(YTD=0.1).rename_axis("Year").map("{:.4%}".format)).json["series"]
    assert (series["end"], series["sharpe"]) == (
        "2019-12-31",
        pytest.approx(sharpe(returns, 12), 1e-4),
    )


def test_pandas_weeks(audit):
    returns = noise(pd.period_range("2020-01-06", periods=60, freq="W"))
    [series] = audit(returns).json["series"]
    assert (series["start"], series["sharpe"]) == (
        "2020-01-12",
        pytest.approx(sharpe(returns.v0, 52)),
    )


def test_a_row_of_units_is_no_header(audit):
    header, *rows = noise(MONTHS, 2).rename_axis("date").to_csv().splitlines()
    result = audit("\n".join([header, "-,-,-", *rows])).json
    assert [series["name"] for series in result["series"]] == ["v0", "v1"]
