"""A verdict in a few plain sentences."""

from collections.abc import Sequence

from alphasieve.schemas.campaign import Campaign, Conclusion
from alphasieve.schemas.checks import failures
from alphasieve.schemas.evidence import EarlierTest, Evidence, Holdout, RowHoldout, RunsBeforeSeal
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.memory import best_first
from alphasieve.schemas.scenario import Scenario
from alphasieve.tools.text import chance, counted, headline, percent, ratio


def explain_verdict(
    conclusion: Conclusion,
    name: str | None,
    chosen_by_user: bool = False,
    rivals: Sequence[StoredExperiment] = (),
) -> str:
    """`name` is the champion's."""
    before = conclusion.runs_before_seal
    disclosure = [_on_runs_before_seal(before)] if before else []
    own = _on_failures(conclusion, name) or _on_champion(conclusion, name, chosen_by_user)
    others = _on_passed_over(conclusion, rivals)
    return " ".join([own, *_on_warnings(conclusion), *others, *disclosure])


def own_holdout(experiment: Experiment, tests: Sequence[Campaign]) -> Holdout | None:
    """Its latest test whose figures may stand beside its own: of itself, and at its own costs."""
    for campaign in reversed(tests):
        ended, costs = campaign.conclusion, campaign.scenario.context.get("costs")
        is_own = ended and not ended.cited and costs == experiment.context.costs
        if ended and is_own and isinstance(ended.holdout, Holdout):
            return ended.holdout
    return None


def latest_test_text(tests: Sequence[Campaign]) -> str:
    """What an experiment's views say of its tests on the holdout, which come oldest first."""
    conclusion = tests[-1].conclusion if tests else None
    if conclusion is None:
        return "It has not been tested on the holdout."
    verdict, scenario = str(conclusion.verdict).replace("_", " "), tests[-1].scenario
    costs = f", at {scenario.costs.describe()}" if isinstance(scenario, Scenario) else ""
    if cited := conclusion.cited:
        return (
            f"It was not tested itself. {cited.strategy_name}, which is nearly the same, was "
            f"{cited.verdict.replace('_', ' ')} on the holdout in campaign {cited.campaign}."
        )
    return (
        f"In its latest test on the holdout, in campaign {tests[-1].id}, it was {verdict}{costs}."
    )


def _on_failures(conclusion: Conclusion, name: str | None) -> str | None:
    failed = [f"It failed the check `{c.name}`. {c.message}" for c in failures(conclusion.checks)]
    if not failed:
        return None
    return " ".join([f"{name} cannot be confirmed, so no opening was spent on it.", *failed])


def _on_warnings(conclusion: Conclusion) -> list[str]:
    names = [check.name for check in conclusion.checks if check.status == "warning"]
    if names and conclusion.verdict == "confirmed":
        return [f"Read the warnings of the checks too: {', '.join(names)}."]
    return []


def _on_passed_over(conclusion: Conclusion, rivals: Sequence[StoredExperiment]) -> list[str]:
    failed = [rival for rival in best_first(rivals) if rival.failed_check]
    if not failed or not (check := failed[0].failed_check):
        return []
    count = counted(len(failed), "experiment")
    if any(rival.id == conclusion.champion for rival in failed):
        return [f"In all, {count} failed a check, and no other stands out from luck."]
    return [
        f"The search passed over {count} that could not have been traded. The best, "
        f"{failed[0].strategy_name}, failed the check `{check.name}`. {check.message}"
    ]


def _on_runs_before_seal(runs: RunsBeforeSeal) -> str:
    commands = " and ".join(dict.fromkeys(f"`{look.command}`" for look in runs.looks))
    counted_too = f" Their {counted(runs.trials, 'trial')} are counted." if runs.trials > 1 else ""
    if runs.trials == 1:
        counted_too = " That counts as 1 trial."
    seen = (
        " Those runs showed bars of the holdout. If they guided any choice, a "
        "test on it looks too good."
    )
    return (
        f"Before this data was sealed, {commands} had been run on it, first on "
        f"{runs.looks[0].at:%Y-%m-%d}.{counted_too}{seen if runs.saw_holdout else ''}"
    )


def _on_cited(conclusion: Conclusion, cited: EarlierTest, name: str) -> str:
    likeness = (
        f"{name} is nearly the same as {cited.strategy_name} (their returns have a correlation of "
        f"{cited.correlation:.2f}), which was tested in campaign {cited.campaign}. So no opening "
        "was spent."
    )
    again = f"To test this one all the same, run `alphasieve confirm {conclusion.champion}`."
    if isinstance(conclusion.holdout, Holdout):
        result = " ".join(_on_holdout(conclusion.holdout, cited.strategy_name))
        return f"{likeness} That result stands: {result} {again}"
    return (
        f"Nothing is proved at these costs. {likeness} That test was at other costs, and its "
        f"verdict was: {cited.verdict.replace('_', ' ')}. {again}"
    )


def _on_champion(conclusion: Conclusion, name: str | None, chosen_by_user: bool) -> str:
    if conclusion.cited:
        return _on_cited(conclusion, conclusion.cited, str(name))
    evidence = conclusion.evidence if isinstance(conclusion.evidence, Evidence) else None
    holdout, trials = (
        conclusion.holdout,
        f"{counted(conclusion.trials.count, 'trial')} run on this data",
    )
    if evidence and evidence.validation_trials:
        trials = f"{counted(evidence.validation_trials.count, 'trial')} on the validation window"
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
                "You chose this strategy. If anything that you knew of those dates guided you, "
                "this test looks too good."
            )
        return " ".join(sentences)
    if evidence and evidence.credible:
        return (
            f"Nothing is proved yet. {name} stands out from the {trials}, but the "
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
            f"with no edge at all, the best of the {trials} would look as good "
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
