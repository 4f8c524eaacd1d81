"""Results as Markdown that also reads well as plain text."""

import re
from collections.abc import Callable, Mapping, Sequence

from alphasieve.schemas.campaign import AnyCampaign, AnyCampaignResult, CampaignResult
from alphasieve.schemas.evidence import Evidence
from alphasieve.schemas.experiment import AnyExperiment, Comparison, Experiment
from alphasieve.schemas.trace import E, best_first
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.text import (
    comparison_text,
    counted,
    headline,
    listing,
    percent,
    ratio,
    settings_text,
    usage_text,
)

Facts = dict[str, str | None]
"""By name. One with no value is not shown."""

_MARKUP = re.compile(r"([\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=\w+;|#))")
_LEADERS = 5
_LIMITS = {
    "time": "its time limit",
    "budget": "its budget",
    "ideas": "the end of the ideas that fit the brief",
}


def text(words: str) -> str:
    """Words from a user or a model, on one line, with nothing left for Markdown to act on."""
    return _MARKUP.sub(r"\\\1", " ".join(words.split()))


def unmarked(markdown: str) -> str:
    """A summary for the terminal: without heading marks, and with escapes undone."""
    return re.sub(r"\\(.)", r"\1", re.sub(r"^#+ ", "", markdown, flags=re.MULTILINE))


def experiment_summary(experiment: Experiment) -> str:
    result = experiment.backtest_result
    own = {
        "Accuracy": percent(experiment.training_result.test_accuracy),
        "Validation": headline(result) if result else None,
    }
    return _experiment_summary(experiment, _traded(experiment) | own)


def comparison_summary(experiment: AnyExperiment) -> str:
    """For an experiment whose metrics are a `Comparison`."""
    design = experiment.strategy.model_dump_json(exclude_defaults=True)
    return _experiment_summary(experiment, _compared(experiment) | {"Design": design})


def _experiment_summary(experiment: AnyExperiment, own: Facts) -> str:
    assessment = experiment.assessment
    facts = {
        "Brief": experiment.context.brief,
        **own,
        **{name: "n/a" if x is None else f"{x:.4g}" for name, x in experiment.figures.items()},
        "Language models": usage_text(experiment.usage) if experiment.usage else None,
        "Gates": "bypassed" if experiment.context.gates_bypassed else None,
    }
    notes = [*assessment.observations, *(f"To test next: {h}" for h in assessment.hypotheses)]
    return _paragraphs(
        f"## {text(experiment.strategy_name)}: {assessment.verdict}",
        _bullets(facts),
        f"Assessment by {text(assessment.source)}:",
        "\n".join(f"- {text(note)}" for note in notes),
        f"Stored as experiment {experiment.id}. The holdout was not used.",
    )


def leaderboard(campaign: AnyCampaign, experiments: Sequence[Experiment], cycles: int) -> str:
    trials = sum((e.training_result.trials for e in experiments), campaign.trials_before)
    return _paragraphs(
        f"{campaign.cycles_done} of {cycles} cycles, {counted(trials.count, 'trial')}; "
        f"a score of about {t_needed(trials.independent, LUCK_LEVEL):.1f} beats luck",
        _leaders(experiments, _alpha),
    )


def comparison_leaderboard(
    campaign: AnyCampaign, experiments: Sequence[AnyExperiment], cycles: int
) -> str:
    leaders = _leaders(experiments, _comparison)
    best = "".join(f"; best so far: {_comparison(e)}" for e in best_first(experiments)[:1])
    return _paragraphs(f"{campaign.cycles_done} of {cycles} cycles{best}", leaders)


def campaign_summary(result: CampaignResult) -> str:
    case = _case(result.evidence) if result.evidence else {}
    own = {"Costs": result.scenario.costs.describe() if result.scenario else None}
    return _campaign_summary(result, result.experiments, own, lambda e: _traded(e) | case, _alpha)


def comparison_campaign_summary(result: AnyCampaignResult) -> str:
    return _campaign_summary(result, result.experiments, {}, _compared, _comparison)


