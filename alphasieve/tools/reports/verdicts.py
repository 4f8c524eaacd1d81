"""A verdict in a few plain sentences."""

from alphasieve.schemas.campaign import Conclusion
from alphasieve.schemas.evidence import Evidence, Holdout, RowHoldout
from alphasieve.tools.text import chance, counted, headline, percent, ratio


def explain_verdict(conclusion: Conclusion, name: str | None, chosen_by_user: bool = False) -> str:
    """`name` is the champion's."""
    evidence = conclusion.evidence if isinstance(conclusion.evidence, Evidence) else None
    holdout, trials = conclusion.holdout, counted(conclusion.trials.count, "trial")
    if isinstance(holdout, RowHoldout):
        return _on_sealed_rows(holdout, str(name))
    if conclusion.detectable_sharpe is None:
        return "The gates rejected every design, so the holdout stays sealed."
    if holdout:
        sentences = _on_holdout(holdout, str(name))
        if evidence and not evidence.credible:
            sentences.append(f"Before the holdout it was not credible: {_doubt(evidence, trials)}.")
        if chosen_by_user and conclusion.verdict == "confirmed":
            sentences.append(
                "You chose this strategy. If results on those dates guided you, as those of a "
                "`backtest` or `sweep` from before the data was sealed would, this test flatters."
            )
        return " ".join(sentences)
    if evidence and evidence.credible:
        return (
            f"Nothing is proved yet. {name} stands out from the {trials} run on this data, but the "
            "holdout has too few days to test it, so the seal stays shut. When you have added "
            f"more data, run `alphasieve confirm {conclusion.champion}`."
        )
    best = (
        f"The best strategy, {name}, is not credible: {_doubt(evidence, trials)}."
        if evidence
        else "No strategy passed the gates with enough trades to judge."
    )
    return (
        f"Nothing was found, and the holdout stays sealed. {best} That does not mean that nothing "
        "is there: with this much data and this many trials, an edge needs an alpha Sharpe of "
        f"about {conclusion.detectable_sharpe:.1f} to show, and only the ideas tried were tested."
    )


def _doubt(evidence: Evidence, trials: str) -> str:
    if evidence.edge.t_statistic < evidence.t_needed:
        return (
            f"with no edge at all, the best of the {trials} run on this data would look as good "
            f"{chance(evidence.luck_probability)} of the time"
        )
    if evidence.total_return <= 0:
        return "it lost money after costs"
    return "its alpha did not last into the validation window"


def _on_holdout(holdout: Holdout, name: str) -> list[str]:
    metrics = holdout.metrics
    result = (
        f"it returned {percent(metrics.total_return)} after costs (benchmark "
        f"{percent(metrics.benchmark_return)}) in {counted(metrics.total_trades, 'trade')}"
    )
    if holdout.edge:
        result += f", an alpha Sharpe of {ratio(holdout.edge.alpha_sharpe)}"
    if holdout.shortfalls or holdout.p_value is None:
        sentences = [
            f"{name} is not confirmed. On the sealed holdout {result}.",
            f"It fell short: {'; '.join(holdout.shortfalls)}.",
            "A weaker edge is not ruled out: this holdout needs an alpha Sharpe of about "
            f"{holdout.detectable_sharpe:.1f} to show one.",
        ]
    else:
        sentences = [
            f"{name} is confirmed. On the sealed holdout, which research never saw, {result}.",
            f"Luck gives such an alpha {chance(holdout.p_value)} of the time, and the limit was "
            f"{chance(holdout.level)}.",
            "That is evidence about the past, at the stated costs, and no promise.",
        ]
    sentences.append(f"This was opening {holdout.opening} of the holdout; the next is stricter.")
    if looks := holdout.looks:
        sentences.append(
            f"The holdout had been looked at {counted(len(looks), 'time')} outside any test, "
            f"first on {looks[0].at:%Y-%m-%d}. If that guided any choice, this test flatters."
        )
    return sentences


def _on_sealed_rows(holdout: RowHoldout, name: str) -> str:
    sentences = [
        f"{name} is {'not ' if holdout.shortfalls else ''}confirmed to beat an uninformed guess.",
        f"The final estimate, from the sealed rows, is {headline(holdout.metrics)}.",
    ]
    if holdout.shortfalls or holdout.p_value is None:
        sentences.append(f"It fell short: {'; '.join(holdout.shortfalls)}.")
    else:
        sentences.append(
            f"Luck gives such a gain {chance(holdout.p_value)} of the time, and the limit was "
            f"{chance(holdout.level)}."
        )
    sentences.append(f"This was opening {holdout.opening} of the holdout; the next is stricter.")
    if holdout.seen_rows:
        sentences.append(
            f"Earlier research divided the table another way, and saw {holdout.seen_rows:,} of "
            "these rows. If that guided any choice, this estimate flatters."
        )
    return " ".join(sentences)
