import re

import pytest

from alphasieve.tools.replies.figure_check import FigureCheck
from tests.loopback import Status
from tests.loopback.replies import ASSESSMENT, design

CHECK = FigureCheck(
    "rsi(close, 14) < 35, stop_loss 0.05. Longest drawdown: 2,627 bars. After 4 trials.",
    {
        "sharpe": [0.184, -0.453],
        "return": [0.219, -0.1234, 0.728],
        "drawdown": [0.44],
        "trades": [1_616],
        "win rate": [0.643],
        "t": [0.58, 2.05],
    },
)


@pytest.mark.parametrize(
    "text",
    [
        "Sharpe fell from 0.18 to -0.45 over 1,616 trades.",
        "A Sharpe ratio of −0.5, a 64% win rate and a drawdown of -44.0%.",
        "It lost 12.3% while the benchmark gained 72.8%.",
        "A 12.3% loss; the total return was 0.219 in training.",
        "A 14-bar RSI under 35 with a 5% stop, on ASSET7.",
        "The drawdown of 2,627 bars was long, and t = 0.58 is short of 2.05 after 4 trials.",
        "The Sharpe was negative, at 0.45.",
        "Sharpe 0.18 drawdown 44.0%, with a 5% profit target.",
    ],
)
def test_true_figures_pass_however_they_are_rounded(text):
    assert list(CHECK.faults([text])) == []


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("A Sharpe of 2.7.", "2.7"),
        ("The Sharpe ratio was 2.05.", "2.05"),
        ("Its validation Sharpe was 0.45.", "0.45"),
        ("It returned 12.3%.", "12.3%"),
        ("It lost 21.9%.", "21.9%"),
        ("It made 35 trades.", "35"),
        ("A 44% annual return.", "44%"),
        ("Sortino: 0.18", "0.18"),
        ("It was right 71% of the time.", "71%"),
        ("A Sharpe of 0.19.", "0.19"),
        ("A t statistic of 1.", "1"),
    ],
)
def test_an_invented_misplaced_or_flipped_figure_is_named(text, figure):
    (fault,) = CHECK.faults([text])
    assert fault.startswith(f"{figure} is not")


def test_a_hypothesis_may_propose_settings_but_not_claim_results():
    settings = ["A 3% stop and a take profit of 8% suit returns over 60 days above 1.5%."]
    settings += ["After a 10% drawdown, returns above 2% reverse near the 50-day mean."]
    assert list(CHECK.faults(settings, proposals=True)) == []
    claims = ["A Sharpe of 1.9 will last.", "The 47% gain is real.", "Its return of 9% is luck."]
    claims += ["Since it made about 87.5%, dips pay."]
    assert len(list(CHECK.faults(claims, proposals=True))) == 4


def test_the_verdict_is_codes_and_an_invented_figure_is_never_stored(claude, research):
    def quoting(asked):
        shown = re.findall(r"^- (.*: .*\d.*)$", asked.message.partition("## Training")[2], re.M)
        found = asked.message.partition("found\n\n- ")[2].partition("\n\n")[0]
        return {
            "verdict": "promising",
            "observations": ["; ".join(shown)[:990].rpartition(";")[0], found],
        }

    claude.script("assessor", {"observations": ["A Sharpe of 7.77."]}, quoting)
    outcome = research()
    assessment = outcome.json["experiment"]["assessment"]
    assert assessment["verdict"] == "inconclusive"
    assert "Win rate" in assessment["observations"][0]
    assert "7.77" not in outcome.out
    assert "7.77 is not the sharpe" in claude.asked("assessor")[1].message


def test_a_rejection_is_assessed_with_its_reason_and_partial_results(claude, research):
    claude.script("designer", design("close > 1000 * open"))
    assert research().json["experiment"]["assessment"]["verdict"] == "rejected"
    message = claude.asked("assessor")[0].message
    assert "Rejected: no_signals" in message
    assert "these results are partial" in message
    assert "- Trades: 0" in message


@pytest.mark.parametrize("failure", [Status(529), {"observations": ["A Sharpe of 7.77."]}])
def test_if_only_the_assessor_fails_resuming_loses_nothing(claude, research, cli, failure):
    claude.script("assessor", failure)
    failed = research()
    assert (failed.code, cli("experiments", "list", "--json").json) == (1, [])
    remedy = re.search(r"Go on with (--resume [\w-]+)", failed.err)[1]

    claude.script("assessor", ASSESSMENT)
    resumed = cli("research", *remedy.split(), "--json")
    experiment = resumed.json["experiment"]
    assert len(claude.asked("designer")) == 1
    assert not re.search(r"^ *(train|backtest) ", resumed.err, re.M)
    assert f"{experiment['backtest_result']['total_trades']} trades" in failed.err
    assert experiment["usage"]["calls"] == (2 if isinstance(failure, Status) else 6)
