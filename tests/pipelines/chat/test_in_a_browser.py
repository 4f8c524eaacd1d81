import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from playwright.sync_api import sync_playwright

from tests.markets import walk
from tests.studies import stored

ALPHASIEVE = [sys.executable, "-c", "from alphasieve.cli.app import main; main()", "web"]
_ONLY_THIS_MACHINE = [
    "--no-proxy-server",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# With no graphics card, drawing the page's progress bar would take most of a core.
_NO_ANIMATION = """addEventListener("DOMContentLoaded", () => document.head.insertAdjacentHTML(
    "beforeend", "<style>* { animation: none !important }</style>"))"""


@contextmanager
def chat_page(command, folder):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # ADK keeps the answer to its question on telemetry in the user's own folder.
    private = {"HOME": str(folder), "XDG_CACHE_HOME": str(Path.home() / ".cache")}
    with (
        subprocess.Popen([*command, "--port", str(port)], env=os.environ | private) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=chromium, args=_ONLY_THIS_MACHINE)
            page = browser.new_page(viewport={"width": 900, "height": 600})
            page.add_init_script(_NO_ANIMATION)
            page.set_default_timeout(90_000)
            while server.poll() is None and not _is_listening(port):
                time.sleep(0.1)
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_role("button", name="No Thanks").click()
            yield page
        finally:
            server.kill()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def send(page, message):
    box = page.get_by_placeholder("Type a message")
    box.fill(message)
    box.press("Enter")


def shown(page, words):
    found = page.get_by_text(words).last
    found.wait_for()
    return found


def tab_bytes(page):
    processes = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    tabs = (p["id"] for p in processes["processInfo"] if p["type"] == "renderer")
    return max(psutil.Process(tab).memory_info().rss for tab in tabs)


def tab_seconds_until(page, words):
    """The tab's longest spell without an answer, and its work after the server had finished.

    Both are in its own processor time, which other work on the machine does not lengthen.
    """
    tab = page.context.new_cdp_session(page)
    tab.send("Performance.enable", {"timeDomain": "threadTicks"})
    clock, while_running, deadline = [0], 0, time.monotonic() + 300
    while time.monotonic() < deadline:
        is_shown = page.evaluate("words => document.body.textContent.includes(words)", words)
        metrics = tab.send("Performance.getMetrics")["metrics"]
        clock.append(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))
        if is_shown:
            return np.diff(clock).max(), clock[-1] - while_running
        if stored("operations")[0].state == "running":
            while_running = clock[-1]
        time.sleep(0.25)
    pytest.fail(f"The page never showed {words!r}.")


def test_a_default_campaign_a_reload_the_report_and_an_attachment(tmp_path):
    """One test, since starting the server and the browser is much of its cost."""
    with chat_page(ALPHASIEVE, tmp_path) as page:
        send(page, "campaign")
        shown(page, "1 of 120 cycles")
        page.reload()
        shown(page, "say continue to go on")
        send(page, "continue")
        shown(page, "Going on with")
        shown(page, "of 120 cycles, ")
        frozen, late = tab_seconds_until(page, "Verdict: nothing found")
        assert 0 < frozen < 5
        assert late < 5
        shown(page, "Verdict: nothing found")
        [campaign] = stored("operations")
        assert len(stored("experiments")) == 120
        with page.expect_popup() as opened:
            shown(page, f"Open the report on {campaign.id}").click()
        shown(opened.value, "Nothing was found")
        opened.value.close()
        assert tab_bytes(page) < 1e9
        assert page.locator("svg .node", has_text="backtest_gate").count()

        export = walk(["ACME"], 400).drop(columns="symbol").to_csv(index=False, sep=";").encode()
        file = {"name": "ACME.csv", "mimeType": "text/csv", "buffer": export}
        page.locator("input[type=file]").last.set_input_files(file)
        send(page, "RSI dips")
        shown(page, "Symbols: ACME")
        shown(page, "Stored as experiment")
        latest = max(stored("experiments"), key=lambda experiment: experiment.timestamp)
        assert latest.context.symbols == ("ACME",)
