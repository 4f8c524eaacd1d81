import shutil

import pytest
from playwright.sync_api import sync_playwright

import alphasieve
from alphasieve.tools.reports.audits import COLUMNS
from tests.cli.test_audit import MONTHS, noise

MARKUP = "</title><script>alert(1)</script> {{ 7*7 }} $x$ " + "a_long_name" * 8
_QUIET = ("background-networking", "component-update", "sync", "quic")
_STATE = """() => {
    const page = document.documentElement, cells = [...document.querySelectorAll("th, td")];
    const isLost = cell =>
        !cell.checkVisibility() || cell.getBoundingClientRect().right > page.clientWidth;
    return {
        lost: cells.filter(isLost).map(cell => cell.textContent),
        overflow: page.scrollWidth - page.clientWidth,
        charts: [...document.querySelectorAll("svg")].filter(svg => svg.checkVisibility()).length,
        scripts: document.scripts.length,
    };
}"""
# In CSS pixels: a phone, and A4 and Letter less their margins.
_WIDTHS = (("screen", 360), ("print", 718), ("print", 740))


def test_the_page_loses_no_column_on_a_phone_or_on_paper(tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    returns = noise(MONTHS, 4, spread=0.03).rename(columns={"v0": MARKUP})
    returns[MARKUP] += 0.02
    file = tmp_path / "audit.html"
    alphasieve.audit(returns, benchmark=noise(MONTHS, spread=0.03, seed=1), out=file)
    with sync_playwright() as playwright:
        flags = [f"--disable-{service}" for service in _QUIET]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.goto(file.as_uri())
        for media, width in _WIDTHS:
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(_STATE) == {"lost": [], "overflow": 0, "charts": 2, "scripts": 0}
        assert page.locator("table").last.locator("th").all_text_contents() == list(COLUMNS)
        assert page.locator("table").last.locator("td").first.text_content() == MARKUP
        assert page.locator("h1").text_content() == "Credible"
