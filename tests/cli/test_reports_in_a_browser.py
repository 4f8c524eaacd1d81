import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from alphasieve.tools.datasets.sources import open_market
from tests.contests import houses, laid_out
from tests.mornings import MORNING, days
from tests.studies import prices, reverting, saved

MARKUP = '</title></pre><img src="x.png" onerror="alert(1)"><script>alert(2)</script> {{ 7*7 }} $x$'
LEARNED = {
    "name": "learned_<img src=x>",
    "description": MARKUP,
    "parameters": {"門檻": {"default": 0, "range": [-0.2, 0.2], "step": 0.01}},
    "model": {"kind": "linear", "epochs": 3, "inputs": ["returns(close, 1)"]},
    "logic": {"entry": "prediction > 門檻"},
}
_QUIET = ("background-networking", "component-update", "sync", "quic")
_STATE = """() => {
    const shown = [...document.querySelectorAll("svg")].filter(svg => svg.checkVisibility());
    const all = selector => shown.flatMap(svg => [...svg.querySelectorAll(selector)]);
    const ids = [...document.querySelectorAll("[id]")].map(element => element.id);
    const scale = element => element.getScreenCTM().a || element.getScreenCTM().b;
    return {
        charts: shown.map(svg => svg.ariaLabel),
        blank: shown.filter(svg => ![...svg.querySelectorAll("path[clip-path], image")].some(
            path => path.getBoundingClientRect().width > 100)).length,
        strokes: all("path").map(path => getComputedStyle(path).stroke),
        sizes: all("text").map(t => Math.abs(parseFloat(getComputedStyle(t).fontSize) * scale(t))),
        repeated_ids: ids.length - new Set(ids).size,
        overflow: document.documentElement.scrollWidth - innerWidth,
        active: document.querySelectorAll("script, img, a, iframe").length,
        text: document.body.textContent,
    };
}"""

_LOST_ON_PAPER = """() => [...document.querySelectorAll("th, td, li, article")].filter(part =>
    !part.checkVisibility() || part.getBoundingClientRect().right > innerWidth + 1
    || part.scrollWidth > part.clientWidth + 1
).map(part => part.textContent)"""