def _campaign_summary(
    result: AnyCampaignResult,
    experiments: Sequence[E],
    own: Facts,
    described: Callable[[E], Facts],
    standing: Callable[[E], str],
) -> str:
    champion = next((e for e in experiments if e.id == result.champion), None)
    scenario, limit = result.scenario, _LIMITS.get(str(result.ended_by))
    simulated = " (on simulated prices)" if scenario and scenario.simulated else ""
    facts = {
        "Brief": result.brief,
        "Experiments": f"{len(result.experiments):,}"
        + (f", and {counted(len(result.failures), 'failed cycle')}" if result.failures else "")
        + (f"; it stopped at {limit}" if limit else ""),
        "Trials on this data": f"{result.trials:,}, "
        f"worth {result.independent_trials:,.0f} independent ones",
        **own,
        "Language models": usage_text(result.usage) if result.usage else None,
    }
    parts = [
        f"## Verdict: {str(result.verdict).replace('_', ' ')}{simulated}",
        text(str(result.explanation)),
        _bullets(facts),
    ]
    if champion:
        parts += [f"### {text(champion.strategy_name)}", _bullets(described(champion))]
    if len(result.experiments) > 1 and champion:
        parts += ["### Leaderboard", _leaders(experiments, standing)]
    more = f" See the strategy with: alphasieve experiments show {champion.id}" if champion else ""
    return _paragraphs(*parts, f"Stored as campaign {result.id}.{more}")


def _description(experiment: AnyExperiment, data: str, idea: str | None) -> Facts:
    training = experiment.training_result
    chosen = f"{settings_text(training.parameters)}, of {training.trials.count:,} tried"
    return {
        "Data": data,
        "Designer": experiment.source,
        "Words used": ", ".join(experiment.idea.words_used),
        "Idea": idea or experiment.idea.hypothesis,
        "Parameters": chosen if training.parameters else None,
    }


def _traded(experiment: Experiment) -> Facts:
    context = experiment.context
    data = (
        f"{context.dataset}{' (simulated)' if context.simulated else ''}: "
        f"{listing(context.symbols)} on {' and '.join(context.timeframes)} bars"
    )
    return _description(experiment, data, experiment.strategy.description)


def _compared(experiment: AnyExperiment) -> Facts:
    facts = _description(experiment, experiment.context.dataset, None)
    return facts | {"Validation": _comparison(experiment)}


def _comparison(experiment: AnyExperiment) -> str:
    result = experiment.backtest_result
    return comparison_text(Comparison.of(result)) if result else ""


def _alpha(experiment: Experiment) -> str:
    edge = experiment.validation_edge
    sharpe = ratio(edge.alpha_sharpe if edge else None)
    return f"score {ratio(experiment.score)}, validation alpha Sharpe {sharpe}"


def _case(evidence: Evidence) -> Facts:
    edge, stress, intervals = evidence.edge, evidence.stress, evidence.intervals
    within = f" ({' to '.join(map(percent, intervals.alpha))})" if intervals else ""
    good_years = sum(year.alpha > 0 for year in evidence.years)
    return {
        "Before the holdout": f"alpha {percent(edge.alpha)} a year{within}, alpha Sharpe "
        f"{ratio(edge.alpha_sharpe)}, t {edge.t_statistic:.2f} where {evidence.t_needed:.2f} "
        "beats luck",
        "Confidence in that Sharpe": f"{percent(evidence.probabilistic_sharpe)} alone, "
        f"{percent(evidence.deflated_sharpe)} deflated by the trials",
        "Probability of overfitting": None
        if evidence.overfitting_probability is None
        else percent(evidence.overfitting_probability),
        "Under stress": f"alpha Sharpe {ratio(stress.doubled_costs.alpha_sharpe)} at doubled "
        f"costs, {ratio(stress.delayed_one_bar.alpha_sharpe)} when one bar late",
        "Years with positive alpha": f"{good_years} of {len(evidence.years)}",
    }


def _leaders(experiments: Sequence[E], standing: Callable[[E], str]) -> str:
    return "\n".join(
        f"{place}. {text(e.strategy_name)} (cycle {e.cycle}): {standing(e)}"
        for place, e in enumerate(best_first(experiments)[:_LEADERS], start=1)
    )


def _bullets(facts: Mapping[str, str | None]) -> str:
    return "\n".join(f"- {name}: {text(value)}" for name, value in facts.items() if value)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
