"""What to do after a result, each with its command."""

import shlex
from typing import NamedTuple

from alphasieve.schemas.campaign import Campaign, Conclusion
from alphasieve.schemas.checks import failures
from alphasieve.schemas.evidence import Evidence
from alphasieve.schemas.experiment import Experiment


class Step(NamedTuple):
    advice: str
    command: str


def after_campaign(campaign: Campaign, latest: Conclusion | None) -> list[Step]:
    """`latest` is its own conclusion, or that of a later test of its champion."""
    if latest is None:
        return [_step("Let it finish.", "campaign", "--resume", campaign.id)]
    champion, evidence = latest.champion, latest.evidence
    if champion and latest.verdict == "confirmed":
        return _to_trade(champion)
    steps = _to_search_on(campaign.scenario.dataset)
    if champion and failures(latest.checks):
        advice = "Do not trade it. Each failed check says what would settle it. Study its trades."
        return [_step(advice, "report", champion), *steps]
    if champion and latest.holdout:
        return [_watch(champion), *steps]
    if champion and isinstance(evidence, Evidence) and evidence.credible:
        return [_step("Add later bars to the data, and then test it.", "confirm", champion)]
    return steps


def after_experiment(experiment: Experiment, latest: Conclusion | None) -> list[Step]:
    """`latest` is the conclusion of its latest test on the holdout."""
    if latest and latest.verdict == "confirmed":
        return _to_trade(experiment.id)
    steps = _to_search_on(experiment.context.dataset)
    if latest and latest.holdout:
        return [_watch(experiment.id), *steps]
    if not latest and experiment.assessment.verdict == "promising":
        advice = "If this is your best lead, test it on the holdout. That makes later tests harder."
        return [_step(advice, "confirm", experiment.id), *steps]
    return steps


def _to_trade(key: str) -> list[Step]:
    return [
        _step("Follow it on new bars before you risk money.", "signals", key),
        _step("List its orders for your own capital.", "orders", key, "--capital", "100000"),
        _step("Keep it as a strategy file.", "experiments", "export", key),
    ]


def _watch(key: str) -> Step:
    return _step(
        "Do not trade it, or tune it to the holdout. New bars can still test it.", "signals", key
    )


def _to_search_on(dataset: str) -> list[Step]:
    return [
        _step("See which ideas are still open.", "hypotheses", "--status", "untested"),
        _step(
            "Try another idea. Every trial raises the bar, so more data helps more than cycles.",
            *("campaign", "YOUR IDEA", "--data", dataset),
        ),
    ]


def _step(advice: str, *words: str) -> Step:
    return Step(advice, shlex.join(["alphasieve", *words]))