@pytest.fixture
def look(cli, tmp_path):
    """Opens a report in both themes and at both widths. Gives its charts and its text."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")

    def open_report(key):
        file = tmp_path / "report.html"
        assert cli("report", key, "--out", file).code == 0
        with sync_playwright() as playwright:
            flags = [f"--disable-{service}" for service in _QUIET]
            page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
            complaints, requests = [], []
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(error.message))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(file.as_uri())
            policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
            for theme, width, blue in (
                ("light", 1_200, "rgb(31, 95, 174)"),
                ("dark", 375, "rgb(114, 174, 245)"),
            ):
                page.emulate_media(color_scheme=theme)
                page.set_viewport_size({"width": width, "height": 800})
                state = page.evaluate(_STATE)
                assert blue in state["strokes"]
                assert all(size >= 8.9 for size in state["sizes"])
                faults = ("blank", "repeated_ids", "overflow", "active")
                assert {fault: state[fault] for fault in faults if state[fault]} == {}
            # A4 is narrower than Letter. This is its width inside the margins.
            page.emulate_media(media="print")
            page.set_viewport_size({"width": 688, "height": 800})
            assert page.evaluate(_LOST_ON_PAPER) == []
        assert (complaints, requests) == ([], [file.as_uri()])
        assert policy.startswith("default-src 'none';")
        return state["charts"], state["text"]

    return open_report


def test_a_campaign_and_its_champion(cli, tmp_path, look):
    brief, data = f"mean reversion, no models {MARKUP}", prices(tmp_path, reverting())
    campaign = cli("campaign", brief, "--data", data, "--cycles", 6, "--json").json
    assert campaign["holdout"]
    charts, text = look(campaign["id"])
    assert [chart.split()[0] for chart in charts] == ["Equity", "The", "Each"]
    assert text.index(campaign["explanation"]) < text.index(brief) < text.index("Leaderboard")
    assert f"{campaign['trials']:,} trials" in text
    assert f"alphasieve signals {campaign['champion']}" in text
    for experiment in campaign["experiments"]:
        assert experiment["idea"]["hypothesis"] in text

    charts, text = look(campaign["champion"])
    assert charts.count("Trades on the closing price") == 2
    assert "Alpha Sharpe by pair of parameter values" in charts
    assert brief in text


def test_a_model(cli, tmp_path, look):
    options = (
        "--strategy",
        saved(tmp_path, LEARNED),
        "--data",
        prices(tmp_path, reverting()[:1_500]),
    )
    charts, text = look(cli("research", *options, "--json").json["experiment"]["id"])
    assert {"The model's loss after each epoch", "Alpha Sharpe by parameter value"} <= set(charts)
    assert MARKUP in text
    assert f"{LEARNED['name']}: " in text
    assert "The curve starts with validation" in text
    assert "differs from the stored" not in text


def test_a_portfolio(cli, look):
    example = Path(__file__).parents[2] / "examples/neutral_momentum.yaml"
    options = ("--strategy", example, "--data", "simulated", "--json")
    experiment = cli("research", *options).json["experiment"]
    charts, text = look(experiment["id"])
    assert {"Long and short exposure over time", "The largest holdings over time"} <= set(charts)
    for part in ("Before the seal, on", "By sector", "Capacity", "Where the return came from"):
        assert part in text
    name = open_market("simulated", Path()).profiles["SIMA"].name
    assert f"SIMA {name}" in text
    assert "alphasieve campaign 'YOUR IDEA' --data simulated" in text


def test_a_competition(cli, tmp_path, look):
    laid_out(tmp_path, houses())
    rules = ("--target", "price", "--metric", "rmse", "--out", tmp_path / "out.csv")
    campaign = cli("compete", tmp_path, *rules, "--cycles", 2, "--json").json
    sealed = f"{campaign['holdout']['metrics']['baselines']['uninformed']:.5g}"
    charts, text = look(campaign["id"])
    assert charts.count("The metric beside its baselines") == 2
    assert campaign["explanation"] in text
    for experiment in campaign["experiments"]:
        assert cli("report", experiment["id"], "--out", tmp_path / "one.html").code == 0
        page = (tmp_path / "one.html").read_text(encoding="utf-8")
        assert f"<td>{experiment['sub_results'][0]['value']:.5g}</td>" in page
        assert (sealed in page) == (experiment["id"] == campaign["champion"])


def test_a_watchlist(cli, tmp_path, look):
    stocks = [days("ONE", 0.05, seed=1), days("TWIN", 0.04, seed=1), days("LONE", -0.03, seed=2)]
    bars, news = prices(tmp_path, pd.concat(stocks)), tmp_path / "news.csv"
    headline = f"Earnings beat {MARKUP}"
    pd.DataFrame({"symbol": ["ONE"], "time": "2024-03-11", "headline": headline}).to_csv(
        news, index=False
    )
    assert cli("data", "add", bars, news, "--name", "mine").code == 0
    asked = ("--data", "mine", "--exchanges", "NASDAQ", "--as-of", MORNING, "--json")
    charts, text = look(cli("watchlist", *asked).json["id"])
    assert len(charts) == 3
    places = [text.index(part) for part in ("Cluster 1", headline, "TWIN", "On their own")]
    assert places == sorted(places) < [text.rindex("LONE")]


def test_a_long_watchlist_starts_with_a_table(cli, tmp_path):
    stocks = [days(letter * 3, 0.05) for letter in "ABCDEFGH"]
    assert cli("data", "add", prices(tmp_path, pd.concat(stocks)), "--name", "mine").code == 0
    asked = ("--data", "mine", "--exchanges", "NASDAQ", "--as-of", MORNING, "--json")
    assert not cli("report", cli("watchlist", *asked).json["id"], "--out", tmp_path / "w.html").code
    shown, folded = (tmp_path / "w.html").read_text("utf-8").split("<details>")
    assert (shown.count("<td>+5.0%</td>"), folded.count("<article>")) == (8, 8)
